"""A file as people save it, or a DataFrame, as an immutable table."""

from ppilib.io.tables.labels import key
from ppilib.io.tables.rows import Rows
from ppilib.io.tables.table import Table, open_table

__all__ = ["Rows", "Table", "key", "open_table"]
