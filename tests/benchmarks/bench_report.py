"""How long the report takes to write, and how large it is, for a few baits and for thousands."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Row, best_of

import ppilib

MOST_MEGABYTES = 5


def run() -> Iterator[Row]:
    go, known = map(ppilib.datasets.load, ("go_human_2019", "corum_human"))
    measured = ppilib.datasets.load("tip49")
    bioplex = ppilib.read_network(ppilib.datasets.fetch("bioplex3_293t.csv"))  # With its baits.
    screens = [
        ("tip49", ppilib.read_network(ppilib.score_interactions(measured)), "cocomplex", measured),
        ("opencell", ppilib.datasets.load("opencell"), "cocomplex", None),
        ("bioplex3_293t", bioplex, "clusterone", None),
    ]
    for name, network, method, measurements in screens:
        found = ppilib.detect(network, method, go=go)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "report.html")
            options = {"go": go, "reference": known, "measurements": measurements}
            seconds = best_of(partial(ppilib.write_report, found, path, network, **options), 1)
            size = path.stat().st_size / 1e6
        yield Row(
            f"write_report with GO and CORUM, {name}",
            seconds,
            target=f"under {MOST_MEGABYTES} MB",
            met=size < MOST_MEGABYTES,
            note=f"{len(network.baits):,} baits, {len(found):,} complexes of {method}",
            columns={"File's MB": size},
        )
