"""What the columns of a table of proteins by samples mean. Each program's file fills this in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ppilib.io.tables import Table
from ppilib.io.tables.cells import NO_NUMBER

SCALES = ("counts", "intensities", "log2", "log10")
# Programs mark these through a prefix of the sequence's name: MaxQuant's REV__ and CON__,
# FragPipe's rev_ and contam_, DIA-NN's cRAP-, and the Cont_ of widely used contaminant lists.
DECOY = r"(?:REV__|rev_|DECOY_|decoy_)"
CONTAMINANT = r"(?:(?:sp|tr)\|)?(?:CON__|contam_|cRAP[-_\d]|Cont_)"
RUN_ENDING = r"(?i)(\.(raw|d|wiff2?|mzml|mzxml|htrms|dia))+$"


@dataclass(frozen=True)
class Quantity:
    """One kind of value: its name, each sample's column, and its scale if the program fixes it."""

    name: str
    columns: dict[str, int]
    scale: str | None


@dataclass(frozen=True)
class Layout:
    """A program's table. Columns are positions, or None where the table has no such column.

    Attributes:
        program: What to call the table.
        quantities: The kinds of values that it holds, the most suitable first.
        names: The columns `symbol`, `accession`, `length`, and `header` (the FASTA header).
        marks: The columns whose + marks a row to drop, each with the reason.
    """

    program: str
    quantities: list[Quantity]
    names: Mapping[str, int | None]
    marks: Mapping[str, int | None] = field(default_factory=dict)


def labelled(table: Table, name: str, pattern: str, scale: str) -> Quantity:
    """The columns whose label fits a pattern, in which the first group is the sample.

    A space in the pattern also stands for the dot or underscore that R and others put there.
    """
    fits = re.compile(pattern.replace(" ", "[ ._]"), re.IGNORECASE).fullmatch
    found = [(match[1], at) for at, label in enumerate(table.header) if (match := fits(label))]
    return Quantity(name, by_sample(table, found), scale)


def by_sample(table: Table, found: list[tuple[str, int]]) -> dict[str, int]:
    """Columns by sample, without the folders and endings of raw files unless those are needed."""
    if len(short := {run_name(label): at for label, at in found}) == len(found):
        return short
    columns: dict[str, int] = {}
    for label, at in found:
        if columns.setdefault(label, at) != at:
            table.fail(f"two columns are called {table.label(at)}. Give each sample its own name.")
    return columns


def holds_text(table: Table, at: int) -> bool:
    """A sample that saw none of the first proteins has neither numbers nor text."""
    return not table.is_numeric(at) and not {*table.column(at)} <= {*NO_NUMBER}


def run_name(label: str) -> str:
    """A sample without Spectronaut's number, and a raw file without its folder and ending."""
    label = re.sub(r"^\[\d+\] ", "", label)
    if "\\" in label or label.startswith("/") or re.search(RUN_ENDING, label.rstrip("/")):
        return re.sub(RUN_ENDING, "", re.split(r"[\\/]", label.rstrip("\\/"))[-1])
    return label
