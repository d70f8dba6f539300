"""Step 3: which candidates to report."""

import heapq

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import arrays

LEAST_GAIN = 0.03


def without_near_copies(
    sets: sparse.csr_array, gains: np.ndarray, limit: float, gradual: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Take sets by falling gain; give their rows and what was left of their gains.

    A set taken with overlap ω = shared² / (size · size) takes the share ω / `limit` of the gain
    of those that remain, as they may stand for the same complex. If not `gradual`, it takes
    all of it from ω = `limit` on, and nothing below.
    """
    rows = np.flatnonzero(gains > LEAST_GAIN)
    sets = sets[rows]
    by_protein = arrays(sparse.csr_array(sets.T))[:2]
    left = _take_greedily(*arrays(sets)[:2], *by_protein, gains[rows], float(limit), gradual)
    order = np.argsort(-left, kind="stable")[: np.count_nonzero(left)]
    return rows[order], left[order]


@kernel
def _take_greedily(
    starts: np.ndarray,
    members: np.ndarray,
    protein_starts: np.ndarray,
    holders: np.ndarray,
    gains: np.ndarray,
    limit: float,
    gradual: bool,
) -> np.ndarray:
    taken, shared = np.zeros(len(gains)), np.zeros(len(gains))
    queue = [(-gains[number], number) for number in range(len(gains))]
    heapq.heapify(queue)
    while queue:
        promised, best = heapq.heappop(queue)
        if gains[best] <= LEAST_GAIN:
            continue
        if gains[best] < -promised:
            heapq.heappush(queue, (-gains[best], best))
            continue
        taken[best], own = gains[best], members[starts[best] : starts[best + 1]]
        for member in own:
            for other in holders[protein_starts[member] : protein_starts[member + 1]]:
                shared[other] += 1
        for member in own:
            for other in holders[protein_starts[member] : protein_starts[member + 1]]:
                omega = shared[other] ** 2 / (len(own) * (starts[other + 1] - starts[other]))
                shared[other] = 0
                if omega >= limit:
                    gains[other] = 0
                elif gradual:
                    gains[other] *= 1 - omega / limit
    return taken
