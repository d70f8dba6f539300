"""From reference sets and other tools' results to Complexes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ppilib.complexes import Complexes
from ppilib.errors import check_choice
from ppilib.io import names
from ppilib.io.lines import find_layout, read_lines
from ppilib.io.membership import NUMBER_COLUMNS, read_membership, unpack_lists
from ppilib.io.species import choose_for_complexes
from ppilib.io.table import Table
from ppilib.io.text import files_among
from ppilib.messages import counted


def read_complexes(
    source: Any,
    *,
    layout: str | None = None,
    columns: Sequence[str | int] | None = None,
    species: str | int | None = None,
    identifiers: str | None = None,
    mapping: Any = None,
    groups: str = "first",
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str = "utf-8-sig",
) -> Complexes:
    """Read reference complexes, or a tool's result, from a file or a DataFrame.

    One complex per line, membership tables, GMT, CYC2008, CORUM, Complex Portal, ClusterONE's
    CSV and ppilib's own output are recognised. Complexes keep their order, and none is left
    out for being small or a repeat. `.account` says what was read, merged and dropped.

    Args:
        layout: "lines" (only members), "named" (a name, then members), "gmt" or "membership"
            (a column of complexes and one of members), where the default is wrong.
        columns: Those two columns of a membership table, by label or by number from 1.
        species: The species to keep, by name or NCBI taxon id. A file with several needs
            this option; "all" pools them.
        identifiers, mapping, groups, header, separator, sheet, encoding: As in `read_network`.

    Example:
        >>> table = pd.DataFrame({"complex": ["x", "x", "y"], "protein": ["A", "B", "B"]})
        >>> [sorted(members) for members in read_complexes(table)]
        [['A', 'B'], ['B']]
    """
    check_choice("layout", layout, ("lines", "named", "gmt", "membership", None))
    check_choice("identifiers", identifiers, (*names.IDENTIFIERS, None))
    table = Table(source, separator=separator, sheet=sheet, encoding=encoding)
    layout = layout or ("membership" if columns else find_layout(table, header))
    if layout == "membership":
        table.settle(header)
        member = read_membership(table, columns, identifiers)
        choose_for_complexes(table, species)
        unpack_lists(table, member)
    else:
        read_lines(table, layout, header)
        choose_for_complexes(table, species)
    table.noun = "member"
    names.tidy_names(table, ["protein"], groups, names.read_mapping(mapping))

    kept = [c for c in ("protein", "role", *NUMBER_COLUMNS, "name") if c in table.rows]
    rows = table.rows[kept].astype({c: str for c in kept if c not in NUMBER_COLUMNS})
    rows.insert(0, "complex", pd.factorize(table.rows["complex"])[0] + 1)
    members = rows.drop_duplicates(["complex", "protein"])
    if repeats := len(rows) - len(members):
        table.account.append(f"Merged {counted(repeats, 'repeat')} of a member in its complex.")
    proteins = members["protein"].unique().tolist()
    sizes = f"{counted(members['complex'].max(), 'complex')} of {counted(len(proteins), 'protein')}"
    account = (*table.account, *names.case_twins(proteins), f"That makes {sizes}.")
    members = members.sort_values(["complex", "protein"], ignore_index=True)
    return Complexes(members, account=account, sources=files_among(source, mapping))
