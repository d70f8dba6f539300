from dataclasses import replace

import networkx as nx
import pytest

import ppilib
from ppilib import InputError, datasets, explain
from ppilib.detectors.cocomplex.explanation import near_members


@pytest.fixture(scope="module")
def toy():
    return datasets.toy()


@pytest.fixture(scope="module")
def found(toy):
    return ppilib.cocomplex(toy.network, go=toy.go)


def reasons(explanation, number):
    rows = explanation.evidence.query("complex == @number")
    return rows.groupby(["speaks", "reason"])["partner"].agg("".join).to_dict()


def test_a_shared_subunit_by_hand(toy):
    explanation = explain(toy.complexes, "e", toy.network)
    assert explanation.protein == "E"
    assert explanation.complexes.query("member")["name"].tolist() == ["polymerase", "spliceosome"]
    assert reasons(explanation, 1) == {
        ("for", "pulls it down"): "AB",
        ("against", "is a bait and does not pull it down"): "C",
        ("against", "pulls it down, and is no member"): "FG",
    }
    assert explanation.evidence["weight"].tolist()[:3] == [0.6, 0.7, 0]
    assert "E is in complex 1 (5 members).\n  For, pulls it down: A, B" in str(explanation)


def test_a_members_support_is_that_of_the_result(toy, found):
    own = found.to_frame().query("protein == 'E'").set_index("complex")[["support", "fdr"]]
    told = explain(found, "E", toy.network).complexes.query("member").set_index("complex")
    assert told[["support", "fdr"]].sort_index().equals(own)


def test_a_sticky_prey_is_in_nothing_and_is_called_frequent(toy, found):
    explanation = explain(found, "S", toy.network)
    assert not explanation.complexes["member"].any()
    assert "6 of 10 baits pull S down" in str(explanation)


def test_a_member_that_another_detector_left_out_is_near():
    graph = nx.disjoint_union(nx.complete_graph(5), nx.complete_graph(5))
    graph.remove_edge(0, 4)
    explanation = explain([{"absent"}, {0, 1, 2, 3}, {5, 6, 7, 8, 9}], 4, graph)
    (row,) = explanation.complexes.itertuples()
    assert (row.complex, row.member) == (2, False) and row.support > 0.5
    assert explanation.evidence.groupby("speaks")["partner"].agg(list).to_dict() == {
        "for": [1, 2, 3],
        "against": [0],
    }


def test_a_weak_pair_is_told_from_none():
    graph = nx.complete_graph(4)
    graph.add_edge(0, "weak", weight=0.01)
    assert "Every pair of weak is weak" in str(explain(ppilib.cocomplex(graph), "weak", graph))


def test_outsiders_are_no_members(toy):
    network = datasets.simulate(300).network
    result = ppilib.cocomplex(network)
    near = near_members(result, network)
    assert len(near) > 0 and near["support"].min() >= 0.05
    assert near.merge(result.to_frame(), on=["complex", "protein"]).empty


def test_a_protein_that_the_reader_left_out(toy, found):
    network = replace(toy.network, left_out={"KRT1": "it is a contaminant"})
    assert (
        str(explain(found, "krt1", network)) == "KRT1 is not in the network: it is a contaminant."
    )
    with pytest.raises(InputError, match="'KRT2' is not in the network"):
        explain(found, "KRT2", network)


def test_no_complexes_at_all(toy):
    assert "A is in no complex, and near none" in str(explain([], "A", toy.network))
