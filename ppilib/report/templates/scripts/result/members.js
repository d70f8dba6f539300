// The table of a complex's members, with the baits that pulled them down.

// Further baits are added until the table has this many, which fit on a laptop's screen.
const USUAL_BAITS = 12;

// All the pull-downs that bear on a complex, and those to show at first: every member's own, one
// for each member that has none yet, and then those that caught the most members.
function baitsOf({ members }) {
  const caught = tally(members, catchersOf),
    isMember = new Set(members);
  const own = pulldowns.filter(({ bait }) => isMember.has(bait));
  const first = new Set(own);
  const isShown = (protein) => catchersOf(protein).some((pulldown) => first.has(pulldown));
  for (const [pulldown, preys] of caught) if (!preys.every(isShown)) first.add(pulldown);
  for (const [pulldown, preys] of caught)
    if (first.size < USUAL_BAITS && preys.length > 1) first.add(pulldown);
  own.sort((a, b) => members.indexOf(a.bait) - members.indexOf(b.bait));
  const all = [...new Set([...own, ...caught.map(([pulldown]) => pulldown)])];
  return { all, first: all.filter((pulldown) => first.has(pulldown)) };
}

function memberTable(complex, isMarked) {
  const position = new Map(complex.members.map((protein, i) => [protein, i]));
  const fact = (values, protein) => values?.[position.get(protein)];
  const name = (protein) => {
    const others = protein.complexes.filter((other) => other !== complex);
    return proteinCell(
      protein,
      fact(complex.roles, protein),
      complex.added.includes(protein) && "added",
      others.length > 0 && ["also in ", complexNumbers(others)],
    );
  };
  const facts = [
    { title: "Protein", cell: name },
    complex.support &&
      numberColumn("Support", (protein) => fact(complex.support, protein), { format: twoDecimals }),
    numberColumn("Partners", (protein) => fact(complex.partners, protein)),
  ];
  const { all, first } = baitsOf(complex),
    holder = element("div", { className: "members" });
  const show = (columns) =>
    fill(
      holder,
      columns.length < all.length &&
        element(
          "p",
          { className: "soft" },
          `Shown are ${columns.length} of the ${counted(all.length, PULLDOWN)} that caught a member. `,
          action("Show all", () => show(all)),
        ),
      dotTable([{ members: complex.members }], columns, facts, isMarked),
    );
  return show(first);
}
