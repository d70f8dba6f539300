"""A simulated TAP-MS experiment, in which the true complexes are known."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes
from ppilib.errors import check_range
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.terms import Term

IN_COMPLEXES = 0.65  # the share of proteins that belong to a complex
STICKY = 0.02  # the share of proteins that are contaminants
UNRELATED = 0.4  # the share of proteins with a further term that says nothing of their complex
MAX_SIZE = 30
BRANCHING = 6
ROOTS = {"BP": "GO:0008150", "MF": "GO:0003674", "CC": "GO:0005575"}  # other tools expect these
# Per aspect: what its terms are called, how many complexes share a specific term, and the chance
# that a subunit gets that term. CC all but names the complexes, as the real CC does.
ASPECT_PLANS = {"BP": ("process", 1.6, 0.55), "MF": ("function", 3, 0.3), "CC": ("place", 1, 0.8)}


class Experiment(NamedTuple):
    """Purifications, the complexes that they came from, and annotations of their proteins.

    Attributes:
        network: The purifications.
        complexes: The true complexes.
        go: The annotations.

    Example:
        >>> network, known, go = ppilib.datasets.toy()
        >>> len(network.proteins), len(known)
        (16, 3)
    """

    network: Network
    complexes: Complexes
    go: GeneOntology


def simulate(
    n_proteins: int = 600,
    *,
    seed: int = 0,
    screen: int = 0,
    baits: float = 0.6,
    detection: float = 0.6,
    contaminants: float = 2.5,
    noise: float = 1.0,
    shared: float = 0.25,
    annotated: float = 0.85,
    careless: float = 1.0,
    scored: bool = True,
) -> Experiment:
    """Plant complexes and purify them, with the faults of a real screen.

    Sizes follow a power law from 2 to 30. A tagged bait brings down subunits of its complexes,
    sticky contaminants and random proteins, and a quarter of the baits are purified twice.
    Annotations are only partly informative: some are broad, wrong or missing, and complexes
    share them. The defaults give 4 to 5 pairs per protein, in time linear in `n_proteins`.

    Args:
        n_proteins: The size of the proteome. Proteins that are never seen are not in the network.
        seed: Decides everything. The complexes depend only on it, `n_proteins` and `shared`.
        screen: Another number gives new purifications of the same complexes, with the same GO.
        baits: The share of the proteins that are tagged.
        detection: The mean chance of seeing a true partner; it varies from prey to prey.
        contaminants: The mean number of sticky preys per purification.
        noise: The mean number of random preys per purification.
        shared: The share of the complexes that borrow one or two subunits from another.
        annotated: The share of the proteins that have annotations, in each aspect.
        careless: Scales the chance that an annotation is broad, wrong or unrelated, from 0 to 1.
        scored: Give each record a score up to 1, on average higher for a true partner.

    Returns:
        The network, the planted complexes and the annotations.

    Example:
        >>> network, known, go = ppilib.datasets.simulate(200, seed=1)
        >>> len(network.baits)
        120
    """
    check_range("n_proteins", n_proteins, 20, 500_000, whole=True)
    for name, number in {"seed": seed, "screen": screen}.items():
        check_range(name, number, 0, whole=True)
    shares = {"baits": baits, "detection": detection, "shared": shared, "annotated": annotated}
    for name, share in (shares | {"careless": careless}).items():
        check_range(name, share, 0, 1)
    for name, mean in {"contaminants": contaminants, "noise": noise}.items():
        check_range(name, mean, 0, 50)

    rng = np.random.default_rng([seed, 0])
    width = len(str(n_proteins))  # shuffled, so that a name says nothing about its complex
    names = np.array([f"SIM{i:0{width}}" for i in rng.permutation(n_proteins) + 1], dtype=object)
    members = _plant(rng, n_proteins, shared)
    go = _annotate(np.random.default_rng([seed, 1]), names, members, annotated, careless)

    rng = np.random.default_rng([seed, 2, screen])
    records = _purify(rng, members, n_proteins, baits, detection, contaminants, noise)
    records = records.assign(bait=names[records["bait"]], prey=names[records["prey"]])
    records["purification"] = records["bait"] + "-" + records["repeat"].astype(str)
    network = Network.from_purifications(
        records if scored else records.drop(columns="score"),
        account=[f"Simulated: {n_proteins:,} proteins, seed {seed}, screen {screen}."],
    )
    sets = np.split(names[members["protein"]], np.flatnonzero(np.diff(members["complex"])) + 1)
    titles = [f"simulated complex {number + 1}" for number in range(len(sets))]
    return Experiment(network, Complexes.from_sets(sets, names=titles), go)


def _plant(rng: np.random.Generator, n_proteins: int, shared: float) -> pd.DataFrame:
    """Sorted (complex, protein) rows. The first proteins are subunits, the last ones sticky."""
    possible = np.arange(2, min(MAX_SIZE, n_proteins // 4) + 1)
    odds = possible**-1.7
    sizes = rng.choice(possible, n_proteins // 2, p=odds / odds.sum())
    sizes = sizes[np.cumsum(sizes) <= IN_COMPLEXES * n_proteins]
    home = np.repeat(np.arange(len(sizes)), sizes)
    borrowed = (rng.random(len(sizes)) < shared) * np.where(sizes > 5, 2, 1)
    borrowers = np.repeat(np.arange(len(sizes)), borrowed)
    members = pd.DataFrame(
        {
            "complex": np.r_[home, borrowers],
            "protein": np.r_[np.arange(len(home)), rng.integers(len(home), size=len(borrowers))],
        }
    )
    return members.drop_duplicates().sort_values(["complex", "protein"], ignore_index=True)


def _purify(
    rng: np.random.Generator,
    members: pd.DataFrame,
    n_proteins: int,
    baits: float,
    detection: float,
    contaminants: float,
    noise: float,
) -> pd.DataFrame:
    """(bait, repeat, prey, score) records."""
    tagged = rng.permutation(n_proteins)[: max(1, round(baits * n_proteins))]
    twice = tagged[: len(tagged) // 4]
    runs = pd.DataFrame(
        {"bait": np.r_[tagged, twice], "repeat": np.repeat([1, 2], [len(tagged), len(twice)])}
    )
    partners = runs.merge(members.rename(columns={"protein": "bait"}))
    partners = partners.merge(members.rename(columns={"protein": "prey"})).drop(columns="complex")
    chance = detection + min(detection, 1 - detection) * rng.uniform(-0.9, 0.9, n_proteins)
    seen = partners[rng.random(len(partners)) < chance[partners["prey"]]]
    true = pd.concat([runs.assign(prey=runs["bait"]), seen])

    def strays(mean: float, odds: np.ndarray) -> pd.DataFrame:
        """Preys drawn from the last `len(odds)` proteins."""
        rows = runs.iloc[np.repeat(np.arange(len(runs)), rng.poisson(mean, len(runs)))]
        drawn = rng.choice(len(odds), len(rows), p=odds / odds.sum())
        return rows.assign(prey=n_proteins - 1 - drawn)

    stickiness = np.geomspace(1, 0.1, max(2, round(STICKY * n_proteins)))
    false = pd.concat([strays(contaminants, stickiness), strays(noise, np.ones(n_proteins))])
    scores = np.r_[rng.beta(4, 2, len(true)), rng.beta(2, 3, len(false))]
    return pd.concat([true, false], ignore_index=True).assign(score=np.ceil(scores * 100) / 100)


def _annotate(
    rng: np.random.Generator,
    names: np.ndarray,
    members: pd.DataFrame,
    annotated: float,
    careless: float,
) -> GeneOntology:
    """Grow a tree of terms per aspect, with a few second parents, and annotate the proteins."""
    terms: list[Term] = []
    carried: dict[str, list[str]] = {name: [] for name in names}
    homes, subunits = members["complex"].to_numpy(), members["protein"].to_numpy()
    loners = np.arange(subunits.max() + 1, len(names))
    for aspect, (noun, sharing, usual_accuracy) in ASPECT_PLANS.items():
        # Numbered level by level: the root, other broad terms, then the specific ones.
        n_specific = int(np.ceil((homes.max() + 1) / sharing))
        n_broad = max(2, -(-(n_specific - 1) // (BRANCHING - 1)))
        numbers = np.arange(n_broad + 2 * n_specific)
        parents = np.where(numbers < n_broad, (numbers - 1) // BRANCHING, 0)
        parents[n_broad:] = rng.integers(max(1, n_broad // BRANCHING), n_broad, 2 * n_specific)
        wholes = np.where(rng.random(len(numbers)) < 0.2, rng.integers(1, n_broad, len(numbers)), 0)
        ids = [ROOTS[aspect], *(f"GO:{9_000_000 + len(terms) + number}" for number in numbers[1:])]
        for number, parent, whole in zip(numbers, parents, wholes, strict=True):
            is_a = [ids[parent]] if number else []
            part_of = [ids[whole]] if number >= n_broad and whole not in (0, parent) else []
            name = f"simulated {noun} {number}" if number else f"any simulated {noun}"
            terms.append(Term(ids[number], name, aspect, is_a, part_of))

        right = n_broad + (rng.permutation(homes.max() + 1) % n_specific)[homes]
        wrong = rng.integers(n_broad, len(ids), len(right))
        accuracy = 1 - careless * (1 - usual_accuracy)
        luck = rng.random(len(right))
        given = np.select(
            [luck < accuracy, luck < (1 + accuracy) / 2], [right, parents[right]], wrong
        )
        others = np.r_[loners, np.flatnonzero(rng.random(len(names)) < careless * UNRELATED)]
        proteins = np.r_[subunits, others]
        given = np.r_[given, rng.integers(1, len(ids), len(others))]
        known = (rng.random(len(names)) < annotated)[proteins]
        for name, number in zip(names[proteins[known]], given[known].tolist(), strict=True):
            carried[name].append(ids[number])
    return GeneOntology.build(terms, carried, "simulated")
