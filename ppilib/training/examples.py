"""What cocomplex learns from: whole networks, and what labs really bring."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib import datasets
from ppilib._numerics.sparse import sizes
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.candidates import distinct
from ppilib.detectors.cocomplex.decoys import decoy_of
from ppilib.detectors.cocomplex.evidence import Evidence, gather
from ppilib.detectors.cocomplex.result import as_matrix
from ppilib.errors import InputError, check_range
from ppilib.evaluation.benchmark import YEAST
from ppilib.network import Network
from ppilib.progress import progress
from ppilib.scoring.copurification import Screen, socio_affinity
from ppilib.training.simulated import lab_screen, weighted_table

if TYPE_CHECKING:
    from ppilib.ontology.gene_ontology import GeneOntology

SCREEN_SIZES = (10, 10, 10, 30, 30, 100)
UNRELATED = 0.1  # The share of related baits that are picked at random, and start a new group.
STICKY = 0.05  # A prey in more than this share of all purifications would fail against controls.
LAB_SCREENS, WEIGHTED_TABLES = 120, 30
SIMULATED_WEIGHT = 0.25  # Simulations are easier than real data, and must not outvote it.


@dataclass(frozen=True)
class Example:
    """A network to learn from, with its answer.

    Attributes:
        evidence: From `gather`.
        known: The reference cut to the network, as distinct sets of two or more.
        is_whole: False for a network that was derived from another, or simulated.
        weight: How much its pairs and sets count.

    Example:
        >>> network, known, go = ppilib.datasets.toy()
        >>> Example.of(network, known, go, is_whole=True).known.shape
        (3, 16)
    """

    evidence: Evidence
    known: sparse.csr_array
    is_whole: bool
    weight: float = 1

    @classmethod
    def of(
        cls, network: Network, known: Complexes, go: GeneOntology | None, is_whole: bool
    ) -> Example:
        """Gather a network's evidence, and cut the reference to it.

        Args:
            network: AP-MS data or a network.
            known: The reference complexes.
            go: Annotations, or None.
            is_whole: Whether it is a real, whole network.

        Returns:
            An example for `fit`.
        """
        sets = as_matrix(known, network)
        return cls(gather(network, go), distinct(sets[sizes(sets) >= 2]), is_whole)


def yeast_examples() -> list[Example]:
    """The examples behind the shipped model. The first call downloads the data.

    Returns:
        `training_examples` of the seven yeast networks, CYC2008 and the GO of 2011.

    Example:
        >>> model = ppilib.training.fit(yeast_examples())  # doctest: +SKIP
    """
    networks = [datasets.load(name) for name in YEAST]
    return training_examples(networks, datasets.load("cyc2008"), datasets.load("go_yeast_2011"))


def training_examples(
    networks: Sequence[Network], known: Complexes, go: GeneOntology
) -> list[Example]:
    """Turn networks into examples, and add the kinds of data that they lack.

    AP-MS data adds small screens of random and of related baits. The first such network is also
    added as if filtered and scored, and as a dense table of its socio-affinities. It and the first
    weighted one come again as unweighted pairs, and all are pooled into one.
    None of that looks at the reference.

    Args:
        networks: Whole networks.
        known: Their reference complexes, with complexes of two as well as larger ones.
        go: Their annotations.

    Returns:
        The networks in their order; then what is derived from them; then simulated screens and
        tables with their own answers; then decoys of a third of all the small screens.

    Example:
        >>> network, known, go = ppilib.datasets.toy()
        >>> training_examples([network], known, go)[0].evidence.source is network
        True
    """
    screens = [network for network in networks if network.baits]
    derived = [_as_if_filtered(network) for network in screens[:1]]
    small = [
        small_screen(network, size, related=related, seed=1_000 + number)
        for number, (network, size) in enumerate(product(screens + derived, SCREEN_SIZES))
        for related in (False, True)
        if size < len(network.baits)
    ]
    for network in screens[:1]:
        pairs = socio_affinity(network).query("score > 0")
        derived.append(Network.from_pairs(*(pairs[name] for name in pairs)))
    for network in screens[:1] + [network for network in networks if network.is_weighted][:1]:
        derived.append(Network(network.proteins, network.weights.sign()))
    if len(networks) > 1:
        derived.append(_as_if_integrated(networks))
    real = [
        Example.of(network, known, go, is_whole=number < len(networks))
        for number, network in enumerate(progress([*networks, *derived, *small], "Examples"))
    ]
    simulated = [
        replace(Example.of(*case, go=None, is_whole=False), weight=SIMULATED_WEIGHT)
        for case in [
            *map(lab_screen, range(LAB_SCREENS)),
            *map(weighted_table, range(WEIGHTED_TABLES)),
        ]
    ]
    random, few_baits = (
        np.random.default_rng(0),
        real[len(real) - len(small) :] + simulated[:LAB_SCREENS],
    )
    decoys = [replace(e, evidence=decoy_of(e.evidence, random)) for e in few_baits[::3]]
    return real + simulated + decoys


def small_screen(
    network: Network, n_baits: int, *, related: bool = False, seed: int = 0
) -> Network:
    """Draw from a large screen the kind that one lab might run.

    Args:
        network: AP-MS data.
        n_baits: How many of its baits to keep.
        related: Pick mostly preys of the baits picked so far, in place of random ones.
        seed: Decides the baits.

    Returns:
        The purifications of those baits.

    Example:
        >>> len(small_screen(ppilib.datasets.toy().network, 3, related=True).baits)
        3
    """
    table = network.purifications
    if table is None:
        raise InputError("Only AP-MS data has baits to draw from.")
    check_range("n_baits", n_baits, 1, len(network.baits), whole=True)
    random, pulls = np.random.default_rng(seed), Screen.of(network).retrieved.sign()
    free = network.index.isin(network.baits).astype(float)
    rarity, pulled = 1 / pulls.sum(axis=0).clip(1), np.zeros(len(free))
    chosen: list[int] = []
    for _ in range(n_baits):
        odds = free * (pulled * rarity) ** 2
        if not related or not odds.any() or random.random() < UNRELATED:
            odds = free
        chosen.append(random.choice(len(free), p=odds / odds.sum()))
        free[chosen[-1]] = 0
        pulled += pulls[chosen[-1:]].toarray()[0]
    return Network.from_purifications(table[table["bait"].cat.codes.isin(chosen)])


def _as_if_filtered(network: Network) -> Network:
    """A simulated stand-in for scoring against controls, which no yeast screen here has.

    Sticky preys go, and the rest score by their rarity plus noise.
    """
    table = network.purifications
    assert table is not None
    share = table.groupby("prey")["bait"].transform("size") / table["purification"].nunique()
    score = 2 * np.random.default_rng(0).random(len(table)) - np.log(share)
    return Network.from_purifications(table.assign(score=score)[share <= STICKY])


def _as_if_integrated(networks: Sequence[Network]) -> Network:
    """A stand-in for a database such as STRING: pairs weigh by how many networks have them."""
    edges = [network.to_frame() for network in networks]
    pooled = pd.concat(e.assign(weight=1 + e["weight"].rank(pct=True)) for e in edges)
    pooled = pooled.groupby(["protein_a", "protein_b"], as_index=False).sum()
    return Network.from_pairs(
        pooled["protein_a"], pooled["protein_b"], np.tanh(pooled["weight"] / len(networks))
    )
