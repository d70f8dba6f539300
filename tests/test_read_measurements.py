import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib import InputError, draft_design, read_measurements
from ppilib.datasets import simulate_pulldowns
from ppilib.locations import bundled

EXAMPLE = bundled("data") / "example"
DESIGN = "sample|bait|control\nip1|YY1|no\nip2|YY1|no\nmock|beads|yes"
EXPECTED = {"YY1": [9000, 8000, 0], "INO80": [4000, 0, 700]}


@pytest.fixture
def write(tmp_path):
    """Write a file whose tabs are given as bars, and whose bars as ¦."""

    def write(text, name="table.txt"):
        (tmp_path / name).write_text(text.replace("|", "\t").replace("¦", "|") + "\n")
        return tmp_path / name

    return write


@pytest.fixture
def read(write):
    def read(table, design=DESIGN, **options):
        return read_measurements(write(table), design and write(design, "design.tsv"), **options)

    return read


def rows(measured):
    return dict(zip(measured.proteins, measured.values.tolist(), strict=True))


def each(pattern):
    return "|".join(pattern.format(sample) for sample in ("ip1", "ip2", "mock"))


MAXQUANT = f"""Majority protein IDs|Gene names|Fasta headers|Sequence length|Intensity|\
{each("Intensity {}")}|iBAQ peptides|{each("iBAQ {}")}|{each("LFQ intensity {}")}|\
{each("MS/MS count {}")}|Only identified by site|Reverse|Potential contaminant
P25490;H0YJV7|YY1||414|17000|9000|8000|0|9|900|800|0|5100|5200|0|9|8|0|||
Q9ULG1-2||>sp¦Q9ULG1-2¦INO80_HUMAN GN=INO80 PE=1|1300|1000|1000|0|0|9|100|0|0|0|0|0|1|0|0|||
Q9ULG1|INO80||1556|3700|3000|0|700|9|300|0|70|2100|0|900|3|0|1|||
REV__Q12345||||600|600|0|0|9|60|0|0|0|0|0|1|0|0||+|
P04264;CON__P04264|KRT1||644|900|300|300|300|9|30|30|30|0|0|0|1|1|1|||+
Q99999|GAL3ST1||423|800|800|0|0|9|80|0|0|0|0|0|1|0|0|+||"""
FRAGPIPE = f"""Protein|Protein ID|Gene|Protein Length|Combined Spectral Count|\
{each("{} Spectral Count")}|{each("{} Unique Spectral Count")}|{each("{} Intensity")}|\
{each("{} MaxLFQ Intensity")}
sp¦P25490¦TYY1_HUMAN|P25490|YY1|414|17|9|8|0|7|7|0|9.0E3|8000.0|0.0|5100|5200|0
sp¦Q9ULG1¦INO80_HUMAN|Q9ULG1|INO80|1556|5|4|0|1|3|0|1|4000.0|0.0|700.0|2100|0|900
contam_sp¦P02769¦ALBU_BOVIN|P02769|ALB|607|3|1|1|1|1|1|1|300|300|300|0|0|0
rev_sp¦Q12345¦IES3_YEAST|Q12345|IES3|250|1|1|0|0|1|0|0|600|0|0|0|0|0"""
RUNS = each(r"D:\data\{}.raw")
TABLES = {
    "MaxQuant": MAXQUANT,
    "newer MaxQuant": MAXQUANT.replace("Reverse", "Decoy").replace("REV__", ""),
    "MaxQuant through R": "\n".join(
        [MAXQUANT.split("\n")[0].replace(" ", ".").replace("/", "."), *MAXQUANT.split("\n")[1:]]
    ),
    "FragPipe": FRAGPIPE,
    "DIA-NN": f"""Protein.Group|Protein.Names|Genes|First.Protein.Description|N.Sequences|{RUNS}
P25490|TYY1_HUMAN|YY1|Repressor|9|9000|8000|
Q9ULG1;H0YMN5|INO80_HUMAN|INO80;INO80X|ATPase|4|4000||700
cRAP-P02769|ALBU_BOVIN|cRAP-ALB|Albumin|3|300|300|300""",
    "Spectronaut": f"""PG.ProteinGroups|PG.Genes|{each("[1] {}.d.PG.Quantity")}
P25490|YY1|9000|8000|Filtered
Q9ULG1|INO80|4000|NaN|700""",
    "matrix": "id|note|Length|ip1|ip2|mock\nYY1|bait|414|9000|8000|\nINO80|prey|1556|4000|0|700",
    "matrix from R": "ip1|ip2|mock\nYY1|9000|8000|NA\nINO80|4000|NA|700",
    "matrix from pandas": ",ip1,ip2,mock\nYY1,9000,8000,\nINO80,4000,,700",
    "titled matrix": "May data\n\ngene|ip1|ip2|mock\nYY1|9000|8000|0\nINO80|4000|0|700",
    "totals": "gene;ip1;ip2;mock\nYY1;9000;8000;0\nINO80;4000;0;700\nTotal;13000;8000;700",
    "long": "Protein|Sample|Intensity\nYY1|ip1|9000\nYY1|ip2|8000\nINO80|ip1|4000\nINO80|mock|700",
    "SAINT": "ip1|YY1|YY1|9000\nip2|YY1|YY1|8000\nip1|YY1|INO80|4000\nmock|beads|INO80|700",
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_format_gives_the_same_measurements(read, kind):
    measured = read(TABLES[kind])
    assert rows(measured) == EXPECTED
    assert measured.design["sample"].tolist() == ["ip1", "ip2", "mock"]
    assert not measured.is_counts


@pytest.mark.parametrize("kind", ["MaxQuant", "FragPipe", "DIA-NN", "Spectronaut", "long"])
def test_a_raw_table_is_never_read_as_a_network(write, kind):
    for reader in ppilib.read_network, read_measurements:
        with pytest.raises(InputError, match="ppilib design"):
            reader(write(TABLES[kind]))


def test_replicates_tell_a_plain_matrix_from_scored_pairs(write):
    with pytest.raises(InputError, match="ppilib design"):
        ppilib.read_network(EXAMPLE / "quantities.tsv")
    pairs = "bait|prey|a_1|a_2|b_1|b_2\nYY1|INO80|1|2|3|4\nMAX|MYC|1|2|3|4"
    assert ppilib.read_network(write(pairs), weight="a_1").n_pairs == 2


def test_the_account_says_what_was_chosen_and_dropped(read):
    measured = read(MAXQUANT)
    account = " ".join(measured.account)
    for words in ("quantity Intensity", "1 row of decoys", "1 row marked as contaminants", "site"):
        assert words in account
    assert measured.details.loc["INO80"].to_dict() == {
        "symbol": "INO80",
        "accession": "Q9ULG1",  # Of its more abundant isoform.
        "length": 1556,
    }


@pytest.mark.parametrize(
    ("table", "quantity", "bait", "is_counts"),
    [
        (MAXQUANT, "lfq", [5100, 5200, 0], False),
        (MAXQUANT, "iBAQ", [900, 800, 0], False),
        (MAXQUANT, "counts", [9, 8, 0], True),
        (FRAGPIPE, "Spectral Count", [9, 8, 0], True),
        (FRAGPIPE, "MaxLFQ", [5100, 5200, 0], False),
    ],
)
def test_another_quantity_can_be_chosen(read, table, quantity, bait, is_counts):
    measured = read(table, quantity=quantity)
    assert (rows(measured)["YY1"], measured.is_counts) == (bait, is_counts)


def test_a_quantity_that_was_not_computed_is_passed_over(read):
    header = f"Protein|Protein ID|Gene|{each('{} Intensity')}|{each('{} Spectral Count')}"
    assert rows(read(f"{header}\nx|P25490|YY1|0.0|0.0|0.0|9|8|0")) == {"YY1": [9, 8, 0]}


def test_labelled_channels_are_the_samples_and_not_their_sums(write):
    tags = "Intensity A|Reporter intensity corrected 1 A|Reporter intensity corrected 2 A"
    silac = "Intensity A|Intensity L|Intensity H|Intensity L A|Intensity H A"
    for labels, samples in (tags, ["1 A", "2 A"]), (silac, ["L A", "H A"]):
        table = f"Protein IDs|{labels}\nP25490" + "|9000" * (labels.count("|") + 1)
        assert draft_design(write(table))["sample"].tolist() == samples


def test_logarithms_are_never_taken_for_intensities(read):
    logged = "gene|ip1|ip2|mock\nYY1|20.5|21|NaN\nINO80|18.2|0|10"
    with pytest.raises(InputError, match="may be logarithms.*`scale`"):
        read(logged)
    assert read(logged, scale="log2").values[:, 1:].tolist() == [[2**21, 0], [0, 1024]]
    spectronaut = f"PG.Genes|{each('{}.PG.Log2Quantity')}\nYY1|10|11|Filtered"
    assert rows(read(spectronaut)) == {"YY1": [1024, 2048, 0]}


def test_names_follow_the_shared_rules(read):
    assert read(MAXQUANT, identifiers="accession").proteins == ("P25490", "Q9ULG1-2", "Q9ULG1")
    assert read(MAXQUANT, contaminants=["Q9ULG1"]).proteins == ("YY1",)
    assert read(TABLES["DIA-NN"], groups="drop").proteins == ("YY1",)
    renamed = read(MAXQUANT, mapping={"YY1": "NF-E1"})
    assert renamed.design["bait"].tolist() == ["NF-E1", "NF-E1", "beads"]


def test_saints_three_files(write):
    measured = read_measurements(
        write("1|YY1|P1|9\n1|YY1|P2|4\n1|YY1|P2|3\n2|2|P2|1\n2|2|P3|2"),
        write("1|YY1|T\n2|2|C", "bait.dat"),
        preys=write("P1|414|YY1\nP2|1556|INO80", "prey.dat"),
    )
    assert rows(measured) == {"YY1": [9, 0], "INO80": [4, 1], "P3": [0, 2]}
    assert measured.is_counts and measured.design["control"].tolist() == [False, True]
    assert "kept the larger value: 1 row, first line 3" in " ".join(measured.account)
    assert len(measured.sources) == 3


def test_a_saint_result_holds_its_own_design(read):
    result = (
        "Bait|Prey|PreyGene|Spec|ctrlCounts|BFDR\nYY1|P2|INO80|4¦5|0¦1¦0|0\nMAX|P2|INO80|2|0¦1¦0|1"
    )
    measured = read(result + "\nMAX|P3|MYC|7|0¦0¦3|0", None)
    assert rows(measured) == {"INO80": [4, 5, 2, 0, 1, 0], "MYC": [0, 0, 7, 0, 0, 3]}
    assert [len(pulldown.runs) for pulldown in measured.pulldowns] == [2, 1]
    with pytest.raises(InputError, match="one SAINT result at a time"):
        read(result + "\nMAX|P3|MYC|7¦1|0¦0¦3|0", None)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("gene|ip1|ip2|mock\nYY1|90|8O|0\nA|1|1|1\nB|1|1|1", {}, "line 2: ip2 is '8O'"),
        ("gene|ip1|ip2|mock\nYY1|9000|-8000|0", {}, "YY1 has the quantity -8000 in ip2"),
        ("gene|ip1|ip1|mock\nYY1|90|80|0", {}, "two columns are called ip1"),
        ("gene|ip1|ip2|mock\nYY1|0|0|0", {}, "every quantity is 0"),
        (MAXQUANT, {"quantity": "area"}, "Choose from Intensity, iBAQ"),
        (MAXQUANT, {"scale": "ln"}, "scale must be one of"),
        (f"Protein.Group|Protein.Names|Precursor.Id|{RUNS}\nP1|A|AK2|1|2|3", {}, "pg_matrix"),
    ],
)
def test_a_bad_table_is_refused(read, table, options, message):
    with pytest.raises(InputError, match=message):
        read(table, **options)


@pytest.mark.parametrize(
    "design",
    [
        "Sample Name;Bait;Is control\nmock;beads;TRUE\nip2;yy1;FALSE\nip1;Yy1;FALSE",
        "sample|bait|control\nLFQ intensity ip1|P25490|\nIntensity ip2|P25490|\nMOCK||yes",
        "sample|bait|control\nC:\\raw\\ip1.raw|H0YJV7|no\n/mnt/ip2.mzML|H0YJV7|no\nmock|x|yes",
        "ip1|YY1|T|redone\nip2|YY1|T|ok\nmock|beads|C|ok",
        "My design\n\nrun|bait|type\nip1|YY1|test\nip2|YY1|test\nmock|beads|control",
    ],
)
def test_designs_as_people_save_them(read, design):
    (pulldown,) = read(MAXQUANT, design).pulldowns
    assert pulldown[:3] == ("YY1", "", "YY1")
    assert (pulldown.runs.tolist(), pulldown.controls.tolist()) == ([0, 1], [2])


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (DESIGN.replace("ip2", "ip3"), "no sample ip3. It has ip2, which the design lacks"),
        (DESIGN.replace("ip2", "ip1"), "repeats the samples ip1"),
        (DESIGN.replace("ip2", "Intensity ip1"), "one sample twice: ip1, Intensity ip1"),
        (DESIGN.replace("yes", "?"), "whether these samples are controls: mock"),
        (DESIGN.replace("ip2|YY1", "ip2|"), "no bait for ip2"),
        (DESIGN.replace("|no", "|yes"), "no sample with a bait"),
        ("sample|bait\nip1|YY1\nmock|IgG", "no column control"),
    ],
)
def test_a_design_that_does_not_fit_is_refused(read, design, message):
    with pytest.raises(InputError, match=message):
        read(MAXQUANT, design)


@pytest.mark.parametrize(
    ("design", "sentence"),
    [
        (DESIGN.replace("YY1", "INO8O"), "INO8O of ip1, ip2 matches no protein .* mean INO80?"),
        (DESIGN.replace("beads|yes", "IgG|no"), "IgG of mock .* reads like a control.*no controls"),
        (DESIGN.replace("ip2|YY1|no\n", ""), "Left out 1 sample that the design lacks: ip2"),
        ("sample|bait|control|conditon\nip1|YY1|no|a", "Did not use the design's conditon"),
    ],
)
def test_what_may_be_a_slip_in_the_design_is_pointed_out(read, design, sentence):
    assert pd.Series([" ".join(read(MAXQUANT, design).account)]).str.contains(sentence).item()


def test_constructs_of_one_protein_are_not_pooled(read):
    measured = read(MAXQUANT, DESIGN.replace("ip1|YY1", "ip1|mT-YY1").replace("2|YY1", "2|YY1_K9R"))
    assert [one[:3] for one in measured.pulldowns] == [
        ("mT-YY1", "", "YY1"),
        ("YY1_K9R", "", "YY1"),
    ]


def test_controls_serve_their_own_batch_and_condition():
    design = pd.DataFrame(
        [row.split(",") for row in ("A,no,x,1", "A,no,y,1", "B,no,x,2", "C,no,z,3")]
        + [row.split(",") for row in ("c,yes,x,1", "c,yes,y,1", "c,yes,,2")],
        columns=["bait", "control", "condition", "batch"],
    ).assign(sample=list("abcdefg"))
    values = pd.DataFrame(1, ["A"], design["sample"])
    measured = ppilib.Measurements.from_frames(values, design[::-1], is_counts=True)
    assert [one.controls.tolist() for one in measured.pulldowns] == [[4], [5], [6], [4, 5, 6]]
    assert measured.select("gc").pulldowns[0].controls.tolist() == [1]


def test_measurements_neither_change_nor_change_their_input():
    values = pd.DataFrame({"ip": [9000.0, np.nan], "mock": [np.nan, 700.0]}, ["YY1", "INO80"])
    design = pd.DataFrame({"sample": ["ip", "mock"], "bait": "YY1", "control": [False, True]})
    measured = read_measurements(values, design)
    assert values.isna().sum().tolist() == [1, 1]
    values.iloc[0, 0] = 1
    copy = measured.design
    copy.loc[0, "bait"] = "MAX"
    assert (measured.values[0, 0], measured.design["bait"][0]) == (9000, "YY1")
    with pytest.raises(ValueError, match="read-only"):
        measured.values[0, 0] = 1


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        ("YY1_1 YY1_2 IgG_1", "YY1/no YY1/no IgG/yes"),
        ("yy1-rep1 NKX2-1-2 ctrl1 ctrl2", "YY1/no NKX2-1/no ctrl/yes ctrl/yes"),
        ("0412_GFP_YY1_R1 0412_Chd4BF_R1 0412_GFP_R1", "YY1/no Chd4/no GFP/yes"),
        ("M61_YY1_drug_1 M62_YY1_dmso_1 M63_EV_drug_1", "YY1/no/drug YY1/no/dmso EV/yes/drug"),
        ("mt-YY1_1 YY1-mt_1 nls_1", "mt-YY1/no YY1-mt/no nls/?"),
        ("YY1_1 YY1_IgG_1", "YY1/no YY1_IgG/?"),
        ("nsp7_1 nsp8_1 mock_1", "nsp7/no nsp8/no mock/yes"),
        ("YY1_batch1_1 IgG_batch2_1", "YY1/no//batch1 IgG/yes//batch2"),
        ("S1 S2", "S1/? S2/?"),
    ],
)
def test_a_design_is_drafted_from_the_sample_names(samples, expected):
    draft = draft_design(pd.DataFrame(90, ["YY1", "NKX2-1", "Chd4"], samples.split()))
    found = ["/".join(row).rstrip("/") for row in draft.drop(columns="sample").to_numpy()]
    assert found == expected.split()


def test_the_command_drafts_the_examples_design_and_spares_an_edited_one(command, tmp_path):
    words = "design", EXAMPLE / "quantities.tsv", "-o", tmp_path / "design.tsv"
    assert "Controls: control." in command(*words).stderr
    drafted = read_measurements(EXAMPLE / "quantities.tsv", tmp_path / "design.tsv")
    simulated = simulate_pulldowns(conditions=True).measurements
    pd.testing.assert_frame_equal(drafted.design, simulated.design)
    pd.testing.assert_frame_equal(drafted.to_frame(), simulated.to_frame())
    assert "may hold your edits" in command(*words).stderr


def test_published_tables(real_data):
    mafg = ppilib.datasets.load("mafg")
    assert {(one.protein, len(one.runs), len(one.controls)) for one in mafg.pulldowns} == {
        ("MAFG", 3, 9)
    }
    assert [one.label for one in mafg.pulldowns[:2]] == ["mT-MAFG (DMSO)", "MAFG-mT (DMSO)"]
    table = pd.read_csv(real_data / "chahp_proteinGroups.txt", sep="\t", index_col="Gene names")
    chahp = ppilib.datasets.load("chahp")
    assert chahp.to_frame().loc["Adnp", "Adnp_IP05"] == table.loc["Adnp", "Intensity Adnp_IP05"]
    assert chahp.design["bait"].tolist() == ["Adnp"] * 3 + ["Chd4"] * 3 + ["ctrl"] * 3


def test_a_wide_table_in_several_blocks(read, monkeypatch, recwarn):
    """Its head is shorter than usual, and one sample sees nothing until far below that."""
    monkeypatch.setattr("ppilib.io.tables.table.HEAD_CELLS", 1_000)
    monkeypatch.setattr("ppilib.io.tables.delimited.BLOCK_CHARACTERS", 10_000)
    counts = np.random.default_rng(0).integers(1, 99, (120, 150))
    table = pd.DataFrame(counts, [f"G{n}" for n in range(120)]).add_prefix("run")
    table = table.rename_axis("gene").astype(object)
    table.iloc[:100, 7], table.iloc[110, 9], counts[:100, 7], counts[110, 9] = "", "NA", 0, 0
    design = "sample|bait|control\n" + "\n".join(f"{run}|G1|no" for run in table)
    measured = read(table.to_csv(sep="|"), design).to_frame()
    assert measured.loc[table.index].to_numpy().tolist() == counts.tolist() and not recwarn
    table.iloc[115, 140] = "inf"
    with pytest.raises(InputError, match="line 117: run140 is 'inf'"):
        read(table.to_csv(sep="|"), design)
