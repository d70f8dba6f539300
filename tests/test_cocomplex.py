from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ppilib
from ppilib import GeneOntology, InputError, Network, cocomplex, datasets
from ppilib.detectors.cocomplex import candidates, selection
from ppilib.detectors.cocomplex.evidence import gather
from ppilib.detectors.cocomplex.model import NEAR_COPY, Model, Ranking, shipped_model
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
    assert max(len(a & b) ** 2 / len(a) / len(b) for a, b in combinations(found, 2)) < NEAR_COPY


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


def test_a_shuffled_network_gives_nothing_confident(experiment):
    result = cocomplex(shuffle_network(experiment.network), go=experiment.go, min_confidence=0.5)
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
    aspects = {name[:2] for scorer in scorers for name in scorer.names if not name.islower()}
    assert aspects == {"BP", "MF"}
