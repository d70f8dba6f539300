"""Graph routines that several detectors share."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib.progress import progress

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.network import Network

AnyNetwork: TypeAlias = "Network | nx.Graph"
# (starts, targets), as in a CSR matrix: v's neighbours are targets[starts[v] : starts[v + 1]].
Graph = tuple[np.ndarray, np.ndarray]


def adjacency(matrix: sparse.csr_array) -> Graph:
    """`starts` and `targets`, always of one type, so that each kernel is compiled once."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


def upward(matrix: sparse.csr_array) -> Graph:
    """Each edge once, listed at its end of lower degree, which leaves even hubs a short list."""
    starts, targets = adjacency(matrix)
    degrees = np.diff(starts)
    rank = degrees * len(degrees) + np.arange(len(degrees))
    rises = np.repeat(rank, degrees) < rank[targets]
    return np.append(0, np.cumsum(rises))[starts], targets[rises]


def transitions(weights: sparse.csr_array, *, loops: bool) -> sparse.csr_array:
    """Each row's weights as shares, optionally with a loop as heavy as its heaviest edge."""
    size, shares = weights.shape[0], weights.copy()
    heaviest = np.zeros(size)
    np.maximum.at(heaviest, weights.indices, weights.data)
    shares.data /= np.repeat(heaviest, np.diff(shares.indptr))  # So that no sum can overflow.
    if loops:
        shares = shares + sparse.eye_array(size, format="csr")
    shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
    return shares


def incidence(sets: Sequence[np.ndarray], n_proteins: int) -> sparse.csr_array:
    """A sets x proteins matrix of ones."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.concatenate([np.empty(0, np.int64), *sets])
    ones = np.ones(len(members), np.int32)
    return sparse.csr_array((ones, members, starts), shape=(len(sets), n_proteins))


def in_turn(items: np.ndarray, size: int, label: str) -> Iterator[np.ndarray]:
    """Slices of `items` for a kernel that works in order; between them, Ctrl-C gets through."""
    for start in progress(range(0, len(items), size), label):
        yield items[start : start + size]


def groups(items: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """The items that share each label, by rising label."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    return np.split(items[order], starts)[1:]


def rows(matrix: sparse.csr_array) -> list[np.ndarray]:
    """The columns that each row of a sparse matrix holds."""
    return [matrix.indices[start:stop] for start, stop in pairwise(matrix.indptr)]


def unions(members: sparse.csr_array, labels: np.ndarray) -> list[np.ndarray]:
    """Unite the rows of a sets x proteins matrix that share a label."""
    return rows(incidence(groups(np.arange(len(labels)), labels), len(labels)) @ members)


@kernel
def neighbourhood(graph: Graph, protein: int) -> np.ndarray:
    """The protein and its neighbours, in order."""
    starts, targets = graph
    members = np.zeros(starts[protein + 1] - starts[protein] + 1, np.int64)
    at = 0
    for i in range(len(members) - 1):
        other = targets[starts[protein] + i]
        members[i + (other > protein)] = other
        at += other < protein
    members[at] = protein
    return members


@kernel
def subgraph(up: Graph, members: np.ndarray, place: np.ndarray) -> Graph:
    """The graph among `members`, numbered by their order there, from `upward` edges.

    `place` is scratch space with a zero per protein, and is left so.
    """
    (up_starts, up_targets), size = up, len(members)
    for i in range(size):
        place[members[i]] = i + 1
    starts = np.zeros(size + 1, np.int64)
    for i in range(size):
        for edge in range(up_starts[members[i]], up_starts[members[i] + 1]):
            if place[up_targets[edge]]:
                starts[i] += 1
                starts[place[up_targets[edge]] - 1] += 1
    for i in range(size):
        starts[i + 1] += starts[i]
    # Each list is filled from its end, which moves `starts` back to the beginnings.
    targets = np.zeros(starts[size], np.int64)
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
