"""Reading raw tables, beside pandas.read_csv of the same file, and both kinds of comparison."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Row, best_of, run_process

import ppilib
from ppilib import datasets

PROTEINS, SAMPLES = 10_000, 3_000
DISTINCT_ROWS = 500  # Writing 30 million different numbers would take longer than the benchmark.


def write_screen(table: Path, design: Path) -> None:
    """A third of the values are missing, and one sample in a hundred is a control."""
    random = np.random.default_rng(0)
    levels = random.normal(20, 2, (DISTINCT_ROWS, 1))
    values = np.round(2 ** random.normal(levels, 0.4, (DISTINCT_ROWS, SAMPLES)), 1)
    cells = np.where(random.random(values.shape) < 1 / 3, "", values.astype(str))
    lines = ["\t".join(row) for row in cells.tolist()]
    samples = [f"P{number // 3}_{number % 3}" for number in range(SAMPLES)]
    with table.open("w") as file:
        file.write("\t".join(["protein", *samples]) + "\n")
        file.writelines(f"P{row}\t{lines[row % DISTINCT_ROWS]}\n" for row in range(PROTEINS))
    rows = [
        f"{s}\t{s[:-2]}\t{'yes' if at < SAMPLES / 100 else 'no'}" for at, s in enumerate(samples)
    ]
    design.write_text("\n".join(["sample\tbait\tcontrol", *rows]))


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_screen(table := Path(folder, "table.tsv"), design := Path(folder, "design.tsv"))
        reading = "import ppilib, sys; ppilib.read_measurements(*sys.argv[1:])"
        ours = run_process([sys.executable, "-c", reading, table, design])
        parsing = "import pandas, sys; pandas.read_csv(sys.argv[1], sep='\\t')"
        theirs = run_process([sys.executable, "-c", parsing, table])
    yield Row(
        f"read and check {PROTEINS:,} proteins by {SAMPLES:,} samples",
        ours.seconds,
        "pandas.read_csv",
        theirs.seconds,
        ours.megabytes,
        theirs.megabytes,
        target="under 2 GB",
        met=ours.megabytes < 2_000,
        columns={"CPU seconds": ours.cpu_seconds, "Peer's CPU seconds": theirs.cpu_seconds},
    )

    mafg = datasets.load("mafg")
    seconds = best_of(lambda: ppilib.compare_conditions(mafg, "CDDOme", "DMSO"))
    yield Row("score and compare two conditions, mafg", seconds)
    screen = datasets.simulate_pulldowns(5_000, n_baits=100, conditions=True).measurements
    seconds = best_of(lambda: ppilib.compare_conditions(screen, "drug", "vehicle"), 1)
    yield Row("score and compare two conditions, 100 simulated baits", seconds)
    bioplex = datasets.load("bioplex3_293t")
    thinned, found = ppilib.remove_edges(bioplex, 0.1), ppilib.cocomplex(bioplex)
    seconds = best_of(lambda: ppilib.compare_networks(thinned, bioplex, complexes=found), 1)
    yield Row("compare two networks of BioPlex's size, without finding their complexes", seconds)
