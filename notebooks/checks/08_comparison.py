import networkx as nx

import ppilib
from ppilib.batch import check

TOY, KNOWN, _ = ppilib.datasets.toy()
GRAPH = TOY.to_networkx()


def exercise_1(answer):
    def cohesiveness(members):
        inside = GRAPH.subgraph(members).size(weight="weight")
        return inside / (inside + nx.cut_size(GRAPH, members, weight="weight") + 2 * len(members))

    check(answer, max("EFGHI", key=lambda protein: cohesiveness(set("EFGHI") - {protein})))


def exercise_2(answer):
    def fuses_two_complexes(edge):
        clusters = ppilib.cfinder(nx.Graph([*GRAPH.edges, tuple(edge)]), k=3)
        held = [sum(members <= cluster for members in KNOWN) for cluster in clusters]
        assert max(held) >= 2, "the complexes stay apart"

    check(answer, fuses_two_complexes, hint="A triangle rolls on only across a shared edge.")


def exercise_3(answer, network, references):
    clusters = list(ppilib.mcl(network))

    def change(padded, protocol, measure):
        before, after = (
            ppilib.evaluate(sets, references["cyc2008"], network, protocol)[measure]
            for sets in (clusters, padded)
        )
        return after - before

    def goes_unnoticed(pad):
        padded = pad(list(clusters))
        assert len(padded) >= len(clusters) + 50, "add at least 50 clusters"
        assert abs(change(padded, "cai2013", "accuracy")) < 1e-9, "the accuracy changed"
        assert change(padded, "strict", "matching_f") < 0, "matching F did not fall"

    check(answer, goes_unnoticed)
