import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ppilib
from ppilib import Complexes, InputError, Network
from ppilib._numerics.sparse import nearest_rows, row_products

TRIANGLE = Network.from_pairs(list("ABC"), list("BCA"))


def test_repeats_keep_their_largest_weight_and_loops_their_protein():
    network = Network.from_pairs(list("BABD"), list("ABCD"), [0.2, 0.7, 0.5, 1])
    assert network.proteins == ("A", "B", "C", "D")
    assert network.to_frame().values.tolist() == [["A", "B", 0.7], ["B", "C", 0.5]]


def test_changing_a_table_leaves_its_source_alone():
    network = Network.from_purifications(pd.DataFrame({"bait": ["A"], "prey": ["B"]}))
    found = Complexes.from_sets([{"A", "B"}])
    records, members = network.purifications, found.to_frame()
    records.loc[0, "score"], members.loc[0, "protein"] = 5, "Z"
    assert network.purifications["score"].tolist() == [1] and list(found) == [{"A", "B"}]
    with pytest.raises(ValueError, match="read-only"):
        network.weights.data[0] = 2


def test_clusters_are_distinct_and_largest_first():
    found = Complexes.from_positions(TRIANGLE, [[1, 0], [2], [0, 1], [2, 1, 0]], min_size=2)
    assert list(found) == [set("ABC"), set("AB")]


def test_a_detector_of_ones_own_by_its_import_path():
    found = ppilib.detect(TRIANGLE.to_networkx(), "networkx:connected_components")
    assert list(found) == [set("ABC")] and found.method == "networkx:connected_components"


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("mlc", {}, "Choose from cocomplex"),
        ("nowhere:nothing", {}, "Cannot load"),
        ("math:pi", {}, "is no function"),
        ("mcl", {"inflaton": 2}, "Did you mean inflation"),
        (lambda network: None, {}, "collection of sets"),
        (lambda network: [[0, 1, 2]], {}, "not their positions"),
    ],
)
def test_a_wrong_detector_is_named(method, options, message):
    with pytest.raises(InputError, match=message):
        ppilib.detect(TRIANGLE, method, **options)


@pytest.mark.parametrize("seed", range(3))
def test_row_comparisons_equal_the_dense_product(seed):
    matrix = sparse.random_array((40, 25), density=0.2, rng=seed, format="csr")
    dense = matrix.toarray()
    first, second = np.triu_indices(40, 1)
    sums, largest = row_products(matrix, first, second)
    assert sums == pytest.approx((dense @ dense.T)[first, second])
    assert largest == pytest.approx((dense[first] * dense[second]).max(axis=1))
    products = dense @ dense.T * (1 - np.eye(40))
    best = {(i, j) for i in range(40) for j in np.argsort(-products[i])[:3] if products[i, j]}
    assert set(zip(*nearest_rows(matrix, 3, 40), strict=True)) == best


def test_a_graph_keeps_its_own_nodes():
    assert set(ppilib.cocomplex(nx.barbell_graph(5, 0))) == {
        frozenset(range(5)),
        frozenset(range(5, 10)),
    }


def test_nodes_may_be_tuples():
    graph = nx.relabel_nodes(nx.complete_graph(4), lambda node: ("yeast", node))
    assert list(ppilib.cocomplex(graph)) == [set(graph)]


def test_a_dictionary_names_its_complexes_and_text_is_no_set():
    found = Complexes.from_sets({"SAGA": ["GCN5", "ADA2"], "RSC": ["STH1"]})
    assert found.summary()["name"].to_dict() == {1: "SAGA", 2: "RSC"}
    assert found.members(2) == found[1] == {"STH1"}
    for number in (0, 3):
        with pytest.raises(InputError, match="from 1 to 2"):
            found.members(number)
    for sets in ({"SAGA": "GCN5"}, ["GCN5", "ADA2"]):
        with pytest.raises(InputError, match="collection of sets"):
            Complexes.from_sets(sets)
