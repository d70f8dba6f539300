"""ppilib's own result files, whose names are read exactly as they were written."""

from pathlib import Path

from ppilib.io.formats.base import MembershipFormat
from ppilib.io.tables import Table
from ppilib.io.text import ending

FIRST_COLUMNS = ("complex", "protein", "role", "support", "confidence", "name")
NAME = "ppilib"


def recognise(table: Table) -> MembershipFormat | None:
    if table.header[: len(FIRST_COLUMNS)] != FIRST_COLUMNS:
        return None
    return MembershipFormat(NAME, 0, {"": 1}, FIRST_COLUMNS.index("name"))


def layout_of_lines(path: object) -> str | None:
    """The layout of lines that ppilib wrote, as the record beside them shows."""
    if not isinstance(path, str | Path) or not Path(f"{path}.json").expanduser().is_file():
        return None
    return {".txt": "lines", ".gmt": "gmt"}.get(ending(path))
