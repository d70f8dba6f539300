"""Complexes from a file with one on each line, and telling such a file from a table."""

import re
from itertools import pairwise
from pathlib import Path
from statistics import mode

import pandas as pd

from ppilib.io import header as headers
from ppilib.io.cells import mostly
from ppilib.io.membership import COMPLEX_COLUMNS, GROUP
from ppilib.io.table import NO_DATA, Table
from ppilib.io.text import ending
from ppilib.messages import counted


def find_layout(table: Table, header: bool | None) -> str:
    """How a file lists complexes, by its ending, its header or else its cells."""
    if ending(table.name) == ".gmt":
        return "gmt"
    if _is_ours(table):
        return "lines"
    line = None if header is False else headers.labelled_line(table.head, table.separator == " ")
    rows = [filled for row in table.body.values() if len(filled := [*filter(None, row)]) > 1]
    if labels := table.header or (line and table.head[line]):
        has_group = any(re.fullmatch("|".join(COMPLEX_COLUMNS), headers.key(c)) for c in labels)
        numbered = sum(bool(re.search(r"\d$", label)) for label in labels) > 1
        if numbered or len(labels) < 2 or _spills(rows, len(labels)):
            return "named" if has_group else "lines"
        return "membership"
    return _layout_of_cells(table, rows) if rows else "lines"


def _layout_of_cells(table: Table, rows: list[list[str]]) -> str:
    """Without a header: whether the first cells name complexes, and whether they repeat."""
    if len(rows) > 9 and all(len(row) == 2 for row in rows[3:]):
        rows = rows[3:]  # Two columns, perhaps below a title.
    if all(re.match("na$|https?:", row[1]) for row in rows):
        return "gmt"
    firsts, others = [row[0] for row in rows], [cell for row in rows for cell in row[1:]]
    if set(firsts) & set(others):
        return "lines"
    numbers = [re.fullmatch(rf"(?i)(?:{GROUP}|c|cpx)?[-_ #]?(?P<n>\d+)", c) for c in firsts]
    counts = [int(found["n"]) for found in numbers if found]
    counts_up = len(rows) == len(counts) > 1 and counts[0] < 2
    counts_up &= all(later - earlier in (0, 1) for earlier, later in pairwise(counts))
    counts_up |= all(map(str.isdecimal, firsts)) and not any(map(str.isdecimal, others))
    is_label = counts_up or (mostly("(?i) |:$|complex|cluster|^cpx", firsts) > mostly(" ", others))
    if len(others) == len(rows) and mostly("[;,| ]", others):
        return "membership"
    repeats = len(set(firsts)) < len(rows) or len(set(others)) < len(rows) == len(others)
    if repeats and len({len(row) for row in rows}) == 1:
        shapes = [mode(map(headers.shape, cells)) for cells in (firsts, others)]
        if is_label or shapes[0] != shapes[1]:
            return "membership"
        if len(others) == len(rows):
            table.fail(
                "its lines may be complexes of two proteins, or a complex's name and a member. "
                "Give the option `layout`: lines or membership."
            )
    return "named" if is_label else "lines"


def read_lines(table: Table, layout: str, header: bool | None) -> None:
    """Each line is a complex: its members, behind a name and GMT's description if it has them."""
    skip = {"lines": 0, "named": 1, "gmt": 2}[layout]
    start = _first_complex(table, skip, header)
    if skipped := sum(line < start for line in table.body):
        table.account.append(f"Skipped {counted(skipped, table.unit)} of title or header.")
    records: list[tuple[int, str, str]] = []
    for line, cells in table.lines():
        if line < start or headers.COMMENT.match(cells[0]):
            continue
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and records and filled[0].count(" ") > 2 and not _is_ours(table):
            table.account.append(f"Skipped the note in {table.unit} {line}: {filled[0][:40]!r}.")
            continue
        members = [cell for cell in cells[skip:] if cell] if layout == "gmt" else filled[skip:]
        if not members:
            before = "a name, a description and " if layout == "gmt" else "a name and "
            table.fail(f"a complex needs {before}members. Add them, or remove it.", line)
        if len(members) > 1 and re.fullmatch(r"[-+]?\d*[.,]\d+([eE].*)?", members[-1]):
            table.fail(
                f"{members[-1]} is a number, not a protein. If this is a table of complexes and "
                "members, give the option `columns`; a network is no list of complexes.",
                line,
            )
        name = filled[0].rstrip(":")
        if layout == "gmt" and re.fullmatch(r"complex_\d+", name) and cells[1] not in ("", "na"):
            name = cells[1]  # ppilib numbers its complexes, and names them in the description.
        records += [(line, name, member) for member in members]
    if not records:
        table.fail(NO_DATA)
    rows = pd.DataFrame(records, columns=["complex", "name", "protein"])
    rows = rows.set_axis(rows["complex"].to_numpy()).astype({"protein": "category"})
    table.rows = rows if skip else rows.drop(columns="name")
    form = "one complex on each" + (", behind its name" if skip else "")
    read = counted(rows["complex"].nunique(), table.unit)
    table.account.insert(
        0, f"Read {read} from {Path(table.name).name}, with {form} (option `layout`)."
    )


def _spills(rows: list[list[str]], width: int) -> bool:
    """Whether rows of varying length run on past their header."""
    lengths = [len(row) for row in rows[1:]]
    return len(set(lengths)) > 1 and 2 * sum(length > width for length in lengths) >= len(lengths)


def _is_ours(table: Table) -> bool:
    """Whether these are lines that ppilib wrote, as the record beside them shows."""
    return ending(table.name) == ".txt" and Path(f"{table.name}.json").is_file()


def _first_complex(table: Table, skip: int, header: bool | None) -> int:
    """The line of the first complex, below any title and header."""
    if table.header or _is_ours(table):
        return 0
    if header is None and skip < 2 and (labelled := headers.labelled_line(table.body)):
        return labelled + 1
    rows = {line: [*filter(None, cells)] for line, cells in table.body.items()}
    for line, cells in list(rows.items())[:-1]:
        members = [cell for at, row in rows.items() if at > line for cell in row[skip:]]
        capitals = sum(cell == cell.upper() for cell in members) >= 0.8 * len(members)
        words = capitals and mostly(r"^\D*[a-z]\D*$", cells[skip:])
        if len(cells) == 1 and (skip or " " in cells[0]):
            continue
        if header is not None or not words:
            return line + bool(header)
        if table.separator != " ":
            table.fail(
                "this looks like a header over columns of unknown meaning. Give the option "
                "`columns`, or save each complex on a line of its own.",
                line,
            )
    return max(rows)
