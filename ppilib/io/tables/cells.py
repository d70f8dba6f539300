"""Cells as clean text, and columns as categories, so that each distinct name is handled once."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, union_categoricals

PADDING = ' "\t\n\r\xa0\u200b\u2009\u202f\u3000\ufeff'
NUMBER = re.compile(r"[<>≤]? ?[-+−]?(?!0\d)[.,]?\d[\d.,]*([eE][-+]?\d+)? ?%?")
# What programs write where a number is missing. "Filtered" is Spectronaut's word.
NO_NUMBER = ("", "NA", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "#NUM!", "-", "Filtered")


def as_text(cell: Any) -> str:
    """A cell without padding, invisible marks or quotes. A whole number has no decimals."""
    if isinstance(cell, list | tuple | set | frozenset):
        cell = " ".join(map(str, cell))
    elif not isinstance(cell, str):
        cell = "" if pd.isna(cell) is True else str(cell)
    # A spreadsheet is told that a cell is text by `="007"` or `'007`.
    cell = cell.removeprefix('="') if cell[:1] != "'" else cell[1:].removesuffix("'")
    cell = unicodedata.normalize("NFC", cell.strip(PADDING).replace("\xa0", " "))
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number, with either decimal mark. `007` is a name."""
    return bool(NUMBER.fullmatch(cell))


def as_categories(column: pd.Series) -> pd.Series:
    """Any column as categorical text."""
    if infer_dtype(column) == "mixed":  # Lists cannot be hashed.
        column = column.map(as_text)
    codes, cells = pd.factorize(column)
    texts = cells.tolist()
    if infer_dtype(cells) == "string" and codes.min(initial=0) >= 0:
        joined = "".join(texts)
        if joined.isascii() and not any(mark in joined for mark in (*PADDING, "'", ".0")):
            return _categorical(codes, cells, column.index)  # As most columns are: clean.
    return _merged(codes, [*map(as_text, texts), ""], column.index)  # A missing cell has code -1.


def relabel(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """Apply a function to each category of a column. Equal results merge."""
    return _merged(column.cat.codes, map(change, column.cat.categories.tolist()), column.index)


def distinct(*columns: pd.Series) -> list[str]:
    """The categories that occur in any of the columns."""
    categories = columns[0].cat.categories
    if any(column.cat.categories is not categories for column in columns):
        return list(dict.fromkeys(name for column in columns for name in distinct(column)))
    counts = sum(np.bincount(column.cat.codes, minlength=len(categories)) for column in columns)
    return np.asarray(categories)[counts > 0].tolist()


def stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Join tables end to end, and keep their text columns categorical."""
    if len(parts) == 1:
        return parts[0]
    text = list(parts[0].select_dtypes("category"))
    rows = pd.concat([part.drop(columns=text) for part in parts])
    return rows.assign(**{c: union_categoricals([part[c] for part in parts]) for c in text})


def matching(pattern: str, names: Iterable[str], flags: int = 0) -> list[str]:
    """The names that match as a whole. One search of their joined text is quickest."""
    return re.findall(f"\n({pattern})(?=\n)", "\n" + "\n".join(names) + "\n", flags)


def mostly(pattern: str, cells: Collection[str]) -> bool:
    """Whether more than half of the cells contain the pattern."""
    return 2 * sum(map(bool, map(re.compile(pattern).search, cells))) > len(cells)


def _merged(codes: Any, texts: Iterable[str], index: pd.Index) -> pd.Series:
    merged, categories = pd.factorize(pd.Index(list(texts), dtype=str))
    return _categorical(merged[codes], categories, index)


def _categorical(codes: np.ndarray, texts: pd.Index, index: pd.Index) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(codes, texts.astype(str), validate=False), index)
