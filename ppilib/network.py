"""The interaction network that every detector takes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from ppilib.errors import InputError
from ppilib.messages import counted

if TYPE_CHECKING:
    import networkx as nx

AnyNetwork: TypeAlias = "Network | nx.Graph"


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Proteins and the strengths of their interactions. Immutable.

    Attributes:
        proteins: The names, sorted. A protein's position is its row in `weights`.
        weights: Symmetric CSR matrix of positive strengths, without loops. For AP-MS data this
            is the spoke graph, which joins each bait to its preys.
        account: What was read, merged and dropped, one sentence per entry.
        sources: The files that it was read from.
        left_out: Proteins that the input names but the network lacks, each with the reason.

    Example:
        >>> network = Network.from_pairs(["A", "B"], ["B", "C"], [0.5, 2])
        >>> network.proteins, network.n_pairs
        (('A', 'B', 'C'), 2)
    """

    proteins: tuple[str, ...]
    weights: sparse.csr_array
    _purifications: pd.DataFrame | None = None
    account: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()
    _observations: pd.DataFrame | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_pairs(
        cls,
        first: Any,
        second: Any,
        weights: ArrayLike | None = None,
        *,
        proteins: Iterable[str] = (),
        account: Sequence[str] = (),
    ) -> Network:
        """Build an undirected network from two columns of names.

        A repeated pair keeps its largest weight. A loop or a zero weight gives no edge, but
        its proteins stay in the network.

        Args:
            first, second: The two proteins of each pair.
            weights: Each pair's strength. By default, all are 1.
            proteins: Further proteins, which have no pair.
            account: Sentences on where the pairs come from.

        Returns:
            The Network.
        """
        names, rows, columns = _encode(first, second, proteins)
        matrix = symmetric_matrix(len(names), rows, columns, _strengths(weights, len(rows)))
        return cls(names, matrix, None, tuple(account))

    @classmethod
    def from_purifications(
        cls, table: pd.DataFrame, *, proteins: Iterable[str] = (), account: Sequence[str] = ()
    ) -> Network:
        """Build AP-MS data from a table of baits and preys.

        Args:
            table: The columns `bait`, `prey` and, optionally, `purification` and `score`. Without
                `purification`, each bait counts as purified once.
            proteins: Further proteins, which no purification holds.
            account: Sentences on where the table comes from.

        Returns:
            The Network.
        """
        names, baits, preys = _encode(table["bait"], table["prey"], proteins)
        scores = _strengths(table.get("score"), len(table))
        protein_type = pd.CategoricalDtype(pd.Index(names, dtype=str))
        runs_given = table.get("purification", table["bait"]).astype("category")
        labels, runs, _ = _encode(runs_given.cat.rename_categories(str), (), ())
        # Sorting by one number for each (purification, bait, prey) also finds the repeats.
        shape = (len(labels), len(names), len(names))
        kept, largest = _largest(np.ravel_multi_index((runs, baits, preys), shape), scores)
        records = pd.DataFrame(
            {
                "purification": pd.Categorical.from_codes(runs[kept], pd.Index(labels, dtype=str)),
                "bait": pd.Categorical.from_codes(baits[kept], dtype=protein_type),
                "prey": pd.Categorical.from_codes(preys[kept], dtype=protein_type),
                "score": largest,
            }
        )
        matrix = symmetric_matrix(len(names), baits, preys, scores)
        return cls(names, matrix, records, tuple(account))

    @property
    def purifications(self) -> pd.DataFrame | None:
        """Sorted (purification, bait, prey, score) records; None unless this is AP-MS data.

        `bait` and `prey` are categorical, and their codes are positions in `proteins`.
        Unscored records have a score of 1.
        """
        return None if self._purifications is None else self._purifications.copy(deep=False)

    @property
    def observations(self) -> pd.DataFrame | None:
        """Every scored row of an AP-MS table, whether or not it passed the cut; otherwise None.

        The columns are `purification`, `bait`, `prey`, `score` and `hit`, which is true of the
        rows that became interactions. Where the table has them, `condition`, `fdr`,
        `log2_fold_change`, `abundance` and `relative_abundance` (prey over bait) follow.
        Names are categorical, and include proteins that are in no hit.
        """
        return None if self._observations is None else self._observations.copy(deep=False)

    @cached_property
    def baits(self) -> tuple[str, ...]:
        """The sorted names of the baits; empty unless this is AP-MS data."""
        records = self._purifications
        if records is None:
            return ()
        positions = np.flatnonzero(np.bincount(records["bait"].cat.codes))
        return tuple(self.proteins[position] for position in positions.tolist())

    @cached_property
    def index(self) -> pd.Index:
        """The names as a pandas Index, to look positions up."""
        return pd.Index(self.proteins, name="protein", tupleize_cols=False)

    @property
    def n_pairs(self) -> int:
        """The number of undirected edges."""
        return self.weights.nnz // 2

    @property
    def is_weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self.weights.data != 1).any())

    def to_frame(self) -> pd.DataFrame:
        """Each edge once, as (protein_a, protein_b, weight)."""
        upper = sparse.triu(self.weights, format="coo")
        first, second = self.index[upper.row], self.index[upper.col]
        return pd.DataFrame({"protein_a": first, "protein_b": second, "weight": upper.data})

    def to_networkx(self) -> nx.Graph:
        """The undirected graph, with a `weight` on every edge."""
        import networkx as nx

        graph: nx.Graph = nx.Graph()
        graph.add_nodes_from(self.proteins)
        graph.add_weighted_edges_from(self.to_frame().itertuples(index=False))
        return graph

    def __repr__(self) -> str:
        pairs = counted(self.n_pairs, "weighted pair" if self.is_weighted else "pair")
        baits = f", {counted(len(self.baits), 'bait')}" if self.baits else ""
        return f"<Network: {len(self.proteins):,} proteins, {pairs}{baits}>"


def as_network(network: Network | nx.Graph) -> Network:
    """Take a Network as it is, and convert a networkx graph, whose nodes stay its names."""
    if isinstance(network, Network):
        return network
    if isinstance(network, pd.DataFrame) and list(network) == ["protein_a", "protein_b", "score"]:
        # As `socio_affinity` gives it: a pair that is rarer than chance is no interaction.
        first, second, scores = (network[column] for column in network)
        return Network.from_pairs(first, second, scores.clip(lower=0))
    if not hasattr(network, "edges"):
        raise InputError(
            f"Expected a Network or a networkx graph, not {type(network).__name__}. "
            "Read files and tables with ppilib.read_network first."
        )
    edges = pd.DataFrame(list(network.edges(data="weight", default=1)), columns=["a", "b", "w"])
    return Network.from_pairs(edges["a"], edges["b"], edges["w"], proteins=network.nodes)


def symmetric_matrix(
    size: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> sparse.csr_array:
    """A read-only symmetric matrix without loops or zeros; repeats keep their largest value."""
    keep = (rows != columns) & (values > 0)
    low, high = np.minimum(rows, columns)[keep], np.maximum(rows, columns)[keep].astype(np.int32)
    kept, largest = _largest(low * np.int64(size) + high, values[keep])
    starts = np.searchsorted(low[kept], np.arange(size + 1, dtype=low.dtype)).astype(np.int32)
    upper = sparse.csr_array((largest, high[kept], starts), shape=(size, size))
    matrix = sparse.csr_array(upper + upper.T)
    matrix.sum_duplicates()
    for array in (matrix.data, matrix.indices, matrix.indptr):
        array.flags.writeable = False
    return matrix


def _largest(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct key in order, one position that has it and its largest value."""
    bits = len(keys).bit_length()
    if keys.max(initial=0) < 2 ** (63 - bits):  # A plain sort is thrice as fast as an argsort.
        order = keys << bits
        order |= np.arange(len(keys))
        order.sort()
        order &= 2**bits - 1
    else:
        order = np.argsort(keys)
    keys = keys[order]
    repeats = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    kept = np.delete(order, repeats)
    largest = values[kept]
    # A repeat belongs to the kept key before it, whose place lacks the repeats so far.
    np.maximum.at(largest, repeats - np.arange(len(repeats)) - 1, values[order[repeats]])
    return kept, largest


def _encode(
    first: Any, second: Any, others: Iterable[str]
) -> tuple[tuple[str, ...], np.ndarray, np.ndarray]:
    """The sorted names, and both columns as positions among them."""
    codes, seen = zip(*map(_numbered, (first, second, list(others))), strict=True)
    if any((column < 0).any() for column in codes):
        raise InputError("A protein's name is missing. Fill it in or remove that pair.")
    if seen[0] is seen[1] and not len(seen[2]):  # As in a table that was read from a file.
        names, places = np.asarray(seen[0], object), [np.arange(len(seen[0]))] * 3
    else:
        joint, names = pd.factorize(np.concatenate([np.asarray(part, object) for part in seen]))
        places = np.split(joint, np.cumsum([*map(len, seen[:2])]))
    used = np.zeros(len(names), bool)
    for place, column in zip(places, codes, strict=True):
        used[place[np.flatnonzero(np.bincount(column))]] = True
    present = np.flatnonzero(used).tolist()
    try:
        order = np.array(sorted(present, key=names.tolist().__getitem__), np.intp)
    except TypeError:  # A networkx graph may mix numbers and text.
        order = np.array(sorted(present, key=lambda at: repr(names[at])))
    ranks = np.zeros(len(names), np.int32)
    ranks[order] = np.arange(len(order))
    return tuple(names[order]), ranks[places[0]].take(codes[0]), ranks[places[1]].take(codes[1])


def _numbered(names: Any) -> tuple[np.ndarray, pd.Index]:
    """A column as positions in a list of names, of which some may be unused."""
    column = pd.Series(names)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.cat.categories
    return pd.factorize(column)


def _strengths(weights: Any, count: int) -> np.ndarray:
    if weights is None:
        return np.ones(count)
    given = np.asarray(weights)
    values = np.asarray(pd.to_numeric(given, errors="coerce"), dtype=float)
    bad = np.flatnonzero(~np.isfinite(values) | (values < 0))
    if len(bad):
        raise InputError(
            f"Pair {bad[0] + 1} has the weight {given[bad[0]]}. Weights are strengths, so they "
            "must be finite numbers of at least 0. Correct or remove that pair."
        )
    return values
