"""Molecular complex detection."""

from functools import partial

import numpy as np

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, groups
from ppilib._numerics.subgraphs import neighbourhood, subgraph, upward
from ppilib.complexes import Complexes
from ppilib.detectors.descriptions import with_score
from ppilib.detectors.recording import recorded
from ppilib.errors import check_choice, check_range
from ppilib.network import AnyNetwork, as_network


@recorded
def mcode(
    network: AnyNetwork,
    *,
    score_cutoff: float = 0.2,
    max_depth: int = 100,
    haircut: bool = True,
    fluff: bool = False,
    fluff_density: float = 0.1,
    min_size: int = 3,
) -> Complexes:
    """Grow clusters from the proteins with the densest neighbourhoods (MCODE).

    A k-core is a subgraph in which everyone has at least k neighbours. A protein's score is k
    times the density of the highest k-core among itself and its neighbours, or 0 if it has fewer
    than two. Each unused protein, by falling score and then by name, spreads to the unused
    proteins that score nearly as high. A cluster without a 2-core is dropped, but its proteins
    stay used.

    Args:
        network: A Network or networkx graph. Weights are ignored.
        score_cutoff: How far below the seed's score a member may be, as a share of that score.
        max_depth: How many steps from the seed a member may be.
        haircut: Keep only the cluster's 2-core, which trims its dangling proteins.
        fluff: Add unused neighbours whose own neighbourhood is denser than `fluff_density`.
            They stay unused, so clusters may then overlap.
        fluff_density: See `fluff`.
        min_size: The smallest cluster to report.

    Returns:
        The clusters, largest first. As in the original, each has a `score`: the share of its
        pairs that interact, times its size.

    Example:
        >>> from ppilib import Network
        >>> tailed = Network.from_pairs(list("AABC"), list("BCCD"))
        >>> [sorted(cluster) for cluster in mcode(tailed)]
        [['A', 'B', 'C']]
        >>> mcode(tailed).summary()["score"].tolist()
        [3.0]

    Reference:
        Bader and Hogue 2003, BMC Bioinformatics 4:2.
    """
    network = as_network(network)
    check_range("score_cutoff", score_cutoff, 0, 1)
    check_range("max_depth", max_depth, 1, whole=True)
    check_choice("haircut", haircut, (True, False))
    check_choice("fluff", fluff, (True, False))
    check_range("fluff_density", fluff_density, 0, 1)
    graph, up, size = adjacency(network.weights), upward(network.weights), len(network.proteins)
    score, density = np.hstack(in_chunks(partial(_scores, graph, up), size, 512, "MCODE"))
    seeds = np.argsort(-score, kind="stable")
    floors = score - score * score_cutoff  # Rounds as in the original, which decides exact ties.
    turn = _spread(graph, seeds, score, floors, int(min(max_depth, size)))
    # One pass finds the 2-cores of all clusters, in the graph of the edges within them.
    within = network.weights.tocoo(copy=True)
    within.data = turn[within.row] == turn[within.col]
    within.eliminate_zeros()
    in_core = _core_numbers(adjacency(within.tocsr())) >= 2
    kept = in_core if haircut else np.isin(turn, turn[in_core])
    clusters = []
    for members in groups(np.flatnonzero(kept), turn[kept]):
        if fluff:
            near = network.weights[members].indices
            extra = near[(turn[near] > turn[members[0]]) & (density[near] > fluff_density)]
            members = np.append(members, extra)
        clusters.append(members)
    return with_score(Complexes.from_positions(network, clusters, min_size), network)


@kernel
def _scores(graph: Graph, up: Graph, first: int, stop: int) -> np.ndarray:
    """Two rows: the proteins' scores, and the densities of their whole neighbourhoods."""
    result, place = np.zeros((2, stop - first)), np.zeros(len(graph[0]), np.int64)
    for protein in range(first, stop):
        members = neighbourhood(graph, protein)
        if len(members) < 3:
            result[1, protein - first] = 1
            continue
        starts, targets = subgraph(up, members, place)
        core = _core_numbers((starts, targets))
        k = size = edge_ends = 0
        for level in core:
            k = max(k, level)
        for i in range(len(members)):
            if core[i] == k:
                size += 1
                for j in targets[starts[i] : starts[i + 1]]:
                    edge_ends += core[j] == k
        result[0, protein - first] = edge_ends / (size * (size - 1)) * k
        result[1, protein - first] = len(targets) / (len(members) * (len(members) - 1))
    return result


@kernel
def _core_numbers(graph: Graph) -> np.ndarray:
    """The highest k-core that each protein is in, by peeling those with the fewest neighbours."""
    starts, targets = graph
    size = len(starts) - 1
    degree, peeled = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for i in range(size):
        degree[i] = starts[i + 1] - starts[i]
    k = done = count = 0
    while count < size:
        for i in range(size):
            if degree[i] == k:
                peeled[count] = i
                count += 1
        while done < count:
            for j in targets[starts[peeled[done]] : starts[peeled[done] + 1]]:
                if degree[j] > k:
                    degree[j] -= 1
                    if degree[j] == k:
                        peeled[count] = j
                        count += 1
            done += 1
        k += 1
    return degree


@kernel
def _spread(
    graph: Graph, seeds: np.ndarray, score: np.ndarray, floors: np.ndarray, max_depth: int
) -> np.ndarray:
    """For each protein, the turn (from 1) of the seed that absorbs it, breadth first."""
    starts, targets = graph
    turn, depth = np.zeros(len(seeds), np.int64), np.zeros(len(seeds), np.int64)
    queue = np.zeros(len(seeds), np.int64)
    for number in range(len(seeds)):
        seed = seeds[number]
        if turn[seed]:
            continue
        turn[seed], queue[0], done, count = number + 1, seed, 0, 1
        while done < count and depth[queue[done]] < max_depth:
            for other in targets[starts[queue[done]] : starts[queue[done] + 1]]:
                if not turn[other] and score[other] >= floors[seed]:
                    turn[other], depth[other] = number + 1, depth[queue[done]] + 1
                    queue[count] = other
                    count += 1
            done += 1
    return turn
