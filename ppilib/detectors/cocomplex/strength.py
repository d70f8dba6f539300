"""Step 1: set weak pairs aside, so that the later steps can take an edge as an observation."""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import arrays, sizes
from ppilib.network import Network, symmetric_matrix

WEAK = 1 / 5  # A pair is weak under this share of either protein's best weight.
# A protein keeps only its best partners. A bait needs an edge to each subunit, and few complexes
# have over 40. In a network of pairs, ten edges per subunit hold any complex together.
BEST_IN_SCREEN, BEST_IN_NETWORK = 40, 10
# It keeps all that have half its best weight, if the rest have under a third.
PLATEAU, GAP = 1 / 2, 1 / 3
HUB = 1_000  # More partners than this, all alike, say nothing about any of them.
# With a third of all pairs, as when negative correlations are dropped, and ten proteins or more,
# a table counts as all against all.
COMPLETE, SMALLEST_TABLE = 1 / 3, 10
USUAL_STEP = 0.8  # Among scores, a protein's next best weight typically has this share or more.
ROUNDING = 1e-9  # Keeps a weight that lies on a bar on the same side of it in any unit.


def strong_network(network: Network) -> Network:
    """The same proteins with the pairs that reach both proteins' bars, weighted up to 1."""
    weights, records = network.weights, network.purifications
    if not weights.nnz:
        return Network(network.proteins, weights)
    starts, partners, values = arrays(weights)
    best = _best_three(starts, values)
    power = _tempering(best)
    weak = WEAK ** (1 / power) * (1 - ROUNDING)
    crowd = BEST_IN_NETWORK if records is None else BEST_IN_SCREEN
    bar = _bars(starts, partners, values, best[:, 0], weak, crowd)
    if records is None:
        bar = bar.clip(_background(weights, power))
        first, second, weight = sparse.find(_at_least(weights, bar))
        once = first < second
        first, second, weight = first[once], second[once], weight[once]
    else:
        first, second = (records[side].cat.codes.to_numpy(np.int32) for side in ("bait", "prey"))
        weight = records["score"].to_numpy()
        kept = (weight >= np.maximum(bar[first], bar[second])) & (weight > 0) | (first == second)
        first, second, weight, records = first[kept], second[kept], weight[kept], records[kept]
    weight = (weight / best.max()) ** power
    matrix = symmetric_matrix(len(network.proteins), first, second, weight)
    records = None if records is None else records.assign(score=weight)
    return Network(network.proteins, matrix, records)


def _background(weights: sparse.csr_array, power: float) -> float:
    """In a table of all against all, the weight that a pair must exceed; in any other, 0.

    Most pairs of such a table are unrelated, so its lower weights show the background. The bar is
    Tukey's fence for outliers, but at most halfway from the lower quartile to the best weight.
    """
    n_proteins, top = np.count_nonzero(sizes(weights)), weights.data.max()
    if n_proteins < SMALLEST_TABLE or weights.nnz < COMPLETE * n_proteins * (n_proteins - 1):
        return 0
    low, high = np.quantile(weights.data, [0.25, 0.75])
    if (low / top) ** power > PLATEAU:  # All pairs are strong: this is one assembly.
        return 0
    return min(high + 1.5 * (high - low), (low + top) / 2) * (1 + ROUNDING)


def _at_least(weights: sparse.csr_array, bar: np.ndarray) -> sparse.csr_array:
    kept = weights.data >= np.repeat(bar, np.diff(weights.indptr))
    kept &= weights.data >= bar[weights.indices]
    starts = np.r_[0, np.cumsum(kept, dtype=np.int32)][weights.indptr]
    return sparse.csr_array((weights.data[kept], weights.indices[kept], starts), weights.shape)


def _tempering(best: np.ndarray) -> float:
    """The power, at most 1, that brings widely spread weights, such as counts, to that of scores.

    Spread is measured by the median step from a protein's best weight to its second and third.
    """
    best = best[best[:, -1] > 0]
    step = np.median(best[:, 1:] / best[:, :-1]) if len(best) else 1
    return float(np.log(USUAL_STEP) / np.log(min(step, USUAL_STEP)))


@kernel
def _best_three(starts: np.ndarray, values: np.ndarray) -> np.ndarray:
    best = np.zeros((len(starts) - 1, 3))
    for protein in range(len(best)):
        _keep_largest(values[starts[protein] : starts[protein + 1]], best[protein])
    return best


@kernel
def _keep_largest(values: np.ndarray, top: np.ndarray) -> None:
    """Fill the zeros of `top` with the largest values, in falling order.

    `np.partition` would do, but adds seconds to the first run, in which this is compiled.
    """
    for value in values:
        if value > top[-1]:
            place = len(top) - 1
            while place > 0 and value > top[place - 1]:
                top[place], place = top[place - 1], place - 1
            top[place] = value


@kernel
def _reaching(values: np.ndarray, least: float) -> tuple[int, float]:
    """How many values reach `least`, and the smallest of those."""
    count, smallest = 0, np.inf
    for value in values:
        if value >= least:
            count, smallest = count + 1, min(smallest, value)
    return count, smallest


@kernel
def _bars(
    starts: np.ndarray,
    partners: np.ndarray,
    values: np.ndarray,
    best: np.ndarray,
    weak: float,
    crowd: int,
) -> np.ndarray:
    """The least weight that each protein's pairs need."""
    bars = np.zeros(len(best))
    for protein in range(len(best)):
        bar, own = weak * best[protein], values[starts[protein] : starts[protein + 1]]
        # A weight that is weak for one of its partners shows how high its background reaches.
        for at in range(starts[protein], starts[protein + 1]):
            if values[at] < weak * best[partners[at]]:
                bar = max(bar, values[at] * (1 + ROUNDING))
        if _reaching(own, bar)[0] > crowd:
            on_plateau, lowest = _reaching(own, max(bar, PLATEAU * best[protein]))
            if crowd < on_plateau == _reaching(own, max(bar, GAP * best[protein]))[0] <= HUB:
                bar = lowest
            else:
                top = np.zeros(crowd)
                _keep_largest(own, top)
                bar = top[-1]
            if _reaching(own, bar)[0] > HUB:
                bar *= 1 + ROUNDING
        bars[protein] = bar
    return bars
