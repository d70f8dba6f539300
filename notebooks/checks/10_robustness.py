import ppilib
from ppilib.batch import check


def exercise_1(answer):
    fewest = next(x for x in range(50) if 8 / (12 + 2 * x) < 0.3)
    check(answer, {"x": fewest, "go_similarity": 0.3 / 0.5})


def exercise_2(answer, runs):
    curves = runs.pivot_table("bh_f", "method", ["edges", "fraction"])
    check(answer, curves["added", 1] / curves["added", 0])


def exercise_3(answer):
    toy, known, _ = ppilib.datasets.toy()

    def gains_from_losing_edges(detector):
        assert list(map(set, detector(toy))) == [set(toy.proteins)], "the toy is one piece"
        trial = ppilib.noise_experiment(detector, known, toy, added=[0.8], removed=[0.6])
        score = trial.groupby("edges")["matching_f"].mean()
        assert score["removed"] > score["added"], "the toy should fall apart as edges go"

    check(answer, gains_from_losing_edges)
