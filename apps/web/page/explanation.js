// What each base of one window does to its score.
import { byId, element } from "./dom.js";

const signed = (number, digits = 0) => (number > 0 ? "+" : "") + number.toFixed(digits);
const side = (number) => (number < 0 ? "down" : "up");

function inWords({ score, sequence, bases }) {
  const strongest = bases
    .map((base, i) => ({ ...base, letter: sequence[i] }))
    .sort((a, b) => Math.abs(b.importance) - Math.abs(a.importance))
    .slice(0, 3)
    .map(({ letter, offset, importance }) => `${letter} at ${signed(offset)} (${Math.abs(importance).toPrecision(2)} ${importance < 0 ? "against" : "for"})`);
  return `Score ${score.toFixed(4)}. The bases that matter most: ${strongest.join(", ")}.`;
}

function effectRows({ sequence, bases }) {
  const highest = Math.max(0, ...bases.map((base) => base.importance));
  const span = highest - Math.min(0, ...bases.map((base) => base.importance)) || 1;
  const largest = Math.max(...bases.flatMap((base) => [..."ACGT"].map((letter) => Math.abs(base[letter])))) || 1;
  const row = (name, title, cell) => element("tr", { class: name }, element("th", { scope: "row" }, title), ...bases.map(cell));
  const bar = ({ importance }) =>
    element("td", { title: signed(importance, 4) },
      element("div", { class: side(importance), "--top": (highest - Math.max(importance, 0)) / span, "--size": Math.abs(importance) / span }));
  const change = (letter) => (base, i) => {
    if (base.offset === 0 || letter === sequence[i]) return element("td", { class: "soft" }, letter === sequence[i] ? "·" : "");
    const title = `${sequence[i]} to ${letter} at ${signed(base.offset)}: ${signed(base[letter], 4)}`;
    return element("td", { class: `change ${side(base[letter])}`, title, "--size": Math.abs(base[letter]) / largest });
  };
  return [
    row("bars", "", bar),
    row("letters", "", ({ offset }, i) => element("th", { scope: "col", class: offset === 0 ? "site" : "" }, sequence[i])),
    ...[..."ACGT"].map((letter) => row("changes", letter, change(letter))),
    row("offsets", "", ({ offset }) => element("td", {}, offset % 5 === 0 ? signed(offset) : "")),
  ];
}

let latest;

// `answer` is the promise of the API's explanation.
export async function showExplanation(row, answer) {
  const [words, effects] = [byId("explanation-words"), byId("effects")];
  latest = answer;
  byId("explanation-title").textContent = row.position ? `${row.id}, position ${row.position}, ${row.strand === "+" ? "plus" : "minus"} strand` : row.id;
  words.textContent = "Changing each base in turn…";
  effects.replaceChildren();
  byId("explanation").showModal();
  try {
    const [explanation] = (await answer).rows;
    if (answer !== latest) return;
    words.textContent = inWords(explanation);
    effects.replaceChildren(...effectRows(explanation));
    effects.parentNode.scrollLeft = (effects.offsetWidth - effects.parentNode.clientWidth) / 2;
  } catch (error) {
    if (answer === latest) words.textContent = error.message;
  }
}
