"""How far a `matching_f` can be trusted: its terms as a ledger, and bootstrap intervals from it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import sizes
from ppilib.complexes import Sets
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.evaluation.protocols import match
from ppilib.network import Network

RESAMPLES = 1_000
QUANTILES = (0.025, 0.975)


def ledger(
    found: Sets,
    known: Sets,
    network: Network,
    only: Collection[int] | None = None,
    protocol: str = "strict",
) -> pd.DataFrame:
    """The terms of `matching_f`, which is 2 Σ omega / Σ count, as rows that can be resampled.

    Args:
        found, known, network: As in `evaluate`.
        only: Score against the complexes at these positions alone.
        protocol: `strict` or `restricted`.

    Returns:
        A row per `cluster`, by position, and per missed complex, whose `cluster` is -1. A matched
        cluster has its `omega` and a `count` of 2, for itself and its complex. The other rows
        count 1. `matches` says whether a cluster reaches ω = 0.25 with any complex, taken or not.
        `subject` is what the row is about: the position of the cluster's own or closest complex
        or, if it meets none, a negative number that stands for its protein with the most partners.

    Example:
        >>> network = ppilib.Network.from_pairs(list("ABCDEF"), list("BCDEFG"))
        >>> ledger([{"A", "B", "C"}], [set("ABCD"), set("EFG")], network)
           cluster  omega  count  matches  subject
        0        0   0.75    2.0     True        0
        1       -1   0.00    1.0    False        1
    """
    if only is not None:  # Single proteins keep the names known, and are too small to be scored.
        known = list(known)
        singles = [[protein] for j, c in enumerate(known) if j not in only for protein in c]
        known = [members if j in only else () for j, members in enumerate(known)] + singles
    matching = match(found, known, network, protocol=protocol)
    clusters = pd.Index(list(matching.clusters), name="cluster", dtype=int)
    own, best = (t.set_index("cluster").reindex(clusters) for t in (matching.pairs, matching.best))
    ranked = network.index[np.argsort(-sizes(network.weights), kind="stable")]
    rank = dict(zip(ranked, range(len(ranked)), strict=True))
    hubs = [min(rank.get(p, len(rank)) for p in members) for members in matching.clusters.values()]
    closest = own["complex"].fillna(best["complex"])
    scored = pd.DataFrame(
        {
            "omega": own["omega"].fillna(0.0),
            "count": 1.0 + own["omega"].notna(),
            "matches": best["omega"] >= STRICT_MATCH,
            "subject": closest.where(closest.notna(), -1 - np.array(hubs, int)).astype(int),
        }
    )
    subjects = np.setdiff1d(np.array(list(matching.complexes), int), matching.pairs["complex"])
    missed = {"cluster": -1, "omega": 0.0, "count": 1.0, "matches": False, "subject": subjects}
    return pd.concat([scored.reset_index(), pd.DataFrame(missed)], ignore_index=True)


class CrossFitted(NamedTuple):
    """What a method that learns has found in each fold of a reference, fitted without that fold.

    Attributes:
        clusters: A row per cluster: its `members`, its `fold`, and the `weight` that it counts by.
        fold_of: The fold of each protein of the reference.
        used_go: Whether the method had GO.
    """

    clusters: pd.DataFrame
    fold_of: Mapping[str, int]
    used_go: bool = False

    def ledger(self, known: Sets, network: Network, protocol: str = "strict") -> pd.DataFrame:
        """The ledgers of each fold's clusters against its own complexes, with their columns."""
        known, parts = list(known), []
        folds = np.array([self.fold_of[min(members)] for members in known])
        for fold in np.unique(folds):
            own = self.clusters[self.clusters["fold"] == fold].reset_index(drop=True)
            in_fold = set(np.flatnonzero(folds == fold).tolist())
            part = ledger(own["members"], known, network, in_fold, protocol).join(own, on="cluster")
            parts.append(part.assign(count=part["count"] * part["weight"].astype(float).fillna(1)))
        return pd.concat(parts, ignore_index=True)


def summarise(entries: pd.DataFrame) -> dict[str, float]:
    """Give a ledger's `matching_f`, and its 95% interval when the rows are drawn with replacement.

    Args:
        entries: A `ledger`, or several that were concatenated.

    Returns:
        `matching_f`, `low` and `high`.

    Example:
        >>> summarise(pd.DataFrame({"omega": [1.0, 0.0], "count": [2.0, 1.0]}))["high"]
        1.0
    """
    terms = entries[["omega", "count"]].to_numpy(float)
    low, high = np.quantile(_matching_f(_resampled_sums(terms)), QUANTILES).tolist()
    return {"matching_f": float(_matching_f(terms.sum(axis=0))), "low": low, "high": high}


def difference(entries: pd.DataFrame, baseline: pd.DataFrame) -> dict[str, float]:
    """One ledger's `matching_f` less another's on the same reference, with a paired 95% interval.

    Subjects are drawn with replacement, and each brings its rows from both ledgers.
    """
    by_subject = [rows.groupby("subject")[["omega", "count"]].sum() for rows in (entries, baseline)]
    terms = pd.concat(by_subject, axis=1).fillna(0).to_numpy(float)

    def gap(sums: np.ndarray) -> np.ndarray:
        return _matching_f(sums[..., :2]) - _matching_f(sums[..., 2:])

    low, high = np.quantile(gap(_resampled_sums(terms)), QUANTILES).tolist()
    observed = float(gap(terms.sum(axis=0)))
    return {"difference": observed, "difference_low": low, "difference_high": high}


def _matching_f(sums: np.ndarray) -> np.ndarray:
    """From sums of omega and of count, along the last axis."""
    return 2 * sums[..., 0] / np.maximum(sums[..., 1], np.finfo(float).tiny)


def _resampled_sums(terms: np.ndarray) -> np.ndarray:
    """The sums of the rows in each resample. Most rows are alike, so they are drawn by kind."""
    kinds, counts = np.unique(terms, axis=0, return_counts=True)
    return np.random.default_rng(0).multinomial(len(terms), counts / len(terms), RESAMPLES) @ kinds
