import hashlib
import json
import os
import xml.etree.ElementTree as ET
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import ppilib
from ppilib import Complexes, InputError, Network, write_complexes
from ppilib.io import table_writer, writers
from ppilib.io.atomic import atomic

NETWORK = Network.from_purifications(
    pd.DataFrame({"bait": list("AACCE"), "prey": list("BCDEF"), "score": [0.9, 0.8, 0.7, 0.6, 0.5]})
)
FOUND = Complexes(
    pd.DataFrame(
        {
            "complex": [1, 1, 1, 2, 2, 2],
            "protein": list("ABCCDE"),
            "role": ["core", "core", "attachment", "core", "core", "core"],
            "support": [1, 0.75, 0.25, 0.5, 0.5, 0.5],
            "confidence": [0.9] * 3 + [0.4] * 3,
            "name": ["first, best"] * 3 + [None] * 3,
        }
    ),
    method="by hand",
    parameters={"cut": np.float64(0.3), "size": np.int64(3)},
)
AWKWARD = ["=1+1", "+A1", "@SUM(A1)", "{=A1}", "007", "NA", "1e3", "SEPT2", "α β", "<b>&"]


def test_tidy_table(tmp_path):
    write_complexes(FOUND, tmp_path / "out.CSV")
    assert (tmp_path / "out.CSV").read_bytes().decode().splitlines(keepends=True)[::3] == [
        "complex,protein,role,support,confidence,name\n",
        '1,C,attachment,0.25,0.9,"first, best"\n',
        "2,E,core,0.5,0.4,\n",
    ]


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    write_complexes(Complexes.from_sets([["=A1", "@B", "C-1"]], names=["+2"]), tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv")
    assert written["protein"].tolist() == ["'=A1", "'@B", "C-1"] and written["name"][0] == "'+2"


def test_plain_sets_get_the_same_columns(tmp_path):
    write_complexes([{"B", "A"}], tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == (
        "complex\tprotein\trole\tsupport\tconfidence\tname\n1\tA\t\t\t\t\n1\tB\t\t\t\t\n"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("out.txt", "A\tB\tC\nC\tD\tE\n"),
        ("out.gmt", "complex_1\tfirst, best\tA\tB\tC\ncomplex_2\tna\tC\tD\tE\n"),
    ],
)
def test_lines(tmp_path, name, expected):
    write_complexes(FOUND, tmp_path / name)
    assert (tmp_path / name).read_text() == expected


@pytest.mark.parametrize("ending", [".tsv", ".csv", ".txt", ".gmt", ".xlsx"])
@pytest.mark.parametrize(
    "sets", [list(FOUND), [AWKWARD[:4], AWKWARD[4:]], [["A", "B"], ["A", "C"]], [["1", "2", "3"]]]
)
def test_results_read_back(tmp_path, ending, sets):
    write_complexes(sets, tmp_path / f"out{ending}")
    assert list(ppilib.read_complexes(tmp_path / f"out{ending}")) == list(map(frozenset, sets))


@pytest.mark.parametrize("ending", [".tsv", ".csv", ".xlsx"])
def test_tables_read_back_with_their_columns(tmp_path, ending):
    write_complexes(FOUND, tmp_path / f"out{ending}")
    columns = ["complex", "protein", "role", "support", "confidence"]
    back = ppilib.read_complexes(tmp_path / f"out{ending}").to_frame()
    assert back[columns].to_numpy().tolist() == FOUND.to_frame()[columns].to_numpy().tolist()


def test_layout_1_stays_readable(tmp_path):
    """A file as the first release wrote it. Never change this text."""
    (tmp_path / "old.tsv").write_text(
        "complex\tprotein\trole\tsupport\tconfidence\tname\tsymbol\tgo_term\tgo_fdr\tstatus"
        "\tknown_complex\tknown_overlap\n"
        "1\tP1\tcore\t0.9\t0.8\tribosome\tRPL1\tGO:0005840\t1e-05\tknown\t60S\t1.0\n"
        "1\tP2\tattachment\t0.3\t0.8\tribosome\tRPL2\tGO:0005840\t1e-05\tknown\t60S\t1.0\n"
        "2\tP2\tcore\t0.7\t0.5\tribosome\tRPL2\tGO:0005840\t0.01\tnew\t\t\n"
        "2\tP3\tcore\t0.7\t0.5\tribosome\tRPL3\tGO:0005840\t0.01\tnew\t\t\n"
    )
    old = ppilib.read_complexes(tmp_path / "old.tsv")
    assert list(old) == [{"P1", "P2"}, {"P2", "P3"}]
    assert old.summary()["confidence"].tolist() == [0.8, 0.5]


def test_workbook(tmp_path):
    write_complexes(FOUND, tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["members", "complexes", "run"]
    assert list(book["complexes"].values) == [
        ("complex", "confidence", "name", "size", "members"),
        (1, 0.9, "first, best", 3, "A, B, C"),
        (2, 0.4, None, 3, "C, D, E"),
    ]
    run = dict(book["run"].values)
    assert (run["method"], run["parameters.cut"]) == ("by hand", 0.3)
    assert run["versions.pandas"] == pd.__version__


def test_names_stay_text_in_a_workbook(tmp_path):
    found = Complexes.from_sets(
        [AWKWARD, ["#N/A", "<r>&</r>"]], names=["=2+2", "-3"], method="=3+3"
    )
    write_complexes(found, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["members"]["B"][1:]
    assert [cell.value for cell in cells] == [*sorted(AWKWARD), "#N/A", "<r>&</r>"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert not [part for part in archive.namelist() if b"<f>" in archive.read(part)]


def test_a_workbook_never_cuts_a_result_short(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "CELL_CHARACTERS", 6)
    write_complexes([set("AB"), set("ABC")], tmp_path / "out.xlsx")
    members = openpyxl.load_workbook(tmp_path / "out.xlsx")["complexes"]["E"][1:]
    assert [cell.value for cell in members] == ["A, B", "see 'members'"]
    monkeypatch.setattr(table_writer, "SHEET_ROWS", 5)
    with pytest.raises(InputError, match="holds 5 rows, not 6"):
        write_complexes(FOUND, tmp_path / "out.xlsx")


def test_graphml_has_complexes_as_attributes(tmp_path):
    write_complexes(FOUND, tmp_path / "out.graphml", NETWORK)
    graph = nx.read_graphml(tmp_path / "out.graphml")
    assert graph.nodes["C"] == {
        "complex": 1,
        "complex_name": "first, best",
        "role": "attachment",
        "support": 0.25,
        "confidence": 0.9,
        "bait": True,
        "n_complexes": 2,
        "complexes": "1|2",
    }
    assert graph.nodes["F"] == {"bait": False, "n_complexes": 0}
    assert graph.edges["C", "D"] == {"weight": 0.7, "complexes": "2"}
    assert graph.edges["E", "F"] == {"weight": 0.5}
    assert json.loads(graph.graph["run"])["method"] == "by hand"
    back = ppilib.read_network(tmp_path / "out.graphml")
    assert back.to_frame().equals(NETWORK.to_frame())


def test_graphml_keeps_to_what_cytoscape_parses(tmp_path):
    """It looks keys up by id alone, gives each column one type, and needs nodes before edges."""
    write_complexes(FOUND, tmp_path / "out.graphml", NETWORK)
    root = ET.parse(tmp_path / "out.graphml").getroot()
    assert root.tag == "{http://graphml.graphdrawing.org/xmlns}graphml"
    keys = [key.attrib for key in root.findall("{*}key")]
    assert len({key["id"] for key in keys}) == len(keys)
    assert len({(key["for"], key["attr.name"]) for key in keys}) == len(keys)
    assert {key["attr.type"] for key in keys} <= {"string", "long", "double", "boolean"}
    graph = root.find("{*}graph")
    assert [child.tag[-4:] for child in graph] == ["data"] + ["node"] * 6 + ["edge"] * 5
    assert graph.get("id")


def test_names_stay_text_in_graphml(tmp_path):
    names = [*AWKWARD, 'say "a"', "it's", "'\"", "]]>", "&amp;"]
    network = Network.from_pairs(names[1:], names[:-1], np.geomspace(1e-9, 1e20, len(names) - 1))
    found = Complexes.from_sets([[*names, "outside"]], names=["</data>&"], method="<&>")
    write_complexes(found, tmp_path / "out.graphml", network)
    graph = nx.read_graphml(tmp_path / "out.graphml")
    assert dict(graph.nodes(data="complex_name")) == dict.fromkeys(found[0], "</data>&")
    written = {(a, b): weight for a, b, weight in graph.edges(data="weight")}
    assert written == network.to_frame().set_index(["protein_a", "protein_b"])["weight"].to_dict()
    assert json.loads(graph.graph["run"])["method"] == "<&>"


def test_fdr_follows_all_the_columns_of_layout_1(tmp_path):
    table = FOUND.to_frame().assign(status="new", symbol="S")
    table.insert(5, "fdr", [0.01] * 3 + [0.2] * 3)
    for ending in (".tsv", ".xlsx", ".graphml"):
        write_complexes(Complexes(table), tmp_path / f"out{ending}", NETWORK)
    header = (tmp_path / "out.tsv").read_text().splitlines()[0].split()
    assert header[4:] == ["confidence", "name", "symbol", "status", "fdr"]
    assert json.loads((tmp_path / "out.tsv.json").read_text())["layout"] == 2
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx")["complexes"].values
    assert header == ("complex", "confidence", "name", "status", "size", "members", "fdr")
    assert [row[-1] for row in rows] == [0.01, 0.2]
    assert nx.read_graphml(tmp_path / "out.graphml").nodes["D"]["fdr"] == 0.2


def test_graphml_needs_the_network(tmp_path):
    with pytest.raises(InputError, match="Give the network"):
        write_complexes(FOUND, tmp_path / "out.graphml")
    assert not list(tmp_path.iterdir())


def test_the_record(tmp_path):
    (tmp_path / "pairs.tsv").write_bytes(b"A\tB\nB\tC\n")
    network, go = ppilib.read_network(tmp_path / "pairs.tsv"), ppilib.datasets.toy().go
    write_complexes(FOUND, tmp_path / "out.txt", network, go=go)
    record = json.loads((tmp_path / "out.txt.json").read_text())
    assert (record["method"], record["parameters"]) == ("by hand", {"cut": 0.3, "size": 3})
    assert (record["go_release"], record["go_use"]) == (go.release, "labels only")
    assert record["versions"]["numpy"] == np.__version__
    checksum = hashlib.sha256(b"A\tB\nB\tC\n").hexdigest()
    assert record["inputs"][0] == {"file": "pairs.tsv", "bytes": 8, "sha256": checksum}


@pytest.mark.parametrize("ending", writers.ENDINGS)
def test_an_empty_result(tmp_path, ending):
    path = tmp_path / f"out{ending}"
    write_complexes([], path, NETWORK)
    if ending == ".graphml":
        assert dict(nx.read_graphml(path).nodes(data="n_complexes")) == dict.fromkeys("ABCDEF", 0)
    elif ending == ".xlsx":
        assert list(openpyxl.load_workbook(path)["members"].values) == [tuple(writers.COLUMNS)]
    else:
        assert len(path.read_text().splitlines()) == (ending in (".tsv", ".csv"))


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten(tmp_path, link):
    source = target = tmp_path / "pairs.tsv"
    source.write_text("A\tB\n")
    if link:
        link(source, target := tmp_path / "alias.tsv")
    with pytest.raises(InputError, match="is an input"):
        write_complexes(FOUND, target, ppilib.read_network(source))
    with pytest.raises(InputError, match="is an input"):
        write_complexes(FOUND, target, inputs=[source])
    assert source.read_text() == "A\tB\n"


@pytest.mark.parametrize(
    ("sets", "name", "message"),
    [
        (FOUND, "out.pdf", "End it in one of .tsv"),
        (FOUND, "absent/out.tsv", "Choose a folder that exists"),
        ([{"A\tB", "C"}], "out.txt", "holds a tab"),
        ([{"A\x01"}], "out.xlsx", "control character"),
        (["ABC"], "out.txt", "collection of sets"),
    ],
)
def test_refusals_leave_nothing(tmp_path, sets, name, message):
    with pytest.raises(InputError, match=message):
        write_complexes(sets, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(target) as draft:
        draft.write_text("half")
        assert target.read_text() == "old"
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_a_result_gets_the_usual_permissions(tmp_path):
    (tmp_path / "plain").touch()
    write_complexes(FOUND, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_folder_or_pipe_is_not_replaced(tmp_path):
    (tmp_path / "folder.tsv").mkdir()
    os.mkfifo(tmp_path / "pipe.tsv")
    for kind in ("folder", "pipe"):
        with pytest.raises(InputError, match=kind + r"\. Name"):
            write_complexes(FOUND, tmp_path / f"{kind}.tsv")


SCORES = pd.DataFrame(
    {"=drug": ["=A1", "SEPT2", None], "change": [-1.5, np.inf, np.nan], "hit": [True, False, True]}
).astype({"=drug": "category"})


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("t.csv", ["'=drug,change,hit", "'=A1,-1.5,True", "SEPT2,inf,False", ",,True"]),
        ("t.TSV", ["=drug\tchange\thit", "=A1\t-1.5\tTrue", "SEPT2\tinf\tFalse", "\t\tTrue"]),
    ],
)
def test_any_table_as_text(tmp_path, name, lines):
    ppilib.write_table(SCORES.set_index("=drug"), tmp_path / name)
    assert [path.read_text().splitlines() for path in tmp_path.iterdir()] == [lines]
    ppilib.write_table(SCORES, tmp_path / name, record={"cut": np.float64(0.5)})
    assert json.loads((tmp_path / f"{name}.json").read_text()) == {"cut": 0.5}


def test_any_table_as_a_workbook(tmp_path):
    ppilib.write_table(SCORES, tmp_path / "t.xlsx", record={"cuts": [0.5]})
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert list(book["table"].values) == [
        ("=drug", "change", "hit"),
        ("=A1", -1.5, True),
        ("SEPT2", "inf", False),
        (None, None, True),
    ]
    assert {cell.data_type for cell in book["table"]["A"][:3]} == {"s"}
    assert list(book["run"].values)[1] == ("cuts.1", 0.5)


def test_a_refused_table_changes_nothing(tmp_path):
    (source := tmp_path / "t.tsv").write_text("kept")
    for table, name, message in [
        (SCORES, "t.tsv", "is an input"),
        (SCORES, "t.txt", "End it in one of .tsv, .csv, .xlsx"),
        (pd.DataFrame({"a": ["x" * 40_000]}), "t.xlsx", "32,767 characters in a cell"),
        ([1], "u.tsv", "must be a pandas DataFrame"),
    ]:
        with pytest.raises(InputError, match=message):
            ppilib.write_table(table, tmp_path / name, inputs=[source])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize("ending", [".tsv", ".csv", ".txt", ".gmt", ".xlsx"])
def test_an_empty_result_scores_zero(tmp_path, command, ending):
    write_complexes([], found := tmp_path / f"out{ending}")
    (known := tmp_path / "known.txt").write_text("A\tB\tC\nC\tD\tE\n")
    (pairs := tmp_path / "pairs.txt").write_text("A\tB\nB\tC\nC\tD\nD\tE\n")
    assert "matching_f\t0\n" in command("evaluate", found, known, "--network", pairs).stdout
