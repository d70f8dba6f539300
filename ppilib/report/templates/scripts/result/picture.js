// The picture of one complex: its proteins, their interactions, and what the markers mean.

const LOOKS = {
  core: { fill: BLUE, stroke: "#08476f" },
  attachment: { fill: "#d3e9f7", stroke: BLUE },
  member: { fill: "#56a8dc", stroke: BLUE },
  outside: { fill: "#ffffff", stroke: "#7b8794", "stroke-dasharray": "3 2" },
};
const MARKER_RADIUS = 18,
  NAME_WIDTH = 150,
  SMALLEST_PICTURE = [440, 200];

function marker({ role, isBait, isAdded }) {
  const look = { ...LOOKS[Object.hasOwn(LOOKS, role) ? role : "member"], "stroke-width": 1.5 };
  const ring = { r: MARKER_RADIUS, fill: "none", stroke: ORANGE, "stroke-width": 3 };
  const body = isBait
    ? shape("path", { d: "M0-15 15 0 0 15-15 0Z", ...look })
    : shape("circle", { r: 11, ...look });
  return shape("g", {}, isAdded && shape("circle", ring), body);
}

function nodesOf(complex) {
  const members = complex.members.slice(0, complex.drawn).map((protein, i) => ({
    name: protein.shown,
    role: complex.roles?.[i],
    isBait: protein.isBait,
    isAdded: complex.added.includes(protein),
  }));
  return [
    ...members,
    ...complex.outside.map((bait) => ({ name: bait.shown, role: "outside", isBait: true })),
  ];
}

function keysOf(nodes) {
  const has = (role) => nodes.some((node) => node.role === role);
  const role = has("core") ? "core" : "member";
  const entries = [
    [has("core") || !has("attachment"), { role }, role],
    [has("attachment"), { role: "attachment" }, "attachment"],
    [nodes.some((node) => node.isBait && node.role !== "outside"), { role, isBait: true }, "bait"],
    [has("outside"), { role: "outside", isBait: true }, "bait that is no member"],
    [
      nodes.some((node) => node.isAdded),
      { role: "outside", isAdded: true },
      "added to the known complex",
    ],
  ];
  return entries
    .filter(([present]) => present)
    .map(([, look, meaning]) => [() => marker(look), meaning]);
}

// `digits` has one digit per pair i < j: 0 for no interaction, else its strength from 1 to 9.
function linksOf(digits, count) {
  const links = [];
  for (let i = 0, at = 0; i < count; i++)
    for (let j = i + 1; j < count; j++, at++)
      if (digits[at] !== "0") links.push([i, j, +digits[at]]);
  return links;
}

// A line of a name, on a pale patch that keeps it readable over the links.
function nameLine(line, number) {
  const width = textWidth(line) / FONT_ALLOWANCE + 4,
    top = MARKER_RADIUS + 1 + number * LINE_HEIGHT;
  const patch = {
    x: -width / 2,
    y: top,
    width,
    height: LINE_HEIGHT - 1,
    rx: 3,
    fill: "#ffffff",
    "fill-opacity": 0.8,
  };
  return [shape("rect", patch), label(0, top + FONT_SIZE - 1, line)];
}

function boxAround(centres, boxes) {
  const [[left, width], [top, height]] = SMALLEST_PICTURE.map((least, axis) => {
    const low = Math.min(...centres.map((centre, i) => centre[axis] - boxes[i][axis] / 2));
    const high = Math.max(...centres.map((centre, i) => centre[axis] + boxes[i][axis] / 2));
    const extent = Math.max(high - low + 8, least);
    return [(low + high - extent) / 2, extent];
  });
  return [left, top, width, height].map(Math.round);
}

// Pointing at a protein picks out its interactions.
function picture(complex) {
  const nodes = nodesOf(complex),
    links = linksOf(complex.links, nodes.length);
  const names = nodes.map(({ name }) => wrapped(name, NAME_WIDTH));
  const boxes = names.map((lines) => [
    Math.max(2 * MARKER_RADIUS, ...lines.map(textWidth)) + 8,
    2 * MARKER_RADIUS + lines.length * LINE_HEIGHT + 6,
  ]);
  const centres = layOut(links, boxes);
  const points = centres.map(([x, y], i) =>
    [x, y - (names[i].length * LINE_HEIGHT) / 2].map(Math.round),
  );
  const pale = links.length > 150 ? "#cbd3dc" : "#aab6c3";
  const lines = links.map(([i, j, strength]) =>
    shape("line", {
      x1: points[i][0],
      y1: points[i][1],
      x2: points[j][0],
      y2: points[j][1],
      stroke: pale,
      "stroke-width": ((0.5 + strength / 5) * (links.length > 30 ? 0.55 : 1)).toFixed(2),
      ...(nodes[j].role === "outside" && { "stroke-dasharray": "4 4" }),
    }),
  );
  const groups = nodes.map((node, i) => {
    const group = shape(
      "g",
      { class: "protein", transform: `translate(${points[i]})` },
      shape("title", {}, node.name),
      marker(node),
      names[i].map(nameLine),
    );
    const paint = (colour) =>
      links.forEach(
        ([a, b], at) => (a === i || b === i) && lines[at].setAttribute("stroke", colour),
      );
    group.onmouseenter = () => paint(INK);
    group.onmouseleave = () => paint(pale);
    return group;
  });
  return drawing(boxAround(centres, boxes), "Interactions among the members", lines, groups);
}

function partialNote({ drawn, members }) {
  return drawn < members.length
    ? `Drawn are the most central ${drawn} of ${grouped(members.length)} members.`
    : "";
}

function complexFigure(complex) {
  return figure({
    svg: picture(complex),
    title: complex.heading,
    keys: keysOf(nodesOf(complex)),
    note: partialNote(complex),
    fileName: `complex-${complex.id}`,
  });
}
