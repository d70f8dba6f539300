"""Step 4: which candidates to report."""

import heapq

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import Graph, adjacency
from ppilib.detectors.overlaps import compiled_omega

LEAST_GAIN = 0.03  # A set with less is far below any cut, so it is not worth the time.
TAKEN = 0.9  # A set with this share of its members in better ones is a piece or a mix of those.


def without_near_copies(
    sets: sparse.csr_array, gains: np.ndarray, limit: float, gradual: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Take sets by falling gain; give their rows and what was left of their gains.

    A set taken with overlap ω = shared² / (size · size) takes the share ω / `limit` of the gain
    of those that remain, as they may stand for the same complex. If not `gradual`, it takes
    all of it from ω = `limit` on, and nothing below. A set needs members of its own.
    """
    rows = np.flatnonzero(gains > LEAST_GAIN)
    sets = sets[rows]
    left = _take_greedily(
        adjacency(sets), adjacency(sets.T.tocsr()), gains[rows], float(limit), gradual
    )
    order = np.argsort(-left, kind="stable")[: np.count_nonzero(left)]
    return rows[order], left[order]


@kernel
def _take_greedily(
    sets: Graph,
    by_protein: Graph,
    gains: np.ndarray,
    limit: float,
    gradual: bool,
) -> np.ndarray:
    (starts, members), (protein_starts, holders) = sets, by_protein
    taken, shared = np.zeros(len(gains)), np.zeros(len(gains))
    placed = np.zeros(len(protein_starts) - 1, np.int64)
    queue = [(-gains[number], number) for number in range(len(gains))]
    heapq.heapify(queue)
    while queue:
        promised, best = heapq.heappop(queue)
        if gains[best] <= LEAST_GAIN:
            continue
        if gains[best] < -promised:
            heapq.heappush(queue, (-gains[best], best))
            continue
        own = members[starts[best] : starts[best + 1]]
        n_placed = 0
        for member in own:
            n_placed += placed[member]
        if n_placed / len(own) >= TAKEN:
            continue
        taken[best] = gains[best]
        for member in own:
            placed[member] = 1
            for other in holders[protein_starts[member] : protein_starts[member + 1]]:
                shared[other] += 1
        for member in own:
            for other in holders[protein_starts[member] : protein_starts[member + 1]]:
                size = starts[other + 1] - starts[other]
                omega = compiled_omega(shared[other], len(own), size)
                if omega >= limit:
                    gains[other] = 0
                elif gradual:
                    gains[other] *= 1 - omega / limit
                shared[other] = 0
    return taken
