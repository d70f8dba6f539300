"""The test of one bait's preys between two conditions, allowing for how much bait came down."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import stdtr

from ppilib._numerics.statistics import moderated_variances, moments
from ppilib.scoring.background import log_of_seen

# Changes are tested against this margin, not against 0, as no normalisation is exact. It is the
# default of limma's `treat` (McCarthy and Smyth 2009).
MARGIN = np.log2(1.2)
# The median of fewer proteins would follow their own noise, not that of the run.
MIN_FOR_MEDIAN = 5
# Faint proteins are noisier, so variances are shrunk within bands of abundance.
MAX_BANDS, MIN_BAND = 8, 100
# So many partners are more than a complex or two. What moves them all is the pull-down itself:
# thin controls, or a bait whose own signal is no measure of its labelling.
CROWD = 50
# But a crowd that moves more than twofold against both bait and background has truly changed.
MAX_DRIFT = 1.0
# A protein that no run sees may have any amount at which all runs miss it more often than this.
SELDOM = 0.01


class _Side(NamedTuple):
    """Per protein, what the runs of one condition hold, in log2."""

    seen: np.ndarray
    mean: np.ndarray
    squares: np.ndarray
    logs: np.ndarray


class Contrast(NamedTuple):
    """The tests, and how far a crowd of partners has moved against the bait, in log2."""

    table: pd.DataFrame
    drift: float


def contrast(
    first: np.ndarray, second: np.ndarray, bound: np.ndarray, bait: int | None, is_counts: bool
) -> Contrast:
    """Test every protein's change from `second` to `first`, beyond what the bait explains.

    Args:
        first: Proteins by the runs of one condition, with 0 where not seen.
        second: The same proteins in the other condition.
        bound: For each protein, the share of its amount that is bound to the bait, in the
            condition that has more of it. The rest is background.
        bait: The bait's row. If None, the median of its partners stands in for it.
        is_counts: Whether the values are spectral counts.

    Returns:
        A table with a row per protein: `log2_fold_change`, `p`, `seen_a` and `seen_b`.
    """
    is_partner = bound > 0
    a, b = _side(first, is_partner), _side(second, is_partner)
    variance, freedom = _variances(a, b, is_counts)
    if bait is not None:  # Every test rests on the bait, so its noise is never shrunk.
        spread = (a.squares + b.squares)[bait] / max((a.seen + b.seen)[bait] - 2, 1)
        variance[bait] = np.maximum(variance[bait], spread)
    variance *= sum(1 / np.where(side.seen, side.seen, side.logs.shape[1]) for side in (a, b))
    difference = a.mean - b.mean

    if bait is None:
        anchors = is_partner & np.isfinite(difference)
        bait_shift = _median(difference[anchors], 0.0, least=1)
        # The variance of a median is π/2 times that of a mean.
        bait_variance = np.pi / 2 * _median(variance[anchors], 0.0, least=1) / max(anchors.sum(), 1)
        bait_freedom = np.inf
    else:
        bait_shift, bait_variance, bait_freedom = difference[bait], variance[bait], freedom[bait]
    loading = _median(difference[~is_partner], np.nan)
    crowd = _median(difference[is_partner], np.nan, least=CROWD)
    if np.isnan(loading):
        loading = bait_shift
    elif not min(bait_shift, loading) - MAX_DRIFT < crowd < max(bait_shift, loading) + MAX_DRIFT:
        crowd = np.nan

    # A protein that one condition never sees is at most at that condition's limit of detection.
    misses_a, misses_b = _misses(a), _misses(b)
    difference = np.where(a.seen, a.mean, _limit(*misses_a))
    difference -= np.where(b.seen, b.mean, _limit(*misses_b))
    # The bound share should follow the bait, and the rest the background. Or all of it may follow
    # the crowd, and only what neither explains is a change.
    way = np.where((b.seen == 0) | ((a.seen > 0) & (difference > 0)), 1, -1)
    mixed = -way * np.log2(bound * 2 ** (-way * bait_shift) + (1 - bound) * 2 ** (-way * loading))
    expected = np.clip(difference, np.fmin(mixed, crowd), np.fmax(mixed, crowd))
    change = np.clip(
        difference - expected, np.where(b.seen, -np.inf, 0), np.where(a.seen, np.inf, 0)
    )

    # The two errors add up, with Satterthwaite's degrees of freedom.
    # A crowd has next to no error.
    shared = bound**2 * bait_variance * np.isnan(crowd)
    freedom = (variance + shared) ** 2 / (variance**2 / freedom + shared**2 / bait_freedom)
    size, error = np.abs(change), np.sqrt(variance + shared)
    p = stdtr(freedom, (MARGIN - size) / error) + stdtr(freedom, (-MARGIN - size) / error)
    # An absence counts only as far as such a protein is seldom missed: one of its expected
    # amount, and one that is missed as often as this one is in the other condition.
    for here, there, chance in (
        (a, b, np.interp(b.mean + expected, *misses_a)),
        (b, a, np.interp(a.mean - expected, *misses_b)),
    ):
        flaky = np.where(there.seen > 1, np.isnan(there.logs).mean(axis=1), 1) ** here.logs.shape[1]
        p = np.where(here.seen, p, np.maximum(p, np.maximum(chance, flaky)))
    table = pd.DataFrame({"log2_fold_change": change, "p": p, "seen_a": a.seen, "seen_b": b.seen})
    return Contrast(table, crowd - bait_shift)


def _side(values: np.ndarray, is_partner: np.ndarray) -> _Side:
    """Level the replicates, the partners apart from the background, as yield and loading differ."""
    logs = log_of_seen(values[:, values.any(axis=0)])
    deviations = logs - logs.mean(axis=1, keepdims=True)
    loadings = [_median(run[~is_partner], 0.0) for run in deviations.T]
    yields = [
        _median(run[is_partner], loading, least=2)
        for run, loading in zip(deviations.T, loadings, strict=True)
    ]
    logs -= np.where(is_partner[:, None], yields, loadings)
    seen, mean, squares = moments(logs)
    # The median of a few partners has taken some of their own noise away with the run's.
    n_levellers = np.isfinite(deviations[is_partner, 0]).sum()
    squares[is_partner] *= n_levellers / (n_levellers - 1) if n_levellers > 1 else 1
    return _Side(seen, mean, squares, logs)


def _median(values: np.ndarray, otherwise: float, least: int = MIN_FOR_MEDIAN) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) >= least else otherwise


def _variances(a: _Side, b: _Side, is_counts: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each protein's moderated variance between replicates, and its degrees of freedom."""
    squares = a.squares + b.squares
    freedom = np.maximum(a.seen - 1, 0) + np.maximum(b.seen - 1, 0)
    level = np.fmax(a.mean, b.mean)
    tested = np.sort(level[freedom > 0])
    n_bands = min(MAX_BANDS, max(1, len(tested) // MIN_BAND))
    bands = np.digitize(level, tested[len(tested) * np.arange(1, n_bands) // n_bands])
    variance, degrees = np.empty(len(level)), np.empty(len(level))
    for band in np.unique(bands):
        rows = bands == band
        variance[rows], degrees[rows] = moderated_variances(squares[rows], freedom[rows])
    if is_counts and freedom.any():
        # Small counts often agree by luck, but they vary at least as Poisson's law says.
        counted = np.fmax(2**a.mean, 1), np.fmax(2**b.mean, 1)
        variance = np.fmax(variance, 2 / np.add(*counted) / np.log(2) ** 2)
        degrees = np.nan_to_num(degrees, nan=freedom.sum())
    return variance, degrees


def _misses(side: _Side) -> tuple[np.ndarray, np.ndarray]:
    """Rising levels, and the chance that every run misses a protein that is there at each.

    A run's misses are counted among the proteins that its replicates see, and smoothed so that
    they fall as the level rises. A lone run is taken to miss as many proteins at a level as it
    sees above it, since nothing better is known.
    """
    levels = np.sort(side.mean[side.seen > 0])
    n_runs = side.logs.shape[1]
    if n_runs == 1:
        return levels, np.linspace(1, 1 / len(levels), len(levels))
    chance = np.ones(len(levels))
    for run in range(n_runs):
        count, mean, _ = moments(np.delete(side.logs, run, axis=1))
        order = np.argsort(mean)[: np.count_nonzero(count)]
        missed = isotonic_regression(np.isnan(side.logs[order, run]), increasing=False).x
        chance *= np.maximum(np.interp(levels, mean[order], missed), 1 / (len(order) + 1))
    return levels, chance


def _limit(levels: np.ndarray, chance: np.ndarray) -> float:
    """The lowest level that is seldom missed, or else missed least."""
    return levels[np.argmax(chance <= max(SELDOM, chance[-1]))]
