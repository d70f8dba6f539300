"""Where a table's cells come from. Each kind of source gives them in the same two ways."""

import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath
from ppilib.io.tables.cells import as_categories, as_text
from ppilib.io.text import check_size, ending
from ppilib.messages import first_few

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# A spreadsheet's error value, such as #N/A, starts no comment.
COMMENT = re.compile(r'^"?#(?!N/A|[A-Z/0]+[!?]).*', re.MULTILINE)

Line = tuple[int, list[str]]
Sample = list[list[str]]
Positions = Collection[int]


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(ABC):
    """Cells under the `name` and the word for a row (`unit`) that messages use."""

    name: str
    unit: str = "line"
    separator: str = ""
    labels: tuple[str, ...] = ()  # A DataFrame's own.
    account: tuple[str, ...] = ()

    def fail(self, message: str, line: Any = None) -> NoReturn:
        place = "" if line is None else f", {self.unit} {line}"
        raise InputError(f"{self.name}{place}: {message}")

    @abstractmethod
    def lines(self, unbroken: bool = False) -> Iterator[Line]:
        """The number and cells of each row that has any. `unbroken` allows no line breaks."""

    @abstractmethod
    def blocks(
        self, start: int, width: int, sample: Sample, text: Positions, numbers: Positions
    ) -> Iterator[tuple[pd.DataFrame, int]]:
        """The rows from `start` on, a part at a time, each with its number of comments."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(Source):
    """Cells in memory, indexed by row number: a DataFrame, or a sheet of a workbook."""

    cells: pd.DataFrame

    def lines(self, unbroken: bool = False) -> Iterator[Line]:
        for line, *cells in self.cells.itertuples(name=None):
            if any(texts := [*map(as_text, cells)]):
                yield line, texts

    def blocks(
        self, start: int, width: int, sample: Sample, text: Positions, numbers: Positions
    ) -> Iterator[tuple[pd.DataFrame, int]]:
        rows = self.cells.loc[start:]
        if self.labels:
            yield rows, 0
        else:
            comments = as_categories(rows[0]).str.match(COMMENT.pattern)
            yield rows[~comments], int(comments.sum())


def from_frame(frame: pd.DataFrame) -> Grid:
    """One that was made from a file has its name and word for a row in `attrs["origin"]`."""
    name, unit = frame.attrs.get("origin", ("the DataFrame", "row"))
    check_size(name, 0, len(frame))
    lines = frame.index if "origin" in frame.attrs else pd.RangeIndex(1, len(frame) + 1)
    account = tuple(frame.attrs.get("account", ()))
    frame = pd.DataFrame(frame)  # Without `attrs`, which pandas would copy at every step.
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    labels = tuple(re.sub(r"^Unnamed: \d+", "", str(label)) for label in frame.columns)
    if all(isinstance(label, int) for label in frame.columns):
        labels = ()
    cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(lines)
    return Grid(name=name, unit=unit, labels=labels, account=account, cells=cells)


def from_workbook(path: FilePath, choice: str | int | None) -> Iterator[Grid]:
    """The chosen sheet, or else each visible one in turn."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if ending(path) != ".xls":
            with zipfile.ZipFile(path) as archive:
                check_size(path, sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_path(path) as book:
            titles = book.sheet_names
            wanted = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if choice is not None:
                known = {str(n): title for n, title in enumerate(titles, 1)}
                known |= dict(zip(titles, titles, strict=True))
                if str(choice) not in known:
                    choices = first_few(titles, 20)
                    raise InputError(f"{path} has no sheet {choice!r}. Choose from {choices}.")
                wanted = [known[str(choice)]]
            for title in wanted:
                sheet = book.get_sheet_by_name(title, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False)
                cells = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object)
                note = f"Took only the sheet {title} of {first_few(titles)} (option `sheet`)."
                account = (note,) if len(titles) > 1 else ()
                yield Grid(name=str(path), unit="row", account=account, cells=cells)
    except (CalamineError, OSError, zipfile.BadZipFile) as error:
        raise InputError(
            f"Cannot read {path} as a workbook: {error}. Save it again as .xlsx or as text."
        ) from error
