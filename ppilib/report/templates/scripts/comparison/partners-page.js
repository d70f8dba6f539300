// The page "Partners": what each bait gained and lost.

const CHANGE_COLOURS = { gained: "#009e73", lost: "#cc79a7" };

const complexLink = ({ id, number, title }) => link("complex", id, `${number}. ${title}`);

// A protein's symbol, with the user's own name for it in small print.
const proteinCell = ({ shown, name }) => [
  element("b", {}, shown),
  shown !== name && [" ", element("small", {}, name)],
];

function partnerTable(rows) {
  return sortableTable(
    [
      { title: "Protein", value: ({ prey }) => prey.shown, cell: ({ prey }) => proteinCell(prey) },
      {
        title: "Change",
        value: ({ change }) => change || null,
        cell: ({ change }) => change && badge(change),
      },
      "log2_fold_change" in data.partner_numbers &&
        numberColumn("log2 fold change", (row) => row.log2_fold_change),
      "fdr" in data.partner_numbers &&
        numberColumn("FDR", ({ fdr }) => fdr, { largestFirst: false }),
      "seen_a" in data.partner_numbers && numberColumn(`Runs in ${FIRST}`, (row) => row.seen_a),
      "seen_b" in data.partner_numbers && numberColumn(`Runs in ${SECOND}`, (row) => row.seen_b),
    ],
    rows,
  );
}

function describeBait({ id, partners, gained, lost }) {
  const rows = partners.map(({ prey, log2_fold_change, fdr, change }) => ({
    name: prey.shown,
    fold: log2_fold_change,
    fdr,
    colour: CHANGE_COLOURS[change],
  }));
  const verdicts = ["gained", "lost", "changed"].map((way) => [
    ["Complexes ", badge(way)],
    firstFew(
      complexes.filter(({ bait, verdict }) => bait === id && verdict === way).map(complexLink),
    ),
  ]);
  const isTested = partners.some(({ fdr }) => fdr >= 0);
  return [
    element("h2", {}, id),
    element(
      "p",
      { className: "facts" },
      counted(partners.length, "partner"),
      isTested
        ? `: ${gained} gained, ${lost} lost`
        : ". Without replicates that vary, no change can be tested.",
    ),
    volcanoFigure({
      rows,
      title: `Partners of ${id}: ${FIRST} against ${SECOND}`,
      xTitle: `log2 fold change, ${FIRST} over ${SECOND}`,
      keys: [
        ...Object.entries(CHANGE_COLOURS).map(([way, colour]) => pointKey(colour, way)),
        pointKey(BACKGROUND_POINT, "no clear change"),
      ],
      fileName: `changes-${id}`,
    }),
    definitions(verdicts),
    partnerTable(partners),
  ];
}

listPage("partners", () => {
  const columns = [
    nameColumn("Bait", ({ id }) => id),
    numberColumn("Gained", ({ gained }) => gained),
    numberColumn("Lost", ({ lost }) => lost),
  ];
  const list = new List({
    page: "partners",
    noun: "bait",
    items: baits,
    columns,
    describe: describeBait,
  });
  list.filterBy(() => {
    const search = byId("partner-search").value.trim(),
      asked = askedFor(termsIn(search));
    const why = (bait) =>
      bait.partners
        .filter(({ prey }) => asked.has(prey))
        .map(({ prey, change }) => `${asked.get(prey)}: ${change || "no clear change"}`)
        .join(", ");
    list.narrow((bait) => !search || why(bait) || isInName(search, bait.id), { search });
  });
  return list;
});
