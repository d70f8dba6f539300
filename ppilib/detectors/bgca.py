"""BGCA and BGCA+BP: group the baits, let each group recruit preys, and merge what overlaps."""

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import groups, incidence, sizes
from ppilib.complexes import Complexes, omega
from ppilib.detectors.bait_trees import tree_by_preys, tree_with_go
from ppilib.detectors.overlaps import merged
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_choice, check_range
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.ontology.similarity import MEASURES
from ppilib.ontology.terms import ASPECTS
from ppilib.progress import ticking

TOLERANCE = 1e-9  # Rounding must not decide a value that lies exactly on a threshold.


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
            tree = tree_by_preys(pulled, cut - TOLERANCE)
        else:
            tree = tree_with_go(pulled, network.baits, go, go_weight, aspect, measure)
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


def _expand(
    seeds: sparse.csr_array, baits: np.ndarray, pulled: sparse.csr_array, affinity: float
) -> sparse.csr_array:
    """Clusters x proteins: each seed's baits and the preys that it recruits."""
    pulls = (seeds @ pulled).tocoo()
    c, n, d = pulls.data, sizes(seeds)[pulls.row], pulled.sum(axis=0)[pulls.col]
    pulls.data = (omega(c, n, d) >= affinity - TOLERANCE).astype(float)
    own = sparse.csr_array((seeds.data, baits[seeds.indices], seeds.indptr), shape=pulls.shape)
    return (own + pulls).sign()
