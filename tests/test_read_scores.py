"""No score is silently unused or read upside down, and nothing but pairs is read as pairs."""

import numpy as np
import pandas as pd
import pytest
from reading import account, pairs

from ppilib import InputError, read_network

AB, AC, AD = ("A", "B"), ("A", "C"), ("A", "D")


def table(labels, *rows):
    lines = [f"bait\tprey\t{labels}", *(f"A\t{p}\t{r}" for p, r in zip("BCD", rows, strict=False))]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "label",
    ["Scores", "weights", "Score (0-1)", "Confidence [a.u.]", "score_final", "HGScore", "Prob.",
     "Similarities", "posterior probability", "-log10 p", "-log10(FDR)", "neg_log10_pval"],
)  # fmt: skip
def test_labels_of_strengths(read, label):
    assert pairs(read(table(label, 0.9, 0.25, 0))) == {AB: 0.9, AC: 0.25}


@pytest.mark.parametrize(
    "label", ["correlation", "Pearson's r", "r", "PCC", "cor", "z_score", "log odds", "log2FC"]
)
def test_a_pair_on_the_negative_side_is_no_edge(read, label):
    assert pairs(read(table(label, 0.9, 0.25, -0.95))) == {AB: 0.9, AC: 0.25}


@pytest.mark.parametrize(
    "label", ["PEP", "error probability", "Posterior Error Probability", "prob_false"]
)
def test_an_error_probability_is_turned_round(read, label):
    assert pairs(read(table(label, 0.25, 0.875, 1))) == {AB: 0.75, AC: 0.125}


@pytest.mark.parametrize(
    "label", ["FDR", "adj.P.Val", "q-value", "padj", "Adjusted p-value", "FDR score"]
)
def test_an_fdr_cuts(read, label):
    content = table(label, 0.01, 0.2, "NA")
    assert pairs(read(content)) == {AB: 1}
    assert pairs(read(content, max_fdr=1)) == {AB: 1, AC: 1}
    assert pairs(read(table(f"{label} (%)", 1, 20))) == {AB: 1}
    with pytest.raises(InputError, match=f"line 3: {label} is not from 0 to 1"):
        read(table(label, 0.01, 12))


@pytest.mark.parametrize(
    "label", ["distance", "Dissimilarity", "distance score", "rank", "p.value", "Kd (nM)", "Wert"]
)
def test_numbers_that_are_no_known_strength_need_a_choice(read, label):
    content = table(label, 0.01, 0.75)
    with pytest.raises(InputError, match="may tell good pairs from bad.*`weight` none"):
        read(content)
    assert pairs(read(content, weight="none")) == {AB: 1, AC: 1}


def test_a_mass_is_no_weight_and_a_bound_is_a_number(read):
    content = table("Mol. weight [kDa]\tConfidence\tFDR", "50\t0.9\t<0.001", "40\t0.5\t>0.05")
    assert pairs(read(content)) == {AB: 0.9}


def test_a_distance_is_never_a_weight(read):
    with pytest.raises(InputError, match="Euclidean distance is no strength"):
        read(table("Euclidean distance", 1, 2), weight=3)


@pytest.mark.parametrize("options", [{}, {"max_fdr": 0.05}, {"max_fdr": 0.05, "weight": "none"}])
@pytest.mark.parametrize(
    ("label", "up", "down"),
    [
        ("logFC", 3, -3),
        ("Fold change", 8, 0.125),
        ("log2 ratio", "Inf", -1),
        ("FC", 8, -8),
        ("Ratio H/L", 8, 0.1),
    ],
)
def test_a_depleted_prey_is_no_hit_whatever_its_fdr(read, label, up, down, options):
    content = table(f"{label}\tFDR", f"{up}\t0.001", f"{down}\t0.001", "5\t0.5")
    assert list(pairs(read(content, **options))) == [AB]


@pytest.mark.parametrize("label", ["WD", "scoreWD", "NWD-Score", "WDN score", "Normalized WD"])
def test_ports_of_comppass(read, label):
    content = f"idBait\tidPrey\tAvePSM\tscoreZ\t{label}\nA\tB\t9\t4\t2.5\nA\tC\t9\t5\t0.5\n"
    assert pairs(read(content)) == {AB: 2.5}


def test_mist_beside_saint_passes_both_cuts(read):
    content = table("MIST\tSaint_BFDR", "0.9\t0", "0.9\t0.4", "0.5\t0")
    assert pairs(read(content)) == {AB: 0.9}
    assert pairs(read(content, min_score=0.4)) == {AB: 0.9, AD: 0.5}


def test_real_mist_beside_saint(formats):
    path = formats / "mist_with_saint_gordon2020.tsv.gz"
    rows = pd.read_csv(path, sep="\t").query("MIST >= 0.75")
    assert len(rows) == 474
    assert read_network(path).n_pairs == (rows["Saint_BFDR"] <= 0.05).sum() == 287


def test_a_column_of_verdicts_and_a_count_of_zero(read):
    assert pairs(read(table("score\tsignificant", "2\tTRUE", "3\tFALSE"))) == {AB: 2}
    assert pairs(read(table("significant", "+", ""))) == {AB: 1}
    assert pairs(read(table("Interacts", "yes", "no"))) == {AB: 1}
    assert pairs(read(table("Significant\tDifference", "+\t2", "+\t-2"))) == {AB: 2}
    assert pairs(read(table("Spectral count", 4, 0))) == {AB: 1}


def test_conditions_stay_apart_and_can_be_chosen(read):
    content = "bait,prey,Cell line\nA,B,HeLa\nA,C,293T\nA,B,293T\n"
    network = read(content)
    assert network.purifications["purification"].tolist() == ["A:293T", "A:293T", "A:HeLa"]
    assert "Pooled the conditions HeLa, 293T" in account(network)
    assert pairs(read(content, condition="hela")) == {AB: 1}
    assert "Pooled the conditions" in account(read(content, kind="undirected"))
    with pytest.raises(InputError, match="Choose from HeLa, 293T"):
        read(content, condition="K562")


def test_rows_that_fail_the_cut_stay_among_the_observations(read):
    labels = "AvgSpec\tSaintScore\tFoldChange\tBFDR"
    content = table(labels, "30\t1\t8\t0", "2\t0.1\t0.5\t0.4", "9\t1\t4\t0")
    network = read(content, contaminants="D")
    seen = network.observations[["prey", "hit", "score", "fdr", "log2_fold_change", "abundance"]]
    assert seen.values.tolist() == [["B", True, 1, 0, 3, 30], ["C", False, 0.1, 0.4, -1, 2]]
    assert "cut" in network.left_out["C"] and "contaminants" in network.left_out["D"]
    assert read("bait,prey\nA,B\n").observations is None


def long_table(header, sample):
    rows = [f"GENE{p}\t{sample(f)}\t{p + f + 0.5}" for p in range(8) for f in range(1, 5)]
    return "\n".join([header, *rows])


NO_PAIRS = {
    "fractions": long_table("Protein\tFraction\tIntensity", "F{}".format),
    "fractions by number": long_table("Protein\tFraction\tIntensity", str),
    "fractions without a header": long_table("", "F{:02}".format),
    "numbers without a header": long_table("", str),
    "tissues": long_table("Gen\tOrgan\tScore", lambda f: "ABCDE"[f] * 4),
    "a few wells": "Protein,Well,Area\nGCN5,A1,3\nGCN5,A2,4\nADA2,A1,5\n",
    "two names of one protein": "Protein.Group,Genes,a,b\nP11111,AA1,3,4\nP22222,BB1,5,6",
    "the same name twice": "Protein\tEntry\tGene\tIP1\nAA1\tAA1\tX1\t3\nBB1\tBB1\tY1\t5\n",
    "a mapping": "UniProt,Symbol\nP11111,AA1\nP22222,BB1\n",
    "a mapping without a header": "".join(f"P{11111 + n}\tGENE{n}\n" for n in range(30)),
    "preys by baits": "Prey,Bait1,Bait2\nGCN5,12,3\nADA2,7,9\n",
    "UniProt's mapping": "From\tTo\nP11111\tAA1\nP22222\tBB1\n",
    "a sheet of baits": "Bait,UniProt,Tag\nAA1,P11111,FLAG\nBB1,P22222,FLAG\n",
    "a design": "sample,bait,control\nip1,GCN5,no\nip2,GFP,yes\n",
    "terms": "Gene,GO term\nGCN5,GO:0000124\nADA2,GO:0000124\n",
    "members": "".join(f"set{n // 5}\tGENE{n}\n" for n in range(30)),
}


@pytest.mark.parametrize("content", NO_PAIRS.values(), ids=NO_PAIRS)
def test_a_table_that_is_no_list_of_pairs_is_refused(read, content):
    with pytest.raises(InputError, match="`columns`|ppilib design"):
        read(content)


@pytest.mark.parametrize(
    "name",
    ["chahp_combined_protein.tsv", "chahp_proteinGroups.txt", "mafg_report.pg_matrix.tsv",
     "unc13a_spectronaut.csv"],
)  # fmt: skip
def test_real_raw_tables_are_no_networks(real_data, name):
    with pytest.raises(InputError, match="ppilib design"):
        read_network(real_data / name)


def test_pairs_between_two_sets_of_proteins_can_be_confirmed(read):
    rows = "".join(f"VIRAL{n % 3}\tHOST{n}\n" for n in range(30))
    with pytest.raises(InputError, match="hardly a name in common.*`columns` 1 2"):
        read(rows)
    assert read(rows, columns=(1, 2)).n_pairs == read("source\ttarget\n" + rows).n_pairs == 30
    assert np.array_equal(read(rows, kind="AP-MS").baits, ["VIRAL0", "VIRAL1", "VIRAL2"])
