"""Whether a pull-down holds more of a prey than chance would put there: the default's P values."""

import numpy as np
from scipy.special import stdtr

from ppilib._numerics.statistics import log_choose, moderated_variances
from ppilib.scoring.background import Contrast

# The test is of a rise beyond this, in log2. Cell lines and preparations differ by as much.
MARGIN = 0.5
# The variance of a log2 amount, where no replicates show it: runs that differ twofold.
ASSUMED_VARIANCE = 1.0
# Counts: the logarithm's Poisson variance peaks at about this count, and is held there below it.
PEAK_COUNT = 3
# Counts: the variance beyond Poisson's is measured on proteins with this many counts on both
# sides, if they have so many degrees of freedom, and is worth so many.
WELL_COUNTED, MIN_FREEDOM, PRIOR_FREEDOM = 4, 10, 20
# Twice the loading multiplies the odds of seeing a faint protein by about this.
ODDS_PER_DOUBLING = 4.0
# Decoys are few and the test of amounts makes false hits too, so each decoy counts this many
# times: more where the data choose a cut. Lower values broke the FDR on simulated tables.
CAUTION, CAUTION_FOR_ALL = 3, 2


def p_values(contrast: Contrast, is_counts: bool) -> np.ndarray:
    """One for each prey of the block. It is 1 unless most of the bait's runs saw the prey."""
    n_runs = len(contrast.block.runs)
    p = _test_amounts(contrast, is_counts)
    p[(2 * contrast.bait.seen <= n_runs) | (contrast.log2_fold_change <= 0)] = 1
    never_in_controls = contrast.control.seen == 0
    for seen in range(n_runs // 2 + 1, n_runs + 1):
        preys = np.flatnonzero(never_in_controls & (contrast.bait.seen == seen))
        if not len(preys):
            continue
        decoys, assumed = _decoys(contrast, preys, seen)
        by_chance = CAUTION * (decoys + assumed) * _per_decoy(contrast, seen, contrast.loading)
        if seen < n_runs:  # The patterns with gaps share one allowance.
            by_chance *= n_runs
        else:  # If chance explains few of them all, they all stand, however rich the runs are.
            in_all = CAUTION_FOR_ALL * decoys.max() + assumed.max()
            by_chance = np.minimum(
                by_chance, in_all * _per_decoy(contrast, seen, min(contrast.loading, 0))
            )
        # So many expected among all tests is what Benjamini and Hochberg make of a P value.
        chance = np.minimum(by_chance / len(p), 1)
        # Absence is enough against real controls, if every one of several runs saw the prey.
        suffices = seen == n_runs > 1 and not contrast.background.stands_in
        p[preys] = chance if suffices else np.maximum(chance, p[preys])
    return p


def _test_amounts(contrast: Contrast, is_counts: bool) -> np.ndarray:
    """A one-sided t test that the bait has more than the controls, the loading and the margin."""
    bait, control = contrast.bait, contrast.control
    n_runs, n_controls = len(contrast.block.runs), len(contrast.block.controls)
    freedom = bait.n - 1 + np.where(control.seen > 0, control.n - 1, 0)
    if is_counts:
        variance, freedom = _count_variances(contrast, freedom), freedom + PRIOR_FREEDOM
    else:
        variance, freedom = moderated_variances(bait.squares + control.squares, freedom)
        if np.isnan(variance).all():
            variance[:], freedom[:] = ASSUMED_VARIANCE, np.inf
    # A control that missed an intensity shows that it is low, which is worth half a measurement.
    error = np.sqrt(variance * (1 / bait.n + 2 / (control.n + n_controls)))
    reduced = bait.mean - contrast.loading - MARGIN
    above = np.flatnonzero(reduced > control.mean)
    t = (reduced - control.mean)[above] / error[above]
    # A background that comes and goes is far from normal. If several controls reach the bait's
    # amount, P is at least the chance that the bait's runs are all among those that do.
    rivals = (contrast.background.logs[contrast.block.preys[above]] >= reduced[above, None]).sum(1)
    luck = np.exp(log_choose(rivals + n_runs, n_runs) - log_choose(n_controls + n_runs, n_runs))
    p = np.ones(len(error))
    p[above] = np.maximum(stdtr(freedom[above], -t), luck * (rivals > 1))
    return p


def _count_variances(contrast: Contrast, freedom: np.ndarray) -> np.ndarray:
    """Each prey's own variance, but no less than counting and the typical background give."""

    def poisson(log_count: np.ndarray) -> np.ndarray:
        return 1 / np.maximum(np.exp2(log_count), PEAK_COUNT) / np.log(2) ** 2

    bait, control = contrast.bait, contrast.control
    own = (bait.squares + control.squares) / np.maximum(freedom, 1)
    well = (np.minimum(bait.mean, control.mean) >= np.log2(WELL_COUNTED)) & (freedom > 0)
    typical = ASSUMED_VARIANCE
    if freedom[well].sum() >= MIN_FREEDOM:
        counting = sum((side.n - 1)[well] * poisson(side.mean[well]) for side in (bait, control))
        chi2_median = (1 - 2 / (9 * freedom[well])) ** 3  # Wilson and Hilferty's formula.
        typical = max(np.median(own[well] / chi2_median - counting / freedom[well]), 0)
    # The background's variance applies as far as the prey is part of the background.
    in_background = control.seen / control.n
    return np.maximum(own, poisson((bait.mean + control.mean) / 2) + typical * in_background)


def _decoys(contrast: Contrast, preys: np.ndarray, seen: int) -> tuple[np.ndarray, np.ndarray]:
    """For preys seen in `seen` runs, all the bait's: how many decoys are at least as abundant.

    A decoy was seen in as many runs, some of them controls. Since the next decoy may just have
    been missed, one more is assumed. Above the most abundant one it fades: each control's
    chance of missing a protein is taken to halve as the amount doubles.
    """
    block, background = contrast.block, contrast.background
    times, total = background.side.seen.copy(), background.seen_total.copy()
    times[block.preys] += contrast.bait.seen
    total[block.preys] += contrast.seen_total
    decoys = np.sort(total[(times == seen) & (background.side.seen > 0)]) / seen
    amounts = contrast.seen_total[preys] / seen
    counted = len(decoys) - np.searchsorted(decoys, amounts - 1e-9)  # Ties count.
    last = decoys[-1] if len(decoys) else background.unseen[block.preys[preys]]
    return counted, np.exp2(-len(block.controls) * np.maximum(amounts - last, 0))


def _per_decoy(contrast: Contrast, seen: int, loading: float) -> float:
    """How often chance picks `seen` runs of the bait, for each time that it includes a control.

    With 3 runs, 3 controls and equal loading, that is 1 way against 19.
    """
    n_runs, n_controls = len(contrast.block.runs), len(contrast.block.controls)
    in_controls = np.arange(min(seen, n_controls) + 1)
    ways = log_choose(n_runs, seen - in_controls) + log_choose(n_controls, in_controls)
    ways -= in_controls * loading * np.log(ODDS_PER_DOUBLING)
    return np.exp(ways[0] - np.logaddexp.reduce(ways[1:]))
