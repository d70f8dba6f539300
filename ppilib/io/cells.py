"""Cells as clean text, and columns as categories, so that each distinct name is handled once."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, union_categoricals

PADDING = ' "\t\n\r\xa0\u200b\u2009\u202f\u3000\ufeff'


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


def as_categories(column: pd.Series) -> pd.Series:
    """Any column as categorical text."""
    if column.dtype.kind == "S":
        return from_bytes(column)[0]
    if infer_dtype(column) == "mixed":  # Lists cannot be hashed.
        column = column.map(as_text)
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    return _merged(codes, map(as_text, cells.tolist()), column.index)


def from_bytes(*columns: pd.Series) -> list[pd.Series]:
    """Columns of fixed-width bytes as text, with one list of categories for all."""
    codes, cells = zip(*(_factorize_bytes(np.ascontiguousarray(c)) for c in columns), strict=True)
    joint, values = _factorize_bytes(np.concatenate(cells))
    joined = b"\0".join(values.tolist()).decode()
    texts = pd.Index(joined.split("\0"), dtype=str)
    if not joined.isascii() or any(mark in joined for mark in (*PADDING, "'", ".0")):
        merged, texts = pd.factorize(texts.map(as_text))
        joint = merged[joint]
    shared = pd.CategoricalDtype(texts)
    places = np.split(joint.astype(np.int32), np.cumsum([*map(len, cells)]))
    return [_categorical(places[i][codes[i]], shared, c.index) for i, c in enumerate(columns)]


def relabel(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """Apply a function to each category of a column. Equal results merge."""
    return _merged(column.cat.codes, map(change, column.cat.categories.tolist()), column.index)


def distinct(column: pd.Series) -> list[str]:
    """The categories that occur in a column."""
    used = np.bincount(column.cat.codes, minlength=len(column.cat.categories)) > 0
    return np.asarray(column.cat.categories)[used].tolist()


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
    return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells)


def _factorize_bytes(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct cells a few bytes at a time, without making a string of each."""
    words = cells.view(np.uint64).reshape(len(cells), -1)
    # A hash table sized for the names, not for the rows, stays in the processor's cache.
    factorize = partial(pd.factorize, size_hint=2**16)
    codes, values = factorize(words[:, 0])
    # Four more bytes fit beside a code. Cells are padded with zeros, and hold none inside.
    for piece in takewhile(np.count_nonzero, words[:, 1:].view(np.uint32).T):
        codes, values = factorize(piece * np.int64(len(values)) + codes)
    examples = np.empty(len(values), np.intp)
    examples[codes] = np.arange(len(codes))
    return codes, cells[examples]


def _merged(codes: Any, texts: Iterable[str], index: pd.Index) -> pd.Series:
    merged, categories = pd.factorize(pd.Index(list(texts), dtype=str))
    return _categorical(merged[codes], pd.CategoricalDtype(categories), index)


def _categorical(codes: np.ndarray, dtype: pd.CategoricalDtype, index: pd.Index) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(codes, dtype=dtype, validate=False), index)
