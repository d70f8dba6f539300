"""The comparison methods beside their originals, on hard inputs, and how soon they stop."""

import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from harness import Row, best_of, mcl_seconds, run_process

import ppilib
from ppilib import Network, datasets

# Seconds for the whole process, measured once on one two-core machine. The Java programs are not
# packaged, so their times are scaled by how long `mcl` takes here.
RECORDED = {
    "gavin2006": {"mcl": 0.75, "clusterone": 0.62, "mcode": 1.43},
    "dip": {"mcl": 0.48, "clusterone": 0.48, "mcode": 1.18},
    "biogrid_yeast": {"mcl": 9.0, "clusterone": 1.01, "mcode": 7.5},
}
# With those, the published networks of 14,000 pairs or more.
LARGE = ("krogan2006", "opencell", "bioplex3_293t")
PROTCLUS = """
import time, protclus
start = time.perf_counter()
protclus.COACH("pairs").cluster()
print(time.perf_counter() - start)
"""
WHOLE_PROTEOME = """
import time, ppilib
network, _, go = ppilib.datasets.simulate(33_334)
start = time.perf_counter()
ppilib.bgca(network, go=go)
print(len(network.baits), time.perf_counter() - start)
"""


def race(task, call, peer, peer_seconds, ratio, note="") -> Row:
    seconds = best_of(call, 3 if peer_seconds < 2 else 2)
    target = f"at least {ratio}x" if ratio > 1 else f"within {1 / ratio:.0f}x its time"
    met = peer_seconds / seconds >= ratio
    return Row(task, seconds, peer, peer_seconds, target=target, met=met, note=note)


def beside_mcl() -> Iterator[Row]:
    networks = {name: name for name in (*RECORDED, *LARGE)}
    networks["simulated, 10,000 proteins"] = datasets.simulate(10_000, seed=271828).network
    for name, given in networks.items():
        call = partial(ppilib.mcl, datasets.load(given) if isinstance(given, str) else given)
        yield race(f"MCL, {name}", call, "mcl -te 2", mcl_seconds(given), 6)
    for name, recorded in RECORDED.items():
        network, mcl = datasets.load(name), mcl_seconds(name)
        for method in ("clusterone", "mcode"):
            title, java = ppilib.DETECTORS[method].title, recorded[method] / recorded["mcl"] * mcl
            call, note = partial(ppilib.detect, network, method), "scaled from mcl's time"
            yield race(f"{title}, {name}", call, f"{title} in Java", java, 5, note)
        yield race(f"RRW, {name}", partial(ppilib.rrw, network), "mcl -te 2", mcl, 1 / 5)
        if network.baits:
            yield race(f"CODEC, {name}", partial(ppilib.codec, network), "mcl -te 2", mcl, 1 / 5)


def beside_python(folder: Path) -> Iterator[Row]:
    """protclus can only start from a file."""
    gavin, dip = datasets.load("gavin2006"), datasets.load("dip")
    graph = gavin.to_networkx()
    theirs = best_of(lambda: list(nx.community.k_clique_communities(graph, 5)), 1)
    call = partial(ppilib.cfinder, gavin, k=5)
    yield race("CFinder, k = 5, gavin2006", call, "networkx", theirs, 5)
    dip.to_frame().to_csv(folder / "pairs", sep="\t", header=False, index=False)
    run = run_process(PROTCLUS, cwd=folder)
    theirs = float(run.output.split()[-1])
    yield race("COACH, dip", partial(ppilib.coach, dip), "protclus", theirs, 20)


def hardest() -> Iterator[Row]:
    for kind in ("unweighted", "weighted"):
        seconds = []
        for count in (5_000, 50_000):
            weights = np.random.default_rng(0).random(count) if kind == "weighted" else None
            star = Network.from_pairs(["hub"] * count, [f"P{i}" for i in range(count)], weights)
            seconds.append(best_of(partial(ppilib.clusterone, star), 2))
        growth = seconds[1] / seconds[0]
        task = f"ClusterONE around a hub of 50,000 partners, {kind}"
        columns = {"Times a hub of 5,000": growth}
        yield Row(task, seconds[1], columns=columns, target="at most 15", met=growth <= 15)
    usage = run_process(WHOLE_PROTEOME)
    baits, seconds = map(float, usage.output.split())
    task, met = f"BGCA with GO, {baits:,.0f} simulated baits", usage.megabytes < 2000
    yield Row(task, seconds, megabytes=usage.megabytes, target="under 2 GB", met=met)


def interruption() -> Iterator[Row]:
    """Jupyter's stop button sends SIGINT, as this timer does."""
    network, delay = datasets.load("bioplex3_293t"), 0.5
    for name in ("mcl", "rrw"):
        main = threading.main_thread().ident
        timer = threading.Timer(delay, signal.pthread_kill, (main, signal.SIGINT))
        start = time.perf_counter()
        timer.start()
        try:
            ppilib.detect(network, name)
            timer.cancel()
        except KeyboardInterrupt:
            late = time.perf_counter() - start - delay
            task = f"{ppilib.DETECTORS[name].title} stops after an interrupt, bioplex3_293t"
            yield Row(task, late, target="under 1 s", met=late < 1)


def run() -> Iterator[Row]:
    yield from beside_mcl()
    yield from hardest()
    yield from interruption()
    with tempfile.TemporaryDirectory() as folder:
        yield from beside_python(Path(folder))
