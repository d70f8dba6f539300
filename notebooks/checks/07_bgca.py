from collections import Counter
from itertools import combinations

import pandas as pd

import ppilib
from ppilib.batch import check

PAIRS = ppilib.datasets.toy().network.purifications[["bait", "prey"]].astype(str)


def exercise_1(answer):
    seen = (PAIRS["prey"] == "S").sum()

    def recruits_s(d):
        extra = pd.DataFrame({"bait": [f"X{i}" for i in range(d - seen)], "prey": "S"})
        larger = ppilib.Network.from_purifications(pd.concat([PAIRS, extra]))
        return any({"A", "S"} <= members for members in ppilib.bgca(larger))

    check(answer, next(d for d in range(seen, 30) if not recruits_s(d)))


def exercise_2(answer):
    preys = {bait: {bait, *pulled} for bait, pulled in PAIRS.groupby("bait")["prey"]}

    def follows_the_vote(function):
        for seed in map(set, [*combinations(preys, 2), *combinations(preys, 3)]):
            votes = Counter(prey for bait in seed for prey in preys[bait])
            expected = seed | {prey for prey, count in votes.items() if 2 * count > len(seed)}
            assert function(seed) == expected, f"look again at the seed {sorted(seed)}"

    check(answer, follows_the_vote)


def exercise_3(answer, by_weight):
    curves = by_weight.pivot(index="go_weight", columns="network", values="matching_f")
    gavin, krogan = (curves.filter(like=name).squeeze() for name in ("Gavin", "Krogan"))
    check(answer, krogan[gavin.idxmax()])
