from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ppilib import Complexes, InputError, Network, read_complexes, write_complexes

FILES = Path(__file__).parent / "files"
SETS = [{"ARP2", "ARP3", "NAB2"}, {"CAP1", "007"}]
MEMBERSHIP = "Arp\tARP2\nArp\tARP3\nArp\tNAB2\nCap\tCAP1\nCap\t007\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="sets.txt", **options):
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return read_complexes(tmp_path / name, **options)

    return read


SAVED = {
    "tabs": "ARP2\tARP3\tNAB2\nCAP1\t007\n",
    "spaces": "ARP2 ARP3  NAB2 \n   \nCAP1 007",
    "commas": "\ufeffARP2, ARP3, NAB2\r\nCAP1, 007,\r\n",
    "semicolons": "ARP2;ARP3;NAB2\nCAP1;007;\n",
    "title and comment": "My complexes, by hand\n# checked\nARP2\tARP3\tNAB2\nCAP1\t007\n",
    "title over spaces": "Complexes found by hand\nARP2 ARP3 NAB2\nCAP1 007\n",
    "header of members": "protein1,protein2,protein3\nARP2,ARP3,NAB2\nCAP1,007,\n",
    "numbered lines": "1\tARP2\tARP3\tNAB2\n2\tCAP1\t007\n",
    "labelled lines": "C1: ARP2 ARP3 NAB2\nC2: CAP1 007\n",
    "named lines": "Arp2/3 complex\tARP2\tARP3\tNAB2\nCapping protein\tCAP1\t007\n",
    "named lines with a header": "complex\tmembers\nArp\tARP2\tARP3\tNAB2\nCap\tCAP1\t007\n",
    "membership": MEMBERSHIP,
    "membership under a title": "Our reference\t\n\t\n" + MEMBERSHIP,
    "membership with a header": "COMPLEX\tGENE\n" + MEMBERSHIP,
    "membership with other words": "Komplex\tUntereinheit\n" + MEMBERSHIP,
    "member first": "ARP2,1\nCAP1,2\nARP3,1\nNAB2,1\n007,2\n",
    "names with spaces": MEMBERSHIP.replace("Arp", "RNA polymerase II core").replace("\t", ","),
    "index column": ",protein,cluster\n0,ARP2,7\n1,ARP3,7\n2,NAB2,7\n3,CAP1,3\n4,007,3\n",
    "lists": "Arp\tARP2;ARP3;NAB2\nCap\tCAP1;007\n",
    "lists with a header": 'name,subunits\nArp,"ARP2, ARP3, NAB2"\nCap,"CAP1, 007"\n',
    "lists as Python prints them": "id\tmembers\n1\t['ARP2', 'ARP3', 'NAB2']\n2\t['CAP1', '007']\n",
    "GMT without its ending": "Arp\tna\tARP2\tARP3\tNAB2\nCap\tna\tCAP1\t007\n",
    "MCODE": "Cluster\tNodes\tNode IDs\n1\t3\tARP2, ARP3, NAB2\n2\t2\tCAP1, 007\n",
    "hu.MAP": "HuMAP2_ID,Uniprot_ACCs,genenames\nH0,P1 P2 P3,ARP2 ARP3 NAB2\nH1,P4 P5,CAP1 007\n",
    "footnote": "ARP2\tARP3\tNAB2\nCAP1\t007\nNote: curated by hand\n",
    "unassigned": "gene,cluster\nARP2,0\nARP3,0\nNAB2,0\nX,-1\nY,-1\nZ,NA\nCAP1,1\n007,1\n",
    "columns": "Arp complex,Capping\nARP2,CAP1\nARP3,007\nNAB2,\n",
    "members run past their label": "Complex,Members,,\nArp,ARP2,ARP3,NAB2\nCap,CAP1,007,\n",
    "a size before numbered members": (
        "Complex,Size,Subunit 1,Subunit 2,Subunit 3\nArp,3,ARP2,ARP3,NAB2\nCap,2,CAP1,007,\n"
    ),
    "colons": "ARP: ARP2, ARP3, NAB2\nCapping complex: CAP1, 007\n",
    "colons and spaces": "Our list\nArp2/3 complex: ARP2 ARP3 NAB2\nCAP:CAP1 007\nTotal: 2\n",
    "colons and semicolons": "ARP (3): ARP2; ARP3; NAB2\nCAP (2): CAP1 (alpha) and 007.\n",
    "equals signs": "ARP = ARP2 + ARP3 + NAB2\nCAP = CAP1 + 007\n",
    "counts": "Complex,Subunits,Genes\nArp,3,ARP2;ARP3;NAB2\nCap,2,CAP1;007\n",
    "counts without a header": "Arp\t3\tARP2,ARP3,NAB2\nCap\t2\tCAP1,007\n",
    "sizes and scores on lines": "Arp\t3\tARP2\tARP3\tNAB2\t0.9\nCap\t2\tCAP1\t007\t1",
    "descriptions on lines": "C1,branches actin,ARP2,ARP3,NAB2\nC2,caps filaments,CAP1,007\n",
    "mixed separators": "name\tmembers\nArp\tARP2, ARP3; NAB2\nCap\tCAP1 007\n",
    "a list under a singular label": "Complex\tGene\nArp\tARP2|ARP3|NAB2\nCap\tCAP1|007\n",
    "a total": "complex\tprotein\n" + MEMBERSHIP + "Total\t5\n",
    "subtotals": MEMBERSHIP.replace("Cap\tCAP1", "Arp Total\t3\nCap\tCAP1") + "Grand Total\t5\n",
    "a total below lists": "Complex,Size,Members\nArp,3,ARP2 ARP3 NAB2\nCap,2,CAP1 007\nTotal,5,\n",
    "a total below lines": "ARP2\tARP3\tNAB2\nCAP1\t007\nTotal\t5\n",
    "a name typed two ways": "complex\tgene\n" + MEMBERSHIP.replace("Arp", "ARP", 1),
    "dashes": "Arp 2/3 - ARP2, ARP3, NAB2\nCAP - CAP1, 007\n",
    "a numbered list": "1. ARP2, ARP3, NAB2 (n=3)\n2. CAP1, 007 (n=2)\n",
    "clusters with spaces": "Cluster 1 ARP2 ARP3 NAB2\nCluster 2 CAP1 007  # capping\n",
    "brackets": "Arp complex (ARP2, ARP3, NAB2)\nCap complex (CAP1 x2, 007)\n",
    "printed sets": "frozenset({'ARP2', 'ARP3', 'NAB2'})\nfrozenset({'CAP1', '007'})\n",
    "R's row names": '"","V1","V2","V3"\n"ARP","ARP2","ARP3","NAB2"\n"CAP","CAP1","007",NA\n',
    "R's vector": '"","x"\n"ARP2",1\n"ARP3",1\n"NAB2",1\n"CAP1",2\n"007",2\n',
    "notes after members": "Complex,Gene1,Gene2,Gene3,Source\nA,ARP2,ARP3,NAB2,X\nC,CAP1,007,,Y",
    "two lists": "Complex,Core subunits,Other subunits\nArp,ARP2;ARP3,NAB2\nCap,CAP1,007\n",
    "blanks after genes": "Gene,Cluster\nARP2,1\nARP3,1\nACT1,\nNAB2,1\nCAP1,2\n007,2\n",
    "another footer": "complex\tprotein\n" + MEMBERSHIP + "Number of proteins\t5\n",
    "merged cells": "Complex,Subunit\nArp,ARP2\n,ARP3\n,NAB2\nCap,CAP1\n,007\n",
    "missing names": "ARP2,ARP3,NAB2\nCAP1,007,NA\n",
    "columns under numbers": "Complex 1,Complex 2\nARP2,CAP1\nARP3,007\nNAB2,\n",
    "quoted line breaks": (
        "complex_id\tcomplex_name\tcomment\tsubunits_gene_name\n"
        '1\tArp\t"Two\nlines.\n"\tARP2;ARP3;NAB2\n2\tCap\t"Open\tCAP1;007\n'
    ),
    "repeated member": "ARP2\tARP3\tNAB2\tARP2\nCAP1\t007\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_layouts(read, content):
    assert list(read(content)) == SETS


def test_lines_that_resemble_other_layouts(read):
    for content in ("A B\nC D\n", "A B\nB C\n", "1 2 3\n4 5 6\n", "A B C\nA D E\n", "A\nB C\nD\n"):
        assert list(read(content)) == [set(line.split()) for line in content.splitlines()]
    genes = "SET1 SWD1 SWD2\nID1 ID2 TCF3\nA B\n"
    assert len(read(genes)) == 3 and len(read("ID1,ID2,ID3\nA,B\n")) == 2
    assert list(read("3 A B C\n2 D E\n")) == [{"A", "B", "C"}, {"D", "E"}]
    lists = pd.DataFrame({"name": ["x"], "members": [["A", "B"]]})
    assert list(read_complexes(lists)) == [{"A", "B"}]
    assert list(read("A;X B C\nD E\n")) == [{"A", "B", "C"}, {"D", "E"}]
    with pytest.raises(InputError, match="option `layout`: lines or membership"):
        read("A B\nA C\n")
    assert list(read("A B\nA C\n", layout="lines")) == [{"A", "B"}, {"A", "C"}]
    assert list(read("A B\nA C\n", layout="membership")) == [{"B", "C"}]
    assert list(read("A B C\nD E\n", layout="named")) == [{"B", "C"}, {"E"}]


def test_the_network_tells_names_from_members(read):
    network = Network.from_pairs([*"ACEGI"], [*"BDFHA"])
    expected = [set("ABC"), set("DEF"), set("GHI")]
    assert list(read("SAGA A B C\nRSC D E F\nTFIID G H I\n", network=network)) == expected
    assert list(read("SAGA,RSC,TFIID\nA,D,G\nB,E,H\nC,F,I\n", network=network)) == expected
    assert list(read("A B C\nD E F\nG H I\n", network=network)) == expected
    in_doubt = "SAGA,NuA4,TFIID\nA,D,G\nB,E,H\nC,F,I\n"
    with pytest.raises(InputError, match="whether SAGA, NuA4, TFIID are proteins.*`layout`"):
        read(in_doubt)
    assert read(in_doubt, layout="columns").summary()["name"].tolist() == ["SAGA", "NuA4", "TFIID"]
    frame = pd.DataFrame({"SAGA": [*"ABC"], "RSC": [*"DE", None]})
    assert list(read_complexes(frame, network=network)) == [set("ABC"), set("DE")]
    with pytest.raises(InputError, match="whether SAGA, RSC are proteins"):
        read_complexes(frame)


@pytest.mark.parametrize(
    "content",
    ["u,v\nA1,B1\nA1,C1\nB1,C1\n", "protein,partner\nA,B\nA,C\nB,C\n",
     "gene1,gene2,method\nA,B,Y2H\nB,C,Y2H\n", "SAGA GCN5,ADA2,SPT7\nRSC STH1,RSC8\n",
     "A B\nB C\nC D\nA D\n", "A B 1\nB C 1\nC D 2\n", "protein1,protein2\nA,B\nB,C\nA,C\n",
     "Gene A,Gene B,score\nA,B,1\n", "A pp B\nB pp C\nC pp D\n", "GCN5\nADA2\nSPT7\n",
     "gene,SAGA,NuA4\nGCN5,1,0\nESA1,0,1\nTRA1,1,1\n", "id,Gene names\n1,GCN5\n2,ADA2\n3,SPT7\n"],
)  # fmt: skip
def test_a_network_or_a_list_of_proteins_is_no_reference(read, content):
    with pytest.raises(InputError, match="`layout`|`columns`"):
        read(content)


def test_only_a_share_is_a_confidence(read):
    humap = "HuMAP3_ID,Confidence,Uniprot_ACCs,genenames\nH1,1,P11111 P22222,AAA1 BBB1; BBB2\n"
    assert read(humap).to_frame().values.tolist() == [[1, "AAA1", "H1"], [1, "BBB1", "H1"]]
    assert "confidence" not in read("complex,members,confidence\nx,A B,5\n").summary()
    assert read("complex,members,confidence\nx,A B,0.5\n").summary()["confidence"][1] == 0.5


def test_gmt(read):
    known = read("Arp\tsome words\tARP2\tARP3\tNAB2\nCap\t\tCAP1\t007\t\n", "sets.GMT")
    assert list(known) == SETS
    assert known.summary()["name"].tolist() == ["Arp", "Cap"]


def test_cyc2008_and_clusterone():
    known = read_complexes(FILES / "cyc2008.txt")
    assert list(known) == [{"YDL029W", "YJR065C"}, {"YKL007W", "YIL034C"}]
    assert known.summary()["name"][1] == "Arp2/3 protein complex"
    assert read_complexes(FILES / "cyc2008.txt", identifiers="symbol")[0] == {"ARP2", "ARP3"}
    found = read_complexes(FILES / "clusterone.csv")
    assert list(found) == [{"ARP2", "ARP3", "ARC40"}, {"CAP1", "CAP2", "TWF1"}]


def test_corum_is_never_pooled_silently(read):
    path = FILES / "corum.txt"
    with pytest.raises(InputError, match=r"human \(2\), mouse \(1\).*option `species`"):
        read_complexes(path)
    human = [{"MRE11", "RAD50", "NBN"}, {"MRE11", "RAD50"}]
    assert list(read_complexes(path, species=9606)) == human
    assert read_complexes(path, species="mouse", identifiers="accession")[0] == {"Q61216", "P70388"}
    assert read_complexes(path, species="human", identifiers="entrez")[1] == {"4361", "10111"}
    assert "Pooled" in " ".join(read_complexes(path, species="all").account)
    newer = "complex_id\tcomplex_name\torganism\tsubunits_gene_name\n1\tMRN\tHuman\tMRE11;RAD50\n"
    assert list(read(newer)) == human[1:]
    older = "Complex id;Complex name;subunits (UniProt IDs)\n1;MRN;(P49959,Q92878),O60934\n"
    assert list(read(older)) == [{"P49959", "Q92878", "O60934"}]


def test_complex_portal_gives_only_proteins():
    known = read_complexes(FILES / "complex_portal.tsv")
    assert list(known) == [{"P11111", "P22222"}, {"P11111", "P22222", "P33333", "P44444"}]
    assert known.summary()["name"].tolist() == ["Small complex", "Larger complex, variant 1"]


def test_mapping(tmp_path):
    path = tmp_path / "mapping.tsv"
    path.write_text("From\tTo\np11111\tONE OLD1\nP22222\tTWO\nP22222\tOTHER\nP33333\t\n")
    known = read_complexes(FILES / "complex_portal.tsv", mapping=path)
    assert known[1] == {"ONE", "TWO", "P33333", "P44444"}
    assert "Translated 2 names into 2, and left P33333, P44444" in " ".join(known.account)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.txt", "no rows of data"),
        ("complex,protein\n", "a.csv", "no rows of data"),
        ("complex,protein\n1,A\n,B\n", "a.csv", "line 3: the complex is missing. Name it"),
        ("complex,protein\n1,A\n1\n", "a.csv", "line 3: a name is missing. Fill it in"),
        ("complex,protein,support\n1,A,much\n1,B,1\n", "a.csv", "line 2: support is 'much'"),
        ("one\tna\tA\ntwo\tna\n", "a.gmt", "line 2: a complex needs a name, a description and"),
        ("A\tB\t0.5\nB\tC\t0.7\n", "a.txt", "line 1: 0.5 is a number.*a network is no list"),
        ("bait,prey\nA,B\n", "a.csv", "line 2: cannot tell which columns.*option `columns`"),
        ("Arp\tARP2\tx\nArp\tARP3\tx\n", "a.tsv", "line 1: cannot tell which columns"),
        ("A\tB\nC\tD\x1b\n", "a.txt", "line 2: a name holds"),
        ('A,B\nC,"D,E\nF,G,H\n', "a.txt", "line 2: a quote is opened"),
    ],
)
def test_malformed_files_name_the_place_and_remedy(read, content, name, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize("ending", [".tsv", ".csv", ".xlsx", ".txt", ".gmt"])
def test_results_read_back_whole(tmp_path, ending):
    table = pd.DataFrame(
        {
            "complex": [1, 1, 1, 2, 2, 3, 3],
            "protein": ["007", "=A1", "NA", "a b", "c,d", "NA", "gene"],
            "role": ["core", "core", "attachment", "core", "core", "core", "core"],
            "support": [1, 1 / 3, 0.25, 1, 1, 0.5, None],
            "confidence": [0.9, 0.9, 0.9, 0.1, 0.1, 1e-9, 1e-9],
            "name": ["same", "same", "same", "same", "same", "other, too", "other, too"],
        }
    )
    write_complexes(Complexes(table), tmp_path / f"found{ending}")
    found = read_complexes(tmp_path / f"found{ending}").to_frame()
    kept = {".txt": ["complex", "protein"], ".gmt": ["complex", "protein", "name"]}
    pd.testing.assert_frame_equal(found, table[kept.get(ending, list(table))], rtol=1e-15)


PIECES = st.sampled_from([*'AB1.-#"\t\t,; \n\n\n', "complex", "protein", "members", "0.5"])


@settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(PIECES, max_size=25), st.sampled_from(["a.txt", "a.gmt"]))
def test_any_text_is_read_or_refused(read, pieces, name):
    try:
        known = read("".join(pieces), name)
    except InputError as error:
        assert name in str(error)
    else:
        assert len(known) and all(members and "" not in members for members in known)


def test_a_pombe_gene_without_a_symbol_goes_by_its_systematic_name(read):
    rows = "acc\tGO_name\tsystematic_id\tsymbol\nGO:1\tx\tSPAC1.01\tarp2\nGO:1\tx\tSPAC1.02\t\n"
    assert list(read(rows)) == [{"arp2", "SPAC1.02"}]
