"""CompPASS (Sowa et al. 2009, Cell 138:389), as the R package cRomppass computes it."""

import numpy as np
from scipy.special import entr

from ppilib.measurements import Measurements
from ppilib.scoring.blocks import Block, empty_columns

# WD is divided by this quantile of itself, and a hit has at least 1: the top 2% of any table.
WD_QUANTILE = 0.98


def comppass(measured: Measurements, blocks: list[Block]) -> dict[str, np.ndarray]:
    """WD = √(x · (K / f · sd / mean)^p), which is high for a prey that few pull-downs hold.

    x is the prey's mean quantity and p the number of replicates that saw it. f of the K
    pull-downs hold it, and its mean and sd are taken over them all, but for its own as a bait.
    """
    averages = [block.quantities(measured.values).mean(axis=1) for block in blocks]
    frequency, mean, sd = _across_blocks(len(measured.proteins), blocks, averages)
    columns = empty_columns(blocks, "score", "z", "entropy")
    for block, average in zip(blocks, averages, strict=True):
        preys, quantities = block.preys, block.quantities(measured.values)
        weight = len(blocks) / frequency[preys] * sd[preys] / mean[preys]
        seen = np.count_nonzero(quantities, axis=1)
        columns["score"][block.rows] = np.sqrt(average) * weight ** (seen / 2)
        spread = np.where(sd[preys] > 0, sd[preys], np.nan)
        columns["z"][block.rows] = (average - mean[preys]) / spread
        shares = (quantities + 1 / len(block.runs)) / (quantities.sum(axis=1)[:, None] + 1)
        columns["entropy"][block.rows] = entr(shares).sum(axis=1) / np.log(2)
    columns["score"] /= np.quantile(columns["score"], WD_QUANTILE) or 1
    return columns | {"hit": columns["score"] >= 1}


def _across_blocks(
    n_proteins: int, blocks: list[Block], averages: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each protein's f, mean and sd."""
    count = len(blocks)
    frequency, total, as_bait = np.zeros((3, n_proteins))
    for block, average in zip(blocks, averages, strict=True):
        own = block.preys == block.bait_row
        frequency[block.preys] += 1
        total[block.preys[~own]] += average[~own]
        as_bait[block.preys[own]] = average[own]
    only_as_bait = total == 0
    frequency[only_as_bait] = 1
    mean = np.where(only_as_bait, as_bait, total) / count
    squares = np.where(only_as_bait, (as_bait - mean) ** 2 + mean**2, 0)
    squares += (count - frequency) * mean**2
    for block, average in zip(blocks, averages, strict=True):
        other = block.preys != block.bait_row
        squares[block.preys[other]] += (average[other] - mean[block.preys[other]]) ** 2
    return frequency, mean, np.sqrt(squares / (count - 1))
