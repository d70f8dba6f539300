from math import comb, isclose

import ppilib
from ppilib.batch import check


def exercise_1(answer):
    check(answer, 70 / (comb(6, 2) - 1), hint="In how many ways can two of six runs be picked?")


def exercise_2(specificity, toy):
    pairs = ppilib.score_interactions(toy, "mist", rescale=False)[["bait", "prey", "specificity"]]
    check(
        specificity,
        lambda f: all(isclose(f(bait, prey), right) for bait, prey, right in pairs.to_numpy()),
        hint="Start from counts / counts.sum(), and use runs() for each label.",
    )


def exercise_3(answer, scores):
    pairs = scores[scores["bait"] == scores["bait"].iloc[0]]
    abundant = pairs.query("hit and relative_abundance >= 0.1 and prey != bait")
    check(answer, set(abundant["prey"]), hint="Use the columns hit and relative_abundance.")
