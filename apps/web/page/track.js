// The scores along one long sequence.
import { byId, element, withCommas } from "./dom.js";

const BINS = 800;
const CLICK_PIXELS = 6;
// A longer list would freeze the page. The table still has every sequence.
const MOST_CHOICES = 2000;

// Only the best site of each bin and strand can be seen.
function visibleSites(sites, from, to) {
  const best = new Map();
  for (const site of sites) {
    if (site.position < from || site.position > to) continue;
    const x = (site.position - from + 0.5) / (to - from + 1);
    const bin = Math.floor(x * BINS) + site.strand;
    if (!best.has(bin) || best.get(bin).site.score < site.score) best.set(bin, { site, x });
  }
  return [...best.values()];
}

export function showTrack(result, explain) {
  byId("track").hidden = result.kind !== "sites";
  if (result.kind !== "sites") return;
  const [choice, fromInput, toInput, plot] = ["sequence", "from", "to", "plot"].map((part) => byId(`track-${part}`));
  let sequence;
  let sites;
  let visible;

  function draw() {
    const from = Math.min(Math.max(Math.round(fromInput.valueAsNumber) || 1, 1), sequence.length);
    const to = Math.max(Math.min(Math.round(toInput.valueAsNumber) || sequence.length, sequence.length), from);
    visible = visibleSites(sites, from, to);
    const stems = (call) =>
      visible.filter(({ site }) => site.call === call).map(({ site, x }) => `M${x} 0V${site.strand === "+" ? -site.score : site.score}`).join("");
    plot.replaceChildren(
      element("path", { class: "uncalled", d: stems("negative") }),
      element("path", { class: "threshold", d: `M0 ${-result.threshold}H1M0 ${result.threshold}H1` }),
      element("path", { class: "called", d: stems("positive") }),
    );
    plot.ariaLabel = `Scores along ${sequence.id}, from ${from} to ${to}. The table lists them.`;
    byId("track-ticks").replaceChildren(...[from, Math.round((from + to) / 2), to].map((tick) => element("span", {}, withCommas(tick))));
  }

  function choose() {
    sequence = result.sequences[choice.selectedIndex];
    sites = result.rows.filter((row) => row.id === sequence.id);
    fromInput.value = 1;
    toInput.value = fromInput.max = toInput.max = sequence.length;
    draw();
  }

  plot.onclick = (event) => {
    const box = plot.getBoundingClientRect();
    const strand = event.clientY < box.top + box.height / 2 ? "+" : "-";
    const near = visible.filter(({ site, x }) => site.strand === strand && Math.abs(box.left + x * box.width - event.clientX) <= CLICK_PIXELS);
    if (near.length > 0) explain(near.reduce((a, b) => (b.site.score > a.site.score ? b : a)).site);
  };
  choice.replaceChildren(...result.sequences.slice(0, MOST_CHOICES).map(({ id }) => element("option", {}, id)));
  choice.onchange = choose;
  fromInput.oninput = toInput.oninput = draw;
  choose();
}
