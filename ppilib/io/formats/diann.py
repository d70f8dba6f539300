"""DIA-NN's matrix of protein groups, report.pg_matrix.tsv."""

import re

from ppilib.io.formats.layout import Layout, Quantity, by_sample, holds_text
from ppilib.io.tables import Table

# Every other column of numbers is a run, labelled with the path of its raw file.
ANNOTATION = "protein(group|ids|names)|genes|firstproteindescription|n(proteotypic)?sequences|"


def layout(table: Table) -> Layout | None:
    if "proteingroup" not in table.keys or table.find("proteinnames|firstprotein.*") is None:
        return None
    if "precursorid" in table.keys:
        table.fail("this is DIA-NN's table of precursors. Give its report.pg_matrix.tsv instead.")
    runs = [
        (table.header[at], at)
        for at, label in enumerate(table.keys)
        if not re.fullmatch(ANNOTATION, label) and not holds_text(table, at)
    ]
    return Layout(
        "DIA-NN's matrix of protein groups",
        [Quantity("PG.MaxLFQ", by_sample(table, runs), "intensities")],
        {"symbol": table.find("genes"), "accession": table.find("proteingroup")},
    )
