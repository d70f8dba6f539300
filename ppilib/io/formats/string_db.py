"""STRING's download files and web exports."""

import re

import pandas as pd

from ppilib.io.formats.base import ENDS, Choices, PairFormat
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import distinct, relabel

SPECIES_PREFIX = re.compile(r"^\d+\.(?=.*[A-Za-z])")  # As in `4932.YAL001C`.


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    if (score := table.find("combinedscore")) is None:
        return None
    cells = pd.Series([cell.replace(",", ".") for cell in table.column(score)])
    thousandths = pd.to_numeric(cells, errors="coerce").median() > 1  # Only in download files.
    return PairFormat("STRING", score=score, divisor=1000 if thousandths else 1, refine=_unprefixed)


def _unprefixed(rows: Rows) -> Rows:
    for end in ENDS:
        if all(SPECIES_PREFIX.match(name) for name in distinct(rows[end]) if name):
            species = relabel(rows[end], lambda name: name.partition(".")[0])
            names = relabel(rows[end], lambda name: name.partition(".")[2])
            rows = rows.assign(**{end: names, f"species_{end}": species})
    return rows
