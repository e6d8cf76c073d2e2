import { byId, counted, element, sentence, withCommas } from "./dom.js";
import { showExplanation } from "./explanation.js";
import { showTable } from "./table.js";
import { showTrack } from "./track.js";

const [form, text, file] = ["form", "text", "file"].map(byId);
let server;
let busy = false;

const chosenModel = () => server.models[byId("model").selectedIndex];

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server did not answer. Check that it is still running.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(sentence(error ?? `the server answered with error ${response.status}`));
}

const post = ({ route, model, body }, format = "json") => ask(`api/${route}?${new URLSearchParams({ model, format })}`, { method: "POST", body });

// Does one piece of work at a time, and shows its error.
async function attempt(status, work) {
  if (busy) return;
  byId("submit").ariaDisabled = busy = true;
  byId("status").textContent = status;
  byId("error").hidden = true;
  try {
    await work();
  } catch (error) {
    byId("error").hidden = false;
    byId("error").textContent = error.message;
    byId("error").scrollIntoView({ block: "nearest" });
  }
  byId("status").textContent = "";
  byId("submit").ariaDisabled = busy = false;
}

// A file is copied, so that the download is of what was scored even if the file changes.
async function readInput() {
  const input = file.files[0] ?? new Blob([text.value]);
  if (!file.files[0] && !text.value.trim()) throw new Error("Paste some sequences, choose a file, or take an example.");
  if (input.size > server.limits.bytes)
    throw new Error(`The input is over this server's limit of ${server.limits.bytes / 1e6} MB. Split it, or use sixma predict or sixma scan.`);
  return new Blob([await input.arrayBuffer()]);
}

async function download(job) {
  const link = element("a", { download: `sixma-${job.model}.csv`, href: URL.createObjectURL(await (await post(job, "csv")).blob()) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function score() {
  byId("results").hidden = true;
  const job = { route: byId("route").value, model: chosenModel().name, body: await readInput() };
  const result = await (await post(job)).json();
  const explain = (row) => showExplanation(row, post({ ...job, route: "explain", body: row.sequence }).then((answer) => answer.json()));
  const positives = result.rows.filter((row) => row.call === "positive").length;
  const isScan = result.kind === "sites";
  const what = isScan ? `${counted(result.rows.length, "site")} in ${counted(result.sequences.length, "sequence")}` : counted(result.rows.length, "window");
  const rule = isScan ? `from ${Number(result.threshold.toFixed(4))} up` : `above ${result.threshold}`;
  byId("summary").textContent = `${what}, ${withCommas(positives)} positive`;
  byId("notes").textContent = [`with the model ${result.model}, a score ${rule} is positive`, ...result.notes].map(sentence).join(" ");
  byId("download").onclick = () => attempt("Preparing the download…", () => download(job));
  showTrack(result, explain);
  showTable(result, explain);
  byId("results").hidden = false;
  byId("summary").focus();
}

// The model's four best sites and eight others, so that the example shows both calls.
async function exampleWindows(fasta) {
  const { rows } = await (await post({ route: "scan", model: chosenModel().name, body: fasta })).json();
  const best = [...rows].sort((a, b) => b.score - a.score).slice(0, 4);
  const others = rows.filter((row, i) => i % 50 === 0 && !best.includes(row)).slice(0, 8);
  return [...best, ...others].sort((a, b) => a.position - b.position).map((row) => `>site${row.position}\n${row.sequence}\n`).join("");
}

async function takeExample(isLong) {
  const lines = (await (await ask("example.fa")).text()).split("\n");
  const fasta = `>example generated at random\n${lines.slice(1, 21).join("\n")}\n`;
  text.value = isLong ? fasta : await exampleWindows(fasta);
  file.value = "";
  byId("route").value = "score";
  await score();
}

function describeModel() {
  const { length, centre } = chosenModel();
  byId("hint").textContent = `Windows of ${length} bases with ${centre} in the middle, or longer sequences as FASTA, in which every ${centre} is scored on both strands.`;
}

async function start() {
  server = await (await ask("api/models")).json();
  byId("model").replaceChildren(...server.models.map(({ name }) => element("option", {}, name)));
  byId("model").onchange = describeModel;
  describeModel();
  const { bytes, windows } = server.limits;
  byId("limits").textContent = `Up to ${bytes / 1e6} MB and ${counted(windows, "window")} at a time. The server keeps nothing that you send. ${server.version}`;
}

form.onsubmit = (event) => {
  event.preventDefault();
  attempt("Scoring…", score);
};
text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
// The text and the file stand for one input, so the later one replaces the other.
text.oninput = () => (file.value = "");
file.onchange = () => {
  if (file.files.length > 0) text.value = "";
};
form.ondragover = (event) => event.preventDefault();
form.ondrop = (event) => {
  const dropped = event.dataTransfer.files;
  if (dropped.length === 0) return;
  event.preventDefault();
  attempt("", () => {
    if (dropped.length > 1) throw new Error("Drop one file at a time.");
    file.files = dropped;
    file.onchange();
  });
};
byId("example-windows").onclick = () => attempt("Scoring…", () => takeExample(false));
byId("example-long").onclick = () => attempt("Scoring…", () => takeExample(true));
attempt("", start);
