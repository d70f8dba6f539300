// How proteins, complexes and pull-downs are mentioned: as links to what the report says of them.

const proteinLink = (protein) => link("genes", protein.name, protein.shown);
const complexLink = (complex) => link("complex", complex.id, complex.heading);
const pulldownLink = (pulldown) => link("bait", pulldown.id, pulldown.title);
const proteinLinks = (members) => firstFew(members.map(proteinLink));

// A protein's symbol, with its other name and any remarks in small print. Where two proteins have
// one symbol, each keeps its own name, and the symbol is the remark.
function proteinCell(protein, ...remarks) {
  const { name, symbol, shown } = protein;
  const otherName = shown === name ? symbol && `${symbol} in GO` : name;
  const small = joined([otherName, ...remarks], " · ");
  return [
    element("b", {}, proteinLink(protein)),
    small.length > 0 && [" ", element("small", {}, small)],
  ];
}

// Complexes by their numbers alone, for a narrow column.
function complexNumbers(some) {
  const numberOf = (complex) =>
    Object.assign(link("complex", complex.id, complex.id), { title: complex.title });
  return firstFew(some.map(numberOf), 6);
}
