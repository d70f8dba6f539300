"""SAINT, CompPASS, MiST and the moderated test, by hand and against the programs' own output."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scoring_tables import experiment, hits_of, with_background

import ppilib
from ppilib import score_interactions
from ppilib._numerics.statistics import false_discovery_rates, moderated_test


def of_prey(scores, prey):
    return scores[scores["prey"] == prey].set_index("bait")


def test_comppass_by_hand():
    # X has the means 6, 0 and 0, so mean = 2 and sd = √12. Y has 4, 4 and 1: 3 and √3.
    measured = experiment({"X": [4, 8, 0, 0, 0, 0], "Y": [4, 4, 8, 0, 1, 1]}, "A A B B C C")
    scores = score_interactions(measured, "comppass")
    raw = np.sqrt([6 * (3 * 12**0.5 / 2) ** 2, 4 / 3, 4 * 3**0.5 / 3, 1 / 3])
    assert scores["score"].tolist() == pytest.approx(raw / np.quantile(raw, 0.98))
    assert of_prey(scores, "X")["z"].item() == pytest.approx(4 / 12**0.5)
    assert hits_of(scores) == {("A", "X")}


@pytest.mark.parametrize(("rescale", "specificity"), [(False, 2 / 3), (True, 1 / 10)])
def test_mist_by_hand_with_a_single_run_first(rescale, specificity):
    # Per length, X makes up a quarter of B's run, and half of each of A's.
    measured = experiment({"X": [2, 4, 6], "Y": [3, 2, 3]}, "B A A", lengths=[200, 100])
    x = of_prey(score_interactions(measured, "mist", rescale=rescale), "X")
    assert x["reproducibility"].tolist() == pytest.approx([0, 1])
    assert x.loc["A", "score"] == pytest.approx(0.30853 + 0.00596 / 2 + 0.68551 * specificity)


def test_saint_takes_counts_beyond_16_bits():
    measured = with_background({"X": [65_536, 65_537, 1, 0]}, "A A control control")
    assert hits_of(score_interactions(measured, "saint")) == {("A", "X")}


def test_saint_makes_no_hit_of_the_best_of_nothing():
    scores = score_interactions(with_background({}, "A A control control"), "saint")
    assert scores["fdr"].min() == 0
    assert not scores["hit"].any()


@pytest.fixture(scope="module")
def screens(real_data, peers):
    asd8 = [peers / "scoring" / "asd8" / f"{name}.dat.gz" for name in ("inter", "bait", "prey")]
    return {
        "tip49": ppilib.datasets.load("tip49"),
        "asd8": ppilib.read_measurements(*asd8[:2], preys=asd8[2]),
    }


def stored(peers, name):
    return pd.read_csv(peers / "scoring" / name, sep="\t", keep_default_na=False)


def beside(scores, theirs):
    both = scores.merge(theirs, left_on=["bait", "prey"], right_on=["Bait", "Prey"])
    assert len(both) == len(scores)
    return both


@pytest.mark.parametrize(
    ("file", "options", "fdr_within"),
    [
        ("asd8/saint_spc.txt.gz", {}, 1e-9),
        ("tip49/saint_spc.txt.gz", {}, 1e-9),
        ("tip49/saint_spc_L4_R2.txt.gz", {"top_controls": 4, "top_replicates": 2}, 1e-9),
        ("tip49/saint_int.txt.gz", {}, 0.0201),
    ],
)
def test_saint_gives_the_programs_numbers_and_calls(screens, peers, file, options, fdr_within):
    measured = replace(screens[file.split("/")[0]], is_counts="spc" in file)
    both = beside(score_interactions(measured, "saint", **options), stored(peers, file))
    assert np.abs(both["score"] - both["AvgP"]).max() <= 0.005
    assert np.abs(both["fdr"] - both["BFDR"]).max() <= fdr_within
    assert (both["hit"] == (both["BFDR"] <= 0.05)).all()


@pytest.mark.parametrize(
    ("method", "options", "file", "columns", "within"),
    [
        ("comppass", {}, "comppass", {"score": "WD", "z": "Z", "entropy": "Entropy"}, 1e-11),
        ("mist", {}, "mist_r", {"score": "MIST", "share": "Abundance"}, 1e-10),
        ("mist", {"rescale": False}, "mist_python", {"score": "MiST score"}, 5e-6),
    ],
)
def test_the_others_give_the_programs_numbers(
    screens, peers, method, options, file, columns, within
):
    scores = score_interactions(screens["asd8"], method, **options)
    both = beside(scores, stored(peers, f"asd8/{file}.tsv.gz"))
    for ours, theirs in columns.items():
        assert np.abs(both[ours] - both[theirs]).max() <= within


def test_the_moderated_test_gives_limmas_numbers(screens, peers):
    measured, limma = screens["asd8"], stored(peers, "asd8/limma.tsv.gz")
    for pulldown in measured.pulldowns:
        theirs = limma[limma["group"] == pulldown.bait]
        logs = np.log2(measured.to_frame().loc[theirs["prey"]].to_numpy() + 1)
        result = moderated_test(logs[:, pulldown.runs], logs[:, pulldown.controls])
        ours = np.c_[result.difference, result.t, result.p, false_discovery_rates(result.p)]
        assert np.abs(ours - theirs[["logFC", "t", "p", "q"]].to_numpy()).max() < 1e-10


@pytest.mark.parametrize("name", ["chahp", "mafg", "hippo"])
def test_no_real_prey_of_every_run_and_no_control_is_lost(real_data, name):
    measured = ppilib.datasets.load(name)
    hits = score_interactions(measured).query("hit").groupby(["bait", "condition"])["prey"].agg(set)
    for pulldown in measured.pulldowns:
        in_every_run = measured.values[:, pulldown.runs].all(axis=1)
        in_a_control = measured.values[:, pulldown.controls].any(axis=1)
        preys = set(measured.index[in_every_run & ~in_a_control])
        assert preys <= hits[pulldown.bait, pulldown.condition]


@pytest.mark.parametrize(
    ("name", "runs", "spectra"), [("bioplex27", 54, 208531), ("bioplex65", 65, 206136)]
)
def test_the_r_packages_examples_are_read_whole(real_data, name, runs, spectra):
    measured = ppilib.datasets.load(name)
    assert (len(measured.design), measured.values.sum()) == (runs, spectra)
