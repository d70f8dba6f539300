"""Writing a network as GraphML, with its complexes as attributes, in the order Cytoscape needs."""

from collections.abc import Iterator, Mapping
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import pandas as pd

from ppilib.network import Network

# Attributes are single values, since GraphML has no lists and Cytoscape reads none.
NODE_TYPES = {
    "complex": "long",
    "complex_name": "string",  # Cytoscape keeps `name` for the node itself.
    "role": "string",
    "support": "double",
    "confidence": "double",
    "status": "string",
    "symbol": "string",
    "bait": "boolean",
    "n_complexes": "long",
    "complexes": "string",
    **dict.fromkeys(("fdr", "score", "density", "quality", "p_value"), "double"),
}
EDGE_TYPES = {"weight": "double", "complexes": "string"}


def graphml_lines(members: pd.DataFrame, network: Network, record: str) -> Iterator[str]:
    """The file, line by line. `members` is the tidy table, and `record` the run's, as JSON."""
    numbers: dict[str, set[int]] = {protein: set() for protein in network.proteins}
    for number, protein in zip(members["complex"].tolist(), members["protein"], strict=True):
        numbers.setdefault(protein, set()).add(number)
    firsts = members.drop_duplicates("protein").rename(columns={"name": "complex_name"})
    described = firsts.set_index("protein").filter(NODE_TYPES).dropna(axis=1, how="all")
    node_types = {*described, "bait", "n_complexes", "complexes"}

    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield from _keys("graph", {"run": "string"})
    yield from _keys("node", {key: kind for key, kind in NODE_TYPES.items() if key in node_types})
    yield from _keys("edge", EDGE_TYPES)
    # Cytoscape gives data to the element that it opened last, so the graph's own comes first.
    yield f'<graph id="complexes" edgedefault="undirected">\n{_data("graph", {"run": record})}\n'

    baits, attributes = set(network.baits), described.to_dict("index")
    ids = [quoteattr(str(protein)) for protein in numbers]
    for node, (protein, own) in zip(ids, numbers.items(), strict=True):
        values = attributes.get(protein, {}) | {"bait": str(protein in baits).lower()}
        values |= {"n_complexes": len(own), "complexes": _listed(own)}
        yield f"<node id={node}>{_data('node', values)}</node>\n"

    held, weights = list(numbers.values()), network.weights
    for a in range(len(network.proteins)):
        row = slice(weights.indptr[a], weights.indptr[a + 1])
        later = weights.indices[row] > a
        partners, strengths = (
            part[row][later].tolist() for part in (weights.indices, weights.data)
        )
        for b, weight in zip(partners, strengths, strict=True):
            shared = held[a] & held[b]
            more = f'<data key="edge_complexes">{_listed(shared)}</data>' if shared else ""
            data = f'<data key="edge_weight">{weight}</data>{more}'
            yield f"<edge source={ids[a]} target={ids[b]}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _keys(element: str, types: Mapping[str, str]) -> Iterator[str]:
    for name, kind in types.items():
        about = f'for="{element}" attr.name="{name}" attr.type="{kind}"'
        yield f'<key id="{element}_{name}" {about}/>\n'


def _data(element: str, values: Mapping[str, Any]) -> str:
    present = {name: escape(str(value)) for name, value in values.items() if pd.notna(value)}
    return "".join(f'<data key="{element}_{name}">{text}</data>' for name, text in present.items())


def _listed(numbers: set[int]) -> str | None:
    return "|".join(map(str, sorted(numbers))) or None
