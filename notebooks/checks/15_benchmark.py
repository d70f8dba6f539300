import ppilib
from ppilib.batch import check


def exercise_1(answer):
    toy, known, _ = ppilib.datasets.toy()
    pairs = ppilib.match([set("ABCDS"), set("EFGHI"), set("NOS")], known, toy).pairs
    expected = 2 * pairs["omega"].sum() / (3 + 10 + len(known))
    check(answer, expected, hint="Each surplus cluster adds 1 to the count, and nothing to ω.")


def exercise_2(answer):
    table = ppilib.benchmark(["clusterone", "mcode"], {"simulated": ppilib.datasets.simulate()})
    check(answer, table["difference_high"].iloc[1], hint="Read `difference_high` in MCODE's row.")


def exercise_3(answer):
    def finds_them(function):
        assert function([set("ABC"), set("DEF")]) == set(), "these two share nothing"
        assert function([set("ABC"), set("CDE"), set("EFA"), set("CGH")]) == set("ACE")

    check(answer, finds_them)
