from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import ppilib
from ppilib import GeneOntology, InputError, Network, bgca
from ppilib.datasets import load, simulate
from ppilib.ontology.terms import Term


def screen(**preys):
    rows = [(bait, prey) for bait, pulled in preys.items() for prey in pulled]
    return Network.from_purifications(pd.DataFrame(rows, columns=["bait", "prey"]))


def spelt(found):
    return {"".join(sorted(members)) for members in found}


def go_of(**processes):
    terms = [Term(name, name, is_a=["root"]) for name in set(processes.values())]
    return GeneOntology.build(
        [Term("root", "root"), *terms], {p: [t] for p, t in processes.items()}
    )


@pytest.fixture(scope="module")
def experiment():
    return simulate()


def test_the_cut_is_on_the_jaccard_index_with_the_bait_as_its_own_prey():
    network = screen(A="Bxy", B="xz")  # share B and x, of A, B, x, y and z
    assert spelt(bgca(network, cut=0.4)) == {"ABxyz"}
    assert spelt(bgca(network, cut=0.41)) == set()
    assert spelt(bgca(network, cut=0.41, min_baits=1, overlap=1)) == {"ABxy", "Bxz"}


def test_a_sticky_prey_is_not_recruited():
    # s is seen with 11 baits: 2² / (2 x 11) < 0.2. With 10 it just passes.
    others = {bait: "s" + bait.lower() for bait in "CDEFGHIJK"}
    assert spelt(bgca(screen(A="Bxs", B="Axs", **others))) == {"ABx"}
    del others["K"]
    assert spelt(bgca(screen(A="Bxs", B="Axs", **others))) == {"ABsx"}


def test_clusters_merge_above_the_overlap():
    network = screen(A="Bxy", B="Axy", C="Dxy", D="Cxy")  # ω = 2² / (4 x 4)
    assert spelt(bgca(network, cut=0.5, overlap=0.25)) == {"ABxy", "CDxy"}
    assert spelt(bgca(network, cut=0.5, overlap=0.24)) == {"ABCDxy"}


def test_go_joins_and_separates_baits_and_spares_the_unannotated():
    network = screen(A="a", B="b", C="Dx", D="Cyz", E="Fu", F="Evw")  # C, D and E, F: 0.4
    go = go_of(A="one", B="one", C="two", D="three", E="four")
    assert spelt(bgca(network, cut=0.25)) == {"CDxyz", "EFuvw"}
    # A and B score ln(5/2) / ln 5 / 2 = 0.28, C and D 0.2, and E and F keep 0.4.
    assert spelt(bgca(network, go=go, cut=0.25)) == {"ABab", "EFuvw"}
    assert spelt(bgca(network, go=go, cut=0.25, go_weight=0)) == {"CDxyz", "EFuvw"}


def plain_bgca(network, go, cut, weight):
    preys = {bait: {bait} for bait in network.baits}
    for bait, prey in network.purifications[["bait", "prey"]].itertuples(index=False):
        preys[bait].add(prey)
    semantic = go.similarity(network.baits, measure="resnik").to_dict()
    distances = []
    for a, b in combinations(preys, 2):
        score = len(preys[a] & preys[b]) / len(preys[a] | preys[b])
        if not np.isnan(semantic[a][b]):
            score = (1 - weight) * score + weight * semantic[a][b]
        distances.append(1 - score)
    labels = fcluster(linkage(distances, "average"), 1 - cut + 1e-9, "distance")
    d = pd.Series([prey for pulled in preys.values() for prey in pulled]).value_counts().to_dict()
    graph = nx.Graph()
    for _, seed in pd.Series(list(preys)).groupby(labels):
        if len(seed) >= 2:
            c = {prey: sum(prey in preys[bait] for bait in seed) for prey in d}
            graph.add_node(frozenset(seed) | {p for p in d if 5 * c[p] ** 2 >= len(seed) * d[p]})
    graph.add_edges_from(
        [(a, b) for a, b in combinations(graph, 2) if 5 * len(a & b) ** 2 > len(a) * len(b)]
    )
    merged = (frozenset().union(*group) for group in nx.connected_components(graph))
    return {members for members in merged if len(members) >= 3}


@pytest.mark.parametrize(("seed", "cut", "weight"), [(0, 0.3, 0.5), (1, 0.25, 0), (2, 0.2, 0.8)])
def test_equals_a_plain_version(seed, cut, weight):
    network, _, go = simulate(300, seed=seed)
    found = bgca(network, go=go, cut=cut, go_weight=weight)
    assert len(found) > 10 and set(found) == plain_bgca(network, go, cut, weight)


def test_saving_memory_changes_nothing(experiment, monkeypatch):
    network, _, go = experiment
    with_go, without = list(bgca(network, go=go)), list(bgca(network))
    monkeypatch.setattr("ppilib.detectors.bait_trees.ROOM", 0)
    monkeypatch.setattr("ppilib.detectors.bait_trees.LEAST_AT_ONCE", 150)
    assert list(bgca(network, go=go)) == with_go
    for cost in (0, 1e9):  # Always a list of pairs, and always a table.
        monkeypatch.setattr("ppilib.detectors.bait_trees.LISTING_COST", cost)
        assert list(bgca(network)) == without != with_go


@pytest.mark.parametrize("cut", [0, 0.05, 0.2, 0.3, 0.6, 1])
def test_families_of_baits_give_the_seeds_of_the_whole_tree(cut, monkeypatch):
    """The purifications are large and of many sizes, so that no tie decides a seed."""
    random, preys = np.random.default_rng(0), {}
    for bait in range(120):
        own = 150 * (bait // 6) + random.choice(240, random.integers(20, 200), replace=False)
        preys[f"B{bait}"] = [*(f"P{prey}" for prey in own), "sticky"]
    network, options = screen(**preys), {"cut": cut, "min_baits": 1, "overlap": 1}
    whole = list(bgca(network, **options))
    monkeypatch.setattr("ppilib.detectors.bait_trees.WHOLE_TREE", 0)
    monkeypatch.setattr("ppilib.detectors.bait_trees.LISTING_COST", 0)
    assert list(bgca(network, **options)) == whole != []


def test_without_go_any_number_of_baits_is_taken():
    network = screen(**{f"B{number}": [f"P{number // 2}"] for number in range(26_000)})
    assert len(bgca(network)) == 13_000


def test_a_sticky_prey_does_not_join_the_families():
    """All baits share it, and each two share three other preys."""
    preys = {f"B{n}": ["sticky", *(f"P{n // 2}{x}" for x in "abc")] for n in range(26_000)}
    found = bgca(screen(**preys))
    assert len(found) == 13_000 and {"B0", "B1", "P0a", "P0b", "P0c"} in list(found)


@pytest.mark.parametrize(
    "change",
    [
        {"cut": 0.2},
        {"overlap": 0.02},
        {"go_weight": 0.9},
        {"aspect": "MF"},
        {"measure": "lin"},
        {"affinity": 0.5},
        {"min_baits": 1},
        {"min_size": 5},
    ],
    ids=str,
)
def test_each_parameter_has_an_effect_and_is_recorded(experiment, change):
    network, _, go = experiment
    found = bgca(network, go=go, **change)
    assert set(found) != set(bgca(network, go=go))
    assert found.parameters.items() >= {**change, "go": go.release}.items()


def test_a_single_bait():
    assert spelt(bgca(screen(A="xy"))) == set()
    assert spelt(bgca(screen(A="xy"), min_baits=1)) == {"Axy"}


def test_refusals(experiment):
    network, _, go = experiment
    with pytest.raises(InputError, match="needs to know the baits.*cocomplex"):
        bgca(nx.complete_graph(4))
    with pytest.raises(InputError, match="names such as A.*symbols such as SIM"):
        bgca(screen(A="B", B="A"), go=go)
    with pytest.raises(InputError, match="read_go"):
        bgca(network, go="go-basic.obo")
    with pytest.raises(InputError, match="limit of 25,000"):
        bgca(screen(**{f"B{number}": "x" for number in range(25_001)}))
    for bad in [{"cut": 1.5}, {"go_weight": -1}, {"aspect": "bp"}, {"min_baits": 0}]:
        with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
            bgca(network, **bad)


@pytest.mark.parametrize(
    ("name", "cut", "accuracy", "jaccard_f"),
    [("gavin2006", 0.3, 0.583, 0.460), ("krogan2006", 0.25, 0.499, 0.306)],
)
def test_reaches_the_printed_scores_that_its_rules_were_fitted_to(
    real_data, name, cut, accuracy, jaccard_f
):
    network, known = load(name), load("cyc2008")
    without, with_go = (
        ppilib.evaluate(bgca(network, go=go, cut=cut), known, network, protocol="cai2013")
        for go in (None, load("go_yeast_2011"))
    )
    assert with_go["accuracy"] >= accuracy and with_go["jaccard_f"] >= jaccard_f
    assert with_go["accuracy"] > without["accuracy"]
