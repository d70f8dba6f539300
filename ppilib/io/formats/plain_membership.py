"""Any other table with a column of complexes, and one with a member or a list of members."""

import re
from collections.abc import Sequence

from ppilib.io.formats.base import MembershipFormat
from ppilib.io.formats.pair_columns import bait_and_prey, twins
from ppilib.io.formats.typed_lists import GROUP, split_list
from ppilib.io.names import kind_of_names
from ppilib.io.tables import Table
from ppilib.io.tables.cells import mostly
from ppilib.io.tables.header import PLACEHOLDER

COMPLEX_COLUMNS = (
    f"{GROUP}(id|ac|number|no)?",
    ".*cluster|membership|modularityclass",
    f"{GROUP}name|complex(?!size|type).*|term",
    "name|id",
)
MEMBER = "(protein|member|subunit|component|orf|node|gene|symbol|uniprot|accession|entrez)"
MEMBER_COLUMNS = (
    "(protein|member|subunit|component|orf|node)s?|nodeids",
    "(gene|symbol|genesymbol|genename)s?",
    f"(?!.*(descr|note|comment|type|role)).*{MEMBER}.*|systematic(name|id)|composition|name|label",
)
NO_NETWORK = "a network is no list of complexes"


def recognise(table: Table, columns: Sequence[str | int] | None) -> MembershipFormat:
    group, *offered = table.pair(columns) if columns else _find_columns(table)
    members: dict[str, int] = {}
    for at in offered:
        members.setdefault(kind_of_names(table, at), at)
    title = table.find(f"({GROUP}|recommended)name")
    if title is None and table.find("protein|members") == offered[0]:
        title = table.find("name")
    if title is None and not all(map(str.isdecimal, table.column(group))):
        title = group
    # With a row for each member, `A;B` is a protein group and no list.
    complexes = table.column(group)
    is_plural = table.header and re.search("[^s]s$|list", table.keys[offered[0]])
    has_lists = (
        is_plural
        or len(set(complexes)) > 0.9 * len(table.sample)
        or _lists(table, offered[0], "[;,|]")
    )
    return MembershipFormat("plain", group, members, title, split_list if has_lists else None)


def _find_columns(table: Table) -> list[int]:
    """The column of complexes, and then each column that names their members."""
    filled = table.filled()
    group = table.find(*COMPLEX_COLUMNS)
    labelled = [at for p in MEMBER_COLUMNS for at in filled if table.header and _fits(table, p, at)]
    members = [at for at in dict.fromkeys(labelled) if at != group]
    # `Subunits` may only count them, and `Protein` describe them.
    members.sort(key=lambda at: table.is_numeric(at) or mostly(r"[a-z] [a-z]{4}", table.column(at)))
    is_network = bait_and_prey(table) or twins(table)
    if group is not None and members and not (is_network and table.keys[group] in ("name", "id")):
        return [group, *members]
    if len(filled) > 2 and not table.header:  # A column of numbers may count or score them.
        filled = [at for at in filled if not table.is_numeric(at)]
    if len(filled) != 2 or is_network:
        table.fail(
            "cannot tell which columns hold the complex and its members. Give the option "
            f"`columns`, choosing from {table.labels()}; {NO_NETWORK}.",
            table.start,
        )
    # Unlabelled, the complexes are the column with fewer distinct values.
    first, second = filled
    fewer = len(set(table.column(second))) < len(set(table.column(first)))
    swapped = second == group or [first] == members or (group is None and not members and fewer)
    lists = len(set(table.column(first))) == len(table.sample) and not fewer
    return [second, first] if swapped and not (lists and _lists(table, second)) else filled


def _fits(table: Table, pattern: str, at: int) -> bool:
    return bool(re.fullmatch(pattern, table.keys[at])) and not PLACEHOLDER.fullmatch(table.keys[at])


def _lists(table: Table, position: int, marks: str = "[;,| ]") -> bool:
    return mostly(marks, table.column(position))
