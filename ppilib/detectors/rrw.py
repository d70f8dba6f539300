"""Repeated random walks."""

import math
from functools import partial

import numpy as np

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, incidence, rows
from ppilib._numerics.walks import TIE, most_visited
from ppilib.complexes import Complexes
from ppilib.detectors.overlaps import best_first
from ppilib.detectors.recording import recorded
from ppilib.errors import check_range
from ppilib.network import AnyNetwork, as_network

NEAREST = 500  # Each protein's largest affinities are kept, so that memory grows linearly.


@recorded
def rrw(
    network: AnyNetwork,
    *,
    restart: float = 0.7,
    early_cutoff: float = 0.6,
    max_overlap: float = 0.2,
    max_size: int = 11,
    min_size: int = 3,
) -> Complexes:
    """Grow small clusters along random walks that keep returning to them (RRW, reconstructed).

    A's affinity for B is the share of its time that a walker spends at B, if at each step it
    returns to A with probability `restart`. A set's affinity is the mean of its members'. Each
    protein grows by the outsider of highest affinity, on a tie the first by name. Every set on
    the way is scored by its mean affinity between members x sqrt(size), and the best are
    accepted first. This follows the method's description; no program was at hand to check it.

    In a network of more than about 140,000 pairs, walks are followed only as far as they are
    likely to go, which changes a few clusters in a hundred at most.

    Args:
        network: A Network or networkx graph. Weights are used.
        restart: From 0.05 to 0.99. Higher values keep the walks closer to home.
        early_cutoff: Growth ends when the next affinity is under this share of the previous one.
        max_overlap: The largest share of the smaller that two accepted clusters may have in common.
        max_size: The largest cluster, at most 100.
        min_size: The smallest cluster. Smaller sets do not compete, so this changes the others.

    Returns:
        The clusters, largest first. They may overlap.

    Example:
        >>> from ppilib import Network
        >>> bridged = Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> [sorted(cluster) for cluster in rrw(bridged)]
        [['A', 'B', 'C'], ['D', 'E', 'F']]

    Reference:
        Macropol, Can and Singh 2009, BMC Bioinformatics 10:283.
    """
    network = as_network(network)
    check_range("restart", restart, 0.05, 0.99)
    check_range("early_cutoff", early_cutoff, 0, 1)
    check_range("max_overlap", max_overlap, 0, 1)
    check_range("max_size", max_size, 2, 100, whole=True)
    check_range("min_size", min_size, 1, max_size, whole=True)
    size, affinity = len(network.proteins), most_visited(network.weights, float(restart), NEAREST)
    grow = partial(_grow, adjacency(affinity), affinity.data, float(early_cutoff), int(max_size))
    found = [pair for part in in_chunks(grow, size, 512, "RRW growth") for pair in part]
    found = [(members, score) for members, score in found if len(members) >= min_size]
    sets = incidence([members for members, _ in found], size)
    scores = np.array([score for _, score in found], float)
    accepted = best_first(sets, scores, math.nextafter(max_overlap, 2))
    return Complexes.from_positions(network, rows(accepted), min_size)


@kernel
def _grow(
    nearest: Graph, affinity: np.ndarray, early_cutoff: float, max_size: int, first: int, stop: int
) -> list[tuple[np.ndarray, float]]:
    """Every set of two or more on the way from each seed, with its score."""
    starts, targets = nearest
    total = np.zeros(len(starts))  # The members' summed affinity for each protein.
    inside, seen, found = np.zeros(len(starts), np.bool_), np.zeros(len(starts), np.int64), []
    for seed in range(first, stop):
        members, joiner = np.zeros(max_size, np.int64), seed
        n_seen, previous, for_themselves = 0, 0.0, 0.0
        for size in range(1, max_size + 1):
            members[size - 1], inside[joiner] = joiner, True
            for edge in range(starts[joiner], starts[joiner + 1]):
                seen[n_seen] = targets[edge]
                n_seen += total[targets[edge]] == 0
                total[targets[edge]] += affinity[edge]
                for_themselves += affinity[edge] * (targets[edge] == joiner)
            between, best = -for_themselves, 0.0
            for protein in seen[:n_seen]:
                if inside[protein]:
                    between += total[protein]
                else:
                    best = max(best, total[protein])
            if size > 1:
                found.append((members[:size], between / (size * (size - 1)) * size**0.5))
            if best == 0 or best / size < early_cutoff * previous * (1 - TIE):
                break
            previous, joiner = best / size, len(starts)
            for protein in seen[:n_seen]:
                if not inside[protein] and total[protein] >= best * (1 - TIE):
                    joiner = min(joiner, protein)
        for protein in seen[:n_seen]:
            total[protein], inside[protein] = 0.0, False
    return found
