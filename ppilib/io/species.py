"""The rules for sources that name species: a network may mix them, a reference may not."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ppilib.io.formats.base import ENDS
from ppilib.io.tables import Rows, key
from ppilib.io.tables.cells import distinct, relabel, stack
from ppilib.messages import first_few

SPECIES = {
    "arabidopsis": ("3702", "arabidopsisthaliana"),
    "ecoli": ("562", "83333", "316407", "511145", "escherichiacoli"),
    "fly": ("7227", "drosophilamelanogaster"),
    "human": ("9606", "homosapiens"),
    "mouse": ("10090", "musmusculus"),
    "pombe": ("4896", "284812", "schizosaccharomycespombe"),
    "rat": ("10116", "rattusnorvegicus"),
    "worm": ("6239", "caenorhabditiselegans"),
    "yeast": ("4932", "559292", "saccharomycescerevisiae"),
    "zebrafish": ("7955", "daniorerio"),
}
SPECIES_COLUMN = "organism|species|taxid|taxon|taxonid|taxonomyidentifier"


def choose_for_pairs(rows: Rows, species: str | int | None) -> Rows:
    """Keep the chosen species; or all, and tell apart their proteins of the same name."""
    rows, several = _chosen(rows, [f"species_{end}" for end in ENDS], species)
    if not several:
        return rows
    ends = [pd.DataFrame({"name": rows[end], "species": rows[f"species_{end}"]}) for end in ENDS]
    proteins = stack(ends).drop_duplicates().astype(str).query("species != '' and name != '-'")
    counts = proteins["species"].value_counts()
    present = first_few([f"{name} ({count:,})" for name, count in counts.items()])
    rows = rows.note(f"Kept proteins of several species: {present} (option `species`).")
    by_rank = proteins.sort_values("species", key=lambda s: s.map(counts.rank(method="first")))
    clashes = by_rank[by_rank.duplicated("name", keep="last")]
    if clashes.empty:
        return rows
    for end in ENDS:
        tagged = rows[end].astype(str) + "@" + rows[f"species_{end}"].astype(str)
        clashing = tagged.isin(clashes["name"] + "@" + clashes["species"])
        rows = rows.assign(
            **{end: tagged.where(clashing, rows[end].astype(str)).astype("category")}
        )
    return rows.note("A name that two species share has @species added in the rarer.")


def choose_for_complexes(rows: Rows, species: str | int | None) -> Rows:
    """Keep the chosen species. Several are pooled only if "all" is chosen."""
    rows, several = _chosen(rows, ["species"], species)
    if not several:
        return rows
    counts = rows.frame.drop_duplicates(["complex", "species"])["species"].value_counts()
    present = first_few([f"{name} ({n:,})" for name, n in counts.items() if n and name], 12)
    if species is None:
        rows.fail(
            f"it holds complexes of several species: {present}. "
            "Choose one with the option `species`, or pool them with all."
        )
    return rows.note(f"Pooled the complexes of {present}.")


def _chosen(rows: Rows, roles: Sequence[str], species: str | int | None) -> tuple[Rows, bool]:
    """The rows that are wholly of the species, if one is chosen, and whether several are left."""
    wanted = None if species in (None, "all") else _spelling(species)
    if not all(role in rows for role in roles):
        no_effect = "No species is named in it, so `species` has no effect."
        return rows.note(no_effect) if wanted else rows, False
    rows = rows.assign(**{role: relabel(rows[role], _spelling) for role in roles})
    present = sorted({name for role in roles for name in distinct(rows[role])} - {""})
    if wanted is None:
        return rows, len(present) > 1
    if wanted not in present:
        rows.fail(f"no row is of the species {species}. Choose from {first_few(present, 20)}.")
    others = np.logical_or.reduce([rows[role] != wanted for role in roles])
    return rows.drop(others, f"not wholly of the species {wanted} (option `species`)"), False


def _spelling(species: object) -> str:
    """One spelling for a species' common name, Latin name and NCBI taxon ids."""
    given = key(str(species).split("(")[0])
    return next((name for name, others in SPECIES.items() if given in others), given)
