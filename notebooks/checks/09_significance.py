import ppilib
from ppilib.batch import check


def exercise_1(answer):
    def is_just_enough(n):
        assert 15 / (n + 1) <= 0.001, "even k = 0 gives a larger corrected p"
        assert 15 / n > 0.001, "fewer would do"

    check(answer, is_just_enough)


def exercise_2(answer):
    toy, known, _ = ppilib.datasets.toy()
    found = [set("ABC"), set("FGM"), set("JKH")]
    test = ppilib.permutation_test(found, known, toy, measures=["recall", "exact"])
    observed, expected = test.summary["observed"], test.summary["p_corrected"]
    check(answer(observed, test.null[observed.index]), expected)


def exercise_3(answer, tests):
    check(answer, tests["gavin2006"].summary.eval("(observed - random_mean) / random_sd"))
