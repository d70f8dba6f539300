"""Joining the rows of all sources into one Network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ppilib.io import names, scores
from ppilib.io.formats.base import ENDS
from ppilib.io.tables import Rows
from ppilib.io.tables.cells import distinct, relabel, stack
from ppilib.io.text import check_size
from ppilib.messages import counted
from ppilib.network import Network


def pooled(parts: list[Rows], sentences: Sequence[str]) -> Network:
    """The network of all kept rows, with the whole account."""
    account = [*(sentence for part in parts for sentence in part.account), *sentences]
    rows = _stacked([part.frame.filter([*ENDS, "score", "purification"]) for part in parts])
    check_size("The pooled input", 0, len(rows))
    if "purification" in rows:
        records = rows.rename(columns={"first": "bait", "second": "prey"})
        network = Network.from_purifications(records)
    else:
        network = Network.from_pairs(rows["first"], rows["second"], rows["score"])
        if any("purification" in part for part in parts):
            account.append("Pooled all as undirected pairs, since not every source has baits.")
    if len({(part["score"].max() > 1, (part["score"] == 1).all()) for part in parts}) > 1:
        account.append("The sources' weights are on different scales, and are kept as they are.")
    names.check_count(parts[-1], len(network.proteins))
    first, second = (rows[end].cat for end in ENDS)
    first_of_second = first.categories.get_indexer(second.categories)[second.codes]
    if loops := int((first.codes == first_of_second).sum()):
        account.append(f"Found {counted(loops, 'row')} with one protein only, which gives no pair.")
    if repeats := len(rows) - loops - network.n_pairs:
        account.append(f"Merged {counted(repeats, 'repeat')} of a pair, at the largest weight.")
    account += names.case_twins(network.proteins)
    sizes = [counted(len(network.proteins), "protein"), counted(network.n_pairs, "pair")]
    if network.purifications is not None:
        sizes.append(counted(len(network.baits), "bait"))
        sizes.append(counted(network.purifications["purification"].nunique(), "purification"))
    return replace(network, account=(*account, f"The network has {', '.join(sizes)}."))


def observations(seen: list[Rows], kept: list[Rows]) -> pd.DataFrame | None:
    """Every row with its numbers, and whether it was kept; None if a source has no numbers."""
    frames = []
    for before, after in zip(seen, kept, strict=True):
        frame = before.frame.assign(hit=before.frame.index.isin(after.frame.index))
        if not (numbers := [role for role in ("score", *scores.OBSERVED) if role in before]):
            return None
        frame = frame.assign(score=frame["score"] if "score" in numbers else frame["hit"] * 1.0)
        frames.append(frame.filter(["purification", *ENDS, "score", "hit", "condition", *numbers]))
    table = _stacked([frame.loc[:, ~frame.columns.duplicated()] for frame in frames])
    table = table.rename(columns={"first": "bait", "second": "prey"}).reset_index(drop=True)
    return table.replace([np.inf, -np.inf], np.nan) if "log2_fold_change" in table else table


def left_out(
    seen: list[Rows], kept: list[Rows], contaminants: set[str], network: Network
) -> dict[str, str]:
    """The proteins that the sources name but the network lacks, each with the reason."""
    shortened = [rows for rows, rest in zip(seen, kept, strict=True) if len(rest) < len(rows)]
    cut = [name for rows in shortened for name in distinct(*(rows[end] for end in ENDS))]
    reasons = dict.fromkeys(cut, "it was seen, but none of its pairs passed the cut")
    reasons |= dict.fromkeys(contaminants, "it is on the list of contaminants")
    return {name: reasons[name] for name in sorted(reasons.keys() - network.proteins)}


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The columns that all sources have. The same bait in two files was purified twice."""
    shared = [column for column in frames[0] if all(column in frame for frame in frames)]
    frames = [frame[shared] for frame in frames]
    if len(frames) > 1 and "purification" in shared:
        frames = [
            frame.assign(purification=relabel(frame["purification"], f"{number}:".__add__))
            for number, frame in enumerate(frames, 1)
        ]
    return stack(frames)
