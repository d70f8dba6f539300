// Unpacks a result into complexes, known complexes and pull-downs that refer to one another.

// A protein has no count of partners unless it is in the network.
proteins.forEach((protein, i) =>
  Object.assign(protein, { partners: data.proteins.partners[i], known: [], sightings: [] }),
);
for (const bait of proteinsAt(data.proteins.baits)) bait.isBait = true;
for (const [reason, positions] of data.proteins.left_out)
  for (const protein of proteinsAt(positions)) protein.whyCut = reason;

// A subunit is the list of the proteins that are its gene, usually one. `absent` names the others.
const knownComplexes = data.known.map(([name, term, groups, absent]) => {
  const known = {
    title: term ? `${name} (${term})` : name,
    subunits: groups.map(proteinsAt),
    absent,
    size: groups.length + absent.length,
  };
  for (const protein of known.subunits.flat()) protein.known.push(known);
  return known;
});

// One protein for each subunit that `isThere`, and one for each of the others.
function subunitsBy(known, isThere) {
  return {
    found: known.subunits.map((names) => names.find(isThere)).filter(Boolean),
    missing: known.subunits.filter((names) => !names.some(isThere)).map(([first]) => first),
  };
}

const complexes = data.complexes.map((entry) => {
  const members = proteinsAt(entry.members);
  const title = titleOf(entry.name, members);
  const complex = {
    ...entry,
    members,
    title,
    id: `${entry.number}`,
    heading: `${entry.number}. ${title}`,
    outside: proteinsAt(entry.outside ?? []),
    added: proteinsAt(entry.added ?? []),
    known: knownComplexes[entry.known],
    near: [],
  };
  for (const protein of members) protein.complexes.push(complex);
  return complex;
});

for (const [position, at, partners, support] of data.near_misses) {
  const miss = { protein: proteins[position], complex: complexes[at], partners, support };
  miss.protein.nearMiss = miss;
  miss.complex.near.push(miss);
}

// A sighting is one prey in one pull-down. The hits come first, and the best of them first.
const allSightings = withNumbers(
  proteinsAt(data.pulldowns.preys).map((prey) => ({ prey })),
  data.pulldowns.quantities,
);
const hasQuantity = (name) => name in data.pulldowns.quantities;
let nextSighting = 0;
const pulldowns = data.pulldowns.each.map(([name, position, hits, kept, omitted]) => {
  const bait = proteins[position],
    sightings = allSightings.slice(nextSighting, (nextSighting += kept));
  const pulldown = {
    id: name || bait.name,
    title: name || bait.shown,
    bait,
    sightings,
    hits: sightings.slice(0, hits),
    omitted,
  };
  sightings.forEach((sighting, i) =>
    sighting.prey.sightings.push(Object.assign(sighting, { pulldown, isHit: i < hits })),
  );
  return pulldown;
});
pulldowns.sort((a, b) => alphabetical(a.title, b.title));

// A bait with several conditions or constructs has several pull-downs.
const PULLDOWN =
  new Set(pulldowns.map(({ bait }) => bait)).size < pulldowns.length ? "pull-down" : "bait";

const catchersOf = (protein) =>
  protein.sightings.filter(({ isHit }) => isHit).map(({ pulldown }) => pulldown);
