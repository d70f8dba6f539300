"""The pairs that cocomplex considers, and arithmetic on them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import entries, row_products

Features = dict[str, np.ndarray]
TINY = 1e-9  # Added to what may be 0 before dividing by it.


@dataclass(frozen=True)
class Pairs:
    """Pairs of positions, sorted by the first, which is the protein with more neighbours."""

    n_proteins: int
    first: np.ndarray
    second: np.ndarray
    proposed: np.ndarray  # False for a pair that is here only because a user asked about it.

    @classmethod
    def distinct(cls, proposed: np.ndarray, asked: np.ndarray | None, degree: np.ndarray) -> Pairs:
        """Each pair once, from two rows of positions that may repeat it either way round."""
        size = len(degree)

        def keys(pairs: np.ndarray) -> np.ndarray:
            i, j = pairs.astype(np.int64)
            swap = (degree[i] < degree[j]) | ((degree[i] == degree[j]) & (i > j))
            ordered = np.sort(np.where(swap, j * size + i, i * size + j))
            return ordered[np.diff(ordered, prepend=-1) > 0]

        own = keys(proposed)
        every = own if asked is None else np.union1d(own, keys(asked))
        first, second = (side.astype(np.int32) for side in np.divmod(every, max(size, 1)))
        is_own = np.ones(len(own), bool) if asked is None else np.isin(every, own)
        return cls(size, first, second, is_own)

    def of(self, matrix: sparse.csr_array) -> np.ndarray:
        """Each pair's entry in a matrix of proteins by proteins."""
        return entries(matrix, self.first, self.second)

    def products(self, rows: sparse.csr_array) -> np.ndarray:
        """The product of the two proteins' rows."""
        return row_products(rows, self.first, self.second)[0]

    def best_product(self, rows: sparse.csr_array) -> np.ndarray:
        """The largest term of that product."""
        return row_products(rows, self.first, self.second)[1]

    def sides(self, name: str, values: np.ndarray) -> Features:
        """The lower and the higher of the two proteins' values."""
        a, b = values[self.first], values[self.second]
        return {f"{name}_low": np.minimum(a, b), f"{name}_high": np.maximum(a, b)}

    def against_best(self, name: str, values: np.ndarray) -> Features:
        """Each pair's value as a share of the best that either protein has with any partner."""
        best = _best(self.n_proteins, self.first, self.second, values * self.proposed)
        return {key: values / top for key, top in self.sides(f"{name}_to_best", best).items()}


@kernel
def _best(n_proteins: int, first: np.ndarray, second: np.ndarray, values: np.ndarray) -> np.ndarray:
    best = np.full(n_proteins, TINY)
    for pair in range(len(values)):
        best[first[pair]] = max(best[first[pair]], values[pair])
        best[second[pair]] = max(best[second[pair]], values[pair])
    return best
