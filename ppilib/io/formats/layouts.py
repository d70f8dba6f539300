"""How a home-made file lists its complexes: as a table, or one to a line or a column."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise

from ppilib.io.formats import lines
from ppilib.io.formats.plain_membership import COMPLEX_COLUMNS, NO_NETWORK
from ppilib.io.formats.typed_lists import GROUP
from ppilib.io.tables import Table
from ppilib.io.tables.cells import mostly
from ppilib.io.tables.header import filled_width
from ppilib.io.text import ending
from ppilib.messages import first_few

NUMBERED = re.compile(rf"(?i)(?:{GROUP}|c|cpx)?[-_ #]?(?P<number>\d+)")
COMPLEX_WORD = r"(?i) |complex|cluster|module|^cpx-|^GO:|some$"
ENDS_IN_GENE = r"\s\W*[A-Z][A-Za-z]+\d\w*\W*$"
SMALL_LETTERS = r"^(?!C.*orf).*[a-z]"  # Human symbols have them only in names like C1orf43.
# Names count as no proteins if so many of them would be unknown by chance less often than this.
MAX_CHANCE = 0.05

IsProtein = Callable[[str], bool] | None


def find_layout(table: Table, has_header: bool | None, is_protein: IsProtein) -> str:
    """By the file's ending, its header or else its cells."""
    if ending(table.name) == ".gmt":
        return "gmt"
    if sum(bool(re.fullmatch(rf"{GROUP}\d+", key)) for key in table.keys) > 1:
        return "columns"
    if lines.has_labels(table, has_header):
        has_names = table.find(*COMPLEX_COLUMNS) is not None
        # Two columns of members without a complex are a network's, which that reader refuses.
        if len(lines.member_columns(table)) in ((0,) if has_names else (0, 2)):
            return "membership"
        return "named" if has_names else "lines"
    body, _ = lines.without_notes(table, table.body)
    if lines.are_typed(table, body) or lines.has_row_names(table):
        return "named"
    rows = [[*filter(None, cells)] for cells in [table.source.labels, *body.values()]]
    if not (rows := [cells for cells in rows if len(cells) > 1]):
        return "lines"
    if all(re.match("na$|https?:", cells[1]) for cells in rows):
        return "gmt"

    firsts, others = [cells[0] for cells in rows], [name for cells in rows for name in cells[1:]]
    are_named = _count_up(firsts, others) or _are_titles(firsts, others, is_protein)
    if are_named and table.source.separator in (",", ";") and mostly(ENDS_IN_GENE, firsts):
        are_named = None  # As in `SAGA GCN5,ADA2`, where a title would take a member with it.
    if len(set(map(len, rows[bool(table.header) :]))) == 1 and _is_table(table, are_named):
        return "membership"
    below = [name for cells in rows[1:] for name in cells]
    are_headed = len(rows[0]) == max(map(len, rows)) and _are_titles(rows[0], below, is_protein)
    if are_headed:
        return "columns"
    # A DataFrame's labels are no members, and a gap in a row is likelier a column that has ended.
    has_gaps = any("" in row[table.filled()[0] : filled_width(row)] for row in body.values())
    if (has_gaps or (table.source.labels and table.is_labelled)) and not are_named:
        are_headed = None
    if are_named:
        return "named"
    if are_named is None or are_headed is None:
        table.fail(
            f"cannot tell whether {first_few(firsts if are_named is None else rows[0], 3)} are "
            "proteins or the names of complexes. Give the option `layout`: lines if every cell "
            "is a protein, named if a name leads each line, or columns if one heads each column."
        )
    return "lines"


def _count_up(firsts: list[str], others: list[str]) -> bool:
    """Whether the first cells number the complexes, as 1, 2 or C1, C2 do."""
    numbers = [int(found["number"]) for found in map(NUMBERED.fullmatch, firsts) if found]
    in_order = all(later - earlier in (0, 1) for earlier, later in pairwise(numbers))
    if len(firsts) == len(numbers) > 1 and numbers[0] < 2 and in_order:
        return set(firsts).isdisjoint(others)
    return all(map(str.isdecimal, firsts)) and not any(map(str.isdecimal, others))


def _are_titles(cells: list[str], members: Collection[str], is_protein: IsProtein) -> bool | None:
    """Whether cells name complexes, unlike the members beside them. None leaves it in doubt.

    A title is no protein of the network or of GO, while most members are. Where those cannot
    tell, it is a phrase, or has small letters among members in capitals.
    """
    if not members:
        return False
    if is_protein and (share := sum(map(is_protein, members)) / len(members)) > 0.5:
        unknown = sum(not is_protein(cell) for cell in cells)
        if unknown < len(cells) / 2:
            return False
        # Not all need be unknown, since some complexes are named after a member, as INO80 is.
        if unknown > len(cells) / 2 and (1 - share) ** unknown < MAX_CHANCE:
            return True if unknown > 1 else None
    marks = [] if mostly(" ", members) else [COMPLEX_WORD]
    if not any(
        re.search(SMALL_LETTERS, name) and not re.search(COMPLEX_WORD, name) for name in members
    ):
        marks.append(SMALL_LETTERS)
    odd = sum(any(re.search(mark, cell) for mark in marks) for cell in cells)
    if 2 * odd >= len(cells) and (odd > 1 or (len(cells) == 1 and " " in cells[0])):
        return True
    return None if odd else False


def _is_table(table: Table, are_named: bool | None) -> bool:
    """Whether rows of one length each hold a complex and one member, or one list of members."""
    filled = table.filled()
    text = filled if len(filled) == 2 else [at for at in filled if not table.is_numeric(at)]
    columns = [table.column(at) for at in text]
    if len(columns) == 3 and 5 * len(set(columns[2])) <= len(columns[2]):
        return True  # Such as pairs with their method.
    if len(columns) < 2 or set(columns[0]) & set(columns[1]):
        return False
    if len(columns) == 2 and mostly(r"[;,|]|\s\S*[A-Z]\S*\d", columns[1]):
        return True
    repeating = [cells for cells in columns if len(set(cells)) < len(cells)]
    wordy = [cells for cells in columns if mostly(r"[a-z ]|^\d+$", cells)]
    if len(wordy) < len(columns) and any(cells in wordy for cells in repeating):
        return True
    if len(columns) == 2 and repeating and not (are_named or table.header):
        table.fail(
            "its lines may be complexes of two proteins, or a complex's name and a member. "
            f"Give the option `layout`: lines or membership; {NO_NETWORK}."
        )
    return bool(repeating) and (len(columns) == 2 or bool(are_named and columns[0] in repeating))
