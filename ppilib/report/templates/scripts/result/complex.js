// The details of one complex.

function comparisonWithKnown({ known, match, status, overlap, members, added }) {
  if (!known) return status ? [["Known as", "No known complex holds two of these proteins."]] : [];
  const { found, missing: lacked } = subunitsBy(known, (protein) => members.includes(protein));
  const summary = `${known.title}: ${found.length} of its ${known.size} subunits, overlap ${twoDecimals(overlap)}`;
  if (match === "new") return [["Closest known", summary]];
  return [
    [added.length ? "Extends" : "Known as", summary],
    ["Adds", proteinLinks(added)],
    ["Lacks", proteinLinks(lacked.filter(({ partners }) => partners !== undefined))],
    ["Seen but cut", proteinLinks(lacked.filter(({ partners }) => partners === undefined))],
    ["Not in your data", firstFew(known.absent)],
  ];
}

function describeComplex(complex, isMarked) {
  const { members, confidence, fdr, status, terms = [] } = complex;
  const facts = [
    counted(members.length, "protein"),
    confidence >= 0 && `confidence ${twoDecimals(confidence)}`,
    fdr >= 0 && `FDR ${inFull(fdr)}`,
    status && badge(status),
  ];
  return [
    element("h2", {}, complex.heading),
    element("p", { className: "facts" }, joined(facts, " · ")),
    complexFigure(complex),
    definitions([
      ...comparisonWithKnown(complex),
      ["Came close", proteinLinks(complex.near.map(({ protein }) => protein))],
      ...terms,
    ]),
    element(
      "h3",
      {},
      "Members ",
      copyButton(
        "Copy names",
        members.map(({ name }) => name),
      ),
    ),
    memberTable(complex, isMarked),
    byId("dots") &&
      baitsOf(complex).first.length > 0 &&
      element(
        "p",
        { className: "on-screen" },
        link("dots", namesOfBaits(baitsOf(complex).first), "See all that these baits brought down"),
      ),
  ];
}
