"""A table whose header has been found: what its columns are called, and its first rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ppilib.errors import InputError
from ppilib.io.tables import header as headers
from ppilib.io.tables.cells import NO_NUMBER, as_categories, as_text, is_number, stack
from ppilib.io.tables.delimited import from_text
from ppilib.io.tables.labels import key
from ppilib.io.tables.rows import Rows
from ppilib.io.tables.sources import WORKBOOKS, Source, from_frame, from_workbook
from ppilib.io.text import ending
from ppilib.messages import counted, first_few

HEAD_ROWS = 300  # What a table is, is told from so many rows.
HEAD_CELLS, FEWEST_HEAD_ROWS = 100_000, 50  # A very wide table gives fewer, which saves seconds.
NO_DATA = "there are no rows of data. Check that this is the right file."


@dataclass(frozen=True, eq=False)
class Table:
    """A source, and where its header and data stand. Immutable; `read` gives its rows."""

    source: Source
    head: headers.Head  # The first rows, title and header included.
    header: tuple[str, ...]  # Empty if there is none.
    start: int  # The first line of data.

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def file_name(self) -> str:
        """The name without its folder, for accounts, which get passed on."""
        return Path(self.name).name

    @cached_property
    def body(self) -> headers.Head:
        """The first rows that are no comments."""
        return self.head if self.source.labels else headers.without_comments(self.head)

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows of data."""
        return [cells for line, cells in self.body.items() if line >= self.start]

    @cached_property
    def width(self) -> int:
        return len(self.header) or (headers.usual_width(self.sample) if self.sample else 0)

    @cached_property
    def keys(self) -> list[str]:
        return [key(label) for label in self.header]

    @property
    def is_labelled(self) -> bool:
        """Whether there is a header that says more than `V1` or `0` does."""
        return not all(map(headers.PLACEHOLDER.fullmatch, self.keys))

    def fail(self, message: str, line: Any = None) -> NoReturn:
        self.source.fail(message, line)

    def column(self, position: int) -> list[str]:
        """The filled cells among a column's first rows."""
        return self._columns[position] if position < len(self._columns) else []

    @cached_property
    def _columns(self) -> list[list[str]]:
        return [[*filter(None, cells)] for cells in zip_longest(*self.sample)]

    def filled(self) -> list[int]:
        """The columns that hold anything. networkx writes {} for a pair without attributes."""
        return [at for at in range(self.width) if set(self.column(at)) - {"{}"}]

    def is_numeric(self, position: int) -> bool:
        """Whether at least half of a column's first cells are numbers."""
        cells = [c for c in self.column(position) if c not in NO_NUMBER and c.lower() != "inf"]
        return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)

    def find(self, *patterns: str | re.Pattern[str]) -> int | None:
        """The first column whose label's `key` matches, trying the patterns in order."""
        hits = (i for p in patterns for i, label in enumerate(self.keys) if re.fullmatch(p, label))
        return next(hits, None)

    def position(self, column: str | int) -> int:
        """The position of a column that the user named, or numbered from 1."""
        if column in self.header:
            return self.header.index(str(column))
        if str(column).isdecimal() and 1 <= int(column) <= self.width:
            return int(column) - 1
        if not key(column) or key(column) not in self.keys:
            self.fail(f"there is no column {column!r}. Choose from {self.labels()}.")
        return self.keys.index(key(column))

    def pair(self, columns: Sequence[str | int]) -> tuple[int, int]:
        """The positions of the two columns that the option `columns` names."""
        if isinstance(columns, str) or len(columns) != 2:
            self.fail(f"the option `columns` must name two columns, not {columns!r}.")
        first, second = map(self.position, columns)
        if first == second:
            self.fail("the option `columns` names the same column twice. Name two.")
        return first, second

    def label(self, position: int) -> str:
        return (self.header and self.header[position]) or f"column {position + 1}"

    def labels(self) -> str:
        return first_few([self.label(position) for position in range(self.width)], 20)

    def read(
        self,
        text: Mapping[str, int],
        numbers: Mapping[str, int] | None = None,
        together: Sequence[str] = (),
    ) -> Rows:
        """Parse columns under new names: `text` as categories, the others for `Rows.numbers`.

        The text columns `together` hold much the same names, and so share their categories.
        """
        numbers = numbers or {}
        notes = self._check_header()
        parts, n_comments = [], 0
        wanted = {*text.values()}, {*numbers.values()}
        for block, count in self.source.blocks(self.start, self.width, self.sample, *wanted):
            columns = {r: as_categories(block[at]) for r, at in text.items() if r not in together}
            if together:
                joined = as_categories(pd.concat([block[text[r]].astype(object) for r in together]))
                for n, role in enumerate(together):
                    columns[role] = joined.iloc[n * len(block) : (n + 1) * len(block)]
            values = block[[*numbers.values()]].set_axis([*numbers], axis=1).copy()  # In one piece.
            parts.append(pd.concat([pd.DataFrame(columns, block.index), values], axis=1))
            n_comments += count
        frame = stack(parts)
        blank = np.logical_and.reduce([frame[role] == "" for role in text])
        blank[blank] = (frame.loc[blank, list(numbers)].map(as_text) == "").all(axis=1)
        frame = frame[~blank] if blank.any() else frame
        if n_comments:
            notes.append(f"Skipped {counted(n_comments, self.source.unit)} starting with #.")
        read = f"Read {counted(len(frame), 'row')} from {self.file_name}."
        labels = {role: self.label(at) for role, at in {**text, **numbers}.items()}
        rows = Rows(frame, self.source, labels, (*self.source.account, read, *notes))
        if not self.header:
            return rows
        again = np.logical_and.reduce([frame[role] == self.header[at] for role, at in text.items()])
        return rows.drop(again, "in which the header is repeated")

    def _check_header(self) -> list[str]:
        """Refuse a header that does not fit its rows, and say what was skipped above it."""
        if not self.sample:
            self.fail(NO_DATA)
        line = self.start - bool(self.header)
        if self.source.separator == " " and self.width > max(map(len, self.sample)):
            self.fail("the header has more words than rows have cells. Use tabs.", line)
        title = [[*filter(None, cells)] for at, cells in self.body.items() if at < line]
        for cells in title:
            if len(cells) == len(self.filled()) and not any(map(headers.is_prose, cells)):
                self.fail("this looks like a header, but data precedes it. Move it up.", line)
        lines = counted(len(title), self.source.unit)
        return [f"Skipped {lines} of title: {' '.join(title[0])[:40]!r}."] if title else []


def open_table(
    source: Any,
    *,
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    fits: Callable[[Table], object] | None = None,
    may_be_empty: bool = False,
) -> Table:
    """Open a text file, a workbook or a DataFrame, and find its header.

    Of a workbook's visible sheets, the first that `fits` is taken. If none does, it is the first
    that has several columns.
    """
    if isinstance(source, pd.DataFrame):
        table = _with_header(from_frame(source), header)
    elif not isinstance(source, str | PathLike):
        raise InputError(f"Expected a path or a DataFrame, not {type(source).__name__}.")
    elif ending(source) not in WORKBOOKS:
        table = _with_header(from_text(Path(source).expanduser(), separator, encoding), header)
    else:
        others = []
        for grid in from_workbook(Path(source).expanduser(), sheet):
            table = _with_header(grid, header)
            if (table.sample or may_be_empty) and fits and fits(table):
                break
            others.append(table)
        else:
            table = max(others, key=lambda other: (bool(other.sample), other.width > 1))
    if not (table.sample or may_be_empty):
        table.fail(NO_DATA)
    return table


def _with_header(source: Source, has_header: bool | None) -> Table:
    head, n_cells = {}, 0
    for line, cells in islice(source.lines(), HEAD_ROWS):
        head[line], n_cells = cells, n_cells + len(cells)
        if n_cells > HEAD_CELLS and len(head) >= FEWEST_HEAD_ROWS:
            break
    body = headers.without_comments(head)
    if source.labels or not body:
        return Table(source, head, source.labels, 0)
    spaced = source.separator == " "
    labelled = has_header is not False and headers.labelled_line(head, spaced)
    line, found = (labelled, True) if labelled else headers.first_line(body)
    if not (found if has_header is None else has_header):
        return Table(source, head, (), line)
    header = [head[line][0].lstrip("#; "), *head[line][1:]]
    if spaced:
        header = [*filter(None, header)]  # Such as the `#` of `# bait prey`.
    rows = [cells for at, cells in body.items() if at > line]
    if rows and headers.usual_width(rows) == len(header) + 1:
        firsts = [cells[0] for cells in rows]
        if len(set(firsts)) == len(firsts) and all(map(str.isdecimal, firsts)):
            header.insert(0, "")  # R gives its row numbers no label.
    return Table(source, head, tuple(header), line + 1)
