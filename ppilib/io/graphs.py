"""SIF, GraphML and networkx graphs as tables of pairs. A lone node is paired with itself."""

from collections import Counter
from collections.abc import Iterable
from os import PathLike
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.header import COMMENT, labelled_line
from ppilib.io.table import Table
from ppilib.io.text import ending, open_text
from ppilib.messages import first_few
from ppilib.network import Network
from ppilib.progress import progress

Edge = tuple[Any, Any, dict[str, Any]]


def open_pairs(source: Any, **reading: Any) -> Table:
    """Open any source of a network as a table."""
    if isinstance(source, Network):
        records = source.purifications
        source = source.to_networkx() if records is None else records
    if not isinstance(source, pd.DataFrame) and hasattr(source, "edges"):
        return _from_edges("the graph", source.nodes, source.edges(data=True))
    if isinstance(source, str | PathLike) and ending(source) in (".graphml", ".xml"):
        return _graphml(source, reading["encoding"])
    table = Table(source, **reading)
    relations = {cells[1] if len(cells) > 2 else "" for cells in table.head.values()}
    is_sif = relations & {"pp"} and relations <= {"pp", "pd", ""}
    return _sif(table) if is_sif or ending(table.name) == ".sif" else table


def _sif(table: Table) -> Table:
    """Each line holds a node, or a node, a relation and any number of partners."""
    lines, pairs, relations = [], [], Counter[str]()
    header = labelled_line(table.body) or 0
    for line, cells in table.lines():
        if line <= header or COMMENT.match(cells[0]):
            continue
        node, *rest = filter(None, cells)
        if len(rest) == 1:
            table.fail("SIF needs a node, a relation and a partner. Add what is missing.", line)
        for partner in rest[1:] or [node]:
            lines.append(line)
            pairs.append((node, partner))
            relations.update(rest[:1])
    pairs_table = _table(pd.DataFrame(pairs, lines, ["source", "target"]), table.name, "line")
    kinds = [f"{relation} ({count:,})" for relation, count in relations.most_common()]
    pairs_table.account.append(f"Kept every SIF relation: {first_few(kinds)}.")
    return pairs_table


def _graphml(path: Any, encoding: str) -> Table:
    with open_text(path, encoding) as text:
        try:
            root = ElementTree.fromstring(text.read().lstrip())
        except ElementTree.ParseError as error:
            raise InputError(
                f"{path}, line {error.position[0]}: this is not GraphML ({error}). Export it again."
            ) from error
    if not root.tag.endswith("graphml"):
        raise InputError(f"{path} is XML but not GraphML. Export GraphML, MITAB or a table.")
    keys = {k.get("id"): k.get("attr.name", "") for k in root.iterfind("{*}key")}
    defaults = {
        k.get("attr.name", ""): k.findtext("{*}default")
        for k in root.iterfind("{*}key[{*}default]")
        if k.get("for") != "node"
    }

    def attributes(element: ElementTree.Element) -> dict[str, Any]:
        return {keys.get(d.get("key"), ""): d.text for d in element if d.tag.endswith("data")}

    nodes = {node.get("id", ""): attributes(node) for node in root.iterfind(".//{*}node")}
    # Cytoscape, igraph and Gephi number their nodes, and keep the names in an attribute.
    numbered = all(node.lstrip("n").isdecimal() for node in nodes)
    names = {
        node: (numbered and (data.get("name") or data.get("shared name") or data.get("label")))
        or node
        for node, data in nodes.items()
    }
    edges = []
    for edge in progress(root.findall(".//{*}edge"), "Reading"):
        first, second = (edge.get(end, "") for end in ("source", "target"))
        data = defaults | attributes(edge)
        edges.append((names.get(first, first), names.get(second, second), data))
    return _from_edges(str(path), names.values(), edges)


def _from_edges(name: str, nodes: Iterable[Any], edges: Iterable[Edge]) -> Table:
    records = [
        {**data, "source": str(a), "target": str(b)} for a, b, data in progress(edges, "Reading")
    ]
    linked = {record[end] for record in records for end in ("source", "target")}
    attributes = [a for a in dict.fromkeys(a for r in records for a in r) if isinstance(a, str)]
    lone = [node for node in map(str, nodes) if node not in linked]
    records += [dict.fromkeys(attributes, 1) | {"source": n, "target": n} for n in lone]
    columns = list(dict.fromkeys(["source", "target", *attributes]))
    frame = pd.DataFrame(records, pd.RangeIndex(1, len(records) + 1), columns)
    if "weight" in frame:  # As in networkx, an edge without a weight has weight 1.
        frame["weight"] = [record.get("weight", 1) for record in records]
    return _table(frame, name, "edge")


def _table(frame: pd.DataFrame, name: str, unit: str) -> Table:
    frame.attrs["origin"] = (name, unit)
    return Table(frame)
