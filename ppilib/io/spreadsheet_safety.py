"""Keeping text in a CSV file from running as a formula when a spreadsheet opens it."""

from typing import Any


def defused(cell: Any) -> Any:
    """Text that starts as a formula does, behind an apostrophe, which our readers take off."""
    is_formula = isinstance(cell, str) and len(cell) > 1 and cell[0] in "=+-@"
    return f"'{cell}" if is_formula else cell
