import bz2
import gzip
import zipfile
from datetime import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from reading import account, pairs

from ppilib import InputError, read_network
from ppilib.io import names, text
from ppilib.io.tables import delimited, table

CLEAN = "bait\tprey\tscore\nARP2\tARP3\t0.9\nARP2\tNAB2\t0.5\nCAP1\t007\t1.25\n"
PAIRS = {("ARP2", "ARP3"): 0.9, ("ARP2", "NAB2"): 0.5, ("007", "CAP1"): 1.25}
BODY = "YAL001C\tYBR123C\nYDR362C\tYGR047C\nYOR110W\tYBR123C\n"


SAVED = {
    "clean": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "spaces": CLEAN.replace("\t", "   "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "decimal commas and points": CLEAN.replace("\t", ";").replace(".", ",", 1),
    "decimal commas and spaces": CLEAN.replace("\t", " ").replace(".", ","),
    "quoted decimal commas": 'bait,prey,score\nARP2,ARP3,"0,9"\nARP2,NAB2,"0,5"\nCAP1,007,"1,25"',
    "percentages": CLEAN.replace("0.9", "90%").replace("0.5", "50%").replace("1.25", "125%"),
    "byte-order mark and Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "quotes": '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"')[:-1],
    "padding": CLEAN.replace("\t", " , ").replace("\n", "\xa0\n "),
    "empty rows": "\n \n" + CLEAN.replace("\n", "\n\t\t\n   \n"),
    "empty columns": "\t" + CLEAN.replace("\n", "\t\t\n\t"),
    "title": "Table S1. Bait and prey, scored; final\nDate:\t2024-01-01\n\n" + CLEAN,
    "title over spaces": "Bait and prey of screen 2\n" + CLEAN.replace("\t", " "),
    "separator hint": "sep=;\n" + CLEAN.replace("\t", ";"),
    "comments": "# one bait, one prey, a score\n" + CLEAN.replace("CAP1", "# a\tb\tc\td\te\nCAP1"),
    "header in a comment": "Screen 2\n#" + CLEAN,
    "header in a spaced comment": "# " + CLEAN.replace("\t", " "),
    "index": ",bait,prey,score\n0,ARP2,ARP3,0.9\n1,ARP2,NAB2,0.5\n2,CAP1,007,1.25\n",
    "R": '"bait" "prey" "score"\n"7" "ARP2" "ARP3" .9\n"2" "ARP2" "NAB2" .5\n"3" "CAP1" "007" 1.25',
    "cells marked as text": CLEAN.replace("007", '="007"').replace("NAB2", "'NAB2"),
    "capitals": CLEAN.upper(),
    "longer labels": CLEAN.replace("bait\tprey\tscore", "Bait.Gene\tPrey Gene\tConfidence"),
    "other order": "score\tprey\tbait\n0.9\tARP3\tARP2\n0.5\tNAB2\tARP2\n1.25\t007\tCAP1\n",
    "joined files": CLEAN.replace("CAP1", "bait\tprey\tscore\nCAP1"),
    "notes over two lines": (
        'bait,prey,score,note\nARP2,ARP3,0.9,"seen,\ntwice"\nARP2,NAB2,0.5\nCAP1,007,1.25,\n'
    ),
    "footnote": CLEAN + "\nNote:\tbaits were tagged at the C terminus\t\n* seen twice\n",
    "total": CLEAN + "Total\t3\t2.65\n",
    "stray quotes": (
        'bait\tprey\tscore\tnote\nARP2\tARP3\t0.9\t"weak\nARP2\tNAB2\t0.5\t\nCAP1\t007\t1.25\t5"\n'
    ),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_give_the_clean_result(read, content):
    network = read(content)
    assert pairs(network) == PAIRS
    assert network.baits == ("ARP2", "CAP1")


def test_packed_files_and_other_encodings(read, tmp_path):
    assert pairs(read(gzip.compress(CLEAN.encode()), "a.TSV.GZ")) == PAIRS
    assert pairs(read(bz2.compress(CLEAN.encode()), "a.bz2")) == PAIRS
    assert pairs(read(CLEAN.encode("utf-16"))) == PAIRS
    for encoding in ("utf-8", "utf-16", "cp1252"):
        assert read("bait,prey\nA,ß2m\n".encode(encoding)).proteins == (
            "A",
            "ß2m",
        )
    assert read("A Ł\n".encode("cp1250"), encoding="cp1250").proteins == ("A", "Ł")
    with pytest.raises(InputError, match="not utf-8 text throughout"):
        read("A ß\n".encode("cp1252"), encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("README.txt", "About these data")
        archive.writestr("pairs.tsv", CLEAN)
    assert pairs(read_network(tmp_path / "a.zip")) == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "protein1\tprotein2", "Interactor A\tInteractor B", "SOURCE\tTARGET", "from\tto", "A\tB",
        "V1\tV2", "0\t1", "ID1\tID2", "GENE_X\tGENE_Y", "Köder\tBeute", "first\tsecond", "#u\tv",
        "P1\tP2", "Column1\tColumn2", "ORF\tPartner", "KINASE\tSUBSTRATE",
    ],
)  # fmt: skip
def test_a_header_is_never_a_pair(read, header):
    assert pairs(read(f"{header}\n{BODY}")) == pairs(read(BODY))


@pytest.mark.parametrize(
    "content",
    [
        "A B\nC D\n", "P1 P2\nP3 P4\n", "ID1 ID2\nID2 TCF3\n", "gene1 gene2\ngene3 gene4\n",
        "ProteinA ProteinB\nProteinB ProteinC\n", "Actb Myc\nTrp53 Mdm2\n", "TOX TOB1\nMYC MAX\n",
        "0 1\n1 2\n", "1017 1018\n1019 7157\n", "NAB2 007\nA B\n", "ORF6 NUP98\nNSP1 POLA1\n",
        "C1orf43 C2orf12\nMYC MAX\n", "dnaK groL\ngrpE dnaJ\n", "A B 1\nC D 2\n", "A 7\nB 7\n",
        "MYC MAX\nID1 ID2\nTP53 MDM2\n",
        "Bait1 Prey1\nBait2 Prey2\n", "ID1 TCF3 0.5\nMYC MAX 0.4\n",
    ],
)  # fmt: skip
def test_a_pair_is_not_a_header(read, content):
    expected = {tuple(sorted(line.split()[:2])) for line in content.splitlines()}
    assert set(pairs(read(content))) == expected


def test_words_that_no_other_row_names_may_be_a_header(read):
    body = "RPL1\tRPL2\nRPL3\tRPL2\nACT1\tRPL2\n"
    with pytest.raises(InputError, match="line 1: TAG and PAL occur in no other row.*`header`"):
        read("TAG\tPAL\n" + body)
    assert pairs(read("TAG\tPAL\n" + body, header=True)) == pairs(read(body))
    assert read("ATM\tATR\n" + body, header=False).n_pairs == 4
    assert read("ATM\tATR\n" + body + "ATM\tRPL2\n").n_pairs == 5


@pytest.mark.parametrize(
    "content",
    [
        '"","V1","V2","V3"\n"1","17","18",0.5\n"2","19","18",0.25\n',
        ",0,1,2\n0,17,18,0.5\n1,19,18,0.25\n",
        "V1 V2 V3\n17 18 0.5\n19 18 0.25\n",
    ],
)
def test_placeholder_labels_are_as_good_as_none(read, content):
    assert pairs(read(content)) == {("17", "18"): 0.5, ("18", "19"): 0.25}


def test_notes_are_counted_and_long_names_are_no_notes(read):
    assert "1 row of notes below the table: 'Total 3'" in account(read(BODY + "Total\t3\n"))
    assert read(BODY + "YAL001C\theat shock protein\n").n_pairs == 4
    assert read("bait,prey\nA,actin like protein\nB,heat shock protein\n").n_pairs == 2


def test_the_header_option_overrules(read):
    assert read(BODY, header=True).n_pairs == 2
    assert read("ID1\tID2\n" + BODY, header=False).n_pairs == 4


@pytest.mark.parametrize("label", ["count", "Spectral Count", "PubMed", "molecular weight"])
def test_a_count_is_no_weight(read, label):
    network = read(f"bait,prey,{label}\nA,B,0.01\nA,C,12\n")
    assert pairs(network) == {("A", "B"): 1, ("A", "C"): 1}
    assert f"weight 1, not {label}" in account(network)


def test_options_name_columns_and_cuts(read):
    content = "run,x,y,count,fdr\nr1,A,B,7,0.01\nr2,A,B,9,0.2\nr2,A,C,3,0.02\n"
    options = {"columns": ("X", 3), "weight": "count", "kind": "apms"}
    network = read(content, **options)
    assert network.purifications.values.tolist() == [
        ["r1", "A", "B", 7], ["r2", "A", "B", 9], ["r2", "A", "C", 3],
    ]  # fmt: skip
    assert pairs(read(content, **options, max_fdr=0.05)) == {("A", "B"): 7, ("A", "C"): 3}
    assert pairs(read(content, **options, min_score=7)) == {("A", "B"): 9}
    assert pairs(read(CLEAN, weight="none", min_score=1)) == {("007", "CAP1"): 1}
    assert read(CLEAN, kind="undirected").purifications is None


def test_a_logarithm_is_a_strength_and_no_fdr(read):
    content = "bait,prey,-log10 FDR\nA,B,0.01\nA,C,7\n"
    assert pairs(read(content, weight=3, min_score=2)) == {("A", "C"): 7}
    with pytest.raises(InputError, match="needs a column of FDRs"):
        read(content, max_fdr=0.05)


def test_the_columns_of_names_are_found_among_others(read):
    bioplex = "GeneA\tGeneB\tSymbolA\tSymbolB\tpW\tpInt\n100\t200\tADA\tPOTEF\t0.001\t0.99\n"
    assert pairs(read(bioplex)) == {("ADA", "POTEF"): 0.99}
    ids = "Bait ID,Bait Symbol,Prey ID,Prey Symbol\n1,A,2,B\n"
    assert pairs(read(ids)) == {("A", "B"): 1}
    assert pairs(read("1\tA\tB\t0.5\n2\tB\tC\t0.25\n")) == {("A", "B"): 0.5, ("B", "C"): 0.25}
    assert pairs(read("A\ty2h\tB\nB\ty2h\tC\n")) == {("A", "B"): 1, ("B", "C"): 1}
    assert pairs(read("a,b,w\n1017.0,1018,2\n1018.0,7157,3\n")) == {
        ("1017", "1018"): 2, ("1018", "7157"): 3,
    }  # fmt: skip


def test_an_edge_list_of_networkx_without_weights(read):
    assert pairs(read("A B {}\nA C {}\n")) == {("A", "B"): 1, ("A", "C"): 1}


def test_a_count_of_replicates_names_no_purification(read):
    records = read("Bait,Prey,#Rep,AvgP\nA,B,3,1\nA,C,2,1\n").purifications
    assert records["purification"].tolist() == ["A", "A"]


def test_replicates_are_purifications_of_their_own_bait(read):
    records = read("bait,replicate,prey\nA,1,C\nA,2,C\nB,1,C\n").purifications
    assert records["purification"].tolist() == ["A:1", "A:2", "B:1"]


def test_controls_and_contaminants(read):
    baits = ["GFP", "gfp_2", "Empty vector", "IgG", "GFP-RAB5", "CTR1", "KRT1"]
    content = "bait,prey\n" + "".join(f"{bait},X\n{bait},KRT1\n" for bait in baits)
    assert read(content).baits == ("CTR1", "GFP-RAB5", "KRT1")
    assert len(read(content, controls=()).baits) == 7
    network = read(content, controls=["ctr1", "TYPO"], contaminants="KRT1")
    assert set(network.baits) == set(baits) - {"CTR1"}
    assert set(network.purifications["prey"]) == {"X"}
    assert "no row to drop for TYPO" in account(network)
    assert read("A B\nB C\nC D\n", contaminants=["B"]).proteins == ("C", "D")


def test_ctrl_is_a_gene_if_it_is_also_a_prey(read):
    content = "bait,prey\nA,B\nA,GFP\nGFP,B\nCTRL,B\n"
    assert read(content).baits == ("A",)
    assert read(content + "A,CTRL\n").baits == ("A", "CTRL")


def test_case_of_names(read):
    network = read("Ygl187c YAL001C\nYGL187C p04637\nP2ry12 Actb\nACTB MYC\n")
    assert network.proteins == ("ACTB", "Actb", "MYC", "P04637", "P2ry12", "YAL001C", "YGL187C")
    assert "differ only by case: ACTB, Actb" in account(network)
    assert read("q9y6k9 a0a024r161-2\n").proteins == ("A0A024R161-2", "Q9Y6K9")


def test_groups_dates_and_spreadsheet_errors(read):
    content = "bait,prey\nA,B;C\nA,B\nA,2-Sep\n#N/A,B\nA,#REF!\n"
    network = read(content)
    assert network.proteins == ("2-Sep", "A", "B")
    for words in ("first name of 1 protein group", "dates: 2-Sep", "Dropped 2 rows with #"):
        assert words in account(network)
    assert read(content, groups="keep").proteins == ("2-Sep", "A", "B", "B;C")
    assert "1 row with a protein group" in account(read(content, groups="drop"))
    assert read(content, mapping={"2-Sep": "SEPTIN2"}).proteins == ("A", "B", "SEPTIN2")


def test_the_account_adds_up(read):
    network = read("from,to,weight\nA,B,0.5\nB,A,0.75\nC,C,1\nA,D,0\n")
    assert (pairs(network), network.proteins) == ({("A", "B"): 0.75}, ("A", "B", "C"))
    assert network.account == (
        "Read 4 rows from pairs.txt.",
        "It is a plain table, with pairs in 'from' and 'to'.",
        "The weight is weight (option `weight`).",
        "Dropped 1 row with a weight of 0.",
        "Found 1 row with one protein only, which gives no pair.",
        "Merged 1 repeat of a pair, at the largest weight.",
        "The network has 3 proteins, 1 pair.",
    )


def test_pooling(tmp_path):
    first, second = tmp_path / "a.tsv", tmp_path / "b.csv"
    first.write_text(CLEAN)
    second.write_text("Prey,Bait,Score\nARP3,ARP2,1.5\n")
    network = read_network(first, second)
    assert pairs(network) == PAIRS | {("ARP2", "ARP3"): 1.5}
    assert set(network.purifications["purification"]) == {"1:ARP2", "1:CAP1", "2:ARP2"}
    assert network.sources == (first, second)
    mixed = read_network([network, nx.Graph([("X", "Y")])])
    assert mixed.purifications is None and mixed.n_pairs == 4
    assert "not every source has baits" in account(mixed) and "different scales" in account(mixed)


def test_frames_and_graphs():
    frame = pd.DataFrame([(*pair, w) for pair, w in PAIRS.items()], index=[5, 5, 0])
    assert pairs(read_network(frame)) == PAIRS
    labelled = frame.set_axis(["Bait", "Prey", "Score"], axis=1)
    before = labelled.copy()
    assert read_network(labelled.set_index("Bait")).baits == ("007", "ARP2")
    assert pairs(read_network(labelled.astype("category"))) == PAIRS
    assert labelled.equals(before)
    graph = nx.MultiDiGraph([(1, 2, {"weight": 2}), (2, 1, {"weight": 3}), (2, "x")])
    assert read_network(nx.grid_2d_graph(2, 2)).n_pairs == 4  # Its names hold commas.
    graph.add_node("lone")
    network = read_network(graph)
    assert pairs(network) == {("1", "2"): 3, ("2", "x"): 1} and "lone" in network.proteins
    with pytest.raises(InputError, match="DataFrame, row 2: a name is missing"):
        read_network(pd.DataFrame({"bait": ["A", None], "prey": ["B", "C"]}))


def test_workbooks(tmp_path):
    book = Workbook()
    book.active.append(["Legend", "What the columns mean"])
    sheet = book.create_sheet("data")
    rows = [["Table S1"], [], ["Bait", "Prey", "Score"], ["A", 1017, 0.5], ["A", "007", "0,25"]]
    for row in [*rows, ["A", datetime(2021, 9, 2), 1]]:
        sheet.append([None, *row])
    book.create_sheet("other").append(["X", "Y"])
    book.save(path := tmp_path / "book.xlsx")
    network = read_network(path)
    assert pairs(network) == {
        ("1017", "A"): 0.5,
        ("007", "A"): 0.25,
        ("2021-09-02", "A"): 1,
    }
    assert "only the sheet data" in account(network) and "into dates" in account(network)
    assert read_network(path, sheet=3).proteins == read_network(path, sheet="other").proteins
    with pytest.raises(InputError, match="Choose from Sheet, data, other"):
        read_network(path, sheet="Data 2")
    sheet.append([None, "A", None, 1])  # An error value, such as #N/A, reads the same.
    book.save(path)
    with pytest.raises(InputError, match="book.xlsx, row 7: a name is missing"):
        read_network(path)


LONG = "bait,prey,score\n" + "A,B,1\n" * 400
BAD = {
    "empty": ("", "no rows of data"),
    "only a header": ("bait\tprey\n", "no rows of data"),
    "one column": ("A\nB\n", "line 1: a pair needs two names"),
    "missing name": ("A\tB\n\n# note\nC\n", "line 4: a name is missing. Fill it in"),
    "missing first partner": ("A\nB\tC\nD\tE\n", "line 1: a name is missing"),
    "word for a weight": (LONG + "A,C,high\n", "line 402: score is 'high'.*Correct or remove"),
    "word on line 1": ("A B high\nC D 0.5\nE F 0.5\n", "line 1: column 3 is 'high'"),
    "word on line 2": ("A B 0.5\nC D high\n", "line 2: column 3 is 'high'"),
    "only words": ("bait,prey,score\nA,B,high\n", "line 2: score is 'high'"),
    "missing weight": ("A B 1\nB C\nC D 1\n", "line 2: column 3 is empty"),
    "one weight missing of two": ("A B\nB C 0.5\n", "line 2: there are more cells"),
    "infinite weight": ("A B 1\nB C inf\n", "line 2: column 3 is 'inf'"),
    "negative weight": ("A B 1\nB C -0.5\n", "line 2: column 3 is -0.5.*strengths"),
    "no preys": ("purification,bait,score\nA-1,A,0.9\nA-2,A,0.8\n", "line 2: cannot tell which"),
    "bare decimal commas": ("bait,prey,score\nA,B,0,9\nC,D,0,8\n", "line 2: there are more cells"),
    "crowded row": (LONG + "A,C,1,2,3,4\n", "line 402: there are more cells"),
    "thousands": ("bait\tprey\tscore\nA\tB\t1,234\n", "line 2: the comma in '1,234'"),
    "open quote": (LONG + 'A,"C,1\nA,D,1\n', "line 402: a quote is opened"),
    "quote that swallows rows": (
        'bait,prey,note\nA,B,"x\nA,C,y\nA,D,z"\nA,E,w\n',
        "line 2: a quote is opened",
    ),
    "line after a long cell": ('bait,prey,note\nA,B,"x\ny"\nA,,z\n', "line 4: a name is missing"),
    "sorted header": ("A\tB\nbait\tprey\nA\tC\n", "line 2: this looks like a header"),
    "buried header": ("A\tB\n" * 400 + "bait\tprey\n", "line 401: this looks like a header"),
    "unclear columns": ("foo,bar,baz\nA1,B1,C1\nD1,E1,F1\n", "option `columns`"),
    "matrix": (",A,B,C\nA,0,1,1\nB,1,0,0\nC,1,0,0\n", "matrix"),
    "index or name": ("".join(f"{n},{n + 70},{n + 90}\n" for n in range(6)), "option `columns`"),
    "preys by baits": ("Prey,Description,A1,B1\nC1,kinase,9,1\nD1,other,1,0\n", "matrix"),
    "one pull-down": (
        "Accession,Gene,Intensity\n" + "".join(f"Q{n},G{n},7.5\n" for n in range(20)),
        "option `columns`",
    ),
    "lists of preys": ("Bait\tPreys\nA\tB;C\nB\tA;C;D\n", "Preys seems to list several"),
    "lists with commas": ("Bait\tPrey\nA\tB, C\nB\tA, C, D\n", "Prey seems to list several"),
    "P values": ("A B 1e-10\nA C 0.002\n", "column 3 is never above 0.05.*`weight`"),
    "complexes": ("complex,protein\nC1,A\nC1,B\n", "lists complexes, not pairs"),
    "networkx": ("A B {'weight': 0.5}\n", "write_weighted_edgelist"),
    "only loops": ("A A\nB B\n", "no pair of two different proteins"),
    "only controls": ("bait,prey\nGFP,A\n", "no rows are left.*control baits GFP"),
    "binary": (b"A B\nC \0D\n", "line 2: this is not text"),
    "web page": ("<!DOCTYPE html>\n<html>\n<body>Not found</body>\n</html>\n", "web page"),
}


@pytest.mark.parametrize(("content", "message"), BAD.values(), ids=BAD)
def test_malformed_files_name_the_place_and_remedy(read, content, message):
    with pytest.raises(InputError, match=rf"pairs\.txt.*{message}"):
        read(content)


def test_unreadable_files(read, tmp_path):
    for name, content in [("a.gz", gzip.compress(LONG.encode())[:-9]), ("a.xlsx", b"A B\n")]:
        with pytest.raises(InputError, match=f"Cannot read .*{name}"):
            read(content, name)
    with pytest.raises(InputError, match="No such file"):
        read_network(tmp_path / "absent.tsv")
    with pytest.raises(InputError, match="is a folder"):
        read_network(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ("bait", "pray")}, "no column 'pray'. Choose from bait, prey, score, FDR"),
        ({"columns": (1, "bait")}, "same column twice"),
        ({"columns": "bait"}, "two columns"),
        ({"weight": "FDR"}, "FDR is no strength"),
        ({"min_score": 700}, "no rows are left.*the highest is 0.5"),
        ({"max_fdr": 5}, "max_fdr must be a number from 0 to 1"),
        ({"kind": "directed"}, "kind must be one of"),
        ({"kind": "undirected", "controls": ["A"]}, "need baits"),
        ({"mapping": {"P1": "A"}}, "mapping lists none.*like A, B.*like P1"),
        ({"encoding": "ansi2"}, "encoding 'ansi2' is unknown"),
        ({"encoding": "hex"}, "encoding 'hex' is unknown"),
        ({"separator": "::"}, "one character"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(InputError, match=message):
        read("bait,prey,score,FDR\nA,B,0.5,0.1\n", **options)


@pytest.mark.parametrize(
    "lookup", [[["Gene", "UniProt"], ["A", "P11111"]], [["Bait", "Tag"], ["A", "GFP"]]]
)
def test_hidden_sheets_and_lookups_are_passed_over(tmp_path, lookup):
    book = Workbook()
    book.active.sheet_state = "hidden"
    sheets = [book.active, book.create_sheet(), book.create_sheet()]
    contents = [[["Bait", "Prey"], ["X", "Y"]], lookup, [["Bait", "Prey"], ["A", "B"]]]
    for sheet, rows in zip(sheets, contents, strict=True):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read_network(tmp_path / "book.xlsx").proteins == ("A", "B")
    assert read_network(tmp_path / "book.xlsx", sheet=1).proteins == ("X", "Y")


def test_limits(read, tmp_path, monkeypatch):
    with (tmp_path / "huge.tsv").open("wb") as file:
        file.truncate(text.MAX_BYTES + 1)  # Sparse, so it takes no room.
    with pytest.raises(InputError, match="past the limit of 8 GB unpacked"):
        read_network(tmp_path / "huge.tsv")
    (tmp_path / "huge.tsv").unlink()
    with pytest.raises(InputError, match="past the limit of 50,000,000 rows"):
        read(gzip.compress(b"A B\n" * 10**6) * 200, "rows.gz")
    with pytest.raises(InputError, match="past the limit of 8 GB unpacked"):
        read(gzip.compress((b"A" * 998 + b"\n") * 10**4) * 1500, "bytes.gz")
    monkeypatch.setattr(names, "MAX_PROTEINS", 4)
    assert len(read("A B\nC D\n").proteins) == 4
    with pytest.raises(InputError, match="past the limit of 4 proteins"):
        read("A B\nC D\nD E\n")


def test_blocks_and_long_names_change_nothing(read, monkeypatch):
    rows = [(f"PROTEIN{n % 37}", f"PROTEIN_{n}", n + 1) for n in range(500)]
    rows += [("PROTEIN1", "Z" * length, 1) for length in (23, 24, 25, 60)]
    content = "bait,prey,score\n" + "".join(f"{a},{b},{w}\n" for a, b, w in rows)
    expected = {(a, b): w for a, b, w in rows}
    assert pairs(read(content)) == expected
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 2000)
    assert pairs(read(content)) == expected
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 1)
    monkeypatch.setattr(table, "HEAD_ROWS", 2)
    with pytest.raises(InputError, match="line 4: there are more cells"):
        read("bait,prey\nA,B\nA,C\nA,D,,,E\n")


NAMES = st.sampled_from(
    ["NAB2", "007", "TP53", "Actb", "YAL001C", "1017", "NANS", "TRUE", "1e3", "é"]
)
SETTINGS = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@settings(SETTINGS, max_examples=60)
@given(st.lists(st.tuples(NAMES, NAMES, st.integers(1, 99)), max_size=8), st.sampled_from("\t,; "))
def test_any_rows_give_the_largest_weight_of_each_pair(read, rows, separator):
    rows = [*rows, ("X", "Y", 1)]
    expected = {}
    for a, b, weight in sorted(rows, key=lambda row: row[2]):
        if a != b:
            expected[min(a, b), max(a, b)] = weight / 8
    lines = [("bait", "prey", "score"), *((a, b, str(weight / 8)) for a, b, weight in rows)]
    assert pairs(read("\n".join(map(separator.join, lines)))) == expected


@settings(SETTINGS, max_examples=150)
@given(
    st.lists(st.sampled_from([*'AB1.-#"\t\t,; \n\n\n', "bait", "prey", "0.5", "pp"]), max_size=25)
)
def test_any_text_is_read_or_refused(read, pieces):
    try:
        network = read("".join(pieces))
    except InputError as error:
        assert "pairs.txt" in str(error)
    else:
        assert network.n_pairs and "" not in network.proteins
        assert np.isfinite(network.weights.data).all()
