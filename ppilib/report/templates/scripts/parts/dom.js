// Making elements. Names reach the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);

// Children may be nested lists, and `condition && child` leaves one out.
function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

function element(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const joined = (items, separator = ", ") =>
  items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);

const action = (text, onclick) => element("button", { className: "action", onclick }, text);

const badge = (word) => element("span", { className: `badge ${word.replaceAll(" ", "-")}` }, word);

// Pairs of a topic and what is said of it. A topic with nothing to say is left out.
function definitions(entries) {
  const said = entries.filter((entry) => entry?.[1]?.length);
  const pair = ([topic, text]) => [element("dt", {}, topic), element("dd", {}, text)];
  return element("dl", {}, said.map(pair));
}

// The first items, and a button that shows the rest. On paper, all are shown.
function firstFew(items, shown = 12) {
  if (items.length <= shown + 1) return joined(items);
  const rest = element("span", { className: "on-paper" }, ", ", joined(items.slice(shown)));
  const more = element(
    "button",
    { className: "more" },
    `and ${grouped(items.length - shown)} more`,
  );
  const gap = element("span", { className: "on-screen" }, " ", more);
  more.onclick = () => {
    rest.className = "";
    gap.remove();
  };
  return [joined(items.slice(0, shown)), rest, gap];
}

function copyButton(text, names) {
  return action(text, async ({ target }) => {
    await navigator.clipboard.writeText(names.join("\n"));
    target.textContent = "Copied";
  });
}
