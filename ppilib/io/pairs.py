"""From one source to its rows of pairs, before any rule for names or scores."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd

from ppilib.io import scores, species, stray_rows
from ppilib.io.formats import (
    biogrid,
    comppass,
    graphs,
    mist,
    mitab,
    plain_pairs,
    saint,
    sif,
    string_db,
)
from ppilib.io.formats import pair_columns as columns
from ppilib.io.formats.base import ENDS, Choices, PairFormat, present
from ppilib.io.names import NO_NAME, kind_of_names
from ppilib.io.quantities import refuse_raw
from ppilib.io.tables import Rows, Table, key, open_table
from ppilib.io.tables.cells import distinct, matching
from ppilib.io.tables.labels import measure
from ppilib.io.text import ending
from ppilib.messages import first_few
from ppilib.network import Network

TOOLS = (mitab, biogrid, string_db, mist, saint, comppass)
# A user's list may name a protein as the network does, or as the file did.
BAIT_NAMES = ("first", "first_as_written")
PREY_NAMES = ("second", "second_as_written", "other_name")


class Options(NamedTuple):
    """The options of `read_network` that apply to each source."""

    kind: str | None
    columns: Sequence[str | int] | None
    purification: str | int | None
    condition: str | None
    species: str | int | None
    choices: Choices
    scores: scores.Asked
    saved: dict[str, Any]  # For `open_table`.


class Pairs(NamedTuple):
    """Rows with the columns ENDS. `runs` are those that tell a bait's purifications apart."""

    rows: Rows
    plan: scores.Plan
    has_baits: bool
    runs: tuple[str, ...]
    is_ours: bool


def read_pairs(source: Any, options: Options) -> Pairs:
    table, found = _open(source, options)
    identifiers = options.choices.identifiers
    if options.columns or found.pair:
        pair = columns.Pair(*table.pair(options.columns) if options.columns else found.pair or ())
    else:
        refuse_raw(table)
        pair = columns.find_pair(table, identifiers)
    has_baits = key(options.kind) == "apms" if options.kind else columns.has_baits(table, pair)
    if not has_baits and options.purification:
        table.fail("purifications need baits. Give the option `kind` AP-MS.")
    runs = _runs(table, pair, options.purification) if has_baits else {}
    condition = table.find(columns.CONDITION_COLUMN)
    if condition is not None and measure(table.label(condition)):  # Such as `Treatment FDR`.
        condition = None
    other_names = [prey for bait, prey in columns.bait_and_prey(table) if prey != pair.second]
    text = {"first": pair.first, "second": pair.second, **found.text, **runs}
    text |= present(
        condition=None if condition in pair[:2] else condition,
        other_name=other_names[0] if other_names and not (options.columns or found.pair) else None,
    )
    plan = scores.plan_scores(table, found, {*text.values()}, options.scores)
    rows = table.read(text | present(hit=plan.hit), plan.numbers, together=ENDS)
    rows = rows.note(*_described(table, found, pair, runs, has_baits))
    if identifiers and not found.pair and kind_of_names(table, pair.second) != identifiers:
        rows = rows.note(f"No column is known to hold the `identifiers` {identifiers}.")

    rows = rows if found.pair else stray_rows.drop_notes(rows, ENDS)
    stray_rows.refuse_buried_header(rows, ENDS)
    if options.saved["header"] is None and not table.header and found.name == "plain":
        stray_rows.refuse_unknown_header(rows, table, ENDS)
    if not options.kind:
        columns.refuse_other_tables(rows, pair)
    rows = species.choose_for_pairs(found.refine(_all_named(rows)), options.species)
    rows = _choose_condition(rows, options.condition, has_baits)
    if has_baits and "condition" in rows and len(distinct(rows["condition"])) > 1:
        runs["condition"] = text["condition"]
    return Pairs(rows, plan, has_baits, tuple(runs), found.is_ours)


def _open(source: Any, options: Options) -> tuple[Table, PairFormat]:
    choices = options.choices
    if isinstance(source, pd.DataFrame) and source.attrs.get("signed_scores"):
        source = source.rename(columns={"score": "log-odds score"})  # Negative ones are no edge.
    if isinstance(source, Network):
        records = source.purifications
        source = source.to_networkx() if records is None else records
    if not isinstance(source, pd.DataFrame) and hasattr(source, "edges"):
        return graphs.as_pairs(source, "the graph", choices)
    if isinstance(source, str | PathLike) and ending(source) in (".graphml", ".xml"):
        graph = graphs.read_graphml(source, options.saved["encoding"])
        return graphs.as_pairs(graph, str(source), choices)
    table = open_table(source, **options.saved, fits=_has_labelled_pairs)
    if sif.is_sif(table):
        return sif.as_pairs(table, choices)
    known = (found for tool in TOOLS if (found := tool.recognise(table, choices)))
    return table, next(known, None) or plain_pairs.recognise(table, choices)


def _has_labelled_pairs(table: Table) -> bool:
    """A sheet that only describes the baits has a row for each, and no prey's column."""
    return bool(columns.twins(table) or table.find(".*prey.*|interactors?|hits?") is not None)


def _runs(table: Table, pair: columns.Pair, chosen: str | int | None) -> dict[str, int]:
    if chosen is None:
        return {f"run{at}": at for at in columns.find_runs(table, pair)}
    return {} if chosen == "none" else {"run": table.position(chosen)}


def _described(
    table: Table, found: PairFormat, pair: columns.Pair, runs: dict[str, int], has_baits: bool
) -> list[str]:
    first, second = (repr(table.label(at)) if table.header else table.label(at) for at in pair[:2])
    used = f"baits in {first} and preys in" if has_baits else f"pairs in {first} and"
    apart = [repr(table.label(at)) for at in runs.values()]
    used += f" {second}, purifications in {first_few(apart)}" if runs else f" {second}"
    sentences = [f"It is a {found.name} table, with {used}."]
    if not table.header:
        shown = first_few([cell for cell in table.sample[0][: max(pair[:2]) + 1] if cell])
        sentences.append(f"Found no header, so {table.source.unit} {table.start} is data: {shown}.")
    return sentences


def _all_named(rows: Rows) -> Rows:
    """A prey without a gene symbol goes by its other identifier, and the other way round."""
    if "other_name" not in rows:
        return rows
    lacking = rows.having(["second"], ["", *matching(NO_NAME, distinct(rows["second"]))])
    lacking &= (rows["other_name"] != "") & ~rows.having(["second"], ["nan", "na"])
    if not lacking.any():
        return rows
    names = rows["second"].astype(str).mask(lacking, rows["other_name"].astype(str))
    return rows.assign(second=names.astype("category"))


def _choose_condition(rows: Rows, chosen: str | None, has_baits: bool) -> Rows:
    present = distinct(rows["condition"]) if "condition" in rows else []
    if chosen is not None:
        wanted = [name for name in present if name.lower() == str(chosen).lower()]
        if not wanted:
            choices = f"Choose from {first_few(present, 20)}" if present else "No column names one"
            rows.fail(f"no row is of the `condition` {chosen!r}. {choices}.")
        return rows.drop(~rows.having(["condition"], wanted), f"of other conditions than {chosen}")
    if len(present) < 2:
        return rows
    return rows.note(
        f"Pooled the conditions {first_few(present)} of the column {rows.labels['condition']!r}"
        + ", each as a purification of its own" * has_baits
        + ". The option `condition` keeps one."
    )
