// Reading typed or pasted text as names of proteins. Only a whole name finds a protein, in any
// letter case, so RPL1 does not bring up RPL10.

// Quotes count too, for a list that is pasted from a script.
const SEPARATORS = /[\s,;"']+/;
const wordsOf = (text) => text.split(SEPARATORS).filter(Boolean);
const keyOf = (text) => wordsOf(text).join(" ").toLowerCase();

function indexBy(namesFor) {
  const index = new Map();
  for (const protein of proteins)
    for (const key of new Set(namesFor(protein).filter(Boolean).map(keyOf)))
      index.set(key, [...(index.get(key) ?? []), protein]);
  return index;
}

const byName = indexBy(({ name, symbol }) => [name, symbol]);
const byAlias = indexBy(({ aliases }) => aliases);
const mostWords = [...byName.keys()].reduce(
  (most, key) => Math.max(most, key.split(" ").length),
  1,
);

// A name in the data, or its gene symbol, outranks another protein's synonym.
const proteinsCalled = (text) => byName.get(keyOf(text)) ?? byAlias.get(keyOf(text)) ?? [];

// Takes the longest run of words that is a name, so that a name with spaces stays whole.
function termsInLine(line) {
  const words = wordsOf(line),
    terms = [];
  for (let at = 0, length; at < words.length; at += length) {
    const run = () => words.slice(at, at + length).join(" ");
    length = Math.min(mostWords, words.length - at);
    while (length > 1 && !proteinsCalled(run()).length) length--;
    terms.push({ text: run(), proteins: proteinsCalled(run()) });
  }
  if (terms.some((term) => term.proteins.length)) return terms;
  return line
    .split(/[,;]/)
    .filter(keyOf)
    .map((text) => ({ text: text.trim(), proteins: [] }));
}

// Each distinct name in the text, as { text, proteins }. An unknown one has no proteins.
function termsIn(text) {
  const terms = text.split(/[\n\t]/).flatMap(termsInLine);
  return [...new Map(terms.map((term) => [keyOf(term.text), term])).values()];
}

// By each protein that was asked for: its name, with the typed one if that is another.
function askedFor(terms) {
  const wording = ({ shown }, text) =>
    keyOf(shown) === keyOf(text) ? shown : `${shown} (as ${text})`;
  return new Map(
    terms.flatMap(({ text, proteins }) =>
      proteins.map((protein) => [protein, wording(protein, text)]),
    ),
  );
}

// Whether each word of the search begins a word of the name.
function isInName(search, name) {
  const spaced = (text) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()}`;
  return wordsOf(search).every(
    (word) => spaced(word) !== " " && spaced(name).includes(spaced(word)),
  );
}

// The names of proteins find the complexes that hold any of them. Other text is looked for in the
// complexes' names, and so is a protein's name if `inNamesToo`. `why` is a test for a list.
function searchComplexes(complexes, search, inNamesToo) {
  const terms = termsIn(search),
    asked = askedFor(terms);
  const held = new Map(tally(asked.keys(), (protein) => protein.complexes));
  const named = new Set(
    complexes.filter(
      (complex) => search && complex.name && !held.has(complex) && isInName(search, complex.name),
    ),
  );
  const showsNamed = inNamesToo || terms.some(({ proteins }) => !proteins.length);
  const why = (complex) => {
    if (held.has(complex))
      return `holds ${held
        .get(complex)
        .map((protein) => asked.get(protein))
        .join(", ")}`;
    return !search || (showsNamed && named.has(complex) && `“${search}” is in its name`);
  };
  return { terms, asked, named, showsNamed, why };
}

function startingWith(text) {
  const start = keyOf(text);
  return [
    ...new Set(
      [...byName.keys()].filter((key) => key.startsWith(start)).flatMap((key) => byName.get(key)),
    ),
  ];
}
