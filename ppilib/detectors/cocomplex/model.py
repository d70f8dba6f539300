"""The fitted numbers, and the steps in which they are used."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from ppilib._numerics.sparse import sizes
from ppilib.detectors.cocomplex.candidates import propose
from ppilib.detectors.cocomplex.corroboration import (
    describe_corroboration,
    in_contact,
    is_corroborated,
)
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.links import Links
from ppilib.detectors.cocomplex.members import Contenders
from ppilib.detectors.cocomplex.pairs import Features
from ppilib.detectors.cocomplex.scorer import Scorer
from ppilib.detectors.cocomplex.selection import without_near_copies

SHIPPED = Path(__file__).with_name("model.json")
SAME_COMPLEX = 0.45  # From this ω on, two sets stand for one complex. 0.2 to 0.6 score alike.
MEMBER = 0.5  # A protein is a member if that is more likely than not.
PRIOR_PAIRS = 50  # How many likely pairs the typical GO similarity of training counts for.
UNLIKELY, LIKELY = 0.2, 0.5  # The default cut on confidence lies between these.


class Views(NamedTuple):
    """The probabilities on the experiment alone and with GO; one object if there is no GO."""

    plain: Links
    informed: Links


class Ranking(NamedTuple):
    """Complexes by falling confidence, each a row of the matrices."""

    members: sparse.csr_array  # Their supports.
    nearby: sparse.csr_array  # The supports of all who were considered, members too.
    gain: np.ndarray
    confidence: np.ndarray

    def take(self, rows: np.ndarray) -> Ranking:
        """The same for some rows."""
        return Ranking(*(part[rows] for part in self))

    def followed_by(self, other: Ranking) -> Ranking:
        """Both lists in one."""
        members, nearby = (sparse.vstack([self[at], other[at]], format="csr") for at in (0, 1))
        gain, confidence = np.r_[self.gain, other.gain], np.r_[self.confidence, other.confidence]
        return Ranking(members, nearby, gain, confidence)


@dataclass
class Model:
    """cocomplex's steps. `ppilib.training.fit` fills in the scorers and numbers, in this order.

    A scorer whose name ends in `_go` serves where there are annotations, and its plain twin
    everywhere else. That is why a missing annotation costs nothing.
    """

    scorers: dict[str, Scorer]
    numbers: dict[str, float]

    def log_odds(self, evidence: Evidence) -> np.ndarray:
        """Each pair's log-odds on the experiment alone: its interactions, then its amounts."""
        log_odds = self.scorers["pair"](evidence.features)
        if evidence.quantities is None or "pair_amounts" not in self.scorers:
            return log_odds
        amounts = evidence.quantities.describe_pairs(evidence.pairs)
        return self.scorers["pair_amounts"]({"interaction": log_odds, **amounts})

    def link(self, evidence: Evidence, log_odds: np.ndarray | None = None) -> Views:
        """Give each pair its probability of sharing a complex, from its `log_odds` if known."""
        log_odds = self.log_odds(evidence) if log_odds is None else log_odds
        plain = expit(log_odds) * evidence.pairs.proposed
        alone = Links(evidence.with_go(None), plain, plain)
        if not evidence.annotated.any():
            return Views(alone, alone)
        updated = expit(self.scorers["pair_go"](self.go_inputs(evidence, log_odds)))
        informed = np.where(evidence.both_annotated & evidence.pairs.proposed, updated, plain)
        return Views(alone, Links(evidence, informed, plain))

    def go_inputs(self, evidence: Evidence, log_odds: np.ndarray) -> Features:
        """What GO's update of a pair rests on.

        Each GO feature is measured from its mean over this network's likely pairs, so that
        annotations thinner or richer than yeast's do not shift all pairs. Where likely pairs are
        few, the mean leans on the typical one of training.
        """
        weight = likely_pairs(evidence, log_odds)
        inputs = {name: evidence.features[name] for name in ("edge", "degree_low", "degree_high")}
        for name, values in evidence.go_features.items():
            total = weight @ values + PRIOR_PAIRS * self.numbers[f"typical_{name}"]
            inputs[name] = values - total / (weight.sum() + PRIOR_PAIRS)
        return {"interaction": log_odds, **inputs}

    def rate(self, views: Views, sets: sparse.csr_array, scorer: str = "set") -> np.ndarray:
        """Each set's gain: the overlap ω that it is expected to have with a curated complex.

        GO's scorer counts by the share of the set's pairs that are annotated.
        """
        size, annotated = sizes(sets), sets @ views.informed.evidence.annotated
        share = annotated * (annotated - 1) / (size * (size - 1))
        log_odds = np.zeros(len(size))
        for links, name, part in zip(
            views, (scorer, f"{scorer}_go"), (1 - share, share), strict=True
        ):
            if len(rows := np.flatnonzero(part)):
                log_odds[rows] += part[rows] * self.scorers[name](links.describe_sets(sets[rows]))
        return expit(log_odds)

    def choose(self, views: Views, sets: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
        """The best sets, by falling gain, discounted for what they share with better ones."""
        rows, gains = without_near_copies(sets, self.rate(views, sets), SAME_COMPLEX)
        return sets[rows], gains

    def support(self, views: Views, sets: sparse.csr_array) -> sparse.csr_array:
        """For each set's members and nearby outsiders, the probability of belonging to it."""
        near, annotated = Contenders.near(views.informed, sets), views.informed.evidence.annotated
        log_odds = self.scorers["member"](near.describe(views.plain))
        if annotated.any():
            known = annotated[near.proteins] & (sets @ annotated >= 2)[near.rows]
            informed = self.scorers["member_go"]({"plain": log_odds, **near.describe_go(*views)})
            log_odds = np.where(known, informed, log_odds)
        return sparse.csr_array((expit(log_odds), (near.rows, near.proteins)), shape=sets.shape)

    def settle(self, views: Views, sets: sparse.csr_array, gains: np.ndarray) -> Ranking:
        """Settle the chosen sets' members, which can make two alike, or one uncorroborated."""
        evidence = views.informed.evidence
        nearby = self.support(views, sets) if len(gains) else sets
        members = in_contact(evidence, nearby * (nearby >= MEMBER))
        # Those who join a corroborated set must not undo that, by making its process a minority.
        whole = members.sign()
        stands = is_corroborated(evidence, whole)
        if len(rest := np.flatnonzero(~stands)):
            stands[rest] = is_corroborated(evidence, (whole * sets)[rest])
        stands &= sizes(members) >= 3
        rows, gains = without_near_copies(members, gains * stands, SAME_COMPLEX, gradual=False)
        return Ranking(members[rows], nearby[rows], gains, gains)

    def confidence(self, views: Views, found: Ranking) -> np.ndarray:
        """The probability that each settled complex matches a curated one.

        Paralogues share their annotations by descent, whether they bind each other or not, and
        yeast has too few families to learn that from. So as far as the members have one molecular
        function, GO can make a complex likely, but no more than that.
        """
        evidence, sets = views.informed.evidence, found.members.sign()
        confidence = expit(self.scorers["confidence"](confidence_inputs(evidence, found)))
        if not evidence.aspects:
            return confidence
        plain = Views(views.plain, views.plain)
        without_go = self.confidence(plain, found._replace(gain=self.rate(plain, sets)))
        family = np.sqrt(evidence.aspects["MF"].sameness(sets).clip(0, 1))
        return confidence - family * (confidence - without_go.clip(LIKELY)).clip(0)

    def rank(self, views: Views) -> Ranking:
        """All plausible complexes of three or more."""
        found = self.settle(views, *self.choose(views, candidates(views)))
        confidence = self.confidence(views, found)
        return found._replace(confidence=confidence).take(np.argsort(-confidence, kind="stable"))

    def rank_pairs(self, views: Views, reported: sparse.csr_array | None = None) -> Ranking:
        """The complexes of two. Their gain and confidence is the probability of being one."""
        pairs = pair_candidates(views, reported)
        chance = self.rate(views, pairs, "two")
        support = pairs.astype(float)
        return Ranking(support, support, chance, chance).take(np.argsort(-chance, kind="stable"))

    def least_confidence(self, found: Ranking, evidence: Evidence) -> float:
        """The cut that maximises the expected `matching_f`, 2 Σ gain / (n + m), within bounds."""
        m = self.numbers["complexes_per_protein"] * np.count_nonzero(sizes(evidence.rank))
        m = max(m, found.gain.sum())  # There are at least as many as we expect to have found.
        expected = np.cumsum(found.gain) / (np.arange(1, len(found.gain) + 1) + m)
        cut = found.confidence[expected.argmax()] if len(expected) else UNLIKELY
        return float(np.clip(cut, UNLIKELY, LIKELY))

    def to_text(self) -> str:
        """JSON, with each list of numbers on one line."""
        scorers = {name: scorer.to_plain() for name, scorer in self.scorers.items()}
        text = json.dumps({"numbers": self.numbers, "scorers": scorers}, indent=1)
        return re.sub(r"\[[^\[\]]*\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


def candidates(views: Views) -> sparse.csr_array:
    """The proposed sets of three or more that are corroborated."""
    sets = propose(views.informed.matrix)
    sets = sets[sizes(sets) >= 3]
    return sets[is_corroborated(views.informed.evidence, sets)]


def pair_candidates(views: Views, reported: sparse.csr_array | None) -> sparse.csr_array:
    """The proposed sets of two that are in contact, and do not lie within a reported complex."""
    sets = propose(views.informed.matrix)
    sets = in_contact(views.plain.evidence, sets[sizes(sets) == 2])
    sets = sets[sizes(sets) == 2]
    return sets if reported is None else sets[sizes(sets @ reported.sign().T > 1) == 0]


def confidence_inputs(evidence: Evidence, found: Ranking) -> Features:
    """What the confidence in settled complexes rests on.

    Corroboration matters far more in a small screen, which thus has its own copy of each feature.
    """
    sets = found.members.sign()
    features = {
        "gain": logit(found.gain),
        "support": found.members.sum(axis=1) / sizes(sets),
        "constant": np.ones(len(found.gain)),
        **describe_corroboration(evidence, sets),
    }
    return features | {f"small_{name}": evidence.smallness * x for name, x in features.items()}


def likely_pairs(evidence: Evidence, log_odds: np.ndarray) -> np.ndarray:
    """A weight for each pair: high if it is annotated, and its interactions make it likely."""
    return expit(log_odds) ** 2 * evidence.both_annotated


@cache
def shipped_model() -> Model:
    """The model that `ppilib train` fitted."""
    plain = json.loads(SHIPPED.read_text())
    scorers = {name: Scorer.from_plain(scorer) for name, scorer in plain["scorers"].items()}
    return Model(scorers, plain["numbers"])
