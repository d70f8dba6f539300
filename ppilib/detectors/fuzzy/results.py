"""Complexes that also carry their memberships, their centres and the history of the search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import rows
from ppilib.complexes import Complexes
from ppilib.network import Network


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FuzzyComplexes(Complexes):
    """What a fuzzy method finds. In `to_frame`, a member's `support` is its membership.

    The `n_clusters` clusters are numbered from 1. Cluster k is complex k; those past the last
    complex were left out for being too small or for repeating another.

    Attributes:
        evaluations: How many times the objective was computed or updated.
    """

    _proteins: pd.Index
    _degrees: sparse.csr_array | np.ndarray  # clusters x proteins
    _centres: pd.Series | pd.DataFrame
    _history: tuple[float, ...]
    evaluations: int

    @classmethod
    def from_clusters(
        cls,
        network: Network,
        members: sparse.csr_array,
        min_size: int,
        *,
        centres: pd.Series | pd.DataFrame,
        history: Sequence[float],
        matrices: dict[str, Any],
        **fields: Any,
    ) -> Self:
        """Name the clusters, largest first, and put their other attributes in the same order.

        `members` has a row per cluster with its members' memberships, and `matrices` holds the
        class's attributes that have a row per cluster.
        """
        clusters = rows(members)
        kept = Complexes.from_positions(network, clusters, min_size)
        row_of = {frozenset(network.proteins[i] for i in c): row for row, c in enumerate(clusters)}
        reported = np.array([row_of[proteins] for proteins in kept], dtype=int)
        order = np.concatenate([reported, np.setdiff1d(np.arange(len(clusters)), reported)])
        table = kept.to_frame()
        cells = reported[table["complex"] - 1], network.index.get_indexer(table["protein"])
        table["support"] = members[cells] if len(table) else 0.0
        return cls(
            table,
            _proteins=network.index,
            _centres=centres.iloc[order].set_axis(pd.RangeIndex(1, len(order) + 1, name="cluster")),
            _history=tuple(history),
            **{name: matrix[order] for name, matrix in matrices.items()},
            **fields,
        )

    @property
    def memberships(self) -> pd.DataFrame:
        """Proteins x clusters: how far each protein belongs to each cluster, from 0 to 1."""
        return self._by_protein(self._degrees)

    @property
    def centres(self) -> pd.Series | pd.DataFrame:
        """Each cluster's centre: a protein's name or, for `fcm`, a row of coordinates."""
        return self._centres.copy(deep=False)

    @property
    def history(self) -> pd.Series:
        """The objective at the start (0) and after each iteration."""
        return pd.Series(self._history, name="objective").rename_axis("iteration")

    def _by_protein(self, matrix: Any) -> pd.DataFrame:
        values = matrix.toarray() if sparse.issparse(matrix) else matrix.copy()
        return pd.DataFrame(values.T, self._proteins, self._centres.index, copy=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IntuitionisticComplexes(FuzzyComplexes):
    """Fuzzy complexes whose memberships, non-memberships and hesitations sum to 1."""

    _certainties: sparse.csr_array  # 1 - hesitation, which is sparse where hesitation is not

    @property
    def non_memberships(self) -> pd.DataFrame:
        """Proteins x clusters: how far each protein is held not to belong."""
        return self._by_protein(self._certainties - self._degrees)

    @property
    def hesitations(self) -> pd.DataFrame:
        """Proteins x clusters: the share left undecided; 1 without an edge to the centre."""
        return 1 - self._by_protein(self._certainties)
