"""Complexes that each fill a line, or a column."""

import re
from itertools import zip_longest

import pandas as pd

from ppilib.io.formats.plain_membership import COMPLEX_COLUMNS, NO_NETWORK, split_list
from ppilib.io.stray_rows import TOTAL
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import is_number, mostly
from ppilib.io.tables.header import filled_width, is_prose, labelled_line
from ppilib.io.tables.labels import NAMES
from ppilib.io.tables.sources import COMMENT
from ppilib.io.tables.table import NO_DATA
from ppilib.messages import counted, first_few

LAYOUTS = {
    "lines": "one complex on each",
    "named": "one complex on each, behind its name",
    "gmt": "one complex on each, behind its name",
    "columns": "one complex in each, below its name",
}
# A few proteins may go by a number, or nearly all. A mix shows a matrix or another table.
MAX_NUMBERS = 0.2

Lines = dict[int, list[str]]  # The cells of each line, by its number.


def read_lines(table: Table, layout: str, has_header: bool | None, is_ours: bool) -> Rows:
    """One row for each member, with its `complex`, and that complex's `name` if it has one."""
    source = table.source
    lines = {at: cells for at, cells in source.lines(unbroken=True) if not COMMENT.match(cells[0])}
    if layout in ("lines", "named") and (has_header or has_labels(table, has_header)):
        lines = _below_header(table, lines, layout)
    lines, sentences = (lines, []) if is_ours else without_notes(table, lines)
    if layout == "columns":
        columns = zip_longest(*filter(None, [source.labels]), *lines.values(), fillvalue="")
        lines = {at: list(cells) for at, cells in enumerate(columns, 1) if any(cells)}
    elif layout == "named" and has_colons(lines):
        lines = {at: _split_at_colon(cells, source.separator) for at, cells in lines.items()}
    if not lines:
        table.fail(NO_DATA)

    titles, members = {}, {}
    for line, cells in lines.items():
        titles[line], members[line] = _title_and_members(cells, layout)
        if not members[line]:
            before = "a name, a description and" if layout == "gmt" else "a name and"
            table.fail(f"a complex needs {before} members. Add them, or remove it.", line)
    if not is_ours:
        members, left_out = _without_other_cells(table, members)
        sentences += left_out
    records = [(line, titles[line], name) for line in members for name in members[line]]
    frame = pd.DataFrame(records, [line for line, _, _ in records], ["complex", "name", "protein"])
    count = counted(len(lines), "column" if layout == "columns" else source.unit)
    read = f"Read {count} from {table.file_name}, with {LAYOUTS[layout]} (option `layout`)."
    account = (*source.account, read, *sentences)
    return Rows(frame.astype({"protein": "category"}), source, {}, account, "member")


def has_labels(table: Table, has_header: bool | None) -> bool:
    """Whether the header has labels that we know. Other words may belong to a complex."""
    if table.source.labels:
        return table.find(NAMES, *COMPLEX_COLUMNS, r"\D+\d") is not None
    known = has_header is not False and labelled_line(table.head, table.source.separator == " ")
    return bool(known) and table.is_labelled


def first_member_column(table: Table) -> int | None:
    """Where the members start, if they run on over numbered or unlabelled columns."""
    numbered = [at for at, key in enumerate(table.keys) if re.fullmatch(r"\D*\d+", key)]
    if len(numbered) > 1:
        return numbered[0]
    last = max(filled_width([*table.header]) - 1, 0)
    runs_on = any(filled_width(cells) > last + 1 for cells in table.sample)
    ends_with_name = table.find(*COMPLEX_COLUMNS) == last
    return last + ends_with_name if runs_on or (last == 0 and not ends_with_name) else None


def has_colons(lines: Lines) -> bool:
    """Whether most lines are a name, one colon and members. Identifiers have a colon each."""
    texts = [" ".join(cells) for cells in lines.values()]
    return mostly(r"^[^:=]+(?<!GO)(?<!http)(?<!https)[:=][^:=]+$", texts)


def without_notes(table: Table, lines: Lines) -> tuple[Lines, list[str]]:
    """Leave out titles, notes and totals, and say so."""
    capitals = mostly("^[^a-z]*$", [cell for cells in lines.values() for cell in cells if cell])
    words_show, colons = capitals and table.source.separator == " ", has_colons(lines)

    def is_note(line: int, cells: list[str]) -> bool:
        text = " ".join(cells)
        if re.match(TOTAL, text) and any(map(is_number, re.split("[: ]+", text)[1:3])):
            return True
        if colons and re.search("[:=]", text):
            return bool(re.search(r"(?i)^notes?\b|:$", text))
        if len(cells) == 1:
            has_words = text.count(" ") > 2 and re.search("[a-z]{3}", text)
            return bool(has_words) or ((colons or line < table.start) and is_prose(text))
        words = sum(cell.islower() and cell.isalpha() for cell in cells)
        return words_show and words > (not colons)

    filled = {line: [*filter(None, cells)] for line, cells in lines.items()}
    notes = {line: " ".join(cells) for line, cells in filled.items() if is_note(line, cells)}
    count, shown = counted(len(notes), table.source.unit), first_few([*notes.values()], 2)
    sentences = [f"Skipped {count} of titles, notes or totals: {shown!r}."] if notes else []
    return {line: cells for line, cells in lines.items() if line not in notes}, sentences


def _below_header(table: Table, lines: Lines, layout: str) -> Lines:
    """The rows of data, cut to the complex's name and its members where the labels show them."""
    rows = {line: cells for line, cells in lines.items() if line >= table.start}
    if (start := first_member_column(table)) is None:
        return rows
    name = table.find(*COMPLEX_COLUMNS) or 0
    before = slice(name, name + 1) if layout == "named" else slice(0)
    return {
        line: cells[before] + cells[max(start, layout == "named") :] for line, cells in rows.items()
    }


def _split_at_colon(cells: list[str], separator: str) -> list[str]:
    title, *members = re.split("[:=]", (separator or "\t").join(cells), maxsplit=1)
    return [title.strip("\t,; "), *split_list("".join(members))]


def _title_and_members(cells: list[str], layout: str) -> tuple[str, list[str]]:
    if layout == "gmt":
        # ppilib numbers its complexes, and names them in the description.
        is_numbered = re.fullmatch(r"complex_\d+", cells[0]) and cells[1:2] not in ([""], ["na"])
        return cells[1 if is_numbered and cells[1:] else 0], [*filter(None, cells[2:])]
    filled = [*filter(None, cells)]
    return ("", filled) if layout == "lines" else (filled[0].rstrip(":"), filled[1:])


def _without_other_cells(table: Table, members: Lines) -> tuple[Lines, list[str]]:
    """Take off what begins or ends every line and is no name: a size, a score or a description."""

    def is_other(cell: str) -> bool:
        return is_number(cell) or bool(re.search(r"[a-z]{2} [^,;]*$|^[^,;]* [a-z]{2}", cell))

    left_out = []
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while all(len(cells) > 1 and is_other(cells[end]) for cells in members.values()):
            if all(is_other(cell) for cells in members.values() for cell in cells):
                break  # Then the proteins go by numbers, or by their full names.
            left_out.append(next(iter(members.values()))[end])
            members = {line: cells[rest] for line, cells in members.items()}
    is_network = all(len(cells) == 2 for cells in members.values())
    for line, cells in members.items():
        for cell in [*cells, *left_out] if is_network else cells:
            if is_number(cell) and not cell.isdecimal():
                table.fail(
                    f"{cell} is a number, not a protein. Give `columns`; {NO_NETWORK}.", line
                )
    every = [cell for cells in members.values() for cell in cells]
    if MAX_NUMBERS < sum(map(is_number, every)) / len(every) < 1 - MAX_NUMBERS:
        table.fail("its members would be a mix of names and numbers. Give the option `columns`.")
    # Such as a line that was typed with commas among lines with tabs.
    lists = {cell for cells in members.values() for cell in cells if re.search("[, ]", cell)}
    members = {
        line: [name for cell in cells for name in (split_list(cell) if cell in lists else [cell])]
        for line, cells in members.items()
    }
    sentence = f"Left out numbers or notes in the same place of each line: {first_few(left_out)}."
    return members, [sentence] if left_out else []
