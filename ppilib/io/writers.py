"""Writing complexes as a tidy table, as lines, as GMT, for Excel and for Cytoscape."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ppilib.complexes import Complexes, as_complexes
from ppilib.errors import InputError
from ppilib.io.atomic import FilePath, atomic
from ppilib.io.record import input_files, run_record
from ppilib.io.spreadsheet_safety import defused
from ppilib.network import Network, as_network
from ppilib.progress import progress, ticking

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.ontology.gene_ontology import GeneOntology

COLUMNS = ["complex", "protein", "role", "support", "confidence", "name"]
TEXT_ENDINGS = (".tsv", ".csv", ".txt", ".gmt")
ENDINGS = (*TEXT_ENDINGS, ".xlsx", ".graphml")
SHEET_ROWS, CELL_CHARACTERS = 1_048_575, 32_767
CONTROL_CHARACTER = re.compile("[\x00-\x1f\ufffe\uffff]")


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
    """
    found = as_complexes(found)
    network = None if network is None else as_network(network)
    files = input_files(inputs, network, go, found)
    target, *beside = result_files(path)
    ending = target.suffix.lower()
    table = tidy(found)
    record = run_record(found, network, go, files, options)
    as_json = json.dumps(record, indent=1, default=_plain)
    _check_names([*table["protein"].unique(), *table["name"].dropna().unique()])
    with atomic(target, files) as draft, ticking(f"Writing {target.name}"):
        if ending == ".xlsx":
            _write_workbook(draft, table, json.loads(as_json))
        elif ending == ".graphml":
            _write_graph(draft, table, network, as_json)
        else:
            draft.write_text(as_text(found, ending), encoding="utf-8", newline="\n")
            with atomic(beside[0], files) as record_draft:
                record_draft.write_text(as_json + "\n", encoding="utf-8")


def result_files(path: FilePath) -> list[Path]:
    """The files that writing to `path` makes: itself and, for a text format, the run's record."""
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"{path} names no format. End it in one of {', '.join(ENDINGS)}.")
    return [Path(path), Path(f"{path}.json")] if ending in TEXT_ENDINGS else [Path(path)]


def tidy(found: Complexes) -> pd.DataFrame:
    """The membership table with the same first columns for every method, empty or not."""
    table = found.to_frame()
    return table.reindex(columns=list(dict.fromkeys([*COLUMNS, *table])))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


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
    if ending == ".csv":
        return table.map(defused).to_csv(index=False, lineterminator="\n")
    if ending == ".tsv":
        return table.to_csv(sep="\t", index=False, lineterminator="\n")
    lines = _members(table, "\t")
    if ending == ".txt":
        return "".join(f"{line}\n" for line in lines)
    names = table.groupby("complex")["name"].first().dropna()
    return "".join(f"complex_{n}\t{names.get(n, 'na')}\t{line}\n" for n, line in lines.items())


def _write_workbook(path: Path, table: pd.DataFrame, record: dict[str, Any]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(table) > SHEET_ROWS:
        raise InputError(f"A sheet holds {SHEET_ROWS:,} rows, not {len(table):,}. Write a .tsv.")
    about = table.filter(regex="^(complex|name|confidence|status|go_.*|known_.*)$")
    members = _members(table, ", ")
    summary = about.groupby("complex").first().assign(size=table.groupby("complex").size())
    summary["members"] = members.where(members.map(len) <= CELL_CHARACTERS, "see 'members'")
    settings = pd.DataFrame(_flatten(record), columns=["key", "value"])
    sheets = {"members": table, "complexes": summary.reset_index(), "run": settings}

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, CONTROL_CHARACTER.sub(" ", value))
        text.data_type, text.number_format = "s", "@"  # Never a formula or a date, even if edited.
        return text

    book = Workbook(write_only=True)
    for title, frame in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        sheet.auto_filter.ref = f"A1:{get_column_letter(frame.shape[1])}{len(frame) + 1}"
        for position, column in enumerate(frame, 1):
            is_long = column in ("name", "known_complex", "members", "key", "value")
            sheet.column_dimensions[get_column_letter(position)].width = 45 if is_long else 15
        for row in progress([frame.columns, *frame.itertuples(index=False)], f"writing {title}"):
            sheet.append([cell(sheet, value) for value in row])
    book.save(path)


def _flatten(value: Any, key: str = "") -> list[tuple[str, Any]]:
    """Nested values as rows such as ("inputs.1.file", "pairs.tsv")."""
    if not isinstance(value, dict | list):
        return [(key.lstrip("."), value)]
    parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
    return [row for name, part in parts for row in _flatten(part, f"{key}.{name}")]


def _write_graph(path: Path, table: pd.DataFrame, network: Network | None, record: str) -> None:
    """Attributes are single values, since GraphML has no lists and Cytoscape reads none."""
    import networkx as nx

    if network is None:
        raise InputError("GraphML holds the interactions too. Give the network as well.")
    _check_names(network.proteins)
    graph, baits = network.to_networkx(), set(network.baits)
    graph.graph["run"] = record
    rows_of: dict[str, list[Any]] = {protein: [] for protein in network.proteins}
    for row in table.astype({"confidence": float, "support": float}).itertuples(index=False):
        rows_of.setdefault(row.protein, []).append(row)
    numbers = {protein: {row.complex for row in rows} for protein, rows in rows_of.items()}

    def listed(complexes: set[int]) -> dict[str, str]:
        return {"complexes": "|".join(map(str, sorted(complexes)))} if complexes else {}

    for protein, rows in rows_of.items():
        first = rows[0]._asdict() if rows else {}
        first["complex_name"] = first.get("name")  # Cytoscape keeps `name` for the node itself.
        kept = ("complex", "complex_name", "role", "support", "confidence", "status", "symbol")
        described = {key: first[key] for key in kept if pd.notna(first.get(key))}
        described |= {"bait": protein in baits, "n_complexes": len(rows)}
        graph.add_node(protein, **described, **listed(numbers[protein]))
    for a, b, attributes in graph.edges(data=True):
        attributes.update(listed(numbers[a] & numbers[b]))
    nx.write_graphml(graph, path)
