// What became of a protein: in a complex, close to one, in the network, cut, or never seen.

const MAX_SUGGESTIONS = 8;

function fateOf(protein) {
  if (!protein) return "unknown";
  if (protein.complexes.length) return "in a complex";
  if (protein.nearMiss) return "came close";
  return protein.partners === undefined ? "seen but cut" : "in no complex";
}

function membership(protein, complex) {
  const support = complex.support?.[complex.members.indexOf(protein)];
  return [complexLink(complex), support !== undefined && ` (support ${twoDecimals(support)})`];
}

function whyClose({ complex, partners, support }) {
  const ties = `It interacts with ${partners || "none"} of the ${complex.members.length} members of `;
  if (support === null) return [ties, complexLink(complex), ", but the method left it out."];
  const isWeakest = complex.support.every((other) => support < other);
  const verdict = `Its support there is ${twoDecimals(support)}${isWeakest ? ", too low to join" : ""}.`;
  return [ties, complexLink(complex), `. ${verdict}`];
}

function whyAlone(protein) {
  const partners = counted(protein.partners, "partner");
  return complexes.length
    ? `It has ${partners} in the network, but is not tied closely enough to any complex.`
    : `It has ${partners} in the network.`;
}

function whyCut({ whyCut, sightings }) {
  const [best] = sorted(sightings, ({ score }) => score, "descending");
  return [
    whyCut ?? "It passed the cut with no bait.",
    best && [
      " Its best result here is with ",
      pulldownLink(best.pulldown),
      `: ${quantitiesInWords(best)}.`,
    ],
  ];
}

function whyUnknown(text) {
  const similar = startingWith(text).slice(0, MAX_SUGGESTIONS);
  return [
    "No protein of your data has this name.",
    similar.length > 0 && [" Names that start so: ", joined(similar.map(proteinLink)), "."],
  ];
}

// A few sentences on the protein, or on the typed text if it names none.
function whereabouts(protein, text) {
  if (!protein) return whyUnknown(text);
  const reason = {
    "in a complex": () => [
      firstFew(protein.complexes.map((complex) => membership(protein, complex))),
      ".",
    ],
    "came close": () => whyClose(protein.nearMiss),
    "in no complex": () => whyAlone(protein),
    "seen but cut": () => whyCut(protein),
  }[fateOf(protein)]();
  const own = pulldowns.filter(({ bait }) => bait === protein),
    catchers = catchersOf(protein);
  return [
    reason,
    own.length > 0 && [" As a bait: ", firstFew(own.map(pulldownLink), 6), "."],
    catchers.length > 0 && [
      ` A hit of ${counted(catchers.length, PULLDOWN)}: `,
      firstFew(catchers.map(pulldownLink), 8),
      ".",
    ],
  ];
}

// One entry for each protein that a term may mean, or for the term itself if it is unknown.
const answersTo = (terms) =>
  terms.flatMap(({ text, proteins }) =>
    (proteins.length ? proteins : [null]).map((protein) => ({ text, protein })),
  );
