"""A simulated table of raw pull-downs, in which the true partners and their changes are known."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from ppilib.complexes import Complexes
from ppilib.datasets.simulated import simulate
from ppilib.errors import check_range
from ppilib.measurements import Measurements
from ppilib.ontology.gene_ontology import GeneOntology

CONDITIONS = ("vehicle", "drug")
MAX_CELLS = 40_000_000  # proteins times samples: 320 MB of values
MIN_TAGGED_SIZE = 4  # smaller complexes leave too little to find
BAITS_PER_COMPLEX = 2  # labs often confirm a complex by tagging a second subunit

# Amounts are on the log2 scale of a typical instrument's intensities.
BINDS_BEADS = 0.7  # the share of the proteins that come down with anything
BACKGROUND, BACKGROUND_SD = 22.0, 2.5  # their amounts, which straddle the limit of detection
BAIT, BAIT_SD = 29.0, 0.7  # a bait's amount, and how it varies between baits and conditions
BELOW_BAIT = (0.3, 5.0)  # a partner has from four fifths to a thirtieth of its bait's amount
LIMIT, LIMIT_WIDTH = 20.5, 0.5  # half of the proteins at this amount are seen
MISSED, NEVER_MISSED = 0.005, 26.0  # the share of values missed at random, up to this amount
LOADING_SD = 0.3  # how much whole runs differ
NOISE_SD, NOISE_DEGREES = 0.4, 8  # the typical noise of a value, and how alike proteins are in it
COUNT_SLOPE = 0.7  # spectral counts grow more slowly than amounts
CHANGE = 6.0  # what a drug takes away: a 64-fold drop


class PulldownExperiment(NamedTuple):
    """Simulated measurements, and the truth behind them.

    Attributes:
        measurements: The quantities and the design.
        complexes: The planted complexes that hold a bait.
        interactions: The true `bait`, `prey` and `condition`, each with its true
            `log2_fold_change` over the background. A bait is not listed as its own prey.
        changes: The `bait` and `prey` that the drug changes, with the true `log2_fold_change`
            (drug over vehicle) and what happens to their complex: `gained`, `lost` or `changed`.
        go: Annotations of the proteins, the same as `simulate` gives.

    Example:
        >>> from ppilib import datasets
        >>> truth = datasets.simulate_pulldowns(conditions=True)
        >>> sorted(set(truth.changes["change"]))
        ['changed', 'gained', 'lost']
    """

    measurements: Measurements
    complexes: Complexes
    interactions: pd.DataFrame
    changes: pd.DataFrame
    go: GeneOntology


def simulate_pulldowns(
    n_proteins: int = 600,
    *,
    seed: int = 0,
    n_baits: int = 8,
    replicates: int = 3,
    n_controls: int | None = None,
    counts: bool = False,
    conditions: bool = False,
    n_changed: int = 3,
    control_depth: float = 1.0,
) -> PulldownExperiment:
    """Pull down the complexes of `simulate`, and measure them as a facility would.

    Every run holds the same background of proteins that bind the beads. A bait adds itself and,
    in smaller amounts, the members of its complexes. Runs differ in their loading, proteins in
    their noise, and the fainter a value is, the more often it is missing.

    Args:
        n_proteins: The size of the proteome. Proteins that are never seen are not in the table.
        seed: Decides everything.
        n_baits: How many proteins are tagged: two in each complex of four or more members, and
            any others once those run out.
        replicates: The runs per bait and condition.
        n_controls: The control runs per condition; by default as many as `replicates`.
        counts: Give spectral counts in place of intensities.
        conditions: Run everything under `vehicle` and under `drug`. The amount of each bait
            differs between the two.
        n_changed: How many tagged complexes the drug changes. In turn, one is gained, one is
            lost, and one loses a third of its members.
        control_depth: How much background a control holds, relative to a pull-down.

    Returns:
        The measurements, with the true complexes, interactions and changes.

    Example:
        >>> from ppilib import datasets
        >>> len(datasets.simulate_pulldowns(n_baits=2, conditions=True).measurements.design)
        18
    """
    n_controls = replicates if n_controls is None else n_controls
    check_range("n_proteins", n_proteins, 20, 500_000, whole=True)
    check_range("n_baits", n_baits, 1, n_proteins, whole=True)
    check_range("replicates", replicates, 1, whole=True)
    check_range("n_controls", n_controls, 0, whole=True)
    check_range("n_changed", n_changed, 0, whole=True)
    check_range("control_depth", control_depth, 0.001, 10)
    labels = CONDITIONS if conditions else ("",)
    n_samples = (n_baits * replicates + n_controls) * len(labels)
    check_range("The number of proteins times samples", n_proteins * n_samples, 1, MAX_CELLS)

    _, planted, go = simulate(n_proteins, seed=seed)
    rng = np.random.default_rng([seed, 3])
    names = pd.Index([f"SIM{i + 1:0{len(str(n_proteins))}}" for i in range(n_proteins)])
    baits = _tag(rng, planted, names, n_baits)
    partners = _partners(rng, planted, baits, n_changed if conditions else 0)
    design = _design(baits, labels, replicates, n_controls)

    background = 2 ** rng.normal(BACKGROUND, BACKGROUND_SD, n_proteins)
    background *= rng.random(n_proteins) < BINDS_BEADS
    amounts = np.outer(background, np.where(design["control"], control_depth, 1))
    bound = _bind(rng, partners, labels)
    cells = bound.merge(design.reset_index(names="column"))
    amounts[names.get_indexer(cells["prey"]), cells["column"]] += cells["amount"]
    values = pd.DataFrame(_measure(rng, amounts, counts), names, design["sample"], copy=False)
    measurements = Measurements.from_frames(
        values[values.any(axis=1)],
        design,
        is_counts=counts,
        details=pd.DataFrame({"length": rng.integers(150, 1500, n_proteins)}, names),
        account=[f"Simulated: {n_proteins:,} proteins, seed {seed}."],
    )

    bound = bound[bound["bait"] != bound["prey"]].reset_index(drop=True)
    floor = np.maximum(background[names.get_indexer(bound["prey"])], 2**LIMIT)
    bound["log2_fold_change"] = np.log2(1 + bound.pop("amount") / floor)
    changes = partners[partners["log2_fold_change"] != 0].reset_index(drop=True)
    tagged = [members for members in planted if not members.isdisjoint(baits)]
    return PulldownExperiment(
        measurements,
        Complexes.from_sets(tagged, names=[f"tagged complex {i + 1}" for i in range(len(tagged))]),
        bound,
        changes[["bait", "prey", "log2_fold_change", "change"]],
        go,
    )


def _tag(rng: np.random.Generator, planted: Complexes, names: pd.Index, n_baits: int) -> list[str]:
    large = [sorted(members) for members in planted if len(members) >= MIN_TAGGED_SIZE]
    subunits = [
        str(name)
        for position in rng.permutation(len(large))
        for name in rng.choice(large[position], BAITS_PER_COMPLEX, replace=False)
    ]
    return list(dict.fromkeys([*subunits, *rng.permutation(names)]))[:n_baits]


def _partners(
    rng: np.random.Generator, planted: Complexes, baits: list[str], n_changed: int
) -> pd.DataFrame:
    """Each bait with itself and its partners, how far below it they lie, and the drug's effect."""
    members = planted.to_frame()[["complex", "protein"]].rename(columns={"protein": "prey"})
    members["below"] = rng.uniform(*BELOW_BAIT, len(members))
    members["log2_fold_change"], members["change"] = 0.0, ""
    homes = pd.DataFrame({"bait": baits}).merge(members.rename(columns={"prey": "bait"}))
    sizes = members["complex"].value_counts()
    large = [home for home in homes["complex"].unique() if sizes[home] >= MIN_TAGGED_SIZE]
    for turn, home in enumerate(large[:n_changed]):
        change = ("gained", "lost", "changed")[turn % 3]
        rows = members.index[members["complex"] == home]
        if change == "changed":
            rows = rows[~members["prey"][rows].isin(baits)][: sizes[home] // 3]
        members.loc[rows, "log2_fold_change"] = CHANGE if change == "gained" else -CHANGE
        members.loc[rows, "change"] = change
    own = pd.DataFrame({"bait": baits, "prey": baits, "below": 0.0, "log2_fold_change": 0.0})
    pairs = pd.concat([own, homes[["bait", "complex"]].merge(members)])
    return pairs.drop_duplicates(["bait", "prey"]).drop(columns="complex")


def _design(
    baits: list[str], conditions: tuple[str, ...], replicates: int, n_controls: int
) -> pd.DataFrame:
    rows = [
        ("_".join(filter(None, [bait, condition, str(run + 1)])), bait, is_control, condition)
        for condition in conditions
        for bait, is_control in [*((bait, False) for bait in baits), ("control", True)]
        for run in range(n_controls if is_control else replicates)
    ]
    return pd.DataFrame(rows, columns=["sample", "bait", "control", "condition"])


def _bind(
    rng: np.random.Generator, partners: pd.DataFrame, conditions: tuple[str, ...]
) -> pd.DataFrame:
    """The amount of each prey that each bait brings down in each condition."""
    codes, baits = pd.factorize(partners["bait"])
    levels = []
    for condition in conditions:
        # A gain is a partner held back under the vehicle, and a loss one held back by the drug.
        effect = partners["log2_fold_change"] * (1 if condition == "drug" else -1)
        level = rng.normal(BAIT, BAIT_SD, len(baits))[codes] - partners["below"]
        amount = 2 ** (level + np.minimum(effect, 0))
        levels.append(partners[["bait", "prey"]].assign(condition=condition, amount=amount))
    return pd.concat(levels, ignore_index=True)


def _measure(rng: np.random.Generator, amounts: np.ndarray, counts: bool) -> np.ndarray:
    """Turn true amounts into measured values, in place and run by run to spare memory."""
    n_proteins = len(amounts)
    noise = NOISE_SD * np.sqrt(NOISE_DEGREES / rng.chisquare(NOISE_DEGREES, n_proteins))
    for run in amounts.T:
        with np.errstate(divide="ignore"):
            level = np.log2(run) + rng.normal(rng.normal(0, LOADING_SD), noise)
        if counts:
            run[:] = rng.poisson(2 ** (COUNT_SLOPE * (level - LIMIT)))
        else:
            chance = (1 - MISSED * (level < NEVER_MISSED)) * expit((level - LIMIT) / LIMIT_WIDTH)
            seen = rng.random(n_proteins) < chance
            run[:] = np.where(seen, np.round(2**level), 0)
    return amounts
