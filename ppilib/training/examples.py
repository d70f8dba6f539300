"""What cocomplex learns from: whole networks, and the small screens that labs really run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ppilib import datasets
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.candidates import distinct, sizes
from ppilib.detectors.cocomplex.evidence import Evidence, gather
from ppilib.errors import InputError, check_range
from ppilib.evaluation.benchmark import YEAST
from ppilib.network import Network
from ppilib.progress import progress
from ppilib.scoring.copurification import Screen

if TYPE_CHECKING:
    from ppilib.ontology.gene_ontology import GeneOntology

SCREEN_SIZES = (10, 10, 10, 30, 30, 100)


@dataclass(frozen=True)
class Example:
    """A network's evidence, with the reference cut to it as distinct sets of two or more."""

    evidence: Evidence
    known: sparse.csr_array
    is_whole: bool  # False for a network that was derived from another.

    @classmethod
    def of(cls, network: Network, known: Complexes, go: GeneOntology, is_whole: bool) -> Example:
        table = known.to_frame()
        rows, proteins = (
            table["complex"].to_numpy() - 1,
            network.index.get_indexer(table["protein"]),
        )
        places = (rows[proteins >= 0], proteins[proteins >= 0])
        sets = sparse.csr_array((np.ones(len(places[0])), places), (len(known), len(network.index)))
        return cls(gather(network, go), distinct(sets[sizes(sets) >= 2]), is_whole)


def yeast_examples() -> list[Example]:
    """The examples behind the shipped model: seven yeast networks, CYC2008 and the GO of 2011."""
    networks = [datasets.load(name) for name in YEAST]
    return training_examples(networks, datasets.load("cyc2008"), datasets.load("go_yeast_2011"))


def training_examples(
    networks: Sequence[Network], known: Complexes, go: GeneOntology
) -> list[Example]:
    """The networks in their order, then what is derived from them without the reference.

    AP-MS data adds small screens of random and of related baits. The first such network is also
    added as if filtered and scored. It and the first weighted one come again as unweighted pairs.
    """
    screens = [network for network in networks if network.baits]
    filtered = [_as_if_filtered(network) for network in screens[:1]]
    derived = filtered + [
        small_screen(network, size, related=related, seed=1_000 + number)
        for number, (network, size) in enumerate(product(screens + filtered, SCREEN_SIZES))
        for related in (False, True)
        if size < len(network.baits)
    ]
    for network in screens[:1] + [network for network in networks if network.is_weighted][:1]:
        derived.append(Network(network.proteins, network.weights.sign()))
    return [
        Example.of(network, known, go, is_whole=number < len(networks))
        for number, network in enumerate(progress([*networks, *derived], "gathering evidence"))
    ]


def small_screen(
    network: Network, n_baits: int, *, related: bool = False, seed: int = 0
) -> Network:
    """The purifications of some baits: random ones or, if `related`, mostly each other's preys."""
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
        if not related or not odds.any() or random.random() < 0.1:
            odds = free
        chosen.append(random.choice(len(free), p=odds / odds.sum()))
        free[chosen[-1]] = 0
        pulled += pulls[chosen[-1:]].toarray()[0]
    return Network.from_purifications(table[table["bait"].cat.codes.isin(chosen)])


def _as_if_filtered(network: Network) -> Network:
    """A simulated stand-in for scoring against controls, which no yeast screen here has.

    Preys in over 5% of the purifications go, and the rest score by their rarity plus noise.
    """
    table = network.purifications
    assert table is not None
    share = table.groupby("prey")["bait"].transform("size") / table["purification"].nunique()
    score = 2 * np.random.default_rng(0).random(len(table)) - np.log(share)
    return Network.from_purifications(table.assign(score=score)[share <= 0.05])
