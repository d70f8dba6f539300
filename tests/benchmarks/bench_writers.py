"""Writing GraphML against networkx, and a large table as a workbook against pandas."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
from harness import Row, best_of

import ppilib

PARTNERS, COMPLEX_SIZE = 60, 10  # pairs per protein, and proteins per complex


def random_network(pairs: int) -> ppilib.Network:
    rng = np.random.default_rng(0)
    names = np.array([f"P{number}" for number in range(pairs // PARTNERS)], object)
    return ppilib.Network.from_pairs(*rng.choice(names, (2, pairs)), rng.random(pairs))


def graphml(network: ppilib.Network, path: Path) -> float:
    found = np.reshape(network.proteins, (-1, COMPLEX_SIZE)).tolist()
    return best_of(lambda: ppilib.write_complexes(found, path, network), 1)


def run() -> Iterator[Row]:
    small = random_network(120_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.graphml")
        theirs = best_of(lambda: nx.write_graphml(small.to_networkx(), path), 1)
        yield Row("GraphML of 120,000 pairs", graphml(small, path), "networkx", theirs)
        yield Row("GraphML of 1.2 million pairs", graphml(random_network(1_200_000), path))
        table, path = small.to_frame().head(30_000), Path(folder, "out.xlsx")
        ours = best_of(lambda: ppilib.write_table(table, path), 1)
        theirs = best_of(lambda: table.to_excel(path, index=False, engine="xlsxwriter"), 1)
        yield Row("Workbook of 30,000 rows", ours, "pandas with XlsxWriter", theirs)
