"""Names meet through ids, symbols and synonyms, and different genes never become one."""

from dataclasses import replace

import pandas as pd
import pytest

import ppilib
from ppilib import Complexes, GeneOntology, InputError, Network
from ppilib.ontology.annotations import Annotation, Annotations
from ppilib.ontology.resolver import Resolver, merge_synonyms, one_name_per_gene
from ppilib.ontology.terms import Term, Terms

GENES = [
    ("P06493", "CDK1", "CDK1_HUMAN|CDK1|CDC2|CDKN1|P34"),
    ("P14635", "CCNB1", "CCNB"),
    ("P61024", "CKS1B", "CKS1"),
    ("Q99622", "C12orf57", "C10"),
    ("Q6PD74", "AAGAB", "P34"),
    ("Q16637", "SMN1", "SMN|SMN2"),
    ("P02309", "HHF1", "YBR009C|HHF2|YNL030W"),
    ("S0953", "UBP3", "YER151C|BLM3"),
    ("P42771", "CDKN2A", ""),
    ("Q8N726", "CDKN2A", ""),
    ("FB1", "Dl", ""),
    ("FB2", "dl", ""),
    ("MG1", "Cad", ""),
    ("MG2", "Dffb", "CAD|CCNB1"),
]
GO = GeneOntology(
    Terms.from_records([Term("GO:1", "process")]),
    Annotations.from_records(Annotation(i, s, "GO:1", synonyms=other) for i, s, other in GENES),
)


def network_of(pairs):
    return Network.from_pairs(*zip(*map(str.split, pairs.split(",")), strict=True))


@pytest.mark.parametrize("name", ["CDK1", "cdk1", "CDC2", "Cdc2", "P06493", "p06493", "P06493-2"])
@pytest.mark.parametrize("own", ["CDK1", "CDC2", "P06493", "Cdk1"])
def test_every_name_of_a_gene_finds_every_other(name, own):
    assert Resolver([own, "CCNB1"], GO).find(name) == own


def test_without_go_only_letter_case_is_bridged():
    resolver = Resolver(["CDK1", "Dl", "dl", 7])
    assert [resolver.find(name) for name in ("cdk1", "Dl", "dl", "7")] == ["CDK1", "Dl", "dl", 7]
    with pytest.raises(InputError, match="'DL' could mean Dl or dl"):
        resolver.find("DL")
    with pytest.raises(InputError, match="'CDC2' is not in the table.*With GO"):
        resolver.find("CDC2", among="the table")


def test_letter_case_does_not_bridge_two_genes():
    assert Resolver(["dl"], GO).matches("Dl") == ()
    assert GO.symbols(["Dl", "dl", "DL", "C12ORF57"]) == ["Dl", "dl", "DL", "C12orf57"]


def test_a_symbol_outranks_a_synonym_unless_its_case_differs():
    assert Resolver(["Dffb"], GO).matches("CCNB1") == ()
    assert set(Resolver(["MG1", "MG2"], GO).matches("CAD")) == {"MG1", "MG2"}


def test_an_ambiguous_name_is_refused_even_if_one_of_its_genes_is_absent():
    with pytest.raises(InputError, match="'p34' could mean CDC2 or AAGAB"):
        Resolver(["CDC2"], GO).find("p34")
    assert Resolver(["CCNB1"], GO).matches("P34") == ()


def test_a_gene_under_two_names_is_one_answer_and_a_family_is_two():
    resolver = Resolver(["CDC2", "CDK1", "HHF1", "HHF2"], GO)
    assert resolver.matches("P06493") == ("CDK1",)
    assert resolver.matches("cdc2") == ("CDC2",)
    assert resolver.matches("YNL030W") == ("HHF1", "HHF2")


def test_aliases_list_what_a_search_should_find():
    assert GO.aliases(["ccnb", "nothing"]) == [["CCNB1", "P14635", "CCNB"], []]


def test_a_reference_takes_the_networks_names_and_says_so():
    known = Complexes.from_sets(
        {"MPF": ["P06493", "CDC2", "P14635", "OTHER"], "x": ["P34", "cks1"]}
    )
    met = Resolver(["CDK1", "CCNB1", "CKS1B"], GO).complexes(known)
    assert list(met) == [{"CDK1", "CCNB1", "OTHER"}, {"P34", "CKS1B"}]
    assert met.summary()[["name", "size"]].values.tolist() == [["MPF", 3], ["x", 2]]
    assert met.account[0].startswith("Matched 4 names to the network's through GO: CDC2 to CDK1")
    assert met.account[1] == "Left 1 ambiguous name unmatched: P34 (CDK1 or AAGAB)."
    assert Resolver(["CDK1", "CKS1"]).complexes(known) is known


@pytest.mark.parametrize(
    ("names", "spare"),
    [
        ("CDC2 CDK1", {"CDC2": "CDK1"}),
        ("CDC2 P06493", {"CDC2": "P06493"}),
        ("P06493 Cdk1 cdc2", {"P06493": "Cdk1", "cdc2": "Cdk1"}),
        ("C12ORF57 C12orf57", {"C12ORF57": "C12orf57"}),
        ("SMN1 Smn1 SMN2", {"Smn1": "SMN1"}),
        ("YBR009C YNL030W", {}),
        ("HHF1 YNL030W", {}),
        ("BLM3 YER151C", {}),
        ("P42771 Q8N726 CDKN2A", {}),
        ("P06493 P06493-2", {}),
        ("Dl dl DL", {}),
        ("P34 CDK1", {}),
        ("unknown UNKNOWN", {}),
    ],
)
def test_which_names_are_one_gene(names, spare):
    assert one_name_per_gene(names.split(), GO) == spare
    assert one_name_per_gene(names.split()[::-1], GO) == spare


def test_merged_names_pool_their_pairs():
    network = Network.from_pairs(
        ["CDC2", "CDK1", "CDC2", "CDC2"], ["CCNB1", "CCNB1", "CKS1B", "CDK1"], [0.9, 0.4, 0.5, 1]
    )
    merged = merge_synonyms(network, GO)
    assert merged.to_frame().values.tolist() == [["CCNB1", "CDK1", 0.9], ["CDK1", "CKS1B", 0.5]]
    assert merged.account == ("Merged 1 name into another of the same gene: CDC2 into CDK1.",)
    assert merge_synonyms(merged, GO) is merged and merge_synonyms(network, None) is network


def test_a_synonym_with_other_partners_stays_apart_but_another_spelling_does_not():
    merged = merge_synonyms(network_of("BLM3 A, UBP3 B, C12ORF57 C, C12orf57 D"), GO)
    assert merged.proteins == ("A", "B", "BLM3", "C", "C12orf57", "D", "UBP3")
    assert "partners differ: BLM3 and UBP3." in merged.account[1]


def test_a_bait_that_finds_itself_under_an_old_name_is_no_pair():
    table = pd.DataFrame({"bait": ["CDK1", "CDK1", "CCNB1"], "prey": ["CDC2", "CCNB1", "CDC2"]})
    rows = table.assign(purification=table["bait"], score=1.0, hit=True)
    rows.loc[3] = ["CCNB1", "CDK1", "CCNB1", 0.1, False]
    merged = merge_synonyms(replace(Network.from_purifications(table), _observations=rows), GO)
    assert merged.proteins == merged.baits == ("CCNB1", "CDK1") and merged.n_pairs == 1
    assert merged.purifications["prey"].tolist() == ["CDK1", "CCNB1", "CDK1"]
    assert merged.observations["prey"].tolist() == ["CDK1", "CCNB1", "CDK1"]
    assert merged.observations["hit"].all()


def test_an_accession_keyed_reference_scores_a_symbol_keyed_network(caplog):
    network = network_of("CDK1 CCNB1, CDC2 CCNB1, CDK1 CKS1B")
    found, known = [network.proteins], [{"P06493", "P14635", "P61024", "P34"}]
    with pytest.raises(InputError, match="share only 0 names.*GO annotations"):
        ppilib.evaluate(found, known, network)
    assert ppilib.evaluate(found, known, network, go=GO)["matching_f"] == 1
    assert "1 ambiguous name unmatched: P34" in caplog.text
    assert ppilib.match(found, known, network, go=GO).clusters == {0: {"CDK1", "CCNB1", "CKS1B"}}


def test_opencells_genes_under_two_names_are_merged(real_data):
    network, go = ppilib.datasets.load("opencell"), ppilib.datasets.load("go_human_2019")
    gone = set(network.proteins) - set(ppilib.merge_synonyms(network, go).proteins)
    assert {"CDC2", "PIP5K2B"} <= gone and gone.isdisjoint({"CDK1", "PIP4K2B"})
