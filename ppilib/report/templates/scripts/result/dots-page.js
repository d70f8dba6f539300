// The page "Dot plot": how the baits differ. The address holds the baits that were chosen.

// A screen with more baits than this starts with those of its first complex.
const MAX_BAITS_UNASKED = 40;
// More cells than this take a browser over a second, so the rest wait for a click.
const MAX_CELLS_UNASKED = 20_000;

// The hits and baits of the pull-downs, under each complex of which they hold two or more.
function groupsFor(columns) {
  const preys = new Set(
    columns.flatMap(({ bait, hits }) => [bait, ...hits.map(({ prey }) => prey)]),
  );
  const held = tally(preys, ({ complexes }) => complexes).filter(
    ([, members]) => members.length > 1,
  );
  const isBait = new Set(columns.map(({ bait }) => bait));
  const baitsIn = ([complex]) => complex.members.filter((protein) => isBait.has(protein)).length;
  const groups = sorted(held, baitsIn, "descending").map(([complex, { length }]) => ({
    heading: () => [
      complexLink(complex),
      length < complex.members.length && ` (${length} of ${complex.members.length})`,
    ],
    members: complex.members.filter((protein) => preys.has(protein)),
  }));
  const isGrouped = new Set(groups.flatMap(({ members }) => members));
  const rest = [...preys].filter((protein) => !isGrouped.has(protein));
  return [
    ...groups,
    { heading: groups.length > 0 && (() => "Other proteins"), members: rest },
  ].filter(({ members }) => members.length);
}

// Each bait stands with that of its own complexes of which it brought down the largest share.
function inOrderOf(groups, columns) {
  const place = ({ bait, hits }) => {
    const caught = new Set([bait, ...hits.map(({ prey }) => prey)]);
    const share = ({ members }) =>
      (members.includes(bait) * members.filter((protein) => caught.has(protein)).length) /
      members.length;
    return groups.indexOf(sorted(groups, share, "descending")[0]);
  };
  return sorted(columns, place, "ascending");
}

function firstRows(groups, count) {
  return groups.flatMap((group) => {
    const members = group.members.slice(0, Math.max(0, count));
    count -= members.length;
    return members.length ? [{ ...group, members }] : [];
  });
}

function dotPlot(columns) {
  const groups = groupsFor(columns);
  const total = groups.reduce((sum, { members }) => sum + members.length, 0);
  const holder = element("div");
  const show = (count) => {
    const facts = [
      columns.length < pulldowns.length && `${grouped(columns.length)} of `,
      `${counted(pulldowns.length, PULLDOWN)}. `,
      columns.some(({ omitted }) => omitted) &&
        "Some cut preys lack their dots, to keep this file small. ",
      count < total && `Shown are the first ${grouped(count)} of ${counted(total, "row")}. `,
      count < total && action("Show all", () => show(total)),
    ];
    const names = { title: "Prey", cell: (protein) => proteinCell(protein) };
    const table = dotTable(firstRows(groups, count), inOrderOf(groups, columns), [names]);
    return fill(holder, element("p", { className: "facts" }, facts), table);
  };
  return show(Math.ceil(MAX_CELLS_UNASKED / columns.length));
}

// A line or a comma ends a pull-down's own name, such as "MAFG (drug)". Other text names baits.
function pulldownsIn(text) {
  const terms = text
    .split(/[\n,]/)
    .filter(keyOf)
    .flatMap((piece) => {
      const named = pulldowns.filter(({ id }) => keyOf(id) === keyOf(piece));
      if (named.length) return [{ named }];
      return termsIn(piece).map(({ text, proteins }) => ({
        text,
        named: pulldowns.filter(({ bait }) => proteins.includes(bait)),
      }));
    });
  return {
    columns: [...new Set(terms.flatMap(({ named }) => named))],
    unknown: terms.filter(({ named }) => !named.length).map(({ text }) => text),
  };
}

const namesOfBaits = (columns) => columns.map(({ id }) => id).join(", ");

function usualBaits() {
  if (pulldowns.length <= MAX_BAITS_UNASKED) return pulldowns;
  const ofFirst = complexes.length ? baitsOf(complexes[0]).first : [];
  return (ofFirst.length ? ofFirst : pulldowns).slice(0, MAX_BAITS_UNASKED);
}

pages.set("dots", (text) => {
  const { columns, unknown } = text ? pulldownsIn(text) : { columns: usualBaits(), unknown: [] };
  byId("dot-baits").value =
    text || (columns.length < pulldowns.length ? namesOfBaits(columns) : "");
  fill(
    byId("dot-plot"),
    unknown.length > 0 &&
      element("p", { className: "note" }, `No bait is called ${unknown.join(", ")}.`),
    columns.length > 0 && dotPlot(columns),
  );
});

byId("dot-baits")?.addEventListener("change", ({ target }) =>
  visit(addressOf("dots", target.value.trim())),
);
