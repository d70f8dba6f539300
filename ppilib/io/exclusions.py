"""Dropping the rows of control baits and of contaminants."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ppilib.io import baits
from ppilib.io.name_lists import NameList, read_names
from ppilib.io.pairs import BAIT_NAMES, PREY_NAMES, Pairs
from ppilib.io.tables import Rows
from ppilib.io.tables.cells import distinct
from ppilib.messages import first_few


def _listed(given: Any, option: str, roles: Iterable[tuple[Rows, Sequence[str]]]) -> NameList:
    if given is None:
        return NameList(set())
    present = {
        n for rows, own in roles for role in own if role in rows for n in distinct(rows[role])
    }
    return read_names(given, present - {""}, option)


def without_controls(parts: list[Pairs], given: Any) -> tuple[list[Pairs], NameList]:
    screens = [(part.rows, BAIT_NAMES) for part in parts if part.has_baits]
    if not screens and given is not None and (isinstance(given, str) or np.size(given)):
        parts[0].rows.fail("controls need baits. Give the option `kind` AP-MS.")
    listed = _listed(given, "controls", screens)

    def without(part: Pairs) -> Pairs:
        rows, found = part.rows, sorted(listed.found)
        if given is None and not part.is_ours:
            found = baits.usual_controls(distinct(rows["first"]), distinct(rows["second"]))
        why = f"of the control baits {first_few(found)} (option `controls`)"
        return part._replace(rows=rows.drop(rows.having(BAIT_NAMES, found), why)) if found else part

    return [without(part) if part.has_baits else part for part in parts], listed


def without_contaminants(parts: list[Pairs], given: Any) -> tuple[list[Pairs], NameList]:
    def roles(part: Pairs) -> list[str]:
        ends = PREY_NAMES if part.has_baits else (*BAIT_NAMES, *PREY_NAMES)
        return [role for role in ends if role in part.rows]

    listed = _listed(given, "contaminants", [(part.rows, roles(part)) for part in parts])

    def without(part: Pairs) -> Pairs:
        unwanted = part.rows.having(roles(part), listed.found)
        return part._replace(rows=part.rows.drop(unwanted, "with a contaminant"))

    return list(map(without, parts)) if listed.found else parts, listed
