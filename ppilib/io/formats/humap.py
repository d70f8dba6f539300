"""hu.MAP 2 and 3. Their `Confidence` is a rank, of which 1 is the best, and is not read."""

import re

from ppilib.io.formats.base import MembershipFormat, present
from ppilib.io.tables import Table


def recognise(table: Table) -> MembershipFormat | None:
    members = present(symbol=table.find("genenames"), accession=table.find("uniprotaccs"))
    if (number := table.find("humap.?id")) is None or not members:
        return None
    return MembershipFormat("hu.MAP", number, members, number, _members)


def _members(cell: str) -> list[str]:
    """Spaces part the members. `A; B` are the genes of one accession, and so a group."""
    return re.sub(" *; *", ";", cell).split()
