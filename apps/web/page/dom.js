export const byId = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const node = tag === "path" ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const withCommas = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
