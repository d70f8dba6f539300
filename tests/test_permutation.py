from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

from ppilib import InputError, evaluate, permutation_test
from ppilib._numerics.swaps import Shuffler

KNOWN = [set(range(start, start + 5)) for start in range(0, 50, 5)]
GRAPH = nx.union_all(nx.complete_graph(members) for members in KNOWN)


def test_perfect_clusters_get_the_smallest_p_with_bonferroni():
    summary, null = permutation_test(KNOWN, KNOWN, GRAPH, "cai2013", n_permutations=99)
    assert len(summary) == 15 and len(null) == 99
    assert summary["observed"].tolist() == pytest.approx([1] * 15)
    assert summary.loc["accuracy", ["p", "p_corrected"]].tolist() == pytest.approx([0.01, 0.15])
    assert summary.loc["accuracy", "random_mean"] == pytest.approx(null["accuracy"].mean())
    fewer = permutation_test(KNOWN, KNOWN, GRAPH, n_permutations=99, measures=["f", "mmr"])
    assert fewer.summary["p_corrected"].to_dict() == {"f": 0.02, "mmr": 0.02}


def test_p_agrees_with_the_exact_probability():
    # 2 of the 20 ways to split six proteins in halves give the complexes back.
    known = [{0, 1, 2}, {3, 4, 5}]
    test = permutation_test(known, known, GRAPH, n_permutations=3000, measures="matching_f")
    assert test.summary.loc["matching_f", "p"] == pytest.approx(0.1, abs=0.02)


def test_a_lower_p_value_is_the_better_one():
    test = permutation_test(KNOWN, KNOWN, GRAPH, "lei2014", n_permutations=19)
    assert test.summary["p"].tolist() == [0.05] * 5


def test_shuffles_that_leave_no_cluster_count_as_zero():
    found = [set(range(start, start + 3)) for start in range(0, 30, 3)]
    summary, null = permutation_test(found, [{0, 1, 2}], GRAPH, "cai2013", n_permutations=200)
    empty = null[null["clusters"] == 0]
    assert 100 < len(empty) < 200
    assert not empty[summary.index].any(axis=None)
    assert summary.notna().all(axis=None)


@pytest.mark.parametrize("found", [[], [set(range(9))]])
def test_clusters_that_no_shuffle_changes_are_not_significant(found):
    summary, _ = permutation_test(found, KNOWN, GRAPH, "cai2013", n_permutations=10)
    assert (summary[["p", "p_corrected"]] == 1).all(axis=None)


def test_a_protein_never_enters_a_cluster_twice():
    # Every valid shuffle keeps 0, 1 and 2 in all clusters, so all score alike.
    found = [{0, 1, 2, extra} for extra in range(10, 20)]
    summary, _ = permutation_test(found, [{0, 1, 2}], GRAPH, "cai2013", n_permutations=50)
    assert summary["random_mean"].tolist() == pytest.approx(summary["observed"].tolist())


def test_all_valid_arrangements_are_equally_likely():
    starts = np.array([0, 2, 4, 5, 6])
    shuffler = Shuffler(starts, np.array([0, 1, 0, 2, 0, 1]), np.random.default_rng(0))
    seen = Counter()
    for _ in range(3000):
        for _ in range(10):
            shuffler.shuffle()
        seen[
            tuple(frozenset(row.tolist()) for row in np.split(shuffler.entries, starts[1:-1]))
        ] += 1
    assert {tuple(map(len, rows)) for rows in seen} == {(2, 2, 1, 1)}
    assert len(seen) == 8  # All 0/1 tables with margins (2, 2, 1, 1) and (3, 2, 1).
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_the_seed_decides_the_shuffles():
    first, again, other = (
        permutation_test(KNOWN, KNOWN, GRAPH, n_permutations=20, seed=seed).null
        for seed in (1, 1, 2)
    )
    assert first.equals(again) and not first.equals(other)


def test_any_detector_can_stand_for_the_clusters():
    def components(network, keep):
        return list(nx.connected_components(network.to_networkx()))[:keep]

    own = permutation_test(components, KNOWN, GRAPH, n_permutations=5, keep=4).summary
    assert own["observed"].equals(evaluate(KNOWN[:4], KNOWN, GRAPH)[own.index])
    named = permutation_test("mcl", KNOWN, GRAPH, n_permutations=5, inflation=3).summary
    assert named.loc["matching_f", "observed"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_permutations": 0}, "from 1 to"),
        ({"measures": ["clusters"]}, "one of matching_f"),
        ({"seed": -1}, "seed"),
        ({"permutations": 10}, "no parameter 'permutations'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        permutation_test(KNOWN, KNOWN, GRAPH, **options)
