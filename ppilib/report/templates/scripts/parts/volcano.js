// A volcano plot. A point is { name, x, y, colour }, and those with a colour are named if they fit.

const VOLCANO = {
  height: 380,
  left: 58,
  right: 14,
  top: 30,
  bottom: 48,
  radius: 3.5,
  maxNames: 20,
  maxTicks: 8,
};
const BACKGROUND_POINT = "#b4bec9";

const pointKey = (colour, meaning) => [() => shape("circle", { r: 9, fill: colour }), meaning];

// Maps the values, with zero and a margin, to the pixels from `start` to `end`.
function axisFor(values, start, end) {
  const { maxTicks } = VOLCANO;
  const low = values.reduce((a, b) => Math.min(a, b), 0),
    high = values.reduce((a, b) => Math.max(a, b), 0);
  const span = high - low || 1,
    margin = 0.04 * span;
  const power = 10 ** Math.floor(Math.log10(span / maxTicks));
  const step = power * [1, 2, 5, 10].find((factor) => span / (factor * power) <= maxTicks);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= low + span + margin; i++)
    ticks.push(+(i * step).toPrecision(3));
  const place = (value) =>
    +(start + ((value - low + margin) / (span + 2 * margin)) * (end - start)).toFixed(1);
  return { ticks, place };
}

// Each name takes the first free place near its point, and is left out if there is none.
function pointNames(points, width) {
  const { left, height, bottom, radius, maxNames } = VOLCANO;
  const taken = points.map(({ px, py }) => [px - radius, py - radius, px + radius, py + radius]);
  const isFree = ([x1, y1, x2, y2]) =>
    x1 > left &&
    x2 < width &&
    y1 > 0 &&
    y2 < height - bottom &&
    taken.every(([a1, b1, a2, b2]) => x2 <= a1 || a2 <= x1 || y2 <= b1 || b2 <= y1);
  return points.slice(0, maxNames).map(({ name, px, py }) => {
    const half = (textWidth(name) * 11) / FONT_SIZE / 2,
      beside = half + radius + 1;
    const offsets = [0, -12, 12, -25, 25, 38, 51].flatMap((dy) =>
      [0, beside, -beside].map((dx) => [dx, dy]),
    );
    const boxAt = ([dx, dy]) => [px + dx - half, py + dy - 6, px + dx + half, py + dy + 6];
    const offset = offsets.find((each) => isFree(boxAt(each)));
    if (!offset) return null;
    taken.push(boxAt(offset));
    const [dx, dy] = offset;
    const leader = {
      x1: px,
      y1: py,
      x2: px + Math.sign(dx) * radius * 2,
      y2: py + dy - 6 * Math.sign(dy),
    };
    return [
      dy !== 0 && shape("line", { ...leader, stroke: SOFT, "stroke-width": 0.6 }),
      label(px + dx, py + dy + 4, name, { "font-size": 11 }),
    ];
  });
}

function volcano(points, xTitle, yTitle) {
  const { height, left, right, top, bottom, radius } = VOLCANO;
  const width = Math.min(680, Math.max(360, innerWidth - 40)),
    floor = height - bottom;
  const xAxis = axisFor(
    points.map(({ x }) => x),
    left,
    width - right,
  );
  const yAxis = axisFor(
    points.map(({ y }) => y),
    floor,
    top,
  );
  const placed = points.map((point) => ({
    ...point,
    px: xAxis.place(point.x),
    py: yAxis.place(point.y),
  }));
  const marked = placed.filter(({ colour }) => colour),
    rest = placed.filter(({ colour }) => !colour);
  const rule = (x1, y1, x2, y2, tick) =>
    shape("line", { x1, y1, x2, y2, stroke: tick === 0 ? "#9aa6b4" : "#e9edf2" });
  const dot = ({ name, px, py, colour = BACKGROUND_POINT }) =>
    shape(
      "circle",
      { cx: px, cy: py, r: radius, fill: colour, "fill-opacity": 0.8 },
      shape("title", {}, name),
    );
  return drawing(
    [0, 0, width, height],
    `Volcano plot of ${yTitle} against ${xTitle}`,
    xAxis.ticks.map((tick) => [
      rule(xAxis.place(tick), top, xAxis.place(tick), floor, tick),
      label(xAxis.place(tick), floor + LINE_HEIGHT, inFull(tick), { fill: SOFT }),
    ]),
    yAxis.ticks.map((tick) => [
      rule(left, yAxis.place(tick), width - right, yAxis.place(tick), tick),
      label(left - 6, yAxis.place(tick) + 4, inFull(tick), { fill: SOFT, "text-anchor": "end" }),
    ]),
    label((left + width) / 2, height - 8, xTitle),
    label(0, 0, yTitle, { transform: `translate(16 ${(top + floor) / 2}) rotate(-90)` }),
    rest.map(dot),
    marked.map(dot),
    pointNames(marked, width),
  );
}

// Rows have `name`, `fold`, `fdr`, `score` and `colour`. Without an FDR, the height is the score.
// An FDR of 0 has no logarithm, so it is drawn at half of the smallest other one.
function volcanoFigure({ rows, xTitle, note, ...parts }) {
  const hasFdr = rows.some(({ fdr }) => fdr >= 0);
  const zero = rows.reduce((least, { fdr }) => (fdr > 0 ? Math.min(least, fdr) : least), 0.01) / 2;
  const points = rows
    .map((row) => ({
      ...row,
      x: row.fold,
      y: hasFdr ? -Math.log10(row.fdr === 0 ? zero : row.fdr) : row.score,
    }))
    .filter(({ x, y }) => Number.isFinite(x) && Number.isFinite(y))
    .sort((a, b) => b.y - a.y || Math.abs(b.x) - Math.abs(a.x));
  if (!points.length) return null;
  const notes = [
    note,
    rows.some(({ fdr }) => fdr === 0) && `An FDR of 0 is drawn at ${inFull(zero)}.`,
    points.length < rows.length &&
      `Not drawn, for lack of a value: ${counted(rows.length - points.length, "protein")}.`,
  ];
  const svg = volcano(points, xTitle, hasFdr ? "−log10 FDR" : "score");
  return figure({ ...parts, svg, note: notes.filter(Boolean).join(" ") });
}
