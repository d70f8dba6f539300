"""A facility's table as proteins by samples, before a design says what the samples are."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ppilib.errors import check_choice
from ppilib.io.formats import diann, fragpipe, maxquant, plain_quantities, saint_counts, spectronaut
from ppilib.io.formats.layout import SCALES, Layout, Quantity, by_sample
from ppilib.io.tables import Rows, Table, key, open_table
from ppilib.io.tables.cells import NO_NUMBER, is_number
from ppilib.messages import counted, first_few

PROGRAMS = (spectronaut, diann, fragpipe, maxquant)
MAX_CELLS = 100_000_000  # 800 MB of values
# Nearly all spectral counts are whole and typically small. No instrument's intensities are both.
WHOLE_SHARE, TYPICAL_COUNT = 0.9, 500
SAMPLED_VALUES = 1_000_000  # So many values tell their scale as well as all would.
LARGEST_LOG = 50  # 2 to this power is more than any instrument reports


@dataclass(frozen=True, eq=False)
class Quantities:
    """The rows of a table, one per protein as the file has them, and their values."""

    rows: Rows  # `symbol`, `accession` and whatever else describes each row of `values`
    values: np.ndarray
    samples: list[str]
    name: str = ""
    scale: str | None = None
    labels: tuple[tuple[str, str], ...] = ()  # Each column's label in the file, with its sample.
    design: pd.DataFrame | None = None  # If the file itself tells it.
    baits: Mapping[str, str] = field(default_factory=dict)  # Each sample's, if the file has them.

    def only(self, samples: Iterable[str]) -> "Quantities":
        """With just these samples, in the table's order."""
        kept = pd.Index(self.samples).isin(samples)
        if kept.all():
            return self
        names = list(compress(self.samples, kept))
        return replace(self, values=self.values[:, kept], samples=names)


def program_layout(table: Table) -> Layout | None:
    return next(filter(None, (program.layout(table) for program in PROGRAMS)), None)


def raw_kind(table: Table) -> str | None:
    """What kind of raw table this is, or None if it may be one of interactions."""
    if layout := program_layout(table):
        return layout.program
    if table.find(".*bait.*") is None and plain_quantities.long_columns(table):
        return "a long table of samples and proteins"
    return "a matrix of proteins by samples" if plain_quantities.has_replicates(table) else None


def refuse_raw(table: Table) -> None:
    """Stop a reader of interactions at a raw table."""
    if raw_kind(table := table if table.header else _first_row_as_header(table)):
        ask_for_design(table)


def ask_for_design(table: Table) -> NoReturn:
    table.fail(
        f"this is {raw_kind(table) or 'a table of quantities'}. Its quantities need a design that "
        "says which samples are baits and which are controls. Draft one with `ppilib design TABLE "
        "-o design.tsv`, check it, and give it with --design, or to ppilib.read_measurements."
    )


def open_quantities(source: Any, **options: Any) -> Table:
    """Open a table. Only SAINT's interaction file has no header."""
    if isinstance(source, pd.DataFrame):
        if not any(source.index.names) and not pd.api.types.is_numeric_dtype(source.index):
            source = source.rename_axis("protein")
        return open_table(source.rename(columns=str))
    table = open_table(source, header=False, **options)
    if saint_counts.is_interaction_file(table):
        return table
    above = [(line, cells) for line, cells in table.body.items() if line <= table.start][-2:]
    for line, cells in above if table.source.separator.strip(" ") else ():
        if len(cells) > 1 and all(cells[1:]) and not any(map(is_number, cells)):
            widths = {len(row) for at, row in table.body.items() if at > line}
            if widths == {len(cells) + 1}:  # R gives its row names no label.
                return replace(table, header=("", *cells), start=line + 1)
            if line == table.start and len(cells) >= table.width:
                return _first_row_as_header(table)  # A search is slow in a wide table.
    table = open_table(source, fits=raw_kind, **options)
    return table if table.header else _first_row_as_header(table)


def _first_row_as_header(table: Table) -> Table:
    return replace(table, header=tuple(table.sample[0]), start=table.start + 1)


def read_quantities(table: Table, quantity: str | None, preys: Any = None) -> Quantities:
    """Recognise the table, and read one quantity of it."""
    if saint_counts.is_interaction_file(table):
        rows = _read_long(table, saint_counts.INTERACTION_COLUMNS)
        rows = rows.note("Read it as SAINT's interaction file.")
        return _widened(table, rows if preys is None else saint_counts.with_preys(rows, preys))
    if preys is not None:
        table.fail("the option `preys` goes with SAINT's interaction file, and this is none.")
    if saint_counts.is_result(table):
        rows, counts, design = saint_counts.result_counts(table)
        baits = dict(zip(design["sample"], design["bait"], strict=True))
        return Quantities(rows, counts, list(baits), scale="counts", design=design, baits=baits)
    if layout := program_layout(table):
        return _read_wide(table, layout, quantity)
    if columns := plain_quantities.long_columns(table, quantity):
        rows = _read_long(table, columns).note("Read it as a row per sample and protein.")
        return replace(_widened(table, rows), name=table.label(columns["quantity"]))
    return _read_wide(table, plain_quantities.matrix(table), quantity)


def _read_wide(table: Table, layout: Layout, wanted: str | None) -> Quantities:
    offered = [quantity for quantity in layout.quantities if quantity.columns]
    if not offered or len(offered[0].columns) < 2:
        table.fail(
            "there is no column of numbers for each sample. A long table needs the columns "
            f"sample, protein and quantity. This one has {table.labels()}."
        )
    chosen = _choose(table, offered, wanted)
    text = {role: at for role, at in {**layout.names, **layout.marks}.items() if at is not None}
    if not text.keys() & {"symbol", "accession"}:
        table.fail(f"no column names the proteins. It has {table.labels()}.")
    numbers = {f"sample {at}": at for at in chosen.columns.values()}
    rows = table.read(text, numbers)
    values = _empty(table, len(rows), len(numbers))
    for column, role in enumerate(numbers):
        cells = rows[role].to_numpy()
        is_plain = cells.dtype.kind in "if" and not np.isinf(cells).any()
        values[:, column] = cells if is_plain else rows.numbers(role, optional=True)
    rows = replace(rows, frame=rows.frame[list(text)].copy())

    others = [quantity.name for quantity in offered if quantity is not chosen]
    rows = rows.note(
        f"Read it as {layout.program}, with {counted(len(numbers), 'sample')}."
        + f" Took the quantity {chosen.name}." * bool(chosen.name)
        + f" The option `quantity` can also take {first_few(others, 8)}." * bool(others)
    ).assign(row=np.arange(len(rows)))
    for why in filter(text.__contains__, layout.marks):
        rows = rows.drop(rows[why].astype(str).str.lower().isin(["+", "true"]), why)
    labels = [(table.header[at], s) for one in offered for s, at in one.columns.items()]
    return Quantities(rows, values, list(chosen.columns), chosen.name, chosen.scale, tuple(labels))


def _choose(table: Table, offered: list[Quantity], wanted: str | None) -> Quantity:
    """The quantity that was asked for, or else the first that is not all zeros."""
    if wanted is None:

        def has_values(quantity: Quantity) -> bool:
            cells = (cell for at in quantity.columns.values() for cell in table.column(at))
            return any(cell not in NO_NUMBER and re.search("[1-9]", cell) for cell in cells)

        return next(filter(has_values, offered), offered[0])
    exact = [one for one in offered if key(one.name) == key(wanted)]
    partly = [one for one in offered if key(wanted).removesuffix("s") in key(one.name)]
    if not (key(wanted) and exact + partly):
        names = first_few([one.name for one in offered if one.name], 12)
        choice = f"Choose from {names}" if names else "It has only one; leave the option out"
        table.fail(f"it has no `quantity` {wanted!r}. {choice}.")
    return (exact + partly)[0]


def _read_long(table: Table, columns: dict[str, int]) -> Rows:
    text = {role: at for role, at in columns.items() if role != "quantity"}
    rows = table.read(text, {"quantity": columns["quantity"]})
    rows.refuse(rows["sample"] == "", "the sample is missing. Fill it in, or remove that row.")
    return rows


def _widened(table: Table, rows: Rows) -> Quantities:
    """From a row per sample and protein to a row per protein."""
    names = [role for role in ("accession", "symbol") if role in rows]
    proteins = rows.frame.groupby(names, sort=False, observed=True).ngroup().to_numpy()
    runs, labels = pd.factorize(rows["sample"])
    given = rows.numbers("quantity", optional=True).to_numpy()
    values = _empty(table, proteins.max() + 1, len(labels))
    with np.errstate(invalid="ignore"):
        np.fmax.at(values, (proteins, runs), given)
    if (smaller := given < values[proteins, runs]).any():
        rows = rows.note(
            f"Where a protein is listed twice for one sample, kept the larger value: "
            f"{counted(smaller.sum(), 'row')}, first {rows.source.unit} "
            f"{rows.frame.index[smaller][0]}."
        )
    baits = rows["bait"].groupby(runs).first() if "bait" in rows else ()
    is_first = ~pd.Index(proteins).duplicated()
    firsts = rows.frame[is_first].drop(columns=["sample", "quantity"])
    rows = replace(rows, frame=firsts.assign(row=np.arange(len(firsts))), noun="protein")
    samples = list(by_sample(table, [(label, at) for at, label in enumerate(labels)]))
    named = tuple(zip(labels, samples, strict=True))
    return Quantities(
        rows, values, samples, labels=named, baits=dict(zip(samples, baits, strict=False))
    )


def _empty(table: Table, n_proteins: int, n_samples: int) -> np.ndarray:
    if n_proteins * n_samples > MAX_CELLS:
        table.fail(
            f"{n_proteins:,} proteins by {n_samples:,} samples is past the limit of "
            f"{MAX_CELLS:,} values. Split the table by batch."
        )
    return np.full((n_proteins, n_samples), np.nan, order="F")


def settle_scale(read: Quantities, scale: str | None) -> tuple[Quantities, bool]:
    """Plain quantities with 0 for what was not seen, and whether they are counts.

    The values are changed in place, as a large table has no room for a copy.
    """
    values, rows = read.values, read.rows
    seen = values[:: max(1, values.size // SAMPLED_VALUES)]
    seen = seen[np.isfinite(seen) & (seen != 0)]
    if not len(seen):
        rows.fail("every quantity is 0 or missing. Check the option `quantity`.")
    whole = np.mean(seen == np.round(seen)) >= WHOLE_SHARE
    # Even a program's own table may have been logged since, by Perseus for example.
    may_be_logs = seen.max() <= LARGEST_LOG and (seen.min() < 0 or (not whole and seen.max() > 1))
    if scale is None and read.scale in (None, "intensities") and may_be_logs:
        rows.fail(
            f"its values run from {seen.min():.3g} to {seen.max():.3g}, so they may be logarithms. "
            f"Say what they are with the option `scale`: {', '.join(SCALES)}."
        )
    if (scale := scale or read.scale) is None:
        scale = "counts" if whole and np.median(seen) < TYPICAL_COUNT else "intensities"
        rows = rows.note(f"Took the values for {scale} (option `scale`).")
    check_choice("scale", scale, SCALES)
    if scale.startswith("log"):
        with np.errstate(over="ignore"):
            np.power(float(scale.removeprefix("log")), values, out=values, where=values != 0)
        rows = rows.note(f"Turned the {scale} values back into intensities.")
    values[np.isnan(values)] = 0
    return replace(read, rows=rows), scale == "counts"
