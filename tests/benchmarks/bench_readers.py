"""Reading a million-row edge list, beside pandas.read_csv of the same file."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, best_of

import ppilib

ROWS = 1_000_000
CASES = [
    ("weighted, 20,000 proteins", "pairs.tsv", 20_000, ["protein_a", "protein_b", "weight"]),
    ("unweighted, 20,000 proteins", "pairs.tsv", 20_000, ["protein_a", "protein_b"]),
    ("weighted, 200,000 proteins", "pairs.tsv", 200_000, ["protein_a", "protein_b", "weight"]),
    ("baits and preys, 20,000 proteins", "pairs.tsv", 20_000, ["bait", "prey", "score"]),
    ("weighted and gzipped, 20,000 proteins", "pairs.tsv.gz", 20_000, ["from", "to", "weight"]),
]


def write_pairs(path: Path, n_proteins: int, labels: list[str]) -> None:
    random = np.random.default_rng(0)
    names = np.array([f"PROT{number}" for number in range(n_proteins)], dtype=object)
    columns = [*random.choice(names, (2, ROWS)), random.uniform(0.01, 1, ROWS).round(3)]
    pd.DataFrame(dict(zip(labels, columns, strict=False))).to_csv(path, sep="\t", index=False)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for case, file_name, n_proteins, labels in CASES:
            write_pairs(path := Path(folder, file_name), n_proteins, labels)
            ours = best_of(partial(ppilib.read_network, path), 3)
            theirs = best_of(partial(pd.read_csv, path, sep="\t"), 3)
            yield Row(
                f"read a million rows, {case}",
                ours,
                peer="pandas.read_csv",
                peer_seconds=theirs,
                target="at most 2.5 times its time",
                met=ours <= 2.5 * theirs,
            )
