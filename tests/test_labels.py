import pytest
from report_examples import FOUND, GO, KNOWN, NETWORK, go_with_synonyms, screen

import ppilib
from ppilib import GeneOntology, InputError, label_complexes
from ppilib.ontology.terms import Term

ROOT = "GO:0032991"
NUMBERED = [f"N{i}" for i in range(30)]


def per_complex(found, *columns):
    table = found.to_frame().drop_duplicates("complex")[list(columns)]
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def go_of(terms, carriers):
    """Each term's direct carriers, over roots that every protein of the network has."""
    roots = [Term("BP", "process"), Term("CC", "cell", "CC"), Term(ROOT, "complex", "CC", ["CC"])]
    annotations = {protein: ["BP", "CC"] for protein in NETWORK.proteins}
    for term, proteins in carriers.items():
        for protein in proteins:
            annotations.setdefault(protein, []).append(term)
    return GeneOntology.build(roots + terms, annotations)


def test_labels_worked_by_hand():
    labelled = label_complexes(FOUND, NETWORK, go=GO, reference=KNOWN)
    assert per_complex(labelled, "name", "go_term", "status", "known_complex", "known_overlap") == [
        ["alpha", "GO:2", "extended", "alpha", 9 / 12],
        ["delta", None, "known", "delta", 9 / 12],  # `absent` does not count.
        [None, None, "new", None, None],
    ]
    # All 4 carriers among 41 proteins, corrected for 2 terms.
    assert labelled.to_frame()["go_fdr"][0] == pytest.approx(2 * 24 / (41 * 40 * 39 * 38))
    assert list(labelled) == list(FOUND)
    assert "status" not in FOUND.to_frame()


@pytest.mark.parametrize(
    ("members", "reference", "status", "name"),
    [
        (NUMBERED[:3], NUMBERED, "known", "K (3 of its 30 subunits)"),
        ("ABCD", "ABPQ", "extended", "K"),  # ω = 0.25 exactly
        ("ABCDE", "AB", "extended", "K (2 of 5)"),
        ("ABCDE", "ABPQ", "new", None),
        ("AB", "AP", "new", None),  # ω = 0.25, but by one protein
    ],
)
def test_status_and_name_at_their_edges(members, reference, status, name):
    labelled = label_complexes([set(members)], NETWORK, reference={"K": list(reference)})
    assert per_complex(labelled, "status", "name") == [[status, name]]


def test_a_complex_keeps_its_own_name():
    labelled = label_complexes({"mine": list("ABC")}, NETWORK, go=GO, reference=KNOWN)
    assert per_complex(labelled, "name", "known_complex") == [["mine", "alpha"]]


def test_the_term_that_fits_both_ways_beats_the_lowest_p():
    """All 8 carry `broad`, with 5 others: ω = 0.62. 5 alone carry `snug`: ω = 0.63."""
    members = NUMBERED[:8]
    terms = [Term(name, name, is_a=["BP"]) for name in ("broad", "snug")]
    go = go_of(terms, {"broad": NUMBERED[:13], "snug": NUMBERED[:5]})
    assert ppilib.best_terms([members], go, NETWORK)["name"].tolist() == ["broad"]
    assert per_complex(label_complexes([members], NETWORK, go=go), "name") == [["snug"]]


@pytest.mark.parametrize(("carriers", "name"), [("ABCDE", "speckle"), ("ABCDEFPQ", "splicing")])
def test_a_component_names_a_complex_unless_it_fits_much_worse(carriers, name):
    terms = [Term("1", "splicing", is_a=["BP"]), Term("2", "speckle", "CC", is_a=["CC"])]
    labelled = label_complexes(
        [set("ABCD")], NETWORK, go=go_of(terms, {"1": "ABCD", "2": carriers})
    )
    assert per_complex(labelled, "name") == [[name]]


def test_a_term_on_a_minority_says_so():
    labelled = label_complexes([set("ABCDEFPQ"), set("ABCDEFPQR")], NETWORK, go=GO)
    assert per_complex(labelled, "name") == [["splicing"], ["splicing (4 of 9)"]]


def test_what_go_knows_as_a_complex_is_not_new():
    terms = [
        Term("class", "transferase complex", "CC", [ROOT]),
        Term("coat", "coat", "CC", ["class"]),
        Term("lid", "lid", "CC", [ROOT], part_of=["coat"]),
        Term("core", "nucleosome", "CC", ["class"]),
        *(Term(name, name, "CC", ["class"]) for name in "BCE"),
    ]
    go = go_of(
        terms, {"coat": "P", "lid": "QR", "core": NUMBERED[:20], "B": "B", "C": "C", "E": "E"}
    )
    found = [set("PQR"), {"N1", "N2", "N3", "A"}, set("BCE")]
    labelled = label_complexes(found, NETWORK, go=go, reference=[set("AD")])
    assert per_complex(labelled, "name", "status") == [
        ["coat", "known"],
        ["nucleosome", "extended"],  # At ω = 0.11, by 3 of its 4 members.
        [None, "new"],  # Three kinds of one class make no complex.
    ]


@pytest.mark.parametrize(("members", "name"), [("PQR", "cohesin"), ("PQRX", "meiotic cohesin")])
def test_a_kind_of_complex_needs_evidence(members, name):
    terms = [Term("1", "cohesin", "CC", [ROOT]), Term("2", "meiotic cohesin", "CC", ["1"])]
    go = go_of(terms, {"1": [*"PQR", "STAG1", "STAG2", "WAPL"], "2": [*members, "REC8"]})
    assert per_complex(label_complexes([set(members)], NETWORK, go=go), "name") == [[name]]


@pytest.mark.parametrize(
    ("members", "subunits"),
    [
        (["CDK1", "CDC2", "CCNB1"], ["CDK1", "CCNB1"]),  # One gene twice.
        (["CDC2", "CCNB1"], ["CDK1", "CCNB1"]),
        (["CDK1", "CCNB1"], ["CDC2", "CCNB1"]),
        (["Cdk1", "CCNB1"], ["CDK1", "CCNB1"]),
        (["p34", "CCNB1"], ["CDK1", "CCNB1"]),  # It could also mean POLD1.
    ],
)
def test_an_old_name_is_no_new_subunit(members, subunits):
    go = go_with_synonyms({"CDK1": "CDC2|p34", "POLD1": "p34", "CCNB1": "", "BAIT": ""})
    labelled = label_complexes([members], screen({"BAIT": members}), go=go, reference=[subunits])
    assert per_complex(labelled, "status", "known_overlap") == [["known", 1]]


def test_another_letter_case_is_no_new_subunit_even_without_go():
    network = screen({"Strn": ["STRN", "MOB4"]})
    labelled = label_complexes([network.proteins], network, reference=[["STRN", "MOB4"]])
    assert per_complex(labelled, "status", "known_overlap") == [["known", 1]]


def test_a_reference_with_other_names_does_not_make_everything_new():
    with pytest.raises(InputError, match="share only 0 names"):
        label_complexes(FOUND, NETWORK, reference=[{"P12345", "P67890"}])


def test_human_complexes_get_their_usual_names(real_data):
    go = ppilib.read_go(
        real_data / "go_2019-01-29.obo.gz", real_data / "goa_human_2019-01-29.gaf.gz"
    )
    corum = ppilib.read_complexes(real_data / "corum_core.txt", species="human")
    expected = {
        "C12orf41 KIAA1267 KIAA1310 WDR5 HCFC1 MCRS1": ("NSL complex", "known"),
        "CSNK2A1 CSNK2A2 CSNK2B YWHAQ HSPA1B": ("Casein kinase II", "extended"),
        "SMC1A SMC3 RAD21": ("Cohesin", "known"),
        "COPE COPB1 COPG": ("COPI vesicle coat", "known"),
        "HIST1H3F HIST2H3C H3F3A SMARCC2": ("nucleosome", "extended"),
        "CDK1 CDC2 CCNB1": ("CCNB1-CDC2 complex", "known"),
    }
    network = screen({members.split()[0]: members.split() for members in expected})
    found = [members.split() for members in expected]
    labels = per_complex(label_complexes(found, network, go=go, reference=corum), "name", "status")
    for (name, status), (start, right_status) in zip(labels, expected.values(), strict=True):
        assert (name[: len(start)], status) == (start, right_status)
    assert per_complex(label_complexes(found[2:3], network, go=go), "name") == [["cohesin complex"]]
