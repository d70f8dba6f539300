"""Overlapping sets of proteins: what detectors find, and what references list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ppilib.errors import InputError, check_range
from ppilib.network import Network

Sets = Iterable[Iterable[str]]
# The columns of the membership table that describe a whole complex, not one member.
COMPLEX_COLUMNS = ("name", "confidence", "fdr", "score", "density", "quality", "p_value")


@dataclass(frozen=True, eq=False, repr=False)
class Complexes:
    """Complexes, numbered from 1, that iterate as frozensets of names. Immutable.

    `found.members(7)` is the complex that tables and reports number 7. `found[0]` counts
    positions from 0, as a list does, and is complex 1.

    Attributes:
        method: The detector that found them; empty for a reference.
        parameters: The detector's parameters, as plain values.
        account: What was read, merged and dropped, if they come from a file.
        sources: The files that they were read from.

    Example:
        >>> found = Complexes.from_sets([["A", "B", "C"], ["C", "D"]])
        >>> [sorted(members) for members in found]
        [['A', 'B', 'C'], ['C', 'D']]
    """

    # One row per (complex, protein), sorted by complex, with optional columns such as `role`.
    _membership: pd.DataFrame
    method: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    account: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    @classmethod
    def from_sets(
        cls,
        sets: Sets | Mapping[str, Iterable[str]],
        *,
        names: Sequence[str] | None = None,
        **fields: Any,
    ) -> Self:
        """Keep the given sets, in their order.

        Args:
            sets: Each complex's members, or a dictionary from names to members.
            names: A name for each set.
            fields: The class's other attributes, such as `method`.

        Returns:
            The Complexes.

        Example:
            >>> Complexes.from_sets({"SAGA": ["GCN5", "ADA2"]}).summary()["members"].tolist()
            ['ADA2 GCN5']
        """
        if isinstance(sets, Mapping):
            names, sets = list(sets) if names is None else names, list(sets.values())
        sets = as_sets(sets, "sets")
        if names is not None and len(names) != len(sets):
            raise InputError(f"There are {len(names)} names for {len(sets)} sets. Give each one.")
        members = [sorted(proteins, key=str) for proteins in sets]
        positions = np.repeat(np.arange(len(members)), [len(group) for group in members])
        proteins = [protein for group in members for protein in group]
        numbers = pd.factorize(positions)[0] + 1  # An empty set gets no number.
        table = pd.DataFrame({"complex": numbers, "protein": proteins})
        if names is not None:
            table["name"] = np.asarray(names, dtype=object)[positions]
        return cls(table, **fields)

    @classmethod
    def from_positions(
        cls, network: Network, clusters: Iterable[Iterable[int]], min_size: int, **fields: Any
    ) -> Self:
        """Name a detector's clusters: the distinct ones of at least `min_size`, largest first.

        Args:
            network: Whose proteins the positions count.
            clusters: Each cluster's positions in `network.proteins`.
            min_size: Smaller clusters are left out.
            fields: The class's other attributes, such as `method`.

        Returns:
            The Complexes.
        """
        check_range("min_size", min_size, 1, whole=True)
        sets = (set(c.tolist() if isinstance(c, np.ndarray) else c) for c in clusters)
        distinct = {tuple(sorted(positions)) for positions in sets if len(positions) >= min_size}
        kept = sorted(sorted(distinct), key=len, reverse=True)
        return cls.from_sets((map(network.proteins.__getitem__, c) for c in kept), **fields)

    def to_frame(self) -> pd.DataFrame:
        """One row per member: `complex`, `protein` and what else the method or file gives.

        `role` and `support` describe the member; `name` and `confidence` its complex.
        """
        return self._membership.copy(deep=False)

    def summary(self) -> pd.DataFrame:
        """One row per complex: its name and confidence where known, size and members."""
        groups = self._membership.groupby("complex")
        described = groups[[c for c in COMPLEX_COLUMNS if c in self._membership]].first()
        members = [" ".join(sorted(map(str, proteins))) for proteins in self]
        return described.assign(size=groups.size(), members=members)

    def members(self, number: int) -> frozenset[str]:
        """The complex with this number, as `summary`, result files and the report show it.

        Args:
            number: From 1 to the number of complexes.

        Returns:
            The names of its members.

        Example:
            >>> found = Complexes.from_sets([["A", "B"], ["C", "D", "E"]])
            >>> sorted(found.members(found.summary()["size"].idxmax()))
            ['C', 'D', 'E']
        """
        check_range("The number of a complex", number, 1, len(self), whole=True)
        return self._sets[number - 1]

    @cached_property
    def _sets(self) -> tuple[frozenset[str], ...]:
        proteins = self._membership["protein"].tolist()
        starts = np.flatnonzero(np.diff(self._membership["complex"], prepend=0)).tolist()
        stops = [*starts[1:], len(proteins)]
        return tuple(frozenset(proteins[a:b]) for a, b in zip(starts, stops, strict=False))

    def __iter__(self) -> Iterator[frozenset[str]]:
        return iter(self._sets)

    def __len__(self) -> int:
        return len(self._sets)

    def __getitem__(self, position: int) -> frozenset[str]:
        return self._sets[position]

    def __repr__(self) -> str:
        source = f", found by {self.method}" if self.method else ""
        proteins = self._membership["protein"].nunique()
        return f"<Complexes: {len(self):,} sets of {proteins:,} proteins{source}>"


def as_sets(sets: Sets, argument: str) -> list[frozenset[str]]:
    """Any collection of collections of names as a list, refusing text and tables."""
    if isinstance(sets, Iterable) and not isinstance(sets, str | Mapping):
        groups = list(sets)
        kinds = set(map(type, groups))
        if all(issubclass(kind, Iterable) and not issubclass(kind, str) for kind in kinds):
            return list(map(frozenset, groups))
    raise InputError(
        f"`{argument}` must be a collection of sets of names, such as [{{'A', 'B', 'C'}}]. "
        "Read files and tables with ppilib.read_complexes first."
    )


def as_complexes(found: Sets | Mapping[str, Iterable[str]]) -> Complexes:
    """Take a detector's result as it is, and convert plain sets of names."""
    return found if isinstance(found, Complexes) else Complexes.from_sets(found)


def omega(shared: Any, size_a: Any, size_b: Any) -> Any:
    """The overlap ω = t² / (a b) of sets of a and b proteins that share t. Takes arrays too."""
    return shared**2 / (size_a * size_b)
