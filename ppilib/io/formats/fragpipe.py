"""FragPipe's combined_protein.tsv."""

from ppilib.io.formats.layout import Layout, labelled
from ppilib.io.tables import Table

# A column is a sample's name and then the quantity, so the sample must not swallow these words.
SAMPLE = r"(?!Combined |Summarized )(.+?)(?<! Unique)(?<! Total)(?<! Razor)(?<! MaxLFQ)"
QUANTITIES = (
    "Intensity",  # Of unique and razor peptides, as is the plain Spectral Count.
    "Razor Intensity",
    "MaxLFQ Intensity",
    "Spectral Count",
    "Razor Spectral Count",
    "Unique Intensity",
    "Total Intensity",
    "Unique Spectral Count",
    "Total Spectral Count",
)


def layout(table: Table) -> Layout | None:
    """Decoys and contaminants show in the prefix of `Protein`, which `Protein ID` may lack."""
    if not {"protein", "proteinid"} <= {*table.keys}:
        return None
    quantities = [
        labelled(table, name, f"{SAMPLE} {name}", "counts" if "Count" in name else "intensities")
        for name in QUANTITIES
    ]
    if not any(len(quantity.columns) > 1 for quantity in quantities):
        return None
    names = {
        "symbol": table.find("gene", "genenames?"),
        "accession": table.find("proteinid"),
        "length": table.find("proteinlength"),
        "header": table.find("protein"),
    }
    return Layout("FragPipe's combined proteins", quantities, names)
