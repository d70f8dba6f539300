"""Whether a score is flattered, because the detector was fitted to the reference.

Whatever was fitted in this package was fitted to CYC2008. That reference is recognised by checksums
of its proteins' names, so under any label, in part, and without a download.
"""

import zlib
from functools import cache

from ppilib.complexes import Complexes
from ppilib.detectors import DETECTORS
from ppilib.locations import bundled
from ppilib.ontology.gene_ontology import GeneOntology

LEAST_SHARE = 0.5  # Other species share far fewer of their symbols with yeast.


def checksum(name: object) -> str:
    """Six hexadecimal digits that stand for a name in any letter case."""
    return f"{zlib.crc32(str(name).upper().encode()) >> 8:06x}"


@cache
def _fitted_proteins() -> frozenset[str]:
    lines = (bundled("data") / "fitted_proteins.txt").read_text().splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def share_fitted(known: Complexes, go: GeneOntology | None) -> float:
    """The share of a reference's proteins that are in CYC2008, by name or by GO's symbol."""
    names = list(frozenset().union(*known))
    symbols = names if go is None else go.symbols(names)
    pairs = zip(map(checksum, names), map(checksum, symbols), strict=True)
    return sum(not _fitted_proteins().isdisjoint(pair) for pair in pairs) / len(names)


def fitted_note(found: Complexes, share: float) -> str:
    """Words for a result whose method was fitted to this `share` of the reference; else nothing."""
    method = DETECTORS.get(found.method)
    if not (method and method.is_fitted) or found.parameters.get("model") == "own":
        return ""
    if share == 1:
        return "fitted to this reference"
    partly = f"fitted to CYC2008, which holds {share:.0%} of this reference's proteins"
    return partly if share >= LEAST_SHARE else ""
