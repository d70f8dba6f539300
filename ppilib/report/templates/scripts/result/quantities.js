// The numbers that a prey can have in a pull-down.

const QUANTITIES = [
  ["abundance", "Abundance"],
  ["relative_abundance", "Relative to bait"],
  ["log2_fold_change", "log2 fold change"],
  ["fdr", "FDR"],
  ["score", "Score"],
  ["purifications", "Purifications"],
].filter(([name]) => hasQuantity(name));

const quantityColumns = () =>
  QUANTITIES.map(([name, title]) =>
    numberColumn(title, (sighting) => sighting[name], { largestFirst: name !== "fdr" }),
  );

function quantitiesInWords(sighting) {
  const inSentence = (title) => (title === "FDR" ? title : title.toLowerCase());
  return QUANTITIES.filter(([name]) => Number.isFinite(sighting[name]))
    .map(([name, title]) => `${inSentence(title)} ${inFull(sighting[name])}`)
    .join(", ");
}
