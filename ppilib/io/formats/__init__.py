"""Which tool wrote a table of pairs, and what its files need."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ppilib.io.cells import distinct, relabel
from ppilib.io.columns import bait_and_prey
from ppilib.io.header import FDR
from ppilib.io.species import SPECIES_COLUMN
from ppilib.io.table import ENDS, Table

SAINT_MAX_FDR = 0.05
SAINT_MIN_SCORE = 0.8
COMPPASS_MIN_SCORE = 1.0
MIST_MIN_SCORE = 0.75
BIOGRID_NAMES = {
    "symbol": "officialsymbol",
    "systematic": "systematicname",
    "accession": "swissprotaccessions",
    "entrez": "entrezgene",
}
# Searched for in MITAB's identifier, alternative identifier and alias, joined by bars.
MITAB_NAMES = {
    None: r'^[^:|]+:"?([^|"(]+)',
    "symbol": r':"?([^|":]+)"?\(gene name\)|locuslink:(?!\d+\|)([^|(]+)\|',
    "systematic": r':"?([^|":]+)"?\((?:locus|orf) name\)',
    "accession": r"uniprot(?:kb|/swiss-prot):([\w-]+)\|",
    "entrez": r"locuslink:(\d+)\|",
}


@dataclass
class Format:
    """How to read a table. Columns are positions; `refine` runs once the rows are read."""

    name: str
    pair: tuple[int, int] | None = None
    score: int | None = None
    min_score: float | None = None
    max_fdr: float | None = None
    divisor: int = 1
    text: dict[str, int] = field(default_factory=dict)
    refine: Callable[[], None] = lambda: None


def recognise(table: Table, identifiers: str | None, include: Collection[str]) -> Format:
    """The tool that wrote a table, told from its header or, for MITAB, its cells."""
    find = table.find
    if table.width >= 15 and any(cell.lower().startswith("taxid:") for cell in table.column(9)):
        return _mitab(table, identifiers, include)
    if find("experimentalsystemtype") is not None:
        return _biogrid(table, identifiers or "symbol", include)
    if (score := find("combinedscore")) is not None:
        return _string(table, score)
    if bait_and_prey(table):
        if (score := find("mist|mistscore")) is not None:
            return Format("MiST", score=score, min_score=MIST_MIN_SCORE)
        if find("saintscore|avgp|bfdr") is not None:
            return _saint(table, identifiers)
        if (score := find("nwd|nwdscore", "wd|wdscore")) is not None:
            return Format("CompPASS", score=score, min_score=COMPPASS_MIN_SCORE)
    species = find(SPECIES_COLUMN)
    text = {} if species is None else {"species_first": species, "species_second": species}
    return Format("plain", text=text)


def _saint(table: Table, identifiers: str | None) -> Format:
    bait, prey, gene = table.find("bait"), table.find("prey"), table.find("preygene")
    has_fdr = table.find(FDR) is not None
    found = Format(
        "SAINT",
        score=table.find("saintscore", "avgp", "score"),
        max_fdr=SAINT_MAX_FDR if has_fdr else None,
        min_score=None if has_fdr else SAINT_MIN_SCORE,
    )
    if bait is None or prey is None or gene is None:
        return found

    def name_preys_like_baits() -> None:
        rows = table.rows
        shared = [len({*distinct(rows["first"])} & {*distinct(rows[c])}) for c in found.text]
        if identifiers == "symbol" or (identifiers is None and shared[1] >= shared[0]):
            genes = rows["gene"].astype(str)
            if (genes != rows["second"].astype(str)).any():
                table.account.append("Named the preys by PreyGene (option `identifiers`).")
            named = genes.where(~genes.isin(["", "-"]), rows["second"].astype(str))
            rows["second"] = named.astype("category")

    found.pair, found.text = (bait, prey), {"prey": prey, "gene": gene}
    found.refine = name_preys_like_baits
    return found


def _string(table: Table, score: int) -> Format:
    """Download files give scores times 1000, and names behind their species: `4932.YAL001C`."""

    def split_species() -> None:
        for end in ENDS:
            names = table.rows[end]
            if all(re.fullmatch(r"\d+\..+|", name) for name in distinct(names)):
                table.rows[f"species_{end}"] = relabel(names, lambda name: name.partition(".")[0])
                table.rows[end] = relabel(names, lambda name: name.partition(".")[2])

    cells = [cell.replace(",", ".") for cell in table.column(score)]
    thousandths = pd.to_numeric(pd.Series(cells), errors="coerce").max() > 1
    return Format("STRING", score=score, divisor=1000 if thousandths else 1, refine=split_species)


def _biogrid(table: Table, identifiers: str, include: Collection[str]) -> Format:
    first, second = (table.find(f"{BIOGRID_NAMES[identifiers]}interactor{end}") for end in "ab")
    if first is None or second is None:
        table.fail(f"there are no {identifiers} identifiers. Choose other `identifiers`.")
    text = {"type": table.position("experimentalsystemtype")}
    for end, letter in zip(ENDS, "ab", strict=True):
        if (at := table.find(f"organism(id)?interactor{letter}")) is not None:
            text[f"species_{end}"] = at

    def keep_physical() -> None:
        if "genetic" not in include:
            genetic = relabel(table.rows["type"], str.lower) == "genetic"
            table.drop(genetic, "of genetic interactions (option `include`)")
        for end in ENDS:
            table.rows[end] = relabel(table.rows[end], lambda name: name.split("|")[0])

    return Format("BioGRID", (first, second), text=text, refine=keep_physical)


def _mitab(table: Table, identifiers: str | None, include: Collection[str]) -> Format:
    text = {"method": 6, "species_first": 9, "species_second": 10, "type": 11, "scores": 14}
    if identifiers:
        text |= {"ids_first": 2, "ids_second": 3, "alias_first": 4, "alias_second": 5}
    if table.width >= 36:
        text |= {"molecule_first": 20, "molecule_second": 21, "negative": 35}

    def having(pattern: str, *roles: str) -> Any:
        columns = [table.rows[role] for role in roles if role in table.rows]
        return np.logical_or.reduce([c.str.contains(pattern, case=False) for c in columns])

    def keep_proteins() -> None:
        if "negative" not in include:
            table.drop(having("^true$", "negative"), "of negative results (option `include`)")
        if "genetic" not in include:
            genetic = having(r"genetic inter|MI:0254", "type", "method")
            table.drop(genetic, "of genetic interactions (option `include`)")
        other = having("^(?:chebi|chembl|rnacentral|complex portal|ddbj)", *ENDS)
        other |= having(r"\((?!protein\)|peptide\)|unknown)", "molecule_first", "molecule_second")
        table.drop(other, "with a partner that is not a protein")
        rows = table.rows
        for end in ENDS:
            if identifiers:
                parts = [rows[f"{part}{end}"].astype(str) + "|" for part in ("", "ids_", "alias_")]
                rows[end] = (parts[0] + parts[1] + parts[2]).astype("category")
            rows[end] = _extract(rows[end], MITAB_NAMES[identifiers], "-")
            rows[f"species_{end}"] = _extract(rows[f"species_{end}"], r"taxid:(\d+)", "")
        if having("intact-miscore", "scores").all():
            rows["miscore"] = _extract(rows["scores"], r"intact-miscore:([\d.]+)", "").astype(str)

    return Format("PSI-MITAB", (0, 1), text=text, refine=keep_proteins)


def _extract(column: pd.Series, pattern: str, default: str) -> pd.Series:
    """The group that the pattern finds in each cell. An empty cell stays empty."""

    def group(cell: str) -> str:
        found = re.search(pattern, cell, re.IGNORECASE)
        return found[found.lastindex or 0] if found else cell and default

    return relabel(column, group)
