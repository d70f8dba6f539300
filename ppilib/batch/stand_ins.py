"""The simulated data that takes the place of each published data set under the demo profile."""

from functools import cache
from typing import Any

from ppilib import datasets
from ppilib.complexes import Complexes
from ppilib.errors import check_choice
from ppilib.network import Network

TITLES = {
    "gavin2006": "Gavin",
    "krogan2006": "Krogan",
    "opencell": "OpenCell",
    "collins2007": "Collins",
    "gavin2006_socioaffinity": "Gavin socio-affinity",
    "krogan2006_core": "Krogan core",
    "bioplex3_293t": "BioPlex",
    "dip": "DIP",
    "biogrid_yeast": "BioGRID",
    "mips_physical": "MIPS physical",
    "cyc2008": "CYC2008",
    "mips": "MIPS",
    "corum_human": "CORUM",
    "go_yeast_2011": "GO 2011",
    "go_yeast_2003": "GO 2003",
    "go_yeast_2020": "GO 2020",
    "go_human_2019": "GO 2019",
    "chahp": "ChAHP",
    "mafg": "MAFG",
    "tip49": "TIP49",
    "asd8": "ASD8",
    "hippo": "Hippo",
    "bioplex27": "BioPlex 27",
    "bioplex65": "BioPlex 65",
}
SCORED = ("collins2007", "gavin2006_socioaffinity", "krogan2006_core", "bioplex3_293t")
# The settings below were chosen so that the stand-ins show what the published data shows.
# Raw purifications miss most partners, which leaves GO something to add.
RAW_SCREEN: dict[str, Any] = {"detection": 0.4, "noise": 3}
# Collins's pairs and those of MIPS were cleaned of sticky proteins and of most false pairs.
CLEANED = ("collins2007", "mips_physical")
CLEAN_SCREEN = {"contaminants": 0, "noise": 0.3, "detection": 0.8, "baits": 0.8}
# Yeast's curated annotations tell the pairs of one complex from other pairs well.
CARELESS = 0.3
# A raw table has the kind of design that the published one has.
RAW_TABLES: dict[str, dict[str, Any]] = {
    "chahp": {"n_baits": 4},
    "mafg": {"conditions": True},
    "tip49": {"n_baits": 20, "replicates": 2, "n_controls": 6, "counts": True},
}
# Later releases of GO annotate a larger share of the proteins.
ANNOTATED = {"go_yeast_2003": 0.6, "go_yeast_2011": 0.85, "go_yeast_2020": 0.95}


@cache
def stand_in(dataset: str) -> Any:
    """Every network is another screen of the same planted complexes."""
    entries = datasets.registry()["datasets"]
    check_choice("The data set", dataset, entries)
    kind = entries[dataset]["kind"]
    if kind == "ontology":
        annotated = ANNOTATED.get(dataset, ANNOTATED["go_yeast_2011"])
        return datasets.simulate(careless=CARELESS, annotated=annotated).go
    if kind == "quantities":
        return datasets.simulate_pulldowns(**RAW_TABLES.get(dataset, {})).measurements
    if kind == "complexes":
        planted = datasets.simulate().complexes
        if dataset != "mips":
            return planted
        # The older catalogue lists about half as many complexes as CYC2008.
        return Complexes.from_sets(list(planted)[::2], names=list(planted.summary()["name"])[::2])
    settings: dict[str, Any] = {
        "screen": [*TITLES, dataset].index(dataset),
        "scored": dataset in SCORED,
    }
    if kind == "AP-MS":
        return datasets.simulate(**settings, **RAW_SCREEN).network
    settings |= CLEAN_SCREEN if dataset in CLEANED else {}
    pairs = datasets.simulate(**settings).network.to_frame()
    return Network.from_pairs(*(column for _, column in pairs.items()))
