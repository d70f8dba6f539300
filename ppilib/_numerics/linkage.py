"""Average linkage, on the pairs that have something in common or on a table of all pairs.

Both give the tree of SciPy's `linkage(distances, "average")`, ties included. SciPy needs all pairs
and makes a copy of them.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import kernel

UNRELATED = 1.0  # The distance of a pair that is not listed. It also marks a pair as used up.
# A listed pair of clusters. `ends` is the sum of their numbers: subtract one to get the other.
PAIR = np.dtype([("distance", np.float64), ("ends", np.int32)])


class Tree(NamedTuple):
    """The merges in the order in which they were made. A cluster is known by its last item."""

    n_items: int
    absorbed: np.ndarray
    absorbing: np.ndarray
    distance: np.ndarray

    def cut(self, distance: float) -> np.ndarray:
        """Each item's cluster, once the merges up to this distance are made."""
        if distance >= UNRELATED:  # The tree ends where the clusters have nothing in common.
            return np.zeros(self.n_items, int)
        made = self.distance <= distance
        joins = np.ones(made.sum()), (self.absorbed[made], self.absorbing[made])
        return connected_components(sparse.csr_array(joins, (self.n_items,) * 2), directed=False)[1]


def sparse_tree(similarity: sparse.csr_array, floor: float = 0, largest: int | None = None) -> Tree:
    """Link by a symmetric similarity from 0 to 1, where an absent pair counts as 0.

    Only the upper triangle is read. Clusters merge only if their mean similarity is above `floor`
    and they have at most `largest` items together.
    """
    size = similarity.shape[0]
    rows = np.repeat(np.arange(size, dtype=np.int32), np.diff(similarity.indptr))
    upper = np.flatnonzero(rows < similarity.indices)
    first, pairs = rows[upper], np.empty(len(upper), PAIR)
    pairs["distance"], pairs["ends"] = 1 - similarity.data[upper], first + similarity.indices[upper]
    return Tree(size, *_link(size, pairs, first, np.zeros(0), 1.0 - floor, int(largest or size)))


def dense_tree(distances: np.ndarray, size: int) -> Tree:
    """Link by distances from 0 to 1 in SciPy's condensed order, which are overwritten."""
    no_pairs = np.zeros(0, PAIR), np.zeros(0, np.int32)
    return Tree(size, *_link(size, *no_pairs, distances, UNRELATED, size))


def branches(
    similarity: sparse.csr_array, floor: float = 0, largest: int | None = None
) -> sparse.csr_array:
    """The clusters x items matrix of ones that has a row for each merge of `sparse_tree`."""
    tree = sparse_tree(similarity, floor, largest)
    starts, items = _branches(tree.n_items, tree.absorbed, tree.absorbing)
    return sparse.csr_array((np.ones(len(items)), items, starts), (len(starts) - 1, tree.n_items))


@kernel
def _link(
    count: int, pairs: np.ndarray, first: np.ndarray, table: np.ndarray, limit: float, largest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Follow a chain of nearest neighbours, and merge where two clusters choose each other.

    The distances are in `table` or, if that is empty, in `pairs`, whose lower ends are `first`.
    """
    pairs_of, known = _pairs_by_item(count, pairs, first), np.full((count, 2), UNRELATED)
    size, chain = np.ones(count, np.int64), np.zeros(count, np.int64)
    absorbed, absorbing = np.zeros(count, np.int64), np.zeros(count, np.int64)
    heights, made, live = np.zeros(count), 0, np.arange(count)
    for item in range(count):
        chain[0], length = item, 1
        while length > 0 and size[item] > 0:
            own, previous = chain[length - 1], chain[length - 2] if length > 1 else -1
            if len(table):
                nearest, distance = _nearest_in_table(table, count, live, own, previous)
            else:
                nearest, distance = _nearest(pairs, pairs_of[own], size, own, previous, largest)
            if distance >= limit:
                break
            if nearest != previous:
                chain[length] = nearest
                length += 1
                continue
            low, high = min(own, nearest), max(own, nearest)
            if len(table):
                live = _merge_in_table(table, size, live, low, high)
            else:
                _merge(pairs, pairs_of, known, size, low, high)
            size[high] += size[low]
            size[low] = 0
            absorbed[made], absorbing[made], heights[made] = low, high, distance
            made += 1
            length -= 2
    return absorbed[:made], absorbing[:made], heights[:made]


@kernel
def _pairs_by_item(count: int, pairs: np.ndarray, first: np.ndarray) -> list[np.ndarray]:
    """For each item, the numbers of the pairs that it is in."""
    degree = np.zeros(count, np.int64)
    for pair in range(len(first)):
        degree[first[pair]] += 1
        degree[pairs[pair].ends - first[pair]] += 1
    pairs_of = [np.empty(degree[item], np.int32) for item in range(count)]
    for pair in range(len(first)):
        for item in (np.int64(first[pair]), pairs[pair].ends - first[pair]):
            degree[item] -= 1
            pairs_of[item][degree[item]] = pair
    return pairs_of


@kernel
def _nearest(
    pairs: np.ndarray,
    own_pairs: np.ndarray,
    size: np.ndarray,
    own: int,
    previous: int,
    largest: int,
) -> tuple[int, float]:
    """The nearest cluster and its distance. A tie goes to `previous`, or else to the first."""
    least, room = UNRELATED, largest - size[own]
    for pair in own_pairs:  # Without a branch, the scattered pairs are fetched side by side.
        distance = pairs[pair].distance
        other = pairs[pair].ends - own if distance < UNRELATED else own
        least = min(least, distance + (size[other] > room))
    nearest = len(size)
    for pair in own_pairs:
        other = pairs[pair].ends - own
        if pairs[pair].distance == least < UNRELATED and size[other] <= room:
            if other == previous:
                return other, least
            nearest = min(nearest, other)
    return nearest, least


@kernel
def _merge(
    pairs: np.ndarray,
    pairs_of: list[np.ndarray],
    known: np.ndarray,
    size: np.ndarray,
    low: int,
    high: int,
) -> None:
    """Give `high` one pair with each neighbour of either cluster, at their mean distance.

    `known` is scratch space for each neighbour's distances to the two, and is left `UNRELATED`.
    """
    kept, n_kept = np.empty(len(pairs_of[low]) + len(pairs_of[high]), np.int32), 0
    for side, own in enumerate((low, high)):
        for pair in pairs_of[own]:
            distance, other = pairs[pair].distance, pairs[pair].ends - own
            if distance == UNRELATED:
                continue
            pairs[pair].distance = UNRELATED
            if other == high:
                continue
            if known[other, 0] == UNRELATED:  # This is the neighbour's first pair, so reuse it.
                pairs[pair].ends, kept[n_kept] = other + high, pair
                n_kept += 1
            known[other, side] = distance
    for pair in kept[:n_kept]:
        other = pairs[pair].ends - high
        pairs[pair].distance = _mean(known[other, 0], size[low], known[other, 1], size[high])
        known[other, 0] = known[other, 1] = UNRELATED
    pairs_of[high], pairs_of[low] = kept[:n_kept], np.empty(0, np.int32)


@kernel
def _nearest_in_table(
    table: np.ndarray, count: int, live: np.ndarray, own: int, previous: int
) -> tuple[int, float]:
    """As `_nearest`. `live` lists the clusters that are left, in order."""
    nearest = previous
    least = table[_cell(count, own, previous)] if previous >= 0 else UNRELATED
    for other in live:
        if other != own and table[_cell(count, own, other)] < least:
            nearest, least = other, table[_cell(count, own, other)]
    return nearest, least


@kernel
def _merge_in_table(
    table: np.ndarray, size: np.ndarray, live: np.ndarray, low: int, high: int
) -> np.ndarray:
    """Give `high` the mean distances, and take `low` out of `live`."""
    left = 0
    for other in live:
        if other != low and other != high:
            old, new = _cell(len(size), low, other), _cell(len(size), high, other)
            table[new] = _mean(table[old], size[low], table[new], size[high])
        live[left] = other
        left += other != low
    return live[:left]


@kernel
def _cell(count: int, a: int, b: int) -> int:
    """Where the pair stands in a condensed table of `count` items."""
    low, high = min(a, b), max(a, b)
    return count * low - low * (low + 1) // 2 + high - low - 1


@kernel
def _mean(a: float, weight_a: int, b: float, weight_b: int) -> float:
    return (weight_a * a + weight_b * b) / (weight_a + weight_b)


@kernel
def _branches(
    count: int, absorbed: np.ndarray, absorbing: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The items of each merge's cluster, one cluster after another, and where each starts."""
    following, last = np.full(count, -1), np.arange(count)  # Each cluster is a linked list.
    starts, items = [0], []
    for merge in range(len(absorbed)):
        item = absorbing[merge]
        following[last[item]], last[item] = absorbed[merge], last[absorbed[merge]]
        while item >= 0:
            items.append(item)
            item = following[item]
        starts.append(len(items))
    return np.array(starts), np.array(items)
