"""From raw pull-downs to a table of scored bait-prey pairs."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError, check_choice
from ppilib.measurements import Measurements, check_measurements
from ppilib.messages import counted, first_few
from ppilib.scoring.account import account_of
from ppilib.scoring.background import contrasts
from ppilib.scoring.blocks import MIN_STAND_INS, Block, blocks_of, empty_columns, lengths
from ppilib.scoring.comppass import comppass
from ppilib.scoring.enrichment import enrichment
from ppilib.scoring.mist import mist
from ppilib.scoring.saint import saint

METHODS: dict[str, Callable[..., dict[str, np.ndarray]]] = {
    "enrichment": enrichment,
    "saint": saint,
    "comppass": comppass,
    "mist": mist,
}
COLUMNS = ["score", "fdr", "log2_fold_change", "hit", "abundance", "relative_abundance"]
# Proteins times samples. With triplicates and no gaps, a table this large needs about 4 GB.
MAX_VALUES = 100_000_000


def score_interactions(
    measured: Measurements, method: str = "enrichment", **options: Any
) -> pd.DataFrame:
    """Score every protein seen with each bait, and say which are its partners.

    The default compares a bait's runs with its controls, and needs no settings. Without
    controls, the runs of at least four other baits stand in. docs/scoring.md has the methods.

    Args:
        measured: Counts or intensities with their design, from `ppilib.read_measurements`.
        method: `enrichment`, or `saint`, `comppass` or `mist` for those programs' numbers.
        **options: For `saint`, `top_controls` and `top_replicates`, which are the program's
            `-L` and `-R`. For `mist`, `rescale=False` gives the specificity of the 2012 paper.

    Returns:
        A row for each `bait`, `condition` and `prey` seen, the best of each pull-down first.
        `score` is higher for a better pair and never negative. `fdr` is NaN where the method or
        the design supports none. `log2_fold_change` is over the controls, and `hit` is the call.
        `abundance` is the mean quantity in the bait's runs, and `relative_abundance` that over
        the bait's own, per length where lengths are known. `bait_protein` is the bait's name
        among the preys. A method's own columns follow. `attrs["account"]` says what was done.

    Example:
        >>> values = pd.DataFrame(
        ...     {"a": [90, 41, 30], "b": [84, 35, 26], "mock1": [0, 0, 33], "mock2": [0, 1, 27]},
        ...     index=["YY1", "INO80", "KRT8"],
        ... )
        >>> design = pd.DataFrame({"sample": list(values), "bait": "YY1", "control": [0, 0, 1, 1]})
        >>> scores = score_interactions(Measurements.from_frames(values, design, is_counts=True))
        >>> scores[["bait", "prey", "log2_fold_change", "hit"]].round(1)
          bait   prey  log2_fold_change    hit
        0  YY1    YY1               7.4   True
        1  YY1  INO80               5.7   True
        2  YY1   KRT8              -0.1  False
    """
    _check_request(measured, method, options)
    blocks = blocks_of(measured)
    _check_design(blocks, method, measured.design["control"].any())
    columns = METHODS[method](measured, blocks, **options)
    if "log2_fold_change" not in columns:
        columns |= empty_columns(blocks, "log2_fold_change")
        for contrast in contrasts(measured, blocks):
            columns["log2_fold_change"][contrast.block.rows] = contrast.log2_fold_change
    if "fdr" not in columns:
        columns |= empty_columns(blocks, "fdr")
    columns |= _abundances(measured, blocks, columns["hit"])
    account = account_of(measured, blocks, method, columns["hit"])
    scores = _table(measured, blocks, columns)
    scores.attrs = {
        "account": (*measured.account, *account),
        "sources": measured.sources,
        "method": method,
    }
    return scores


def _check_request(measured: Measurements, method: str, options: dict[str, Any]) -> None:
    check_measurements(measured)
    check_choice("method", method, METHODS)
    known = list(inspect.signature(METHODS[method]).parameters)[2:]
    if unknown := sorted(options.keys() - known):
        has = f"Its options are {' and '.join(known)}." if known else "It has no options."
        raise InputError(f"The method {method} does not take {first_few(unknown)}. {has}")
    if measured.values.size > MAX_VALUES:
        proteins, samples = measured.values.shape
        raise InputError(
            f"{proteins:,} proteins by {samples:,} samples are more than the {MAX_VALUES:,} "
            "values that can be scored at once. Score each batch apart."
        )


def _check_design(blocks: list[Block], method: str, has_controls: bool) -> None:
    baits = list(dict.fromkeys(block.bait for block in blocks))
    named = f"{counted(len(baits), 'bait')} ({first_few(baits)})"
    if not blocks[-1].rows.stop:
        raise InputError(f"No protein was seen in the runs of the {named}. Check the quantities.")
    if method in ("enrichment", "saint") and not all(block.controls for block in blocks):
        raise InputError(
            f"The design has no controls, and only {named}. Other baits can stand in for controls "
            f"if there are at least {MIN_STAND_INS + 1} in all. Write yes under control for the "
            "samples that are controls."
        )
    if len(baits) < 2 and (method == "comppass" or method == "mist" and not has_controls):
        raise InputError(
            f"The method {method} compares baits with each other, and the design has only {named}. "
            "Use the default method, with controls."
        )


def _abundances(
    measured: Measurements, blocks: list[Block], hit: np.ndarray
) -> dict[str, np.ndarray]:
    """Where the bait was not seen, its most abundant hit takes its place."""
    length = lengths(measured)
    if "ibaq" in measured.quantity.lower():  # Already divided by the number of peptides.
        length[:] = 1
    columns = empty_columns(blocks, "abundance", "relative_abundance")
    for block in blocks:
        columns["abundance"][block.rows] = block.quantities(measured.values).mean(axis=1)
        copies = columns["abundance"][block.rows] / length[block.preys]
        is_bait = block.preys == block.bait_row
        reference = copies[is_bait if is_bait.any() else hit[block.rows]]
        if len(reference):
            columns["relative_abundance"][block.rows] = copies / reference.max()
    return columns


def _table(
    measured: Measurements, blocks: list[Block], columns: dict[str, np.ndarray]
) -> pd.DataFrame:
    """Sort each block in place and name its rows. The columns can be large, so none is copied."""
    preys = np.concatenate([block.preys for block in blocks])
    for block in blocks:
        order = np.argsort(-columns["score"][block.rows], kind="stable")
        for column in (preys, *columns.values()):
            column[block.rows] = column[block.rows][order]

    def repeated(labels: list[str]) -> Any:
        return pd.array(labels, "str").repeat([len(block.preys) for block in blocks])

    table = {
        "bait": repeated([pulldown.bait for pulldown in measured.pulldowns]),
        "prey": measured.index.array.take(preys),
        "condition": repeated([pulldown.condition for pulldown in measured.pulldowns]),
        **{name: columns[name] for name in COLUMNS},
        "bait_protein": repeated([block.bait for block in blocks]),
    }
    return pd.DataFrame(table | columns, copy=False)
