"""The rules for sources that name species: a network may mix them, a reference may not."""

from collections.abc import Sequence

import numpy as np

from ppilib.io.cells import distinct, relabel, stack
from ppilib.io.header import key
from ppilib.io.table import ENDS, Table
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


def choose_for_pairs(table: Table, species: str | int | None) -> None:
    """Keep the chosen species; or all, and tell apart their proteins of the same name."""
    if not _several_left(table, [f"species_{end}" for end in ENDS], species):
        return
    rows = table.rows
    ends = [rows[[end, f"species_{end}"]].set_axis(["name", "species"], axis=1) for end in ENDS]
    proteins = stack(ends).drop_duplicates().astype(str).query("species != '' and name != '-'")
    counts = proteins["species"].value_counts()
    by_rank = proteins.sort_values("species", key=lambda s: s.map(counts.rank(method="first")))
    clashes = by_rank[by_rank.duplicated("name", keep="last")]
    for end in ENDS if len(clashes) else ():
        tagged = rows[end].astype(str) + "@" + rows[f"species_{end}"].astype(str)
        clashing = tagged.isin(clashes["name"] + "@" + clashes["species"])
        rows[end] = tagged.where(clashing, rows[end].astype(str)).astype("category")
    present = first_few([f"{name} ({count:,})" for name, count in counts.items()])
    table.account.append(f"Kept proteins of several species: {present} (option `species`).")
    if len(clashes):
        table.account.append("A name that two species share has @species added in the rarer.")


def choose_for_complexes(table: Table, species: str | int | None) -> None:
    """Keep the chosen species. Several are pooled only if "all" is chosen."""
    if not _several_left(table, ["species"], species):
        return
    counts = table.rows.drop_duplicates(["complex", "species"])["species"].value_counts()
    present = first_few(
        [f"{name} ({count:,})" for name, count in counts.items() if count and name], 12
    )
    if species is None:
        table.fail(
            f"it holds complexes of several species: {present}. "
            "Choose one with the option `species`, or pool them with all."
        )
    table.account.append(f"Pooled the complexes of {present}.")


def _several_left(table: Table, roles: Sequence[str], species: str | int | None) -> bool:
    """Keep the rows in which all the columns `roles` name the species, if one is chosen."""
    wanted = None if species in (None, "all") else _spelling(species)
    if not set(roles) <= set(table.rows):
        if wanted:
            table.account.append("No species is named in it, so `species` has no effect.")
        return False
    for role in roles:
        table.rows[role] = relabel(table.rows[role], _spelling)
    present = sorted({name for role in roles for name in distinct(table.rows[role])} - {""})
    if wanted is None:
        return len(present) > 1
    if wanted not in present:
        table.fail(f"no row is of the species {species}. Choose from {first_few(present, 20)}.")
    others = np.logical_or.reduce([table.rows[role] != wanted for role in roles])
    table.drop(others, f"not wholly of the species {wanted} (option `species`)")
    return False


def _spelling(species: object) -> str:
    """One spelling for a species' common name, Latin name and NCBI taxon ids."""
    given = key(str(species).split("(")[0])
    return next((name for name, others in SPECIES.items() if given in others), given)
