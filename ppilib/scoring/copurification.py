"""Classical scores of how often two proteins are purified together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import entries, row_products
from ppilib._numerics.statistics import log_overlap_chance
from ppilib.errors import InputError
from ppilib.network import Network, as_network

MAX_PAIRS = 100_000_000  # Scoring more would outgrow a laptop's memory.


@dataclass(frozen=True)
class Screen:
    """AP-MS records as 0/1 matrices with a row per protein and a column per purification."""

    baits: sparse.csr_array
    preys: sparse.csr_array  # Without the bait.
    records: np.ndarray  # Per purification, a bait listed as its own prey included.
    frequency: np.ndarray  # Per protein, likewise.

    @classmethod
    def of(cls, network: Network) -> "Screen":
        table = network.purifications
        if table is None:
            raise InputError(
                "This score needs purifications, and the network has only undirected pairs. "
                "Read a table with bait and prey columns."
            )
        bait, prey = (table[side].cat.codes.to_numpy(np.int32) for side in ("bait", "prey"))
        run = table.groupby(["purification", "bait"]).ngroup().to_numpy(np.int32)
        runs, firsts, records = np.unique(run, return_index=True, return_counts=True)
        shape, other = (len(network.proteins), len(runs)), bait != prey
        return cls(
            sparse.csr_array((np.ones(len(runs)), (bait[firsts], runs)), shape=shape),
            sparse.csr_array((np.ones(other.sum()), (prey[other], run[other])), shape=shape),
            records,
            np.bincount(prey, minlength=shape[0]),
        )

    @cached_property
    def members(self) -> sparse.csr_array:
        """Bait and preys alike."""
        return self.baits + self.preys

    @cached_property
    def retrieved(self) -> sparse.csr_array:
        """How many times each bait (row) pulled down each other protein (column)."""
        return sparse.csr_array(self.baits @ self.preys.T)

    def affinities(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The spoke part, S_ij + S_ji, and the matrix part, M_ij, of the socio-affinity."""
        share = self.frequency / max(self.frequency.sum(), 1)
        effort = self.baits.sum(axis=1) * (self.baits @ self.records)
        retrieved, sizes = self.retrieved, self.preys.sum(axis=0)
        forward, backward = (
            _log_ratio(entries(retrieved, bait, prey), effort[bait] * share[prey])
            for bait, prey in ((first, second), (second, first))
        )
        expected = share[first] * share[second] * (sizes * (sizes - 1) / 2).sum()
        return forward + backward, _log_ratio(row_products(self.preys, first, second)[0], expected)


def socio_affinity(network: Network) -> pd.DataFrame:
    """The socio-affinity of every pair that was purified together (Gavin et al. 2006).

    The score is S_ij + S_ji + M_ij, where a term with a count of zero is 0.
    S_ij = ln(n_ij / (b_i f_j T_i)): bait i retrieved j n_ij times, in b_i purifications with T_i
    prey records, and f_j is j's share of all prey records. M_ij = ln(m_ij / (f_i f_j Q)): both
    were preys in m_ij purifications, out of Q pairs of preys in all.

    Args:
        network: AP-MS data. Undirected pairs, such as a networkx graph, are refused.

    Returns:
        A table of `protein_a`, `protein_b` and `score`, best first, which any detector for
        undirected pairs takes in place of a network. A pair that is rarer than chance scores below
        0, and is then no interaction.

    Example:
        >>> from ppilib.datasets import toy
        >>> socio_affinity(toy().network).head(2).round(2)
          protein_a protein_b  score
        0         J         L   5.25
        1         B         C   4.96
    """
    table = _score_pairs(network, lambda screen, i, j, _: np.add(*screen.affinities(i, j)))
    table.attrs["signed_scores"] = True  # Tells `read_network` that a negative one is no fault.
    return table


def hypergeometric(network: Network) -> pd.DataFrame:
    """The hypergeometric score of every pair that was purified together (Hart et al. 2007).

    All pairs within a purification count, the bait's too. The score is -ln P(X >= k) for the
    pair's count k, given the counts of each of its proteins and of all pairs.

    Args:
        network: AP-MS data. Undirected pairs, such as a networkx graph, are refused.

    Returns:
        A table of `protein_a`, `protein_b` and `score`, best first, which any detector for
        undirected pairs takes in place of a network.

    Example:
        >>> from ppilib.datasets import toy
        >>> hypergeometric(toy().network).head(2).round(2)
          protein_a protein_b  score
        0         N         O   3.17
        1         J         L   2.68
    """

    def score(screen: Screen, i: np.ndarray, j: np.ndarray, together: np.ndarray) -> np.ndarray:
        totals = screen.members @ (screen.members.sum(axis=0) - 1)
        return abs(log_overlap_chance(together, totals[i], totals[j], together.sum()))

    return _score_pairs(network, score)


def dice(network: Network) -> pd.DataFrame:
    """The Dice score of every pair that was purified together (Zhang et al. 2008).

    The score is 2q / (e_i + e_j), where q purifications hold both proteins and e_i hold i.

    Args:
        network: AP-MS data. Undirected pairs, such as a networkx graph, are refused.

    Returns:
        A table of `protein_a`, `protein_b` and `score`, best first, which any detector for
        undirected pairs takes in place of a network.

    Example:
        >>> from ppilib.datasets import toy
        >>> dice(toy().network).head(2).round(2)
          protein_a protein_b  score
        0         A         B    1.0
        1         A         C    1.0
    """

    def score(screen: Screen, i: np.ndarray, j: np.ndarray, together: np.ndarray) -> np.ndarray:
        seen = screen.members.sum(axis=1)
        return 2 * together / (seen[i] + seen[j])

    return _score_pairs(network, score)


def _score_pairs(network: Network, score: Callable[..., np.ndarray]) -> pd.DataFrame:
    network = as_network(network)
    screen = Screen.of(network)
    members = screen.members
    if min((members.sum(axis=0) ** 2).sum(), len(network.proteins) ** 2) / 2 > MAX_PAIRS:
        raise InputError(
            f"These purifications could give more than {MAX_PAIRS:,} pairs. "
            "Filter the preys by score first."
        )
    pairs = sparse.triu(members @ members.T, k=1, format="csr").sorted_indices().tocoo()
    table = pd.DataFrame(
        {
            "protein_a": network.index[pairs.row],
            "protein_b": network.index[pairs.col],
            "score": score(screen, pairs.row, pairs.col, pairs.data),
        }
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _log_ratio(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return np.log(np.divide(observed, expected, out=np.ones(len(observed)), where=observed > 0))
