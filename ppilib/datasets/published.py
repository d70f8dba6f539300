"""Published networks, reference complexes and ontologies, by name."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ppilib
from ppilib.datasets.downloads import fetch, registry
from ppilib.errors import check_choice
from ppilib.locations import parsed_once

KROGAN_CONTAMINANTS = 94  # as many as Cai et al. removed
MIPS_PHYSICAL = "902.01.01.02.01"  # MIPS's evidence code for a physical interaction
BIOPLEX_COLUMNS = {
    "bioplex27": ["experiment", "replicate", "type", "bait", "protein", "count"],
    "bioplex65": ["experiment", "bait", "protein", "count", "length"],
}


def load(name: str) -> Any:
    """Load a published data set, downloading its files on first use.

    Args:
        name: One of `registry()["datasets"]`. `ppilib data list` shows them all, with the credit
            and licence of each.

    Returns:
        A `Network`, `Measurements`, `Complexes` or `GeneOntology`.

    Example:
        >>> len(load("cyc2008"))  # doctest: +SKIP
        408
    """
    check_choice("The data set", name, registry()["datasets"])
    return _read(name, *map(fetch, registry()["datasets"][name]["files"]))


@cache
def _read(name: str, *paths: Path) -> Any:
    entry = registry()["datasets"][name]
    if entry["kind"] == "ontology":
        return ppilib.read_go(*paths)
    options = entry.get("options", {})
    if entry["kind"] == "complexes":
        return ppilib.read_complexes(paths[0], **options)
    if name == "hippo":  # A SAINT result holds its own design.
        return ppilib.read_measurements(paths[0])
    if name in BIOPLEX_COLUMNS:
        return _bioplex_runs(paths[0], BIOPLEX_COLUMNS[name])
    if entry["kind"] == "quantities":
        return _measurements(*paths)
    source: Path | pd.DataFrame = paths[0]
    if name == "mips_physical":
        source = _mips_pairs(paths[0])
    elif name == "krogan2006":
        source, contaminants = _krogan(paths[0])
        options = {"contaminants": contaminants}
    if isinstance(source, pd.DataFrame):
        source.attrs["origin"] = (paths[0].name, "pair")
    return replace(ppilib.read_network(source, kind=entry["kind"], **options), sources=paths)


def _measurements(table: Path, design: Path | None = None, preys: Path | None = None) -> Any:
    """A table that was published without a design has sample names that tell it."""
    return ppilib.read_measurements(table, design or ppilib.draft_design(table), preys=preys)


def _bioplex_runs(path: Path, columns: list[str]) -> Any:
    """The example of an R package, which has a row per run and prey."""
    rows = _r_object(path).set_axis(columns, axis=1).astype({"bait": str, "protein": str})
    rows["sample"] = rows.filter(["experiment", "replicate"]).astype(str).sum(axis=1)
    return ppilib.Measurements.from_frames(
        rows.groupby(["protein", "sample"])["count"].max().unstack(),
        rows[["sample", "bait"]].drop_duplicates().assign(control=False),
        is_counts=True,
        details=rows.groupby("protein").first().filter(["length"]).astype(float),
        sources=[path],
    )


def _r_object(path: Path) -> Any:
    import rdata

    parsed = rdata.parser.parse_data(path.read_bytes(), extension=".rda")
    (only,) = rdata.conversion.convert(parsed, default_encoding="ascii").values()
    return only


def _krogan(path: Path) -> tuple[pd.DataFrame, list[str]]:
    """Krogan's pairs, and the preys that most other baits pull down, ties in name order."""
    pairs = pd.DataFrame(parsed_once(path, _matrix_pairs))  # The dense matrix takes seconds.
    counts = pairs["prey"][pairs["bait"] != pairs["prey"]].value_counts().sort_index()
    return pairs, list(counts.nlargest(KROGAN_CONTAMINANTS).index)


def _matrix_pairs(path: Path) -> dict[str, list[str]]:
    """The ones in an R matrix that has baits in its rows and preys in its columns."""
    matrix = _r_object(path)
    rows, columns = np.nonzero(matrix.values)
    baits, preys = (matrix[axis].values for axis in matrix.dims)
    return {"bait": baits[rows].tolist(), "prey": preys[columns].tolist()}


def _mips_pairs(path: Path) -> pd.DataFrame:
    """Pairs of different ORFs whose evidence code lies under MIPS's "physical"."""
    rows = pd.read_csv(path, sep="|", header=None, dtype=str, keep_default_na=False, quoting=3)
    pairs = pd.DataFrame({"orf_a": rows[0].str.upper(), "orf_b": rows[2].str.upper()})
    return pairs[rows[6].str.startswith(MIPS_PHYSICAL) & (pairs["orf_a"] != pairs["orf_b"])]
