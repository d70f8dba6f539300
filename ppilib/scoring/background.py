"""A pull-down beside its controls: amounts in log2, what was not seen, and how much was loaded."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib._numerics.statistics import moments
from ppilib.measurements import Measurements
from ppilib.scoring.blocks import Block, by_controls

# The faintest intensities that were seen show the limit of detection.
LIMIT_QUANTILE = 0.01
# A run's loading is a median over the background, which means little with fewer proteins.
MIN_BACKGROUND = 10
# Loading may explain a twofold difference, or more if replicates differ by so many errors.
USUAL_LOADING, LOADING_ERRORS = 1.0, 3
# A stand-in that holds ten times what three quarters of them hold has pulled that prey down.
STAND_IN_QUANTILE, STAND_IN_STEP = 0.75, np.log2(10)


class Side(NamedTuple):
    """What the runs of a bait, or of its controls, say of each protein. Amounts are in log2.

    `n`, `mean` and `squares` are the moments of the measurements. A count of 0 is one, and
    an intensity that is missing is none.
    """

    seen: np.ndarray
    n: np.ndarray
    mean: np.ndarray
    squares: np.ndarray
    level: np.ndarray  # The amount for a fold change, which needs one even if nothing was seen.

    def of(self, proteins: np.ndarray) -> "Side":
        return Side(*(column[proteins] for column in self))


class Background(NamedTuple):
    """A set of controls, for all proteins."""

    logs: np.ndarray  # Proteins by runs, brought to one loading. NaN where not seen.
    side: Side
    seen_total: np.ndarray  # The sum of each row of `logs`.
    usual: np.ndarray  # The amount of the proteins that most controls saw; NaN for the others.
    loadings: np.ndarray
    unseen: np.ndarray  # What stands for a value that was not seen.
    stands_in: bool


class Contrast(NamedTuple):
    """A pull-down against its controls. `bait` and `control` are for the block's preys."""

    block: Block
    bait: Side
    control: Side
    seen_total: np.ndarray  # Each prey's log amounts in the bait's runs, summed.
    background: Background
    loading: float  # How much of the difference in background is put down to loading.

    @property
    def log2_fold_change(self) -> np.ndarray:
        return self.bait.level - self.control.level


def contrasts(measured: Measurements, blocks: list[Block]) -> Iterator[Contrast]:
    """Each block that has controls, in no fixed order."""
    unseen = np.log2(_limits_of_detection(measured) / 2)
    for runs, served in by_controls(blocks).items():
        if runs:
            background = _background(measured, runs, unseen)
            yield from (_contrast(measured, block, background) for block in served)


def _limits_of_detection(measured: Measurements) -> np.ndarray:
    """One count or a faint intensity, or less for a protein that was seen at less."""
    values, seen = measured.values, measured.values > 0
    limit = 1.0
    if not measured.is_counts:
        limit = np.quantile(values[seen], LIMIT_QUANTILE, overwrite_input=True)
    return values.min(axis=1, where=seen, initial=limit)


def _background(measured: Measurements, runs: tuple[int, ...], unseen: np.ndarray) -> Background:
    logs = log_of_seen(measured.values[:, runs])
    seen, mean, _ = moments(logs)
    usual = np.where(2 * seen > len(runs), mean, np.nan)
    loadings = _loadings(logs, usual)
    logs -= loadings - loadings.mean()
    design = measured.design.iloc[list(runs)]
    stands_in = not design["control"].any()
    partners = _partners(logs, unseen, design) if stands_in else np.zeros_like(logs, bool)
    logs[partners] = np.nan
    side = _side(logs, unseen, measured.is_counts, partners)
    return Background(logs, side, np.nansum(logs, axis=1), usual, loadings, unseen, stands_in)


def _partners(logs: np.ndarray, unseen: np.ndarray, design: pd.DataFrame) -> np.ndarray:
    """Where a stand-in has pulled a protein down, in most of its runs. That is no background."""
    filled = np.fmax(logs, unseen[:, None])
    common = np.quantile(filled, STAND_IN_QUANTILE, axis=1, method="lower", keepdims=True)
    high = filled > common + STAND_IN_STEP
    for runs in design.groupby(["bait", "condition"]).indices.values():
        high[:, runs] = high[:, runs].mean(axis=1, keepdims=True) > 0.5
    return high


def _contrast(measured: Measurements, block: Block, background: Background) -> Contrast:
    logs = log_of_seen(block.quantities(measured.values))
    ours, theirs = _loadings(logs, background.usual[block.preys]), background.loadings
    logs -= ours - ours.mean()
    n, m = len(ours), len(theirs)
    variance = (n * ours.var() + m * theirs.var()) / max(n + m - 2, 1)
    most = max(USUAL_LOADING, LOADING_ERRORS * np.sqrt(variance * (1 / n + 1 / m)))
    return Contrast(
        block,
        _side(logs, background.unseen[block.preys], measured.is_counts),
        background.side.of(block.preys),
        np.nansum(logs, axis=1),
        background,
        loading=np.clip(ours.mean() - theirs.mean(), -most, most),
    )


def log_of_seen(quantities: np.ndarray) -> np.ndarray:
    """log2, and NaN for what was not seen."""
    return np.log2(np.where(quantities > 0, quantities, np.nan))


def _loadings(logs: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """How far each run's background lies above the usual one."""
    loadings = np.zeros(logs.shape[1])
    for run, steps in enumerate(np.sort(logs.T - usual)):  # NaN goes last. Quicker than nanmedian.
        if (count := np.searchsorted(steps, np.inf)) >= MIN_BACKGROUND:
            loadings[run] = (steps[(count - 1) // 2] + steps[count // 2]) / 2
    return loadings


def _side(
    logs: np.ndarray, unseen: np.ndarray, is_counts: bool, left_out: np.ndarray | None = None
) -> Side:
    filled = np.fmax(logs, unseen[:, None])
    if left_out is not None:
        filled[left_out] = np.nan
    count, mean, squares = moments(filled if is_counts else logs)
    if is_counts:
        return Side(np.isfinite(logs).sum(axis=1), count, mean, squares, mean)
    # A gap among intensities that most runs saw is an accident. Otherwise the protein is faint.
    runs = logs.shape[1] - (0 if left_out is None else left_out.sum(axis=1))
    level = np.where(2 * count > runs, mean, np.nansum(filled, axis=1) / runs)
    return Side(count, count, np.where(count > 0, mean, unseen), squares, level)
