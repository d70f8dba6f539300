"""What every detector in `DETECTORS` promises."""

import contextlib
import inspect
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import networkx as nx
import pandas as pd
import pytest

import ppilib
from ppilib import DETECTORS, Complexes, InputError, Network, datasets
from ppilib.detectors import find_detector, takes_go
from ppilib.detectors.cocomplex.model import shipped_model

every_detector = pytest.mark.parametrize("name", DETECTORS)
AWKWARD = ["NA", "007", "7", "1e3", "a b", "Ünï", "=SUM(A1)", "nan", "None", "x;y"]
# Other values for the parameters that are neither numbers nor switches.
CHOICES = {
    "aspect": ["MF", "CC"],
    "features": ["adjacency"],
    "max_fdr": [1e-9],
    "measure": ["lin"],
    "min_confidence": [0.9],
    "min_density": [0.9],
    "model": [replace(shipped_model(), numbers=shipped_model().numbers | {"typical_BP_terms": 9})],
    "scheme": ["w0"],
}
# What else must be set for a parameter to matter.
CONTEXT = {
    ("mcode", "fluff_density"): {"fluff": True},
    ("mcode", "haircut"): {"score_cutoff": 0.5},
    ("fcm", "min_size"): {"features": "adjacency"},
}


def keywords(name):
    return list(inspect.signature(find_detector(name)).parameters.values())[1:]


def run(name, network, **options):
    required = {"n_clusters": min(20, max(2, len(getattr(network, "proteins", network)) // 10))}
    return ppilib.detect(
        network, name, **(required if DETECTORS[name].needs_count else {}) | options
    )


def pull_downs(pairs):
    return Network.from_purifications(pd.DataFrame(list(pairs), columns=["bait", "prey"]))


def cliques(groups):
    return [
        pair for group in groups for a, b in combinations(group, 2) for pair in ((a, b), (b, a))
    ]


@pytest.fixture(scope="module")
def experiment():
    return datasets.simulate(300)


@pytest.fixture(scope="module")
def records(experiment):
    return experiment.network.purifications.astype({"bait": str, "prey": str, "purification": str})


@every_detector
def test_signature_and_result(name, experiment):
    assert all(parameter.kind is parameter.KEYWORD_ONLY for parameter in keywords(name))
    found = run(name, experiment.network, go=experiment.go)
    assert isinstance(found, Complexes) and found.method == name
    assert {parameter.name for parameter in keywords(name)} <= set(found.parameters)
    assert json.loads(json.dumps(dict(found.parameters)))["min_size"] == 3
    assert len(set(found)) == len(found) > 0
    assert min(map(len, found)) >= 3
    assert set(found.to_frame()["protein"]) <= set(experiment.network.proteins)


@every_detector
def test_names_come_back_unchanged(name, records):
    """Renamed in an order-preserving way, the proteins give the same clusters."""
    old = Network.from_purifications(records).proteins
    names = sorted([*AWKWARD, *(f"p {i}" for i in range(len(old) - len(AWKWARD)))])
    new = dict(zip(old, names, strict=True))
    renamed = records.assign(bait=records["bait"].map(new), prey=records["prey"].map(new))
    before = run(name, Network.from_purifications(records))
    after = run(name, Network.from_purifications(renamed))
    assert list(after) == [{new[protein] for protein in cluster} for cluster in before]


@every_detector
def test_networkx_graphs_keep_their_nodes(name):
    graph = nx.relabel_nodes(nx.ring_of_cliques(6, 5), lambda node: 1000 - node)
    before = graph.copy()
    if DETECTORS[name].needs_baits:
        with pytest.raises(InputError, match="bait"):
            run(name, graph)
    else:
        assert set() < set().union(*run(name, graph)) <= set(graph)
    assert nx.utils.graphs_equal(graph, before)


@every_detector
def test_input_is_untouched(name, records):
    network, twin = (Network.from_purifications(records) for _ in range(2))
    run(name, network)
    assert network.proteins == twin.proteins
    assert (network.weights != twin.weights).nnz == 0
    assert network.to_frame().equals(twin.to_frame())
    assert network.purifications.equals(twin.purifications)


@every_detector
def test_line_order_does_not_matter(name, records):
    tables = [records, records.sample(frac=1, random_state=1)]
    networks = [[Network.from_purifications(table) for table in tables]]
    if not DETECTORS[name].needs_baits:  # Unweighted, so with more ties, and with sides swapped.
        forward, mixed = tables[0][["bait", "prey"]], tables[1][["prey", "bait"]]
        networks.append([Network.from_pairs(*t.to_numpy().T) for t in (forward, mixed)])
    for one, other in networks:
        assert run(name, one).to_frame().equals(run(name, other).to_frame())


ALL_DETECTORS = """
import hashlib, json, ppilib
experiment, results = ppilib.datasets.simulate(1100), {}
for name, detector in ppilib.DETECTORS.items():
    options = {"n_clusters": 30} if detector.needs_count else {}
    found = ppilib.detect(experiment.network, name, go=experiment.go, **options)
    table = found.to_frame().round(6).to_csv()
    results[name] = len(found), hashlib.sha256(table.encode()).hexdigest()
print(json.dumps(results))
"""


def test_hash_seed_and_thread_count_do_not_matter():
    def results(number):
        names = ["PYTHONHASHSEED", "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"]
        env = os.environ | dict.fromkeys(names, number)
        return json.loads(subprocess.check_output([sys.executable, "-c", ALL_DETECTORS], env=env))

    with ThreadPoolExecutor() as pool:
        one, three = pool.map(results, "13")
    assert one == three
    assert all(count > 0 for count, _ in one.values())


@every_detector
@pytest.mark.parametrize(
    "pairs", [[], [("A", "A")], [("A", "B")]], ids=["empty", "loop", "single_edge"]
)
def test_too_little_gives_nothing_or_a_clear_error(name, pairs):
    undirected = Network.from_pairs([a for a, _ in pairs], [b for _, b in pairs])
    for network in (pull_downs(pairs), undirected):
        cannot_apply = DETECTORS[name].needs_count or (
            DETECTORS[name].needs_baits and len(network.baits) < 2
        )
        with contextlib.suppress(InputError) if cannot_apply else contextlib.nullcontext():
            found = run(name, network)
            assert len(found) == len(found.to_frame()) == 0


@every_detector
def test_a_star_gives_only_clusters_around_its_centre(name):
    star = pull_downs(("hub", f"leaf{i}") for i in range(12))
    cannot_apply = DETECTORS[name].needs_count or DETECTORS[name].needs_baits
    with contextlib.suppress(InputError) if cannot_apply else contextlib.nullcontext():
        found = run(name, star)
        # FCM groups proteins that have the same neighbours, whether they interact or not.
        assert name == "fcm" or all("hub" in cluster for cluster in found)
        assert len(found) <= 12


@every_detector
def test_disconnected_cliques_are_found_and_not_joined(name):
    groups = [frozenset(f"{letter}{i}" for i in range(4)) for letter in "ABCDEFGH"]
    network = pull_downs([*cliques(groups), ("lone", "lone")])
    if DETECTORS[name].needs_count:  # Random centres may leave a clique without one.
        found = run(name, network, n_clusters=8)
        assert len(set(found) & set(groups)) >= 4
    else:
        assert set(run(name, network)) == set(groups)


def other_values(parameter):
    default = parameter.default
    if parameter.name == "n_clusters":
        return [5]
    if isinstance(default, bool):
        return [not default]
    if parameter.name in CHOICES:
        return CHOICES[parameter.name]
    if isinstance(default, int):
        return [1, 3, 2 * default + 1]
    assert isinstance(default, float), f"add a value for {parameter.name} to CHOICES"
    return [default / 1.5, default * 1.5, 0.9, 0.3, 1e-9]


@every_detector
def test_each_parameter_has_its_effect(name, experiment):
    def result(**options):
        return run(name, experiment.network, **{"go": experiment.go} | options).to_frame()

    def changes(parameter):
        context = CONTEXT.get((name, parameter.name), {})
        usual = result(**context) if context else default
        for value in [None] if parameter.name == "go" else other_values(parameter):
            with contextlib.suppress(InputError):
                if not result(**context, **{parameter.name: value}).equals(usual):
                    return True
        return False

    default = result()
    assert [parameter.name for parameter in keywords(name) if not changes(parameter)] == []


@every_detector
def test_bad_parameters_are_refused_by_name(name, experiment):
    go = {"go": experiment.go} if takes_go(name) else {}
    for parameter in keywords(name):
        if parameter.name != "go":
            for value in (-1, float("nan"), "much"):
                with pytest.raises(InputError, match=parameter.name):
                    run(name, experiment.network, **go, **{parameter.name: value})


@every_detector
def test_a_table_is_refused_with_the_remedy(name, records):
    with pytest.raises(InputError, match="read_network"):
        run(name, records)
