// The page "Complexes" of a comparison: each one's verdict, and the members behind it.

function describeChange(complex) {
  const { number, title, bait, verdict, members, gained, lost, not_measured, pairs_a, pairs_b } =
    complex;
  const facts = [
    counted(members.length, "protein"),
    complex.fdr >= 0 && `FDR ${inFull(complex.fdr)}`,
    Number.isFinite(complex.log2_fold_change) &&
      `log2 fold change ${inFull(complex.log2_fold_change)}`,
    badge(verdict),
  ];
  const others = members.filter(
    (protein) => ![gained, lost, not_measured].some((some) => some.includes(protein)),
  );
  const tested = baits.find(({ id }) => id === bait)?.partners;
  const inside = tested?.filter(({ prey }) => members.includes(prey));
  return [
    element("h2", {}, `${number}. ${title}`),
    element("p", { className: "facts" }, joined(facts, " · ")),
    definitions([
      ["Bait", tested ? [link("partners", bait, bait)] : bait],
      pairs_a >= 0 && [
        "Pairs",
        `${grouped(pairs_a)} in ${FIRST}, ${grouped(pairs_b)} in ${SECOND}`,
      ],
      [`More in ${FIRST}`, namesOf(gained)],
      [`More in ${SECOND}`, namesOf(lost)],
      ["Not measured", namesOf(not_measured)],
      [others.length < members.length ? "Other members" : "Members", namesOf(others)],
    ]),
    inside?.length > 0 && partnerTable(inside),
    element(
      "p",
      {},
      copyButton(
        "Copy names",
        members.map(({ name }) => name),
      ),
    ),
  ];
}

listPage("complex", () => {
  const columns = [
    rankColumn,
    nameColumn(
      "Complex",
      ({ title, bait }) => (bait ? `${title}, with ${bait}` : title),
      ({ members }) => namesOf(members),
    ),
    numberColumn("Size", ({ members }) => members.length),
    "fdr" in data.complex_numbers && numberColumn("FDR", ({ fdr }) => fdr, { largestFirst: false }),
    badgeColumn("Verdict", ({ verdict }) => verdict),
  ];
  const list = new List({
    page: "complex",
    noun: baits.length ? "verdict" : "complex",
    items: complexes,
    columns,
    describe: describeChange,
  });
  list.filterBy(() => {
    const search = byId("search").value.trim(),
      verdict = byId("verdict").value;
    const { why } = searchComplexes(complexes, search);
    list.narrow((complex) => (!verdict || complex.verdict === verdict) && why(complex), {
      search,
      verdict,
    });
  });
  return list;
});
