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
# A number of chance cases is doubled where it was counted above a cut that the data chose.
CAUTION = 2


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
        by_chance = _absences_by_chance(contrast, preys, seen)
        if seen == n_runs:  # Taking them all chooses no cut.
            by_chance = np.minimum(CAUTION * by_chance, by_chance.max())
        else:  # The patterns with gaps share one allowance.
            by_chance *= CAUTION * n_runs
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


def _absences_by_chance(contrast: Contrast, preys: np.ndarray, seen: int) -> np.ndarray:
    """How many proteins, as abundant as each prey or more, chance would keep out of all controls.

    The preys were seen in `seen` runs, all of them the bait's. The decoys were seen in as many,
    some of them controls. Chance picks any runs alike, so the decoys tell how often it picks
    only the bait's: for 3 runs and 3 controls, once for every 19 decoys.
    """
    block, background = contrast.block, contrast.background
    n_runs, n_controls = len(block.runs), len(block.controls)
    times, total = background.side.seen.copy(), background.seen_total.copy()
    times[block.preys] += contrast.bait.seen
    total[block.preys] += contrast.seen_total
    decoys = np.sort(total[(times == seen) & (background.side.seen > 0)]) / seen
    amounts = contrast.seen_total[preys] / seen
    as_abundant = len(decoys) - np.searchsorted(decoys, amounts - 1e-9)  # Ties count.
    # One more decoy is assumed. Past the last, a control's chance to miss halves per doubling.
    last = decoys[-1] if len(decoys) else background.unseen[block.preys[preys]]
    assumed = np.exp2(-n_controls * np.maximum(amounts - last, 0))

    # A pull-down that is truly richer does hold more proteins, which is not chance.
    odds = 1 if contrast.richer else ODDS_PER_DOUBLING**contrast.loading
    in_controls = np.arange(min(seen, n_controls) + 1)
    ways = log_choose(n_runs, seen - in_controls) + log_choose(n_controls, in_controls)
    ways -= in_controls * np.log(odds)
    return (as_abundant + assumed) * np.exp(ways[0] - np.logaddexp.reduce(ways[1:]))
