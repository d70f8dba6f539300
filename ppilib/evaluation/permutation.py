"""How well would clusters of the same sizes score by chance?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ppilib._numerics.swaps import MIXING_PASSES, Shuffler
from ppilib.complexes import Sets
from ppilib.detectors import Method, detect
from ppilib.errors import InputError, check_choice, check_range
from ppilib.evaluation.measures import COUNTS
from ppilib.evaluation.protocols import PROTOCOLS, memberships
from ppilib.network import Network, as_network
from ppilib.progress import progress

if TYPE_CHECKING:
    import networkx as nx

MAX_PERMUTATIONS = 1_000_000


class PermutationTest(NamedTuple):
    """The result of `permutation_test`.

    Attributes:
        summary: One row per tested measure: `observed`, `random_mean`, `random_sd`, `p` and
            `p_corrected`.
        null: One row per permutation, with all that `evaluate` reports.
    """

    summary: pd.DataFrame
    null: pd.DataFrame


def permutation_test(
    found: Sets | Method,
    known: Sets,
    network: Network | nx.Graph,
    protocol: str = "strict",
    *,
    n_permutations: int = 1000,
    measures: Sequence[str] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> PermutationTest:
    """Compare the scores of clusters with those of their members dealt out at random.

    Every cluster keeps its size and every protein its number of clusters; no protein enters a
    cluster twice. A shuffle that leaves no cluster to score counts, with the worst score. If k of
    n shuffles score at least as well as the clusters, p = (k + 1) / (n + 1). `p_corrected` is
    Bonferroni's: p times the number of measures tested, and at most 1.

    Args:
        found: The clusters, or any detector, by name or as a function, to run first.
        known: The reference complexes.
        network: The network that is clustered.
        protocol: As in `evaluate`.
        n_permutations: The number of shuffles. p is never below 1 / (n_permutations + 1).
        measures: The measures to test; all of the protocol's by default.
        seed: Seeds the shuffles, not the detector.
        **parameters: For the detector, such as `go` or `inflation`.

    Returns:
        A `summary` with a row per measure, and the scores of the shuffles as `null`.

    Example:
        >>> network, known, _ = ppilib.datasets.toy()
        >>> test = permutation_test(known, known, network, n_permutations=99)
        >>> test.summary.loc["matching_f", ["observed", "p"]].tolist()
        [1.0, 0.01]

    Reference:
        Cai, Wang, Zheng and Wang 2013, Table 9.
    """
    check_choice("protocol", protocol, PROTOCOLS)
    check_range("n_permutations", n_permutations, 1, MAX_PERMUTATIONS, whole=True)
    check_range("seed", seed, 0, whole=True)
    rules, network = PROTOCOLS[protocol], as_network(network)
    testable = [name for name in rules.names if name not in COUNTS]
    tested = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures or testable))
    for name in tested:
        check_choice("measures", name, testable)
    if isinstance(found, str) or callable(found):
        found = detect(network, found, **parameters)
    elif parameters:
        raise InputError(
            f"permutation_test has no parameter {next(iter(parameters))!r}, and was given no "
            "detector to pass it to. Its own are n_permutations, measures and seed."
        )

    original = memberships(found, known, network, protocol)
    shuffler = Shuffler(original.starts, original.holders, np.random.default_rng(seed))
    shuffled = original._replace(holders=shuffler.entries)
    scores = np.empty((n_permutations + 1, len(rules.names)))
    scores[0] = rules.measure(original.overlap(), len(network.proteins))
    for trial in progress(range(1 - MIXING_PASSES, n_permutations + 1), "Permutations"):
        shuffler.shuffle()
        if trial > 0:
            scores[trial] = rules.measure(shuffled.overlap(), len(network.proteins))

    null = pd.DataFrame(scores[1:], columns=rules.names).rename_axis("permutation")
    observed, random = pd.Series(scores[0], index=rules.names)[tested], null[tested]
    better = np.where(observed.index == "p_value", -1, 1)
    as_good = (random - observed) * better >= -1e-12 * observed  # A tie must survive rounding.
    p = (as_good.sum() + 1) / (n_permutations + 1)
    summary = pd.DataFrame(
        {
            "observed": observed,
            "random_mean": random.mean(),
            "random_sd": random.std(),
            "p": p,
            "p_corrected": (p * len(tested)).clip(upper=1),
        }
    )
    return PermutationTest(summary.rename_axis("measure"), null)
