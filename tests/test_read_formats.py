"""Each tool's files: small ones worked by hand, and real ones counted with plain Python."""

import csv
import gzip
import re
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from ppilib import InputError, read_complexes, read_network

FILES = Path(__file__).parent / "files"


def pairs(source, **options):
    network = read_network(FILES / source, **options)
    return {f"{a} {b}": weight for a, b, weight in network.to_frame().itertuples(index=False)}


def test_saint():
    assert pairs("saint_list.txt") == {"ARP2 ARP3": 1, "ARC40 ARP2": 0.85}
    assert pairs("saint_list.txt", max_fdr=0.01) == {"ARP2 ARP3": 1}
    assert pairs("saint_list.txt", min_score=0.7)["ARC35 ARP3"] == 0.7
    assert pairs("saint_list.txt", weight="AvgSpec") == {"ARP2 ARP3": 29, "ARC40 ARP2": 7.5}
    assert "P32381 P47117" in pairs("saint_list.txt", identifiers="accession")
    assert "ARP2 P47117" in pairs("saint_list.txt", columns=("Bait", "Prey"))
    assert read_network(FILES / "saint_list.txt").baits == ("ARP2", "ARP3")


def test_saint_preys_are_named_as_the_baits_are():
    table = pd.read_csv(FILES / "saint_list.txt", sep="\t")
    by_accession = table.replace({"Bait": {"ARP2": "P32381", "ARP3": "P47117"}})
    assert read_network(by_accession).proteins == ("P32381", "P38328", "P47117")
    without_fdr = read_network(table.drop(columns="BFDR"))
    assert without_fdr.proteins == ("ARC40", "ARP2", "ARP3")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("ip1\tARP2\tARP3\t31\nip1\tARP2\tSSA1\t9\nip2\tmock\tSSA1\t8\n", "interaction"),
        ("ip1\tARP2\tT\nip2\tmock\tC\n", "bait"),
        ("P47117\t449\tARP3\nP10591\t642\tSSA1\nP32381\t391\tARP2\n", "prey"),
    ],
)
def test_saint_input_must_be_scored_first(tmp_path, content, kind):
    (path := tmp_path / "input.dat").write_text(content)
    with pytest.raises(InputError, match=f"SAINTexpress's {kind} file.*Score it"):
        read_network(path)


def test_comppass_and_mist():
    records = read_network(FILES / "comppass.tsv").purifications
    assert records.values.tolist() == [
        ["2", "COPS5", "COPS6", 3.25], ["3", "COPS5", "COPS6", 2.5], ["3", "COPS5", "GPS1", 1],
    ]  # fmt: skip
    assert pairs("mist.txt") == {"Q15369 VIF": 0.99, "Q93034 VIF": 0.75}
    assert len(pairs("mist.txt", min_score=0, controls=())) == 4


def test_string():
    assert pairs("string_links.txt") == {"YDL029W YJR065C": 0.999, "YBR234C YDL029W": 0.15}
    assert pairs("string_links.txt", min_score=0.7, species="yeast") == {"YDL029W YJR065C": 0.999}
    assert pairs("string_export.tsv") == {"ARP2 ARP3": 0.999, "ARC40 ARP2": 0.7}
    assert pairs("string_export.tsv", weight="coexpression")["ARP2 ARP3"] == 0.45


def test_biogrid():
    yeast = {"CDC42 STE20": 1, "BEM1 CDC42": 1}
    assert pairs("biogrid.tab2.txt") == yeast | {"CDC42@human PAK1": 1}
    for species in ("yeast", 4932, "559292", "Saccharomyces cerevisiae"):
        assert pairs("biogrid.tab2.txt", species=species) == yeast
    assert "CLA4 STE20" in pairs("biogrid.tab2.txt", include="genetic")
    by_orf = pairs("biogrid.tab2.txt", identifiers="systematic")
    assert by_orf == {"YHL007C YLR229C": 1, "YBR200W YLR229C": 1}
    with pytest.raises(InputError, match="species mouse. Choose from human, yeast"):
        pairs("biogrid.tab2.txt", species="mouse")


def test_mitab(tmp_path):
    by_accession = {"P04637 Q00987": 0.9, "O15151 Q00987": 0.6}
    assert pairs("mitab27.txt") == by_accession
    assert pairs("mitab27.txt", identifiers="symbol") == {"MDM2 TP53": 0.9, "MDM2 MDM4": 0.6}
    assert pairs("mitab27.txt", min_score=0.7, weight="none") == {"P04637 Q00987": 1}
    assert len(pairs("mitab27.txt", include=["negative", "genetic"])) == 4
    rows = [line.split("\t") for line in (FILES / "mitab27.txt").read_text().splitlines()]
    for width, kept in ((36, rows), (15, rows[:2] + rows[4:])):  # Versions 2.6 and 2.5.
        header = ["#ID(s) interactor A", "ID(s) interactor B", *["Other"] * 40]
        (tmp_path / "old").write_text("\n".join("\t".join(r[:width]) for r in [header, *kept]))
        assert pairs(tmp_path / "old") == by_accession


def test_biogrids_mitab(tmp_path):
    ends = [("6416", "MAP2K4", "P45985"), ("2318", "FLNC", "Q14315")]
    cells = [f"entrez gene/locuslink:{number}" for number, _, _ in ends]
    cells += [f"biogrid:1|entrez gene/locuslink:{s}|uniprot/swiss-prot:{a}" for _, s, a in ends]
    cells += ["entrez gene/locuslink:OLD(gene name synonym)", *"----", *["taxid:9606"] * 2, *"----"]
    (path := tmp_path / "biogrid.mitab").write_text("\t".join(cells))
    assert pairs(path) == pairs(path, identifiers="entrez") == {"2318 6416": 1}
    assert pairs(path, identifiers="symbol") == {"FLNC MAP2K4": 1}
    assert pairs(path, identifiers="accession") == {"P45985 Q14315": 1}


def test_sif(tmp_path):
    expected = {"ARP2 ARP3": 1, "ARC40 ARP2": 1, "ARC35 ARP3": 1}
    assert pairs("network.sif", include="nonphysical") == expected
    del expected["ARC35 ARP3"]  # Its relation is pd, protein-DNA.
    assert pairs("network.sif") == expected
    assert "LONE1" in read_network(FILES / "network.sif").proteins
    (tmp_path / "a.txt").write_text((FILES / "network.sif").read_text().replace("\t", " "))
    assert pairs(tmp_path / "a.txt") == expected
    (tmp_path / "a.sif").write_text("source interaction target\nA binds B\n")
    assert pairs(tmp_path / "a.sif") == {"A B": 1}
    (tmp_path / "a.sif").write_text("A pp B\nA C\n")
    with pytest.raises(InputError, match="a.sif, line 2: SIF needs"):
        pairs(tmp_path / "a.sif")


def test_graphml(tmp_path):
    assert pairs("cytoscape.graphml") == {"ARP2 ARP3": 0.9, "ARC40 ARP2": 0.25}
    assert "LONE1" in read_network(FILES / "cytoscape.graphml").proteins
    nx.write_graphml(nx.Graph([("A", "B", {"weight": 2.5}), ("B", "C")]), tmp_path / "a.graphml")
    assert pairs(tmp_path / "a.graphml") == {"A B": 2.5, "B C": 1}
    (tmp_path / "a.graphml").write_text("<graphml>\n<graph>\n</graphml>")
    with pytest.raises(InputError, match="a.graphml, line 3: this is not GraphML"):
        pairs(tmp_path / "a.graphml")


def rows_of(path, delimiter="\t"):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as text:
        return list(csv.reader(text, delimiter=delimiter))


def assert_same(network, triples):
    """The network has these proteins, and these pairs at their largest weight."""
    expected = {}
    for a, b, weight in sorted(triples, key=lambda triple: float(triple[2])):
        expected[min(a, b), max(a, b)] = float(weight)
    assert set(network.proteins) == {name for pair in expected for name in pair}
    found = {(a, b): w for a, b, w in network.to_frame().itertuples(index=False)}
    assert found == pytest.approx({(a, b): w for (a, b), w in expected.items() if a != b})


# For each real file: the number of its pairs, and a row's pair and weight, or a false value.
REAL = {
    "saint_tip49_list_spc.txt": (1614, lambda r: float(r[15]) <= 0.05 and (r[0], r[2], r[12])),
    "comppass_output.tsv": (271, lambda r: r[1] != "GFP" and float(r[5]) >= 1 and (*r[1:3], r[5])),
    "mist_preprocessed_NoC_MAT_MIST.txt": (
        137,
        lambda r: r[0] == "VIF_group" and float(r[5]) >= 0.75 and (*r[:2], r[5]),
    ),
    "biogrid_sample.tab3.txt": (24, lambda r: r[12] == "physical" and (*r[7:9], 1)),
    "string_string_interactions_2021.tsv": (1728, lambda r: (*r[:2], r[-1])),
    "string_4932.protein.physical.links.v12.0.txt.gz": (
        176_303,
        lambda r: (*re.findall(r"4932\.(\S+)", r[0]), int(r[0].split()[2]) / 1000),
    ),
    "sif_galFiltered.sif": (251, lambda r: r[1] == "pp" and (r[0], r[2], 1)),
    "mitab_intact_19696444_mitab27.txt": (
        3,
        lambda r: r[1].startswith("uniprotkb:") and (r[0][10:], r[1][10:], 1),
    ),
}


@pytest.mark.parametrize("name", REAL)
def test_real_tables(formats, name):
    count, pair_of = REAL[name]
    rows = rows_of(formats / name)[0 if name.startswith(("sif", "mitab")) else 1 :]
    network = read_network(formats / name)
    assert_same(network, filter(None, map(pair_of, rows)))
    assert network.n_pairs == count


def test_real_graphml(formats):
    content = (formats / "graphml_atted.graphml").read_text()
    edges = re.findall(r'<edge target="(\w+)" source="(\w+)"', content)
    assert len(edges) == 118
    assert_same(read_network(formats / "graphml_atted.graphml"), [(*edge, 1) for edge in edges])


def test_real_saint_input(formats):
    for name in ("bait", "prey", "inter"):
        with pytest.raises(InputError, match=f"SAINTexpress's {name}"):
            read_network(formats / f"saint_tip49_{name}.dat")
    runs = rows_of(formats / "saint_tip49_bait.dat")
    controls = [bait for _, bait, role in runs if role == "C"]
    path = formats / "saint_tip49_inter.dat"
    network = read_network(path, columns=(2, 3), purification=1, kind="AP-MS", controls=controls)
    assert_same(network, [r[1:] for r in rows_of(path) if r[1] not in controls and r[3] != "0"])
    assert set(network.purifications["purification"]) == {r[0] for r in runs if r[2] == "T"}


def test_real_complexes(formats):
    path = formats / "clusterone_opencell.csv"
    rows = rows_of(path, ",")[1:]
    whole = read_complexes(path, groups="keep")
    assert [len(members) for members in whole] == [int(row[1]) for row in rows]
    assert list(read_complexes(path)) == [{n.split(";")[0] for n in r[7].split()} for r in rows]
    assert list(read_complexes(formats / "complextab_9606_extract_2024.tsv")) == [
        {"P84022", "Q13485", "Q15796"}, {"P16220", "P18848"}, {"P18846", "P18848"},
    ]  # fmt: skip


def mitab_row(first, second, kind="-", aliases=("-", "-")):
    cells = [first, second, "-", "-", *aliases, *"---", *["taxid:9606(human)"] * 2, kind, *"---"]
    return "\t".join(cells) + "\n"


def test_mitab_fields_follow_the_specification(tmp_path):
    path = tmp_path / "a.mitab"
    path.write_text(
        mitab_row("DIP-1N|refseq:NP_1|uniprotkb:P11111", "DIP-2N")
        + mitab_row('"our lab":"clone (7)"', 'uniprotkb:"P22222"')
    )
    assert list(pairs(path)) == ["DIP-2N P11111", "P22222 clone (7)"]
    aliases = (
        'uniprotkb:x(gene name synonym)|uniprotkb:"l(2)gl"(gene name)',
        'db:"a:b"(gene name)',
    )
    path.write_text(mitab_row("uniprotkb:P11111", "uniprotkb:P22222", aliases=aliases))
    assert list(pairs(path, identifiers="symbol")) == ["a:b l(2)gl"]


def test_mitab_counts_only_physical_rows(tmp_path):
    kinds = {
        "0915": "physical association", "0914": "association", "0217": "phosphorylation reaction",
        "1271": "enhancement", "0794": "synthetic", "2286": "functional association",
        "0403": "colocalization", "1110": "predicted interaction",
    }  # fmt: skip
    rows = (mitab_row("db:A", f"db:X{n}", f'psi-mi:"MI:{n}"({name})') for n, name in kinds.items())
    (path := tmp_path / "a.txt").write_text("".join(rows))
    assert list(pairs(path)) == ["A X0217", "A X0914", "A X0915"]
    assert len(pairs(path, include="genetic")) == 5
    assert len(pairs(path, include=["genetic", "nonphysical"])) == 8


def test_relations_in_sif_and_in_cytoscapes_tables(tmp_path):
    relations = ["in-complex-with", "interacts with", "controls-expression-of", "gl", "pd"]
    rows = "".join(f"A\t{relation}\tX{n}\n" for n, relation in enumerate(relations))
    (tmp_path / "a.sif").write_text(rows)
    assert list(pairs(tmp_path / "a.sif")) == ["A X0", "A X1"]
    (tmp_path / "a.csv").write_text("source,interaction,target\nA,pp,B\nA,pd,C\nA,genetic,D\n")
    assert list(pairs(tmp_path / "a.csv")) == ["A B"]


@pytest.mark.parametrize(
    ("key", "data"),
    [
        ('attr.name="shared name" attr.type="string"', "{}"),
        ('attr.name="Label" attr.type="string"', "<![CDATA[{}]]>"),
        ('yfiles.type="nodegraphics"', "<y:ShapeNode><y:NodeLabel>{}</y:NodeLabel></y:ShapeNode>"),
    ],
    ids=["Cytoscape", "Gephi", "yEd"],
)
def test_graph_editors_keep_names_in_attributes(tmp_path, key, data):
    nodes = (
        f'<node id="n{n}"><data key="k">{data.format(p)}</data></node>' for n, p in enumerate("AB")
    )
    (path := tmp_path / "a.graphml").write_text(
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" '
        f'xmlns:y="http://www.yworks.com/xml/graphml"><key id="k" for="node" {key}/>'
        f'<graph edgedefault="directed">{"".join(nodes)}<edge source="n0" target="n1"/></graph>'
        "</graphml>"
    )
    assert pairs(path) == {"A B": 1}


def test_real_pombase_table(formats):
    path = formats / "pombase_complex_extract.tsv"
    known = read_complexes(path)
    assert [len(members) for members in known] == [3, 2, 5]
    assert known.summary()["name"][2] == "nucleotide-excision repair factor 2 complex"
    assert read_complexes(path, identifiers="systematic")[1] == {"SPAC12B10.12c", "SPCC4G3.10c"}
