import math

import ppilib
from ppilib.batch import check


def exercise_1(answer):
    closeness = [1 / distance**2 for distance in (1, 2, 2)]
    check(answer, closeness[0] / sum(closeness), hint="Square the distances.")


def exercise_2(answer):
    check(answer, math.log(3), hint="u > ν means that u is more than half of 1 − π.")


def exercise_3(answer):
    found = ppilib.fcm(ppilib.datasets.toy().network, n_clusters=3, features="adjacency")
    counts = found.to_frame()["protein"].value_counts()
    check(answer(found.memberships, 0.3), set(counts.index[counts > 1]))
