// A table of preys by baits, in dots. With quantities, a dot's colour is the abundance, its size
// the abundance relative to the prey's largest with any bait, and its ring the FDR.

// As many baits as fit beside the names on A4 paper.
const BAITS_PER_SHEET = 28;
const DOT_RADIUS = 16,
  SMALLEST_DOT = 4;
const { rings: RINGS, fills: FILLS, range: ABUNDANCE_RANGE } = data.dots;

// A colour of FILLS, or one between two of them, for a share from 0 to 1.
function fillAt(share) {
  const place = Math.min(Math.max(share, 0), 1) * (FILLS.length - 1);
  const below = Math.min(Math.floor(place), FILLS.length - 2);
  return `color-mix(in srgb, ${FILLS[below]}, ${FILLS[below + 1]} ${Math.round(100 * (place - below))}%)`;
}

const circle = (r, fill, stroke) =>
  shape("circle", { r, style: `fill: ${fill}`, stroke, "stroke-width": 3.5 });
const baitMarker = () => shape("path", { d: "M0-13 13 0 0 13-13 0Z", fill: ORANGE });

function dotFor({ prey, abundance, fdr, isHit }) {
  const ring =
    fdr >= 0 ? (RINGS.find(([limit]) => fdr <= limit) ?? RINGS.at(-1)) : RINGS.at(isHit ? 0 : -1);
  if (!ABUNDANCE_RANGE)
    return circle(9, isHit ? BLUE : "#ffffff", hasQuantity("fdr") || !isHit ? ring[1] : BLUE);
  prey.largest ??= prey.sightings.reduce((most, other) => Math.max(most, other.abundance || 0), 0);
  const [low, high] = ABUNDANCE_RANGE;
  const radius = Math.max(SMALLEST_DOT, (DOT_RADIUS * abundance) / prey.largest || 0);
  return circle(radius, fillAt(Math.log(abundance / low) / Math.log(high / low) || 0), ring[1]);
}

function dotLegend() {
  const ringKey = (colour, meaning) => [() => circle(13, "#ffffff", colour), meaning];
  const keys = [[baitMarker, "the bait itself"]];
  if (ABUNDANCE_RANGE) {
    const [low, high] = ABUNDANCE_RANGE;
    const shade = (share, meaning) => [() => circle(DOT_RADIUS, fillAt(share), "#b9c3cf"), meaning];
    const middle = +Math.sqrt(low * high).toPrecision(2);
    keys.push(
      shade(0, `abundance ${inFull(low)}`),
      shade(0.5, inFull(middle)),
      shade(1, inFull(high)),
    );
    keys.push([
      () => circle(SMALLEST_DOT, SOFT, SOFT),
      "smaller: less of this prey than with its best bait",
    ]);
  } else keys.push([() => circle(9, BLUE, BLUE), "a hit of that bait"]);
  if (hasQuantity("fdr"))
    keys.push(...RINGS.map(([, colour, meaning]) => ringKey(colour, meaning)));
  else if (ABUNDANCE_RANGE)
    keys.push(ringKey(RINGS[0][1], "a hit"), ringKey(RINGS.at(-1)[1], "seen but cut"));
  else if (pulldowns.some(({ hits, sightings }) => hits.length < sightings.length))
    keys.push([() => dotFor({ isHit: false }), "seen but cut"]);
  return legend(keys);
}

function dotCells(protein, columns) {
  const sightings = new Map(protein.sightings.map((sighting) => [sighting.pulldown, sighting]));
  return columns.map((pulldown) => {
    const sighting = sightings.get(pulldown),
      isOwn = pulldown.bait === protein;
    if (!sighting && !isOwn) return element("td", { className: "dot" });
    const facts = isOwn
      ? ["the bait itself"]
      : [sighting.isHit ? "a hit" : "cut", quantitiesInWords(sighting)];
    const title = `${protein.shown} with ${pulldown.title}: ${facts.filter(Boolean).join(", ")}`;
    const dot = drawing([-20, -20, 40, 40], title, isOwn ? baitMarker() : dotFor(sighting));
    return element("td", { className: "dot", title }, dot);
  });
}

// A group has `members`, and may have a function that makes its `heading`. `facts` are the columns
// before the dots, of which the first holds the names.
function dotSheet(groups, columns, facts, isMarked) {
  const upright = (content) =>
    element("th", { className: "upright" }, element("span", {}, content));
  const head = element(
    "tr",
    {},
    element("th", {}, facts[0].title),
    facts.slice(1).map(({ title }) => upright(title)),
    columns.map((pulldown) => upright(pulldownLink(pulldown))),
    element("th", { className: "rest" }),
  );
  const row = (protein) => {
    const node = tableRow(facts, protein);
    node.append(...dotCells(protein, columns), element("td"));
    node.className = isMarked(protein) ? "marked" : "";
    return node;
  };
  const body = ({ heading, members }) =>
    element(
      "tbody",
      {},
      heading &&
        element(
          "tr",
          { className: "group" },
          element("th", { colSpan: head.children.length }, element("span", {}, heading())),
        ),
      members.map(row),
    );
  return element(
    "div",
    { className: "sheet dots" },
    element("table", {}, element("thead", {}, head), groups.map(body)),
  );
}

// Paper cannot scroll sideways, so a wide table is printed as several.
function dotTable(groups, columns, facts, isMarked = () => false) {
  const sheet = (some) => dotSheet(groups, some, facts.filter(Boolean), isMarked);
  const holder = element("div", {}, sheet(columns));
  if (columns.length > BAITS_PER_SHEET) {
    holder.className = "changes-for-paper";
    holder.forPaper = () => {
      const count = Math.ceil(columns.length / BAITS_PER_SHEET),
        each = Math.ceil(columns.length / count);
      fill(
        holder,
        Array.from({ length: count }, (_, i) => sheet(columns.slice(i * each, (i + 1) * each))),
      );
    };
    holder.forScreen = () => fill(holder, sheet(columns));
  }
  return [columns.length > 0 && dotLegend(), holder];
}

const changingTables = () => document.querySelectorAll(".page:not([hidden]) .changes-for-paper");
addEventListener("beforeprint", () => changingTables().forEach((holder) => holder.forPaper()));
addEventListener("afterprint", () => changingTables().forEach((holder) => holder.forScreen()));
