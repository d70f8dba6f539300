"""Measuring how clusters overlap, and merging or choosing among those that do.

Clusters are the rows of a matrix of ones with a column per protein.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.sparse import Graph, adjacency, row_products, sizes, unions
from ppilib.complexes import omega

compiled_omega = kernel(omega)
DROPPED = -1


def omega_table(sets: sparse.csr_array, others: sparse.csr_array) -> sparse.coo_array:
    """ω of each set with each of the others that it meets."""
    table = (sets @ others.T).tocoo()
    table.data = omega(table.data.astype(float), sizes(sets)[table.row], sizes(others)[table.col])
    return table


def merged(sets: sparse.csr_array, least_omega: float) -> list[np.ndarray]:
    """Unite the sets that a chain of overlaps of at least `least_omega` connects."""
    # Such a pair shares at least ω of the larger set and √ω of the smaller, and so one of the
    # rarest members of each. Trying only those spares all the pairs that share just a hub.
    first, second = (rarest(sets, least_omega) @ rarest(sets, least_omega**0.5).T).nonzero()
    shared = row_products(sets, first, second)[0]
    close = omega(shared, sizes(sets)[first], sizes(sets)[second]) >= least_omega
    links = sparse.csr_array((shared[close], (first[close], second[close])), (sets.shape[0],) * 2)
    return unions(sets, connected_components(links, directed=False)[1])


def rarest(sets: sparse.csr_array, share: float) -> sparse.csr_array:
    """Of each set, so many of its rarest members that any `share` of the set holds one of them."""
    row, column = sets.nonzero()
    column = column[np.lexsort((column, np.bincount(column)[column], row))]
    place = np.arange(len(row)) - np.searchsorted(row, row)
    kept = place <= sizes(sets)[row] * (1 - share) + 1e-6  # Rounding must not lose a member.
    return sparse.csr_array((np.ones(kept.sum()), (row[kept], column[kept])), sets.shape)


def best_first(sets: sparse.csr_array, scores: np.ndarray, limit: float) -> sparse.csr_array:
    """Accept rows by falling score, unless one shares `limit` of the smaller with an earlier one.

    Scores that differ only by rounding keep their order.
    """
    order = np.argsort(-scores.astype(np.float32), kind="stable")
    return survivors(sets[order], -np.arange(len(order), dtype=float), limit, of_smaller=True)


class _Kept(NamedTuple):
    """The sets that were ever kept. Those with protein p are `holders[starts[p] : stops[p]]`."""

    starts: np.ndarray
    holders: np.ndarray
    stops: np.ndarray
    place: np.ndarray  # Each set's place in the list of kept sets, or DROPPED.
    shared: np.ndarray  # Scratch space, left zero.


def survivors(
    sets: sparse.csr_array, scores: np.ndarray, limit: float, *, of_smaller: bool
) -> sparse.csr_array:
    """Go through the sets in order, and keep a list of those that do not overlap much.

    Each set is compared with the listed set that it overlaps most, on a tie the first in the list.
    If that overlap is under `limit`, it is added to the list. Otherwise it replaces the listed
    set if it scores at least as high, and is dropped if not.
    The overlap is |A & B| / min(|A|, |B|) if `of_smaller`, and else ω.
    """
    starts, room = adjacency(sets.T.tocsr())
    count, members = len(scores), adjacency(sets)
    kept = _Kept(starts, room, starts.copy(), np.full(count, DROPPED), np.zeros(count, np.int64))
    for turns in in_turn(np.arange(count), 2048, "Removing overlaps"):
        _keep_or_drop(members, kept, turns, scores, float(limit), of_smaller)
    return sets[np.flatnonzero(kept.place != DROPPED)]


@kernel
def _keep_or_drop(
    sets: Graph, kept: _Kept, turns: np.ndarray, scores: np.ndarray, limit: float, of_smaller: bool
) -> None:
    starts, members = sets
    for new in turns:
        own = members[starts[new] : starts[new + 1]]
        closest, overlap = _closest(starts, kept, own, of_smaller)
        if closest < 0 or overlap < limit:
            kept.place[new] = new
        elif scores[new] >= scores[closest]:
            kept.place[new], kept.place[closest] = kept.place[closest], DROPPED
        else:
            continue
        for protein in own:
            kept.holders[kept.stops[protein]] = new
            kept.stops[protein] += 1


@kernel
def _closest(
    set_starts: np.ndarray, kept: _Kept, own: np.ndarray, of_smaller: bool
) -> tuple[int, float]:
    """The listed set that overlaps the proteins `own` most, or -1, and that overlap."""
    starts, holders, stops, place, counts = kept
    for protein in own:
        for at in range(starts[protein], stops[protein]):
            counts[holders[at]] += 1
    closest, most = -1, 0.0
    for protein in own:
        for at in range(starts[protein], stops[protein]):
            old = holders[at]
            shared, size = counts[old], set_starts[old + 1] - set_starts[old]
            counts[old] = 0
            if shared == 0 or place[old] == DROPPED:
                continue
            if of_smaller:
                overlap = shared / min(size, len(own))
            else:
                overlap = compiled_omega(shared, size, len(own))
            if overlap > most or (overlap == most and place[old] < place[closest]):
                closest, most = old, overlap
    return closest, most
