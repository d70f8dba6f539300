import ppilib
from ppilib.batch import check


def exercise_1(answer):
    toy, known, _ = ppilib.datasets.toy()

    def is_gamed(sets):
        scores = ppilib.evaluate(sets, known, toy, "lei2014")
        assert scores["f"] == 1, "F is not 1"
        assert scores["clusters"] == 1, "exactly one set should meet a complex"
        assert scores["clusters_left_out"] >= 2, "at least two sets should meet none"

    check(answer, is_gamed, hint="N, O and S are in no complex.")


def exercise_2(answer, runs):
    on_collins = runs[runs["network"].str.endswith("Collins")]
    paired = on_collins.set_index(["method", "n_clusters", "seed"])["f_all_clusters"].sort_index()
    check(answer, (paired["ABC-IFC"] > paired["Random centres"]).mean())


def exercise_3(answer, network, found):
    start = ppilib.abc_ifc(network, **{**found.parameters, "max_iter": 0})
    check(answer, found.summary()["size"].mean() / start.summary()["size"].mean())
