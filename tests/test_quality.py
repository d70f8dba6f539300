import numpy as np
import pandas as pd
import pytest

from ppilib import Measurements, check_experiment
from ppilib.datasets import simulate_pulldowns


@pytest.fixture(scope="module", params=[False, True], ids=["intensities", "counts"])
def measured(request):
    return simulate_pulldowns(seed=2, n_baits=4, counts=request.param).measurements


def checked(measured, values):
    changed = Measurements.from_frames(values, measured.design, is_counts=measured.is_counts)
    checks = check_experiment(changed)
    return checks.findings, checks.samples["sample"][checks.samples["flagged"]].tolist()


def test_a_sound_experiment_has_no_findings(measured):
    checks = check_experiment(measured)
    assert checks.findings == ()
    assert checks.samples["proteins"].tolist() == (measured.to_frame() > 0).sum().tolist()
    assert (checks.samples["agreement"] > 0.6).all() and (checks.baits["seen_in"] == 3).all()


def test_a_baits_recovery_is_worked_out_by_hand():
    values = pd.DataFrame({"a": [40, 50], "b": [24, 5], "mock": [2, 9]}, ["YY1", "INO80"])
    design = pd.DataFrame({"sample": list(values), "bait": "YY1", "control": [0, 0, 1]})
    baits = check_experiment(Measurements.from_frames(values, design, is_counts=True)).baits
    assert baits.loc[0, ["seen_in", "rank", "log2_enrichment"]].tolist() == [2, 1.5, 4]


def test_a_bait_that_is_absent_from_its_run(measured):
    values, (sample, bait) = measured.to_frame(), measured.design.loc[1, ["sample", "bait"]]
    values.loc[bait, sample] = 0
    finding = f"The bait {bait} is absent from its own run: {sample}."
    assert checked(measured, values) == ((finding,), [sample])


@pytest.mark.parametrize("other", [7, 13], ids=["another bait", "a control"])
def test_swapped_samples(measured, other):
    one, other = measured.design["sample"][[0, other]]
    values = measured.to_frame().rename(columns={one: other, other: one})
    (finding,), flagged = checked(measured, values)
    assert "may have been swapped" in finding
    assert sorted(flagged) == sorted([one, other])


def test_a_pull_down_that_is_labelled_a_control(measured):
    values = measured.to_frame()
    values["control_1"] = values.iloc[:, 0]
    findings, flagged = checked(measured, values)
    assert "is plentiful in control_1, unlike in the other controls" in findings[0]
    assert flagged == ["control_1"]


@pytest.mark.parametrize("fault", ["shuffled", "thin", "empty"])
def test_a_replicate_unlike_its_fellows(measured, fault):
    values = measured.to_frame()
    run = values["control_2"].to_numpy()
    values["control_2"] = {
        "shuffled": np.where(
            values.index.isin(measured.design["bait"]), 0, np.random.default_rng(0).permutation(run)
        ),
        "thin": run * (run > np.quantile(run, 0.9)),
        "empty": 0,
    }[fault]
    (finding,), flagged = checked(measured, values)
    assert finding.startswith("control_2") and flagged == ["control_2"]


def test_runs_of_one_bait_that_were_swapped_between_conditions():
    measured = simulate_pulldowns(n_baits=1, conditions=True).measurements
    values = measured.to_frame()
    values.loc[values.index[-60:], values.columns.str.contains("drug")] *= 30
    one, other = values.columns[[0, 6]]
    assert checked(measured, values)[0] == ()
    (finding,), _ = checked(measured, values.rename(columns={one: other, other: one}))
    assert "more like the runs of the other's condition" in finding
