"""Step 3: candidate complexes, from a tree and from greedy growth.

Sets of proteins are the rows of a 0/1 sparse matrix with a column per protein.
"""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.linkage import branches
from ppilib._numerics.sparse import arrays

WEAKEST_LINK = 0.05  # Nothing joins at a lower mean probability.
LARGEST_BRANCH = 1_000  # Several times a spliceosome. It bounds the time.
LARGEST_GROWN = 30  # Growth is there to find overlaps, and the tree finds larger sets.
STEP_DOWN = 0.85  # Growth notes its set when the next protein fits this much worse than the last.


def propose(probability: sparse.csr_array) -> sparse.csr_array:
    """Every branch of the average-linkage tree, and every grown set: two or more proteins each."""
    both = [branches(probability, WEAKEST_LINK, LARGEST_BRANCH), grown(probability)]
    return distinct(sparse.vstack(both, format="csr"))


def grown(probability: sparse.csr_array) -> sparse.csr_array:
    """From each protein, add the best-linked outsider again and again. These sets overlap."""
    rows, size = arrays(probability), probability.shape[0]
    parts = in_chunks(lambda a, b: _as_sets(size, *_grown(*rows, a, b)), size, 2_000, "growing")
    return sparse.vstack(parts, format="csr")


def distinct(sets: sparse.csr_array) -> sparse.csr_array:
    """The sets without repeats, in their order."""
    tokens = np.random.default_rng(0).integers(0, 2**54, sets.shape[1])
    return sets[np.sort(np.unique(sets.astype(np.int64) @ tokens, return_index=True)[1])]


def _as_sets(n_proteins: int, starts: np.ndarray, members: np.ndarray) -> sparse.csr_array:
    shape = (len(starts) - 1, n_proteins)
    return sparse.csr_array((np.ones(starts[-1]), members, starts), shape=shape)


@kernel
def _grown(
    starts: np.ndarray, partners: np.ndarray, values: np.ndarray, start: int, stop: int
) -> tuple[np.ndarray, np.ndarray]:
    n = len(starts) - 1
    seed_of, met, totals = np.full(n, -1), np.full(n, 0), np.zeros(n)
    current = np.full(LARGEST_GROWN, 0)
    ends, members = [0], [0][:0]
    for seed in range(start, stop):
        newcomer, n_met, last_link = seed, 0, 0.0
        for size in range(1, LARGEST_GROWN + 1):
            current[size - 1], seed_of[newcomer] = newcomer, seed
            for at in range(starts[newcomer], starts[newcomer + 1]):
                if totals[partners[at]] == 0:
                    met[n_met] = partners[at]
                    n_met += 1
                totals[partners[at]] += values[at]
            newcomer, best = -1, 0.0
            for other in met[:n_met]:
                better = totals[other] > best or (totals[other] == best and other < newcomer)
                if better and seed_of[other] != seed:
                    newcomer, best = other, float(totals[other])
            link = best / size
            if link < STEP_DOWN * last_link:
                for member in current[:size]:
                    members.append(member)
                ends.append(len(members))
            if link < WEAKEST_LINK:
                break
            last_link = link
        for other in met[:n_met]:
            totals[other] = 0
    return np.array(ends), np.array(members)
