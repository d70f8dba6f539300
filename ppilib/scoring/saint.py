"""SAINTexpress 3.6.3 (Teo et al. 2014, J Proteomics 100:37), for counts and for intensities.

Each run of a prey is either true or background. The controls fix both densities, and only the
prior odds of being true are fitted. The constants are the program's own.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln, logit

from ppilib._numerics.statistics import moments
from ppilib.errors import InputError, check_range
from ppilib.measurements import Measurements
from ppilib.scoring.background import log_of_seen
from ppilib.scoring.blocks import MAX_FDR, Block, by_controls, empty_columns

# A pair is left out of its own BFDR, so the best pair has 0 even if its AvgP prints as 0.00.
MIN_CHANCE = 0.005
# Fitting the prior: the most rounds, the gain in likelihood that ends it, and its bound.
ROUNDS, TOLERANCE, MAX_LOG_ODDS = 15, 0.001, 15
# Counts: the least mean of a background, and the dispersion where none is measured.
MIN_MEAN, DISPERSION = 0.1, 0.1
# A true count is this many times the background. One that is twice as large starts as true.
TRUE_FOLD, STARTING_FOLD = 5, 2
# Standardised log intensities: the least step up to a true one, and the step that starts as true.
MIN_STEP, STARTING_STEP = np.log(4), np.log(5)
# A value further out than this many standard deviations counts as this far.
MAX_DEVIATIONS = 5


class Evidence(NamedTuple):
    """What each run (column) says of each prey (row) of one pull-down."""

    log_ratio: np.ndarray  # Of the true density to the background's.
    starts_true: np.ndarray
    possible: np.ndarray  # Elsewhere the probability is 0, whatever the ratio.
    log2_fold_change: np.ndarray | None = None


def saint(
    measured: Measurements,
    blocks: list[Block],
    *,
    top_controls: int = 100,
    top_replicates: int = 100,
) -> dict[str, np.ndarray]:
    """AvgP, a pair's mean probability of being true, and the Bayesian FDR that follows from it.

    Pull-downs with different controls are fitted apart, as separate runs of the program would.
    """
    check_range("top_controls", top_controls, 1, whole=True)
    check_range("top_replicates", top_replicates, 1, whole=True)
    columns = empty_columns(blocks, "score", "fdr", "log_odds")
    if measured.is_counts:
        columns |= empty_columns(blocks, "log2_fold_change")
    for runs, served in by_controls(blocks).items():
        controls = measured.values[:, runs]
        evidence = list(
            _count_evidence(measured.values, served, controls, top_controls)
            if measured.is_counts
            else _intensity_evidence(measured.values, served, controls)
        )
        prior = _prior_log_odds(evidence, [one.preys != one.bait_row for one in served])
        for block, cells in zip(served, evidence, strict=True):
            chances = expit(prior + cells.log_ratio) * cells.possible
            columns["score"][block.rows] = np.sort(chances)[:, -top_replicates:].mean(axis=1)
            columns["log_odds"][block.rows] = prior + cells.log_ratio.min(axis=1)
            if measured.is_counts:
                columns["log2_fold_change"][block.rows] = cells.log2_fold_change
        del evidence
        rows = np.r_[tuple(block.rows for block in served)]
        columns["fdr"][rows] = _bayesian_fdr(columns["score"][rows])
    # Users cut the printed BFDR, so the same decimals give the same list.
    columns["fdr"] = columns["fdr"].round(2 if measured.is_counts else 3)
    return columns | {"hit": (columns["fdr"] <= MAX_FDR) & (columns["score"] >= MIN_CHANCE)}


def _without_bait(values: np.ndarray, block: Block) -> np.ndarray:
    return block.quantities(values) * (block.preys != block.bait_row)[:, None]


def _count_evidence(
    values: np.ndarray, blocks: list[Block], controls: np.ndarray, top_controls: int
) -> Iterator[Evidence]:
    controls = np.floor(controls)
    largest = np.sort(controls, axis=1)[:, -top_controls:]
    mean = largest.mean(axis=1)
    # A variance often equals the mean, and rounding then decides: add in the program's order.
    variance = sum((column - mean) ** 2 for column in largest.T) / max(largest.shape[1] - 1, 1)
    mean = np.maximum(mean, MIN_MEAN)
    dispersion = np.where(
        variance > mean, 1 - np.sqrt(mean / np.maximum(variance, mean)), DISPERSION
    )
    too_few = np.maximum(np.floor(controls.mean(axis=1)), 1)
    for block in blocks:
        counts, preys = np.floor(_without_bait(values, block)), block.preys[:, None]
        low = mean[preys]
        high = low + (TRUE_FOLD * low - low)  # Rounds as the program does.
        true = _log_poisson(np.floor(np.minimum(counts, high)), high, DISPERSION)
        background = _log_poisson(np.floor(np.maximum(counts, low)), low, dispersion[preys])
        fold_change = block.quantities(values).mean(axis=1) / low[:, 0]
        yield Evidence(
            true - background,
            counts > STARTING_FOLD * low,
            counts > too_few[preys],
            np.log2(fold_change),
        )


def _log_poisson(k: np.ndarray, mean: np.ndarray, dispersion: np.ndarray | float) -> np.ndarray:
    """The log density of the generalised Poisson distribution."""
    rate = mean * (1 - dispersion)
    shifted = rate + k * dispersion
    return np.log(rate) + (k - 1) * np.log(shifted) - shifted - gammaln(k + 1)


def _intensity_evidence(
    values: np.ndarray, blocks: list[Block], controls: np.ndarray
) -> Iterator[Evidence]:
    """All in standardised logarithms, with NaN for what was not seen."""
    everything = [controls, *(block.quantities(values) for block in blocks)]
    seen = np.concatenate([np.log2(part[part > 0]) for part in everything])
    centre, spread = seen.mean(), seen.std(ddof=1)
    del everything, seen
    fill, low, low_sd, min_sd = _intensity_background((log_of_seen(controls) - centre) / spread)
    tests = [(log_of_seen(_without_bait(values, block)) - centre) / spread for block in blocks]

    # Per protein: the count, sum and sum of squares of its steps above the background.
    above, far_above = np.zeros((2, 3, len(low)))
    for block, test in zip(blocks, tests, strict=True):
        steps = test - low[block.preys, None]
        for sums, chosen in ((above, steps > 0), (far_above, steps > STARTING_STEP)):
            kept = np.where(chosen, steps, 0)
            sums[:, block.preys] += [part.sum(axis=1) for part in (chosen, kept, kept**2)]
    high = low + np.maximum(above[1] / np.maximum(above[0], 1), MIN_STEP)
    count, total, squares = far_above
    variance = (squares - total**2 / np.maximum(count, 1)) / np.maximum(count - 1, 1)
    high_sd = np.sqrt(np.maximum(np.where(count > 1, variance, low_sd**2), min_sd**2))

    for block, test in zip(blocks, tests, strict=True):
        preys, filled = block.preys[:, None], np.nan_to_num(test, nan=fill)
        true = _log_normal(np.minimum(filled - high[preys], 0), high_sd[preys])
        background = _log_normal(np.maximum(filled - low[preys], 0), low_sd[preys])
        yield Evidence(true - background, test > low[preys] + STARTING_STEP, ~np.isnan(test))


def _intensity_background(controls: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, float]:
    """What stands for a missing value, each protein's mean and SD, and the least SD."""
    count, mean, squares = moments(controls)
    sd = np.sqrt(squares / np.maximum(count, 1))
    complete = count == controls.shape[1]
    varying = complete & (sd > 0)
    if varying.sum() < 2:
        raise InputError(
            "SAINT needs two or more controls for intensities, and proteins that all of them saw. "
            "Use the default method."
        )
    patchy = controls[~complete & (count > 0)]
    fill = np.nanmean(patchy) if patchy.size else np.nanmin(controls)
    min_sd = np.sort(sd[varying])[varying.sum() // 2]
    trend = np.polyfit(mean[varying], np.log(sd[varying]), 1)
    sd = np.select([count == 0, count <= 2], [min_sd, np.exp(np.polyval(trend, mean))], sd)
    return fill, np.where(count > 0, mean, fill), np.maximum(sd, min_sd), min_sd


def _log_normal(deviation: np.ndarray, sd: np.ndarray) -> np.ndarray:
    return -0.5 * np.minimum(np.abs(deviation) / sd, MAX_DEVIATIONS) ** 2 - np.log(sd)


def _prior_log_odds(evidence: list[Evidence], counted: list[np.ndarray]) -> float:
    """Call each run true or not, set the prior to the share of true ones, and repeat."""
    pairs = sum(map(np.count_nonzero, counted))

    def tally(calls: Iterator[np.ndarray]) -> tuple[float, float]:
        """The number of true runs and their summed log ratios. A pair's runs weigh 1 in all."""
        true, ratios = 0.0, 0.0
        for cells, rows, call in zip(evidence, counted, calls, strict=True):
            called = call & rows[:, None]
            true += np.count_nonzero(called) / called.shape[1]
            ratios += (cells.log_ratio * called).sum() / called.shape[1]
        return true, ratios

    def likelihood(prior: float, true: float, ratios: float) -> float:
        return prior * true + ratios - pairs * np.logaddexp(0, prior)

    prior = 0.0
    previous = likelihood(prior, *tally(cells.starts_true for cells in evidence))
    for _ in range(ROUNDS):
        true, ratios = tally(cells.log_ratio > -prior for cells in evidence)
        prior = np.clip(logit(true / max(pairs, 1)), -MAX_LOG_ODDS, MAX_LOG_ODDS)
        current = likelihood(prior, true, ratios)
        if 0 <= current - previous < np.log1p(TOLERANCE):
            break
        previous = current
    return prior


def _bayesian_fdr(chances: np.ndarray) -> np.ndarray:
    """1 minus the mean of all strictly higher probabilities, or 0 if there is none."""
    negated, position, ties = np.unique(-chances, return_inverse=True, return_counts=True)
    false = np.cumsum((1 + negated) * ties) / np.cumsum(ties)
    return np.r_[0, false][position]
