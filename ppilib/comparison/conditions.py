"""Which partners, and which complexes, a bait gains or loses between two conditions."""

from typing import Any

import numpy as np
import pandas as pd

from ppilib._numerics.statistics import false_discovery_rates
from ppilib.comparison.contrast import MAX_DRIFT, contrast
from ppilib.comparison.result import Comparison, complex_table, pooled
from ppilib.complexes import Sets
from ppilib.detectors.cocomplex import cocomplex
from ppilib.errors import InputError, check_range
from ppilib.io.networks import read_network
from ppilib.measurements import Measurements, Pulldown, check_measurements
from ppilib.messages import counted, first_few
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.resolver import Resolver
from ppilib.scoring.interactions import score_interactions

# A member stays if it changes by less than this share of what the changed members do.
STAYS = 0.5
COLUMNS = ["bait", "prey", "log2_fold_change", "fdr", "change", "p", "seen_a", "seen_b"]


def compare_conditions(
    measured: Measurements, first: str, second: str, *, max_fdr: float = 0.05
) -> pd.DataFrame:
    """Test each bait's partners for a change between two conditions.

    A partner is a hit of `score_interactions` in either condition. If twice as much bait came
    down, twice as much of each partner is expected, and only what differs from that is a change.
    The test is a moderated t test against a margin of 1.2-fold, which also counts the error of
    the bait's own amount. Nothing is imputed: a partner that one condition never sees is held
    against that condition's limit of detection, so its fold change is a lower bound.

    Args:
        measured: An experiment whose design has conditions.
        first: The condition of interest, such as the drug.
        second: The condition to compare it with, such as the vehicle.
        max_fdr: The false discovery rate, over all baits, up to which a change is called.

    Returns:
        A row per bait and partner, the surest first: `bait`, `prey`, `log2_fold_change` (`first`
        over `second`), `fdr`, `change` (`gained`, `lost` or empty), `p`, and the numbers of runs
        that see the prey, `seen_a` and `seen_b`. Without replicates, `p` and `fdr` are NaN.
        `attrs["account"]` says what was compared.

    Example:
        >>> from ppilib.datasets import simulate_pulldowns
        >>> measured = simulate_pulldowns(n_baits=1, conditions=True).measurements
        >>> changes = compare_conditions(measured, "drug", "vehicle")
        >>> changes.loc[0, ["bait", "prey", "change"]].tolist()
        ['SIM065', 'SIM251', 'gained']
    """
    return _partners(measured, _sides(measured, first, second), max_fdr)[0]


def compare_complexes(
    measured: Measurements,
    first: str,
    second: str,
    *,
    complexes: Sets | None = None,
    go: GeneOntology | None = None,
    max_fdr: float = 0.05,
) -> Comparison:
    """Sum up the changes of `compare_conditions` for each complex and each bait that binds it.

    A bait has gained or lost a complex if most of its partners in it change that way, none the
    other way, and at most one stays as it was. Any other change makes the complex `changed`. A
    complex whose bait was pulled down in only one of the conditions is `not measured`.

    Args:
        measured: An experiment whose design has conditions.
        first: The condition of interest. A gain is something that it has more of.
        second: The condition to compare it with.
        complexes: The complexes to judge. By default, those that `cocomplex` finds in either.
        go: Helps to find complexes, and to match the names of given ones to the table's.
        max_fdr: The false discovery rate up to which a partner's change is called.

    Returns:
        A `Comparison`. In its table of complexes, `bait` is the bait, `partners` the number of
        members that were tested, `log2_fold_change` their median and `fdr` their lowest.

    Example:
        >>> from ppilib.datasets import simulate_pulldowns
        >>> truth = simulate_pulldowns(n_baits=2, conditions=True)
        >>> compare_complexes(truth.measurements, "drug", "vehicle", complexes=truth.complexes)
        <Comparison of drug with vehicle: 2 gained>
    """
    sides = _sides(measured, first, second)
    partners, scores, proteins = _partners(measured, sides, max_fdr)
    account = partners.attrs["account"]
    if complexes is not None:
        given = Resolver(measured.proteins, go).complexes(complexes)
        sets, account = list(dict.fromkeys(given)), account + given.account
        if sets and not measured.index.isin(frozenset().union(*sets)).any():
            raise InputError(
                f"The complexes share no protein with the table. They have "
                f"{first_few(sorted(sets[0]), 3)}, and it has {first_few(measured.proteins, 3)}."
            )
    elif scores is None:
        sets = []
        account += ("Without controls, no complexes can be found. Give known ones to judge.",)
    else:
        found = [_complexes(scores[scores["condition"] == side], go) for side in sides]
        sets = [members for members, *_ in pooled(*found)]

    tested = {bait: rows.set_index("prey") for bait, rows in pd.DataFrame(partners).groupby("bait")}
    unseen, rows = set().union(*sets) - set(measured.index[_seen(measured, sides)]), []
    for bait, (protein, preys) in proteins.items():
        for members in sets:
            inside = sorted(members & preys)
            # One shared prey does not tie a bait to a complex that it is no member of.
            if len(inside) >= (1 if protein in members else 2):
                judged = _judge(tested[bait].loc[inside]) if bait in tested else _UNJUDGED
                rows.append(
                    {"members": members, "not_measured": members & unseen, "bait": bait} | judged
                )
    table = complex_table(rows, ["bait", "partners"])
    return Comparison(sides, table, partners, account, measured.sources)


_UNJUDGED = {"verdict": "not measured", "gained": (), "lost": (), "partners": 0}


def _sides(measured: Measurements, *conditions: str) -> tuple[str, str]:
    """The two conditions as the design spells them."""
    check_measurements(measured)
    known = list(dict.fromkeys(one.condition for one in measured.pulldowns if one.condition))
    if not known:
        raise InputError("The design gives no conditions. Add the column condition to it.")
    spelling = Resolver(known)
    for condition in conditions:
        if len(spelling.matches(str(condition))) != 1:
            raise InputError(
                f"No bait has the condition {condition!r}. Choose from {first_few(known, 20)}."
            )
    first, second = (spelling.find(str(condition)) for condition in conditions)
    if first == second:
        raise InputError(f"Both conditions are {first}. Name two different ones.")
    return first, second


def _seen(measured: Measurements, sides: tuple[str, str]) -> np.ndarray:
    return (
        np.count_nonzero(measured.values[:, measured.design["condition"].isin(sides)], axis=1) > 0
    )


def _partners(
    measured: Measurements, sides: tuple[str, str], max_fdr: float
) -> tuple[pd.DataFrame, pd.DataFrame | None, dict[str, tuple[str, set[str]]]]:
    """The changes, the scores behind them, and each bait's protein and partners."""
    check_range("max_fdr", max_fdr, 0, 1)
    scores, account = _scored(measured)
    hits = None if scores is None else scores[scores["hit"] & scores["condition"].isin(sides)]
    by_bait: dict[str, dict[str, Pulldown]] = {}
    for pulldown in measured.pulldowns:
        if pulldown.condition in sides:
            by_bait.setdefault(pulldown.bait, {})[pulldown.condition] = pulldown
    parts, proteins, skipped, unanchored, drifts = [], {}, [], [], {}
    for bait, own in by_bait.items():
        protein = next(iter(own.values())).protein
        values = [measured.values[:, own[side].runs] for side in sides if side in own]
        rows = np.flatnonzero(np.hstack(values).any(axis=1))
        names, values = measured.index[rows], [side[rows] for side in values]
        bound, doubt = _binding(names, hits, bait)
        wanted = (bound > 0) & (names != protein)
        proteins[bait] = protein, set(names[wanted])
        row = names.get_loc(protein) if protein in names else None
        if len(values) < 2 or not all(side[... if row is None else row].any() for side in values):
            skipped.append(bait)
            continue
        unanchored += [bait] * (row is None)
        tests, drifts[bait] = contrast(values[0], values[1], bound, row, measured.is_counts)
        parts.append(tests.assign(bait=bait, prey=names, p=np.maximum(tests["p"], doubt))[wanted])
    if not parts:
        raise InputError(
            f"No bait came down under both {sides[0]} and {sides[1]}: see {first_few(skipped)}. "
            "A bait must have the same name in both, and be seen in a run of each."
        )

    table = pd.concat(parts, ignore_index=True)
    table["fdr"] = false_discovery_rates(table["p"].to_numpy())
    way = np.where(table["log2_fold_change"] > 0, "gained", "lost")
    table["change"] = np.where(table["fdr"] <= max_fdr, way, "")
    order = table.assign(size=-table["log2_fold_change"].abs())
    order = order.sort_values(["p", "size", "bait", "prey"]).index
    table = table.loc[order, COLUMNS].reset_index(drop=True)
    account += _confounded(measured.design, sides)
    account += _account(table, sides, drifts, skipped, unanchored, max_fdr)
    table.attrs = {"account": tuple(account), "sources": measured.sources, "sides": sides}
    return table, scores, proteins


def _scored(measured: Measurements) -> tuple[pd.DataFrame | None, list[str]]:
    """The scores, unless nothing can serve as a control, and the account so far."""
    try:
        scores = score_interactions(measured)
    except InputError:
        if measured.design["control"].any():
            raise
        return None, [
            *measured.account,
            "Without controls, partners cannot be told from background. So every protein is "
            "tested, and must change relative to both the bait and the background.",
        ]
    return scores, list(scores.attrs["account"])


def _confounded(design: pd.DataFrame, sides: tuple[str, str]) -> list[str]:
    runs = design[~design["control"] & design["condition"].isin(sides)]
    per_bait = runs.groupby("bait")["condition"].nunique()
    per_batch = runs.groupby(["bait", "batch"])["condition"].nunique().groupby("bait").max()
    if not len(baits := per_bait.index[per_bait > per_batch]):
        return []
    return [
        f"No batch holds both conditions of {first_few(baits)}, so a change may be the batch's."
    ]


def _binding(
    names: pd.Index, hits: pd.DataFrame | None, bait: str
) -> tuple[np.ndarray, np.ndarray]:
    """The share of each protein that is bound (3/4 at fourfold enrichment), and the doubt of it.

    Chance can make a protein a hit in one condition, and that same chance then looks like a
    change. So a change is never surer than such a hit is: its P value is at least that FDR.
    """
    if hits is None:
        return np.ones(len(names)), np.zeros(len(names))
    preys = hits[hits["bait"] == bait].groupby("prey")
    enrichment = preys["log2_fold_change"].max().reindex(names, fill_value=0)
    doubt = preys["fdr"].min().where(preys.size() == 1).reindex(names).fillna(0)
    return np.maximum(1 - 2 ** -enrichment.to_numpy(), 0), doubt.to_numpy()


def _account(
    table: pd.DataFrame,
    sides: tuple[str, str],
    drifts: dict[str, float],
    skipped: list[str],
    unanchored: list[str],
    max_fdr: float,
) -> list[str]:
    gained, lost = (int((table["change"] == way).sum()) for way in ("gained", "lost"))
    sentences = [
        f"Compared {counted(len(table), 'partner')} of {counted(len(drifts), 'bait')}, relative to "
        f"the bait's own amount. At an FDR of {max_fdr:g}, {gained:,} are gained and {lost:,} "
        f"lost under {sides[0]}, against {sides[1]}."
    ]
    if skipped:
        sentences.append(
            f"Did not compare {first_few(skipped)}: not run, or not seen, in one of the conditions."
        )
    if moved := [
        f"{bait} ({2**drift:.2g})" for bait, drift in drifts.items() if abs(drift) > MAX_DRIFT
    ]:
        sentences.append(
            f"Relative to the bait, most partners of {first_few(moved)} change by the factor in "
            "brackets. So many together say more of the pull-down than of any partner, so only "
            "changes beyond that are counted."
        )
    if unanchored:
        sentences.append(
            f"The amount of {first_few(unanchored)} is not in the table, so the median partner "
            "stands in for it. A change of most partners together cannot be seen."
        )
    if len(untested := table["bait"][table["p"].isna()].unique()):
        sentences.append(
            f"Without replicates that vary, {first_few(untested)} gets fold changes but no test."
        )
    return sentences


def _complexes(scores: pd.DataFrame, go: GeneOntology | None) -> Sets:
    hits = scores[scores["hit"]]
    return cocomplex(read_network(scores), go=go) if (hits["bait"] != hits["prey"]).any() else []


def _judge(tested: pd.DataFrame) -> dict[str, Any]:
    """A complex's verdict, from the tests of one bait's partners in it."""
    changes, called = tested["log2_fold_change"], tested["change"] != ""
    named = {way: tested.index[tested["change"] == way] for way in ("gained", "lost")}
    verdict = "changed" if called.any() else "unchanged"
    if 2 * called.sum() > len(tested) and tested["change"][called].nunique() == 1:
        staying = ~called & (changes / changes[called].median() < STAYS)
        verdict = tested["change"][called].iloc[0] if staying.sum() <= 1 else verdict
    if tested["fdr"].isna().all():
        verdict = "not measured"
    return named | {
        "verdict": verdict,
        "partners": len(tested),
        "log2_fold_change": changes.median(),
        "fdr": tested["fdr"].min(),
    }
