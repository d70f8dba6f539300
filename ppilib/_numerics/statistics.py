"""Statistics that several parts of the package share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, digamma, polygamma, stdtr

# A variance of 0 has no logarithm, so limma raises it to this share of the median variance.
SMALLEST_VARIANCE = 1e-5
# A prior worth this many degrees of freedom is as good as certain.
CERTAIN = 1e6


class ModeratedTest(NamedTuple):
    """Per row: a difference of means, its standard error, and that error's degrees of freedom."""

    difference: np.ndarray
    error: np.ndarray
    freedom: np.ndarray

    @property
    def t(self) -> np.ndarray:
        return self.difference / self.error

    @property
    def p(self) -> np.ndarray:
        """The two-sided P value."""
        return 2 * stdtr(self.freedom, -np.abs(self.t))


def moderated_test(first: np.ndarray, second: np.ndarray) -> ModeratedTest:
    """limma's moderated t test of `first` minus `second` (Smyth 2004).

    Both have a row per protein and a column per sample, and hold logarithms. NaN is left out.
    A row with no value on one side gets NaN, and so do all rows if none has a replicate.
    """
    (n1, mean1, squares1), (n2, mean2, squares2) = moments(first), moments(second)
    freedom = np.maximum(n1 - 1, 0) + np.maximum(n2 - 1, 0)
    variance, freedom = moderated_variances(squares1 + squares2, freedom)
    with np.errstate(divide="ignore"):
        return ModeratedTest(mean1 - mean2, np.sqrt(variance * (1 / n1 + 1 / n2)), freedom)


def moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per row, without NaN: the number of values, their mean, and their squared deviations."""
    count = np.isfinite(values).sum(axis=1)
    with np.errstate(invalid="ignore"):
        mean = np.nansum(values, axis=1) / count
    return count, mean, np.nansum((values - mean[:, None]) ** 2, axis=1)


def moderated_variances(squares: np.ndarray, freedom: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shrink each variance, `squares / freedom`, towards what all of them suggest.

    The true variances are taken to follow a scaled inverse chi-squared law, fitted to the mean
    and the spread of the logarithms of the measured ones. Gives the shrunken variances and their
    degrees of freedom, which are NaN if no row varies. `freedom` holds whole numbers.
    """
    if not squares.any():
        return np.full(len(squares), np.nan), np.full(len(squares), np.nan)
    varies = freedom > 0
    measured = squares[varies] / freedom[varies]
    # The gamma functions are slow, and few degrees of freedom occur.
    halves, kind = np.arange(1, freedom.max() + 1) / 2, freedom[varies].astype(int) - 1
    measured = np.maximum(measured, SMALLEST_VARIANCE * (np.median(measured) or 1))
    logs = np.log(measured) - (digamma(halves) - np.log(halves))[kind]
    excess = logs.var(ddof=1) - polygamma(1, halves)[kind].mean() if len(logs) > 1 else 0
    if excess > 2 / CERTAIN:
        prior_freedom = 2 * _inverse_trigamma(excess)
        prior = np.exp(logs.mean() + digamma(prior_freedom / 2)) / (prior_freedom / 2)
    else:  # The variances differ no more than chance makes them.
        prior_freedom, prior = CERTAIN, measured.mean()
    total = freedom + prior_freedom
    return (squares + prior_freedom * prior) / total, np.minimum(total, freedom.sum())


def _inverse_trigamma(value: float) -> float:
    """Newton's method on 1 / trigamma, which is nearly a straight line."""
    x, step = 0.5 + 1 / value, np.inf
    while abs(step) > 1e-8 * x:
        trigamma = polygamma(1, x)
        step = trigamma * (1 - trigamma / value) / polygamma(2, x)
        x += step
    return float(x)


def false_discovery_rates(p: np.ndarray, tests: int | None = None) -> np.ndarray:
    """Benjamini and Hochberg's adjusted P values. NaN is no test, and stays NaN.

    `tests` is the number of tests, if `p` leaves out some whose P value is 1.
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * (tests or len(order)) / np.arange(1, len(order) + 1)
    rates = np.full(len(p), np.nan)
    rates[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return rates


def log_choose(n: np.ndarray | float, k: np.ndarray | float) -> np.ndarray:
    """ln of the number of ways to choose k of n, for k from 0 to n."""
    return -np.log1p(n) - betaln(n - k + 1, k + 1)


def log_overlap_chance(shared: ArrayLike, a: ArrayLike, b: ArrayLike, total: float) -> np.ndarray:
    """ln P(X ≥ shared), where random sets of a and of b out of `total` items share X.

    This is the hypergeometric tail. It is summed in logarithms, as it can be too small for a
    float, and unlike SciPy's it takes no longer for a larger total.
    """
    small, large = np.minimum(a, b).astype(float), np.maximum(a, b).astype(float)
    k = np.maximum(shared, small + large - total)
    term = log_choose(large, k) + log_choose(total - large, small - k) - log_choose(total, small)
    tail, active = term.copy(), np.flatnonzero(k < small)
    while len(active):
        x, y, z = large[active], small[active], k[active]
        term[active] += np.log((x - z) * (y - z) / ((z + 1) * (total - x - y + z + 1)))
        tail[active] = np.logaddexp(tail[active], term[active])
        k[active] += 1
        active = active[(z + 1 < y) & (term[active] > tail[active] - 35)]
    return np.minimum(tail, 0)
