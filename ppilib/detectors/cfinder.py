"""Clique percolation."""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.sparse import Graph, adjacency, unions
from ppilib._numerics.subgraphs import subgraph, upward
from ppilib.complexes import Complexes
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_range
from ppilib.network import AnyNetwork, as_network
from ppilib.progress import progress

# The search for cliques gives up at either limit, which it reaches within seconds.
MAX_MEMBERS, MAX_PAIRS_TRIED = 20_000_000, 2_000_000_000
TASK_COST = 100  # A step of that search takes as long as trying this many pairs.
STEPS_AT_ONCE = 1024  # Between so many cliques, Ctrl-C gets through.


@recorded
def cfinder(network: AnyNetwork, *, k: int = 4, min_size: int = 3) -> Complexes:
    """Find what a k-clique can roll across, by swapping one protein at a time (CFinder).

    A k-clique is a set of k proteins that all interact. Two are adjacent if they share k - 1
    proteins, and a cluster is the union of a chain of adjacent ones. Clusters may overlap.

    Args:
        network: A Network or networkx graph. Weights are ignored.
        k: At least 2. Higher values give smaller and denser clusters.
        min_size: The smallest cluster to report.

    Returns:
        The clusters, largest first. They may overlap.

    Raises:
        InputError: If the network is so dense that its cliques cannot be listed.

    Example:
        >>> from ppilib import Network
        >>> bow_tie = Network.from_pairs(list("AABCCD"), list("BCCDEE"))
        >>> [sorted(cluster) for cluster in cfinder(bow_tie, k=3)]
        [['A', 'B', 'C'], ['C', 'D', 'E']]

    Reference:
        Palla, Derényi, Farkas and Vicsek 2005, Nature 435:814.
    """
    network = as_network(network)
    check_range("k", k, 2, whole=True)
    # Numbered by rising degree, every clique's sorted members have its hubs last.
    order = np.argsort(np.diff(network.weights.indptr), kind="stable")
    needed = int(min(k, len(order) + 2))
    cliques = _cliques(upward(network.weights[order][:, order]), needed)
    clusters = [order[members] for members in unions(cliques, _chains(cliques, needed))]
    return Complexes.from_positions(network, clusters, min_size)


def _cliques(up: Graph, k: int) -> sparse.csr_array:
    """A cliques x proteins matrix in which every k-clique lies within some row."""
    size = len(up[0]) - 1
    members, ends = np.empty(MAX_MEMBERS, np.int32), np.zeros(MAX_MEMBERS // 2 + 1, np.int32)
    count = tried = 0
    for proteins in in_turn(np.arange(size), 512, "CFinder cliques"):
        count, tried = _search(up, proteins, k, members, ends, count, tried)
        if count < 0:
            raise InputError(
                "The network is too dense for CFinder: its cliques are too many or too large to "
                "list. Keep only the stronger interactions, or use clusterone or mcl."
            )
    parts = np.ones(ends[count], np.int32), members[: ends[count]], ends[: count + 1]
    return sparse.csr_array(parts, shape=(count, size)).sorted_indices()


def _chains(cliques: sparse.csr_array, k: int) -> np.ndarray:
    """Number the cliques by their chain of overlaps of k - 1."""
    # Cliques that share k - 1 members share one that is not among the last k - 2 of either.
    heads = cliques.copy()
    for back in range(1, k - 1):
        heads.data[heads.indptr[1:] - back] = 0
    heads.eliminate_zeros()
    graph, holders = adjacency(cliques), adjacency(heads.T.tocsr())
    stops, count = holders[0][1:].copy(), cliques.shape[0]
    chain, queue = np.full(count, -1), np.zeros(count, np.int64)
    queued = first = 0
    for done in progress(range(0, count, STEPS_AT_ONCE), "CFinder chains"):
        queued, first = _flood(graph, holders, stops, k, chain, queue, done, queued, first)
    return chain


@kernel
def _search(
    up: Graph,
    proteins: np.ndarray,
    k: int,
    members: np.ndarray,
    ends: np.ndarray,
    count: int,
    tried: int,
) -> tuple[int, int]:
    """Append the cliques that start at `proteins`, by Bron-Kerbosch with a pivot.

    Some lie within others, which does no harm. The new count is -1 if a limit is passed.
    """
    up_starts, up_targets = up
    place = np.zeros(len(up_starts), np.int64)
    for protein in proteins:
        later = up_targets[up_starts[protein] : up_starts[protein + 1]]
        size = len(later)
        if size + 1 < k:
            continue
        starts, targets = subgraph(up, later, place)
        linked = np.zeros((size, size), np.bool_)
        for i in range(size):
            for j in targets[starts[i] : starts[i + 1]]:
                linked[i, j] = True
        # A task is the clique's length before it, the protein that it adds, and its candidates.
        tasks: list[tuple] = [(0, protein, np.arange(size))]
        clique, degree = np.zeros(size + 1, np.int64), np.zeros(size, np.int64)
        while tasks:
            length, added, candidates = tasks.pop()
            clique[length] = added
            length += 1
            if length + len(candidates) < k:
                continue
            tried += len(candidates) ** 2 + TASK_COST
            if tried > MAX_PAIRS_TRIED or ends[count] + length + len(candidates) > MAX_MEMBERS:
                return -1, tried
            for i in candidates:
                degree[i] = 0
                for j in candidates:
                    degree[i] += linked[i, j]
            left, pivot = 0, -1
            for i in candidates:
                if degree[i] == len(candidates) - 1:  # Linked to all, so in every clique.
                    clique[length] = later[i]
                    length += 1
                else:
                    candidates[left] = i
                    left += 1
                    pivot = i if pivot < 0 or degree[i] > degree[pivot] else pivot
            if left == 0:
                for i in range(length):
                    members[ends[count] + i] = clique[i]
                ends[count + 1] = ends[count] + length
                count += 1
            # Every largest clique holds a candidate that is not linked to the pivot. It is sought
            # from the first of those that it holds.
            for i in candidates[:left]:
                if not linked[pivot, i]:
                    rest, n_rest = np.zeros(left, np.int64), 0
                    for j in candidates[:left]:
                        rest[n_rest] = j
                        n_rest += linked[i, j] and (linked[pivot, j] or j > i)
                    tasks.append((length, later[i], rest[:n_rest]))
    return count, tried


@kernel
def _flood(
    cliques: Graph,
    holders: Graph,
    stops: np.ndarray,
    k: int,
    chain: np.ndarray,
    queue: np.ndarray,
    done: int,
    queued: int,
    first: int,
) -> tuple[int, int]:
    """Take some more steps of a breadth-first search; `first` starts the current chain.

    A clique that is reached leaves the lists of `holders`, which end at `stops`.
    """
    (starts, members), (holder_starts, holding) = cliques, holders
    held_by = np.zeros(len(stops), np.int64)
    for step in range(done, min(done + STEPS_AT_ONCE, len(chain))):
        if step == queued:
            while chain[first] >= 0:
                first += 1
            chain[first] = queue[queued] = first
            queued += 1
        own = members[starts[queue[step]] : starts[queue[step] + 1]]
        for protein in own:
            held_by[protein] = step + 1
        for protein in own[: len(own) - k + 2]:
            kept = holder_starts[protein]
            for other in holding[kept : stops[protein]]:
                if chain[other] >= 0:
                    continue
                shared = 0
                for at in range(starts[other], starts[other + 1]):
                    shared += held_by[members[at]] == step + 1
                if shared >= k - 1:
                    chain[other], queue[queued] = first, other
                    queued += 1
                else:
                    holding[kept] = other
                    kept += 1
            stops[protein] = kept
    return queued, first
