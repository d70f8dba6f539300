"""The Complex Portal's ComplexTab."""

import re

from ppilib.io.formats.base import MembershipFormat
from ppilib.io.tables import Table

NO_PROTEIN = ("CHEBI:", "URS", "EBI-", "CPX-")


def recognise(table: Table) -> MembershipFormat | None:
    # The expanded list holds the proteins of any complex that is itself a member.
    members = table.find("expandedparticipantlist", "identifiersandstoichiometry.*")
    if members is None or (accession := table.find("complexac")) is None:
        return None
    title = table.find("recommendedname")
    return MembershipFormat("Complex Portal", accession, {"accession": members}, title, _proteins)


def _proteins(cell: str) -> list[str]:
    """As in `P11111(2)|[P22222,P33333](1)`: copies in brackets, and paralogues in a set."""
    names = re.split(r"\(\d+\)|-PRO_\d+|[|,\[\]]", cell)
    return [name for name in names if not name.strip().startswith(NO_PROTEIN)]
