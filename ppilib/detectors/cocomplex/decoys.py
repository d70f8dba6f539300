"""Step 6: the false discovery rate, from what the same steps find in shuffled data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import sums_inside
from ppilib._numerics.swaps import Shuffler
from ppilib.detectors.cocomplex.corroboration import subunits
from ppilib.detectors.cocomplex.evidence import Evidence, describe
from ppilib.detectors.cocomplex.model import Ranking
from ppilib.network import Network, symmetric_matrix

MAX_FDR = 0.1  # Of the customary cuts, 0.05 would lose a lone complex to a single lucky decoy.
MOST_DECOYS = 20  # With these, a lone complex that no decoy equals has an FDR of 0.05.
RESOLUTION = 0.005  # Fewer decoys do where they can show an FDR as small as this.
PASSES = 4  # Of the shuffle. In a sparse network one pass already moves nearly every edge.
INTACT = 0.8  # A decoy's complex with this share of real edges is one that the shuffle left whole.

Finder = Callable[[Evidence], Ranking]
Decoys = Callable[[int], Evidence | None]  # `numbered_decoy` for one network.


def false_discovery_rates(
    evidence: Evidence, ranking: Ranking, find: Finder, decoys: Decoys
) -> tuple[np.ndarray, int]:
    """The FDR of the list down to each complex, by falling confidence, and the decoys drawn.

    It is the mean number of complexes of that confidence or more in a decoy, over the number in
    the data. One is added to the decoys' total, so that no rate is claimed that they cannot show.
    """
    confidence = ranking.confidence
    found = np.searchsorted(-confidence, -confidence, side="right")
    by_chance, fdr, drawn = np.ones(len(found)), np.ones(len(found)), 0
    while drawn < MOST_DECOYS and (by_chance / found / MOST_DECOYS <= MAX_FDR).any():
        chance = _found_by_chance(evidence, decoys(drawn), find)
        by_chance += np.searchsorted(-chance, -confidence, side="right")
        drawn += 1
        # A complex takes the lowest rate of any list that includes it.
        fdr = np.minimum.accumulate((by_chance / drawn / found)[::-1])[::-1].clip(max=1)
        if drawn * (fdr <= MAX_FDR).sum() >= 1 / RESOLUTION:
            break
    return fdr, drawn


def _found_by_chance(real: Evidence, decoy: Evidence | None, find: Finder) -> np.ndarray:
    """The confidences of one decoy's complexes.

    A complex that the shuffle left whole is the data's own, and does not count.
    """
    if decoy is None:
        return np.zeros(0)
    found = find(decoy)
    sets = found.members.sign()
    inside, kept = sums_inside(sets, decoy.edges), sums_inside(sets, decoy.edges * real.edges)
    is_whole = (kept >= INTACT * inside) & (inside > 0) & (subunits(decoy, sets) == 0)
    return found.confidence[~is_whole]


def numbered_decoy(real: Evidence, number: int) -> Evidence | None:
    """A seeded `decoy_of`, or None if the shuffle changed nothing.

    A complete screen, such as two baits with the same preys, shuffles only into itself.
    """
    random = np.random.default_rng(number)
    shuffled = _shuffled(real.network, random)
    edges = shuffled.weights.sign()
    if (edges * real.edges).nnz == edges.nnz and real.quantities is None:
        return None
    return _evidence(real, shuffled, random)


def decoy_of(real: Evidence, random: np.random.Generator) -> Evidence:
    """The evidence of shuffled data. The proteins keep their annotations."""
    return _evidence(real, _shuffled(real.network, random), random)


def _evidence(real: Evidence, shuffled: Network, random: np.random.Generator) -> Evidence:
    quantities = real.quantities and real.quantities.dealt_to(real.network, shuffled, random)
    return replace(describe(shuffled, shuffled, quantities), aspects=real.aspects)


def _shuffled(network: Network, random: np.random.Generator) -> Network:
    """Swap partners at random. Every protein keeps its number of partners, or of baits and preys.

    A new prey takes the old one's place in all runs of a bait, with its scores. A decoy is thus
    as reproducible as the data, and a repeated run does not pass for a second bait.
    """
    size, records = len(network.proteins), network.purifications
    if records is None:
        graph = network.weights
        shuffler = Shuffler(graph.indptr, graph.indices, random, np.arange(size), symmetric=True)
    else:
        bait, prey = (
            records[side].cat.codes.to_numpy(np.int64, copy=True) for side in ("bait", "prey")
        )
        moving = bait != prey
        keys, edge = np.unique((bait * size + prey)[moving], return_inverse=True)
        starts = np.searchsorted(keys, np.arange(size + 1) * size)
        shuffler = Shuffler(starts, keys % size, random, np.arange(size))
    for _ in range(PASSES):
        shuffler.shuffle()
    if records is None:
        once = shuffler.rows < shuffler.entries
        edges = shuffler.rows[once], shuffler.entries[once], graph.data[once]
    else:
        prey[moving] = shuffler.entries[edge]
        records = records.assign(prey=pd.Categorical.from_codes(prey, dtype=records["prey"].dtype))
        edges = bait, prey, records["score"].to_numpy()
    return Network(network.proteins, symmetric_matrix(size, *edges), records)
