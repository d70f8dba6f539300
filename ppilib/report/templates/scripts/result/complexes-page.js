// The page "Complexes": the list, its search, and the chosen complex.

// The search box explains this many names that it found in no complex. The page of genes has all.
const MAX_ANSWERS = 3;

function complexColumns() {
  const has = (key) => complexes.some((complex) => key in complex);
  return [
    rankColumn,
    nameColumn(
      "Complex",
      ({ title }) => title,
      ({ members }) => namesOf(members),
    ),
    numberColumn("Size", ({ members }) => members.length),
    has("confidence") && {
      ...numberColumn("Confidence", ({ confidence }) => confidence, { format: twoDecimals }),
      kind: "number long",
    },
    has("fdr") && numberColumn("FDR", ({ fdr }) => fdr, { largestFirst: false }),
    has("status") && badgeColumn("Status", ({ status }) => status),
  ];
}

// What the search box says of the names that no complex holds.
function searchAnswers(terms, search) {
  const outside = answersTo(terms).filter(({ protein }) => !protein?.complexes.length);
  return [
    outside
      .slice(0, MAX_ANSWERS)
      .map(({ text, protein }) =>
        element(
          "p",
          {},
          element("b", {}, protein?.shown ?? text),
          " ",
          badge(fateOf(protein)),
          " ",
          whereabouts(protein, text),
        ),
      ),
    outside.length > MAX_ANSWERS &&
      element("p", {}, link("genes", search, "See what became of each name")),
  ];
}

listPage("complex", () => {
  let asked = new Map(),
    namesWantedFor;
  const describe = (complex) => describeComplex(complex, (protein) => asked.has(protein));
  const list = new List({
    page: "complex",
    noun: "complex",
    items: complexes,
    columns: complexColumns(),
    describe,
  });

  list.filterBy(() => {
    const search = byId("search").value.trim(),
      status = byId("status")?.value;
    const found = searchComplexes(complexes, search, namesWantedFor === search);
    const { terms, named, showsNamed, why } = found;
    asked = found.asked;
    list.narrow((complex) => (!status || complex.status === status) && why(complex), {
      search,
      status,
    });

    const showNamed = () => {
      namesWantedFor = search;
      list.refilter();
    };
    // A word that was found in names needs no remark that it is no protein.
    const explained = terms.filter(({ proteins }) => proteins.length || !named.size);
    fill(
      list.part("answers"),
      searchAnswers(explained, search),
      named.size > 0 &&
        !showsNamed &&
        element(
          "p",
          {},
          `“${search}” is also in the name of ${counted(named.size, "other complex")}. `,
          action("Show too", showNamed),
        ),
    );
  });
  addGallery(list);
  return list;
});
