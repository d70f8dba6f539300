"""PomBase's table of the genes that are annotated to each complex of the Gene Ontology."""

from ppilib.io.formats.base import MembershipFormat
from ppilib.io.tables import Table


def recognise(table: Table) -> MembershipFormat | None:
    if not {"acc", "goname", "systematicid", "symbol"}.issubset(table.keys):
        return None
    at = table.keys.index
    members = {"symbol": at("symbol"), "systematic": at("systematicid")}
    return MembershipFormat("PomBase", at("acc"), members, at("goname"), None, at("systematicid"))
