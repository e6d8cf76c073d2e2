// The table of scores. It shows one page at a time, so it stays quick however many rows there are.
import { byId, element, withCommas } from "./dom.js";

const PAGE_ROWS = 50;
const TITLES = { id: "Id", position: "Position", strand: "Strand", score: "Score", call: "Call", sequence: "Window" };

// Keys that put "site2" before "site10", made once a row: Intl.Collator takes seconds over a large table.
const naturalKey = (id) => id.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0"));

function sorted(rows, column, direction) {
  const keys = rows.map((row) => (column === "id" ? naturalKey(row.id) : row[column]));
  const order = Array.from(rows.keys()).filter((i) => keys[i] !== null);
  order.sort((a, b) => (keys[a] === keys[b] ? 0 : keys[a] < keys[b] ? -direction : direction));
  return order.map((i) => rows[i]).concat(rows.filter((_, i) => keys[i] === null));
}

function cell(row, column) {
  const value = row[column];
  const made = (...children) => element("td", { class: column, title: value ?? "Not scored" }, ...children);
  if (value === null) return made("NA");
  if (column === "score") return made(value.toFixed(4));
  if (column === "position") return made(withCommas(value));
  if (column !== "sequence") return made(value);
  const middle = value.length >> 1;
  return made(value.slice(0, middle), element("b", {}, value[middle]), value.slice(middle + 1));
}

export function showTable(result, explain) {
  // One sequence's id would fill a column, and push the calls off a phone's screen.
  const columns = Object.keys(TITLES).filter((column) => column in result.rows[0] && (column !== "id" || result.sequences?.length !== 1));
  const { tHead, tBodies } = byId("table");
  let ordered = result.rows;
  let matching = ordered;
  let first = 0;

  function line(row) {
    const button = element("button", { class: "link", "aria-label": `Explain ${row.id} ${row.position ?? ""}`, onclick: () => explain(row) }, "Explain");
    const cells = columns.map((column) => cell(row, column));
    cells.splice(-1, 0, element("td", {}, row.score === null ? "" : button));
    return element("tr", { class: row.call ?? "" }, ...cells);
  }

  function turnTo(row) {
    if (row !== 0 && (row < 0 || row >= matching.length)) return;
    first = row;
    const end = Math.min(first + PAGE_ROWS, matching.length);
    tBodies[0].replaceChildren(...matching.slice(first, end).map(line));
    byId("shown").textContent = end === 0 ? "No row matches" : `Rows ${withCommas(first + 1)} to ${withCommas(end)} of ${withCommas(matching.length)}`;
    // A button that is truly disabled would drop the keyboard's focus.
    byId("previous").ariaDisabled = first === 0;
    byId("next").ariaDisabled = end === matching.length;
  }

  function filter() {
    const words = byId("search").value.trim().toUpperCase();
    const onlyPositive = byId("only-positive").checked;
    const hasWords = (row) => !words || row.sequence.includes(words) || row.id.toUpperCase().includes(words);
    matching = ordered.filter((row) => (!onlyPositive || row.call === "positive") && hasWords(row));
    turnTo(0);
  }

  function sortBy(column, heading) {
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : column === "score" || column === "call";
    for (const other of tHead.rows[0].cells) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    ordered = sorted(result.rows, column, descending ? -1 : 1);
    filter();
  }

  const headings = columns.map((column) => {
    const heading = element("th", { scope: "col", class: column }, element("button", { onclick: () => sortBy(column, heading) }, TITLES[column]));
    return heading;
  });
  tHead.replaceChildren(element("tr", {}, ...headings.slice(0, -1), element("td"), headings.at(-1)));
  byId("search").value = "";
  byId("only-positive").checked = false;
  byId("search").oninput = byId("only-positive").onchange = filter;
  byId("previous").onclick = () => turnTo(first - PAGE_ROWS);
  byId("next").onclick = () => turnTo(first + PAGE_ROWS);
  if (result.kind === "sites") sortBy("score", headings[columns.indexOf("score")]);
  else filter();
}
