"""The user's own lists of names, such as controls and contaminants."""

import re
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.names import ACCESSION, FASTA_HEADER
from ppilib.io.tables import Table, open_table
from ppilib.io.tables.header import filled_width
from ppilib.io.tables.labels import FLAGS, NAMES
from ppilib.io.text import files_among, is_file_name
from ppilib.messages import first_few

VERDICTS = {*FLAGS, "t", "c", "test", "bait", "control", "ctrl"}


class NameList(NamedTuple):
    """The names of the data that a list holds, what to say of it, and its files."""

    found: set[str]
    sentences: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()


def read_names(given: Any, present: Collection[str], option: str) -> NameList:
    """Find the names, files or tables of `given` among the `present` names, in any letter case.

    A list that matches nothing is an error, since the user expects it to have an effect.
    """
    is_one = isinstance(given, str | PathLike | pd.DataFrame) or not isinstance(given, Iterable)
    entries = [] if given is None else [given] if is_one else list(given)
    exact = set(present) if entries else set()
    by_capitals: dict[str, set[str]] = {}
    for name in exact:
        by_capitals.setdefault(name.upper(), set()).add(name)
        if "-" in name and re.fullmatch(ACCESSION, name):  # An accession stands for its isoforms.
            by_capitals.setdefault(name.partition("-")[0], set()).add(name)
    tables = [entry for entry in entries if _is_table(entry, exact)]
    lists = [_listed(table, option, by_capitals) for table in tables]
    lists.append([str(entry) for entry in entries if not _is_table(entry, exact)])
    found, absent = set[str](), []
    for names in filter(None, lists):
        names = [FASTA_HEADER.sub(r"\1", name) for name in names]
        matches = [_matches(name, by_capitals.get(name.upper(), set())) for name in names]
        if not any(matches):
            raise InputError(
                f"None of the `{option}` is in the data. The list has names such as "
                f"{first_few(names, 3)}, and the data {first_few(sorted(exact), 3)}. Use the same "
                "kind of names in both, or leave the option out."
            )
        found.update(*matches)
        absent += [name for name, match in zip(names, matches, strict=True) if not match]
    sentence = f"Of the `{option}`, found no row to drop for {first_few(absent)}."
    return NameList(found, (sentence,) if absent else (), files_among(*tables))


def _matches(name: str, alike: set[str]) -> set[str]:
    """Another letter case counts only where the name itself is absent."""
    return {other for other in alike if other.startswith(name)} or alike


def _is_table(entry: Any, present: Collection[str]) -> bool:
    if isinstance(entry, str):
        return entry not in present and is_file_name(entry)
    return isinstance(entry, PathLike | pd.DataFrame)


def _listed(source: Any, option: str, present: Collection[str]) -> list[str]:
    """The names in a table's columns of identifiers, or in a typed list; never in their notes."""
    table = open_table(source, header=False, may_be_empty=True)
    widths = {filled_width(cells) for cells in table.body.values()}
    if len(table.body) > 1 or table.header:
        table = open_table(source)
    spaced = table.source.separator == " "
    text = [at for at in table.filled() if not table.is_numeric(at)]
    for at in text[1:]:
        if len(values := {cell.lower() for cell in table.column(at)}) > 1 and values <= VERDICTS:
            table.fail(f"{table.label(at)} sets some rows apart. Keep only those of the {option}.")
    columns = _labelled_columns(table, option)
    if not columns and not spaced and len(table.body) > 1 and len(widths) == 1 and len(text) > 1:
        columns = [at for at in text if any(c.upper() in present for c in table.column(at))] or [0]
        if len(columns) > 1:
            table.fail(
                f"several of its columns hold proteins of the data. Keep the {option} alone, or "
                "label their column `protein`."
            )
    if columns:
        rows = table.read({str(at): at for at in columns})
        cells = [cell for at in columns for cell in rows[str(at)]]
        # UniProt lists a gene's synonyms behind its symbol.
        return [n for c in cells for n in ([c] if c.upper() in present else _first_words(c))]
    lines = ((" " if spaced else ",").join(filter(None, row)) for _, row in table.source.lines())
    names = [name for line in lines if line[0] != "#" for name in _typed(line, present)]
    return names or table.fail(f"it lists no {option}.")


def _labelled_columns(table: Table, option: str) -> list[int]:
    """Those labelled as the option is; else those of baits, or of other proteins, as it needs."""
    own = [at for at, key in enumerate(table.keys) if key.startswith(option[:-1])]
    named = [at for at, key in enumerate(table.keys) if NAMES.fullmatch(key)]
    fitting = [at for at in named if ("bait" in table.keys[at]) == (option == "controls")]
    holds_names = [at for at in own if not {c.lower() for c in table.column(at)} <= VERDICTS]
    return holds_names or fitting or named


def _first_words(cell: str) -> list[str]:
    return [piece.split()[0] for piece in re.split("[,;]", cell) if piece.strip()]


def _typed(line: str, present: Collection[str]) -> list[str]:
    """The names on a line, up to where a note begins: `KRT1, TUBB - also seen with ADA2`."""
    names: list[str] = []
    for piece in filter(None, map(str.strip, re.split("[,;]", line.lstrip("-*• ")))):
        if piece.upper() in present:  # A name may hold spaces, as `empty vector` does.
            names.append(piece)
            continue
        words = piece.split()
        if len(words) > 1 and any(re.fullmatch(r"[a-z]{2,}|\W.*", word) for word in words):
            return [*names, *words[:1]]
        names += words
    return names
