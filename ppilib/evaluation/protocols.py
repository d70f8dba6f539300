"""The protocols: which clusters and complexes are scored, and by which measures."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ppilib.complexes import Sets, as_sets
from ppilib.errors import InputError, check_choice, check_range
from ppilib.evaluation import measures
from ppilib.evaluation.overlap import Memberships, Overlap
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.resolver import Resolver, merge_synonyms

if TYPE_CHECKING:
    import networkx as nx

Numbered = dict[int, frozenset[str]]

# Below this share of the smaller side, the names in common are taken to be accidents.
MIN_COMMON_NAMES = 0.05


class Protocol(NamedTuple):
    """The rules of a protocol."""

    names: tuple[str, ...]
    measure: Callable[[Overlap, int], Sequence[float]]
    min_cluster: int
    min_present: int  # How many of a complex's members the network must hold.
    cuts_complexes: bool
    drops_repeats: bool
    cuts_clusters: bool = False


PROTOCOLS = {
    "strict": Protocol(measures.STRICT, measures.strict, 3, 3, True, True),
    "restricted": Protocol(measures.STRICT, measures.strict, 3, 3, True, True, True),
    "cai2013": Protocol(measures.CAI2013, measures.cai2013, 1, 1, False, False),
    "lei2014": Protocol(measures.LEI2014, measures.lei2014, 1, 2, True, False),
}


class Matching(NamedTuple):
    """What stands behind the strict scores. Numbers are positions in `found` and `known`.

    Attributes:
        clusters: The clusters that are scored, by position.
        complexes: The complexes that are scored, cut to the network, by position.
        pairs: The best one-to-one assignment of matches: cluster, complex, shared, omega.
        best: In the same columns, each cluster's complex of highest ω, even if that is too low
            for a match. A cluster that meets no complex has no row.
    """

    clusters: Numbered
    complexes: Numbered
    pairs: pd.DataFrame
    best: pd.DataFrame


def evaluate(
    found: Sets,
    known: Sets,
    network: Network | nx.Graph,
    protocol: str = "strict",
    *,
    go: GeneOntology | None = None,
) -> pd.Series:
    """Score clusters against known complexes.

    A cluster of a proteins and a complex of b that share t have the overlap ω = t² / (a b).

    - `strict` cuts the complexes to the network, and scores the distinct sets of at least 3 on
      both sides (n clusters, m complexes). Its headline `matching_f` is 2M / (n + m), where M is
      the total ω of the best one-to-one assignment of pairs with ω ≥ 0.25.
    - `restricted` is the same, after each cluster is cut to the proteins that the reference lists.
      What the reference knows nothing about then costs nothing.
    - `cai2013` gives the fifteen measures of Cai et al. 2013, in the order of their tables. It
      leaves out clusters of under 3 proteins, and those that share under 2 with every complex.
    - `lei2014` is our reading of Lei et al. 2014: each cluster against the complex that it shares
      most with. It leaves out clusters that meet none; `f_all_clusters` counts those as zero.

    Args:
        found: The clusters: a detector's result, or any collection of sets of names.
        known: The reference complexes, likewise.
        network: The network that was clustered. It decides which complexes could be found.
        protocol: `strict`, `restricted`, `cai2013` or `lei2014`.
        go: Lets the three meet through ids, symbols and synonyms, in any letter case. A gene that
            the network holds under two names then counts once. Without it, names must be equal.

    Returns:
        The measures, then the numbers of `clusters` and `complexes` that were scored.

    Raises:
        InputError: If the clusters or the reference use other names than the network.

    Example:
        >>> network = Network.from_pairs(list("ABCD"), list("BCDA"))
        >>> float(evaluate([{"A", "B", "C"}], [{"A", "B", "C", "D"}], network)["matching_f"])
        0.75
    """
    found, known, network = _in_common_names(found, known, as_network(network), go)
    table = memberships(found, known, network, protocol).overlap()
    rules = PROTOCOLS[protocol]
    scores = np.array(rules.measure(table, len(network.proteins)), dtype=float)
    return pd.Series(scores, index=rules.names, name=protocol)


def match(
    found: Sets,
    known: Sets,
    network: Network | nx.Graph,
    *,
    min_size: int = 3,
    protocol: str = "strict",
    go: GeneOntology | None = None,
) -> Matching:
    """Pair clusters with complexes as the strict protocol does.

    Its `matching_f` is `2 * pairs["omega"].sum() / (len(clusters) + len(complexes))`.

    Args:
        found, known, network, go: As in `evaluate`.
        min_size: Smaller clusters and complexes are left out. The strict protocol takes 3.
        protocol: `strict` or `restricted`.

    Returns:
        A `Matching`: the `clusters` and `complexes` that were scored, in the network's names, the
        assigned `pairs`, and each cluster's `best` complex. Its numbers are positions from 0, so
        cluster i is `found[i]`, which summaries and result files number i + 1.

    Example:
        >>> network = Network.from_pairs(list("ABCD"), list("BCDA"))
        >>> match([{"A", "B", "C"}], [{"A", "B", "C", "D"}], network).pairs
           cluster  complex  shared  omega
        0        0        0       3   0.75
    """
    check_range("min_size", min_size, 1, whole=True)
    check_choice("protocol", protocol, ("strict", "restricted"))
    rules = PROTOCOLS[protocol]._replace(min_cluster=min_size, min_present=min_size)
    clusters, complexes = _prepare(*_in_common_names(found, known, as_network(network), go), rules)
    table = Memberships.of(list(clusters.values()), list(complexes.values())).overlap()
    entries = pd.DataFrame(
        {
            "cluster": np.fromiter(clusters, dtype=int)[table.cluster],
            "complex": np.fromiter(complexes, dtype=int)[table.complex],
            "shared": table.shared,
            "omega": table.omega,
        }
    )
    pairs = entries.take(measures.one_to_one(table)).sort_values("cluster", ignore_index=True)
    best = entries.take(table.best_entries(table.omega)).reset_index(drop=True)
    return Matching(clusters, complexes, pairs, best)


def memberships(found: Sets, known: Sets, network: Network, protocol: str) -> Memberships:
    """Both sides as the protocol scores them, ready for the overlap table."""
    check_choice("protocol", protocol, PROTOCOLS)
    rules = PROTOCOLS[protocol]
    clusters, complexes = _prepare(found, known, network, rules)
    if not complexes:
        raise InputError(
            f"No known complex has {rules.min_present} members in the network, so the {protocol} "
            "protocol has nothing to score against. Use a reference that covers these proteins."
        )
    return Memberships.of(list(clusters.values()), list(complexes.values()))


def _in_common_names(
    found: Sets, known: Sets, network: Network, go: GeneOntology | None
) -> tuple[Sets, Sets, Network]:
    """All three with one name for each gene, as far as GO can tell."""
    if go is None:
        return found, known, network
    network = merge_synonyms(network, go)
    found, known = as_sets(found, "found"), as_sets(known, "known")
    renamed, doubts = Resolver(network.proteins, go).translate(frozenset().union(*found, *known))
    for doubt in doubts:
        logging.getLogger("ppilib").warning(doubt)
    found, known = ([{renamed.get(n, n) for n in s} for s in sets] for sets in (found, known))
    return found, known, network


def _prepare(
    found: Sets, known: Sets, network: Network, rules: Protocol
) -> tuple[Numbered, Numbered]:
    present = frozenset(network.proteins)
    found, known = as_sets(found, "found"), as_sets(known, "known")
    listed = frozenset().union(*known)
    _check_names(frozenset().union(*found), listed, present)
    if rules.cuts_clusters:
        found = [members & listed for members in found]
    clusters = {i: members for i, members in enumerate(found) if len(members) >= rules.min_cluster}
    complexes = {
        j: cut if rules.cuts_complexes else members
        for j, members in enumerate(known)
        if len(cut := members & present) >= rules.min_present
    }
    if rules.drops_repeats:
        return _first_of_each(clusters), _first_of_each(complexes)
    return clusters, complexes


def _first_of_each(sets: Numbered) -> Numbered:
    first: dict[frozenset[str], int] = {}
    return {at: members for at, members in sets.items() if first.setdefault(members, at) == at}


def _check_names(
    clustered: frozenset[str], listed: frozenset[str], present: frozenset[str]
) -> None:
    """Keep a mismatch of identifiers from passing as a low score."""

    def sample(names: frozenset[str]) -> str:
        return ", ".join(sorted(map(repr, names))[:3]) or "none"

    common = len(listed & present)
    if common == 0 or common < MIN_COMMON_NAMES * min(len(listed), len(present)):
        raise InputError(
            f"The reference and the network share only {common:,} names. The reference has "
            f"{sample(listed - present)}; the network has {sample(present - listed)}. "
            "Check that both are of one species. If so, give its GO annotations, which link ids "
            "and symbols, or translate one side with the option `mapping` when you read it."
        )
    if foreign := clustered - present:
        problem = (
            f"{len(foreign):,} of the clusters' {len(clustered):,} names are not in the network, "
            f"such as {sample(foreign)}; the network has {sample(present)}."
        )
        if len(foreign) > len(clustered) / 2:
            raise InputError(f"{problem} Give the network that was clustered, with its names.")
        warnings.warn(f"{problem} They still count as members of their clusters.", stacklevel=5)
