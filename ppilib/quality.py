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
    samples["agreement"] = np.nan
    for runs, alike in replicates:
        samples.loc[runs, "agreement"] = pd.DataFrame(alike).median().to_numpy()

    findings = [*_bait_findings(measured), *_swapped_conditions(measured)]
    explained = {run for finding in findings for run in finding.runs}
    findings += [odd for odd in _odd_runs(samples, replicates) if not explained & {*odd.runs}]
    samples["flagged"] = samples.index.isin([run for found in findings for run in found.runs])
    baits = pd.DataFrame([_describe_bait(measured, one, samples) for one in measured.pulldowns])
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


def _describe_bait(measured: Measurements, pulldown: Pulldown, samples: pd.DataFrame) -> dict:
    runs = samples.iloc[pulldown.runs]
    enrichment = np.nan
    if runs["bait_quantity"].sum() and len(pulldown.controls):
        controls = measured.values[:, pulldown.controls]
        # A bait that no control sees is at most as abundant as the faintest protein that one does.
        faintest = controls.min(initial=runs["bait_quantity"].mean(), where=controls > 0)
        background = controls[measured.index.get_loc(pulldown.protein)].mean() or faintest
        enrichment = np.log2(runs["bait_quantity"].mean() / background)
    return {
        "bait": pulldown.bait,
        "condition": pulldown.condition,
        "protein": pulldown.protein,
        "runs": len(runs),
        "seen_in": runs["bait_rank"].count(),
        "rank": runs["bait_rank"].dropna().median(),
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


def _bait_findings(measured: Measurements) -> Iterator[_Finding]:
    """Runs that lack their bait, and where it turns up instead."""
    design = measured.design
    names, is_control = design["sample"].to_numpy(), design["control"].to_numpy()
    plenty = FEW_COUNTS if measured.is_counts else np.finfo(float).tiny
    baits = [
        (pulldown, measured.values[measured.index.get_loc(pulldown.protein)])
        for pulldown in measured.pulldowns
        if pulldown.protein
    ]
    unseen = [pulldown for pulldown, amounts in baits if not amounts[pulldown.runs].any()]
    if len(unseen) > max(len(baits) / 2, FEW_BAITS):
        yield _Finding(
            f"Most baits are absent from all their own runs: "
            f"{first_few([pulldown.label for pulldown in unseen])}. Either the design is wrong, "
            "or the table leaves out each bait's own quantity, as a SAINT result does.",
            [],
        )
        return
    lacking = np.zeros(len(names), bool)
    for pulldown, amounts in baits:
        own, controls = amounts[pulldown.runs], amounts[pulldown.controls]
        best = max(own.max(), amounts.max() if own.max() < ENRICHED * _typical(controls) else 0)
        lacking[pulldown.runs] = (own * FAR_APART <= best) & (best >= plenty) | (own.max() == 0)

    proteins, named = design["protein"].to_numpy(), np.zeros(len(names), bool)
    for pulldown, amounts in baits:
        protein, runs = pulldown.protein, pulldown.runs[lacking[pulldown.runs]]
        # A sample that should lack this bait, and has about as much of it as any other.
        holds = (lacking | is_control) & (proteins != protein) & (amounts >= plenty)
        holds &= amounts >= max(amounts.max() / FAR_APART, FAR_APART * amounts[runs].max(initial=0))
        # If that sample has a bait of its own, it must turn up here in return.
        for other in np.flatnonzero(holds & ~is_control):
            theirs = measured.values[measured.index.get_loc(proteins[other])]
            holds[other] = FAR_APART * theirs[runs].max(initial=0) >= theirs.max()
        if 0 < holds.sum() <= len(runs) and not named[runs].all():
            here, there = first_few(names[runs]), first_few(names[holds])
            named[runs] = named[holds] = True
            yield _Finding(
                f"{here} and {there} may have been swapped: {protein} is plentiful in {there}, "
                f"and not in its own run{'s' * (len(runs) > 1)} {here}.",
                [*runs, *np.flatnonzero(holds)],
            )

    for pulldown, amounts in baits:
        runs = pulldown.runs[lacking[pulldown.runs] & ~named[pulldown.runs]]
        own, controls = amounts[pulldown.runs], amounts[pulldown.controls]
        if len(runs):
            how = "scarce in" if amounts[runs].any() else "absent from"
            which = "all its own runs" if len(runs) == len(own) > 1 else "its own run"
            plural = "s" * (1 < len(runs) < len(own))
            sentence = f"The bait {pulldown.label} is {how} {which}{plural}"
            yield _Finding(f"{sentence}: {first_few(names[runs])}.", list(runs))
        elif own.mean() < ENRICHED * _typical(controls) and not named[pulldown.runs].any():
            yield _Finding(
                f"The bait {pulldown.label} is hardly more abundant in its own runs than in the "
                f"controls: {first_few(names[pulldown.runs])}.",
                list(pulldown.runs),
            )
        usual = max(FAR_APART * _typical(controls), own.max() / FAR_APART, plenty)
        tainted = pulldown.controls[(controls >= usual) & ~named[pulldown.controls]]
        if len(tainted) and own.any():
            named[tainted] = True
            yield _Finding(
                f"The bait {pulldown.protein} is plentiful in {first_few(names[tainted])}, unlike "
                "in the other controls. That may be a wrong label or a carry-over.",
                list(tainted),
            )


def _typical(amounts: np.ndarray) -> float:
    return float(np.median(amounts)) if len(amounts) else 0.0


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
        own, other = (pd.DataFrame(apart).where(mask).median() for mask in (together, ~together))
        strays = (own > TIMES_FURTHER * other).to_numpy()
        if (strays & side).sum() == (strays & ~side).sum() == 1:
            yield _Finding(
                f"{' and '.join(names[runs[strays]])} may have been swapped: each is more like the "
                "runs of the other's condition than like its own replicates.",
                list(runs[strays]),
            )
