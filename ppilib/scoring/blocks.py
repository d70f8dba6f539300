"""The table of scores has a block of rows per pull-down: one for each protein seen in it."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppilib.measurements import Measurements

# The customary cut between a hit and the rest.
MAX_FDR = 0.05
# With fewer other baits, one that shares a complex with the bait makes up most of its background.
MIN_STAND_INS = 4
# More runs than this add little to a background.
MAX_STAND_IN_RUNS = 100


@dataclass(frozen=True, eq=False)
class Block:
    """One bait in one condition. Proteins and runs are rows and columns of the measured values."""

    label: str
    bait: str  # Its protein, if it has one: two constructs of a protein are the same bait here.
    bait_row: int  # -1 if the bait is foreign to the table.
    runs: np.ndarray
    controls: tuple[int, ...]  # Or other baits' runs. Empty if too few can stand in.
    preys: np.ndarray
    rows: slice  # Where the preys stand in the table of scores.

    def quantities(self, values: np.ndarray) -> np.ndarray:
        """Its preys by its runs."""
        return values.T[self.runs].take(self.preys, axis=1).T


def blocks_of(measured: Measurements) -> list[Block]:
    """One for each of `measured.pulldowns`. Without controls, other baits' runs stand in."""
    design = measured.design
    baits = design["protein"].where(design["protein"] != "", design["bait"]).to_numpy()
    settings = list(zip(design["batch"], design["condition"], strict=True))
    if not design["control"].any():
        panels = {setting: _panels(design, baits, *setting) for setting in set(settings)}
    blocks, start = [], 0
    for pulldown in measured.pulldowns:
        bait, runs, controls = pulldown.protein or pulldown.bait, pulldown.runs, pulldown.controls
        if not len(controls):
            stand_ins = [_without(bait, panels[settings[run]], baits) for run in runs]
            controls = np.unique(np.concatenate(stand_ins))
        bait_row = measured.index.get_loc(bait) if pulldown.protein else -1
        preys = np.flatnonzero(measured.values.T[runs].any(axis=0)).astype(np.int32)
        rows = slice(start, start + len(preys))
        blocks.append(
            Block(pulldown.label, bait, bait_row, runs, tuple(controls.tolist()), preys, rows)
        )
        start = rows.stop
    return blocks


def by_controls(blocks: list[Block]) -> dict[tuple[int, ...], list[Block]]:
    """The blocks that each set of controls serves."""
    served = defaultdict(list)
    for block in blocks:
        served[block.controls].append(block)
    return served


def empty_columns(blocks: list[Block], *names: str) -> dict[str, np.ndarray]:
    """Columns of the table of scores, to be filled in at each block's `rows`."""
    return {name: np.full(blocks[-1].rows.stop, np.nan) for name in names}


def lengths(measured: Measurements) -> np.ndarray:
    """Each protein's length. One that is not known gets the median, or 1 if none is."""
    given = np.asarray(measured.details.get("length", np.zeros(len(measured.proteins))), float)
    known = given > 0
    return np.where(known, given, np.median(given[known]) if known.any() else 1.0)


def _panels(
    design: pd.DataFrame, baits: np.ndarray, batch: str, condition: str
) -> list[np.ndarray]:
    """The runs that can stand in: those of this batch and condition, else all, else none.

    A large screen gets two panels that share no bait, so that every bait lacks one of them.
    """
    alike = (design["batch"] == batch) & (design["condition"] == condition)
    for runs in (np.flatnonzero(alike), np.arange(len(design))):
        names = np.unique(baits[runs])
        if len(names) > MIN_STAND_INS:
            step = min(math.ceil(len(runs) / MAX_STAND_IN_RUNS), len(names) // MIN_STAND_INS)
            return [runs[np.isin(baits[runs], names[at::step])] for at in range(min(step, 2))]
    return [np.array([], dtype=int)]


def _without(bait: str, panels: list[np.ndarray], baits: np.ndarray) -> np.ndarray:
    panel = min(panels, key=lambda runs: bait in baits[runs])
    return panel[baits[panel] != bait]
