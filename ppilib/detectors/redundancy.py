"""Choosing among candidate clusters that overlap."""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib.detectors.graph import Graph, adjacency, in_turn


def best_first(sets: sparse.csr_array, scores: np.ndarray, limit: float) -> sparse.csr_array:
    """Accept rows by falling score, unless one shares `limit` of the smaller with an earlier one.

    Scores that differ only by rounding keep their order.
    """
    order = np.argsort(-scores.astype(np.float32), kind="stable")
    return survivors(sets[order], -np.arange(len(order), dtype=float), limit, of_smaller=True)


def survivors(
    sets: sparse.csr_array, scores: np.ndarray, limit: float, *, of_smaller: bool
) -> sparse.csr_array:
    """Let each row in turn challenge the kept row that it overlaps most, if that reaches `limit`.

    The challenger takes its seat unless it scores less; a row without a rival gets a new seat.
    Overlap is |A & B| / min(|A|, |B|) if `of_smaller`, else |A & B|² / (|A| |B|).
    """
    graph, holders = adjacency(sets), adjacency(sets.T.tocsr())
    stops, seat, shared = holders[0][:-1].copy(), np.full(len(scores), -1), np.zeros(len(scores))
    for turns in in_turn(np.arange(len(scores)), 2048, "Removing overlaps"):
        _challenge(graph, holders, stops, seat, shared, turns, scores, float(limit), of_smaller)
    return sets[np.flatnonzero(seat >= 0)]


@kernel
def _challenge(
    sets: Graph,
    holders: Graph,
    stops: np.ndarray,
    seat: np.ndarray,
    shared: np.ndarray,
    turns: np.ndarray,
    scores: np.ndarray,
    limit: float,
    of_smaller: bool,
) -> None:
    """Each protein's list in `holders`, up to `stops`, has the sets that ever had a seat."""
    starts, members = sets
    for new in turns:
        own = members[starts[new] : starts[new + 1]]
        for protein in own:
            for old in holders[1][holders[0][protein] : stops[protein]]:
                shared[old] += 1
        rival, most = -1, 0.0
        for protein in own:
            for old in holders[1][holders[0][protein] : stops[protein]]:
                count, size, shared[old] = shared[old], starts[old + 1] - starts[old], 0
                if count == 0 or seat[old] < 0:
                    continue
                overlap = (
                    count / min(size, len(own)) if of_smaller else count**2 / (size * len(own))
                )
                if overlap > most or (overlap == most and seat[old] < seat[rival]):
                    rival, most = old, overlap
        if rival < 0 or most < limit:
            seat[new] = new
        elif scores[new] >= scores[rival]:
            seat[new], seat[rival] = seat[rival], -1
        else:
            continue
        for protein in own:
            holders[1][stops[protein]] = new
            stops[protein] += 1
