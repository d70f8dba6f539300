"""BGCA and BGCA+BP: group the baits, let each group recruit preys, and merge what overlaps."""

import math
from itertools import accumulate, combinations, pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.linkage import Tree, dense_tree, sparse_tree
from ppilib._numerics.sparse import Graph, adjacency, groups, incidence, row_products, sizes
from ppilib.complexes import Complexes, omega
from ppilib.detectors.overlaps import merged, rarest
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_choice, check_range
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.ontology.similarity import MEASURES
from ppilib.ontology.terms import ASPECTS
from ppilib.progress import progress, ticking

TOLERANCE = 1e-9  # Rounding must not decide a value that lies exactly on a threshold.
MAX_PAIRS = 25_000**2 // 2  # A table of this many distances takes 2.5 GB.
WHOLE_TREE = 12_000  # Up to this many baits, the tree is built above the cut as well.
LISTING_COST = 10  # A listed pair takes about this many times the memory of one in a table.
ROOM = 210_000_000  # GO compares as many baits at once as fit, with the table, in 1.7 GB.
LEAST_AT_ONCE = 3_000  # Comparing fewer at once would take long, and save little.


@recorded
def bgca(
    network: Network,
    *,
    go: GeneOntology | None = None,
    cut: float = 0.3,
    overlap: float = 0.2,
    go_weight: float = 0.5,
    aspect: str = "BP",
    measure: str = "resnik",
    affinity: float = 0.2,
    min_baits: int = 2,
    min_size: int = 3,
) -> Complexes:
    """Find complexes in AP-MS data by bipartite graph clustering; with `go`, this is BGCA+BP.

    1. Two baits are as similar as the Jaccard index of their preys, each bait being its own prey.
       With GO this is averaged with their semantic similarity, unless one is unannotated.
    2. Average linkage groups the baits into seeds.
    3. A seed of n baits recruits a prey if c² / (n d) ≥ `affinity`, where d baits pull the prey
       down and c of them are in the seed.
    4. Clusters A and B merge if |A ∩ B|² / (|A| |B|) > `overlap`, and so on through any chain.

    The paper gives the outline, the cuts and the overlap. The rule of step 3, the overlap's
    formula, `min_baits` and `measure` are our reading, fitted to its Table 3. Scores are ignored,
    and a bait's purifications are pooled. Ties in the linkage follow the sorted names.

    Args:
        network: AP-MS data. With GO, or with preys that many baits share, time and memory grow
            with the square of the number of baits, of which there may be 25,000.
        go: Annotations that match the baits.
        cut: The mean similarity that two groups of baits need to join. Lower gives larger seeds.
            The paper takes 0.3 for Gavin's data and 0.25 for Krogan's.
        overlap: Lower merges more; 1 merges nothing.
        go_weight: GO's share of the similarity.
        aspect: BP, MF or CC. CC names known complexes, so it flatters any score against them.
        measure: resnik, lin or wang. The last two run higher, and need a higher cut.
        affinity: Lower recruits more preys.
        min_baits: Smaller seeds are dropped. Use 1 for a screen with one bait per complex.
        min_size: Smaller complexes are dropped.

    Returns:
        The complexes, largest first. They may overlap.

    Example:
        >>> from ppilib.datasets import toy
        >>> network, _, go = toy()
        >>> [sorted(members) for members in bgca(network, go=go)]
        [['A', 'B', 'C', 'D', 'E', 'S'], ['E', 'F', 'G', 'H', 'I'], ['J', 'K', 'L', 'M', 'S']]

    Reference:
        Cai, Wang, Zheng and Wang 2013, Integrating domain similarity to improve protein
        complexes identification in TAP-MS data, Proteome Science 11(Suppl 1):S2.
    """
    shares = {"cut": cut, "overlap": overlap, "go_weight": go_weight, "affinity": affinity}
    for name, share in shares.items():
        check_range(name, share, 0, 1)
    check_range("min_baits", min_baits, 1, whole=True)
    check_choice("aspect", aspect, ASPECTS)
    check_choice("measure", measure, MEASURES)
    network = as_network(network)
    baits, pulled = _bait_by_prey(network)
    check_go(go)
    if go is not None:
        go.require_match(network.baits, aspect)

    with ticking("grouping baits"):
        if go is None:
            tree = _tree_by_preys(pulled if len(baits) <= WHOLE_TREE else _apart(pulled, cut))
        else:
            semantic = _semantic_similarities(go, network.baits, aspect, measure)
            tree = dense_tree(_distances(pulled, semantic, go_weight), len(baits))
    seeds = groups(np.arange(len(baits)), tree.cut(1 - cut + TOLERANCE))
    seed_baits = incidence([seed for seed in seeds if len(seed) >= min_baits], len(baits))
    clusters = merged(_expand(seed_baits, baits, pulled, affinity), overlap + TOLERANCE)
    return Complexes.from_positions(network, clusters, min_size)


def _bait_by_prey(network: Network) -> tuple[np.ndarray, sparse.csr_array]:
    """The baits' positions, and baits x proteins with a 1 for each prey and the bait itself."""
    records = network.purifications
    if records is None:
        raise InputError(
            "bgca needs to know the baits. Read a table with bait and prey columns, or choose a "
            "method for undirected networks, such as cocomplex."
        )
    baits, rows = np.unique(records["bait"].cat.codes, return_inverse=True)
    rows, columns = np.r_[rows, np.arange(len(baits))], np.r_[records["prey"].cat.codes, baits]
    shape = (len(baits), len(network.proteins))
    return baits, sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape).sign()


def _jaccard(pulled: sparse.csr_array) -> sparse.csr_array:
    """The Jaccard index of the preys of each two baits that share one."""
    index = pulled @ pulled.T
    together = np.repeat(sizes(pulled), sizes(index)) + sizes(pulled)[index.indices]
    index.data /= together - index.data
    return index


def _tree_by_preys(pulled: sparse.csr_array) -> Tree:
    """List the pairs of baits that share a prey, unless a table of all pairs takes less memory."""
    if _is_worth_listing(pulled):
        return sparse_tree(_jaccard(pulled))
    return dense_tree(_distances(pulled, _table(pulled.shape[0]), 0), pulled.shape[0])


def _is_worth_listing(pulled: sparse.csr_array) -> bool:
    sharing = (pulled.sum(axis=0) ** 2).sum() / 2
    return LISTING_COST * sharing < min(pulled.shape[0] ** 2 / 2, MAX_PAIRS)


def _apart(pulled: sparse.csr_array, cut: float) -> sparse.csr_array:
    """Give each family of baits its own copy of its preys, so that families are never compared.

    Two groups can only join if some pair of their baits reaches the cut, and such pairs connect a
    family. The seeds are still those of average linkage, but a tie may fall the other way.
    """
    rare = rarest(pulled, cut - TOLERANCE)  # Such a pair shares one of these.
    if not _is_worth_listing(rare):
        return pulled
    first, second = (rare @ rare.T).nonzero()
    shared, size = row_products(pulled, first, second)[0], sizes(pulled)
    close = shared / (size[first] + size[second] - shared) >= cut - TOLERANCE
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


def _expand(
    seeds: sparse.csr_array, baits: np.ndarray, pulled: sparse.csr_array, affinity: float
) -> sparse.csr_array:
    """Clusters x proteins: each seed's baits and the preys that it recruits."""
    pulls = (seeds @ pulled).tocoo()
    c, n, d = pulls.data, sizes(seeds)[pulls.row], pulled.sum(axis=0)[pulls.col]
    pulls.data = (omega(c, n, d) >= affinity - TOLERANCE).astype(float)
    own = sparse.csr_array((seeds.data, baits[seeds.indices], seeds.indptr), shape=pulls.shape)
    return (own + pulls).sign()
