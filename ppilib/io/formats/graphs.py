"""GraphML files and networkx graphs as tables of pairs."""

import re
import warnings
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath
from ppilib.io.formats import plain_pairs
from ppilib.io.formats.base import Choices, PairFormat
from ppilib.io.tables import Table, open_table
from ppilib.io.text import open_text
from ppilib.progress import ticking

# Cytoscape, igraph, Gephi and yEd number their nodes, and keep the names in these attributes.
NUMBERED = re.compile(r"([a-z]?\d+(::)?)+")
NAME_ATTRIBUTES = ("display name", "name", "shared name", "label", "symbol", "gene", "id")


def read_graphml(path: FilePath, encoding: str | None) -> Any:
    import networkx as nx

    with open_text(path, encoding) as text, ticking("Reading"):
        try:
            with warnings.catch_warnings(action="ignore"):  # Of ports, and of keys without a type.
                graph = nx.parse_graphml(text.read().lstrip(), force_multigraph=True)
        except ParseError as error:
            raise InputError(
                f"{path}, line {error.position[0]}: this is not GraphML ({error}). Export it again."
            ) from error
        except (nx.NetworkXError, KeyError, ValueError) as error:
            raise InputError(
                f"Cannot read {path} as GraphML: {error}. Export GraphML, MITAB or a table."
            ) from error
    if all(map(NUMBERED.fullmatch, graph)) and "run" not in graph.graph:
        for node, data in graph.nodes(data=True):
            attributes = {name.lower(): value for name, value in data.items()}
            data["protein"] = next(filter(None, map(attributes.get, NAME_ATTRIBUTES)), node)
        graph.graph["named_by"] = "protein"
    return graph


def as_pairs(graph: Any, name: str, choices: Choices) -> tuple[Table, PairFormat]:
    """One row for each edge, with its attributes. A lone node is paired with itself."""
    names = {n: str(data.get(graph.graph.get("named_by"), n)) for n, data in graph.nodes(data=True)}
    defaults = graph.graph.get("edge_default", {})
    edges = [(names[a], names[b], defaults | data) for a, b, data in graph.edges(data=True)]
    example = edges[0][2] if edges else {}  # Lets a lone node's row pass as an edge's does.
    edges += [(names[node], names[node], example) for node, n in graph.degree if n == 0]
    frame = pd.DataFrame([data for _, _, data in edges], pd.RangeIndex(1, len(edges) + 1))
    frame = frame[[c for c in frame if isinstance(c, str) and c not in ("source", "target")]]
    if "weight" in frame:  # As in networkx, an edge without a weight has weight 1.
        frame["weight"] = [data.get("weight", 1) for _, _, data in edges]
    frame.insert(0, "source", [edge[0] for edge in edges])
    frame.insert(1, "target", [edge[1] for edge in edges])
    frame.attrs["origin"] = (name, "edge")
    table = open_table(frame)
    plain = plain_pairs.recognise(table, choices)
    return table, replace(plain, name="graph", pair=(0, 1), is_ours="run" in graph.graph)
