"""The protocols and the permutation test, beside the same measures on a dense NumPy table."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Row, best_of

import ppilib

sys.path.append(str(Path(__file__).parents[1]))
import plain_measures  # noqa: E402

PERMUTATIONS = 1000


def dense_permutations(found, known, network):
    """Shuffle the members, fill the clusters × complexes table, and take the fifteen measures."""
    present = set(network.proteins)
    complexes = [members for members in known if members & present]
    a, b = np.array([len(c) for c in found]), np.array([len(c) for c in complexes])
    proteins = sorted(set().union(*found))
    reference = plain_measures.incidence(complexes, proteins).T
    clusters, members = plain_measures.incidence(found, proteins).nonzero()
    slots, columns = reference[members].nonzero()
    random = np.random.default_rng(0)
    for _ in range(PERMUTATIONS):
        random.shuffle(clusters)
        cells = clusters[slots] * len(b) + columns
        t = np.bincount(cells, minlength=len(a) * len(b)).reshape(len(a), len(b))
        plain_measures.fifteen(t, a, b)


def compared(task, ours, peer, theirs, ratio):
    return Row(task, ours, peer, theirs, target=f"at least {ratio}x", met=theirs >= ratio * ours)


def run() -> Iterator[Row]:
    gavin, known = ppilib.datasets.load("gavin2006"), ppilib.datasets.load("cyc2008")
    found = ppilib.mcl(gavin, inflation=3, min_size=1)
    human, corum = ppilib.datasets.load("bioplex3_293t"), ppilib.datasets.load("corum_human")
    cases = {
        "MCL on gavin2006": (found, known, gavin),
        "ClusterONE on bioplex3_293t": (ppilib.clusterone(human), corum, human),
    }
    for case, (clusters, complexes, network) in cases.items():
        for protocol in ("strict", "cai2013", "lei2014"):
            dense, repeats = getattr(plain_measures, protocol), 9 if network is gavin else 1
            ours = best_of(partial(ppilib.evaluate, clusters, complexes, network, protocol), 9)
            peer = best_of(partial(dense, clusters, complexes, network.proteins), repeats)
            yield compared(f"evaluate, {protocol}, {case}", ours, "dense NumPy", peer, 2)

    task = f"{PERMUTATIONS:,} permutations, fifteen measures, MCL on gavin2006"
    test = partial(ppilib.permutation_test, found, known, gavin, "cai2013")
    ours = best_of(partial(test, n_permutations=PERMUTATIONS))
    loop = partial(dense_permutations, found, known, gavin)
    yield compared(task, ours, "NumPy loop", best_of(loop), 2)
