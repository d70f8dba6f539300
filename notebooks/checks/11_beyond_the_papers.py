from itertools import combinations

import networkx as nx
import numpy as np

import ppilib
from ppilib.batch import check


def exercise_1(answer):
    # Each link to spare closes one independent cycle.
    graph = nx.Graph([("first", prey) for prey in range(5)] + [("second", p) for p in range(3)])
    check(answer, len(nx.cycle_basis(graph)), hint="The second bait is an outsider.")


def exercise_2(answer):
    toy = ppilib.datasets.toy().network
    seen = ppilib.pair_evidence(toy, list(combinations(toy.proteins, 2)))

    def agrees_with_the_package(function):
        for row in seen.itertuples():
            both_ways = row.a_pulls_b > 0 and row.b_pulls_a > 0
            pair = row.protein_a, row.protein_b
            assert bool(function(*pair)) == both_ways, f"look again at {' and '.join(pair)}"

    check(answer, agrees_with_the_package)


def exercise_3(answer):
    decoys = np.array([0, 2, 1, 0, 1])
    check(answer, (decoys.sum() + 1) / len(decoys) / 40, hint="Add one to the decoys' total.")
