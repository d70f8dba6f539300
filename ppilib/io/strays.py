"""Rows that fit a table's columns but are no pairs: notes, headers, controls and contaminants."""

import re
from collections.abc import Sequence

import numpy as np

from ppilib.io.cells import distinct, matching
from ppilib.io.header import LABEL, is_number, key
from ppilib.io.table import ENDS, Table
from ppilib.messages import first_few

_CONTROL = (
    "e?[gy]fp|rfp|mcherry|vector|ev|controls?|ctrl|igg|mock|beads?|untagged|no.?tag|parental|lacz"
    "|luciferase|bira|turboid"
)
# `GFP_2` and `empty vector` are controls; `GFP-RAB5` is not.
CONTROL = (
    rf"(?:empty|neg|negative|flag|nls|[^\w\n]|_)*(?:{_CONTROL})"
    rf"(?:{_CONTROL}|only|nls|rep|[^\w\n]|[_\d])*"
)
NOTE = re.compile(r"(?i)^(total|sum|notes?|legend)\b|^[*†‡]|:$|\S \S+ \S")
NOTE_ROWS = 10


def drop_notes(table: Table) -> None:
    """Drop a total or notes at the end: prose, in rows whose cells are no other row's names."""
    last = table.rows[list(ENDS)].iloc[1:][-NOTE_ROWS:]
    notes = []
    for first, second in reversed([*last.itertuples(index=False, name=None)]):
        if not (NOTE.search(first) or NOTE.search(second)):
            break
        if table.having(ENDS, {first, second} - {""}).sum() > 1:
            break
        notes.append(f"{first} {second}".strip())
    above = np.arange(len(table.rows)) < len(table.rows) - len(notes)
    # Where proteins go by their full names, prose is no sign of a note.
    if notes and not any(NOTE.search(n) for end in ENDS for n in distinct(table.rows[end][above])):
        table.drop(~above, f"of notes below the table: {first_few(notes[::-1], 2)!r}")


def refuse_unknown_header(table: Table) -> None:
    """Two words on the first line that no other row names, while those share their names."""
    rows = table.rows
    words = [rows[end].iloc[0] for end in ENDS]
    if len(rows) < 4 or any(map(is_number, table.sample[0])):
        return
    if all(re.fullmatch(r"\D{2,}", word) for word in words) and table.having(ENDS, words).sum() < 2:
        below = [name for end in ENDS for name in rows[end].iloc[1:1000]]
        if len(set(below)) < 0.8 * len(below):
            table.fail(
                f"{' and '.join(words)} occur in no other row, so this may be a header. "
                "Say whether it is with the option `header`.",
                rows.index[0],
            )


def refuse_buried_header(table: Table) -> None:
    """Sorting or joining files leaves a header among the pairs, as a lone row of labels."""
    firsts = distinct(table.rows["first"])
    likely = matching("(?i:bait|source|from|target|protein|gene|node|interactor).*", firsts)
    if len(likely) == 1 < len(firsts) and LABEL.fullmatch(key(likely[0])):
        partners = table.rows["second"][table.having(["first"], likely)]
        if len(partners) == 1 and LABEL.fullmatch(key(partners.iloc[0])):
            table.fail("this looks like a header. Move it to the top.", partners.index[0])


def drop_controls(table: Table, controls: list[str] | None) -> None:
    """Drop the baits that are negative controls: those given, or else those named like one."""
    if controls is None:
        controls = sorted(matching(CONTROL, distinct(table.rows["first"]), re.IGNORECASE))
        if "CTRL" in controls and table.having(["second"], ["CTRL"]).any():
            controls.remove("CTRL")
            table.account.append("Kept the bait CTRL as a gene, since it is also a prey.")
    why = f"of the control baits {first_few(controls)} (option `controls`)"
    drop_named(table, ["first"], controls, why)


def drop_named(table: Table, roles: Sequence[str], unwanted: list[str], why: str) -> None:
    """The user's own lists match in any case. A name that matches nothing may be misspelt."""
    if not unwanted:
        return
    present = {name for role in roles for name in distinct(table.rows[role])}
    capitals = {name.upper() for name in unwanted if name not in present}
    found = {name for name in present if name.upper() in capitals} | (present & set(unwanted))
    if absent := sorted(capitals - {name.upper() for name in found}):
        table.account.append(f"Found no row to drop for {first_few(absent)}.")
    table.drop(table.having(roles, found), why)
