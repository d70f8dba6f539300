"""Statistics that several parts of the package share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln


def log_overlap_chance(shared: ArrayLike, a: ArrayLike, b: ArrayLike, total: float) -> np.ndarray:
    """ln P(X ≥ shared), where random sets of a and of b out of `total` items share X.

    This is the hypergeometric tail. It is summed in logarithms, as it can be too small for a
    float, and unlike SciPy's it takes no longer for a larger total.
    """

    def log_choose(n: np.ndarray | float, k: np.ndarray) -> np.ndarray:
        return -np.log1p(n) - betaln(n - k + 1, k + 1)

    small, large = np.minimum(a, b).astype(float), np.maximum(a, b).astype(float)
    k = np.maximum(shared, small + large - total)
    tail, active = np.full(len(k), -np.inf), np.arange(len(k))
    while len(active):
        x, y, z = large[active], small[active], k[active]
        term = log_choose(x, z) + log_choose(total - x, y - z) - log_choose(total, y)
        tail[active] = np.logaddexp(tail[active], term)
        k[active] += 1
        active = active[(z < y) & (term > tail[active] - 35)]
    return np.minimum(tail, 0)
