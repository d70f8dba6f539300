"""Did the experiment work? Checks of each bait's recovery and of the replicates."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.measurements import Measurements, Pulldown, check_measurements
from ppilib.messages import counted, first_few

# Replicates that worked seldom differ more than threefold in their bait, so eightfold is a fault.
FAR_APART = 8
# Below this ratio to its controls, a bait cannot be said to have been pulled down.
ENRICHED = 2
# A count this low can fall to 0 by chance.
FEW_COUNTS = 8
# Up to so many absent baits get a sentence each, even if they are the majority.
FEW_BAITS = 4
# A run is unlike its fellows if its disagreement (1 minus the correlation) is this many times
# theirs, and greater by this margin, or if it sees this many times fewer proteins than they do.
TIMES_WORSE, MARGIN, TIMES_FEWER = 2.5, 0.2, 3
# A correlation between fewer proteins says little.
MIN_PROTEINS = 20
# Two runs seem swapped if each is this many times further from its own group than from the other.
TIMES_FURTHER = 1.5


class Checks(NamedTuple):
    """How well an experiment worked.

    Attributes:
        samples: The design, and for each sample: `proteins` (how many it sees), `total`,
            `agreement` (the median correlation with its replicates, of logarithms),
            `bait_quantity`, `bait_rank` (1 for the most abundant protein) and `flagged`.
        baits: For each bait and condition: `protein`, `runs`, `seen_in` (the runs that see the
            bait), the bait's median `rank`, and its `log2_enrichment` over the controls.
        findings: What deserves a look, in sentences. Empty if all is well.
    """

    samples: pd.DataFrame
    baits: pd.DataFrame
    findings: tuple[str, ...]


class _Finding(NamedTuple):
    sentence: str
    runs: list[int]


def check_experiment(measured: Measurements) -> Checks:
    """Look for baits that did not come down, replicates unlike their fellows, and swapped samples.

    Nothing is removed or corrected. To leave a sample out, delete its row from the design.

    Args:
        measured: The experiment, as `read_measurements` gives it.

    Returns:
        A table of the samples, a table of the baits, and the findings in words.

    Example:
        >>> values = pd.DataFrame({"a": [90, 4], "b": [0, 5], "mock": [80, 1]}, ["YY1", "INO80"])
        >>> design = {"sample": ["a", "b", "mock"], "bait": "YY1", "control": ["no", "no", "yes"]}
        >>> measured = Measurements.from_frames(values, pd.DataFrame(design), is_counts=True)
        >>> check_experiment(measured).findings[0]
        'b and mock may have been swapped: YY1 is plentiful in mock, and not in its own run b.'
    """
    check_measurements(measured)
    samples = _describe_samples(measured)
    groups = list(samples.groupby(["control", "bait", "condition"], sort=False).indices.values())
    replicates = [(runs, _correlations(measured.values[:, runs])) for runs in groups]
    agreement = np.empty(len(samples))
    for runs, alike in replicates:
        agreement[runs] = _medians(alike)
    samples["agreement"] = agreement

    findings = [*_bait_findings(measured), *_swapped_conditions(measured)]
    explained = {run for finding in findings for run in finding.runs}
    findings += [odd for odd in _odd_runs(samples, replicates) if not explained & {*odd.runs}]
    samples["flagged"] = samples.index.isin([run for found in findings for run in found.runs])
    ranks = samples["bait_rank"].to_numpy()
    baits = pd.DataFrame(
        [_describe_bait(measured, one, ranks[one.runs]) for one in measured.pulldowns]
    )
    return Checks(samples, baits, tuple(finding.sentence for finding in findings))


def _describe_samples(measured: Measurements) -> pd.DataFrame:
    values, design = measured.values, measured.design
    rows = measured.index.get_indexer(design["protein"])
    bait = np.where(rows >= 0, values[rows, np.arange(len(rows))], np.nan)
    return design.assign(
        proteins=np.count_nonzero(values, axis=0),
        total=values.sum(axis=0),
        bait_quantity=bait,
        bait_rank=np.where(bait > 0, (values > bait).sum(axis=0) + 1, np.nan),
    )


def _describe_bait(measured: Measurements, pulldown: Pulldown, ranks: np.ndarray) -> dict:
    ranks, enrichment = ranks[~np.isnan(ranks)], np.nan
    if len(ranks) and len(pulldown.controls):
        amounts = measured.values[measured.index.get_loc(pulldown.protein)]
        own, background = amounts[pulldown.runs].mean(), amounts[pulldown.controls].mean()
        if not background:  # It is at most as abundant as the faintest protein of a control.
            control = measured.values[:, pulldown.controls[0]]
            background = control.min(initial=own, where=control > 0)
        enrichment = np.log2(own / background)
    return {
        "bait": pulldown.bait,
        "condition": pulldown.condition,
        "protein": pulldown.protein,
        "runs": len(pulldown.runs),
        "seen_in": len(ranks),
        "rank": _typical(ranks, np.nan),
        "log2_enrichment": enrichment,
    }


def _correlations(values: np.ndarray) -> np.ndarray:
    """Between the logarithms of runs, where a protein not seen takes the lowest value of all.

    The diagonal is NaN, and so is everything if there are too few proteins.
    """
    seen = values[values.any(axis=1)]
    alike = np.full((values.shape[1],) * 2, np.nan)
    if len(seen) >= MIN_PROTEINS and len(alike) > 1:
        with np.errstate(invalid="ignore", divide="ignore"):
            floor = np.quantile(seen[seen > 0], 0.01) / 2
            alike = np.nan_to_num(np.corrcoef(np.log(np.maximum(seen, floor)), rowvar=False))
        np.fill_diagonal(alike, np.nan)
    return alike


def _odd_runs(
    samples: pd.DataFrame, replicates: list[tuple[np.ndarray, np.ndarray]]
) -> Iterator[_Finding]:
    """Runs that are empty, see far fewer proteins than their fellows, or disagree with them."""
    names, sizes = samples["sample"].to_numpy(), samples["proteins"].to_numpy()
    overall = samples["agreement"].dropna().median()
    for runs, alike in replicates:
        nearest = np.fmax.reduce(alike, axis=1)
        for at, run in enumerate(runs):
            others = np.delete(np.arange(len(runs)), at)
            size = np.median(sizes[runs[others]]) if len(others) else 0
            # Two runs can only be held against the replicates of other baits.
            usual = np.median(nearest[others]) if len(runs) > 2 else overall
            is_odd = 1 - nearest[at] > max(TIMES_WORSE * (1 - usual), 1 - usual + MARGIN)
            if not sizes[run]:
                yield _Finding(f"{names[run]} holds no protein at all.", [run])
            elif size >= max(MIN_PROTEINS, TIMES_FEWER * sizes[run]):
                yield _Finding(
                    f"{names[run]} is unlike its replicates: it sees "
                    f"{counted(sizes[run], 'protein')}, and they see about {size:,.0f}.",
                    [run],
                )
            elif is_odd and len(runs) > 2:
                yield _Finding(
                    f"{names[run]} is unlike its replicates: its correlation with them is at most "
                    f"{nearest[at]:.2f}, and theirs with each other about {usual:.2f}.",
                    [run],
                )
            elif is_odd and at == 0:
                yield _Finding(
                    f"The replicates {' and '.join(names[runs])} are unlike each other: their "
                    f"correlation is {nearest[at]:.2f}, and that of others about {usual:.2f}.",
                    list(runs),
                )


def _bait_findings(measured: Measurements) -> list[_Finding]:
    """Runs that lack their bait, and where it turns up instead."""
    baits = [
        (pulldown, measured.values[measured.index.get_loc(pulldown.protein)])
        for pulldown in measured.pulldowns
        if pulldown.protein
    ]
    unseen = [pulldown.label for pulldown, amounts in baits if not amounts[pulldown.runs].any()]
    if len(unseen) > max(len(baits) / 2, FEW_BAITS):
        sentence = (
            f"Most baits are absent from all their own runs: {first_few(unseen)}. Either the "
            "design is wrong, or the table omits each bait's own quantity, as a SAINT result does."
        )
        return [_Finding(sentence, [])]
    plenty = FEW_COUNTS if measured.is_counts else np.finfo(float).tiny
    lacking = np.zeros(measured.values.shape[1], bool)
    for pulldown, amounts in baits:
        own = amounts[pulldown.runs]
        is_enriched = own.max() >= ENRICHED * _typical(amounts[pulldown.controls])
        best = own.max() if is_enriched else amounts.max()
        lacking[pulldown.runs] = ((own * FAR_APART <= best) & (best >= plenty)) | (own.max() == 0)

    findings = list(_swapped_baits(measured, baits, lacking, plenty))
    named = np.zeros(len(lacking), bool)
    named[[run for finding in findings for run in finding.runs]] = True
    names = measured.design["sample"].to_numpy()
    for pulldown, amounts in baits:
        for finding in _recovery(pulldown, amounts, names, lacking & ~named, plenty):
            if not named[finding.runs].any():
                findings.append(finding)
                named[finding.runs] = True
    return findings


def _swapped_baits(
    measured: Measurements,
    baits: list[tuple[Pulldown, np.ndarray]],
    lacking: np.ndarray,
    plenty: float,
) -> Iterator[_Finding]:
    """Runs that lack their bait, while a control or a run that lacks its own has plenty of it."""
    design, values = measured.design, measured.values
    names, is_control = design["sample"].to_numpy(), design["control"].to_numpy()
    rows, highest = measured.index.get_indexer(design["protein"]), values.max(axis=1)
    unexplained = lacking.copy()
    for pulldown, amounts in baits:
        runs = pulldown.runs[unexplained[pulldown.runs]]
        if not len(runs):
            continue
        enough = max(amounts.max() / FAR_APART, FAR_APART * amounts[runs].max(), plenty)
        # A sample that has a bait of its own must have left that here in return.
        in_return = FAR_APART * values[:, runs].max(axis=1)[rows] >= highest[rows]
        others = unexplained & in_return & (rows != rows[runs[0]])
        holders = np.flatnonzero((amounts >= enough) & (is_control | others))
        if 0 < len(holders) <= len(runs):
            unexplained[holders] = False
            here, there = first_few(names[runs]), first_few(names[holders])
            yield _Finding(
                f"{here} and {there} may have been swapped: {pulldown.protein} is plentiful in "
                f"{there}, and not in its own run{'s' * (len(runs) > 1)} {here}.",
                [*runs, *holders],
            )


def _recovery(
    pulldown: Pulldown, amounts: np.ndarray, names: np.ndarray, lacking: np.ndarray, plenty: float
) -> Iterator[_Finding]:
    """Whether one bait came down in its own runs, and only there."""
    own, controls = amounts[pulldown.runs], amounts[pulldown.controls]
    if len(runs := pulldown.runs[lacking[pulldown.runs]]):
        how = "scarce in" if amounts[runs].any() else "absent from"
        which = "all its own runs" if len(runs) == len(own) else "its own runs"
        which = "its own run" if len(runs) == 1 else which
        sentence = f"The bait {pulldown.label} is {how} {which}: {first_few(names[runs])}."
        yield _Finding(sentence, list(runs))
    elif own.mean() < ENRICHED * _typical(controls):
        yield _Finding(
            f"The bait {pulldown.label} is hardly more abundant in its own runs than in the "
            f"controls: {first_few(names[pulldown.runs])}.",
            list(pulldown.runs),
        )
    enough = max(FAR_APART * _typical(controls), own.max() / FAR_APART, plenty)
    if own.any() and len(tainted := pulldown.controls[controls >= enough]):
        yield _Finding(
            f"The bait {pulldown.protein} is plentiful in {first_few(names[tainted])}, unlike "
            "in the other controls. That may be a wrong label or a carry-over.",
            list(tainted),
        )


def _medians(alike: np.ndarray) -> np.ndarray:
    """Of each row's values that are not NaN."""
    return np.array([_typical(row[~np.isnan(row)], np.nan) for row in alike])


def _typical(amounts: np.ndarray, otherwise: float = 0.0) -> float:
    return float(np.median(amounts)) if len(amounts) else otherwise


def _swapped_conditions(measured: Measurements) -> Iterator[_Finding]:
    """Two runs of one bait, of which each is more like the other's condition than like its own."""
    names = measured.design["sample"].to_numpy()
    by_bait: dict[str, list[Pulldown]] = {}
    for pulldown in measured.pulldowns:
        if len(pulldown.runs) > 2:
            by_bait.setdefault(pulldown.bait, []).append(pulldown)
    for first, second in (pair for same in by_bait.values() for pair in combinations(same, 2)):
        runs = np.r_[first.runs, second.runs]
        values = measured.values[:, runs]
        apart = 1 - _correlations(values)
        side = np.arange(len(runs)) < len(first.runs)
        together = side[:, None] == side
        own, other = (_medians(np.where(mask, apart, np.nan)) for mask in (together, ~together))
        strays = own > TIMES_FURTHER * other
        if (strays & side).sum() == (strays & ~side).sum() == 1:
            yield _Finding(
                f"{' and '.join(names[runs[strays]])} may have been swapped: each is more like the "
                "runs of the other's condition than like its own replicates.",
                list(runs[strays]),
            )
