import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib import InputError, Measurements, compare_complexes, compare_conditions, compare_networks
from ppilib.comparison.result import pooled
from ppilib.datasets import simulate, simulate_pulldowns
from ppilib.locations import bundled

EXAMPLE = bundled("data") / "example"
PARTNERS = list("ABCDEF")


def experiment(drug=None, *, bait="BAIT", replicates=3, controls=3, partners=PARTNERS):
    """A bait with six partners over a background. `drug` multiplies proteins under the drug."""
    random = np.random.default_rng(0)
    design = pd.DataFrame(
        [(bait, False, condition) for condition in ["drug", "vehicle"] for _ in range(replicates)]
        + [("beads", True, "")] * controls,
        columns=["bait", "control", "condition"],
    )
    design["sample"] = [f"s{number}" for number in design.index]
    values = pd.DataFrame(
        np.outer(2 ** random.normal(22, 1.5, 200), np.ones(len(design))),
        [f"background{number}" for number in range(200)],
        design["sample"],
    )
    for protein in ["BAIT", *partners]:
        values.loc[protein] = np.where(design["control"], 0, 2.0**27)
    for protein, factor in (drug or {}).items():
        values.loc[protein, (design["condition"] == "drug").to_numpy()] *= factor
    values *= 2 ** random.normal(0, 0.15, values.shape)
    return Measurements.from_frames(values, design, is_counts=False)


def called(measured, first="drug", second="vehicle"):
    changes = compare_conditions(measured, first, second)
    return changes[changes["change"] != ""].set_index("prey")["change"].to_dict()


def test_a_change_is_first_over_second_and_relative_to_the_bait():
    measured = experiment(dict.fromkeys(["BAIT", *PARTNERS], 4) | {"A": 32, "B": 1})
    changes = compare_conditions(measured, "drug", "vehicle").set_index("prey")
    assert sorted(changes.index) == PARTNERS
    assert changes["log2_fold_change"][PARTNERS].tolist() == pytest.approx(
        [3, -2, 0, 0, 0, 0], abs=0.4
    )
    assert called(measured) == {"A": "gained", "B": "lost"}
    assert called(measured, "VEHICLE", "drug") == {"A": "lost", "B": "gained"}


@pytest.mark.parametrize("controls", [3, 0])
def test_more_bait_alone_is_no_change(controls):
    more = dict.fromkeys(["BAIT", *PARTNERS], 8)
    assert called(experiment(more, controls=controls)) == {}
    assert called(experiment(more | {"A": 128}, controls=controls)) == {"A": "gained"}


@pytest.mark.parametrize("replicates", [2, 3])
def test_a_partner_that_vanishes_is_lost(replicates):
    assert called(experiment({"A": 0}, replicates=replicates)) == {"A": "lost"}


def test_a_crowd_of_partners_must_move_against_bait_and_background():
    crowd = [f"P{number}" for number in range(60)]
    assert called(experiment({"BAIT": 4, "P0": 8}, partners=crowd)) == {"P0": "gained"}
    lost = called(experiment(dict.fromkeys(crowd, 1 / 8), partners=crowd))
    assert lost == dict.fromkeys(crowd, "lost")


def test_a_foreign_bait_is_measured_by_its_partners():
    measured = experiment(dict.fromkeys(["BAIT", *PARTNERS], 4) | {"A": 32}, bait="nsp7")
    assert called(measured) == {"A": "gained"}


def test_conditions_that_were_run_in_different_batches_are_pointed_out():
    measured = experiment()
    for batches, is_confounded in ("111222121", True), ("121212121", False):
        design = measured.design.assign(batch=list(batches))
        batched = Measurements.from_frames(measured.to_frame(), design, is_counts=False)
        account = compare_conditions(batched, "drug", "vehicle").attrs["account"]
        assert ("No batch holds both conditions of BAIT" in " ".join(account)) == is_confounded


def test_one_replicate_gives_fold_changes_and_no_test():
    changes = compare_conditions(experiment({"A": 16}, replicates=1), "drug", "vehicle")
    assert changes["fdr"].isna().all() and (changes["change"] == "").all()
    assert changes.loc[0, "prey"] == "A"


@pytest.mark.parametrize(
    ("drug", "verdict", "lost"),
    [
        ({}, "unchanged", ""),
        (dict.fromkeys("ABCDEF", 1 / 16), "lost", "ABCDEF"),
        (dict.fromkeys("ABCDEF", 16), "gained", ""),
        (dict.fromkeys("ABCD", 1 / 16), "changed", "ABCD"),
        ({"A": 0}, "changed", "A"),
    ],
)
def test_the_verdict_on_a_complex(drug, verdict, lost):
    known = [{"BAIT", *PARTNERS, "UNSEEN"}, {"background1", "background2", "A"}]
    table = compare_complexes(experiment(drug), "drug", "vehicle", complexes=known).complexes
    assert table[["verdict", "lost", "not_measured"]].to_numpy().tolist() == [
        [verdict, tuple(lost), ("UNSEEN",)]
    ]


def test_a_bait_that_was_run_in_one_condition_is_not_measured():
    truth = simulate_pulldowns(n_baits=4, conditions=True, n_changed=0)
    design = truth.measurements.design
    absent = (design["bait"] == design["bait"][0]) & (design["condition"] == "drug")
    measured = truth.measurements.select(design["sample"][~absent])
    table = compare_complexes(measured, "drug", "vehicle", complexes=truth.complexes).complexes
    assert set(table["verdict"][table["bait"] == design["bait"][0]]) == {"not measured"}


@pytest.mark.parametrize(
    ("drug", "conditions", "message"),
    [
        ({}, ("drug", "dmso"), "Choose from drug, vehicle"),
        ({}, ("drug", "Drug"), "two different"),
        ({"BAIT": 0}, ("drug", "vehicle"), "No bait came down under both"),
    ],
)
def test_conditions_that_cannot_be_compared(drug, conditions, message):
    with pytest.raises(InputError, match=message):
        compare_conditions(experiment(drug), *conditions)


@pytest.mark.parametrize("options", [{}, {"counts": True}, {"control_depth": 0.05}], ids=str)
def test_simulated_changes_are_found_within_the_fdr(options):
    right = wrong = planted = 0
    for seed in range(6):
        truth = simulate_pulldowns(seed=seed, conditions=True, **options)
        changes = compare_conditions(truth.measurements, "drug", "vehicle").query("change != ''")
        signs = changes.merge(truth.changes, "left", ["bait", "prey"]).filter(like="log2")
        agree = signs.prod(axis=1, skipna=False) > 0
        right, wrong = right + agree.sum(), wrong + (~agree).sum()
        planted += len(truth.changes)
    assert right > planted / 2 and wrong <= 0.05 * (right + wrong)


def test_nfe2l2_leads_the_gains_of_mafg_and_halves_of_a_condition_agree(real_data):
    measured = ppilib.datasets.load("mafg")
    changes = compare_conditions(measured, "CDDOme", "DMSO")
    assert (
        changes.groupby("bait")[["prey", "change"]].first().to_numpy().tolist()
        == [["NFE2L2", "gained"]] * 2
    )
    design = measured.design.query("condition == 'DMSO'").assign(bait="MAFG")
    design.loc[~design["control"], "condition"] = list("aaabbb")
    halves = Measurements.from_frames(
        measured.to_frame()[design["sample"]], design, is_counts=False
    )
    assert called(halves, "a", "b") == {}


def test_versions_of_one_complex_are_united():
    assert pooled(["ABCD", "XYZ"], ["PQR", "ABCE"]) == [
        (set("ABCDE"), True, True),
        (set("XYZ"), True, False),
        (set("PQR"), False, True),
    ]


@pytest.mark.parametrize("at_once", [500, 10])
def test_the_verdicts_on_two_networks(at_once, monkeypatch):
    monkeypatch.setattr("ppilib.comparison.networks.MEMBERS_AT_ONCE", at_once)
    groups = [[f"{letter}{number}" for number in range(7)] for letter in "ABCDEFGHIJKLMNOPQRST"]
    first = nx.Graph([pair for group in groups for pair in itertools.combinations(group, 2)])
    second = first.copy()
    first.remove_edges_from(itertools.combinations(groups[0], 2))
    second.remove_edges_from(itertools.combinations(groups[1], 2))
    first.remove_edges_from(list(first.edges("C0")))
    first.remove_nodes_from(groups[3][:5])
    first.remove_node("E0")
    second.remove_edges_from(list(second.edges)[::10])
    table = compare_networks(first, second, complexes=groups).complexes
    table.index = [members[0][0] for members in table["members"]]
    assert table["verdict"][table["verdict"] != "unchanged"].to_dict() == {
        "A": "lost",
        "B": "gained",
        "C": "changed",
        "D": "not measured",
    }
    assert (table["lost"]["C"], table["lost"]["E"], table["not_measured"]["E"]) == (
        ("C0",),
        (),
        ("E0",),
    )


def test_a_complex_whose_bait_was_not_tagged_is_not_measured():
    pairs = pd.DataFrame(
        [(f"{letter}0", f"{letter}{prey}") for letter in "ABCDEFGH" for prey in range(1, 9)],
        columns=["bait", "prey"],
    )
    sticky = pd.DataFrame({"bait": "H0", "prey": [f"A{number}" for number in range(9)]})
    networks = map(ppilib.Network.from_purifications, [pd.concat([pairs[8:], sticky]), pairs])
    known = [{f"{letter}{number}" for number in range(9)} for letter in "ABCDEFGH"]
    assert compare_networks(*networks, complexes=known).tally() == "7 unchanged, 1 not measured"


def test_two_screens_of_the_same_complexes_show_no_change():
    comparison = compare_networks(simulate().network, simulate(screen=1).network)
    assert set(comparison.complexes["verdict"]) <= {"unchanged", "not measured"}
    assert (comparison.complexes["found_in"] != "both").any()  # The detector's lists do differ.


def test_networks_with_other_kinds_of_names_are_refused():
    with pytest.raises(InputError, match="share no protein"):
        compare_networks(nx.complete_graph("ABC"), nx.complete_graph("XYZ"), complexes=[])


def test_the_command_compares_the_examples_conditions(command, tmp_path):
    table = EXAMPLE / "quantities.tsv", "--design", EXAMPLE / "design.tsv"
    files = [tmp_path / name for name in ("partners.tsv", "complexes.csv", "report.html")]
    outputs = "-o", files[0], "--complexes-output", files[1], "--report", files[2]
    assert command("compare", *table, "--conditions", "drug", "vehicle", *outputs).exit_code == 0
    truth = simulate_pulldowns(conditions=True).changes
    found = pd.read_csv(files[0], sep="\t").dropna(subset="change")
    assert len(found.merge(truth, on=["bait", "prey"])) == len(found) > len(truth) / 2
    assert {"lost", "changed", "unchanged"} <= set(pd.read_csv(files[1])["verdict"])
    assert found["prey"].iloc[0] in files[2].read_text()
    assert "--conditions A B" in command("compare", *table).stderr


def test_the_command_compares_two_networks(command):
    network, known = EXAMPLE / "pulldowns.tsv", EXAMPLE / "complexes.txt"
    lines = command("compare", network, network, "--reference", known).stdout.splitlines()
    assert {line.split("\t")[1] for line in lines} == {"verdict", "unchanged", "not measured"}
