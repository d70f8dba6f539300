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
    cells = column.to_numpy()
    # pandas' parser makes one object of equal cells, and addresses are quicker to tell than text.
    identities = np.frombuffer(cells.tobytes(), np.intp) if cells.dtype == object else cells
    codes, kinds = pd.factorize(identities, use_na_sentinel=False, size_hint=2**16)
    examples = np.empty(len(kinds), np.intp)
    examples[codes] = np.arange(len(codes))
    texts = column.iloc[examples].tolist()
    return _merged(codes, texts if _are_clean(texts) else map(as_text, texts), column.index)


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


def _are_clean(cells: Collection[Any]) -> bool:
    """Whether `as_text` would change none of the cells, as is usual."""
    if infer_dtype(cells, skipna=False) != "string":
        return False
    joined = "".join(cells)
    return joined.isascii() and not any(mark in joined for mark in (*PADDING, "'", ".0"))


def _merged(codes: Any, texts: Iterable[str], index: pd.Index) -> pd.Series:
    merged, categories = pd.factorize(pd.Index(list(texts), dtype=str))
    codes = merged.astype(np.int32)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, categories, validate=False), index)
