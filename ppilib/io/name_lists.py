"""The user's own lists of names, such as controls and contaminants."""

import re
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.names import FASTA_HEADER
from ppilib.io.tables import open_table
from ppilib.io.tables.labels import NAMES
from ppilib.io.text import files_among, is_file_name
from ppilib.messages import first_few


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
    tables = [entry for entry in entries if _is_table(entry, exact)]
    lists = [_listed(table, option, by_capitals) for table in tables]
    lists.append([str(entry) for entry in entries if not _is_table(entry, exact)])
    found, absent = set[str](), []
    for names in filter(None, lists):
        names = [FASTA_HEADER.sub(r"\1", name) for name in names]
        matches = [{n} if n in exact else by_capitals.get(n.upper(), set()) for n in names]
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


def _is_table(entry: Any, present: Collection[str]) -> bool:
    if isinstance(entry, str):
        return entry not in present and is_file_name(entry)
    return isinstance(entry, PathLike | pd.DataFrame)


def _listed(source: Any, option: str, present: Collection[str]) -> list[str]:
    """The names in a table: its columns of identifiers, and not its notes."""
    table = open_table(source, header=False, may_be_empty=True)
    lines = [[*filter(None, cells)] for cells in table.body.values()]
    if len(lines) > 1 or table.header:
        table = open_table(source)
    labelled = [at for at, key in enumerate(table.keys) if NAMES.fullmatch(key)]
    of_baits = [at for at in labelled if "bait" in table.keys[at]]
    of_others = [at for at in labelled if at not in of_baits]
    columns = (of_baits if option == "controls" else of_others) or labelled
    if not columns and (len(lines) < 2 or len(set(map(len, lines))) > 1 or len(lines[0]) < 2):
        # Names typed freely, one or several to a line.
        cells = (c for _, row in table.source.lines() if not row[0].startswith("#") for c in row)
        names = [name.strip() for cell in cells for name in re.split("[,;]", cell) if name.strip()]
        if table.source.separator == " ":  # A name may hold spaces, as `empty vector` does.
            names += [" ".join(line) for line in lines if " ".join(line).upper() in present]
        return names or table.fail(f"it lists no {option}.")
    if not columns:
        first, *others = [at for at in table.filled() if not table.is_numeric(at)] or [0]
        phrases = [" ".join(line) for line in lines if " ".join(line).upper() in present]
        if phrases:
            return phrases
        if not table.header and any(
            c.upper() in present for at in others for c in table.column(at)
        ):
            table.fail(
                f"several of its columns hold proteins of the data. Keep the {option} alone, or "
                "label their column `protein`."
            )
        columns = [first]
    rows = table.read({str(at): at for at in columns})
    cells = (cell for at in columns for cell in rows[str(at)])
    return [name.strip() for cell in cells for name in re.split("[,;]", cell) if name.strip()]
