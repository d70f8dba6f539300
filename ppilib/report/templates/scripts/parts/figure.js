// Figures that can be saved. They use only plain SVG attributes, which office programs read too.

const INK = "#1d2733",
  SOFT = "#566372",
  BLUE = "#0b639c",
  ORANGE = "#e69f00";
const FONT = "Helvetica, Arial, sans-serif",
  FONT_SIZE = 13,
  LINE_HEIGHT = 16;
// Another program may draw the text in a wider font than this browser does.
const FONT_ALLOWANCE = 1.12;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT_SIZE}px ${FONT}`;
const textWidth = (text) => Math.ceil(FONT_ALLOWANCE * ruler.measureText(text).width);
const characters = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

// The text in lines of at most `width`, broken at spaces or else between whole characters.
function wrapped(text, width) {
  const pieces = text
    .split(/(?<= )/)
    .flatMap((word) => (textWidth(word) > width ? characters(word) : word));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && textWidth(lines.at(-1) + piece.trimEnd()) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim());
}

// XML allows no control characters, and one in a name would make the saved file unreadable.
function label(x, y, text, look = {}) {
  const font = { "font-family": FONT, "font-size": FONT_SIZE, fill: INK, "text-anchor": "middle" };
  return shape("text", { x, y, ...font, ...look }, text.replace(/\p{Cc}/gu, " "));
}

function drawing(box, description, ...parts) {
  return shape("svg", { viewBox: box.join(" "), role: "img", "aria-label": description }, parts);
}

// A key is [a function that draws a marker around the origin, its meaning].
function legend(keys) {
  const entry = ([marker, meaning]) =>
    element("span", {}, shape("svg", { viewBox: "-20 -20 40 40" }, marker()), meaning);
  return element("div", { className: "legend" }, keys.map(entry));
}

// The drawing on a white sheet, under its title and above its legend and note.
function sheetOf({ svg, title, keys, note }) {
  const MARGIN = 20,
    TITLE_SIZE = 17,
    KEY_WIDTH = 26,
    KEY_HEIGHT = 24;
  const box = svg.viewBox.baseVal,
    width = Math.ceil(box.width),
    parts = [];
  let x = 0,
    y = 0;
  const write = (text, size, look) => {
    for (const line of wrapped(text, (width * FONT_SIZE) / (size + 1))) {
      y += size + 4;
      parts.push(label(0, y, line, { "text-anchor": "start", "font-size": size, ...look }));
    }
  };
  write(title, TITLE_SIZE, { "font-weight": "bold" });
  const content = [...svg.cloneNode(true).children];
  for (const part of content) for (const tip of part.querySelectorAll("title")) tip.remove();
  parts.push(shape("g", { transform: `translate(${-box.x} ${y + MARGIN - box.y})` }, content));
  y += box.height + MARGIN + KEY_HEIGHT;
  for (const [marker, meaning] of keys) {
    const room = KEY_WIDTH + textWidth(meaning) + MARGIN;
    if (x && x + room > width) [x, y] = [0, y + KEY_HEIGHT];
    parts.push(shape("g", { transform: `translate(${x + 10} ${y - 4}) scale(0.55)` }, marker()));
    parts.push(label(x + KEY_WIDTH, y, meaning, { "text-anchor": "start" }));
    x += room;
  }
  y += MARGIN / 2;
  if (note) write(note, FONT_SIZE, { fill: SOFT });
  const size = { width: width + 2 * MARGIN, height: Math.ceil(y) + 2 * MARGIN };
  return shape(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    shape("rect", { ...size, fill: "#ffffff" }),
    shape("g", { transform: `translate(${MARGIN} ${MARGIN})` }, parts),
  );
}

function save(sheet, fileName) {
  const file = new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
  element("a", { download: `${fileName}.svg`, href: URL.createObjectURL(file) }).click();
}

// The drawing as the page shows it, with its legend, its note and a button that saves them all.
function figure(parts) {
  return element(
    "figure",
    {},
    parts.svg,
    legend(parts.keys),
    parts.note && element("figcaption", {}, parts.note),
    action("Save picture (SVG)", () => save(sheetOf(parts), parts.fileName)),
  );
}
