from collections import Counter
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ppilib import (
    InputError,
    Network,
    add_edges,
    datasets,
    evaluate,
    noise_experiment,
    remove_edges,
    shuffle_network,
)
from ppilib.network import as_network

KNOWN = [set(range(start, start + 5)) for start in range(0, 100, 5)]
GRAPH = nx.union_all(nx.complete_graph(members) for members in KNOWN)
nx.set_edge_attributes(GRAPH, {(a, b): 1 + a % 3 for a, b in GRAPH.edges}, "weight")
CLIQUES = as_network(GRAPH)
ALTERATIONS = [
    partial(add_edges, fraction=0.5),
    partial(remove_edges, fraction=0.5),
    shuffle_network,
]


@pytest.fixture(scope="module")
def screen():
    """Twenty baits, each purified twice, which also retrieve themselves."""
    random = np.random.default_rng(0)
    rows = [
        (f"run{run}", f"P{run // 2}", f"P{prey}", random.uniform(0.1, 1))
        for run in range(40)
        for prey in {run // 2, *random.integers(60, size=random.integers(12))}
    ]
    table = pd.DataFrame(rows, columns=["purification", "bait", "prey", "score"])
    return Network.from_purifications(table)


def edges(network):
    return set(network.to_frame().itertuples(index=False))


def records(network):
    return set(network.purifications.itertuples(index=False))


def bait_prey_pairs(network):
    return {(row.bait, row.prey) for row in records(network) if row.bait != row.prey}


@pytest.mark.parametrize("fraction", [0, 0.05, 1, 10])
def test_added_edges_are_new_and_have_familiar_weights(fraction):
    noisy = add_edges(CLIQUES, fraction)
    assert noisy.n_pairs == 200 + round(200 * fraction)
    assert edges(noisy) >= edges(CLIQUES)
    assert set(noisy.weights.data) == {1, 2, 3}


def test_edges_can_be_added_until_none_is_missing():
    assert add_edges(nx.path_graph(6), 2).n_pairs == 15
    with pytest.raises(InputError, match="only 10 pairs"):
        add_edges(nx.path_graph(6), 2.2)


@pytest.mark.parametrize("fraction", [0, 0.8, 1])
def test_removing_edges_keeps_the_proteins(fraction):
    noisy = remove_edges(CLIQUES, fraction)
    assert noisy.n_pairs == 200 - round(200 * fraction)
    assert edges(noisy) <= edges(CLIQUES) and noisy.proteins == CLIQUES.proteins


def test_added_preys_enter_existing_purifications(screen):
    noisy, count = add_edges(screen, 1), len(bait_prey_pairs(screen))
    assert records(noisy) > records(screen)
    assert len(records(noisy) - records(screen)) == noisy.n_pairs - screen.n_pairs == count
    assert {row[:2] for row in records(noisy)} == {row[:2] for row in records(screen)}


def test_a_removed_pair_leaves_all_its_purifications(screen):
    noisy = remove_edges(screen, 0.4)
    gone = bait_prey_pairs(screen) - bait_prey_pairs(noisy)
    assert len(gone) == round(0.4 * len(bait_prey_pairs(screen)))
    assert records(noisy) == {row for row in records(screen) if row[1:3] not in gone}


@pytest.mark.parametrize("graph", [GRAPH, nx.barabasi_albert_graph(300, 3, seed=0)])
def test_a_shuffle_keeps_degrees_and_weights_but_few_edges(graph):
    shuffled = shuffle_network(graph)
    rewired = shuffled.to_networkx()
    assert dict(rewired.degree) == dict(graph.degree)
    assert sorted(shuffled.weights.data) == sorted(as_network(graph).weights.data)
    assert np.mean([graph.has_edge(*edge) for edge in rewired.edges]) < 0.15


def test_a_shuffled_screen_keeps_sizes_frequencies_and_own_records(screen):
    before, after = records(screen), records(shuffle_network(screen))
    assert {(*row[:2], row.score) for row in after} == {(*row[:2], row.score) for row in before}
    assert Counter(row.prey for row in after) == Counter(row.prey for row in before)
    assert {r for r in after if r.bait == r.prey} == {r for r in before if r.bait == r.prey}
    assert len({row[:3] for row in after} & {row[:3] for row in before}) < 0.4 * len(before)


@pytest.mark.parametrize("alter", ALTERATIONS)
def test_the_seed_decides_and_the_input_is_untouched(alter, screen):
    for network in (CLIQUES, screen):
        before = edges(network)
        first, again, other = (edges(alter(network, seed=seed)) for seed in (1, 1, 2))
        assert first == again != other and edges(network) == before


@pytest.mark.parametrize("alter", ALTERATIONS)
def test_networks_without_edges_stay_as_they_are(alter):
    lone_bait = Network.from_purifications(pd.DataFrame({"bait": ["A"], "prey": ["A"]}))
    for network in (as_network(nx.Graph()), as_network(nx.empty_graph(3)), lone_bait):
        assert (alter(network).proteins, alter(network).n_pairs) == (network.proteins, 0)


def components(network, keep=None):
    return list(nx.connected_components(network.to_networkx()))[:keep]


def test_every_row_is_the_score_on_the_copy_that_its_seed_gives():
    methods = {"all": components, "two": partial(components, keep=2)}
    table = noise_experiment(
        methods, iter(KNOWN), GRAPH, added=[0, 0.05], removed=[0, 0.7], repeats=3, seed=2
    )
    assert len(table) == 2 * 2 * (1 + 3)
    for row in table.itertuples():
        alter = add_edges if row.edges == "added" else remove_edges
        found = methods[row.method](alter(GRAPH, row.fraction, seed=6 + row.repeat))
        assert row.matching_f == evaluate(found, KNOWN, GRAPH)["matching_f"]


def test_names_lists_and_parameters_reach_the_detectors():
    options = {"added": [0], "removed": []}
    table = noise_experiment(["mcl", components], KNOWN, GRAPH, "cai2013", **options)
    assert table.set_index("method")["bh_f"].to_dict() == {"mcl": 1, "components": 1}
    assert noise_experiment(components, KNOWN, GRAPH, keep=5, **options)["clusters"][0] == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"removed": [0, 80]}, "to remove must be a number from 0 to 1"),
        ({"added": [0, -0.1]}, "to add must be"),
        ({"added": 0.5}, "list of fractions"),
        ({"repeats": 0}, "repeats"),
        ({"protocol": "lenient"}, "protocol"),
        ({"known": [{"a", "b", "c"}]}, "share only 0 names"),
        ({"methods": [components, components]}, "same name"),
        ({"methods": "mlc"}, "no method 'mlc'"),
    ],
)
def test_bad_options_are_refused_before_any_run(options, message):
    def never(network):
        raise AssertionError("the detector ran")

    with pytest.raises(InputError, match=message):
        noise_experiment(**{"methods": never, "known": KNOWN, "network": GRAPH, **options})


def test_several_protocols_score_the_same_runs():
    network, known, _ = datasets.toy()
    options = {"added": [0, 0.3], "removed": [0.2], "repeats": 2}
    both = noise_experiment("mcl", known, network, ["strict", "cai2013"], **options)
    for protocol, rows in both.groupby("protocol"):
        alone = noise_experiment("mcl", known, network, protocol, **options)
        assert rows[alone.columns].reset_index(drop=True).equals(alone)
    assert len(both) == 10
