import subprocess
from math import comb, sqrt

import networkx as nx
import numpy as np
import pandas as pd
import plain_measures
import pytest
from conftest import program

from ppilib import Complexes, InputError, Network, datasets, evaluate, match

PROTOCOLS = ["strict", "cai2013", "lei2014"]


def sets(text):
    return [set(word) for word in text.split()]


def network_of(names):
    return Network.from_pairs([], [], proteins=names)


LETTERS = network_of("ABCDEFGHIJKLMNOP")
# Z and Y are absent from the network.
KNOWN = sets("ABCD DEFZ GH YZ")
FOUND = sets("ABC DEFGH MNO AB")


def test_strict_by_hand():
    # ABC-ABCD has ω = 9/12 and DEFGH-DEF 9/15. MNO counts, AB and GH are too small.
    accuracy = sqrt(6 / 7 * 6 / 7)
    assert evaluate(FOUND, KNOWN, LETTERS).to_dict() == pytest.approx(
        {
            **{"matching_f": 2 * 1.35 / 5, "mmr": 1.35 / 2, "precision": 2 / 3, "recall": 1},
            **{"f": 0.8, "accuracy": accuracy, "composite": 1 + accuracy + 1.35 / 2},
            **{"exact": 0, "clusters": 3, "complexes": 2},
        }
    )


def test_cai2013_by_hand():
    # Rows ABC and DEFGH against ABCD, DEFZ and GH: t = [[3, 0, 0], [1, 3, 2]].
    h = 9 / 12 + 1 / 24 + 9 / 18 + 4 / 12
    rows, columns = (3 * 3 / 4 + 5 * 3 / 6) / 8, (4 * 3 / 4 + 4 * 3 / 6 + 2 * 2 / 5) / 10
    assert evaluate(FOUND, KNOWN, LETTERS, "cai2013").tolist() == pytest.approx(
        [
            *(0.8, 6 / 9, sqrt(0.8 * 6 / 9), h / 3, h / 2, h / sqrt(6), 0.75, 0.8, sqrt(0.6)),
            *(rows, columns, 2 * rows * columns / (rows + columns), 1, 1, 1, 2, 3, 2),
        ]
    )


def test_lei2014_by_hand():
    precision, recall = (1 + 3 / 5 + 1) / 3, (3 / 4 + 1 + 2 / 4) / 3
    f = 2 * precision * recall / (precision + recall)
    p = (4 / comb(16, 3) + comb(13, 2) / comb(16, 5) + 6 / comb(16, 2)) / 3
    scores = evaluate(FOUND, KNOWN, LETTERS, "lei2014")
    assert scores.tolist() == pytest.approx([precision, recall, p, f, f * 3 / 4, 3, 3, 1])


def test_lei2014_takes_the_smaller_complex_on_a_tie():
    assert evaluate(sets("AB"), sets("ABCD ABE"), LETTERS, "lei2014")["recall"] == 2 / 3


def test_an_overlap_at_the_threshold_is_a_match():
    assert evaluate(sets("ABCD"), sets("ABEF"), LETTERS)["recall"] == 1
    assert evaluate(sets("ABCDG"), sets("ABEF"), LETTERS)["recall"] == 0
    assert evaluate(sets("ABCDG"), sets("ABEF"), LETTERS, "cai2013")["bh_f"] == 1


def test_copies_count_once_and_near_copies_cost():
    assert evaluate(sets("ABC CBA"), sets("ABC ABCZ"), LETTERS)["matching_f"] == 1
    assert evaluate(sets("ABC ABCD"), sets("ABC"), LETTERS)["matching_f"] == 2 / 3


def test_the_assignment_is_the_best_one_not_the_greedy_one():
    # Greedy takes ABCDE-ABCD (0.8) and leaves ABG without a partner.
    matching = match(sets("AB ABCDE ABG ABG NOP"), sets("YZ ABCDZ CDE"), LETTERS)
    assert matching.clusters == {1: set("ABCDE"), 2: set("ABG"), 4: set("NOP")}
    assert matching.complexes == {1: set("ABCD"), 2: set("CDE")}
    assert matching.pairs.to_numpy().tolist() == [[1, 2, 3, 0.6], [2, 1, 2, 1 / 3]]
    assert matching.best.to_numpy().tolist() == [[1, 1, 4, 0.8], [2, 1, 2, 1 / 3]]


def test_match_can_include_pairs_of_two():
    assert match(sets("GH"), KNOWN, LETTERS, min_size=2).pairs["omega"].tolist() == [1]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_random_cases_agree_with_a_dense_table(protocol):
    random = np.random.default_rng(0)
    for size in [8, 12, 20, 60] * 25:
        found, known = (
            [
                set(random.choice(n, random.integers(1, 7), replace=False).tolist())
                for _ in range(25)
            ]
            for n in (size, size + 2)
        )
        graph = nx.empty_graph(size)
        expected = getattr(plain_measures, protocol)(found, known, range(size))
        scores = evaluate(found, known, graph, protocol)
        assert scores.tolist()[: len(expected)] == pytest.approx(expected)
        reordered = evaluate(found[::-1], known[::-1], graph, protocol)
        assert reordered.tolist() == pytest.approx(scores.tolist())


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("found", [[], [set()], sets("MNO")])
def test_finding_nothing_scores_zero(protocol, found):
    scores = evaluate(found, KNOWN, LETTERS, protocol)
    assert scores.get("p_value", 1) == 1
    assert not scores.filter(regex="^(?!clusters|complexes|p_value)").any()


def test_any_collection_of_sets_will_do():
    expected = evaluate(FOUND, KNOWN, LETTERS)
    with_repeats = ([*members, *members] for members in FOUND)
    assert evaluate(with_repeats, Complexes.from_sets(KNOWN), LETTERS).equals(expected)


@pytest.mark.parametrize(
    "bad", ["found.txt", ["ABC"], {"x": {"A"}}, [1], None, pd.DataFrame({"a": []})]
)
def test_what_is_no_collection_of_sets_is_refused(bad):
    with pytest.raises(InputError, match="`found` must be a collection of sets"):
        evaluate(bad, KNOWN, LETTERS)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_reference_with_other_identifiers_is_refused(protocol):
    network = network_of([*"ABC", *(f"Y{i}" for i in range(100))])
    known = [set("ABC"), {f"gene{i}" for i in range(100)}]
    with pytest.raises(InputError, match="only 3 names.*'gene0'.*'Y0'"):
        evaluate(sets("ABC"), known, network, protocol)


def test_a_small_screen_may_cover_little_of_a_large_reference():
    known = [set("ABC"), {f"gene{i}" for i in range(1000)}]
    assert evaluate(sets("ABC"), known, LETTERS)["matching_f"] == 1


def test_foreign_names_in_clusters_warn_and_count_or_are_refused():
    with pytest.warns(UserWarning, match="1 of the clusters' 4 names.*'x'"):
        assert evaluate(sets("ABCx"), sets("ABC"), LETTERS)["matching_f"] == 0.75
    with pytest.raises(InputError, match="not in the network, such as 'a'.*'A'"):
        evaluate(sets("abc"), KNOWN, LETTERS)


def test_a_reference_that_leaves_nothing_to_find_is_refused():
    with pytest.raises(InputError, match="No known complex has 3 members"):
        evaluate(FOUND, sets("AB CDZ"), LETTERS)


def test_an_unknown_protocol_names_the_choices():
    with pytest.raises(InputError, match="strict, restricted, cai2013, lei2014"):
        evaluate(FOUND, KNOWN, LETTERS, "cai")


def assert_printed_columns(clusters, gavin, column):
    assert len(clusters) == datasets.printed("cai2013_table4").loc["gavin2006"][column]["clusters"]
    for reference, table in [("mips", "cai2013_table5"), ("cyc2008", "cai2013_table6")]:
        scores = evaluate(clusters, datasets.load(reference), gavin, "cai2013")
        printed = datasets.printed(table)[column]
        assert list(scores[:15].round(3).items()) == list(printed.items())


def test_the_mcl_program_scores_its_thirty_printed_values(real_data, tmp_path):
    gavin = datasets.load("gavin2006")
    pairs = gavin.purifications[["bait", "prey"]]  # With the baits that retrieve only themselves.
    pairs.to_csv(tmp_path / "pairs", sep="\t", header=False, index=False)
    command = [program("mcl"), tmp_path / "pairs", "--abc", "-I", "3", "-o", "-"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert_printed_columns([line.split() for line in lines], gavin, "MCL")


def test_networkx_clique_percolation_scores_its_thirty_printed_values(real_data):
    gavin = datasets.load("gavin2006")
    clusters = list(nx.community.k_clique_communities(gavin.to_networkx(), 5))
    assert_printed_columns(clusters, gavin, "CFinder")


@pytest.mark.parametrize("reference", ["cyc2008", "mips"])
def test_cai2013_keeps_as_many_complexes_as_printed(real_data, reference):
    scores = evaluate([], datasets.load(reference), datasets.load("gavin2006"), "cai2013")
    printed = datasets.printed("cai2013_table1").loc["gavin2006"]
    assert scores["complexes"] == printed.loc["complexes", reference]


def test_the_original_programs_clusters_get_their_recorded_scores(peers):
    recorded = pd.read_csv(peers / "scores.tsv", sep="\t")
    known, compared = datasets.load("cyc2008"), 0
    for _, row in recorded.iterrows():
        path = peers / "clusters" / f"{row['method'].lower()}.{row['network']}.txt"
        if path.is_file():
            clusters = [line.split() for line in path.read_text().splitlines()]
            scores = evaluate(clusters, known, datasets.load(row["network"]))
            expected = row.drop(["network", "method"])
            assert scores[expected.index].round(3).tolist() == expected.tolist(), path.name
            compared += 1
    assert compared == 12
