// The page "Baits": what each bait brought down.

function baitVolcano({ id, title, sightings, omitted }) {
  const rows = sightings.map(({ prey, log2_fold_change, fdr, score, isHit }) => ({
    name: prey.shown,
    fold: log2_fold_change,
    fdr,
    score,
    colour: isHit ? BLUE : undefined,
  }));
  return volcanoFigure({
    rows,
    title: `What ${title} brought down`,
    xTitle: "log2 fold change over the controls",
    keys: [pointKey(BLUE, "hit"), pointKey(BACKGROUND_POINT, "seen but cut")],
    note: omitted > 0 && `Left out to keep this file small: ${counted(omitted, "cut protein")}.`,
    fileName: `bait-${id}`,
  });
}

function hitTable(pulldown, isMarked) {
  const { hits, sightings } = pulldown,
    holder = element("div", { className: "hits" });
  const name = ({ prey, isHit }) => {
    const content = proteinCell(prey, !isHit && "cut");
    return isMarked(prey) ? element("mark", {}, content) : content;
  };
  const columns = [
    { title: "Protein", value: ({ prey }) => prey.shown, cell: name },
    ...quantityColumns(),
    pulldowns.length > 1 &&
      numberColumn(`Hit of ${PULLDOWN}s`, ({ prey }) => catchersOf(prey).length, {
        largestFirst: false,
      }),
    complexes.length > 0 && {
      title: "In complex",
      cell: ({ prey }) => complexNumbers(prey.complexes),
    },
  ];
  const showCut = () => fill(holder, sortableTable(columns, sightings, Infinity));
  return fill(
    holder,
    hits.length ? sortableTable(columns, hits) : element("p", {}, "No protein passed the cut."),
    hits.length < sightings.length && [
      " ",
      action(`Also show the ${counted(sightings.length - hits.length, "cut protein")}`, showCut),
    ],
  );
}

function describePulldown(pulldown, isMarked) {
  const { title, bait, hits, sightings, omitted } = pulldown,
    preys = hits.map(({ prey }) => prey);
  const seen = sightings.length + omitted;
  const share = ([complex, held]) => [
    complexLink(complex),
    ` (${held.length} of ${complex.members.length})`,
  ];
  const others = tally(preys, ({ complexes }) => complexes).filter(
    ([complex, held]) =>
      !bait.complexes.includes(complex) && 2 * held.length >= Math.max(4, complex.members.length),
  );
  return [
    element("h2", {}, title),
    element(
      "p",
      { className: "facts" },
      counted(hits.length, "hit"),
      seen > hits.length && ` among ${counted(seen, "protein")} seen`,
    ),
    hasQuantity("log2_fold_change") && baitVolcano(pulldown),
    definitions([
      ["The bait is in", firstFew(bait.complexes.map(complexLink))],
      ["It also brought", firstFew(others.map(share))],
    ]),
    element(
      "h3",
      {},
      "Hits ",
      hits.length > 0 &&
        copyButton(
          "Copy names",
          preys.map(({ name }) => name),
        ),
    ),
    hitTable(pulldown, isMarked),
    knownSection(pulldown),
  ];
}

listPage("bait", () => {
  let asked = new Map();
  const list = new List({
    page: "bait",
    noun: PULLDOWN,
    items: pulldowns,
    columns: [
      nameColumn("Bait", ({ title }) => title),
      numberColumn("Hits", ({ hits }) => hits.length),
    ],
    describe: (pulldown) => describePulldown(pulldown, (protein) => asked.has(protein)),
  });
  list.filterBy(() => {
    const search = byId("bait-search").value.trim();
    asked = askedFor(termsIn(search));
    const caught = new Map(tally(asked.keys(), catchersOf));
    const isNamed = ({ bait, title }) =>
      asked.has(bait) || (!asked.size && isInName(search, title));
    const why = (pulldown) =>
      caught.has(pulldown) &&
      `brought down ${caught
        .get(pulldown)
        .map((prey) => asked.get(prey))
        .join(", ")}`;
    list.narrow((pulldown) => !search || isNamed(pulldown) || why(pulldown), { search });
    // The bait that was asked for comes before those that brought it down.
    list.current = (search && list.visible.find(isNamed)) || list.current;
  });
  return list;
});
