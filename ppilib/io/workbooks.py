"""A sheet of an Excel workbook as a grid of cells."""

import warnings
import zipfile
from contextlib import closing
from itertools import islice, zip_longest
from typing import Any

import pandas as pd

from ppilib.errors import InputError
from ppilib.io import header
from ppilib.io.cells import as_text
from ppilib.io.text import check_size
from ppilib.messages import first_few
from ppilib.progress import progress


def read_sheet(path: Any, choice: str | int | None) -> tuple[pd.DataFrame, list[str]]:
    """The cells by row number, and a sentence on the choice if there are several sheets."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            named = {sheet.title: sheet for sheet in book.worksheets}
            numbered = {str(number): sheet for number, sheet in enumerate(book.worksheets, 1)}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record them wrongly.
            sheets = numbered | named
            if choice is not None and str(choice) not in sheets:
                raise InputError(
                    f"{path} has no sheet {choice!r}. Choose from {first_few(named, 20)}."
                )
            sheet = max(book.worksheets, key=_promise) if choice is None else sheets[str(choice)]
            rows = list(progress(sheet.values, "Reading", unit=" rows"))
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in many ways.
        raise InputError(
            f"Cannot read {path} as a workbook: {error}. Save it again as .xlsx or as text."
        ) from error
    columns = dict(enumerate(zip_longest(*rows)))
    cells = pd.DataFrame(columns, range(1, len(rows) + 1), dtype=object)
    note = f"Took only the sheet {sheet.title} of {first_few(named)} (option `sheet`)."
    return cells, [note] if len(named) > 1 else []


def _promise(sheet: Any) -> tuple[bool, bool]:
    """Prefer a sheet with a header that we know, then one with two columns."""
    top = ([as_text(cell) for cell in row] for row in islice(sheet.values, 40))
    rows = {line: cells for line, cells in enumerate(top, 1) if any(cells)}
    if not header.without_comments(rows):
        return False, False
    return bool(header.labelled_line(rows)), header.usual_width(rows.values()) > 1
