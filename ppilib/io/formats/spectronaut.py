"""Spectronaut's pivot report of protein groups, with columns such as `[1] run.raw.PG.Quantity`."""

from ppilib.io.formats.layout import Layout, labelled
from ppilib.io.tables import Table

QUANTITIES = {
    "PG.Quantity": "intensities",
    "PG.MS2Quantity": "intensities",
    "PG.MS1Quantity": "intensities",
    "PG.Log2Quantity": "log2",
}


def layout(table: Table) -> Layout | None:
    quantities = [
        labelled(table, name, rf"(.+)\.{name}", scale) for name, scale in QUANTITIES.items()
    ]
    if not any(quantity.columns for quantity in quantities):
        return None
    if table.find("(pep|eg|fg)(stripped|modified)sequence|egprecursorid") is not None:
        table.fail("this report has a row per peptide. Export one with a row per protein group.")
    names = {
        "symbol": table.find("pggenes"),
        "accession": table.find("pgproteingroups", "pgproteinaccessions", "pguniprotids"),
    }
    return Layout("Spectronaut's pivot report", quantities, names)
