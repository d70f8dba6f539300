"""Rows that fit a table's columns but are no data: totals, notes and misplaced headers."""

import re
from collections.abc import Sequence

import numpy as np

from ppilib.io.tables import Rows, Table, key
from ppilib.io.tables.cells import distinct, is_number, matching
from ppilib.io.tables.labels import NAMES
from ppilib.messages import first_few

TOTAL = r"(?i)^(?:(?:grand |sub)?totals?|sum|count)\b"
NOTE = re.compile(rf"{TOTAL}|^(notes?|legend)\b|^[*†‡`]|:$|\S \S+ \S")
NOTE_ROWS = 10


def drop_notes(rows: Rows, roles: Sequence[str]) -> Rows:
    """Drop a total or notes at the end: prose, in rows whose cells are no other row's names."""
    notes = []
    for cells in rows.frame[list(roles)].iloc[1:][-NOTE_ROWS:].to_numpy()[::-1]:
        if not any(map(NOTE.search, cells)) or rows.having(roles, set(cells) - {""}).sum() > 1:
            break
        notes.append(" ".join(cells).strip())
    above = np.arange(len(rows)) < len(rows) - len(notes)
    # Where proteins go by their full names, prose is no sign of a note.
    if not notes or any(NOTE.search(n) for role in roles for n in distinct(rows[role][above])):
        return rows
    return rows.drop(~above, f"of notes below the table: {first_few(notes[::-1], 2)!r}")


def refuse_unknown_header(rows: Rows, table: Table, roles: Sequence[str]) -> None:
    """Two words on the first line that no other row names, while those share their names."""
    words = [rows[role].iloc[0] for role in roles]
    if len(rows) < 4 or any(map(is_number, table.sample[0])):
        return
    if all(re.fullmatch(r"\D{2,}", word) for word in words) and rows.having(roles, words).sum() < 2:
        below = [name for role in roles for name in rows[role].iloc[1:1000]]
        if len(set(below)) < 0.8 * len(below):
            rows.fail(
                f"{' and '.join(words)} occur in no other row, so this may be a header. "
                "Say whether it is with the option `header`.",
                rows.frame.index[0],
            )


def refuse_buried_header(rows: Rows, roles: Sequence[str]) -> None:
    """Sorting or joining files leaves a header among the pairs, as a lone row of labels."""
    firsts = distinct(rows[roles[0]])
    likely = matching("(?i:bait|source|from|target|protein|gene|node|interactor).*", firsts)
    if len(likely) == 1 < len(firsts) and NAMES.fullmatch(key(likely[0])):
        partners = rows[roles[1]][rows.having(roles[:1], likely)]
        if len(partners) == 1 and NAMES.fullmatch(key(partners.iloc[0])):
            rows.fail("this looks like a header. Move it to the top.", partners.index[0])
