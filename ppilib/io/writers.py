"""Writing complexes as a tidy table, as lines, as GMT, for Excel and for Cytoscape."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ppilib.complexes import COMPLEX_COLUMNS, Complexes, as_complexes
from ppilib.errors import InputError
from ppilib.io.atomic import FilePath
from ppilib.io.graphml_writer import graphml_lines
from ppilib.io.record import as_json, input_files, run_record
from ppilib.io.table_writer import (
    CELL_CHARACTERS,
    CONTROL_CHARACTER,
    draft_of,
    table_text,
    write_workbook,
)
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology

if TYPE_CHECKING:
    import networkx as nx

COLUMNS = ["complex", "protein", "role", "support", "confidence", "name"]
# These follow where they apply. Any newer column comes after them, so that none ever moves.
LABELS = ["symbol", "go_term", "go_fdr", "status", "known_complex", "known_overlap"]
TEXT_ENDINGS = (".tsv", ".csv", ".txt", ".gmt")
ENDINGS = (*TEXT_ENDINGS, ".xlsx", ".graphml")


def write_complexes(
    found: Complexes | Iterable[Iterable[str]],
    path: FilePath,
    network: Network | nx.Graph | None = None,
    *,
    go: GeneOntology | None = None,
    inputs: Iterable[FilePath] = (),
    options: Mapping[str, Any] | None = None,
) -> None:
    """Write complexes in the format that the ending of `path` names, whole or not at all.

    `.tsv` and `.csv` are a tidy table, `.txt` is one complex per line, `.gmt` a gene-set file,
    `.xlsx` a workbook and `.graphml` the network with complexes as attributes. The last two hold
    the record of the run; the others get it in a second file, `path` + `.json`.

    Args:
        found: A detector's result, or any sets of names. `label_complexes` adds labels to it.
        path: The file to write. An older file of that name is replaced, unless it is an input.
        network: The network that was clustered. GraphML needs it.
        go: The annotations that were used, whose release is recorded.
        inputs: Files to checksum and protect, besides those that `network` and `go` came from.
        options: Further settings to record, such as those of the readers.

    Returns:
        Nothing.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_complexes([{"A", "B", "C"}], f"{folder}/found.gmt")
        ...     Path(folder, "found.gmt").read_text().split()
        ['complex_1', 'na', 'A', 'B', 'C']
    """
    found = as_complexes(found)
    network = None if network is None else as_network(network)
    files = input_files(inputs, network, go, found)
    target, *beside = result_files(path)
    ending = target.suffix.lower()
    table = tidy(found)
    record = run_record(found, network, go, files, options)
    _check_names(table.filter(["protein", "name", "symbol"]).to_numpy().ravel())
    with draft_of(target, files, record if beside else None) as draft:
        if ending == ".xlsx":
            write_workbook(draft, {"members": table, "complexes": _summary(table)}, record)
        elif ending != ".graphml":
            draft.write_text(as_text(found, ending), encoding="utf-8", newline="\n")
        elif network is None:
            raise InputError("GraphML holds the interactions too. Give the network as well.")
        else:
            _check_names(network.proteins)
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(graphml_lines(table, network, as_json(record)))


def result_files(path: FilePath) -> list[Path]:
    """The files that writing to `path` makes: itself and, for a text format, the run's record."""
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"{path} names no format. End it in one of {', '.join(ENDINGS)}.")
    return [Path(path), Path(f"{path}.json")] if ending in TEXT_ENDINGS else [Path(path)]


def tidy(found: Complexes) -> pd.DataFrame:
    """The membership table with the same first columns for every method, empty or not."""
    table = found.to_frame()
    labels = [name for name in LABELS if name in table]
    return table.reindex(columns=list(dict.fromkeys([*COLUMNS, *labels, *table])))


def _check_names(names: Iterable[object]) -> None:
    if bad := next(filter(CONTROL_CHARACTER.search, map(str, names)), None):
        raise InputError(
            f"The name {bad!r} holds a tab, a line break or another control character, which "
            "result files cannot carry. Correct it in the input."
        )


def _members(table: pd.DataFrame, separator: str) -> pd.Series:
    return table["protein"].astype(str).groupby(table["complex"]).agg(separator.join)


def as_text(found: Complexes, ending: str) -> str:
    """The content of a file in one of the text formats."""
    table = tidy(found)
    if ending in (".tsv", ".csv"):
        return table_text(table, ending)
    lines = _members(table, "\t")
    if ending == ".txt":
        return "".join(f"{line}\n" for line in lines)
    names = table.groupby("complex")["name"].first().dropna()
    return "".join(f"complex_{n}\t{names.get(n, 'na')}\t{line}\n" for n, line in lines.items())


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    """One row per complex. As in the tidy table, newer columns stand last."""
    groups, members = table.groupby("complex"), _members(table, ", ")
    members = members.where(members.map(len) <= CELL_CHARACTERS, "see 'members'")
    older = [name for name in ("confidence", "name", *LABELS[1:]) if name in table]
    summary = groups[older].first().assign(size=groups.size(), members=members)
    newer = [name for name in COMPLEX_COLUMNS if name in table and name not in older]
    return summary.join(groups[newer].first()).reset_index()
