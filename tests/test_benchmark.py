"""The benchmark, its intervals, its picture and its command."""

import sys
import time
from functools import partial

import numba
import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib import InputError, Network, benchmark, datasets
from ppilib.evaluation import fitted
from ppilib.evaluation.intervals import CrossFitted, difference, ledger, summarise

CHAIN = Network.from_pairs(list("ABCDEFGHIJKLM"), list("BCDEFGHIJKLMN"))
KNOWN = [set("ABCD"), set("EFG"), set("HI")]


@pytest.fixture(scope="module")
def experiment():
    return datasets.simulate(300)


def test_the_restricted_protocol_cuts_clusters_to_the_reference():
    found = [set("ABCDJK"), set("ABCD"), set("LMN"), set("EFHN")]
    # Strict: ABCD matches at 1 and EFHN at 1/3, among 4 + 2. Restricted: ABCD and EFH, of 2 + 2.
    strict, restricted = 2 * (1 + 1 / 3) / 6, 2 * (1 + 4 / 9) / 4
    scores = ppilib.evaluate(found, KNOWN, CHAIN, "restricted")
    assert scores[["matching_f", "clusters"]].tolist() == pytest.approx([restricted, 2])
    row = benchmark({"given": found}, {"chain": (CHAIN, KNOWN)}).iloc[0]
    assert [row.matching_f, row.restricted_matching_f] == pytest.approx([strict, restricted])


def test_clusters_from_a_file_score_as_their_detector_does(experiment, tmp_path):
    found = ppilib.mcl(experiment.network)
    ppilib.write_complexes(found, tmp_path / "found.txt")
    methods = {"run": "mcl", "sets": {"a": list(found)}, "file": {"a": tmp_path / "found.txt"}}
    table = benchmark(methods, {"a": experiment, "b": experiment}).set_index(["network", "method"])
    expected = ppilib.evaluate(found, experiment.complexes, experiment.network)
    for label in methods:
        row = table.loc["a", label]
        assert row[expected.index].tolist() == pytest.approx(expected.tolist())
        assert row["low"] < row["matching_f"] < row["high"]
        assert row[["difference", "difference_low", "difference_high"]].tolist() == [0, 0, 0]
    assert table.loc["a", "seconds"].notna().tolist() == [True, False, False]
    assert "No clusters" in table.loc[("b", "file"), "note"]


def test_a_detector_that_fails_costs_only_its_own_row():
    methods = {
        "broken": lambda network: 1 / 0,
        "quits": lambda network: sys.exit(3),
        "bgca": "bgca",
        "other names": [{"x", "y", "z"}],
        "sound": lambda network: KNOWN,
    }
    table = benchmark(methods, {"chain": (CHAIN, KNOWN)})
    notes = ["ZeroDivisionError", "SystemExit", "know the baits", "not in the network", ""]
    assert all(words in note for words, note in zip(notes, table["note"], strict=True))
    assert table["matching_f"].fillna(-1).tolist() == [-1, -1, -1, -1, 1]
    assert table["difference"].isna().all()  # The baseline is the first, which has no score.


def test_compilation_is_left_out_of_the_seconds():
    spent = []

    def compiles(network):
        start = time.perf_counter()
        numba.njit(lambda: 1)()
        spent.append(time.perf_counter() - start)
        return KNOWN

    assert 0 < benchmark(compiles, {"chain": (CHAIN, KNOWN)})["seconds"][0] < spent[0]


def test_pairing_finds_a_small_steady_lead_that_separate_intervals_hide():
    known = [[f"{i}-{j}" for j in range(10)] for i in range(60)]
    network = Network.from_pairs(*zip(*((c[0], p) for c in known for p in c[1:]), strict=True))
    ahead, behind = (ledger([c[:size] for c in known[:30]], known, network) for size in (10, 9))
    assert summarise(ahead)["low"] < summarise(behind)["high"]
    lead = difference(ahead, behind)
    assert lead["difference"] == pytest.approx(2 * 3 / 90)
    assert 0.05 < lead["difference_low"] < lead["difference"] < lead["difference_high"] < 0.08


def test_the_paired_interval_covers_the_true_difference():
    """Two methods are equally good: both find easy complexes, and each has its own luck."""
    random, covered = np.random.default_rng(0), 0
    for _ in range(200):
        ease = random.random(80)
        hits = random.random((2, 80)) < ease
        a, b = (pd.DataFrame({"omega": h, "count": 1 + h, "subject": range(80)}) for h in hits)
        interval = difference(a, b)
        covered += interval["difference_low"] <= 0 <= interval["difference_high"]
    assert 180 <= covered <= 198


def test_cross_fitted_clusters_meet_only_their_own_fold():
    rows = [(set("ABC"), 0, 1), (set("EFG"), 0, 1), (set("LMN"), 1, 0.5)]
    clusters = pd.DataFrame(rows, columns=["members", "fold", "weight"])
    folds = CrossFitted(clusters, dict.fromkeys("ABCD", 0) | dict.fromkeys("EFGHI", 1))
    row = benchmark({"folds": folds}, {"chain": (CHAIN, KNOWN)}).iloc[0]
    assert [row.matching_f, row.restricted_matching_f] == pytest.approx([1.5 / 4.5, 1.5 / 4])


def test_names_meet_through_go(experiment):
    network, known, go = experiment
    lower = [{name.lower() for name in members if name in network.index} for members in known]
    table = benchmark({"lower": lower}, {"own": (network, lower, go)})
    assert table["matching_f"].tolist() == [1]


@pytest.mark.parametrize(
    "methods, panel, options, words",
    [
        ("mcl", ["gavin"], {}, "must be one of gavin2006"),
        ("mcl", {"a": CHAIN}, {}, r"\(network, known\)"),
        ("mcl", {"a": (CHAIN, [{"x", "y", "z"}])}, {}, "share only 0 names"),
        ("mcl", {"a": (CHAIN, KNOWN, "go.gaf")}, {}, "read_go"),
        ("mcl", ["dip"], {"baseline": "mcode"}, "baseline must be one of mcl"),
        ([], ["dip"], {}, "at least one"),
        (["mcl", KNOWN], ["dip"], {}, "need a label"),
        ({"mine": KNOWN}, ["dip", "opencell"], {}, "by network"),
        ({"mine": {"DIP": KNOWN}}, ["dip"], {}, "by network"),
    ],
)
def test_refusals_come_before_any_run(methods, panel, options, words):
    with pytest.raises(InputError, match=words):
        benchmark(methods, panel, **options)


def test_the_note_on_fitting_follows_the_data_and_not_the_label(real_data, experiment):
    gavin, file = datasets.load("gavin2006"), datasets.fetch("cyc2008.txt")
    panel = {
        "mine": (gavin, datasets.load("cyc2008")),
        "older": (gavin, datasets.load("mips")),
        "gavin2006": experiment,
        "human": (datasets.load("opencell"), datasets.load("corum_human")),
    }
    table = benchmark({"anything": partial(ppilib.bgca, cut=0.4), "bgca": "mcode"}, panel)
    assert table["fitted"].tolist() == [True, False, True] + [False] * 5
    assert table["note"][0] == "fitted to this reference" and "CYC2008" in table["note"][2]
    lists = (ppilib.read_complexes(file, identifiers=kind) for kind in ("systematic", "symbol"))
    names = {name for known in lists for members in known for name in members}
    assert set(map(fitted.checksum, names)) == fitted._fitted_proteins()


def test_the_plot_shows_each_score_and_its_interval(experiment):
    panel = {"screen": experiment, "$x_$": (CHAIN, KNOWN)}
    table = benchmark(["mcode", "bgca"], panel).assign(fitted=[False, True] * 2)
    figure = ppilib.plots.benchmark_plot(table)
    figure.canvas.draw()
    screen, chain = figure.axes
    points = [line for line in screen.lines if line.get_marker() == "o"]
    assert [point.get_xdata()[0] for point in points] == table["matching_f"][:2].tolist()
    assert [point.get_mfc() == "white" for point in points] == [False, True]
    bars = [bar.get_segments()[0][:, 0].tolist() for bar in screen.collections]
    assert bars == table[["low", "high"]][:2].to_numpy().tolist()
    assert [text.get_text() for text in chain.texts] == ["no result"]


@pytest.fixture
def files(experiment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiment.network.to_frame().to_csv("pairs.tsv", sep="\t", index=False)
    ppilib.write_complexes(experiment.complexes, "known.txt")
    return "--network", "pairs.tsv", "--reference", "known.txt"


def test_the_command_on_own_data(command, files, experiment, tmp_path):
    words = "mcl -p mcl inflation 3 --clusters truth known.txt --baseline truth"
    done = command("benchmark", *words.split(), *files, "-o", "all.tsv", "--plot", "all.svg")
    table = pd.read_csv("all.tsv", sep="\t", index_col="method")
    network = ppilib.read_network("pairs.tsv")
    expected = ppilib.evaluate(ppilib.mcl(network, inflation=3), experiment.complexes, network)
    assert table.loc["mcl", "matching_f"] == pytest.approx(expected["matching_f"])
    assert table.loc["mcl", "difference_high"] < 0 == table.loc["truth", "difference"]
    assert f"pairs.tsv\tmcl\t{expected['matching_f']:.3f}".rstrip("0") in done.stdout
    assert "names are not in the network" in table.loc["truth", "note"]
    assert "<svg" in (tmp_path / "all.svg").read_text()


@pytest.mark.parametrize(
    "words, message",
    [
        ("mcl -o pairs.tsv", "pairs.tsv"),
        ("mcl --plot a.doc", "--plot must be"),
        ("mcl -p mcode fluff yes", "METHOD of -p"),
        ("mcl -p mcl inflaton 3", "No method gave a result"),
        ("mcl --panel dip", "--panel"),
        ("mcl --clusters mcl known.txt", "same name"),
    ],
)
def test_the_command_refuses(command, files, words, message):
    done = command("benchmark", *words.split(), *files)
    assert done.exit_code == 1 and message in done.stderr
