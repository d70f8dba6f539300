from math import comb

import networkx as nx

import ppilib
from ppilib.batch import check

TOY = ppilib.datasets.toy().network


def exercise_1(answer):
    check(answer, {"spoke": 3 / 30, "matrix": comb(4, 2) / comb(31, 2)})


def exercise_2(answer):
    preys = TOY.purifications.astype(str).groupby("bait")["prey"].agg(set)
    both_ways = nx.DiGraph(dict(preys)).to_undirected(reciprocal=True)
    check(answer(list(preys.items())), {tuple(sorted(pair)) for pair in both_ways.edges})


def exercise_3(answer):
    graph = TOY.to_networkx()
    check(answer, min(graph, key=lambda p: nx.power(nx.restricted_view(graph, [p], []), 2).size()))
