import ppilib
from ppilib.batch import check

TOY, KNOWN, _ = ppilib.datasets.toy()


def exercise_1(answer):
    check(answer, max(x for x in range(100) if 4**2 / (4 * (4 + x)) >= 0.25))


def exercise_2(answer):
    check(answer, ppilib.evaluate(map(set, ["ABC", "ABCDE", "JKLMS"]), KNOWN, TOY)["matching_f"])


def exercise_3(answer):
    def fools_bh(clusters):
        bh_f = ppilib.evaluate(clusters, KNOWN, TOY, "cai2013")["bh_f"]
        matching_f = ppilib.evaluate(clusters, KNOWN, TOY)["matching_f"]
        assert bh_f >= 0.9, f"BH F is only {bh_f:.2f}"
        assert matching_f < 0.15, f"matching F is {matching_f:.2f}"

    check(answer, fools_bh)
