"""MiST (Jäger et al. 2012, Nature 481:365), as version 1.5 of the R program computes it."""

from collections import defaultdict

import numpy as np
from scipy.special import entr

from ppilib.measurements import Measurements
from ppilib.scoring.blocks import Block, empty_columns, lengths

# The weights and the cut of the paper, which fitted them to its HIV screen.
WEIGHTS = {"reproducibility": 0.30853, "share": 0.00596, "specificity": 0.68551}
MIN_SCORE = 0.75
# Specificity is rescaled as if there were this many other baits, as in that screen.
HIV_BAITS = 18


def mist(
    measured: Measurements, blocks: list[Block], *, rescale: bool = True
) -> dict[str, np.ndarray]:
    """A weighted sum of a prey's share of the runs, its reproducibility and its specificity.

    The controls count as one more bait. A bait's other conditions do not count against it.
    """
    length = lengths(measured)

    def shares_of(quantities: np.ndarray, length: np.ndarray) -> np.ndarray:
        per_length = quantities / length[:, None]
        return per_length / np.maximum(per_length.sum(axis=0), np.finfo(float).tiny)

    columns = empty_columns(blocks, "score", *WEIGHTS)
    controls = measured.values[:, measured.design["control"].to_numpy()]
    total = shares_of(controls, length).sum(axis=1) / max(controls.shape[1], 1)
    of_bait = defaultdict(list)
    for block in blocks:
        shares = shares_of(block.quantities(measured.values), length[block.preys])
        entropy = entr(shares / shares.sum(axis=1)[:, None]).sum(axis=1)
        columns["reproducibility"][block.rows] = entropy / np.log(max(len(block.runs), 2))
        columns["share"][block.rows] = shares.mean(axis=1)
        total[block.preys] += columns["share"][block.rows]
        of_bait[block.bait].append(block)

    for conditions in of_bait.values():
        elsewhere = total.copy()
        for block in conditions:
            elsewhere[block.preys] -= columns["share"][block.rows]
        other_baits = len(blocks) - len(conditions) + (controls.size > 0)
        scale = HIV_BAITS / other_baits if rescale else 1
        for block in conditions:
            share = columns["share"][block.rows]
            others = scale * np.maximum(elsewhere[block.preys], 0)
            columns["specificity"][block.rows] = share / (share + others)
    columns["score"][:] = sum(weight * columns[name] for name, weight in WEIGHTS.items())
    return columns | {"hit": columns["score"] >= MIN_SCORE}
