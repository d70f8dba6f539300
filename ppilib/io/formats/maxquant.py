"""MaxQuant's proteinGroups.txt."""

from ppilib.io.formats.layout import Layout, labelled
from ppilib.io.tables import Table


def layout(table: Table) -> Layout | None:
    """`Intensity` comes before `LFQ intensity`, which scales a thin control up to a pull-down."""
    accession = table.find("majorityproteinids", "proteinids")
    if accession is None:
        return None
    # With isobaric tags the channels are the samples, and `Intensity` is their sum.
    quantities = [
        labelled(table, name, rf"{name} (\d+(?:\D.*)?)", "intensities")
        for name in ("Reporter intensity corrected", "Reporter intensity")
    ]
    # So it is with SILAC, whose channels are L, M and H.
    sample = "([LMH] .+)" if {"intensityl", "intensityh"} <= {*table.keys} else "(?!peptides$)(.+)"
    for name in ("Intensity", "iBAQ", "LFQ intensity"):
        quantities.append(labelled(table, name, f"{name} {sample}", "intensities"))
    quantities.append(labelled(table, "MS/MS count", "MS.MS count (.+)", "counts"))
    if not any(quantity.columns for quantity in quantities):
        return None
    return Layout(
        "MaxQuant's protein groups",
        quantities,
        {
            "symbol": table.find("genenames"),
            "accession": accession,
            "length": table.find("sequencelength"),
            "header": table.find("fastaheaders"),
        },
        {
            # Newer versions say Decoy for Reverse, and older ones just Contaminant.
            "of decoys": table.find("reverse", "decoy"),
            "marked as contaminants": table.find("potentialcontaminant", "contaminant"),
            "identified only by a modified site": table.find("onlyidentifiedbysite"),
        },
    )
