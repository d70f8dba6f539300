"""Telling a table's title and header from its first rows."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ppilib.io.tables.cells import NO_NUMBER, is_number
from ppilib.io.tables.labels import NAMES, key, measure
from ppilib.io.tables.sources import COMMENT

Head = dict[int, list[str]]  # The cells of each row that has any, by line number.

TITLE_LINES = 30
PLACEHOLDER = re.compile(r"([vx]|col|column|var)?\d*")  # What R or pandas calls a bare column.


def without_comments(head: Head) -> Head:
    return {line: cells for line, cells in head.items() if not COMMENT.match(cells[0])}


def usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells, not counting empty ones at a row's end."""
    return Counter(map(filled_width, rows)).most_common(1)[0][0]


def filled_width(cells: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)


def labelled_line(head: Head, spaced: bool) -> int | None:
    """The line that holds labels that we know, such as `bait` and `Gene A`, even behind a `#`.

    Where spaces separate the cells, a title has such words too, so the width must fit.
    """
    body = without_comments(head)
    width = usual_width(body.values())
    # A comment may only mention a bait and a prey, so the other lines are tried first.
    comments = [line for line in head if line not in body and line < max(body)]
    for line in [*islice(body, TITLE_LINES), *reversed(comments[:TITLE_LINES])]:
        cells = head[line][1:] if spaced and head[line][0] == "#" else head[line]
        if line in body:
            fits = not spaced or filled_width(cells) in (width - 1, width)
        else:
            fits = filled_width(cells) == width or (len(cells) > width and not spaced)
        # ID1 and ORF2 are also genes, so they label only two columns, on the first line.
        genes = any(re.fullmatch(r"(I[Dd]|ORF)\d[AB]?", cell) for cell in cells)
        if genes and (line > min(body) or any(map(str.isupper, cells[2:]))):
            continue
        needed = 1 if line < min(body) or width == 1 else 2
        if fits and _count_labels(cells, [row for row in body.values() if row != cells]) >= needed:
            return line
    return None


def first_line(body: Head) -> tuple[int, bool]:
    """Without known labels: the first line below any title, and whether it is a header.

    A title does not fill the table's width, and names nothing that the rows below name.
    """
    rows = list(body.values())
    width = usual_width(rows)
    for at, line in enumerate(islice(body, min(TITLE_LINES, len(rows) - 1))):
        cells, below = rows[at][: filled_width(rows[at])], rows[at + 1 :]
        filled = [cell for cell in cells if cell]
        names = {cell for row in below for cell in row if cell and not is_number(cell)}
        counts_up = len(filled) > 1 and filled == [str(n) for n in range(width - (not cells[0]))]
        if counts_up and (names or not cells[0]):
            return line, True  # As pandas labels columns that have no names.
        if len(cells) == width > 1 and not cells[0] and all(row[0] for row in below):
            return line, True  # Row names have no label.
        if names.intersection(cells):
            return line, False
        # R gives its row numbers no label, and pandas an empty one.
        numbered = len(filled) == width - 1 > 1 and all(row[0].isdecimal() for row in below)
        if numbered and not any(map(is_number, filled)):
            return line, True
        # Rows may leave their last columns empty.
        if len(filled) > 1 and width <= len(cells) <= max(map(len, below)):
            return line, _is_header(cells, below, names)
        if not any(map(is_prose, filled)):
            return line, len(filled) > 1 and _count_labels(cells, below) > 0
    return list(body)[min(TITLE_LINES, len(rows) - 1)], False


def is_prose(cell: str) -> bool:
    """Whether a cell holds several words, or one ordinary word, rather than an identifier."""
    return bool(re.search(r"\s|[:=]$|^\W|^[A-Za-z][a-z]{3,}$|^sep=", cell))


def _count_labels(cells: list[str], others: list[list[str]]) -> int:
    """How many cells are known labels; none if they turn out to be names, as `gene1` can."""
    words = {at: cell for at, cell in enumerate(cells) if cell and not is_number(cell)}
    labels = [cell for cell in words.values() if NAMES.fullmatch(key(cell))]
    numbered = {cell for cell in labels if re.search(r"\d|[ab]$", key(cell))}
    stems = {key(cell)[:-1] for row in others[:2] for cell in row} if numbered else set()
    if numbered and (
        any(map(is_number, cells))
        or any(map(numbered.intersection, others))
        or stems.intersection(key(cell)[:-1] for cell in numbered)
    ):
        return 0
    # Genes such as SPECC1 read like measures, so such a label must stand over numbers.
    measures = [
        at
        for at, cell in words.items()
        if cell not in labels and measure(cell)
        if any(is_number(row[at]) for row in others if at < len(row))
    ]
    return len(measures) + (len(labels) if len(labels) > 1 else len(labels) - len(numbered))


def _is_header(cells: list[str], below: list[list[str]], names: set[str]) -> bool:
    """Whether a row of unknown words, which no other row has, is plainly no row of data."""
    if any(map(is_number, cells)):
        return False
    if _count_labels(cells, below):
        return True
    if all(re.fullmatch(r"([a-z]|col|column|var)?\d?", key(cell)) for cell in cells):
        return all(len(name) > 2 for name in names)  # Placeholders, such as V1 and V2.
    for at, cell in enumerate(cells):
        column = [row[at] for row in below if at < len(row) and row[at] not in NO_NUMBER]
        if cell not in NO_NUMBER and len(column) > 2 and all(map(is_number, column)):
            return True
    if any(re.search(r"\d.|(?<!_)[03-9]", cell) for cell in cells):
        return False
    if any(map(str.isupper, cells)):  # Only ORF names or accessions below can show it.
        return len(names) > 3 and all(re.search(r"\d{3}", name) for name in names)
    columns = list(zip(*(row for row in below if len(row) >= len(cells)), strict=False))
    return any(sum(cell == cell.upper() for cell in c) >= 0.9 * len(c) for c in columns[:2])
