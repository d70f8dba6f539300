"""The default score of raw pull-downs, and the table that every method gives."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scoring_tables import experiment, hits_of, with_background

import ppilib
from ppilib import InputError, Measurements, score_interactions
from ppilib.scoring import interactions
from ppilib.scoring.blocks import blocks_of

METHODS = list(interactions.METHODS)
simulate = ppilib.datasets.simulate_pulldowns


def row(scores, prey, bait="A"):
    return scores.set_index(["bait", "prey"]).loc[bait, prey]


def test_the_score_is_enrichment_times_the_cosine_of_the_profiles():
    # Unseen counts as half a count, so 7.5 is 15-fold, and log2(1 + 15) is 4.
    measured = experiment(
        {"A": [127.5, 0, 0], "B": [0, 127.5, 0], "own": [7.5, 0, 0], "shared": [7.5, 3.5, 0]},
        "A B control",
    )
    scores = score_interactions(measured)
    assert row(scores, "own")["log2_fold_change"] == pytest.approx(np.log2(15))
    assert row(scores, "own")["score"] == pytest.approx(4)
    assert row(scores, "shared")["profile_similarity"] == pytest.approx(4 / 5)
    assert row(scores, "shared")["score"] == pytest.approx(4 * 4 / 5)
    assert scores["prey"].tolist() == ["A", "own", "shared", "B", "shared"]


def test_a_baits_other_conditions_do_not_count_against_a_partner():
    measured = experiment({"A": [50, 50, 0], "X": [9, 0, 0], "Y": [9, 9, 0]}, "A/on A/off control")
    assert score_interactions(measured)["profile_similarity"].tolist() == pytest.approx([1] * 5)


@pytest.mark.parametrize("replicates", [2, 3, 6])
@pytest.mark.parametrize("counts", [True, False])
def test_a_prey_in_every_run_and_no_control_is_a_hit_even_at_the_limit(counts, replicates):
    samples = "A " * replicates + "control " * replicates
    rows = {"A": [500] * replicates + [0] * replicates, "X": [1] * replicates + [0] * replicates}
    scores = score_interactions(with_background(rows, samples, counts=counts))
    assert hits_of(scores) == {("A", "X")}
    assert row(scores, "X")["log2_fold_change"] == pytest.approx(1, abs=0.2)


def test_absence_from_controls_is_no_hit_where_chance_makes_as_many():
    patterns = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]]
    rows = {f"faint{at}": patterns[at % 6] for at in range(120)} | {"X": [12, 15, 0, 0]}
    scores = score_interactions(with_background(rows, "A A control control"))
    assert hits_of(scores) == {("A", "X")}


@pytest.mark.parametrize("counts", [True, False])
def test_a_rich_pull_down_keeps_its_lead_over_nearly_empty_controls(counts):
    amounts = np.random.default_rng(0).uniform(30, 40, (200, 6)).round()
    amounts[:, :3] *= 16
    amounts[30:, 3:] = 0
    rows = {f"P{at}": values for at, values in enumerate(amounts)}
    scores = score_interactions(experiment(rows, "A A A control control control", counts=counts))
    assert scores["hit"].all()
    assert scores["log2_fold_change"].min() == pytest.approx(4, abs=0.4)
    assert "Much of what was seen is a hit for A" in " ".join(scores.attrs["account"])


def test_twice_the_loading_makes_no_hits():
    measured = with_background({"X": [800, 900, 850, 50, 55, 45]}, "A A A " + "control " * 3)
    loaded = replace(measured, values=measured.values * [2, 2, 2, 1, 1, 1], is_counts=False)
    assert hits_of(score_interactions(loaded)) == {("A", "X")}


def test_one_wild_run_makes_no_hit_and_one_gap_loses_none():
    rows = {"wild": [900, 0, 0, 0, 0, 0], "gap": [900, 0, 800, 30, 28, 33]}
    scores = score_interactions(with_background(rows, "A A A " + "control " * 3, counts=False))
    assert hits_of(scores) == {("A", "gap")}


def test_a_contaminant_that_comes_and_goes_in_the_controls_is_no_hit():
    rows = {"patchy": [20] * 6 + [0] * 24, "X": [20, 20] + [0] * 28}
    scores = score_interactions(with_background(rows, "A A " + "control " * 28))
    assert hits_of(scores) == {("A", "X")}


@pytest.mark.parametrize("replicates", [2, 3, 6])
@pytest.mark.parametrize("counts", [True, False])
def test_false_hits_stay_within_the_fdr(counts, replicates):
    false, found, recalled = 0, 0, []
    # The baits of a table share its controls' accidents, so it takes many tables to see the rate.
    for seed in range(20):
        simulated = simulate(300, seed=seed, replicates=replicates, counts=counts, n_baits=2)
        hits = hits_of(score_interactions(simulated.measurements))
        pairs = simulated.interactions
        clear = pairs[pairs["log2_fold_change"] > 5]
        false += len(hits - set(zip(pairs["bait"], pairs["prey"], strict=True)))
        recalled += [pair in hits for pair in zip(clear["bait"], clear["prey"], strict=True)]
        found += len(hits)
    assert false <= 0.05 * found
    assert np.mean(recalled) > 0.8


@pytest.mark.parametrize("counts", [True, False])
def test_controls_passed_off_as_a_bait_give_nothing(counts):
    measured = simulate(seed=3, n_baits=1, n_controls=6, counts=counts).measurements
    controls = measured.to_frame().iloc[:, 3:]
    rows = dict(zip(controls.index, controls.to_numpy(), strict=True))
    scores = score_interactions(experiment(rows, "A A A " + "control " * 3, counts=counts))
    assert not scores["hit"].any()
    assert "These have no hits: A." in scores.attrs["account"]


@pytest.mark.parametrize("counts", [True, False])
@pytest.mark.parametrize("n_controls", [1, 3])
def test_a_single_run_gives_a_ranking_and_no_fdr(counts, n_controls):
    rows = {"X": [3000] + [0] * n_controls, "Y": [300] + [2] * n_controls}
    scores = score_interactions(
        with_background(rows, "A " + "control " * n_controls, counts=counts)
    )
    assert scores["prey"][:2].tolist() == ["X", "Y"]
    assert ("A", "X") in hits_of(scores) <= {("A", "X"), ("A", "Y")}
    assert scores["fdr"].isna().all()
    assert "but no FDR" in " ".join(scores.attrs["account"])


@pytest.mark.parametrize("method", ["enrichment", "saint"])
@pytest.mark.parametrize("label", ["/{}", "//{}"], ids=["condition", "batch"])
def test_controls_serve_their_own_condition_and_batch(method, label):
    rows = {"X": [40, 44, 0, 0, 0, 40, 44, 41, 39, 45]}
    first, second = label.format("one"), label.format("two")
    samples = f"A{first} " * 2 + f"control{first} " * 3 + f"B{second} " * 2
    measured = with_background(rows, samples + f"control{second} " * 3)
    assert hits_of(score_interactions(measured, method)) == {("A", "X")}


@pytest.mark.parametrize("counts", [True, False])
def test_other_baits_stand_in_and_two_may_share_a_partner(counts):
    rows = {"own": [900, 800] + [0] * 10, "shared": [900, 800, 700, 950] + [0] * 8}
    measured = with_background(rows, "A A B B C C D D E E F F", counts=counts)
    scores = score_interactions(measured)
    assert hits_of(scores) == {("A", "own"), ("A", "shared"), ("B", "shared")}
    assert "other baits stood in" in " ".join(scores.attrs["account"])


def test_no_bait_stands_in_for_itself_in_a_large_screen():
    samples = " ".join(f"B{at // 4}/{at % 2}" for at in range(600))
    measured = experiment({"X": [1] * 600}, samples)
    blocks, baits = blocks_of(measured), measured.design["bait"].to_numpy()
    assert len({block.controls for block in blocks}) == 4  # Two panels for each condition.
    assert not any(block.bait in baits[list(block.controls)] for block in blocks)


def test_relative_abundance_is_per_length_and_over_the_best_hit_for_a_foreign_bait():
    rows = {"A": [90, 110, 0, 0, 0, 0], "X": [20, 30, 40, 40, 0, 0], "Y": [0, 0, 10, 10, 0, 0]}
    measured = experiment(rows, "A A viral viral control control", lengths=[400, 100, 50])
    scores = score_interactions(measured)
    assert row(scores, "X")[["abundance", "relative_abundance"]].tolist() == [25, 1]
    assert row(scores, "Y", "viral")["relative_abundance"] == 0.5
    assert "not seen for viral" in scores.attrs["account"][-1]
    already_per_length = score_interactions(replace(measured, quantity="iBAQ"))
    assert row(already_per_length, "X")["relative_abundance"] == 0.25


@pytest.mark.parametrize("counts", [True, False])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_lists_each_pair_seen_whatever_the_order_of_the_table(method, counts):
    measured = simulate(200, n_baits=3, counts=counts, conditions=True).measurements
    frame = measured.to_frame()
    turned = Measurements.from_frames(
        frame.iloc[::-1, ::-1], measured.design, is_counts=counts, details=measured.details
    )
    scores, again = (
        score_interactions(table, method).sort_values(["bait", "condition", "prey"])
        for table in (measured, turned)
    )
    pd.testing.assert_frame_equal(scores.reset_index(drop=True), again.reset_index(drop=True))
    assert len(scores) == sum(frame.iloc[:, p.runs].any(axis=1).sum() for p in measured.pulldowns)
    assert (scores["score"] >= 0).all()
    assert scores.loc[scores["hit"], "score"].min() > 0
    assert np.isfinite(scores["log2_fold_change"]).all()


def test_the_unit_of_intensities_does_not_matter():
    measured = simulate(200, n_baits=2).measurements
    small = replace(measured, values=measured.values / 2**30)
    scores, again = (score_interactions(m).drop(columns="abundance") for m in (measured, small))
    pd.testing.assert_frame_equal(scores, again)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("counts", [True, False])
@pytest.mark.parametrize("method", METHODS)
def test_a_failed_pull_down_and_an_empty_run_disturb_nothing(method, counts):
    measured = with_background({"X": [900] * 3 + [0] * 5}, "A A A B B " + "control " * 3)
    emptied = measured.values * [1, 1, 0, 0, 0, 1, 1, 1]
    scores = score_interactions(replace(measured, values=emptied, is_counts=counts), method)
    assert set(scores["bait"]) == {"A"}
    assert scores["prey"][0] == "X"
    assert scores["score"].notna().all()


def test_hundreds_of_replicates_do_not_overflow():
    rows = {"X": [5] * 600 + [0] * 600}
    scores = score_interactions(with_background(rows, "A " * 600 + "control " * 600))
    assert hits_of(scores) == {("A", "X")}


@pytest.mark.parametrize(
    ("samples", "request_", "message"),
    [
        ("A A B B", {}, r"no controls, and only 2 baits \(A, B\)"),
        ("A A B B", {"method": "saint"}, "no controls"),
        ("A A control control", {"method": "comppass"}, "compares baits with each other"),
        ("A/x A/x A/y A/y", {"method": "mist"}, "compares baits with each other"),
        ("A A B control", {"method": "limma"}, "must be one of enrichment, saint"),
        ("A A B control", {"top_controls": 2}, "does not take top_controls. It has no options"),
        ("A A B control", {"method": "saint", "top_controls": 0}, "top_controls must be"),
        ("A A B control", {"method": "saint"}, "two or more controls for intensities"),
    ],
)
def test_what_cannot_be_scored_is_refused(samples, request_, message):
    with pytest.raises(InputError, match=message):
        score_interactions(with_background({}, samples, counts=False), **request_)


def test_empty_and_oversized_tables_are_refused(monkeypatch):
    with pytest.raises(InputError, match="No protein was seen"):
        score_interactions(experiment({"X": [0, 3]}, "A control"))
    with pytest.raises(InputError, match="read_measurements"):
        score_interactions(pd.DataFrame())
    monkeypatch.setattr(interactions, "MAX_VALUES", 3)
    with pytest.raises(InputError, match="2 proteins by 2 samples are more than the 3"):
        score_interactions(experiment({"X": [5, 3], "Y": [1, 1]}, "A control"))


def test_the_command_writes_what_the_function_gives_and_spares_its_inputs(command, tmp_path):
    measured = simulate(200, n_baits=2, counts=True).measurements
    table, design, output = (tmp_path / name for name in ("t.tsv", "design.tsv", "scores.tsv"))
    measured.to_frame().to_csv(table, sep="\t")
    measured.design.to_csv(design, sep="\t", index=False)
    words = ["score", table, "--design", design, "--method", "saint", "--top-replicates", 2]
    assert "as SAINTexpress does" in command(*words, "-o", output).stderr
    assert command(*words).stdout == output.read_text()
    expected = score_interactions(measured, "saint", top_replicates=2)
    saved = pd.read_csv(output, sep="\t")
    assert hits_of(saved) == hits_of(expected)
    assert saved["score"].tolist() == pytest.approx(expected["score"].tolist())
    before = design.read_text()
    assert command(*words, "-o", design).exit_code == 1
    assert design.read_text() == before
    assert "ppilib design" in command("score", table).stderr
