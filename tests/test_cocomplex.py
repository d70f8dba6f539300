from functools import partial
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ppilib
from ppilib import Complexes, GeneOntology, InputError, Network, cocomplex, datasets
from ppilib.detectors.cocomplex import candidates, decoys, selection
from ppilib.detectors.cocomplex.corroboration import spare_links
from ppilib.detectors.cocomplex.evidence import gather
from ppilib.detectors.cocomplex.model import SAME_COMPLEX, Model, Ranking, shipped_model
from ppilib.detectors.cocomplex.result import as_matrix
from ppilib.evaluation.noise import shuffle_network
from ppilib.ontology.terms import Term

GROUPS = [[f"{letter}{i}" for i in range(5)] for letter in "ABCDEF"]
PLANTED = set(map(frozenset, GROUPS))
INSIDE = [pair for group in GROUPS for pair in combinations(group, 2)]


def undirected(pairs):
    return Network.from_pairs(*zip(*pairs, strict=True))


def pull_downs(rows):
    return Network.from_purifications(
        pd.DataFrame(rows).set_axis(["bait", "prey", "score"][: len(rows[0])], axis=1)
    )


def annotations(groups):
    terms = [Term(f"GO:{i + 1}", f"process {i}", "BP", is_a=["GO:0"]) for i in range(len(groups))]
    genes = {name: [f"GO:{i + 1}"] for i, group in enumerate(groups) for name in group}
    return GeneOntology.build([Term("GO:0", "root"), *terms], genes)


@pytest.fixture(scope="module")
def experiment():
    return datasets.simulate(seed=3)


@pytest.fixture(scope="module")
def found(experiment):
    return cocomplex(experiment.network, go=experiment.go)


def test_a_shared_subunit_joins_both_of_its_complexes():
    network = undirected(INSIDE + [("X", p) for p in GROUPS[0] + GROUPS[1]])
    expected = {group | {"X"} if min(group) in ("A0", "B0") else group for group in PLANTED}
    assert set(cocomplex(network)) == expected


def test_a_sticky_prey_joins_nothing():
    rows = [pair for group in GROUPS for pair in permutations(group, 2)]
    assert set(cocomplex(pull_downs(rows + [(p, "S") for g in GROUPS for p in g]))) == PLANTED


@pytest.mark.parametrize("sign", ["pulls them down in return", "scores well"])
def test_a_small_screen_keeps_the_subunit_that_all_baits_share(sign):
    rows = [(bait, prey, 0.9) for g in GROUPS[:4] for bait in g[:3] for prey in g if prey != bait]
    baits = sorted({bait for bait, _, _ in rows})
    rows += [(bait, "S", 0.5) for bait in baits]
    if sign == "scores well":
        rows += [(bait, "X", 1.0) for bait in baits]
    else:
        rows += [(a, b, 0.6) for bait in baits for a, b in permutations([bait, "X"])]
    assert set(cocomplex(pull_downs(rows))) == {frozenset([*g, "X"]) for g in GROUPS[:4]}


def test_go_alone_makes_no_complex():
    leaves = [f"L{i}" for i in range(40)]
    network = undirected(INSIDE + [("hub", leaf) for leaf in leaves])
    result = cocomplex(network, go=annotations([*GROUPS, leaves[:5], leaves[5:]]), min_confidence=0)
    graph = network.to_networkx()
    assert all(min(dict(graph.subgraph(members).degree).values()) > 0 for members in result)
    assert set(list(result)[:6]) == PLANTED


def test_an_unannotated_protein_is_judged_as_without_go():
    network, go = undirected(INSIDE), annotations([GROUPS[0][1:], *GROUPS[1:5]])
    with_go, without = (
        cocomplex(network, go=g).to_frame().set_index("protein") for g in (go, None)
    )
    assert set(cocomplex(network, go=go)) == PLANTED
    assert with_go.loc["A0", "support"] == without.loc["A0", "support"]
    assert with_go.loc["F0", "confidence"] == without.loc["F0", "confidence"]
    pair = ppilib.pair_evidence(network, [("A0", "A1")], go=go).iloc[0]
    assert pair["probability"] == pair["without_go"] and np.isnan(pair["go_similarity"])


def test_it_beats_the_usual_choices_on_an_unseen_simulation(experiment, found):
    network, known, go = experiment
    ours, plain, *others = (
        ppilib.evaluate(result, known, network)["matching_f"]
        for result in (
            found,
            cocomplex(network),
            ppilib.clusterone(network),
            ppilib.bgca(network, go=go),
        )
    )
    assert min(ours, plain) > max(others)


def test_the_result_is_ordered_and_free_of_near_copies(found):
    table = found.to_frame()
    assert table["confidence"].is_monotonic_decreasing and table["confidence"].between(0.2, 1).all()
    assert (table.groupby("complex")["role"].first() == "core").all()
    assert set(table["role"]) == {"core", "attachment"}
    assert max(len(a & b) ** 2 / len(a) / len(b) for a, b in combinations(found, 2)) < SAME_COMPLEX


def test_the_unit_of_the_weights_does_not_matter(experiment):
    a, b, weight = (column for _, column in experiment.network.to_frame().items())
    plain, stretched = (cocomplex(Network.from_pairs(a, b, w)) for w in (weight, 1000 * weight))
    pd.testing.assert_frame_equal(plain.to_frame(), stretched.to_frame())


def test_repeated_purifications_count():
    runs = [(f"run {n}", "A", prey) for n in range(3) for prey in "BC"] + [("run 0", "A", "D")]
    runs += [(f"other {p}", p, f"{p}'") for p in "PQRSTUVW"]
    table = pd.DataFrame(runs, columns=["purification", "bait", "prey"])
    seen = ppilib.pair_evidence(Network.from_purifications(table), [("A", "B"), ("D", "A")])
    assert seen[["a_pulls_b", "b_pulls_a"]].values.tolist() == [[3, 0], [0, 1]]
    assert seen["probability"][0] > seen["probability"][1]


def test_pairs_come_on_request_and_change_nothing_else():
    network = undirected([*INSIDE, ("P", "Q")])
    assert set(cocomplex(network)) == PLANTED
    assert set(cocomplex(network, min_size=2, min_confidence=0.05)) == PLANTED | {frozenset("PQ")}


def test_min_confidence_is_a_plain_cut(experiment):
    every = cocomplex(experiment.network, min_confidence=0).summary()
    strict = cocomplex(experiment.network, min_confidence=0.7).summary()
    assert 0 < len(strict) < len(every)
    pd.testing.assert_frame_equal(strict, every[every["confidence"] >= 0.7])


def test_a_shuffled_network_gives_nothing(experiment):
    result = cocomplex(shuffle_network(experiment.network), go=experiment.go)
    assert len(result) == 0


def test_evidence_for_any_pair_agrees_with_the_full_table(experiment):
    network, _, go = experiment
    table = ppilib.pair_evidence(network, go=go)
    listed = set(zip(table["protein_a"], table["protein_b"], strict=True))
    unlisted = next(pair for pair in combinations(network.proteins, 2) if pair not in listed)
    asked = ppilib.pair_evidence(network, [tuple(table.iloc[7, :2]), unlisted], go=go)
    pd.testing.assert_series_equal(asked.iloc[0], table.iloc[7], check_names=False)
    assert asked["probability"][1] == asked["weight"][1] == 0


@pytest.mark.parametrize("pairs", [[("A0", "nobody")], [("A0", "A0")], ("A0", "A1")])
def test_a_wrong_pair_is_refused(pairs):
    with pytest.raises(InputError, match="'nobody' is not in|no pair of two"):
        ppilib.pair_evidence(undirected(INSIDE), pairs)


def test_annotations_of_other_proteins_are_refused(experiment):
    with pytest.raises(InputError, match=r"such as [A-F]\d.*such as SIM"):
        cocomplex(undirected(INSIDE), go=experiment.go)


def test_set_features_equal_a_dense_calculation(experiment):
    model = shipped_model()
    views = model.link(gather(experiment.network))
    sets = candidates.propose(views.plain.matrix)[::50]
    features, dense = views.plain.describe_sets(sets), views.plain.matrix.toarray()
    for row, inside in enumerate(sets.toarray() > 0):
        size, links = inside.sum(), dense[inside].sum(axis=0)
        link = links[inside].sum() / size / (size - 1)
        assert features["link"][row] == pytest.approx(link)
        assert features["weakest_member"][row] == pytest.approx(
            links[inside].min() / (size - 1) / link
        )
        assert features["loyalty"][row] == pytest.approx(
            np.mean(links[inside] / dense[inside].sum(axis=1))
        )
        assert features["best_outsider"][row] == pytest.approx(
            np.log(links[~inside].max() / size / link + 0.1)
        )


def test_a_chosen_set_discounts_those_that_overlap_it():
    sets = sparse.csr_array([[1.0, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]])
    rows, left = selection.without_near_copies(sets, np.array([0.9, 0.8, 0.6]), 0.5)
    assert rows.tolist() == [0, 2]
    assert left == pytest.approx([0.9, 0.6 * (1 - (1 / 12) / 0.5)])


def test_the_cut_maximises_the_expected_score():
    model = Model({}, {"complexes_per_protein": 0.1})  # m = 2: 0.8/3 < 1.4/4 < 1.8/5 > 2.0/6
    gains, evidence = np.array([0.8, 0.6, 0.4, 0.2]), gather(undirected(INSIDE[:40]))
    assert model.least_confidence(Ranking(None, None, gains, gains), evidence) == 0.4


def test_the_model_holds_no_names_and_no_cellular_component():
    scorers = shipped_model().scorers.values()
    aspects = {name[:2] for scorer in scorers for name in scorer.names if name[:2].isupper()}
    assert aspects == {"BP", "MF"}


def test_weak_contaminants_stay_out():
    baits, subunits = ["GCN5", "ADA2", "SPT7"], ["GCN5", "ADA2", "SPT7", "SPT20"]
    scores = dict.fromkeys(subunits, 0.99) | {"KRT1": 0.01, "TUBB": 0.01}
    result = cocomplex(pull_downs([(bait, *hit) for bait in baits for hit in scores.items()]))
    assert list(result) == [set(subunits)]
    assert "Set aside 6 of 12 pairs" in result.account[0]


@pytest.mark.parametrize(
    ("n_proteins", "size", "background", "in_none"),
    [
        (12, 6, (0, 0.04), 0),
        (12, 6, (0.25, 0.35), 0),
        (30, 3, (0.02, 0.02), 6),
        (300, 5, (0, 0.3), 100),
        (300, 100, (0, 0.1), 0),
        (1_000, 10, (0, 0.05), 500),
    ],
)
def test_complexes_in_an_all_by_all_table_are_found_exactly(n_proteins, size, background, in_none):
    random, (a, b) = np.random.default_rng(0), np.triu_indices(n_proteins, 1)
    inside = (a // size == b // size) & (b < n_proteins - in_none)
    weights = np.where(inside, random.uniform(0.8, 1, len(a)), random.uniform(*background, len(a)))
    planted = {frozenset(range(at, at + size)) for at in range(0, n_proteins - in_none, size)}
    assert set(cocomplex(Network.from_pairs(a, b, weights))) == planted


def test_thousands_of_weak_preys_per_bait_change_nothing():
    baits, random = [p for group in GROUPS[:3] for p in group[:3]], np.random.default_rng(0)
    rows = [(bait, p, 0.9) for group in GROUPS[:3] for bait in group[:3] for p in group]
    rows += [(bait, f"weak {i}", random.uniform(0, 0.3)) for bait in baits for i in range(5_000)]
    assert set(cocomplex(pull_downs(rows))) == set(map(frozenset, GROUPS[:3]))


def test_a_weak_complex_survives_beside_a_strong_one():
    weights = [0.1 if a in GROUPS[0] else 0.9 for a, _ in INSIDE]
    assert set(cocomplex(Network.from_pairs(*zip(*INSIDE, strict=True), weights))) == PLANTED


def test_counts_that_span_decades_are_not_taken_for_weak_pairs():
    counts = np.resize([400, 150, 40, 15, 90, 25, 10], len(INSIDE))
    network = Network.from_pairs(*zip(*INSIDE, strict=True), counts)
    assert gather(network).network.n_pairs == len(INSIDE)


@pytest.mark.parametrize("size", [3, 4, 20, 150])
def test_an_isolated_clique_is_one_complex(size):
    assert list(cocomplex(nx.complete_graph(size))) == [set(range(size))]


@pytest.mark.parametrize("preys", ["ABCDE", "XYZ", "QRSTUVWXYZ"])
def test_two_baits_with_the_same_preys_give_their_complex(preys):
    result = cocomplex(pull_downs([(bait, prey) for bait in "AB" for prey in preys]))
    assert list(result) == [{"A", "B", *preys}]
    assert result.summary()["fdr"].tolist() == [1 / 20]  # The least that twenty decoys can show.


def random_screen(random, names, n_baits, n_preys):
    drawn = [(bait, random.choice(names, n_preys, replace=False)) for bait in names[:n_baits]]
    return pull_downs([(bait, p, random.uniform(0.5, 1)) for bait, preys in drawn for p in preys])


def test_random_data_gives_under_one_complex_on_average(experiment):
    random, names = np.random.default_rng(0), np.array(experiment.network.proteins)
    screens = [random_screen(random, names, *shape) for shape in [(10, 20), (50, 5), (200, 10)]]
    graphs = [nx.gnm_random_graph(*shape, seed=0) for shape in [(30, 200), (100, 300), (500, 2500)]]
    counts = [len(cocomplex(screen, go=go)) for screen in screens for go in (None, experiment.go)]
    assert sum(counts) + sum(len(cocomplex(graph)) for graph in graphs) <= 2  # In nine runs.


def test_false_complexes_stay_within_the_fdr():
    false = total = 0
    for seed, noise in enumerate([1, 3, 6]):
        network, known, go = datasets.simulate(seed=seed, noise=noise)
        result = cocomplex(network, go=go)
        assert result.summary()["fdr"].max() <= decoys.MAX_FDR
        false += len(result) * (1 - ppilib.evaluate(result, known, network)["precision"])
        total += len(result)
    assert total > 60 and false <= decoys.MAX_FDR * total


def test_the_fdr_by_hand():
    """Every decoy has a set at 0.5, and the first also one at 0.85."""
    drawn = []

    def find(_):
        drawn.append(np.array([0.5] if drawn else [0.85, 0.5]))
        sets = sparse.csr_array((len(drawn[-1]), 30))
        return Ranking(sets, sets, drawn[-1], drawn[-1])

    real = Ranking(None, None, None, np.array([0.9, 0.8, 0.7, 0.4]))
    evidence = gather(undirected(INSIDE))
    shuffled = partial(decoys.numbered_decoy, evidence)
    fdr, count = decoys.false_discovery_rates(evidence, real, find, shuffled)
    assert count == len(drawn) == 20
    assert fdr == pytest.approx(np.array([2 / 3, 2 / 3, 2 / 3, 22 / 4]) / 20)


def test_a_decoy_keeps_degrees_and_repeats(experiment):
    real = gather(experiment.network)
    decoy = decoys.decoy_of(real, np.random.default_rng(0))
    for axis in (0, 1):
        assert (decoy.pulls.sum(axis=axis) == real.pulls.sum(axis=axis)).all()
    assert sorted(decoy.screen.retrieved.data) == sorted(real.screen.retrieved.data)
    assert (decoy.pulls * real.pulls).sum() < 0.2 * real.pulls.sum()


def test_max_fdr_only_cuts(experiment):
    every = cocomplex(experiment.network, min_confidence=0, max_fdr=1).summary()
    strict = cocomplex(experiment.network, min_confidence=0, max_fdr=0.01)
    assert 0 < len(strict) < len(every) and every["fdr"].is_monotonic_increasing
    pd.testing.assert_frame_equal(strict.summary(), every[every["fdr"] <= 0.01])
    assert f"Left out {len(every) - len(strict)} candidate" in strict.account[-1]


LISTS = [(f"bait {i}", p) for i, group in enumerate(GROUPS) for p in group]


def test_lists_of_hits_are_no_complexes_unless_go_corroborates_them():
    bare = cocomplex(pull_downs(LISTS), min_confidence=0, max_fdr=1)
    assert len(bare) == 0
    assert "list of one bait's hits" in bare.account[0] and "Give GO" in bare.account[1]
    genome = [[f"gene {i} {j}" for j in range(5)] for i in range(200)]
    result = cocomplex(pull_downs(LISTS), go=annotations(GROUPS + genome))
    assert {frozenset(p for p in members if "bait" not in p) for members in result} == PLANTED


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"min_size": 9}, "largest candidate has 5 members"),
        ({"min_confidence": 1}, "confidence of only"),
        ({"max_fdr": 1e-6}, "cannot show an FDR as low"),
    ],
)
def test_an_empty_result_names_the_cut_that_emptied_it(options, reason):
    result = cocomplex(undirected(INSIDE), **options)
    assert len(result) == 0 and reason in " ".join(result.account)


def test_spare_links_by_hand():
    evidence = gather(datasets.toy().network)
    sets = as_matrix(Complexes.from_sets(map(set, ["JKLM", "NOS"])), evidence.network)
    # JKLM: 6 edges, 2 of them both ways, S links J and L, and a tree needs 3.
    assert spare_links(evidence, sets).tolist() == [6 + 2 + 1 - 3, 0]


def test_go_raises_a_complex_more_than_a_family_of_paralogues():
    processes = [Term(f"GO:{i + 1}", "process", "BP", is_a=["GO:0"]) for i in range(6)]
    functions = [Term(f"GO:{i + 11}", "function", "MF", is_a=["GO:10"]) for i in range(30)]
    # The members of the first group all have one function, and the others each their own.
    genes = {
        p: [f"GO:{i + 1}", f"GO:{11 + 5 * i + j * (i > 0)}"]
        for i, group in enumerate(GROUPS)
        for j, p in enumerate(group)
    }
    roots = [Term("GO:0", "root"), Term("GO:10", "root", "MF")]
    go = GeneOntology.build([*roots, *processes, *functions], genes)
    confidence = cocomplex(undirected(INSIDE), go=go).to_frame().set_index("protein")["confidence"]
    assert confidence["A0"] < confidence["B0"]


def test_amounts_pick_the_subunits_out_of_one_baits_hits():
    rows = [(p, 9, 0.6, True) for p in "ABCDE"] + [(f"weak {i}", 4, 0.003, True) for i in range(25)]
    rows += [(f"background {i}", 0, 0.002, False) for i in range(500)]
    columns = ["prey", "log2_fold_change", "relative_abundance", "hit"]
    scores = pd.DataFrame(rows, columns=columns).assign(bait="A", condition="", fdr=0.01, score=1.0)
    assert list(cocomplex(ppilib.read_network(scores))) == [set("ABCDE")]
    assert len(cocomplex(ppilib.read_network(scores.assign(relative_abundance=0.003)))) == 0
