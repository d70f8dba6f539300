"""Complexes that each fill a line, or a column."""

import re
from itertools import islice, zip_longest

import pandas as pd

from ppilib.io.formats.plain_membership import COMPLEX_COLUMNS, NO_NETWORK
from ppilib.io.formats.typed_lists import REMARK, split_list, split_titled
from ppilib.io.stray_rows import TOTAL
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import is_number, mostly
from ppilib.io.tables.header import filled_width, is_prose, labelled_line
from ppilib.io.tables.labels import NAMES
from ppilib.io.tables.sources import COMMENT
from ppilib.io.tables.table import HEAD_ROWS, NO_DATA
from ppilib.messages import counted, first_few

LAYOUTS = {
    "lines": "one complex on each",
    "named": "one complex on each, behind its name",
    "gmt": "one complex on each, behind its name",
    "columns": "one complex in each, below its name",
}
# `Protein 1`, `Protein B` and `Core subunits` label members; `Protein name` is the same again.
MEMBER_LABEL = re.compile(r"\D*\d+|(protein|gene)[a-z]|\D*(subunit|member)(s|[a-z])?")
# A few proteins may go by a number, or nearly all. A mix shows a matrix or another table.
MAX_NUMBERS = 0.2

Lines = dict[int, list[str]]  # The cells of each line, by its number.


def read_lines(table: Table, layout: str, has_header: bool | None, is_ours: bool) -> Rows:
    """One row for each member, with its `complex`, and that complex's `name` if it has one."""
    source = table.source
    lines = {at: cells for at, cells in source.lines(unbroken=True) if not COMMENT.match(cells[0])}
    is_labelled = has_header or has_labels(table, has_header) or has_row_names(table)
    if layout in ("lines", "named") and is_labelled:
        lines = _below_header(table, lines, layout)
    lines, sentences = (lines, []) if is_ours else without_notes(table, lines)
    if layout == "columns":
        columns = zip_longest(*filter(None, [source.labels]), *lines.values(), fillvalue="")
        lines = {at: list(cells) for at, cells in enumerate(columns, 1) if any(cells)}
    elif layout == "named" and not is_labelled and are_typed(table, lines):
        lines = {at: split_titled(_joined(table, cells)) or [""] for at, cells in lines.items()}
    elif source.separator == " " and not is_ours:
        lines = {at: REMARK.sub("", " ".join(cells)).split() for at, cells in lines.items()}
    if not lines:
        table.fail(NO_DATA)

    if layout == "named" and not are_typed(table, table.body):  # Empty columns may come first.
        lines = {line: [*filter(None, cells)] or [""] for line, cells in lines.items()}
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
    return (bool(known) and table.is_labelled) or table.find(COMPLEX_COLUMNS[0]) is not None


def has_row_names(table: Table) -> bool:
    """Whether the header is only what R or pandas write over rows that have names."""
    return len(table.header) > 2 and not (table.is_labelled or table.header[0])


def member_columns(table: Table) -> list[int]:
    """The columns of members, if there are several. The last may run on without labels."""
    name = table.find(*COMPLEX_COLUMNS)
    found = [at for at, key in enumerate(table.keys) if MEMBER_LABEL.fullmatch(key) and at != name]
    found = [at for at in found if not table.is_numeric(at) or table.keys[at][-1].isdigit()]
    last = max(filled_width([*table.header]) - 1, 0)
    width = max(map(filled_width, table.sample))
    if width > last + 1 or (last == 0 and name is None):
        return sorted({*found, *range(last + (name == last), width)})
    return found if len(found) > 1 else []


def are_typed(table: Table, lines: Lines) -> bool:
    """Whether most lines set a title apart by a mark, as `SAGA: GCN5, ADA2` does."""
    typed = (split_titled(_joined(table, cells)) for cells in islice(lines.values(), HEAD_ROWS))
    return 2 * sum(map(bool, typed)) > min(len(lines), HEAD_ROWS)


def without_notes(table: Table, lines: Lines) -> tuple[Lines, list[str]]:
    """Leave out titles, notes and totals, and say so."""
    capitals = mostly("^[^a-z]*$", [cell for cells in lines.values() for cell in cells if cell])
    words_show, typed = capitals and table.source.separator == " ", are_typed(table, lines)

    def is_note(line: int, cells: list[str]) -> bool:
        text = " ".join(cells)
        if re.match(TOTAL, text) and any(map(is_number, re.split("[: ]+", text)[1:3])):
            return True
        if typed and split_titled(_joined(table, cells)):
            return bool(re.match(r"(?i)notes?\b", text))
        if len(cells) == 1:
            has_words = text.count(" ") > 2 and re.search("[a-z]{3}", text)
            return bool(has_words) or ((typed or line < table.start) and is_prose(text))
        words = sum(cell.islower() and cell.isalpha() for cell in cells)
        return words_show and words > (not typed)

    filled = {line: [*filter(None, cells)] for line, cells in lines.items()}
    notes = {line: " ".join(cells) for line, cells in filled.items() if is_note(line, cells)}
    count, shown = counted(len(notes), table.source.unit), first_few([*notes.values()], 2)
    sentences = [f"Skipped {count} of titles, notes or totals: {shown!r}."] if notes else []
    return {line: cells for line, cells in lines.items() if line not in notes}, sentences


def _below_header(table: Table, lines: Lines, layout: str) -> Lines:
    """The rows of data, cut to the complex's name and its members where the labels show them."""
    rows = {line: cells for line, cells in lines.items() if line >= table.start}
    if not (columns := member_columns(table)) or has_row_names(table):
        return rows
    last = max(filled_width([*table.header]), columns[-1] + 1)
    columns = [table.find(*COMPLEX_COLUMNS) or 0, *columns] if layout == "named" else columns
    return {
        line: [cells[at] for at in dict.fromkeys(columns) if at < len(cells)] + cells[last:]
        for line, cells in rows.items()
    }


def _joined(table: Table, cells: list[str]) -> str:
    return (table.source.separator or "\t").join(filter(None, cells))


def _title_and_members(cells: list[str], layout: str) -> tuple[str, list[str]]:
    if layout == "gmt":
        # ppilib numbers its complexes, and names them in the description.
        is_numbered = re.fullmatch(r"complex_\d+", cells[0]) and cells[1:2] not in ([""], ["na"])
        return cells[1 if is_numbered and cells[1:] else 0], [*filter(None, cells[2:])]
    if layout == "lines":
        return "", [*filter(None, cells)]
    return cells[0].rstrip(":"), [*filter(None, cells[1:])]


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
    if table.header:  # Below `Core subunits`, a semicolon joins no protein group.
        lists |= {cell for cells in members.values() for cell in cells if ";" in cell}
    members = {
        line: [name for cell in cells for name in (split_list(cell) if cell in lists else [cell])]
        for line, cells in members.items()
    }
    for line, cells in members.items():
        for cell in cells:
            if re.search(r'^[>|\[{]|"', cell) or cell.count("(") != cell.count(")"):
                table.fail(f"{cell!r} is no protein's name. Save the complexes as a table.", line)
    sentence = f"Left out numbers or notes in the same place of each line: {first_few(left_out)}."
    return members, [sentence] if left_out else []
