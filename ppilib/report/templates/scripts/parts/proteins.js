// The page's data and its proteins. In the file, a protein is its position in the list of names.

const data = JSON.parse(byId("data").textContent);

const proteins = data.proteins.names.map((name, i) => {
  const [symbol, ...aliases] = data.proteins.aliases[i].split("|");
  return { name, symbol, aliases, shown: data.proteins.shown[i] || name, complexes: [] };
});

const proteinsAt = (positions) => positions.map((position) => proteins[position]);
const namesOf = (members) => members.map(({ shown }) => shown).join(", ");

// A complex without a name goes by its first members.
function titleOf(name, members) {
  const rest = members.length > 3 ? ` and ${grouped(members.length - 3)} more` : "";
  return name ?? namesOf(members.slice(0, 3)) + rest;
}

// Which of the proteins each of their groups holds, most first: [[group, its proteins], ...].
function tally(members, groupsOf) {
  const held = new Map();
  for (const protein of members)
    for (const group of groupsOf(protein))
      held.set(group, (held.get(group) ?? new Set()).add(protein));
  return [...held]
    .map(([group, set]) => [group, [...set]])
    .sort((a, b) => b[1].length - a[1].length);
}
