"""Score cocomplex on the reference that it learns from, without letting it see the answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import networkx as nx
import pandas as pd

from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.decoys import numbered_decoy
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.model import Model
from ppilib.detectors.cocomplex.result import find
from ppilib.errors import check_range
from ppilib.evaluation.intervals import CrossFitted, summarise
from ppilib.evaluation.protocols import evaluate
from ppilib.progress import progress
from ppilib.training.examples import Example
from ppilib.training.fitting import fit


@dataclass(frozen=True)
class CrossFit:
    """One model per fold of the reference, each fitted without that fold's proteins.

    Attributes:
        known: The reference.
        fold_of: The fold of each of its proteins.
        models: One per fold.

    Example:
        >>> network, known, go = ppilib.datasets.simulate(400)
        >>> example = ppilib.training.Example.of(network, known, go, is_whole=True)
        >>> folds = cross_fit([example], known, folds=2)
        >>> bool(folds.evaluate(example.evidence)["matching_f"] > 0.5)
        True
    """

    known: Complexes
    fold_of: dict[str, int]
    models: list[Model]

    def clusters(self, evidence: Evidence) -> pd.DataFrame:
        """List what each model finds in its own fold.

        A cluster belongs to the fold with most of its reference proteins, the first on a tie.
        One with no reference protein counts 1/K, as each of the K models may find it.

        Args:
            evidence: A network's, from `gather` or an `Example`.

        Returns:
            A row per cluster: `members`, `confidence`, `fold` and `weight`.
        """
        rows, decoys = [], cache(partial(numbered_decoy, evidence))
        for fold, model in enumerate(self.models):
            found = find(evidence, model, decoys=decoys)
            confidences = found.to_frame().groupby("complex")["confidence"].first()
            for members, confidence in zip(found, confidences, strict=True):
                votes = Counter(self.fold_of[p] for p in members if p in self.fold_of)
                if not votes or max(sorted(votes), key=votes.__getitem__) == fold:
                    rows.append((members, confidence, fold, 1 if votes else 1 / len(self.models)))
        return pd.DataFrame(rows, columns=["members", "confidence", "fold", "weight"])

    def found(self, evidence: Evidence) -> CrossFitted:
        """Give the `clusters` in the form that `ppilib.benchmark` scores fold by fold.

        Args:
            evidence: A network's, from `gather` or an `Example`.

        Returns:
            What `benchmark` takes in place of a network's clusters.
        """
        return CrossFitted(self.clusters(evidence), self.fold_of, bool(evidence.aspects))

    def ledger(self, evidence: Evidence) -> pd.DataFrame:
        """List the folds' clusters and missed complexes.

        Args:
            evidence: A network's, from `gather` or an `Example`.

        Returns:
            The rows of `ppilib.evaluation.intervals.ledger`, with the columns of `clusters`.
        """
        return self.found(evidence).ledger(self.known, evidence.network)

    def evaluate(self, evidence: Evidence) -> pd.Series:
        """Score the folds' clusters together.

        Args:
            evidence: A network's, from `gather` or an `Example`.

        Returns:
            The pooled `matching_f` with its interval, the `composite`, and the `clusters`.
        """
        entries = self.ledger(evidence)
        pooled = evaluate(entries["members"].dropna(), self.known, evidence.network)
        others = {"composite": pooled["composite"], "clusters": entries["weight"].sum()}
        return pd.Series({**summarise(entries), **others})


def cross_fit(
    examples: Sequence[Example], known: Complexes, *, folds: int = 5, **options: Any
) -> CrossFit:
    """Deal the reference into folds, and fit cocomplex once without each.

    Complexes that share a protein stay in one fold, so no protein is on both sides of a fit.

    Args:
        examples: From `training_examples`.
        known: The reference that they were made with.
        folds: How many.
        **options: For `fit`.

    Returns:
        The models, with the means to score them.

    Example:
        >>> known = ppilib.datasets.load("cyc2008")  # doctest: +SKIP
        >>> folds = cross_fit(ppilib.training.yeast_examples(), known)  # doctest: +SKIP
    """
    check_range("folds", folds, 2, 20, whole=True)
    graph = nx.Graph((min(members), protein) for members in known for protein in members)
    families = sorted(map(sorted, nx.connected_components(graph)), key=lambda f: (-len(f), f))
    fold_of: dict[str, int] = {}
    loads = [0] * folds
    for family in families:
        fold = loads.index(min(loads))
        fold_of |= dict.fromkeys(family, fold)
        loads[fold] += len(family)
    models = [
        fit(examples, held_out=[p for p in fold_of if fold_of[p] == fold], **options)
        for fold in progress(range(folds), "cross-fitting")
    ]
    return CrossFit(known, fold_of, models)
