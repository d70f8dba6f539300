"""Step 1: the pairs worth considering, and what the data says about each."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, nearest_rows, row_products, scaled, unit_rows
from ppilib.network import Network
from ppilib.scoring.copurification import Screen

if TYPE_CHECKING:
    from ppilib.ontology.gene_ontology import GeneOntology

Features = dict[str, np.ndarray]

NEIGHBOURHOOD_PARTNERS = 15
PURIFICATION_PARTNERS = 30
HUB = 1_000  # Sharing a neighbour or a purification larger than this proposes no pair.


@dataclass(frozen=True)
class Pairs:
    """Pairs of positions, sorted by the first, which is the protein with more neighbours."""

    n_proteins: int
    first: np.ndarray
    second: np.ndarray
    proposed: np.ndarray  # False for a pair that is here only because a user asked about it.

    def of(self, matrix: sparse.csr_array) -> np.ndarray:
        return entries(matrix, self.first, self.second)

    def products(self, rows: sparse.csr_array) -> np.ndarray:
        return row_products(rows, self.first, self.second)[0]

    def sides(self, name: str, values: np.ndarray) -> Features:
        """The lower and the higher of the two proteins' values."""
        a, b = values[self.first], values[self.second]
        return {f"{name}_low": np.minimum(a, b), f"{name}_high": np.maximum(a, b)}

    def against_best(self, name: str, values: np.ndarray) -> Features:
        """Each pair's value as a share of the best that either protein has with any partner."""
        best = np.full(self.n_proteins, 1e-9)
        for side in (self.first, self.second):
            np.maximum.at(best, side, values * self.proposed)
        return {key: values / top for key, top in self.sides(f"{name}_to_best", best).items()}


@dataclass(frozen=True)
class Evidence:
    """Features of a network's pairs. Those from GO stand apart, and hold where `annotated`."""

    network: Network
    screen: Screen | None
    pairs: Pairs
    features: Features
    go_features: Features
    annotated: np.ndarray  # Per protein: whether it has a biological process.

    @property
    def both_annotated(self) -> np.ndarray:
        return self.annotated[self.pairs.first] & self.annotated[self.pairs.second]

    def with_go(self, go: GeneOntology | None) -> Evidence:
        """The same interaction evidence with other annotations, or with none."""
        if go is None:
            return replace(self, go_features={}, annotated=np.zeros_like(self.annotated))
        features: Features = {}
        for aspect in ("BP", "MF"):
            features |= _go_features(self.network, self.pairs, go, aspect)
        annotated = go.term_matrix(self.network.proteins, "BP")[0].count_nonzero(axis=1) > 1
        return replace(self, go_features=features, annotated=annotated)


def gather(
    network: Network, go: GeneOntology | None = None, asked: np.ndarray | None = None
) -> Evidence:
    """Describe every edge, each protein's most similar partners, and the `asked` pairs."""
    size = len(network.proteins)
    degree = np.diff(network.weights.indptr).astype(float)
    rank = _ranked(network.weights)
    strength = rank.copy()
    strength.data = 0.25 + 1.5 * rank.data
    # A neighbour says less the more neighbours it has; a purification the more preys it has.
    profiles = unit_rows(scaled(strength + sparse.eye_array(size), (degree + 1) ** -0.5))
    proposed = [sparse.triu(rank).coords, nearest_rows(profiles, NEIGHBOURHOOD_PARTNERS, HUB)]
    screen = None if network.purifications is None else Screen.of(network)
    if screen is not None:
        purified = unit_rows(scaled(screen.members, screen.members.sum(axis=0) ** -0.5))
        proposed.append(nearest_rows(purified, PURIFICATION_PARTNERS, HUB))
    pairs = _distinct_pairs(np.concatenate(proposed, axis=1), asked, degree)

    weight = pairs.of(rank)
    edge = np.sign(weight)
    common = pairs.products(rank.sign())
    cosine = pairs.products(profiles)
    degrees = pairs.sides("degree", degree)
    features = {
        "edge": edge,
        "weight": (weight - 0.5) * edge,
        **{name: np.log1p(values) for name, values in degrees.items()},
        "common": np.log1p(common),
        **{f"common_to_{name}": (common + edge) / d.clip(1) for name, d in degrees.items()},
        "rare_common": np.log(0.02 + pairs.products(scaled(strength, degree.clip(1) ** -0.5))),
        "neighbourhood": cosine,
        **pairs.against_best("neighbourhood", cosine),
    }
    if screen is not None:
        features |= _purification_features(screen, pairs, purified)
    return Evidence(network, screen, pairs, features, {}, np.zeros(size, bool)).with_go(go)


def _ranked(weights: sparse.csr_array) -> sparse.csr_array:
    """Weights as quantiles, so that their scale does not matter. Equal weights all become 0.5."""
    _, which, counts = np.unique(weights.data, return_inverse=True, return_counts=True)
    ranked = weights.copy()
    ranked.data = ((np.cumsum(counts) - counts / 2) / max(weights.nnz, 1))[which]
    return ranked


def _distinct_pairs(proposed: np.ndarray, asked: np.ndarray | None, degree: np.ndarray) -> Pairs:
    def keys(pairs: np.ndarray) -> np.ndarray:
        i, j = pairs.astype(np.int64)
        swap = (degree[i] < degree[j]) | ((degree[i] == degree[j]) & (i > j))
        ordered = np.sort(np.where(swap, j * len(degree) + i, i * len(degree) + j))
        return ordered[np.diff(ordered, prepend=-1) > 0]

    own = keys(proposed)
    every = own if asked is None else np.union1d(own, keys(asked))
    first, second = (side.astype(np.int32) for side in np.divmod(every, max(len(degree), 1)))
    is_own = np.ones(len(own), bool) if asked is None else np.isin(every, own)
    return Pairs(len(degree), first, second, is_own)


def _purification_features(screen: Screen, pairs: Pairs, purified: sparse.csr_array) -> Features:
    retrieved, tries = screen.retrieved, screen.baits.sum(axis=1)
    forward, backward = pairs.of(retrieved), entries(retrieved, pairs.second, pairs.first)
    spoke, matrix = screen.affinities(pairs.first, pairs.second)
    cosine = pairs.products(purified)
    return {
        "ap_ms": np.broadcast_to(1.0, cosine.shape),
        "small_screen": np.broadcast_to(np.log1p(300 / max(tries.sum(), 1)), cosine.shape),
        "baits": np.sign(tries[pairs.first]) + np.sign(tries[pairs.second]),
        "reciprocal": np.sign(forward * backward),
        "missed": np.log1p(tries[pairs.first] + tries[pairs.second] - forward - backward),
        "preys_together": np.log1p(pairs.products(screen.preys)),
        "copurification": cosine,
        **pairs.against_best("copurification", cosine),
        **pairs.sides("stickiness", np.log1p(screen.preys.sum(axis=1))),
        "spoke_affinity": spoke,
        "matrix_affinity": matrix,
    }


def _go_features(network: Network, pairs: Pairs, go: GeneOntology, aspect: str) -> Features:
    terms, information = go.term_matrix(network.proteins, aspect)
    genes = go.terms(aspect)["genes"].to_numpy().clip(1)
    specific = scaled(terms, np.sqrt(information / max(information.max(initial=0), 1e-9)))
    n_terms = specific.count_nonzero(axis=1)
    # Rare terms weigh most; a term with one gene cannot be shared.
    rare = unit_rows(scaled(terms, genes**-0.5 * (genes > 1) * (information > 0)))
    cosine = np.sqrt(pairs.products(rare))
    resnik = go.pair_similarity(
        network.proteins, pairs.first, pairs.second, aspect=aspect, measure="resnik"
    )
    features = {
        "resnik": np.nan_to_num(resnik),
        "best_term": row_products(specific, pairs.first, pairs.second)[1],
        "rare_terms": cosine,
        **pairs.against_best("rare_terms", cosine),
        "terms": np.log1p(np.minimum(n_terms[pairs.first], n_terms[pairs.second])),
    }
    return {f"{aspect}_{name}": values for name, values in features.items()}
