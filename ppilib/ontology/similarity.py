"""Semantic similarity of terms (Resnik, Lin, Wang) and of proteins (best-match average).

A table of all terms by all terms would take a gigabyte for human GO. So the terms are taken in
blocks: each block adds the best matches to its terms to the pairs that need them, and is dropped.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib.progress import progress

MEASURES = ("resnik", "lin", "wang")
BLOCK = 64  # terms at a time: their table stays in the processor's cache
STRIP = 32  # rows at a time where a matrix is walked both ways, for the same reason


class TermSets(NamedTuple):
    """The terms that some proteins are directly annotated to, and their place in the ontology."""

    direct: sparse.csr_array  # proteins x their terms
    ancestry: sparse.csr_array  # their terms x all terms, as `Terms.ancestry` gives it
    information: np.ndarray  # the information content of all terms, scaled to [0, 1]
    positions: np.ndarray  # of their terms among all terms

    def term_similarity(self, block: slice, measure: str) -> np.ndarray:
        """Their terms x a block of their terms."""
        ancestors = np.unique(self.ancestry[block].indices)
        rows = self.ancestry[:, ancestors]
        columns = np.ascontiguousarray(rows[block].toarray().T)
        if measure == "wang":
            shared = rows @ np.sign(columns) + rows.sign() @ columns
            totals = self.ancestry.sum(axis=1)
            return np.minimum(shared / (totals[:, None] + totals[block]), 1)
        informative = np.sign(columns) * self.information[ancestors, None]
        resnik = _row_maxima(rows.indptr, rows.indices, informative, False)
        if measure == "resnik":
            return resnik
        # A term that every gene carries has no information; the floor avoids 0 / 0.
        halves = np.maximum(self.information[self.positions] / 2, np.finfo(float).tiny)
        resnik /= halves[:, None] + halves[block]
        np.fill_diagonal(resnik[block], 1)
        return resnik

    def blocks(self, measure: str) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Per block of terms: who holds each, as CSR arrays, and their `term_similarity`."""
        holders = self.direct.T.tocsr()
        starts, proteins = holders.indptr.astype(np.int32), holders.indices.astype(np.int32)
        for at in progress(range(0, len(self.positions), BLOCK), "GO similarity"):
            table = self.term_similarity(slice(at, at + BLOCK), measure)
            yield starts[at : at + BLOCK + 1], proteins, table

    def term_counts(self) -> np.ndarray:
        """Each protein's number of terms; NaN for none, which carries into its similarities."""
        counts = np.diff(self.direct.indptr)
        return np.where(counts > 0, counts, np.nan)


def all_pairs(sets: TermSets, measure: str) -> np.ndarray:
    """The best-match average of every protein with every protein."""
    sums = np.zeros((sets.direct.shape[0],) * 2)
    for starts, holders, table in sets.blocks(measure):
        matches = _row_maxima(sets.direct.indptr, sets.direct.indices, table, True)
        _add_to_rows(starts, holders, matches, sums)
    _average_both_ways(sums, sets.term_counts())
    return sums


def listed_pairs(sets: TermSets, first: np.ndarray, second: np.ndarray, measure: str) -> np.ndarray:
    """The best-match average of each pair of positions."""
    sources, targets = (
        np.concatenate(ends, dtype=np.int32) for ends in [(first, second), (second, first)]
    )
    # Row a lists the partners of a, and its columns say which pair each belongs to.
    steps = np.arange(len(sources), dtype=np.int32)
    partners = sparse.csr_array(
        (targets, (sources, steps)), shape=(sets.direct.shape[0], len(steps))
    )
    sums = np.zeros(len(steps))
    own_terms = sets.direct.indptr.astype(np.uint32), sets.direct.indices.astype(np.uint32)
    for starts, holders, table in sets.blocks(measure):
        by_term = np.ascontiguousarray(table.T)
        _add_to_pairs(starts, holders, by_term, partners.indptr, partners.data, *own_terms, sums)
    sums /= np.repeat(2 * sets.term_counts(), np.diff(partners.indptr))
    halves = np.empty_like(sums)
    halves[partners.indices] = sums
    return halves[: len(first)] + halves[len(first) :]


@kernel
def _row_maxima(
    starts: np.ndarray, members: np.ndarray, table: np.ndarray, transposed: bool
) -> np.ndarray:
    """For each CSR row, the maximum over the rows of `table` that it lists."""
    height, width = len(starts) - 1, table.shape[1]
    maxima = np.empty((width, height) if transposed else (height, width))
    spare = np.empty(width)
    for group in range(height):
        best = spare if transposed else maxima[group]
        for column in range(width):
            best[column] = 0
        for at in range(starts[group], starts[group + 1]):
            row = table[members[at]]
            for column in range(width):
                best[column] = max(best[column], row[column])
        if transposed:
            for column in range(width):
                maxima[column, group] = best[column]
    return maxima


@kernel
def _add_to_rows(
    starts: np.ndarray, holders: np.ndarray, matches: np.ndarray, sums: np.ndarray
) -> None:
    for term in range(len(matches)):
        match = matches[term]
        for at in range(starts[term], starts[term + 1]):
            row = sums[holders[at]]
            for other in range(len(row)):
                row[other] += match[other]


@kernel
def _add_to_pairs(
    starts: np.ndarray,
    holders: np.ndarray,
    table: np.ndarray,
    partner_starts: np.ndarray,
    partners: np.ndarray,
    term_starts: np.ndarray,
    terms: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Each partner's best match to each term; `terms` is unsigned, which spares a wrap check."""
    for term in range(len(table)):
        row = table[term]
        for holder in holders[starts[term] : starts[term + 1]]:
            for pair in range(partner_starts[holder], partner_starts[holder + 1]):
                best = 0.0
                for at in range(term_starts[partners[pair]], term_starts[partners[pair] + 1]):
                    best = max(best, row[terms[at]])
                sums[pair] += best


@kernel
def _average_both_ways(sums: np.ndarray, counts: np.ndarray) -> None:
    """Turn sums of best matches into symmetric averages, in strips that stay in the cache."""
    for strip in range(0, len(sums), STRIP):
        for b in range(strip, len(sums)):
            for a in range(strip, min(strip + STRIP, b + 1)):
                sums[a, b] = sums[b, a] = (sums[a, b] / counts[a] + sums[b, a] / counts[b]) / 2
