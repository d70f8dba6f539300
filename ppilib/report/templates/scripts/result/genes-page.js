// The page "Find genes": the complexes that hold any of a pasted list, and what became of each.

const FATES = ["in a complex", "came close", "in no complex", "seen but cut", "unknown"];

function holderTable(asked) {
  const holders = tally(asked.keys(), ({ complexes }) => complexes);
  const columns = [
    {
      title: "Complex",
      value: ([{ number }]) => number,
      cell: ([complex]) => complexLink(complex),
    },
    numberColumn("Yours", ([, held]) => held.length),
    numberColumn("Size", ([{ members }]) => members.length),
    {
      title: "Holds",
      cell: ([, held]) => held.map((protein) => asked.get(protein)).join(", "),
      kind: "prose",
    },
  ];
  return (
    holders.length > 0 && [
      element("h3", {}, `${counted(holders.length, "complex")} with any of them`),
      sortableTable(columns, holders),
    ]
  );
}

function showGenes(text) {
  const terms = termsIn(text),
    asked = askedFor(terms),
    answers = answersTo(terms);
  const counts = FATES.map((fate) => [
    fate,
    answers.filter(({ protein }) => fateOf(protein) === fate).length,
  ]);
  const answer = ({ text, protein }) => [
    [element("b", {}, asked.get(protein) ?? text), " ", badge(fateOf(protein))],
    whereabouts(protein, text),
  ];
  fill(
    byId("gene-answers"),
    answers.length > 0 && [
      answers.length > 1 &&
        element(
          "p",
          { className: "facts" },
          joined(
            counts.map(([fate, count]) => count > 0 && `${grouped(count)} ${fate}`),
            " · ",
          ),
        ),
      holderTable(asked),
      element("h3", {}, "Gene by gene"),
      definitions(answers.map(answer)),
    ],
  );
}

pages.set("genes", (text) => {
  if (text) byId("gene-list").value = text;
  showGenes(byId("gene-list").value);
  replaceAddress("genes", byId("gene-list").value);
});

byId("gene-list").oninput = () => pages.get("genes")("");
