import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib.cli import options
from ppilib.locations import bundled

TRIANGLES = "A\tB\t0.9\nA\tC\t0.9\nB\tC\t0.9\nD\tE\t0.5\nD\tF\t0.5\nE\tF\t0.5\n"
EXAMPLE = bundled("data") / "example"
GO = ("--ontology", EXAMPLE / "ontology.obo", "--annotations", EXAMPLE / "annotations.gaf")
MCL = ("detect", "pairs.tsv", "--method", "mcl")


@pytest.fixture(autouse=True)
def lab_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("pairs.tsv").write_text(TRIANGLES)
    Path("known.txt").write_text("A\tB\tC\tD\n")


def contents():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def test_detect_writes_every_output(command):
    outputs = ("-o", "out.txt", "-o", "out.csv", "--report", "out.html")
    result = command(*MCL, "-p", "inflation", "3", "--reference", "known.txt", *outputs)
    assert result.exit_code == 0, result.output
    assert "6 rows" in result.stderr
    assert "2 complexes of 6 proteins: 1 known, 0 extended, 1 new" in result.stderr
    assert Path("out.txt").read_text() == "A\tB\tC\nD\tE\tF\n"
    assert pd.read_csv("out.csv")["status"].tolist() == ["known"] * 3 + ["new"] * 3
    record = json.loads(Path("out.csv.json").read_text())
    assert (record["method"], record["parameters"]["inflation"]) == ("mcl", 3)
    assert [file["file"] for file in record["inputs"]] == ["pairs.tsv", "known.txt"]
    assert record["inputs"][1]["sha256"] in Path("out.html").read_text()
    assert len(contents()) == 7


def test_without_outputs_only_the_table_is_on_stdout(command):
    result = command(*MCL, "--min-score", "0.6")
    assert [line.split("\t")[:2] for line in result.stdout.splitlines()] == [
        ["complex", "protein"],
        *(["1", protein] for protein in "ABC"),
    ]


@pytest.mark.parametrize("method", ppilib.DETECTORS)
def test_every_method_reaches_every_kind_of_output(command, method):
    count = {"n_clusters": 10} if ppilib.DETECTORS[method].needs_count else {}
    result = command(
        *("detect", EXAMPLE / "pulldowns.tsv", "--method", method),
        *(("-p", "n_clusters", "10") if count else ()),
        *("-o", "out.tsv", "-o", "out.graphml", "--report", "out.html"),
    )
    assert result.exit_code == 0, result.output
    expected = ppilib.detect(ppilib.read_network(EXAMPLE / "pulldowns.tsv"), method, **count)
    assert list(ppilib.read_complexes("out.tsv")) == list(expected)
    assert Path("out.html").read_text().count("<p><b>") == len(expected) > 0


@pytest.mark.parametrize(("method", "use"), [("mcl", "labels only"), ("cocomplex", "detection")])
def test_the_output_says_what_go_was_used_for(command, method, use):
    data = EXAMPLE / "pulldowns.tsv"
    result = command("detect", data, "--method", method, *GO, "-o", "o.tsv", "--report", "o.html")
    assert result.exit_code == 0, result.output
    record = json.loads(Path("o.tsv.json").read_text())
    assert record["go_use"] == use
    assert "ontology simulated" in record["go_release"]
    assert pd.read_table("o.tsv")["go_term"].notna().mean() > 0.3
    for text in (result.stderr, Path("o.html").read_text()):
        assert ("only for labels" in text) == (use == "labels only")
    assert str(EXAMPLE) not in Path("o.html").read_text()


def test_own_detector_from_the_working_folder(command):
    Path("lab_method.py").write_text(
        "def first(network, *, count=2, tag='', flip=False):\n"
        "    assert (tag, flip) == ('007', False)\n"
        "    return [network.proteins[:count]]\n"
    )
    result = command(
        *(
            "detect",
            "pairs.tsv",
            "--method",
            "lab_method:first",
            "-o",
            "o.txt",
            "--report",
            "o.html",
        ),
        *("-p", "count", "4", "-p", "tag", "007", "-p", "flip", "false"),
    )
    assert result.exit_code == 0, result.output
    assert Path("o.txt").read_text() == "A\tB\tC\tD\n"
    assert "found by lab_method:first" in Path("o.html").read_text()


@pytest.mark.parametrize(
    ("reader", "flags"),
    [(ppilib.read_network, options.NETWORK), (ppilib.read_complexes, options.COMPLEXES)],
)
def test_every_option_of_the_readers_is_a_flag(reader, flags):
    parameters = inspect.signature(reader).parameters.values()
    assert {p.name for p in parameters if p.kind is p.KEYWORD_ONLY} - {"network", "go"} == set(
        flags
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ((), "A B C S"),
        (("--controls", "none"), "A B C GFP S"),
        (("--contaminants", "S,Z"), "A B C"),
        (("--contaminants", "sticky.txt", "--contaminants", "B"), "A C"),
        (("--mapping", "names.csv"), "A B C sticky"),
    ],
)
def test_flags_reach_the_reader(command, flags, expected):
    Path("lab.csv").write_text("note,from,to\nx,A,B\nx,A,C\nx,A,S\nx,GFP,S\n")
    Path("sticky.txt").write_text("S\r\nZ\r\n")
    Path("names.csv").write_text("from,to\nS,sticky\n")
    Path("everything.py").write_text("def run(network):\n    return [network.proteins]\n")
    reading = ("--columns", "from", "3", "--kind", "AP-MS", "--header", "yes", *flags)
    result = command("detect", "lab.csv", "--method", "everything:run", *reading, "-o", "o.txt")
    assert result.exit_code == 0, result.output
    assert Path("o.txt").read_text().split() == expected.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("absent.tsv",), "absent.tsv"),
        (("--method", "mlc"), "no method 'mlc'"),
        (("--method", "bgca"), "bait"),
        (("-p", "inflaton", "2"), "Did you mean inflation"),
        (("-p", "inflation", "high"), "not 'high'"),
        (("-p", "go", "x"), "-p cannot set go"),
        (("-o", "pairs.tsv"), "is an input"),
        (("--reference", "known.txt", "-o", "./known.txt"), "is an input"),
        (("--contaminants", "known.txt", "-o", "known.txt"), "is an input"),
        (("--contaminants", "absent.txt"), "absent.txt"),
        (("-o", "old.csv"), "same name"),
        (("-o", "out.pdf"), "names no format"),
        (("--report", "out.tsv"), "in .html"),
        (("--report", "absent/out.html"), "Choose a folder"),
        (("--ontology", EXAMPLE / "ontology.obo"), "together"),
        (("--go", "yeast2"), "go_yeast_2020"),
        (GO, "0 of 6 proteins"),
        (("--reference", EXAMPLE / "complexes.txt"), "share only 0 names"),
        (("--reference-species", "human"), "needs --reference"),
        (("--columns", "1", "1"), "--columns names the same column"),
        (("--encoding", "klingon"), "klingon"),
    ],
)
def test_bad_input_gives_one_message_and_changes_nothing(command, arguments, message):
    Path("old.csv").write_text("an earlier result")
    before = contents()
    result = command(*MCL, "-o", "old.csv", "-o", "new.xlsx", *arguments)
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert result.stderr.count("Error: ") == 1
    assert message in result.stderr.splitlines()[-1]
    assert contents() == before


def test_a_failure_in_the_last_output_leaves_none(command, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ppilib, "write_report", full_disk)
    before = contents()
    result = command(*MCL, "-o", "out.tsv", "-o", "out.xlsx", "--report", "out.html")
    assert "No space left" in result.stderr
    assert contents() == before


def test_finding_nothing_is_no_error(command):
    result = command(*MCL, "-p", "min_size", "4", "-o", "out.txt", "--reference", "known.txt")
    assert (result.exit_code, Path("out.txt").read_text()) == (0, "")
    assert "Found no complexes" in result.stderr


@pytest.mark.parametrize(
    ("protocol", "line"), [("strict", "matching_f\t0.5"), ("cai2013", "sensitivity\t0.75")]
)
def test_evaluate_scores_what_detect_wrote(command, protocol, line):
    """ABC meets ABCD at ω = 3/4 and DEF meets nothing, so matching_f is 2 (3/4) / (2 + 1)."""
    command(*MCL, "-o", "out.xlsx")
    result = command(
        "evaluate", "out.xlsx", "known.txt", "--network", "pairs.tsv", "--protocol", protocol
    )
    assert result.stdout.splitlines()[:2] == ["measure\tvalue", line]


def test_a_mapping_lets_another_kind_of_reference_serve(command):
    Path("found.txt").write_text("A\tB\tC\n")
    Path("known.txt").write_text("P11111\tP22222\tP33333\n")
    Path("ids.tsv").write_text("P11111\tA\nP22222\tB\nP33333\tC\n")
    arguments = ("evaluate", "found.txt", "known.txt", "--network", "pairs.tsv")
    for refused in (command(*arguments), command(*MCL, "--reference", "known.txt")):
        assert "share only 0 names" in refused.stderr and "--reference-mapping" in refused.stderr
    assert "matching_f\t1\n" in command(*arguments, "--reference-mapping", "ids.tsv").stdout


def test_evaluate_points_out_names_that_the_network_lacks(command):
    Path("found.txt").write_text("A\tB\tC\tstray\n")
    result = command("evaluate", "found.txt", "known.txt", "--network", "pairs.tsv")
    assert result.stderr.splitlines()[-1].startswith("Warning: 1 of the clusters' 4 names")


def test_help_imports_nothing_heavy():
    arguments = [sys.executable, "-X", "importtime", "-m", "ppilib", "detect", "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pandas", "scipy", "numba", "jinja2"}


def test_a_saint_list_becomes_a_report(command, formats):
    result = command(
        "detect", formats / "saint_tip49_list_spc.txt", "--report", "r.html", "-o", "o.txt"
    )
    assert result.exit_code == 0, result.output
    found = ppilib.read_complexes("o.txt")
    assert any({"INO80B", "ACTR5", "RUVBL1", "RUVBL2"} <= members for members in found)
    assert "BFDR above 0.05" in Path("r.html").read_text()


def test_one_command_goes_from_a_raw_table_to_complexes(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiment = ppilib.datasets.simulate_pulldowns(300, n_baits=4)
    measured = experiment.measurements
    measured.to_frame().to_csv("raw.tsv", sep="\t")
    design = measured.design[["sample", "bait", "control", "condition", "batch"]]
    design.to_csv("design.tsv", sep="\t", index=False)
    assert "ppilib design" in command("detect", "raw.tsv").stderr

    done = command("detect", "raw.tsv", "--design", "design.tsv", "-o", "found.txt")
    assert done.exit_code == 0
    expected = ppilib.cocomplex(ppilib.read_network(ppilib.score_interactions(measured)))
    assert list(ppilib.read_complexes("found.txt")) == list(expected) != []
    record = json.loads(Path("found.txt.json").read_text())
    assert [file["file"] for file in record["inputs"]] == ["raw.tsv", "design.tsv"]

    command("score", "raw.tsv", "--design", "design.tsv", "-o", "scores.xlsx")
    command("detect", "scores.xlsx", "-o", "again.txt")
    assert Path("again.txt").read_text() == Path("found.txt").read_text()
    refused = command("detect", "raw.tsv", "--design", "design.tsv", "-o", "design.tsv")
    assert "is an input" in refused.stderr


@pytest.mark.parametrize("bait", ["P1", "foreign"])
def test_an_experiment_without_hits_still_gets_its_report(command, tmp_path, monkeypatch, bait):
    monkeypatch.chdir(tmp_path)
    samples = [f"{kind}{number}" for kind in ("ip", "control") for number in (1, 2, 3)]
    values = np.random.default_rng(0).lognormal(15, 0.2, (60, 6))
    values[1, :3] *= 100 if bait == "P1" else 1
    proteins = pd.Index([f"P{number}" for number in range(60)], name="protein")
    pd.DataFrame(values, proteins, samples).to_csv("raw.csv")
    design = {"sample": samples, "bait": [bait] * 3 + ["GFP"] * 3, "control": [*"nnnyyy"]}
    pd.DataFrame(design).to_csv("design.csv", index=False)
    outputs = ("--report", "report.html", "-o", "found.xlsx", "-o", "found.graphml")
    done = command("detect", "raw.csv", "--design", "design.csv", *outputs)
    assert done.exit_code == 0 and "Found no complexes" in done.stderr
    assert "control3" in Path("report.html").read_text()
