from math import comb, log2

import numpy as np
import pandas as pd

from ppilib.batch import check


def exercise_1(answer):
    check(answer, log2(3 / 12), hint="Divide the partner's factor by the bait's, then take log2.")


def exercise_2(answer):
    def subtracts_each_runs_median(function):
        logs = pd.DataFrame({"drug_1": [9.0, 10, 14], "vehicle_1": [5.0, 7, 8]}, list("ABC"))
        assert np.allclose(function(logs), [[-1, -2], [0, 0], [4, 1]]), "a run is a column"

    check(answer, subtracts_each_runs_median)


def exercise_3(answer):
    smallest = next(size for size in range(2, 10) if 0.1 ** comb(size, 2) < 1e-4)
    check(answer, smallest, hint="A complex of n members has n (n - 1) / 2 pairs.")
