import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import numpy as np
import pytest

import ppilib
from ppilib import InputError
from ppilib.io import go as reader

OBO = (Path(__file__).parent / "data/go/small.obo").read_text()
GAF = (Path(__file__).parent / "data/go/small.gaf").read_text()
DIRECT = {"A": [4], "B": [4], "C": [5], "D": [6], "E": [4, 6], "F": [2], "G": [3], "H": [6]}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("PPILIB_CACHE", str(tmp_path / "cache"))

    def read(obo=OBO, gaf=GAF, **options):
        (tmp_path / "go.obo").write_bytes(obo.encode())
        (tmp_path / "go.gaf").write_bytes(gaf.encode())
        return ppilib.read_go(tmp_path / "go.obo", tmp_path / "go.gaf", **options)

    return read


def numbers(terms):
    return sorted(int(term[3:]) for term in terms.index)


def direct(go, aspect="BP"):
    return {name: numbers(go.terms_of(name, aspect)) for name in go.annotated(aspect=aspect)}


def gaf_line(entry, symbol, term, kind="protein", taxon="taxon:4932"):
    cells = ["DB", entry, symbol, "", f"GO:{term:07}", "REF:1", "IDA", "", "P", "", "", kind, taxon]
    return "\t".join([*cells, "20010304", "DB\n"])


def test_iea_nd_and_not_are_left_out_and_old_ids_resolved(read):
    go = read()
    assert direct(go) == DIRECT
    assert direct(go, "MF") == {"A": [8], "D": [7]}
    assert go.account == (
        "GO: ontology 2001-02-03, annotations 2001-03-04; 8 terms.",
        "Kept 11 annotations of 8 genes; left out 4 marked IEA, ND, NOT.",
        "Mapped 2 alternative or replaced ids to their live terms.",
        "Left out the annotations to obsolete or unknown terms (1 in all), such as GO:0000099.",
    )


def test_evidence_can_be_chosen_but_not_stays_out(read):
    assert direct(read(exclude_evidence=())) == DIRECT | {"A": [4, 6], "I": [1]}
    assert direct(read(exclude_evidence="IDA")) == {"A": [4, 6], "F": [2], "G": [3], "I": [1]}
    with pytest.raises(InputError, match="exclude_evidence must be one of .*IEA.*'IAE'"):
        read(exclude_evidence=["IAE"])


def test_only_is_a_and_part_of_within_an_aspect_are_followed(read):
    go = read()
    above = {term: numbers(go.ancestors(f"GO:{term:07}")) for term in (4, 5, 6, 8)}
    assert above == {4: [1, 2, 4], 5: [1, 2, 3, 5], 6: [1, 3, 6], 8: [7, 8]}
    assert go.links("MF").to_numpy().tolist() == [["GO:0000008", "GO:0000007", "is_a"]]


def test_a_term_that_was_split_or_replaced_in_a_circle_has_no_heir(read):
    split = OBO.replace("by: GO:0000006", "by: GO:0000006\nreplaced_by: GO:0000004")
    for obo in (split, OBO.replace("by: GO:0000006", "by: GO:0000060")):
        assert read(obo).lost_terms == ["GO:0000060", "GO:0000099"]


def test_proteins_match_by_id_symbol_or_synonym(read):
    names = ["ID3", "C", "YAL002C", "A", "NA", "c", "nobody", ""]
    assert read().symbols(names) == ["C", "C", "B", "A", "H", "C", "nobody", ""]


def test_an_ambiguous_synonym_matches_nothing_and_is_reported_once(read, caplog):
    go = read()
    assert go.annotated(["twin", "A"]) == ["A"]
    assert np.isnan(go.similarity(["twin", "A"]).loc["twin", "A"])
    assert len(caplog.messages) == 1 and "twin" in caplog.text and "several genes" in caplog.text


def test_entries_of_one_symbol_are_one_gene_within_a_species(read, caplog):
    go = read(gaf=GAF + gaf_line("ID11", "C", 6) + gaf_line("ID12", "D", 4, taxon="taxon:9606"))
    assert numbers(go.terms_of("ID3")) == numbers(go.terms_of("C")) == [5, 6]
    assert go.annotated(["D", "ID4", "ID12"]) == ["ID4", "ID12"] and "several" in caplog.text


def test_whole_complexes_are_no_genes(read):
    assert direct(read(gaf=GAF + gaf_line("CPX-1", "AB", 4, kind="protein_complex"))) == DIRECT


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n \n") + "\n",
        lambda text: "\n".join(line.rstrip() for line in text.splitlines()),
        lambda text: text.replace("\n\n", "\n").replace("id: GO:0000004", "id:GO:0000004 ! note"),
        lambda text: text.replace("\t", " \t").replace("\n", " \n"),
    ],
    ids=["windows", "blank lines", "15 columns", "cramped", "padding"],
)
def test_files_as_people_save_them(read, resave):
    assert direct(read(resave(OBO), resave(GAF))) == DIRECT


def test_cells_that_a_spreadsheet_quoted(read):
    go = read(gaf='"!a comment, quoted"\t\t\n' + GAF + gaf_line("ID11", '"ARG5,6"', 4))
    assert direct(go) == DIRECT | {"ARG5,6": [4]}


def test_gzip_whole_and_cut_off(tmp_path):
    obo, gaf = tmp_path / "go.obo.gz", tmp_path / "go.gaf.gz"
    obo.write_bytes(gzip.compress(OBO.encode()))
    gaf.write_bytes(gzip.compress(GAF.encode()))
    go = ppilib.read_go(obo, str(gaf))
    assert direct(go) == DIRECT and go.sources == (obo, gaf)
    gaf.write_bytes(gaf.read_bytes()[:-20])
    with pytest.raises(InputError, match="go.gaf.gz.*again"):
        ppilib.read_go(obo, gaf)
    with pytest.raises(InputError, match="absent.obo: there is no such file"):
        ppilib.read_go(tmp_path / "absent.obo", gaf)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("name: transport", "name transport", ", line 24: expected 'tag: value'"),
        ("id: GO:0000003\n", "", ": the term after GO:0000002 needs one id"),
        ("[Term]\nid: GO:0000003", "id: GO:0000003", ": the term after GO:0000001 needs one id"),
        ("part_of GO:0000003", "part_of", ": the term after GO:0000004 .*a term in each link"),
        ("id: GO:0000003", "id: GO:0000002", ": GO:0000002 is defined twice. Keep one"),
        ("molecular_function", "function", ": The namespace of GO:0000007 must be one of"),
        ("is_a: GO:0000007", "is_a: GO:0000070", ": GO:0000008 .*GO:0000070, which is not defined"),
        ("name: process", "is_a: GO:0000004", ": GO:0000001 is its own ancestor.*Remove a link"),
        (OBO, "", ": .*no ontology"),
        (OBO, GAF, ", line 2: expected 'tag: value'"),
        (OBO, "<!DOCTYPE html>\n<p>Not found</p>", ", line 1: expected 'tag: value'"),
    ],
    ids=range(11),
)
def test_a_malformed_obo_names_file_place_and_remedy(read, right, wrong, message):
    with pytest.raises(InputError, match=f"go.obo{message}.*Use go-basic"):
        read(obo=OBO.replace(right, wrong))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("ID6\tF\t", "ID6 F ", "line 14: column 5 holds"),
        ("ID6\tF\t", "\t\t", "line 14: columns 2 and 3 name no gene"),
        ("GO:0000002", "2", "line 14: column 5 holds '2', not a GO id"),
        ("TAS", "tas", "line 14: column 7 holds 'tas'"),
        ("TAS\t\tP", "TAS\t\tX", "line 14: column 9 holds 'X'"),
        ("a made-up protein", "a made-up\tprotein", "line 2: column 13 holds 'protein'"),
        (GAF, GAF[:-30], "line 18: a GAF has 15 to 17 tab-separated columns, not 12"),
        (GAF, OBO, "line 1: a GAF has 15 to 17"),
        (GAF, "!gaf-version: 2.2\n", "line 1: no annotation"),
    ],
    ids=range(9),
)
def test_a_malformed_gaf_names_file_line_and_remedy(read, right, wrong, message):
    with pytest.raises(InputError, match=f"go.gaf, {message}.*(Use a GAF|Download)"):
        read(gaf=GAF.replace(right, wrong))


def test_annotations_of_another_ontology_are_refused(read):
    with pytest.raises(InputError, match="go.gaf: 11 of its 11 terms.*not in .*go.obo. Use"):
        read(gaf=GAF.replace("GO:0", "GO:1"))


def test_names_that_do_not_match_show_both_sides(read):
    go = read()
    assert go.require_match(["A", "x", "y"]) == "1 of 3 proteins have a GO annotation."
    with pytest.raises(InputError, match=r"1 of 21 .* as TP2, .*symbols such as B, .*ID2.*species"):
        go.require_match([*(f"TP{number}" for number in range(20)), "A"])
    with pytest.raises(InputError, match="although 2 match a gene.*IEA, ND.*exclude_evidence"):
        go.require_match(["I", "J"])
    with pytest.raises(InputError, match="0 of 1 proteins have a CC annotation"):
        go.require_match(["A"], "CC")


@pytest.fixture
def parses(monkeypatch):
    """The names of the files that were really parsed."""
    names, real = [], reader.open_text
    monkeypatch.setattr(reader, "open_text", lambda path: names.append(path.name) or real(path))
    return names


def test_a_second_read_parses_nothing(read, parses):
    first, second = read(), read()
    assert parses == ["go.obo", "go.gaf"]
    assert direct(second) == DIRECT and second.account == first.account


def test_the_cache_notices_a_change_that_keeps_size_and_time(read, tmp_path):
    read()
    gaf = tmp_path / "go.gaf"
    before = gaf.stat()
    gaf.write_bytes(GAF.replace("GO:0000002", "GO:0000003").encode())
    os.utime(gaf, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert direct(ppilib.read_go(tmp_path / "go.obo", gaf)) == DIRECT | {"F": [3]}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:],
    ],
    ids=["empty", "cut off", "altered"],
)
def test_a_damaged_entry_is_replaced(read, parses, tmp_path, damage, caplog):
    read()
    for entry in (tmp_path / "cache/parsed").rglob("*.pkl"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert direct(read()) == direct(read()) == DIRECT
    assert len(parses) == 4 and not caplog.text


@pytest.mark.parametrize("garbage", [b"", b"\xff\x00"])
def test_a_cache_with_every_file_damaged(read, tmp_path, garbage):
    read()
    for entry in filter(Path.is_file, (tmp_path / "cache").rglob("*")):
        entry.write_bytes(garbage)
    joblib.memory._FUNCTION_HASHES.clear()  # As in a new process.
    assert direct(read()) == DIRECT


def test_writers_at_the_same_time_leave_whole_entries(read, parses, tmp_path):
    read()
    for entry in (tmp_path / "cache/parsed").rglob("*.pkl"):
        entry.unlink()
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            pool.submit(ppilib.read_go, tmp_path / "go.obo", tmp_path / "go.gaf") for _ in range(8)
        ]
    assert all(direct(job.result()) == DIRECT for job in jobs)
    assert len(list((tmp_path / "cache/parsed").rglob("*.pkl*"))) == 2
    parses.clear()
    assert direct(read()) == DIRECT and not parses


def test_a_cache_that_cannot_be_written_only_costs_time(read, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert direct(read()) == DIRECT


def test_the_published_yeast_files(real_data):
    obo = real_data / "go_2012-01-04.obo.gz"
    go = ppilib.read_go(obo, real_data / "sgd_2011-12-24.gaf.gz")
    assert len(go.ontology.ids) == 33_911 and len(go.annotated()) == 5_152
    assert go.symbols(["YAL001C", "S000000001", "TSV115"]) == ["TFC3"] * 3
    old = ppilib.read_go(obo, real_data / "sgd_2003-03-07.gaf")  # GAF 1.0, with alternative ids
    assert old.ontology.ids[old.ontology.old_ids["GO:0016288"]] == "GO:0000910"
    assert old.terms_of("YFL039C").loc["GO:0000910", "name"] == "cytokinesis"
    assert old.ontology.ids[old.ontology.old_ids["GO:0006854"]] == "GO:0005471"  # replaced


def test_the_full_ontology_with_goa_files(real_data, formats):
    obo = real_data / "go_2019-01-29.obo.gz"
    go = ppilib.read_go(obo, formats / "gaf_goa_human_head_gaf22.gaf", exclude_evidence=())
    assert len(go.ontology.ids) == 47_347 - 2_334  # terms less obsolete ones
    assert "RNA binding" in set(go.terms_of("A0A024RBG1", "MF")["name"])
    terms = go.ontology
    roots = np.setdiff1d(np.arange(len(terms.ids)), terms.links[:, 0])
    assert [terms.ids[root] for root in roots] == ["GO:0003674", "GO:0005575", "GO:0008150"]
    yeast = ppilib.read_go(obo, formats / "gaf_goa_yeast_gaf21.gaf", exclude_evidence=())
    assert yeast.symbols(["YA19A_YEAST"]) == ["YAL019W-A"]
