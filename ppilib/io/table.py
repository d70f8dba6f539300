"""One way to read any table: text, a workbook or a DataFrame, as people save them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype

from ppilib.errors import InputError
from ppilib.io import header as headers
from ppilib.io.cells import as_categories, as_text, from_bytes, stack
from ppilib.io.delimited import Delimited
from ppilib.io.header import COMMENT, key
from ppilib.io.text import check_size, ending
from ppilib.io.workbooks import read_sheet
from ppilib.messages import counted, first_few

ENDS = ("first", "second")  # The columns of a table of pairs.
MAX_PROTEINS = 500_000
HEAD_LINES = 300
BLOCK_CHARACTERS = 2**25
NO_DATA = "there are no rows of data. Check that this is the right file."


class Table:
    """A source of rows, with the account of what was done to them.

    `settle` finds the header. `read` then fills `rows` with the chosen columns, indexed by line.
    A DataFrame made from a file has the file's name and its word for a row in `attrs["origin"]`.
    """

    def __init__(
        self,
        source: Any,
        *,
        separator: str | None = None,
        sheet: str | int | None = None,
        encoding: str = "utf-8-sig",
    ) -> None:
        self.name, self.unit, self.separator = "", "line", ""
        self.noun = "row"  # What the account calls one of `rows`.
        self.account: list[str] = []
        self.header: list[str] = []
        self.rows = pd.DataFrame()
        self.source: pd.DataFrame | Delimited
        if isinstance(source, pd.DataFrame):
            self._take_frame(source)
        elif not isinstance(source, str | PathLike):
            raise InputError(f"Expected a path or a DataFrame, not {type(source).__name__}.")
        elif ending(source) in (".xlsx", ".xlsm", ".xls", ".ods"):
            self.name, self.unit = str(source), "row"
            self.source, self.account = read_sheet(source, sheet)
        else:
            self.name = str(source)
            self.source = Delimited(source, encoding, separator or "", self.fail)
            self.separator = self.source.separator
        self.head = dict(islice(self.lines(whole=False), HEAD_LINES))
        self.body = headers.without_comments(self.head)
        if not self.body:
            self.fail(NO_DATA)

    def fail(self, message: str, line: Any = None) -> NoReturn:
        place = "" if line is None else f", {self.unit} {line}"
        raise InputError(f"{self.name}{place}: {message}")

    def refuse(self, faulty: Any, message: str) -> None:
        """Fail at the first of `rows` that is faulty, if any is."""
        if faulty.any():
            self.fail(message, self.rows.index[faulty][0])

    def drop(self, unwanted: Any, why: str) -> None:
        """Drop rows and say why. Nothing left is an error."""
        if count := int(unwanted.sum()):
            self.rows = self.rows[~unwanted]
            self.account.append(f"Dropped {counted(count, self.noun)} {why}.")
            if self.rows.empty:
                self.fail(f"no rows are left. {' '.join(self.account[1:])}")

    def having(self, roles: Collection[str], values: Collection[str]) -> np.ndarray:
        """Which rows have one of `values` in any of the columns `roles`."""
        return np.logical_or.reduce([self.rows[role].isin(values) for role in roles])

    def check_proteins(self, count: int) -> None:
        if count > MAX_PROTEINS:
            self.fail(f"past the limit of {MAX_PROTEINS:,} proteins. Keep one species or screen.")

    def lines(self, whole: bool = True) -> Iterator[tuple[int, list[str]]]:
        """The number and cells of each line that has any. A `whole` line closes its quotes."""
        if isinstance(self.source, Delimited):
            rows = self.source.lines(whole)
        else:
            rows = ((row[0], row[1:]) for row in self.source.itertuples(name=None))
        return ((line, texts) for line, cells in rows if any(texts := [*map(as_text, cells)]))

    def settle(self, header: bool | None) -> None:
        """Find the header, if there is one, and the line on which the data starts."""
        self.start = 0 if self.header else self._find_header(header)
        self.sample = [cells for line, cells in self.body.items() if line >= self.start]
        if not self.sample:
            self.fail(NO_DATA)
        usual = headers.usual_width(self.sample)
        if self.header and usual == len(self.header) + 1:
            first = self.column(0)
            if len(set(first)) == len(first) and all(map(str.isdecimal, first)):
                self.header.insert(0, "")  # R gives its row numbers no label.
        self.width = len(self.header) or usual
        if self.separator == " " and self.width > max(map(len, self.sample)):
            self.fail("the header has more words than rows have cells. Use tabs.", self.start - 1)
        self.keys = [key(label) for label in self.header]
        self.labelled = not all(map(headers.PLACEHOLDER.fullmatch, self.keys))

    def filled(self) -> list[int]:
        """The columns that hold anything. networkx writes {} for a pair without attributes."""
        return [at for at in range(self.width) if set(self.column(at)) - {"{}"}]

    def column(self, position: int) -> list[str]:
        """The filled cells among a column's first rows."""
        return [row[position] for row in self.sample if position < len(row) and row[position]]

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

    def read(self, text: Mapping[str, int], numbers: Mapping[str, int]) -> None:
        """Read columns under new names: `text` as categories, the others for `self.numbers`."""
        parts = []
        for block in self._blocks(text.values()):
            # Most names stand in both columns of a pair, so those share their categories.
            ends = {end: block[text[end]] for end in ENDS if end in text}
            if {column.dtype.kind for column in ends.values()} == {"S"}:
                shared = dict(zip(ends, from_bytes(*ends.values()), strict=True))
            else:
                shared = {}
            columns = {r: shared[r] if r in shared else as_categories(block[text[r]]) for r in text}
            for role in {*ENDS, "protein"}.intersection(text):
                self.check_proteins(len(columns[role].cat.categories) - 1)
            others = {role: block[at] for role, at in numbers.items()}
            for role in (role for role, at in numbers.items() if at in text.values()):
                others[role] = as_categories(others[role])
            parts.append(pd.DataFrame(columns | others))
        rows = stack(parts)
        blank = np.logical_and.reduce([rows[role] == "" for role in text])
        blank[blank] = (rows.loc[blank, list(numbers)].map(as_text) == "").all(axis=1)
        self.rows = rows[~blank] if blank.any() else rows
        self.account.insert(
            0, f"Read {counted(len(self.rows), 'row')} from {Path(self.name).name}."
        )
        if self.header:
            again = [self.rows[role] == self.header[at] for role, at in text.items()]
            self.drop(np.logical_and.reduce(again), "in which the header is repeated")

    def numbers(self, role: str, label: str, *, optional: bool = False) -> pd.Series:
        """A column as finite numbers. Decimal commas and percentages are understood."""
        values = given = self.rows[role]
        if not is_any_real_numeric_dtype(given):
            given = given.astype(object).map(as_text).astype(str)
            commas = given[given.str.contains(",", regex=False)]
            thousands = commas.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
            if len(commas) and thousands.all() and self.separator != ";":
                self.fail(
                    f"the comma in {commas.iloc[0]!r} may mark decimals or thousands. "
                    f"Save {label} without thousands marks and with a decimal point.",
                    commas.index[0],
                )
            plain = given.str.translate(str.maketrans(",−", ".-", "%"))
            values = pd.to_numeric(plain, errors="coerce") / np.where(given.str[-1:] == "%", 100, 1)
        values = values.astype(float)
        bad = given[~np.isfinite(values)].astype(object).map(as_text)
        for line, cell in (bad[~bad.isin(["", "NA"])] if optional else bad).items():
            found = f"{cell!r}, not a finite number" if cell else "empty"
            self.fail(f"{label} is {found}. Correct or remove that row.", line)
        return values

    def _take_frame(self, frame: pd.DataFrame) -> None:
        self.name, self.unit = frame.attrs.get("origin", ("the DataFrame", "row"))
        check_size(self.name, 0, len(frame))
        lines = frame.index if "origin" in frame.attrs else pd.RangeIndex(1, len(frame) + 1)
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        if not all(isinstance(label, int) for label in frame.columns):
            self.header = [re.sub(r"^Unnamed: \d+", "", str(label)) for label in frame.columns]
        self.source = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(lines)

    def _find_header(self, header: bool | None) -> int:
        """Fill `header`, and give the line after it."""
        labelled = header is not False and headers.labelled_line(self.head, self.separator == " ")
        line, found = (labelled, True) if labelled else headers.first_line(self.body)
        width = headers.usual_width(self.body.values())
        title = [cells for at, cells in self.body.items() if at < line]
        shapes = {headers.shape(c) for at, row in self.body.items() if at > line for c in row if c}
        if any(len(row) == width and shapes.issuperset(map(headers.shape, row)) for row in title):
            self.fail("this looks like a header, but data precedes it. Move it to the top.", line)
        if title:
            shown = " ".join(title[0]).strip()[:40]
            self.account.append(f"Skipped {counted(len(title), self.unit)} of title: {shown!r}.")
        found = found if header is None else header
        if found:
            self.header = [self.head[line][0].lstrip("#; "), *self.head[line][1:]]
        if self.separator == " " and self.header[:1] == [""] and len(self.header) > width:
            del self.header[0]  # The `#` of `# bait prey`.
        return line + found

    def _blocks(self, text: Collection[int]) -> Iterator[pd.DataFrame]:
        """The rows from `start` on, a part at a time, without comments."""
        source = self.source
        if isinstance(source, Delimited):
            yield from source.blocks(self.start, self.width, self.sample, text, BLOCK_CHARACTERS)
            count = source.n_comments
        else:
            rows = source.loc[self.start :]
            comments = as_categories(rows[0]).str.match(COMMENT.pattern)
            yield rows[~comments]
            count = int(comments.sum())
        if count:
            self.account.append(f"Skipped {counted(count, self.unit)} starting with #.")
