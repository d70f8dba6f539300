"""Fit cocomplex step by step, each step on what the earlier ones give."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, scaled, sizes, unit_rows
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.members import Contenders
from ppilib.detectors.cocomplex.model import (
    LIKELY,
    Model,
    Views,
    candidates,
    confidence_inputs,
    likely_pairs,
    pair_candidates,
)
from ppilib.detectors.cocomplex.pairs import TINY
from ppilib.detectors.overlaps import omega_table
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.training.examples import Example
from ppilib.training.regression import Sample, fit_scorer

NEGATIVES_KEPT = 0.15  # Of the pairs outside complexes, which are most, and mostly alike.
TYPICAL_SIZE, SMALL_SIZE = 6, 4  # A pair in a complex of 6 weighs 1; under 4 it weighs no more.
# There are very many pairs to learn from, so their scorers have hidden units and a light penalty.
# There are only a few hundred complexes. A scorer of sets with hidden units learnt those by heart,
# so sets and members get plain regressions, and sets a heavier penalty.
PAIR_UNITS, PAIR_PENALTY, PAIR_STEPS = 24, 2e-4, 6_000
AMOUNT_UNITS, AMOUNT_PENALTY = 8, 1e-4
MEMBER_PENALTY = 1e-4
SET_PENALTY = 1e-2

Chosen = tuple[sparse.csr_array, np.ndarray]  # Sets and their gains.


@dataclass
class _Labels:
    """An example as one fit may see it: nothing that touches a held-out protein has a label."""

    example: Example
    held_out: np.ndarray

    @property
    def evidence(self) -> Evidence:
        return self.example.evidence

    def allowed(self, sets: sparse.csr_array) -> np.ndarray:
        return 1.0 * (sets @ self.held_out == 0)

    @cached_property
    def known(self) -> sparse.csr_array:
        return self.example.known[self.allowed(self.example.known) > 0]

    @cached_property
    def complexes(self) -> sparse.csr_array:
        return self.known[sizes(self.known) >= 3]

    def matches(self, sets: sparse.csr_array, known: sparse.csr_array) -> sparse.csr_array:
        """ω of the sets that match a known complex."""
        table = omega_table(sets.sign(), known).tocsr()
        return table * (table >= STRICT_MATCH)

    def best(self, sets: sparse.csr_array, known: sparse.csr_array) -> np.ndarray:
        best, matches = np.zeros(sets.shape[0]), self.matches(sets, known).tocoo()
        np.maximum.at(best, matches.row, matches.data)
        return best


Cases = list[tuple[_Labels, Views]]


def fit(
    examples: Sequence[Example], *, held_out: Collection[str] = (), without: Collection[str] = ()
) -> Model:
    """Fit every scorer of cocomplex. The same examples give the same numbers.

    Args:
        examples: From `training_examples`.
        held_out: Proteins to learn nothing from: no pair, set or complex that holds one.
        without: Beginnings of the names of features to leave out, for an ablation.

    Returns:
        What `cocomplex` takes as its `model`.

    Example:
        >>> network, known, go = ppilib.datasets.simulate(300)
        >>> model = fit([Example.of(network, known, go, is_whole=True)])
        >>> ppilib.cocomplex(network, model=model).parameters["model"]
        'own'
    """
    labelled = [_Labels(e, e.evidence.network.index.isin(held_out)) for e in examples]
    model = Model({}, {"complexes_per_protein": _complexes_per_protein(labelled)})
    linked = _fit_pairs(model, labelled, without)
    plain = [(labels, Views(views.plain, views.plain)) for labels, views in linked]
    informed = [(labels, views) for labels, views in linked if labels.evidence.aspects]
    matches = []
    for twin, cases in {"": plain, "_go": informed}.items():
        chosen = _fit_sets(model, cases, f"set{twin}", without)
        _fit_members(model, cases, chosen, f"member{twin}", without)
        matches += _fit_twos(model, cases, chosen, f"two{twin}", without)
    model.scorers["confidence"] = fit_scorer(matches, without=without)
    return model


def _complexes_per_protein(labelled: list[_Labels]) -> float:
    whole = [labels for labels in labelled if labels.example.is_whole]
    rates = [labels.complexes.shape[0] / max((~labels.held_out).sum(), 1) for labels in whole]
    return round(float(np.mean(rates)), 4)


def _fit_pairs(model: Model, labelled: list[_Labels], without: Collection[str]) -> Cases:
    """From interactions; then the updates by amounts and by GO, on the examples that have them."""
    samples = [_pair_sample(labels) for labels in labelled]
    pair = model.scorers["pair"] = fit_scorer(
        samples,
        PAIR_PENALTY,
        hidden=PAIR_UNITS,
        steps=PAIR_STEPS,
        without=without,
        prior_odds=NEGATIVES_KEPT,
    )
    amounts, informed = [], []
    for labels, sample in zip(labelled, samples, strict=True):
        if (quantities := labels.evidence.quantities) is not None:
            features = quantities.describe_pairs(labels.evidence.pairs)
            amounts.append(
                sample._replace(features={"interaction": pair(sample.features), **features})
            )
    if amounts:
        model.scorers["pair_amounts"] = fit_scorer(
            amounts, AMOUNT_PENALTY, hidden=AMOUNT_UNITS, without=without, prior_odds=NEGATIVES_KEPT
        )

    scored = [(labels, model.log_odds(labels.evidence)) for labels in labelled]
    annotated = [
        (labels.example, sample, log_odds)
        for (labels, log_odds), sample in zip(scored, samples, strict=True)
        if labels.evidence.aspects
    ]
    whole = [(e.evidence, likely_pairs(e.evidence, z)) for e, _, z in annotated if e.is_whole]
    for name in whole[0][0].go_features:
        total = sum(weight @ evidence.go_features[name] for evidence, weight in whole)
        model.numbers[f"typical_{name}"] = round(total / sum(w.sum() + TINY for _, w in whole), 4)
    for example, (_, target, weight), log_odds in annotated:
        features = model.go_inputs(example.evidence, log_odds)
        informed.append(Sample(features, target, weight * example.evidence.both_annotated))
    model.scorers["pair_go"] = fit_scorer(informed, without=without, prior_odds=NEGATIVES_KEPT)
    return [(labels, model.link(labels.evidence, log_odds)) for labels, log_odds in scored]


def _pair_sample(labels: _Labels) -> Sample:
    pairs, known = labels.evidence.pairs, labels.known
    # 1 / size of the smallest complex that holds the pair, and 0 if none does.
    smallness = pairs.best_product(scaled(known.T.tocsr(), sizes(known) ** -0.5))
    # A ribosome has thousands of pairs, but is one complex: its pairs weigh less.
    positive = np.sqrt(TYPICAL_SIZE * np.minimum(smallness, 1 / SMALL_SIZE))
    negative = np.random.default_rng(0).random(len(smallness)) < NEGATIVES_KEPT
    weight = np.where(smallness > 0, positive, negative)
    weight *= ~(labels.held_out[pairs.first] | labels.held_out[pairs.second])
    # In a small screen, a shared subunit would glue its complexes into one. There, a pair counts
    # by the overlap ω of the two proteins' lists of complexes, which is 1 if those are the same.
    cosine = pairs.products(unit_rows(known.T.tocsr()))
    target = np.sign(cosine) * cosine ** (2 * labels.evidence.smallness)
    return Sample(labels.evidence.features, target, weight * labels.example.weight)


def _fit_sets(model: Model, cases: Cases, name: str, without: Collection[str]) -> list[Chosen]:
    """Fit the gain of a set to its best ω, and give the sets that it then chooses."""
    samples, proposed = [], [candidates(views) for _, views in cases]
    for (labels, views), sets in zip(cases, proposed, strict=True):
        # The many variants of one complex share the weight of one.
        weight = sets @ (1 / sets.sum(axis=0).clip(1)) / sizes(sets) * labels.allowed(sets)
        target = labels.best(sets, labels.complexes)
        samples.append(
            Sample(views.informed.describe_sets(sets), target, weight * labels.example.weight)
        )
    model.scorers[name] = fit_scorer(samples, SET_PENALTY, without=without)
    return [model.choose(views, sets) for (_, views), sets in zip(cases, proposed, strict=True)]


def _fit_members(
    model: Model, cases: Cases, chosen: list[Chosen], name: str, without: Collection[str]
) -> None:
    """Of each chosen set that matches a complex, learn who belongs to that complex."""
    samples = []
    for (labels, views), (sets, _) in zip(cases, chosen, strict=True):
        sets = sets[labels.allowed(sets) * labels.best(sets, labels.complexes) > 0]
        if not sets.shape[0]:
            continue
        near = Contenders.near(views.informed, sets)
        matched = labels.matches(sets, labels.complexes).argmax(axis=1)
        target = entries(labels.complexes, matched[near.rows], near.proteins)
        # Every complex counts the same, however many members it has.
        weight = ~labels.held_out[near.proteins] / sizes(sets)[near.rows]
        features = near.describe(views.plain)
        if name == "member_go":
            features = {"plain": model.scorers["member"](features), **near.describe_go(*views)}
            weight *= labels.evidence.annotated[near.proteins]
        samples.append(Sample(features, target, weight * labels.example.weight))
    model.scorers[name] = fit_scorer(samples, MEMBER_PENALTY, without=without)


def _fit_twos(
    model: Model, cases: Cases, chosen: list[Chosen], name: str, without: Collection[str]
) -> list[Sample]:
    """Fit the pairs that lie in no larger result, and give which of the larger ones match."""
    twos, matches = [], []
    for (labels, views), choice in zip(cases, chosen, strict=True):
        found = model.settle(views, *choice)
        matched = np.sign(labels.best(found.members, labels.complexes))
        matches.append(
            Sample(
                confidence_inputs(views.informed.evidence, found),
                matched,
                labels.allowed(found.members) * labels.example.weight,
            )
        )
        if labels.example.is_whole:
            pairs = pair_candidates(views, found.members[found.gain >= LIKELY])
            exact = 1.0 * (labels.best(pairs, labels.known) == 1)
            twos.append(Sample(views.informed.describe_sets(pairs), exact, labels.allowed(pairs)))
    model.scorers[name] = fit_scorer(twos, SET_PENALTY, without=without)
    return matches
