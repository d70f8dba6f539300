"""The small graphs around single nodes, for kernels."""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import Graph, adjacency, entries, sizes


def upward(matrix: sparse.csr_array) -> Graph:
    """Each edge once, listed at its end of lower degree, which leaves even hubs a short list."""
    starts, targets = adjacency(matrix)
    degrees = sizes(matrix)
    rank = degrees * len(degrees) + np.arange(len(degrees))
    rises = np.repeat(rank, degrees) < rank[targets]
    return np.append(0, np.cumsum(rises)).astype(np.int32)[starts], targets[rises]


def inner_weights(weights: sparse.csr_array, sets: Graph) -> np.ndarray:
    """For each member of each set in turn, the weight of its edges to the set's other members."""
    up = upward(weights)
    lower_ends = np.repeat(np.arange(weights.shape[0]), np.diff(up[0]))
    return _inner_weights(up, entries(weights, lower_ends, up[1]).astype(float), sets)


@kernel
def _inner_weights(up: Graph, weights: np.ndarray, sets: Graph) -> np.ndarray:
    (starts, targets), (set_starts, members) = up, sets
    inner, latest = np.zeros(len(members)), np.full(len(starts), -1)  # A node's place in `members`.
    for number in range(len(set_starts) - 1):
        first, stop = set_starts[number], set_starts[number + 1]
        for at in range(first, stop):
            latest[members[at]] = at
        for at in range(first, stop):
            for edge in range(starts[members[at]], starts[members[at] + 1]):
                if latest[targets[edge]] >= first:
                    inner[at] += weights[edge]
                    inner[latest[targets[edge]]] += weights[edge]
    return inner


@kernel
def neighbourhood(graph: Graph, node: int) -> np.ndarray:
    """The node and its neighbours, in order."""
    starts, targets = graph
    members = np.zeros(starts[node + 1] - starts[node] + 1, np.int32)
    at = 0
    for i in range(len(members) - 1):
        other = targets[starts[node] + i]
        members[i + (other > node)] = other
        at += other < node
    members[at] = node
    return members


@kernel
def subgraph(up: Graph, members: np.ndarray, place: np.ndarray) -> Graph:
    """The graph among `members`, numbered by their order there, from `upward` edges.

    `place` is scratch space with a zero per node, and is left so.
    """
    (up_starts, up_targets), size = up, len(members)
    for i in range(size):
        place[members[i]] = i + 1
    starts = np.zeros(size + 1, np.int32)
    for i in range(size):
        for edge in range(up_starts[members[i]], up_starts[members[i] + 1]):
            if place[up_targets[edge]]:
                starts[i] += 1
                starts[place[up_targets[edge]] - 1] += 1
    for i in range(size):
        starts[i + 1] += starts[i]
    # Each list is filled from its end, which moves `starts` back to the beginnings.
    targets = np.zeros(starts[size], np.int32)
    for i in range(size):
        for edge in range(up_starts[members[i]], up_starts[members[i] + 1]):
            j = place[up_targets[edge]] - 1
            if j >= 0:
                starts[i] -= 1
                starts[j] -= 1
                targets[starts[i]], targets[starts[j]] = j, i
    for i in range(size):
        place[members[i]] = 0
    return starts, targets
