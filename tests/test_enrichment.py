from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib import InputError, best_terms, enrichment
from ppilib.datasets import load, simulate
from ppilib.ontology.enrichment import enriched_terms

FILES = Path(__file__).parent / "data/go"
both_ways = pytest.mark.parametrize("enrich", [enrichment, best_terms])


@pytest.fixture(scope="module")
def go():
    return ppilib.read_go(FILES / "small.obo", FILES / "small.gaf")


@both_ways
def test_by_hand(go, enrich):
    # I and J have no terms. A, B and E are the 3 of the other 8 that splice, among 6 terms.
    table = enrich([{"I"}, {"A", "B", "E", "J"}], go, list("ABCDEFGHIJ"), max_fdr=0.2)
    assert table.to_dict("records") == [
        {
            "complex": 2,
            "term": "GO:0000004",
            "name": "splicing",
            "count": 3,
            "size": 3,
            "background_count": 3,
            "background_size": 8,
            "p_value": pytest.approx(1 / comb(8, 3)),
            "fdr": pytest.approx(6 / comb(8, 3)),
        }
    ]


@both_ways
def test_the_background_decides(go, enrich):
    best = enrich([{"A", "B"}], go, list("ABDGH"), max_fdr=1).iloc[0]
    assert (best["background_size"], best["p_value"]) == (5, pytest.approx(1 / comb(5, 2)))
    assert best["name"] == "splicing"  # ties with its parent, but says more


@both_ways
@pytest.mark.parametrize("sets", [[], [set()], [{"I"}], [{"A", "G"}]])
def test_nothing_enriched_gives_the_columns_alone(go, enrich, sets):
    table = enrich(sets, go, list("ABCDEFGHI"))
    assert table.empty and list(table.columns[[0, -2, -1]]) == ["complex", "p_value", "fdr"]


@both_ways
def test_bad_input(go, enrich):
    with pytest.raises(InputError, match="C, in set 2, is not in the background"):
        enrich([{"A"}, {"B", "C"}], go, ["A", "B"])
    with pytest.raises(InputError, match="list of names"):
        enrich(["A", "B"], go, ["A", "B"])
    with pytest.raises(InputError, match="names such as x"):
        enrich([{"x"}], go, ["x"])
    with pytest.raises(InputError, match="max_fdr must be"):
        enrich([{"A"}], go, ["A"], max_fdr=5)


def assert_best_terms_agree(sets, go, network, aspect):
    full = enrichment(sets, go, network, aspect, max_fdr=1)
    quick = best_terms(sets, go, network, aspect, max_fdr=1)
    assert (quick["fdr"] < 0.05).sum() > len(sets) / 4
    first = full.drop_duplicates("complex", ignore_index=True)
    pd.testing.assert_frame_equal(quick, first, rtol=1e-9, atol=0)
    every = enriched_terms(sets, go, network, aspect, max_fdr=1)
    keys = ["complex", "term"]
    every, full = (table.sort_values(keys, ignore_index=True) for table in (every, full))
    pd.testing.assert_frame_equal(every, full, rtol=1e-9, atol=0)


@pytest.mark.parametrize("aspect", ["BP", "CC"])
def test_best_terms_agree_with_goatools(aspect):
    network, _, go = simulate()
    assert_best_terms_agree(list(ppilib.bgca(network))[::2], go, network, aspect)


def test_best_terms_agree_with_goatools_on_yeast(real_data):
    network = load("gavin2006")
    sets = [members & set(network.proteins) for members in list(load("cyc2008"))[::30]]
    assert_best_terms_agree(sets, load("go_yeast_2011"), network, "BP")


def test_random_sets_are_rarely_enriched():
    network, _, go = simulate()
    rng = np.random.default_rng(0)
    sets = [rng.choice(network.proteins, 8, replace=False) for _ in range(400)]
    assert len(best_terms(sets, go, network)) <= 0.05 * len(sets)
