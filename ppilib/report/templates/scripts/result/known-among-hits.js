// The known complexes among a bait's hits, with the subunits that are missing.

// A complex counts if found² / subunits reaches this: 2 of 4, 3 of 9, 5 of 25 and so on.
const MIN_WEIGHT = 1;
// References list many variants. One is folded under another that holds this share of its finds.
const VARIANT_SHARE = 0.75;

function knownAmong(pulledDown) {
  const weight = ({ known, found }) => found.length ** 2 / known.size;
  const candidates = tally(pulledDown, ({ known }) => known)
    .map(([known]) => ({
      known,
      ...subunitsBy(known, (protein) => pulledDown.has(protein)),
      variants: [],
    }))
    .filter((entry) => entry.found.length >= 2 && weight(entry) >= MIN_WEIGHT);
  const leaders = [];
  for (const entry of sorted(candidates, weight, "descending")) {
    const covers = ({ found }) =>
      entry.found.filter((protein) => found.includes(protein)).length >=
      VARIANT_SHARE * entry.found.length;
    (leaders.find(covers)?.variants ?? leaders).push(entry);
  }
  return leaders;
}

function knownSection(pulldown) {
  const seen = new Set(pulldown.sightings.map(({ prey }) => prey));
  // Where only hits are on record, nothing tells a subunit that was cut from one that was not seen.
  const isComplete = pulldown.sightings.length > pulldown.hits.length && !pulldown.omitted;
  const describe = ({ known, found, missing, variants }) => {
    const unseen = [
      ...missing.filter((protein) => !seen.has(protein)).map(proteinLink),
      ...known.absent,
    ];
    return element(
      "div",
      { className: "known-complex" },
      element("b", {}, known.title),
      ` ${found.length} of ${known.size} subunits`,
      definitions([
        ["Found", proteinLinks(found)],
        ["Seen but cut", proteinLinks(missing.filter((protein) => seen.has(protein)))],
        [isComplete ? "Not seen" : "Missing", firstFew(unseen)],
      ]),
      variants.length > 0 &&
        element(
          "details",
          {},
          element("summary", {}, counted(variants.length, "similar complex")),
          variants.map(describe),
        ),
    );
  };
  const entries = knownAmong(new Set([pulldown.bait, ...pulldown.hits.map(({ prey }) => prey)]));
  const nothing = data.has_known
    ? "None has enough of its subunits here."
    : "The report was made without known complexes. A reference, or the Gene Ontology, gives them.";
  return [
    element("h3", {}, "Known complexes among the bait and its hits"),
    entries.length ? entries.map(describe) : element("p", { className: "soft" }, nothing),
  ];
}
