"""Networks altered at random, and how detectors fare on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ppilib._numerics.swaps import MIXING_PASSES, Shuffler
from ppilib.complexes import Sets, as_sets
from ppilib.detectors import Method, detect, labelled
from ppilib.errors import InputError, check_range
from ppilib.evaluation.protocols import evaluate
from ppilib.network import Network, as_network, symmetric_matrix
from ppilib.progress import progress

if TYPE_CHECKING:
    import networkx as nx

MAX_ADDED = 10


def noise_experiment(
    methods: Method | Sequence[Method] | Mapping[str, Method],
    known: Sets,
    network: Network | nx.Graph,
    protocol: str | Sequence[str] = "strict",
    *,
    added: Sequence[float] = (0, 0.05, 0.1, 0.2, 0.4, 0.8, 1),
    removed: Sequence[float] = (0, 0.05, 0.1, 0.2, 0.4, 0.8),
    repeats: int = 5,
    seed: int = 0,
    **parameters: Any,
) -> pd.DataFrame:
    """Run detectors on copies of a network with random edges added or removed, and score them.

    All detectors see the same copies, and all copies keep every protein, so the complexes to be
    found never change. The unaltered network is clustered once, and listed as repeat 0.

    Args:
        methods: Any detector, by name or as a function; a list of them; or a dictionary of label
            to detector. `functools.partial` gives one detector parameters of its own.
        known: The reference complexes.
        network: The network to alter.
        protocol: As in `evaluate`, or a list of several to score the same runs by.
        added: The fractions for `add_edges`.
        removed: The fractions for `remove_edges`.
        repeats: Copies per fraction. Repeat r uses the seed `seed * repeats + r`.
        seed: Seeds the noise, not the detectors.
        **parameters: For every detector; `go` reaches only those that take it.

    Returns:
        One row per run: `method`, `edges` ("added" or "removed"), `fraction`, `repeat`, and all
        that `evaluate` reports. For a list of protocols, a row per run and `protocol`.

    Example:
        >>> network, known, _ = ppilib.datasets.toy()
        >>> runs = noise_experiment("mcl", known, network, added=[0, 0.5], removed=[], repeats=2)
        >>> runs["fraction"].tolist()
        [0.0, 0.5, 0.5]

    Reference:
        Cai, Wang, Zheng and Wang 2013, Figures 1 to 4, whose fractions are the defaults.
    """
    network, known, detectors = as_network(network), as_sets(known, "known"), labelled(methods)
    check_range("repeats", repeats, 1, whole=True)
    check_range("seed", seed, 0, whole=True)
    changes = {"added": (add_edges, added), "removed": (remove_edges, removed)}
    for edges, (alter, fractions) in changes.items():
        if np.ndim(fractions) != 1:
            raise InputError(f"{edges} must be a list of fractions, such as [0, 0.2].")
        for fraction in fractions:
            alter(network, fraction)  # Any refusal comes before the long runs,
    protocols = [protocol] if isinstance(protocol, str) else list(protocol)
    for name in protocols:
        evaluate([], known, network, name)  # as does a reference that does not fit.

    def score(copy: Network) -> list[tuple[str, pd.Series]]:
        found = {label: detect(copy, method, **parameters) for label, method in detectors.items()}
        return [(m, evaluate(found[m], known, network, name)) for m in found for name in protocols]

    unaltered = score(network) if 0 in [*added, *removed] else []
    runs = [
        {"edges": edges, "fraction": fraction, "repeat": repeat}
        for edges, (_, fractions) in changes.items()
        for fraction in fractions
        for repeat in range(repeats if fraction else 1)
    ]
    rows = []
    for run in progress(runs, "Noisy networks"):
        alter, fraction = changes[run["edges"]][0], run["fraction"]
        copy_seed = seed * repeats + run["repeat"]
        scores = score(alter(network, fraction, seed=copy_seed)) if fraction else unaltered
        rows += [{"method": label, **run, "protocol": each.name, **each} for label, each in scores]
    table = pd.DataFrame(rows)
    return table.drop(columns="protocol", errors="ignore") if isinstance(protocol, str) else table


def add_edges(network: Network | nx.Graph, fraction: float, *, seed: int = 0) -> Network:
    """Add `fraction` times as many edges as there are, between random unjoined proteins.

    Their weights are drawn from the existing ones. In AP-MS data an edge is a distinct
    (bait, prey) pair, and a new prey enters one of its bait's purifications.

    Args:
        network: A Network or networkx graph.
        fraction: From 0 to 10.
        seed: Fixes the random choices.

    Returns:
        A new network with the same proteins.

    Example:
        >>> ring = ppilib.Network.from_pairs(list("ABCDEFGH"), list("BCDEFGHA"))
        >>> add_edges(ring, 0.5).n_pairs
        12
    """
    check_range("The fraction of edges to add", fraction, 0, MAX_ADDED)
    network, random = as_network(network), _generator(seed)
    size, (records, edge) = len(network.proteins), _edges(network)
    count = round(fraction * (edge.max(initial=-1) + 1))
    sources = network.index.get_indexer(network.baits or network.proteins)
    free = len(sources) * (2 * size - len(sources) - 1) // 2 - network.n_pairs
    if count > free:
        raise InputError(
            f"Cannot add {count:,} edges: only {free:,} pairs are not joined yet. "
            "Choose a smaller fraction."
        )

    def keys(pairs: np.ndarray) -> np.ndarray:
        return pairs.min(axis=0) * size + pairs.max(axis=0)

    taken, new = keys(records[["first", "second"]].to_numpy().T), np.empty((2, 0), dtype=int)
    while (have := new.shape[1]) < count:
        tries = 2 * (count - have) * len(sources) * size // (free - have)
        drawn = np.stack([random.choice(sources, tries), random.integers(size, size=tries)])
        new = np.hstack([new, drawn[:, drawn[0] != drawn[1]]])
        repeated = pd.Index(np.append(taken, keys(new))).duplicated()[len(taken) :]
        new = new[:, ~repeated][:, :count]
    weights = random.choice(records["weight"].to_numpy()[edge >= 0], count)
    extra = pd.DataFrame({"first": new[0], "second": new[1], "weight": weights})
    if network.baits:
        purified = records[["first", "purification"]].drop_duplicates().sort_values("first")
        low, high = (purified["first"].searchsorted(new[0], side) for side in ("left", "right"))
        extra["purification"] = purified["purification"].array[random.integers(low, high)]
    return _rebuild(network, pd.concat([records, extra]), f"Added {count:,} random edges.")


def remove_edges(network: Network | nx.Graph, fraction: float, *, seed: int = 0) -> Network:
    """Remove a random `fraction` of the edges, and keep all proteins.

    In AP-MS data an edge is a distinct (bait, prey) pair, which leaves all of that bait's
    purifications. A bait's record as its own prey is no edge, and stays.

    Args:
        network: A Network or networkx graph.
        fraction: From 0 to 1.
        seed: Fixes the random choices.

    Returns:
        A new network with the same proteins.

    Example:
        >>> ring = ppilib.Network.from_pairs(list("ABCDEFGH"), list("BCDEFGHA"))
        >>> remove_edges(ring, 0.25).n_pairs
        6
    """
    check_range("The fraction of edges to remove", fraction, 0, 1)
    network = as_network(network)
    records, edge = _edges(network)
    total = edge.max(initial=-1) + 1
    gone = _generator(seed).permutation(total)[: round(fraction * total)]
    return _rebuild(network, records[~np.isin(edge, gone)], f"Removed {len(gone):,} random edges.")


def shuffle_network(network: Network | nx.Graph, *, seed: int = 0) -> Network:
    """Rewire at random, keeping every protein's degree: a network without complexes.

    Pairs of edges swap ends, never making a loop or a repeat, and the weights are dealt out
    again. In AP-MS data purifications swap preys instead. Each keeps its size, its scores and any
    record of its own bait, and each prey the number of purifications that it is in.

    Args:
        network: A Network or networkx graph.
        seed: Fixes the random choices.

    Returns:
        A new network with the same proteins.

    Example:
        >>> ring = ppilib.Network.from_pairs(list("ABCDEFGH"), list("BCDEFGHA"))
        >>> shuffle_network(ring).weights.sum(axis=1).tolist()
        [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]
    """
    network, random = as_network(network), _generator(seed)
    records, edge = _edges(network)
    if network.baits:
        moving = records[edge >= 0]
        starts = np.flatnonzero(~moving.duplicated(["purification", "first"]))
        baits, preys = moving["first"].to_numpy()[starts], moving["second"].to_numpy()
        shuffler = Shuffler(np.append(starts, len(moving)), preys, random, baits)
    else:
        graph, itself = network.weights, np.arange(len(network.proteins))
        shuffler = Shuffler(graph.indptr, graph.indices, random, itself, symmetric=True)
    for _ in progress(range(MIXING_PASSES), "Rewiring"):
        shuffler.shuffle()
    if network.baits:
        records.loc[edge >= 0, "second"] = shuffler.entries
    else:
        once = shuffler.rows < shuffler.entries
        weights = records["weight"].to_numpy()[random.permutation(len(records))]
        records = records.assign(
            first=shuffler.rows[once], second=shuffler.entries[once], weight=weights
        )
    return _rebuild(network, records, "Rewired at random, keeping the degrees.")


def _generator(seed: int) -> np.random.Generator:
    check_range("seed", seed, 0, whole=True)
    return np.random.default_rng(seed)


def _edges(network: Network) -> tuple[pd.DataFrame, np.ndarray]:
    """The records as positions (first, second, weight), and each one's edge; -1 for a loop."""
    if (table := network.purifications) is None:
        pairs = network.weights.tocoo()
        records = pd.DataFrame({"first": pairs.row, "second": pairs.col, "weight": pairs.data})
        records = records[pairs.row < pairs.col]
    else:
        records = table[["purification"]].assign(
            first=table["bait"].cat.codes, second=table["prey"].cat.codes, weight=table["score"]
        )
    records = records.astype({"first": np.int64, "second": np.int64})
    first, second = records[["first", "second"]].to_numpy().T
    edge = np.full(len(records), -1)
    is_edge = first != second
    edge[is_edge] = pd.factorize((first * len(network.proteins) + second)[is_edge])[0]
    return records, edge


def _rebuild(network: Network, records: pd.DataFrame, note: str) -> Network:
    first, second, weights = (records[name].to_numpy() for name in ("first", "second", "weight"))
    account = (*network.account, note)
    if network.purifications is None:
        matrix = symmetric_matrix(len(network.proteins), first, second, weights)
        return Network(network.proteins, matrix, account=account)
    table = records.assign(bait=network.index[first], prey=network.index[second], score=weights)
    return Network.from_purifications(table, proteins=network.proteins, account=account)
