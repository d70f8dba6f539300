"""Which purification each row of AP-MS data is from, and which protein was its bait."""

from collections.abc import Sequence
from functools import cache, reduce

import pandas as pd

from ppilib.io import baits
from ppilib.io.pairs import PREY_NAMES, Pairs
from ppilib.io.tables import Rows
from ppilib.io.tables.cells import distinct, relabel
from ppilib.messages import first_few


def with_purifications(part: Pairs) -> Pairs:
    """Label each purification, and only then give the baits their proteins' names."""
    rows = part.rows.assign(purification=_purifications(part.rows, part.runs))
    if "bait_protein" in rows:
        rows = rows.assign(first=rows["bait_protein"])
    elif not part.is_ours:
        rows = _resolved_baits(rows)
    if len(rows) > 20 and set(distinct(rows["first"])).isdisjoint(distinct(rows["second"])):
        rows = rows.note(
            "No bait is among the preys. If they are named differently, give the option "
            "`columns` or `mapping`."
        )
    return part._replace(rows=rows)


def _purifications(rows: Rows, runs: Sequence[str]) -> pd.Series:
    """A label for each purification, which is never shared by two baits."""
    if not runs:
        return rows["first"]
    numbers = rows.frame.groupby(["first", *runs], observed=True, sort=False).ngroup()
    parts = rows.frame.loc[~numbers.duplicated(), ["first", *runs]].astype(str)
    own = reduce(lambda left, right: left + ":" + right, (parts[run] for run in runs))
    is_telling = own.is_unique and tuple(runs) != ("condition",)
    labels = pd.Categorical(own if is_telling else parts["first"] + ":" + own)
    return pd.Series(labels.take(numbers.to_numpy()), rows.frame.index)


def _resolved_baits(rows: Rows) -> Rows:
    preys = distinct(rows["second"])
    if not (labels := sorted(set(distinct(rows["first"])).difference(preys))):
        return rows
    # A bait that is no prey may still be another label's protein, as STK4 is for STK4_HeLa.
    proteins = {label: label for label in labels if label.isalnum() and label.isupper()}
    for role in filter(rows.__contains__, PREY_NAMES[1:]):
        proteins |= dict(rows.frame[[role, "second"]].drop_duplicates(role).to_numpy().tolist())
    proteins |= dict(zip(preys, preys, strict=True))

    @cache
    def labels_with(protein: str) -> set[str]:
        return set(distinct(rows["first"][rows["second"] == protein]))

    found = baits.resolve_labels(labels, proteins, lambda label, p: label in labels_with(p))
    if not (changes := [f"{label} as {found[label]}" for label in found if found[label] != label]):
        return rows
    rows = rows.assign(first=relabel(rows["first"], lambda label: found.get(label, label)))
    return rows.note(
        f"Read the baits {first_few(changes)}. Each label stays a purification of its own."
    )
