"""Step 2: the pairs worth considering, and what each kind of evidence says about them.

docs/cocomplex.md defines every feature.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, nearest_rows, scaled, sizes, unit_rows
from ppilib.detectors.cocomplex.functions import Aspect
from ppilib.detectors.cocomplex.pairs import Features, Pairs
from ppilib.detectors.cocomplex.quantities import Quantities
from ppilib.detectors.cocomplex.strength import HUB, strong_network
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.scoring.copurification import Screen

# Beside its edges, a protein is paired with its nearest by shared neighbours, and by shared
# purifications. More gain nothing in a large network. A small screen has many ties, which a
# fixed number would break by name, so it may spend SMALL_SCREEN_PAIRS on all its proteins.
NEIGHBOURHOOD_PARTNERS, PURIFICATION_PARTNERS, SMALL_SCREEN_PAIRS = 15, 30, 60_000
WEAKEST_STRENGTH = 0.25  # An edge's strength runs from this to 2 minus this, with its rank.
RARE_FLOOR = 0.02  # Stands for no shared neighbour at all, under the logarithm.
LARGE_SCREEN = 300  # From about this many baits on, frequency shows what is sticky.
FEW_PARTNERS = 10  # An edge that this many of a protein's others beat has a closeness of 1/4.
ASPECTS = ("BP", "MF")  # Never cellular component, which names the complexes.


@dataclass(frozen=True)
class Evidence:
    """What is known about the pairs of a network. Each kind of evidence stands apart."""

    source: Network  # As it was given.
    network: Network  # Without the weak pairs.
    rank: sparse.csr_array  # The weights of `network` as quantiles.
    screen: Screen | None
    pairs: Pairs
    features: Features
    quantities: Quantities | None
    aspects: dict[str, Aspect]

    @cached_property
    def annotated(self) -> np.ndarray:
        """Per protein: whether it has a biological process."""
        nothing = np.zeros(self.pairs.n_proteins, bool)
        return self.aspects["BP"].annotated if self.aspects else nothing

    @property
    def both_annotated(self) -> np.ndarray:
        """Per pair: whether GO has a say."""
        return self.annotated[self.pairs.first] & self.annotated[self.pairs.second]

    @cached_property
    def go_features(self) -> Features:
        """The likeness of each pair's annotations, in each aspect."""
        return {
            f"{name}_{feature}": values
            for name, aspect in self.aspects.items()
            for feature, values in aspect.describe_pairs(self.pairs).items()
        }

    @cached_property
    def edges(self) -> sparse.csr_array:
        """1 for each pair of `network`."""
        return self.rank.sign()

    @cached_property
    def lists(self) -> sparse.csr_array:
        """`edges`, with each protein in its own list of partners."""
        return self.edges + sparse.eye_array(self.pairs.n_proteins, format="csr")

    @cached_property
    def surprises(self) -> sparse.csr_array:
        """-ln of each edge's chance, which is the product of its degrees over all degrees."""
        degree, surprises = sizes(self.rank), self.rank.copy()
        products = np.repeat(degree, degree) * degree[surprises.indices]
        surprises.data = np.log(degree.sum() / products).clip(0)
        return surprises

    @cached_property
    def pulls(self) -> sparse.csr_array:
        """1 where the bait of a row pulled down the protein of a column; empty without baits."""
        if self.screen is None:
            return sparse.csr_array(self.rank.shape)
        return self.screen.retrieved.sign()

    @cached_property
    def mutual_pulls(self) -> sparse.csr_array:
        """1 for each pair that pulled each other down."""
        return self.pulls * self.pulls.T

    @cached_property
    def is_bait(self) -> np.ndarray:
        """Per protein, 1 or 0."""
        nothing = np.zeros(self.pairs.n_proteins)
        return nothing if self.screen is None else self.screen.baits.sum(axis=1).clip(max=1)

    @cached_property
    def smallness(self) -> float:
        """Near 1 for a lab's few baits, and 0 for a screen of a proteome or a plain network."""
        baits = self.is_bait.sum()
        return float(max(1 - baits / LARGE_SCREEN, 0) if baits else 0)

    @cached_property
    def _plain(self) -> Evidence:
        return replace(self, aspects={})

    def with_go(self, go: GeneOntology | None) -> Evidence:
        """The same interaction evidence with other annotations, or with none."""
        if go is None:
            return self._plain if self.aspects else self
        proteins = self.network.proteins
        return replace(self, aspects={name: Aspect.of(go, proteins, name) for name in ASPECTS})


def gather(
    network: Network, go: GeneOntology | None = None, asked: np.ndarray | None = None
) -> Evidence:
    """Work out all that cocomplex knows about a network before it uses any fitted number.

    Args:
        network: AP-MS data or a network.
        go: Annotations, if they are to count.
        asked: Two rows of positions: pairs to describe even if cocomplex would not consider them.

    Returns:
        The evidence, which `CrossFit` takes. Its `with_go` swaps the annotations.

    Example:
        >>> evidence = ppilib.training.gather(ppilib.datasets.toy().network)
        >>> int(evidence.features["reciprocal"].sum())  # Pairs that pull each other down.
        8
    """
    check_go(go)
    if go is not None:
        go.require_match(network.proteins, "BP")
    strong = strong_network(network)
    quantities = Quantities.of(strong, network.observations)
    return describe(network, strong, quantities, asked).with_go(go)


def describe(
    source: Network, strong: Network, quantities: Quantities | None, asked: np.ndarray | None = None
) -> Evidence:
    """The evidence without GO, from a network whose weak pairs are already set aside."""
    size, degree = len(strong.proteins), sizes(strong.weights).astype(float)
    rank = _ranked(strong.weights)
    strength = rank.copy()
    strength.data = WEAKEST_STRENGTH + 2 * (1 - WEAKEST_STRENGTH) * rank.data
    # A neighbour says less the more neighbours it has; a purification the more preys it has.
    profiles = unit_rows(scaled(strength + sparse.eye_array(size), (degree + 1) ** -0.5))
    proposed = [sparse.triu(rank).coords, nearest_rows(profiles, NEIGHBOURHOOD_PARTNERS, HUB)]
    screen = None if strong.purifications is None else Screen.of(strong)
    if screen is not None:
        purified = unit_rows(scaled(screen.members, screen.members.sum(axis=0) ** -0.5))
        affordable = min(size, SMALL_SCREEN_PAIRS // max(int((degree > 0).sum()), 1))
        proposed.append(nearest_rows(purified, max(PURIFICATION_PARTNERS, affordable), HUB))
    if quantities is not None:
        proposed.append(nearest_rows(quantities.profiles, PURIFICATION_PARTNERS, HUB))
    pairs = Pairs.distinct(np.concatenate(proposed, axis=1), asked, degree)

    weight, closeness = pairs.of(rank), _closeness(rank)
    edge = np.sign(weight)
    common = pairs.products(rank.sign())
    rare_common = pairs.products(scaled(strength, degree.clip(1) ** -0.5))
    cosine = pairs.products(profiles)
    degrees = pairs.sides("degree", degree)
    shortfall = pairs.against_best("weight", pairs.of(strong.weights))
    features = {
        "edge": edge,
        "weight": (weight - 0.5) * edge,
        **{name: (share - 1) * edge for name, share in shortfall.items()},
        **{name: np.log1p(values) for name, values in degrees.items()},
        "common": np.log1p(common),
        **{f"common_to_{name}": (common + edge) / d.clip(1) for name, d in degrees.items()},
        "rare_common": np.log(RARE_FLOOR + rare_common),
        "neighbourhood": cosine,
        "close_neighbourhood": pairs.products(unit_rows(closeness + sparse.eye_array(size))),
        "closeness": pairs.of(closeness),
        **pairs.against_best("neighbourhood", cosine),
    }
    if screen is not None:
        features |= _purification_features(screen, pairs, purified)
    return Evidence(source, strong, rank, screen, pairs, features, quantities, {})


def _ranked(weights: sparse.csr_array) -> sparse.csr_array:
    """Weights as quantiles, so that their unit does not matter. Equal weights all become 0.5."""
    _, which, counts = np.unique(weights.data, return_inverse=True, return_counts=True)
    ranked = weights.copy()
    ranked.data = ((np.cumsum(counts) - counts / 2) / max(weights.nnz, 1))[which]
    return ranked


def _closeness(rank: sparse.csr_array) -> sparse.csr_array:
    """1 for an edge that is the best of both its proteins, and less the more partners beat it."""
    rows = np.repeat(np.arange(rank.shape[0]), sizes(rank))
    keys = rows + (1 - rank.data)
    better = rank.copy()
    better.data = 1 + (np.searchsorted(np.sort(keys), keys) - rank.indptr[rows]) / FEW_PARTNERS
    return better.maximum(better.T).power(-2)


def _purification_features(screen: Screen, pairs: Pairs, purified: sparse.csr_array) -> Features:
    retrieved, tries = screen.retrieved, screen.baits.sum(axis=1)
    forward, backward = pairs.of(retrieved), entries(retrieved, pairs.second, pairs.first)
    spoke, matrix = screen.affinities(pairs.first, pairs.second)
    cosine = pairs.products(purified)
    return {
        "ap_ms": np.broadcast_to(1.0, cosine.shape),
        "small_screen": np.broadcast_to(np.log1p(LARGE_SCREEN / max(tries.sum(), 1)), cosine.shape),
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
