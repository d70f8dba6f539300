"""Fit cocomplex step by step, each step on what the earlier ones give."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import logit

from ppilib._numerics.sparse import entries, row_products, scaled
from ppilib.detectors.cocomplex.candidates import sizes
from ppilib.detectors.cocomplex.evidence import Features
from ppilib.detectors.cocomplex.model import Model, Views, likely_pairs
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.training.examples import Example
from ppilib.training.regression import Sample, fit_scorer

NEGATIVES_KEPT = 0.15
OVERLAPS = (0.2, 0.3, 0.45, 0.6)
SUPPORTS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)

Rated = list[tuple[sparse.csr_array, np.ndarray]]  # Per example: candidates and their gains.


@dataclass
class _Labels:
    """An example as one fit may see it: nothing that touches a held-out protein has a label."""

    example: Example
    held_out: np.ndarray

    def allowed(self, sets: sparse.csr_array) -> np.ndarray:
        return sets @ self.held_out == 0

    @cached_property
    def known(self) -> sparse.csr_array:
        return self.example.known[self.allowed(self.example.known)]

    @cached_property
    def complexes(self) -> sparse.csr_array:
        return self.known[sizes(self.known) >= 3]

    def omega(self, sets: sparse.csr_array, known: sparse.csr_array) -> sparse.csr_array:
        """ω of the sets that match a known complex."""
        shared = sparse.coo_array(sets.sign() @ known.T)
        shared.data = shared.data**2 / (sizes(sets)[shared.row] * sizes(known)[shared.col])
        return sparse.csr_array(shared * (shared >= STRICT_MATCH))

    def best(self, sets: sparse.csr_array, known: sparse.csr_array) -> np.ndarray:
        best, matches = np.zeros(sets.shape[0]), self.omega(sets, known).tocoo()
        np.maximum.at(best, matches.row, matches.data)
        return best

    def matching_f(self, sets: sparse.csr_array) -> float:
        matches = self.omega(sets[self.allowed(sets)], self.complexes)
        table = matches[sizes(matches) > 0].toarray()
        return 2 * table[linear_sum_assignment(-table)].sum() / max(sum(matches.shape), 1)


def fit(
    examples: Sequence[Example],
    *,
    held_out: Collection[str] = (),
    without: Collection[str] = (),
    recipe: type[Model] = Model,
) -> Model:
    """Fit every scorer and threshold of cocomplex. The same examples give the same numbers.

    Args:
        examples: From `training_examples`.
        held_out: Proteins to learn nothing from: no pair, set or complex that holds one.
        without: Beginnings of the names of features to leave out, for an ablation.
        recipe: A subclass of Model that changes a step, for an ablation.
    """
    labelled = [_Labels(e, e.evidence.network.index.isin(held_out)) for e in examples]
    model = recipe({}, {})
    _fit_pairs(model, labelled, without)
    informed = [model.link(example.evidence) for example in examples]
    plain = [_without_go(views) for views in informed]
    rated = [
        _fit_sets(model, labelled, plain, "set", without),
        _fit_sets(model, labelled, informed, "set_go", without),
    ]
    _fit_overlap(model, labelled, rated)
    _fit_members(model, labelled, (plain, informed), rated, without)
    _fit_confidence(model, labelled, (plain, informed), rated, without)
    return model


def _without_go(views: Views) -> Views:
    alone = replace(views.plain, evidence=views.plain.evidence.with_go(None))
    return Views(alone, alone)


def _fit_pairs(model: Model, labelled: list[_Labels], without: Collection[str]) -> None:
    samples = []
    for labels in labelled:
        evidence, known = labels.example.evidence, labels.known
        first, second = evidence.pairs.first, evidence.pairs.second
        membership = scaled(sparse.csr_array(known.T), sizes(known) ** -0.5)
        smallness = row_products(membership, first, second)[1]  # 1 / size of a shared complex
        # A ribosome has thousands of pairs, but is one complex: its pairs weigh less.
        positive = np.sqrt(np.minimum(6 * smallness, 1.5))
        negative = np.random.default_rng(0).random(len(first)) < NEGATIVES_KEPT
        weight = np.where(smallness > 0, positive, negative)
        weight *= ~(labels.held_out[first] | labels.held_out[second])
        samples.append(Sample(evidence.features, np.sign(smallness), weight))
    pair = fit_scorer(samples, 1e-3, hidden=16, without=without, prior_odds=NEGATIVES_KEPT)
    scored = [(e, pair(e.features)) for e in (labels.example.evidence for labels in labelled)]
    whole = [
        (e, likely_pairs(e, z))
        for (e, z), labels in zip(scored, labelled, strict=True)
        if labels.example.is_whole
    ]
    for name in whole[0][0].go_features:
        total = sum(weight @ evidence.go_features[name] for evidence, weight in whole)
        model.numbers[f"typical_{name}"] = round(total / sum(w.sum() + 1e-9 for _, w in whole), 4)
    informed = [
        Sample(model.go_inputs(e, z), sample.target, sample.weight * e.both_annotated)
        for (e, z), sample in zip(scored, samples, strict=True)
    ]
    model.scorers["pair"] = pair
    model.scorers["pair_go"] = fit_scorer(
        informed, 1e-3, without=without, prior_odds=NEGATIVES_KEPT
    )


def _fit_sets(
    model: Model, labelled: list[_Labels], views: list[Views], name: str, without: Collection[str]
) -> Rated:
    samples, proposed = [], []
    for labels, view in zip(labelled, views, strict=True):
        sets = model.propose(view)
        sets = sets[sizes(sets) >= 3]
        # The many variants of one complex share the weight of one.
        weight = sets @ (1 / sets.sum(axis=0).clip(1)) / sizes(sets) * labels.allowed(sets)
        target = labels.best(sets, labels.complexes)
        samples.append(Sample(view.informed.describe_sets(sets), target, weight))
        proposed.append(sets)
    model.scorers[name] = fit_scorer(samples, 3e-3, without=without)
    return [(sets, model.rate(view, sets)) for view, sets in zip(views, proposed, strict=True)]


def _fit_overlap(model: Model, labelled: list[_Labels], rated: list[Rated]) -> None:
    whole = [number for number, labels in enumerate(labelled) if labels.example.is_whole]
    rates = [labelled[n].complexes.shape[0] / max((~labelled[n].held_out).sum(), 1) for n in whole]
    model.numbers["complexes_per_protein"] = round(float(np.mean(rates)), 4)

    def score(overlap: float) -> float:
        model.numbers["overlap"], total = overlap, 0.0
        for runs in rated:
            for number in whole:
                sets, gains = model.choose(*runs[number])
                total += labelled[number].matching_f(sets[: model.best_count(gains, sets.shape[1])])
        return total

    model.numbers["overlap"] = max(OVERLAPS, key=score)


def _fit_members(
    model: Model,
    labelled: list[_Labels],
    views: Sequence[list[Views]],
    rated: list[Rated],
    without: Collection[str],
) -> None:
    support, belongs = [], []
    for name, all_views, runs in zip(("member", "member_go"), views, rated, strict=True):
        samples = []
        for labels, view, run in zip(labelled, all_views, runs, strict=True):
            sets, _ = model.choose(*run)
            sets = sets[labels.allowed(sets) & (labels.best(sets, labels.complexes) > 0)]
            if not sets.shape[0]:
                continue
            rows, proteins = view.informed.nearby(sets)
            matched = labels.omega(sets, labels.complexes).argmax(axis=1)
            target = entries(labels.complexes, matched[rows], proteins)
            features = view.informed.describe_members(sets, rows, proteins)
            samples.append(Sample(features, target, 1.0 * ~labels.held_out[proteins]))
        scorer = model.scorers[name] = fit_scorer(samples, 1e-3, without=without)
        support += [scorer(sample.features)[sample.weight > 0] for sample in samples]
        belongs += [sample.target[sample.weight > 0] for sample in samples]
    log_odds, truth = np.concatenate(support), np.concatenate(belongs)

    def f_measure(least: float) -> float:
        admitted = log_odds >= logit(least)
        return truth[admitted].sum() / (admitted.sum() + truth.sum())

    model.numbers["support"] = max(SUPPORTS, key=f_measure)


def _fit_confidence(
    model: Model,
    labelled: list[_Labels],
    views: Sequence[list[Views]],
    rated: list[Rated],
    without: Collection[str],
) -> None:
    matches = []
    for name, all_views, runs in zip(("two", "two_go"), views, rated, strict=True):
        twos = []
        for labels, view, run in zip(labelled, all_views, runs, strict=True):
            sets, gains = model.finish(view, *run)
            matched = np.sign(labels.best(sets, labels.complexes))
            features: Features = {"gain": logit(gains)}
            matches.append(Sample(features, matched, 1.0 * labels.allowed(sets)))
            if labels.example.is_whole:
                pairs = model.twos(view, sets[: model.best_count(gains, sets.shape[1])])
                exact = 1.0 * (labels.best(pairs, labels.known) == 1)
                twos.append(
                    Sample(view.informed.describe_sets(pairs), exact, 1.0 * labels.allowed(pairs))
                )
        model.scorers[name] = fit_scorer(twos, 3e-3, without=without)
    model.scorers["confidence"] = fit_scorer(matches, 1e-4)
