"""Cytoscape's SIF: on each line a node, or a node, a relation and any number of partners."""

import pandas as pd

from ppilib.io.formats.base import Choices, PairFormat
from ppilib.io.formats.plain_pairs import keep_physical
from ppilib.io.tables import Table, open_table
from ppilib.io.tables.sources import COMMENT
from ppilib.io.text import ending

# SIF leaves its relations free. These words say that two proteins touch.
PHYSICAL = (
    r"^(?:pp|ppi|1)?$|interact|bind|complex|physical|associat|protein.protein"
    r"|y2h|hybrid|ap.?ms|co.?ip|affinity|pull"
)


def is_sif(table: Table) -> bool:
    relations = {cells[1] if len(cells) > 2 else "" for cells in table.body.values()}
    return ending(table.name) == ".sif" or {"pp"} <= relations <= {"pp", "pd", "gi", "gl", ""}


def as_pairs(table: Table, choices: Choices) -> tuple[Table, PairFormat]:
    """One row for each partner. A lone node is paired with itself."""
    start = table.start if table.find("source|node|protein.*|gene.*") is not None else 0
    lines, pairs = [], []
    for line, cells in table.source.lines(unbroken=True):
        if line < start or COMMENT.match(cells[0]):
            continue
        node, *rest = filter(None, cells)
        if len(rest) == 1:
            table.fail("SIF needs a node, a relation and a partner. Add what is missing.", line)
        for partner in rest[1:] or [node]:
            lines.append(line)
            pairs.append((node, partner, rest[0] if rest else ""))
    frame = pd.DataFrame(pairs, lines, ["source", "target", "relation"])
    frame.attrs["origin"] = (table.name, "line")
    refine = keep_physical(choices, PHYSICAL)
    return open_table(frame), PairFormat("SIF", (0, 1), text={"relation": 2}, refine=refine)
