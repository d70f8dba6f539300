from collections import Counter
from itertools import combinations
from math import log

import pandas as pd
import pytest
from scipy.stats import hypergeom

import ppilib
from ppilib import InputError, Network, datasets

# A is purified twice and lists itself once; there are 7 prey records and 2 pairs of preys.
RUNS = [("a1", "A", "ABC"), ("a2", "A", "B"), ("b", "B", "AC"), ("d", "D", "C")]
SMALL = Network.from_purifications(
    pd.DataFrame(
        [(run, bait, prey) for run, bait, preys in RUNS for prey in preys],
        columns=["purification", "bait", "prey"],
    )
)


def by_pair(table):
    return table.set_index(["protein_a", "protein_b"])["score"]


def test_dice_by_hand():
    expected = {("A", "B"): 1, ("A", "C"): 4 / 6, ("B", "C"): 4 / 6, ("C", "D"): 2 / 4}
    assert by_pair(ppilib.dice(SMALL)).to_dict() == pytest.approx(expected)


def test_socio_affinity_by_hand():
    scores = by_pair(ppilib.socio_affinity(SMALL))
    assert scores["A", "B"] == pytest.approx(log(2 / (2 * 2 / 7 * 4)) + log(1 / (2 / 7 * 2)))
    assert scores["B", "C"] == pytest.approx(log(1 / (3 / 7 * 2)) + log(1 / (2 / 7 * 3 / 7 * 2)))


def test_hypergeometric_equals_scipy():
    network = datasets.simulate(60).network
    runs = network.purifications.astype(str).groupby(["purification", "bait"])["prey"]
    counts = Counter(p for (_, b), preys in runs for p in combinations(sorted({b, *preys}), 2))
    totals = Counter(protein for pair in counts.elements() for protein in pair)
    expected = {
        (a, b): -log(hypergeom.sf(k - 1, counts.total(), totals[a], totals[b]))
        for (a, b), k in counts.items()
    }
    assert by_pair(ppilib.hypergeometric(network)).to_dict() == pytest.approx(expected, abs=1e-8)


def test_socio_affinity_equals_the_published_scores(peers):
    published = pd.read_csv(
        peers / "gavin2006_socioaffinity_published.txt.gz", sep=r"\s+", header=None
    )
    expected = {tuple(sorted([a.upper(), b.upper()])): x for a, b, x in published.to_numpy()}
    ours = by_pair(ppilib.socio_affinity(datasets.load("gavin2006"))).to_dict()
    assert len(expected) == 76_436
    assert {pair: ours[pair] for pair in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("score", [ppilib.dice, ppilib.hypergeometric, ppilib.socio_affinity])
def test_undirected_pairs_are_refused(score):
    with pytest.raises(InputError, match="needs purifications"):
        score(Network.from_pairs(["A"], ["B"]))
    with pytest.raises(InputError, match="needs purifications"):
        score(SMALL.to_networkx())


def test_a_purification_of_everything_is_refused():
    table = pd.DataFrame({"bait": "A", "prey": [f"p{i}" for i in range(15_000)]})
    with pytest.raises(InputError, match="Filter the preys"):
        ppilib.dice(Network.from_purifications(table))


def test_socio_affinities_can_be_clustered():
    scores = ppilib.socio_affinity(datasets.simulate(120).network)
    assert (scores["score"] < 0).any()
    expected = list(ppilib.mcl(Network.from_pairs(*scores[scores["score"] > 0].to_numpy().T)))
    assert len(expected) > 5
    assert list(ppilib.mcl(scores)) == list(ppilib.mcl(ppilib.read_network(scores))) == expected
