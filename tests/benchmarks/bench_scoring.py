"""Scoring raw pull-downs: the originals' times, and a table of 10,000 proteins by 3,000 samples."""

from collections.abc import Iterator
from functools import partial

from harness import Row, best_of, mcl_seconds, run_process

import ppilib

# The originals' seconds on hippo, on a machine where mcl takes YARDSTICK on biogrid_yeast, and
# how many times as fast ours is meant to be.
YARDSTICK = 6.6
ORIGINALS = {
    "saint": ("SAINTexpress", 2.9, 10),
    "comppass": ("cRomppass", 7.0, 20),
    "mist": ("MiST in R", 5.7, 20),
}
LARGE = """
import time, ppilib
measured = ppilib.datasets.simulate_pulldowns(10_000, n_baits={}, n_controls={}).measurements
score = ppilib.score_interactions
start = time.perf_counter()
print(len(score(measured)), time.perf_counter() - start)
"""


def run() -> Iterator[Row]:
    yardstick = mcl_seconds()
    hippo = ppilib.datasets.fetch("hippo_saint.txt")
    reading = best_of(partial(ppilib.read_measurements, hippo))
    measured = ppilib.read_measurements(hippo)
    yield Row("read hippo", reading)
    yield Row("score hippo, default", best_of(partial(ppilib.score_interactions, measured)))
    for method, (peer, seconds, factor) in ORIGINALS.items():
        ours = best_of(partial(ppilib.score_interactions, measured, method))
        theirs = seconds * yardstick / YARDSTICK
        yield Row(
            f"score hippo, {method}",
            ours,
            peer=peer,
            peer_seconds=theirs,
            target=f"{factor} times as fast",
            met=factor * ours <= theirs,
            note="the peer's time is scaled by mcl's, and includes its reading",
        )
    for case, n_baits, n_controls in [("30 controls", 990, 30), ("no controls", 1000, 0)]:
        usage = run_process(LARGE.format(n_baits, n_controls))
        pairs, seconds = map(float, usage.output.split())
        yield Row(
            f"score 10,000 simulated proteins by 3,000 samples, {case}",
            seconds,
            peer="mcl on biogrid_yeast",
            peer_seconds=yardstick,
            megabytes=usage.megabytes,
            target="no slower, under 2 GB",
            met=seconds <= yardstick and usage.megabytes < 2000,
            note=f"{pairs:,.0f} pairs",
        )
