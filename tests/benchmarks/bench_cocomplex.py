"""cocomplex, decoys included: its speed against `mcl -te 2`, and what weak pairs cost it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from harness import Row, mcl_seconds, run_process

import ppilib
from ppilib import Network, datasets
from ppilib.evaluation.benchmark import HUMAN, YEAST

TIMED = """
import time, numpy as np, ppilib
{setup}
ppilib.cocomplex(ppilib.datasets.toy().network, go=ppilib.datasets.toy().go)
start = time.perf_counter()
found = ppilib.cocomplex(network, go=go)
print(time.perf_counter() - start)
{check}
"""
ALL_BY_ALL = """
random, (a, b), go = np.random.default_rng(0), np.triu_indices(3_000, 1), None
weights = np.where(a // 10 == b // 10, 0.8, 0) + 0.2 * random.random(len(a))
network = ppilib.Network.from_pairs(a, b, weights)
del a, b, weights
"""
EXACT = "assert set(found) == {frozenset(range(at, at + 10)) for at in range(0, 3_000, 10)}"
WEAK_PAIRS, WEAKER_THAN = 263_000, 0.05


def run() -> Iterator[Row]:
    for name, go in {"biogrid_yeast": "go_yeast_2011", "bioplex3_293t": "go_human_2019"}.items():
        setup = f"network, go = map(ppilib.datasets.load, {(name, go)})"
        ours = run_process(TIMED.format(setup=setup, check=""))
        seconds, peer = float(ours.output), mcl_seconds(name)
        met = 2 * seconds <= peer and ours.megabytes < 2000
        task, target = f"cocomplex with GO, {name}", "2 times, under 2 GB"
        yield Row(task, seconds, "mcl -te 2", peer, ours.megabytes, target=target, met=met)

    ours = run_process(TIMED.format(setup=ALL_BY_ALL, check=EXACT))
    seconds, peer = float(ours.output), mcl_seconds()
    met = seconds <= peer and ours.megabytes < 1000
    task, target = "cocomplex, 3,000 proteins all against all", "exact, 1 time, under 1 GB"
    yield Row(task, seconds, "the yardstick", peer, ours.megabytes, target=target, met=met)

    clique = Network.from_pairs(*np.triu_indices(500, 1))
    sizes = [len(members) for members in ppilib.cocomplex(clique)]
    yield Row("cocomplex, a clique of 500", target="one complex of 500", met=sizes == [500])

    kept = {name: share_of_score_kept(name) for name in YEAST + HUMAN}
    worst = min(kept, key=kept.__getitem__)
    yield Row(
        f"cocomplex, {WEAK_PAIRS:,} weak pairs added to each benchmark network",
        target="keeps 95% of matching_f",
        met=kept[worst] > 0.95,
        note=f"least kept: {kept[worst]:.1%}, on {worst}",
    )


def share_of_score_kept(name: str) -> float:
    network, random = datasets.load(name), np.random.default_rng(0)
    known = datasets.load("corum_human" if name in HUMAN else "cyc2008")
    partners, weights = (
        random.choice(network.proteins, WEAK_PAIRS),
        WEAKER_THAN * random.random(WEAK_PAIRS),
    )
    if (records := network.purifications) is None:
        others = random.choice(network.proteins, WEAK_PAIRS)
        weak = pd.DataFrame({"protein_a": others, "protein_b": partners, "weight": weights})
        noisy = Network.from_pairs(*(c for _, c in pd.concat([network.to_frame(), weak]).items()))
    else:
        weak = records.sample(WEAK_PAIRS, replace=True, random_state=0)
        noisy = Network.from_purifications(
            pd.concat([records, weak.assign(prey=partners, score=weights)])
        )
    before, after = (
        ppilib.evaluate(ppilib.cocomplex(data), known, network)["matching_f"]
        for data in (network, noisy)
    )
    return after / before
