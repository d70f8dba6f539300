"""BioGRID's TAB2 and TAB3."""

from ppilib.io.formats.base import Choices, PairFormat, present
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import relabel

NAMES = {
    "symbol": "officialsymbol",
    "systematic": "systematicname",
    "accession": "swissprotaccessions",
    "entrez": "entrezgene",
}


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    if (kind := table.find("experimentalsystemtype")) is None:
        return None
    identifiers = choices.identifiers or "symbol"
    first, second = (table.find(f"{NAMES[identifiers]}interactor{end}") for end in "ab")
    if first is None or second is None:
        table.fail(f"there are no {identifiers} identifiers. Choose other `identifiers`.")
    text = present(
        type=kind,
        species_first=table.find("organism(id)?interactora"),
        species_second=table.find("organism(id)?interactorb"),
    )

    def keep_physical(rows: Rows) -> Rows:
        return choices.leave_out(rows, "genetic", relabel(rows["type"], str.lower) == "genetic")

    return PairFormat("BioGRID", (first, second), text=text, refine=keep_physical)
