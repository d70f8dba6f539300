"""The sparse table of shared proteins, from which every measure is computed."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from ppilib._numerics.kernels import kernel
from ppilib.complexes import omega


class Overlap(NamedTuple):
    """One entry for each cluster and complex that share a protein, and the sizes of all."""

    cluster: np.ndarray
    complex: np.ndarray
    shared: np.ndarray
    cluster_sizes: np.ndarray
    complex_sizes: np.ndarray

    @property
    def omega(self) -> np.ndarray:
        """Each entry's overlap score: shared² / (cluster size × complex size)."""
        sizes = self.cluster_sizes[self.cluster], self.complex_sizes[self.complex]
        return omega(self.shared, *sizes)

    def best_entries(self, score: np.ndarray) -> np.ndarray:
        """Each cluster's entry of highest score; on a tie the smaller, then the first complex."""
        order = np.lexsort((self.complex_sizes[self.complex], -score, self.cluster))
        return order[np.diff(self.cluster[order], prepend=-1) > 0]


class Memberships(NamedTuple):
    """Both sides as numbers. Protein p is in the clusters `holders[starts[p] : starts[p + 1]]`."""

    starts: np.ndarray
    holders: np.ndarray
    subunits: np.ndarray  # The proteins of all complexes, one complex after another.
    cluster_sizes: np.ndarray
    complex_sizes: np.ndarray

    @classmethod
    def of(cls, clusters: Sequence[frozenset], complexes: Sequence[frozenset]) -> "Memberships":
        """Number the proteins by name, so that nothing depends on the hash seed."""
        names = sorted(frozenset().union(*clusters), key=str)
        number = dict(zip(names, range(len(names)), strict=True))
        in_no_cluster = len(names)

        def memberships(sets: Sequence[frozenset]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            sizes = np.fromiter(map(len, sets), np.int64)
            proteins = np.fromiter(map(number.get, chain(*sets), repeat(in_no_cluster)), np.int64)
            return np.repeat(np.arange(len(sets)), sizes), proteins, sizes

        # Packing two numbers into one sorts by the first, then by the second.
        holders, members, cluster_sizes = memberships(clusters)
        members, holders = np.divmod(np.sort(members << 32 | holders), 1 << 32)
        owners, subunits, complex_sizes = memberships(complexes)
        subunits = np.sort(owners << 32 | subunits) % (1 << 32)
        starts = np.searchsorted(members, np.arange(in_no_cluster + 2))
        return cls(starts, holders.astype(np.int32), subunits, cluster_sizes, complex_sizes)

    def overlap(self) -> Overlap:
        """Count what each cluster shares with each complex."""
        cluster, complex_, shared = _count_shared(*self)
        return Overlap(cluster, complex_, shared, self.cluster_sizes, self.complex_sizes)


@kernel
def _count_shared(
    starts: np.ndarray,
    holders: np.ndarray,
    subunits: np.ndarray,
    cluster_sizes: np.ndarray,
    complex_sizes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    most = 0
    for protein in subunits:
        most += starts[protein + 1] - starts[protein]
    most = min(most, len(cluster_sizes) * len(complex_sizes))
    clusters = np.empty(most, np.int64)
    complexes = np.empty(most, np.int64)
    shared = np.empty(most, np.int64)
    entries_ending_at = np.zeros(len(cluster_sizes), np.int64)  # One past a cluster's latest entry.
    count = first_subunit = 0
    for j in range(len(complex_sizes)):
        first_entry = count
        for at in range(first_subunit, first_subunit + complex_sizes[j]):
            for slot in range(starts[subunits[at]], starts[subunits[at] + 1]):
                i = holders[slot]
                if entries_ending_at[i] > first_entry:
                    shared[entries_ending_at[i] - 1] += 1
                else:
                    clusters[count], complexes[count], shared[count] = i, j, 1
                    count += 1
                    entries_ending_at[i] = count
        first_subunit += complex_sizes[j]
    return clusters[:count], complexes[:count], shared[:count]
