"""What users stored with a release still opens, and the programs of its manual still run."""

import json
import runpy
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import ppilib

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests/released/0.1.0"
FOUND = [set("ABCD"), set("JKLM"), set("EFGHI")]
TABLES = ["tsv", "csv", "xlsx"]


@pytest.mark.parametrize("ending", [*TABLES, "txt", "gmt"])
def test_result_files_open_whole(ending):
    found = ppilib.read_complexes(STORED / f"results/complexes.{ending}")
    assert list(found) == FOUND
    if ending != "txt":
        assert found.summary()["name"].tolist() == ["polymerase", "vesicle coat", "spliceosome"]
    if ending in TABLES:
        assert found.summary()["confidence"].tolist() == [0.8201, 0.7591, 0.7184]
        shared = found.to_frame().set_index("protein").loc["E"]
        assert (shared["role"], shared["support"]) == ("attachment", 0.6954)


@pytest.mark.parametrize("ending", [*TABLES, "txt", "gmt"])
def test_an_empty_result_opens_and_scores_nothing(command, ending):
    path = STORED / f"empty/complexes.{ending}"
    assert list(ppilib.read_complexes(path)) == []
    scored = command("evaluate", path, STORED / "known.tsv", "--network", STORED / "pulldowns.tsv")
    assert "matching_f\t0\n" in scored.stdout


@pytest.mark.parametrize("folder", ["results", "empty"])
def test_graphml_gives_the_network_back(folder):
    stored = ppilib.read_network(STORED / folder / "complexes.graphml")
    assert stored.to_frame().equals(ppilib.read_network(STORED / "pulldowns.tsv").to_frame())


def test_a_sweep_goes_on_in_a_stored_folder_and_keeps_its_runs(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    before = {path: path.read_bytes() for path in Path("sweep/runs").rglob("*.*")}
    stored = pd.read_csv("sweep/results.csv")
    assert command("sweep", "grid.yaml", "--out", "sweep", "--jobs", 1).exit_code == 0
    assert before == {path: path.read_bytes() for path in before}
    again = pd.read_csv("sweep/results.csv")
    assert again.drop(columns="run").equals(stored.drop(columns="run"))
    old, new = (
        json.loads(Path(f"sweep/runs/{t.run[0]}/run.json").read_text()) for t in (stored, again)
    )
    assert old | {"software": None} == new | {"software": None}


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """The files that the released manual names."""
    shutil.copytree(ROOT / "data/example", tmp_path / "data/example")
    monkeypatch.chdir(tmp_path)
    files = {
        "list.txt": "Bait\tPrey\tSaintScore\tBFDR\nARP2\tARP3\t1\t0\nARP2\tKRT1\t1\t0\n",
        "complexes.tsv": "complex\tprotein\tspecies\n1\tP61160\thuman\n1\tP61158\thuman\n",
        "accession_to_symbol.tsv": "From\tTo\nP61160\tARP2\nP61158\tARP3\n",
        "inter.dat": "ip1\tARP2\tARP3\t31\nip2\tmock\tSSA1\t8\n",
        "frequent.txt": "S\n",
        "mine.py": "def communities(network, *, resolution=5.0):\n    return [network.proteins]\n",
    }
    for name, content in files.items():
        Path(name).write_text(content)
    screen = pd.read_csv(STORED / "pulldowns.tsv", sep="\t")
    screen.to_csv("pairs.csv", index=False)
    screen.loc[len(screen)] = ["FLAG_only", "A", 1]
    screen.set_axis(["Tagged", "Hit", "Score"], axis=1).to_excel("screen.xlsx", index=False)


def test_the_released_programs_run(users_folder):
    runpy.run_path(str(STORED / "manual.py"))
    assert len(ppilib.read_complexes("complexes.xlsx")) > 10


@pytest.mark.parametrize(
    "line",
    [
        "detect data/example/pulldowns.tsv --report report.html",
        "detect list.txt --max-fdr 0.01 --report report.html -o complexes.xlsx",
        "detect screen.xlsx --kind AP-MS --columns Tagged Hit --weight Score --controls FLAG_only "
        "--contaminants frequent.txt -p min_size 2 -o found.tsv",
        "detect pairs.csv --method mcl -p inflation 3 -o network.graphml",
        "detect pairs.csv --method mine:communities -p resolution 10 --report report.html",
    ],
)
def test_the_released_commands_run(command, users_folder, line):
    words = shlex.split(line)
    assert command(*words).exit_code == 0
    assert Path(words[-1]).stat().st_size > 100
