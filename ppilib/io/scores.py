"""The numbers in a table of pairs: which columns hold them, the cuts, and the weights."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.errors import InputError
from ppilib.io.formats.base import PairFormat, present
from ppilib.io.tables import Rows, Table, key
from ppilib.io.tables.cells import is_number, relabel
from ppilib.io.tables.labels import FLAGS, NAMES, measure
from ppilib.messages import first_few

MAX_FDR = 0.05
# The kinds of number that can be a weight, the most telling first, and those that never can.
WEIGHTS = ("strength", "signed strength", "error", "fold change", "strength of a test")
LOWER_IS_BETTER = ("fdr", "p value", "distance")
VERDICT = re.compile("(is)?(hit|hcip|interact(s|ion|or|ing)|label|positive)|.*significan.*")
OBSERVED = ("fdr", "log2_fold_change", "abundance", "relative_abundance")


class Asked(NamedTuple):
    """The user's options on scores."""

    weight: str | int | None
    min_score: float | None
    max_fdr: float | None


@dataclass(frozen=True)
class Plan:
    """Which numbers to read, and how they decide. `hit` is a column of yes and no, if it cuts."""

    numbers: dict[str, int]
    hit: int | None
    min_score: float | None
    max_fdr: float | None
    divisor: int
    weighs: bool
    is_guess: bool  # The weight has no label.
    drops_depleted: bool
    may_be_empty: bool  # An experiment without hits is a result, where a file without pairs is not.
    unused: tuple[str, ...]


def plan_scores(table: Table, found: PairFormat, taken: set[int], asked: Asked) -> Plan:
    """Complete the user's choices with the format's defaults. `taken` are the other columns."""
    spare = [
        at for at in table.filled() if at not in taken and (not table.header or table.keys[at])
    ]
    kinds = {at: measure(table.label(at)) for at in spare if any(map(is_number, table.column(at)))}

    def first(*wanted: str) -> int | None:
        return next((at for kind in wanted for at in kinds if kinds[at] == kind), None)

    is_plain = found.is_plain
    own = _find_weight(table, spare, kinds, max(taken)) if is_plain else found.score
    score = own if asked.weight in (None, "none") else _named_weight(table, str(asked.weight))
    hit = next((at for at in spare if _holds_verdicts(table, at)), None)
    min_score, max_fdr, cut = asked.min_score, asked.max_fdr, score
    fdr = first("fdr") if max_fdr is None else first("fdr", "p value", "error")
    if min_score is None and max_fdr is None:
        min_score, max_fdr, cut = found.min_score, found.max_fdr, own
        if is_plain and hit is None and fdr is not None and asked.weight is None:
            max_fdr = MAX_FDR
    else:
        hit = None
    if max_fdr is None and found.min_score is not None and fdr is not None:
        max_fdr = MAX_FDR  # MiST or CompPASS beside SAINT's FDR: a pair must pass both.
    if max_fdr is not None and fdr is None:
        table.fail(f"`max_fdr` needs a column of FDRs, and there is none in {table.labels()}.")
    if is_plain and (score, max_fdr, hit, asked.weight) == (None, None, None, None):
        # A graph's other attributes are as likely to serve its drawing.
        _refuse_unread_scores(table, {a: k for a, k in kinds.items() if k or found.name != "graph"})

    relative = table.find("relativeabundance")
    abundance = table.find("abundance|avgspec|avepsm|avgintensity")
    if found.name == "MiST":  # Its `Abundance` is a share of the run, not a quantity.
        abundance = table.find("avgspec")
    numbers = present(
        score=score,
        cut=None if min_score is None else cut,
        fdr=fdr,
        log2_fold_change=first("fold change"),
        abundance=first("quantity") if abundance is None and is_plain else abundance,
        relative_abundance=relative,
    )
    used = {None if asked.weight == "none" else score, numbers.get("cut"), max_fdr and fdr}
    unused = [table.label(at) for at in kinds if at not in used]
    return Plan(
        numbers=numbers,
        hit=hit if is_plain else None,
        min_score=min_score,
        max_fdr=max_fdr,
        divisor=found.divisor,
        weighs=asked.weight != "none",
        is_guess=is_plain and asked.weight is None and not table.is_labelled,
        drops_depleted=is_plain
        and not (found.is_ours and hit)
        and (asked.weight != "none" or max_fdr is not None),
        may_be_empty=found.is_ours and hit is not None,
        unused=tuple(unused) if is_plain and not found.is_ours else (),
    )


def with_numbers(rows: Rows, plan: Plan) -> Rows:
    """Turn the cells into numbers for which more is better, apart from the FDR."""
    columns = {}
    for role in filter(rows.__contains__, OBSERVED[2:]):
        try:
            columns[role] = rows.numbers(role, optional=True)
        except InputError:  # Quantities only describe a pair, so odd ones stop nothing.
            columns[role] = np.nan
    for role in filter(rows.__contains__, ("score", "cut", *OBSERVED[:2])):
        label = rows.labels[role]
        is_change = measure(label) == "fold change"
        values = rows.numbers(role, optional=True, infinite=is_change)
        if is_change:  # A prey that no control holds may be infinitely enriched.
            finite = values[np.isfinite(values)]
            values = values.clip(finite.min(), finite.max())
        if role == "log2_fold_change":
            values = _log2_change(values, label)
        elif role == "fdr" and re.search("%|percent", label.lower()):
            values = values / 100
        elif role != "fdr" and measure(label) == "error":
            rows.refuse(values.abs() > 1, f"{label} is not from 0 to 1. Choose another `weight`.")
            values = 1 - values
        columns[role] = values / plan.divisor if role in ("score", "cut") else values
    return rows.assign(**columns)


def passing(rows: Rows, plan: Plan) -> Rows:
    """Drop the rows that fail a cut, and leave the others' weights in `score`."""
    labels = rows.labels
    if "hit" in rows:
        is_hit = relabel(rows["hit"], lambda cell: str(FLAGS.get(cell.lower(), ""))) == "True"
        if plan.may_be_empty and not is_hit.any():
            return _baits_alone(rows)
        rows = rows.drop(~is_hit, f"that the column {labels['hit']!r} does not call hits")
    if plan.max_fdr is not None:
        outside = (rows["fdr"] < 0) | (rows["fdr"] > 1)
        rows.refuse(outside, f"{labels['fdr']} is not from 0 to 1. Cut by `min_score`.")
        why = f"{labels['fdr']} above {plan.max_fdr:g} (option `max_fdr`)"
        rows = _cut(rows, ~(rows["fdr"] <= plan.max_fdr), why)
    if plan.min_score is not None:
        role = "cut" if "cut" in rows else "score"
        if role not in rows:
            rows.fail("`min_score` needs scores. Name their column with the option `weight`.")
        scores = rows.numbers(role)
        highest = f"; the highest is {scores.max():g}" if scores.max() < plan.min_score else ""
        why = f"{labels[role]} below {plan.min_score:g} (option `min_score`{highest})"
        rows = _cut(rows, scores < plan.min_score, why)
    if plan.drops_depleted and "log2_fold_change" in rows:
        why = f"that {labels['log2_fold_change']} shows not to be enriched"
        rows = rows.drop(rows["log2_fold_change"] <= 0, why)
    if plan.weighs and "score" in rows:
        return _weighed(rows, plan)
    if "abundance" in rows:
        rows = rows.drop(rows["abundance"] == 0, f"in which {labels['abundance']} is 0")
    unused = f", not {first_few(plan.unused, 3)}" if plan.unused else ""
    return rows.assign(score=1.0).note(f"Every pair has the weight 1{unused} (option `weight`).")


def _baits_alone(rows: Rows) -> Rows:
    """Each bait paired with itself, in rows that are no line of the table."""
    firsts = rows.frame[~rows["first"].duplicated()]
    frame = firsts.assign(second=firsts["first"], score=1.0).set_axis([-1] * len(firsts))
    return replace(rows, frame=frame).note("No prey is a hit, so the network has only the baits.")


def _find_weight(
    table: Table, spare: list[int], kinds: dict[int, str | None], last_name: int
) -> int | None:
    """The column whose label says it is a strength; without labels, the one after the names."""
    if not table.is_labelled:
        after = [at for at in spare if at > last_name and table.is_numeric(at)]
        return after[0] if len(after) == 1 else None
    plain = [at for name in ("weight", "score") for at in spare if table.keys[at] == name]
    return next(iter(plain + [at for kind in WEIGHTS for at in kinds if kinds[at] == kind]), None)


def _holds_verdicts(table: Table, position: int) -> bool:
    cells = {cell.lower() for cell in table.column(position)}
    return bool(table.header and VERDICT.fullmatch(table.keys[position])) and cells <= FLAGS.keys()


def _named_weight(table: Table, column: str) -> int:
    label = table.label(position := table.position(column))
    if measure(label) in LOWER_IS_BETTER and "log" not in key(label):
        table.fail(
            f"{label} is no strength, as its small values are the good ones. Choose another "
            "`weight`, or none. The option `max_fdr` cuts by an FDR or a P value."
        )
    return position


def _refuse_unread_scores(table: Table, kinds: dict[int, str | None]) -> None:
    """With no weight and no cut every row is a full edge, although a column may tell them apart."""
    for at, kind in kinds.items():
        cells = table.column(at)
        # Whole numbers from 1 on may be years or identifiers, and at least deny no pair.
        may_score = any(cell == "0" or (is_number(cell) and not cell.isdecimal()) for cell in cells)
        may_score &= not (table.header and NAMES.fullmatch(table.keys[at]))
        if len(set(cells)) > 1 and (kind in LOWER_IS_BETTER or (kind is None and may_score)):
            remedy = {
                None: f"If it is a strength, give the option `weight` {at + 1}",
                "distance": "Its small values are the good ones: keep only those rows, or add a "
                "column `score` that is high for them",
            }.get(kind, "Cut by it with the option `max_fdr`")
            table.fail(
                f"{table.label(at)} may tell good pairs from bad, but it is no weight that we "
                f"know. {remedy}. To count every row alike, give `weight` none."
            )


def _log2_change(values: pd.Series, label: str) -> pd.Series:
    if re.search("log|^l2?fc|diff|effect|estimate", key(label)) or (values < 0).any():
        return values * (np.log2(10) if "log10" in key(label) else 1)
    with np.errstate(divide="ignore"):
        return np.log2(values)


def _cut(rows: Rows, failed: pd.Series, why: str) -> Rows:
    return rows.drop(failed, f"with {why}") if failed.any() else rows.note(f"No row has {why}.")


def _weighed(rows: Rows, plan: Plan) -> Rows:
    label, scores = rows.labels["score"], rows.numbers("score")
    kind = measure(label)
    if kind != "signed strength":
        for line, score in scores[scores < 0].items():
            rows.fail(
                f"{label} is {score:g}, but weights are strengths of at least 0. Correct "
                "it, or give the option `min_score` 0 to drop such rows.",
                line,
            )
    if plan.is_guess and 0 < scores.max() <= MAX_FDR:
        rows.fail(
            f"{label} is never above {MAX_FDR}, so it may hold P values or FDRs. Give the "
            "option `weight`: none if it does, or its number if it holds strengths."
        )
    weight = f"1 minus {label}" if kind == "error" else label
    weight += f", divided by {plan.divisor}" if plan.divisor != 1 else ""
    weight += f", not {first_few(plan.unused, 3)}" if plan.unused else ""
    doubt = "; if it holds FDRs, distances or counts, choose none" if plan.is_guess else ""
    rows = rows.note(f"The weight is {weight} (option `weight`{doubt}).")
    return rows.drop(scores <= 0, "with a weight of 0" + " or less" * bool((scores < 0).any()))
