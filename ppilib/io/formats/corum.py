"""CORUM's tables of complexes, from release 2 to release 5."""

import re

from ppilib.io.formats.base import MembershipFormat, present
from ppilib.io.tables import Table


def recognise(table: Table) -> MembershipFormat | None:
    members = present(
        symbol=table.find("subunitsgenenames?"),
        accession=table.find("subunitsuniprotids?"),
        entrez=table.find("subunitsentrezids?"),
    )
    if (number := table.find("complexid")) is None or not members:
        return None
    return MembershipFormat("CORUM", number, members, table.find("complexname"), _members)


def _members(cell: str) -> list[str]:
    """Older releases put alternatives in brackets, which a gene's name may also hold."""
    return re.split(r"(?:^|[;,]) *\(?|\)(?= *(?:[;,]|$))", cell)
