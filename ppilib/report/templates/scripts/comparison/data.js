// Unpacks a comparison into its complexes, and its baits with their partners.

const [FIRST, SECOND] = data.sides;

const complexes = withNumbers(data.complexes, data.complex_numbers).map((entry) => {
  const complex = {
    ...entry,
    id: entry.bait ? `${entry.number}-${entry.bait}` : `${entry.number}`,
  };
  for (const key of ["members", "gained", "lost", "not_measured"])
    complex[key] = proteinsAt(entry[key]);
  complex.title = titleOf(complex.name, complex.members);
  for (const protein of complex.members) protein.complexes.push(complex);
  return complex;
});

const partners = withNumbers(
  data.partners.preys.map((prey, i) => ({
    bait: data.partners.baits[i],
    prey: proteins[prey],
    change: data.partners.changes[i],
  })),
  data.partner_numbers,
);

const baits = [...new Set(data.partners.baits)].sort(alphabetical).map((id) => {
  const own = partners.filter(({ bait }) => bait === id);
  const count = (way) => own.filter(({ change }) => change === way).length;
  return { id, partners: own, gained: count("gained"), lost: count("lost") };
});
