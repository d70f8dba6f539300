"""Fitting, cross-fitting and the benchmark, on simulated data."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import ppilib
from ppilib import Complexes, InputError, Network, datasets, training
from ppilib.evaluation.benchmark import ledger, summarise
from ppilib.training.regression import Sample, fit_scorer


@pytest.fixture(scope="module")
def experiment():
    return datasets.simulate(400)


@pytest.fixture(scope="module")
def examples(experiment):
    return [training.Example.of(*experiment, is_whole=True)]


@pytest.fixture(scope="module")
def folds(examples, experiment):
    return training.cross_fit(examples, experiment.complexes, folds=2)


def test_regression_recovers_known_coefficients():
    x = np.random.default_rng(0).normal(5, 3, (2, 500))
    sample = Sample({"a": x[0], "b": x[1]}, expit(0.5 * x[0] - x[1] + 2), np.ones(500))
    assert fit_scorer([sample], 0).layers[0][0] == pytest.approx([0.5, -1, 2], abs=1e-3)


def test_hidden_units_learn_what_a_line_cannot():
    x = np.random.default_rng(0).uniform(-1, 1, (2, 1000))
    sample = Sample({"a": x[0], "b": x[1]}, 1.0 * (x[0] * x[1] > 0), np.ones(1000))
    scorer = fit_scorer([sample], 1e-4, hidden=8)
    assert np.mean((scorer(sample.features) > 0) == sample.target) > 0.95


def test_complexes_that_share_a_protein_share_a_fold(folds, experiment):
    assert all(len({folds.fold_of[p] for p in members}) == 1 for members in experiment.complexes)
    assert set(folds.fold_of.values()) == {0, 1}


def test_a_folds_answers_cannot_reach_its_model(folds, examples, experiment):
    held_out = sorted(p for p, fold in folds.fold_of.items() if fold == 0)
    nonsense = [held_out[start::20] for start in range(20)]
    others = [members for members in experiment.complexes if folds.fold_of[min(members)]]
    changed = experiment._replace(complexes=Complexes.from_sets(others + nonsense))
    model = training.fit([training.Example.of(*changed, is_whole=True)], held_out=held_out)
    assert model.to_text() == folds.models[0].to_text() != folds.models[1].to_text()


def test_folds_that_share_one_model_pool_to_its_plain_score(folds, examples, experiment):
    network, known, go = experiment
    same = replace(folds, models=[folds.models[0]] * 2)
    plain = ppilib.evaluate(ppilib.cocomplex(network, go=go, model=folds.models[0]), known, network)
    pooled = same.evaluate(examples[0].evidence)
    assert pooled["clusters"] == plain["clusters"]
    assert pooled["matching_f"] == pytest.approx(plain["matching_f"])


def test_a_useless_reference_is_refused(experiment):
    nothing = experiment._replace(complexes=Complexes.from_sets([{"x", "y", "z"}]))
    with pytest.raises(InputError, match="Too few known complexes"):
        training.fit([training.Example.of(*nothing, is_whole=True)])


def test_related_baits_pull_each_other_down(experiment):
    def among_baits(related):
        screen = training.small_screen(experiment.network, 20, related=related)
        assert len(screen.baits) == 20
        return screen.to_networkx().subgraph(screen.baits).number_of_edges()

    assert among_baits(True) > 2 * among_baits(False)


def test_ledger_by_hand():
    network = Network.from_pairs(list("ABCDEFGHIJ"), list("BCDEFGHIJA"))
    entries = ledger(map(set, ["ABC", "ABD", "GHI"]), [set("ABCD"), set("EFG")], network)
    assert entries[["omega", "count"]].sum().tolist() == [0.75, 5]
    assert entries["matches"].tolist() == [True, True, False, False]
    assert summarise(entries)["matching_f"] == pytest.approx(0.3)
