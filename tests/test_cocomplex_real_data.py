"""The claims that the docs make for cocomplex."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import gmean

import ppilib
from ppilib import datasets, training
from ppilib.cli import main
from ppilib.detectors.cocomplex.model import SHIPPED
from ppilib.evaluation.benchmark import HUMAN, YEAST, ledger, marks, summarise
from ppilib.evaluation.noise import shuffle_network


@pytest.fixture(scope="module")
def examples(real_data):
    return training.yeast_examples()


@pytest.fixture(scope="module")
def folds(examples):
    return training.cross_fit(examples, datasets.load("cyc2008"))


@pytest.fixture(scope="module")
def human_go(real_data):
    return datasets.load("go_human_2019")


@pytest.fixture(scope="module")
def peer_scores(peers):
    return pd.read_csv(peers / "scores.tsv", sep="\t", index_col="network")


def test_the_marks_are_the_best_peers(peer_scores):
    plain = peer_scores[~peer_scores["method"].str.contains("uses GO")]
    for column, scores in (("best", peer_scores), ("best_without_go", plain)):
        assert marks()[column].to_dict() == scores.groupby("network")["matching_f"].max().to_dict()


@pytest.mark.parametrize(
    ("use_go", "mark", "ratio"), [(True, "best", 1.35), (False, "best_without_go", 1.15)]
)
def test_it_beats_the_best_peers(examples, folds, human_go, peer_scores, use_go, mark, ratio):
    yeast = [e.evidence if use_go else e.evidence.with_go(None) for e in examples[: len(YEAST)]]
    human = ppilib.benchmark("cocomplex", HUMAN, use_go=use_go, human_go=human_go)
    scores = pd.concat(
        [pd.DataFrame(map(folds.evaluate, yeast), YEAST), human.set_index("network")]
    )
    ratios = scores["matching_f"] / marks()[mark]
    assert gmean(ratios) >= ratio and ratios.min() >= 1
    assert (
        scores["composite"].mean()
        >= peer_scores.query("method == 'ClusterONE'")["composite"].mean()
    )


@pytest.fixture(scope="module")
def calibration(examples, folds):
    """Without GO and with it: in each band, the share that matches less the mean confidence."""
    errors = {}
    for use_go in (False, True):
        yeast = [e.evidence if use_go else e.evidence.with_go(None) for e in examples[: len(YEAST)]]
        clusters = pd.concat(map(folds.ledger, yeast)).dropna()
        bands = clusters.groupby(pd.cut(clusters["confidence"], [0.2, 0.6, 0.8, 1]))
        errors[use_go] = [
            np.average(band["matches"] - band["confidence"], weights=band["weight"])
            for _, band in bands
        ]
    return errors


@pytest.mark.parametrize("use_go", [False, True])
def test_confidence_is_not_too_high_in_yeast(calibration, use_go):
    assert min(calibration[use_go]) > -0.1


RUNS_LOW = pytest.mark.xfail(strict=True, reason="what holds paralogues back lowers others too")


@pytest.mark.parametrize("use_go", [False, pytest.param(True, marks=RUNS_LOW)])
def test_confidence_is_not_too_low_in_yeast(calibration, use_go):
    assert max(calibration[use_go]) < 0.1


@pytest.mark.parametrize("name", ["gavin2006", "collins2007", "biogrid_yeast"])
def test_a_shuffled_network_gives_almost_nothing(real_data, name):
    network, go = datasets.load(name), datasets.load("go_yeast_2011")
    real, shuffled = (len(ppilib.cocomplex(n, go=go)) for n in (network, shuffle_network(network)))
    assert shuffled <= 0.02 * real


@pytest.mark.parametrize("n_baits", [10, 30, 100])
def test_small_screens_with_go(folds, n_baits):
    gavin, known, go = map(datasets.load, ("gavin2006", "cyc2008", "go_yeast_2011"))
    ledgers = []
    for seed in range(5):
        screen = training.small_screen(gavin, n_baits, seed=seed)
        peers = [ppilib.clusterone(screen), ppilib.bgca(screen), ppilib.bgca(screen, go=go)]
        ours = folds.ledger(training.gather(screen, go))
        ledgers.append([ours, *(ledger(found, known, screen) for found in peers)])
    scores = [summarise(pd.concat(parts))["matching_f"] for parts in zip(*ledgers, strict=True)]
    assert scores[0] > max(scores[1:])


def test_strings_unfiltered_file(formats):
    network = ppilib.read_network(formats / "string_4932.protein.physical.links.v12.0.txt.gz")
    scores = ppilib.evaluate(ppilib.cocomplex(network), datasets.load("cyc2008"), network)
    assert scores["matching_f"] >= 0.38


@pytest.fixture(scope="module")
def tip49(formats):
    return ppilib.read_network(formats / "saint_tip49_list_spc.txt")


@pytest.mark.parametrize("use_go", [False, True])
def test_the_ruvbl_complexes_come_apart(tip49, human_go, use_go):
    found = ppilib.cocomplex(tip49, go=human_go if use_go else None)
    markers = {
        "INO80": {"ACTR5", "ACTR8", "INO80B", "INO80E", "NFRKB", "YY1"},
        "SRCAP": {"SRCAP", "ACTR6", "ZNHIT1", "VPS72"},
        "R2TP": {"PIH1D1", "RPAP3", "WDR92", "UXT", "PDRG1"},
    }
    for own in markers.values():
        foreign = set().union(*markers.values(), {"EP400", "TRRAP"}) - own
        assert any(
            own | {"RUVBL1", "RUVBL2"} <= members and not members & foreign for members in found
        )
    assert not any(p.startswith("TUB") for members in found for p in members)
    assert sum(len(ribosomal(members)) >= 3 for members in found) <= 2


def ribosomal(members):
    return [p for p in members if p.upper().startswith(("RPL", "RPS"))]


def test_gordons_lists_are_complexes_only_where_go_corroborates_them(real_data, human_go):
    network = ppilib.read_network(real_data / "gordon2020.tsv", min_score=0)  # All published hits.
    assert len(ppilib.cocomplex(network)) == 0
    found = ppilib.cocomplex(network, go=human_go)
    for members in (
        {"POLA1", "POLA2", "PRIM1", "PRIM2"},
        {"SRP19", "SRP54", "SRP72"},
        {"NUP54", "NUP58", "NUP62"},
        {"CUL2", "ELOB", "ELOC", "RBX1", "ZYG11B"},
    ):
        assert any(members <= complex_ and len(complex_) <= 10 for complex_ in found)


def test_go_does_not_dilute_the_top_band_in_bioplex(human_go):
    network, known = datasets.load("bioplex3_293t"), datasets.load("corum_human")

    def matching(go):
        top = ppilib.cocomplex(network, go=go, min_confidence=0.75)
        return ppilib.evaluate(top, known, network)["precision"]

    assert matching(human_go) >= matching(None)


def from_raw(measured):
    return ppilib.read_network(ppilib.score_interactions(measured))


@pytest.mark.parametrize("name", ["chahp_proteinGroups.txt", "chahp_combined_protein.tsv"])
def test_chahp_and_nurd_from_two_baits(real_data, name):
    table = real_data / name
    found = ppilib.cocomplex(from_raw(ppilib.read_measurements(table, ppilib.draft_design(table))))
    chahp, nurd = found
    assert {"Adnp", "Chd4", "Cbx3"} <= chahp and len(chahp) <= 12
    assert {"Chd4", "Mbd3", "Mta1", "Mta2", "Gatad2a", "Hdac1"} <= nurd
    assert not ribosomal(chahp | nurd)


def test_raw_counts_give_better_complexes_than_saints_list(tip49):
    known = [members for members in datasets.load("corum_human") if members & set(tip49.baits)]
    raw, listed = (
        ppilib.evaluate(ppilib.cocomplex(network), known, network)["matching_f"]
        for network in (from_raw(datasets.load("tip49")), tip49)
    )
    assert raw > 1.1 * listed


def test_one_command_rebuilds_the_shipped_model(real_data, tmp_path):
    result = CliRunner().invoke(main, ["train", "--output", str(tmp_path / "model.json")])
    assert result.exit_code == 0
    rebuilt, shipped = (json.loads(path.read_text()) for path in (tmp_path / "model.json", SHIPPED))
    assert rebuilt["numbers"] == shipped["numbers"]
    for name, scorer in shipped["scorers"].items():
        for ours, theirs in zip(rebuilt["scorers"][name]["layers"], scorer["layers"], strict=True):
            assert np.array(ours) == pytest.approx(np.array(theirs), rel=1e-3, abs=1e-4)
