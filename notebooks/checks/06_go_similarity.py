from itertools import product
from math import log

import numpy as np

import ppilib
from ppilib.batch import check

TOY, _, GO = ppilib.datasets.toy()


def exercise_1(answer):
    carriers = GO.terms().set_index("name")["genes"] + 1  # D is now one of them.
    expected = log(carriers["biological_process"] / carriers["transcription initiation"])
    check(answer, expected, hint="D was not annotated before.")


def exercise_2(answer, term_table):
    term_id = {name: term for term, name in GO.terms()["name"].items()}

    def lin(s, t):
        return GO.term_similarity(term_id[s], term_id[t], "lin")

    pairs = list(product(GO.annotated(TOY.proteins), repeat=2))
    check(
        {pair: answer(*pair, lin) for pair in pairs},
        {pair: term_table(*pair, lin).max() for pair in pairs},
    )


def exercise_3(answer, split):
    together, others = split["resnik"]
    is_together = np.arange(len(together) + len(others)) < len(together)
    check(answer, is_together[np.r_[together, others] >= 0.5].mean())
