"""A small screen, its complexes and its references, for the tests of labels and reports."""

import pandas as pd

from ppilib import Complexes, GeneOntology, Network
from ppilib.ontology.annotations import Annotation, Annotations
from ppilib.ontology.terms import Term, Terms

# A and D are baits. X is a bait too, and the only link between its preys P, Q and R.
PULLED = {"A": "BCD", "D": "AEF", "X": "PQR", "Z": [f"N{i}" for i in range(30)]}


def screen(pulled):
    pairs = [(bait, prey) for bait in pulled for prey in pulled[bait]]
    return Network.from_purifications(pd.DataFrame(pairs, columns=["bait", "prey"]))


def go_with_synonyms(synonyms):
    """Annotations to one term, of genes given as {symbol: "old|names"}."""
    records = [Annotation(f"ID{gene}", gene, "GO:1", "IDA", old) for gene, old in synonyms.items()]
    terms = Terms.from_records([Term("GO:1", "process")])
    return GeneOntology(terms, Annotations.from_records(records))


NETWORK = screen(PULLED)
FOUND = Complexes(
    pd.DataFrame(
        {
            "complex": [1, 1, 1, 1, 2, 2, 2, 3, 3, 3],
            "protein": list("ABCDDEFPQR"),
            "role": ["core", "core", "core", "attachment"] + ["core"] * 6,
            "support": [0.9147, 0.8, 0.7, 0.2] + [0.5] * 6,
            "confidence": [0.9] * 4 + [0.6] * 3 + [0.75] * 3,
            "fdr": [0.0] * 4 + [0.0504] * 3 + [0.01] * 3,
        }
    ),
    method="by hand",
    parameters={"cut": 0.3},
)
KNOWN = Complexes.from_sets([set("ABC"), ["D", "E", "F", "N1", "absent"]], names=["alpha", "delta"])
GO = GeneOntology.build(
    [Term("GO:1", "process"), Term("GO:2", "splicing", is_a=["GO:1"])],
    {name: ["GO:2" if name in "ABCD" else "GO:1"] for name in NETWORK.proteins},
    release="test",
)

# YY1 is a hit of one bait only, and TUBB of none.
SCORES = pd.DataFrame(
    [
        ("INO80", "ACTR5", 9.0, 0.0, 7.0, True, 80),
        ("INO80", "ACTR8", 8.0, 0.001, 6.0, True, 40),
        ("INO80", "RUVBL1", 7.0, 0.03, 4.0, True, 100),
        ("INO80", "YY1", 4.0, 0.04, 3.0, True, 5),
        ("INO80", "NFRKB", 1.0, 0.0504, 2.0, False, 2),
        ("INO80", "TUBB", 0.5, 0.6, -0.5, False, 30),
        ("SRCAP", "VPS72", 9.0, 0.002, 6.5, True, 60),
        ("SRCAP", "RUVBL1", 6.0, 0.01, 3.0, True, 50),
        ("SRCAP", "ACTR5", 0.2, 0.5, 1.0, False, 1),
        ("SRCAP", "TUBB", 0.1, 0.9, 0.0, False, 31),
    ],
    columns=["bait", "prey", "score", "fdr", "log2_fold_change", "hit", "abundance"],
)
REMODELLERS = Complexes.from_sets(
    {"INO80": ["INO80", "ACTR5", "ACTR8", "RUVBL1"], "SRCAP": ["SRCAP", "VPS72", "RUVBL1"]}
)
