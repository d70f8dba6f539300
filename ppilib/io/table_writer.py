"""Writing any table as .tsv, .csv or .xlsx: whole or not at all, and with text staying text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath, atomic, check_target
from ppilib.io.record import as_json, input_files
from ppilib.io.spreadsheet_safety import defused
from ppilib.progress import progress, ticking

TABLE_ENDINGS = (".tsv", ".csv", ".xlsx")
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's limits
COLUMN_WIDTHS = 12, 45  # in characters: room for a number, and no wider than a third of a screen
# What neither a line of text nor XML can hold.
CONTROL_CHARACTER = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_table(
    table: pd.DataFrame,
    path: FilePath,
    *,
    inputs: Iterable[FilePath] = (),
    record: Mapping[str, Any] | None = None,
) -> None:
    """Write a table, such as scores or a design, whole or not at all.

    In `.xlsx` a name such as SEPT2 or =A1 stays text. In `.csv`, text that a spreadsheet would
    run as a formula gets a leading apostrophe. `.tsv` is for programs, and holds text as it is.

    Args:
        table: What to write. Its index becomes the first columns if it has a name.
        path: Ends in .tsv, .csv or .xlsx. An older file of that name is replaced.
        inputs: Files that must not be replaced.
        record: How the table came about, as plain values. A workbook holds it in the sheet `run`;
            a text file gets it in a second file, `path` + `.json`.

    Returns:
        Nothing.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_table(pd.DataFrame({"prey": ["=A1"], "score": [0.9]}), f"{folder}/scores.csv")
        ...     Path(folder, "scores.csv").read_text().split()
        ['prey,score', "'=A1,0.9"]
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"`table` must be a pandas DataFrame, not {type(table).__name__}.")
    files = input_files(inputs)
    check_table_name(path, files)
    table = table.reset_index() if any(table.index.names) else table
    ending = Path(path).suffix.lower()
    with draft_of(path, files, None if ending == ".xlsx" else record) as draft:
        if ending == ".xlsx":
            write_workbook(draft, {"table": table}, record)
        else:
            draft.write_text(table_text(table, ending), encoding="utf-8", newline="\n")


def check_table_name(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse, before any long work, a name that `write_table` would refuse."""
    if Path(path).suffix.lower() not in TABLE_ENDINGS:
        raise InputError(f"{path} names no format. End it in one of {', '.join(TABLE_ENDINGS)}.")
    check_target(Path(path), inputs)


@contextmanager
def draft_of(
    path: FilePath, inputs: list[Path], record: Mapping[str, Any] | None
) -> Iterator[Path]:
    """A draft to write, which becomes `path` once any record stands beside it."""
    with atomic(path, inputs) as draft, ticking(f"Writing {draft.name}"):
        yield draft
        if record is not None:
            with atomic(f"{path}.json", inputs) as beside:
                beside.write_text(as_json(record) + "\n", encoding="utf-8")


def table_text(table: pd.DataFrame, ending: str = ".tsv") -> str:
    """The content of a .tsv or .csv file."""
    if ending == ".csv":
        safe = table.apply(lambda cells: cells if is_numeric_dtype(cells) else cells.map(defused))
        return safe.rename(columns=defused).to_csv(index=False, lineterminator="\n")
    return table.to_csv(sep="\t", index=False, lineterminator="\n")


def write_workbook(
    path: Path, sheets: Mapping[str, pd.DataFrame], record: Mapping[str, Any] | None
) -> None:
    """One sheet per table, with a frozen header and filters, and the record as the sheet `run`."""
    from xlsxwriter import Workbook

    if record is not None:
        settings = _flatten(json.loads(as_json(record)))
        sheets = {**sheets, "run": pd.DataFrame(settings, columns=["key", "value"])}
    lengths = {title: _longest_texts(table) for title, table in sheets.items()}
    for title, table in sheets.items():
        _check_fits(table, max(lengths[title], default=0))

    narrowest, widest = COLUMN_WIDTHS
    with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
        as_text = book.add_format({"num_format": "@"})  # Never a formula or a date, even if edited.
        for title, table in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), max(table.shape[1] - 1, 0))
            for column, length in enumerate(lengths[title]):
                width = min(max(length + 4, narrowest), widest)  # The filter's button takes 4.
                sheet.set_column(column, column, width)
            rows = [table.columns, *table.itertuples(index=False)]
            for row, values in enumerate(progress(rows, f"writing {title}")):
                for column, value in enumerate(values):
                    _write_cell(sheet, row, column, value, as_text)


def _write_cell(sheet: Any, row: int, column: int, value: Any, as_text: Any) -> None:
    if pd.api.types.is_bool(value):
        sheet.write_boolean(row, column, value)
    elif pd.api.types.is_number(value) and math.isfinite(value):
        sheet.write_number(row, column, value)
    elif pd.isna(value) is not True:
        sheet.write_string(row, column, CONTROL_CHARACTER.sub(" ", str(value)), as_text)


def _longest_texts(table: pd.DataFrame) -> list[int]:
    """For each column, the length of its label or of its longest text."""
    return [
        max(len(text) for text in (str(label), *column.tolist()) if isinstance(text, str))
        for label, column in table.items()
    ]


def _check_fits(table: pd.DataFrame, longest_text: int) -> None:
    for count, limit, what in (
        (len(table), SHEET_ROWS, "rows"),
        (table.shape[1], SHEET_COLUMNS, "columns"),
        (longest_text, CELL_CHARACTERS, "characters in a cell"),
    ):
        if count > limit:
            raise InputError(f"A sheet holds {limit:,} {what}, not {count:,}. Write a .tsv.")


def _flatten(value: Any, key: str = "") -> list[tuple[str, Any]]:
    """Nested values as rows such as ("inputs.1.file", "pairs.tsv")."""
    if not isinstance(value, dict | list):
        return [(key.lstrip("."), value)]
    parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
    return [row for name, part in parts for row in _flatten(part, f"{key}.{name}")]
