"""ClusterONE's CSV. Spaces part the members, whose names may hold any other mark."""

from ppilib.io.formats.base import MembershipFormat
from ppilib.io.tables import Table


def recognise(table: Table) -> MembershipFormat | None:
    if not {"cluster", "quality", "members"}.issubset(table.keys):
        return None
    at = table.keys.index
    return MembershipFormat("ClusterONE", at("cluster"), {"": at("members")}, split=str.split)
