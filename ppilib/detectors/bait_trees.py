"""BGCA's average-linkage tree of baits, in as little memory as the screen allows.

`pulled` is a matrix of baits by proteins, with a 1 for each prey and for the bait itself.
"""

import math
from itertools import accumulate, combinations, pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.linkage import Tree, dense_tree, sparse_tree
from ppilib._numerics.sparse import Graph, adjacency, row_products, sizes
from ppilib.detectors.overlaps import rarest
from ppilib.errors import InputError
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.progress import progress

MAX_PAIRS = 25_000**2 // 2  # A table of this many distances takes 2.5 GB.
WHOLE_TREE = 12_000  # Up to this many baits, the tree is built above the cut as well.
LISTING_COST = 10  # A listed pair takes about this many times the memory of one in a table.
ROOM = 210_000_000  # GO compares as many baits at once as fit, with the table, in 1.7 GB.
LEAST_AT_ONCE = 3_000  # Comparing fewer at once would take long, and save little.


def tree_by_preys(pulled: sparse.csr_array, cut: float) -> Tree:
    """Link by the Jaccard index of the preys, at least down to a similarity of `cut`."""
    count = pulled.shape[0]
    if count > WHOLE_TREE:
        pulled = _apart(pulled, cut)
    if _is_worth_listing(pulled):
        return sparse_tree(_jaccard(pulled))
    return dense_tree(_distances(pulled, _table(count), 0), count)


def tree_with_go(
    pulled: sparse.csr_array,
    baits: tuple[str, ...],
    go: GeneOntology,
    go_weight: float,
    aspect: str,
    measure: str,
) -> Tree:
    """Link by the weighted mean of that index and the baits' semantic similarity."""
    semantic = _semantic_similarities(go, baits, aspect, measure)
    return dense_tree(_distances(pulled, semantic, go_weight), len(baits))


def _jaccard(pulled: sparse.csr_array) -> sparse.csr_array:
    """The Jaccard index of the preys of each two baits that share one."""
    index = pulled @ pulled.T
    together = np.repeat(sizes(pulled), sizes(index)) + sizes(pulled)[index.indices]
    index.data /= together - index.data
    return index


def _is_worth_listing(pulled: sparse.csr_array) -> bool:
    """Whether a list of the pairs of baits that share a prey takes less memory than a table."""
    sharing = (pulled.sum(axis=0) ** 2).sum() / 2
    return LISTING_COST * sharing < min(pulled.shape[0] ** 2 / 2, MAX_PAIRS)


def _apart(pulled: sparse.csr_array, cut: float) -> sparse.csr_array:
    """Give each family of baits its own copy of its preys, so that families are never compared.

    Two groups can only join if some pair of their baits reaches the cut, and such pairs connect a
    family. The seeds are still those of average linkage, but a tie may fall the other way.
    """
    rare = rarest(pulled, cut)  # Such a pair shares one of these.
    if not _is_worth_listing(rare):
        return pulled
    first, second = (rare @ rare.T).nonzero()
    shared, size = row_products(pulled, first, second)[0], sizes(pulled)
    close = shared / (size[first] + size[second] - shared) >= cut
    links = sparse.csr_array((shared[close], (first[close], second[close])), (len(size),) * 2)
    family = connected_components(links, directed=False)[1].astype(np.int64)
    _, copies = np.unique(family.repeat(size) << 32 | pulled.indices, return_inverse=True)
    return sparse.csr_array((pulled.data, copies, pulled.indptr))


def _table(count: int) -> np.ndarray:
    """A zero for each pair of baits. Each bait's pairs with the later baits stand together."""
    if count * (count - 1) // 2 > MAX_PAIRS:
        raise InputError(
            "With GO, or with preys that many baits share, bgca compares all pairs of baits, and "
            f"{count:,} baits are past its limit of {math.isqrt(2 * MAX_PAIRS):,}. Use cocomplex."
        )
    return np.zeros(count * (count - 1) // 2)


def _by_bait(table: np.ndarray, count: int) -> list[np.ndarray]:
    """For each bait, a view of its pairs with the later baits."""
    ends = accumulate(range(count - 1, -1, -1), initial=0)
    return [table[start:stop] for start, stop in pairwise(ends)]


def _semantic_similarities(
    go: GeneOntology, baits: tuple[str, ...], aspect: str, measure: str
) -> np.ndarray:
    """GO's similarity for each pair of baits, from two batches of baits at a time."""
    count, table = len(baits), _table(len(baits))
    later = _by_bait(table, count)
    at_once = max(math.isqrt(max(ROOM - len(table), 0)), LEAST_AT_ONCE)
    batches = np.array_split(np.arange(count), max(2, math.ceil(2 * count / at_once)))
    for both in progress(list(combinations(batches, 2)), "comparing annotations"):
        chosen = np.concatenate(both)
        similarity = go.similarity([baits[i] for i in chosen], aspect, measure).to_numpy()
        for at, bait in enumerate(chosen):
            later[bait][chosen[at + 1 :] - (bait + 1)] = similarity[at, at + 1 :]
        del similarity
    return table


def _distances(pulled: sparse.csr_array, table: np.ndarray, go_weight: float) -> np.ndarray:
    """Turn a table of semantic similarities into 1 - the baits' similarity, in place."""
    both, count = (adjacency(pulled), adjacency(pulled.T.tocsr())), pulled.shape[0]
    at = 0
    for baits in in_turn(np.arange(count), 1_024, "comparing preys"):
        at = _mix_in_jaccard(*both, baits, float(go_weight), table, at)
    return table


@kernel
def _mix_in_jaccard(
    preys_of: Graph,
    baits_of: Graph,
    baits: np.ndarray,
    go_weight: float,
    table: np.ndarray,
    at: int,
) -> int:
    """`_distances` for the pairs of some baits, which start `at` a place. Give where they end."""
    (starts, preys), (prey_starts, pullers) = preys_of, baits_of
    size, shared = starts[1:] - starts[:-1], np.zeros(len(starts) - 1)
    for bait in baits:
        for prey in preys[starts[bait] : starts[bait + 1]]:
            for slot in range(prey_starts[prey], prey_starts[prey + 1]):
                shared[pullers[slot]] += 1
        common, others, pairs = shared[bait + 1 :], size[bait + 1 :], table[at:]
        for i in range(len(common)):
            by_preys = common[i] / (size[bait] + others[i] - common[i])
            mixed = (1 - go_weight) * by_preys + go_weight * pairs[i]
            pairs[i] = 1 - (by_preys if np.isnan(mixed) else mixed)
        shared[:] = 0
        at += len(common)
    return at
