"""Names in networks, mappings and the user's own lists."""

import pandas as pd
import pytest
from openpyxl import Workbook
from reading import account, pairs

from ppilib import InputError, read_network

SCREEN = "bait,prey\n" + "".join(
    f"{bait},{prey}\n" for bait in ("ARP2", "ARP3", "my tag") for prey in ("ARP2", "KRT1", "TUBB")
)
ACCESSIONS = "P11111 P22222\nP22222 P33333\nP33333 P44444\n"


@pytest.fixture
def file(tmp_path):
    def file(content, name="list.txt"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    "mark", ["NA", "NAN", "NaN", "nan", "None", "NULL", "n/a", "<NA>", "-", "?", ".", "unknown"]
)
def test_a_mark_for_a_missing_name_is_no_protein(read, file, mark):
    network = read(f"bait,prey\nARP2,ARP3\nARP2,{mark}\nCAP1,{mark}\nCAP1,Actb\n")
    assert network.proteins == ("ARP2", "ARP3", "Actb", "CAP1")
    assert f"Dropped 2 rows with {mark} in place of a name" in account(network)
    new = {"P11111": "ONE", "P22222": mark, "P33333": mark}
    saved = file("".join(f"{old},{name}\n" for old, name in new.items()))
    for mapping in (new, saved):
        assert read(ACCESSIONS, mapping=mapping).proteins == ("ONE", "P22222", "P33333", "P44444")


def test_genes_that_look_like_such_marks_are_known_by_their_company(read):
    assert read("bait,prey\nnan,iav\nna,unc79\nna,CG33988\n").baits == ("na", "nan")
    assert read("bait,prey\nNA,CALR\nHA,CALR\nNP,KPNA2\n").baits == ("HA", "NA", "NP")
    assert read("bait,prey\nNA,CALR\n", mapping={"NA": "NRAM"}).baits == ("NRAM",)
    assert read("bait,prey\nA,NA;B\n").proteins == ("A", "B")


def test_groups_and_fasta_headers(read):
    content = (
        "bait\tprey\nA\tB|C\nA\tsp|P11111|ONE_HUMAN\nA\tsp|P22222|TWO_HUMAN;sp|P33333|X_HUMAN\n"
    )
    assert read(content).proteins == ("A", "B", "P11111", "P22222")


def test_mappings_as_databases_give_them(read, file):
    kinds = "P11111\tUniProtKB-ID\tONE_HUMAN\nP11111\tGene_Name\tONE\nP11111\tGI\t12\n"
    assert "ONE" in read(ACCESSIONS, mapping=file(kinds)).proteins
    info = file("#string_protein_id\tpreferred_name\tprotein_size\n9606.ENSP1\tONE\t300\n")
    links = "protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 900\n"
    assert pairs(read(links, mapping=info)) == {("ENSP2", "ONE"): 0.9}


def test_synonyms_go_from_a_mapping_and_phrases_stay_whole(read, file):
    new = ["ONE OLD1", "TWO, OLD2", "Histone H3", "Histone H4"]
    saved = file("".join(f"P{11111 * n}\t{name}\n" for n, name in enumerate(new, 1)))
    assert read(ACCESSIONS, mapping=saved).proteins == ("Histone H3", "Histone H4", "ONE", "TWO")


def test_a_mapping_that_merges_many_names_is_an_error(read, file):
    wrong_column = file("P11111,Human,ONE\nP22222,Human,TWO\nP33333,Human,THREE\n")
    with pytest.raises(InputError, match="merge 3 different names into 'Human'"):
        read(ACCESSIONS, mapping=wrong_column)
    isoforms = {f"P11111-{n}": "ONE" for n in (1, 2, 3)}
    assert read("".join(f"{name} TWO\n" for name in isoforms), mapping=isoforms).n_pairs == 1


LISTS = {
    "one to a line": "KRT1\ntubb\nALB\n",
    "on one line": "KRT1, TUBB\n",
    "typed freely": "# frequent\nKRT1,ALB\n\nTUBB\n",
    "a header": "Contaminants\nKRT1\nTUBB\n",
    "notes that name proteins": "Gene,Seen with bait\nKRT1,ARP2\nTUBB,ARP3\n",
    "a column of baits": "Bait;Gene\nARP2;KRT1\nARP3;TUBB\n",
    "notes without a header": "KRT1\tskin\nTUBB\tvery abundant\n",
    "notes on some lines": "KRT1\tsticks to ARP2\nTUBB\n",
    "counts": "Rank,Accession,Gene symbol,Runs\n1,P04264,KRT1,400\n2,P07437,TUBB,380\n",
    "an unknown header": "Art\tKontaminante\nHaut\tKRT1\nSkelett\tTUBB\n",
    "remarks": "Frequent in our ARP2 runs\nKRT1 # sticks to ARP2\n- TUBB (as ARP2, too)\n",
    "synonyms": "Entry\tGene Names\nP04264\tKRT1 KRTA\nP07437\tTUBB ARP2\n",
}


@pytest.mark.parametrize("content", LISTS.values(), ids=LISTS)
def test_lists_of_contaminants(read, file, content):
    path = file(content)
    for given in (path, str(path), [path]):
        network = read(SCREEN, contaminants=given)
        assert set(network.purifications["prey"]) == {"ARP2"}
        assert path in network.sources


def test_lists_in_workbooks_and_frames_and_of_controls(read, file, tmp_path):
    book = Workbook()
    book.active.append(["KRT1"])
    book.active.append(["TUBB"])
    book.save(tmp_path / "list.xlsx")
    frame = pd.DataFrame({"gene": ["KRT1", "TUBB"], "note": ["ARP2", ""]})
    for given in (tmp_path / "list.xlsx", frame, frame["gene"], {"KRT1", "TUBB"}):
        assert set(read(SCREEN, contaminants=given).purifications["prey"]) == {"ARP2"}
    assert read(SCREEN, contaminants=None).n_pairs == read(SCREEN).n_pairs
    for content in ("my tag\n", "my tag\nmock run\n", "Bait,Note\nmy tag,as ARP2\n"):
        assert read(SCREEN, controls=file(content)).baits == ("ARP2", "ARP3")


@pytest.mark.parametrize("option", ["controls", "contaminants"])
def test_a_list_that_cannot_work_is_an_error(read, file, option):
    with pytest.raises(InputError, match="Cannot read absent.txt"):
        read(SCREEN, **{option: "absent.txt"})
    for given in (["P04264"], file("P04264\nP07437\n")):
        with pytest.raises(InputError, match=f"None of the `{option}` is in the data.*P04264"):
            read(SCREEN, **{option: given})
    with pytest.raises(InputError, match="lists no|no rows"):
        read(SCREEN, **{option: file("")})


def test_a_list_whose_columns_both_hold_proteins_is_refused(read, file):
    with pytest.raises(InputError, match="several of its columns hold proteins"):
        read(SCREEN, contaminants=file("KRT1\tARP2\nTUBB\tARP3\n"))


def test_a_contaminant_may_go_by_either_of_its_names(read):
    content = "Bait,Prey,PreyGene,AvgP\nARP2,P04264,KRT1,1\nARP2,P61158,ARP3,1\nARP2,P11111,,1\n"
    for name in ("KRT1", "P04264"):
        assert read(content, contaminants=[name]).proteins == ("ARP2", "ARP3", "P11111")


@pytest.mark.parametrize(
    "label",
    ["Strn", "Strn_HeLa", "BirA_STRN", "GFP-STRN", "STRN-3xFLAG", "STRN (293T)", "STRN_rep2"],
)
def test_a_baits_label_is_resolved_to_its_protein(read, label):
    network = read(f"bait\tprey\n{label}\tMOB4\nSTRN\tMOB4\nMOB4\tSTRN\nMOB4\tGFP\n")
    assert network.proteins == ("GFP", "MOB4", "STRN")
    assert set(network.purifications["purification"]) == {label, "STRN", "MOB4"}


def test_other_words_in_a_label_need_the_protein_in_its_own_pull_down(read):
    assert read("bait,prey\nMAFG_drug,MAFG\nMAFG_drug,BACH1\n").baits == ("MAFG",)
    assert read("bait,prey\nMAX-Venus,MAX\nMYC_HeLa,MAX\nMAX,MYC\n").baits == ("MAX", "MYC")
    viral = "bait,prey\nSARS_CoV2_N,SARS\nSARS_CoV2_E,BRD4\nHLA-C,HLA\nNKX2-1,NKX2\n"
    assert read(viral).baits == ("HLA-C", "NKX2-1", "SARS_CoV2_E", "SARS_CoV2_N")


def test_real_bait_labels(real_data):
    network = read_network(real_data / "hippo_saint.txt")
    assert (len(network.baits), network.purifications["purification"].nunique()) == (19, 24)
    assert [name for name in network.proteins if name.upper().startswith("STRN")] == [
        "STRN", "STRN3", "STRN4",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "header",
    ["GeneA,GeneB,UniprotA,UniprotB,SymbolA,SymbolB",
     "Bait GeneID,Prey GeneID,Bait accession,Prey accession,Bait symbol,Prey symbol"],
)  # fmt: skip
def test_identifiers_picks_between_columns(read, header):
    content = f"{header}\n10097,10096,P61160,P61158,ACTR2,ACTR3\n"
    assert (
        read(content).proteins == read(content, identifiers="symbol").proteins == ("ACTR2", "ACTR3")
    )
    assert read(content, identifiers="accession").proteins == ("P61158", "P61160")
    assert read(content, identifiers="entrez").proteins == ("10096", "10097")
