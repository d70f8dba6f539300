"""ABC-IFC: an artificial bee colony searches for the centres of intuitionistic fuzzy modules."""

import numpy as np

from ppilib.detectors.fuzzy.modules import Modules
from ppilib.detectors.fuzzy.objective import Objective
from ppilib.detectors.fuzzy.results import IntuitionisticComplexes
from ppilib.detectors.recording import recorded
from ppilib.errors import check_choice, check_range
from ppilib.network import AnyNetwork, as_network
from ppilib.progress import progress


@recorded
def abc_ifc(
    network: AnyNetwork,
    *,
    n_clusters: int,
    prob: float = 0.4,
    limit: int = 5,
    abandon: bool = False,
    max_iter: int = 100,
    cutoff: float = 0.5,
    seed: int = 0,
    min_size: int = 3,
) -> IntuitionisticComplexes:
    """Find overlapping modules around centres that a bee colony chooses.

    Each centre is a protein, and a nectar source. `fuzzy.modules.Modules` turns centres into
    modules and `fuzzy.objective.Objective` scores them; both state their readings of the paper's
    equations. From random centres, each iteration sends out three kinds of bee:

    1. Each source's employed bee tries a random neighbour of its centre.
    2. As many onlookers pick sources in proportion to their modules' cohesion. Each tries the
       centre's neighbour with the most information, or the one with the second most. The paper
       does not define information; we take the weighted degree, with ties going by name.
    3. For each source with `limit` failures since the last phase in which it moved or was
       scouted, a scout tries a random protein from anywhere in the network.

    A move is kept if it lowers the objective. The best centres at the end of any iteration win.

    Args:
        network: A Network or networkx graph. Weights are used.
        n_clusters: The number of centres, from 2 to the number of proteins whose module reaches
            `min_size`. Centres with the same module give one complex.
        prob: The chance that an onlooker tries the second neighbour, not the first.
        limit: The failures after which a scout goes out. Lower values search more widely.
        abandon: Whether a scout's find replaces the source even if it is worse, as in the classic
            colony. Here all sources form one solution, so that keeps undoing what the search
            has gained, and it ends on a much higher objective.
        max_iter: The number of iterations. With 0, the centres stay random.
        cutoff: A neighbour of the centre joins its module if membership exceeds this share of
            membership plus non-membership. 0 takes all neighbours.
        seed: Fixes the start, which is that of `ifc`, and every bee's choice.
        min_size: The fewest proteins in a module.

    Returns:
        Complexes with `memberships`, `non_memberships`, `hesitations`, `centres`, and the best
        objective so far as `history`.

    Example:
        >>> import networkx as nx
        >>> found = abc_ifc(nx.windmill_graph(2, 4), n_clusters=2)
        >>> [sorted(module) for module in found]
        [[0, 1, 2, 3], [0, 4, 5, 6]]

    Reference:
        Lei, Wu, Tian and Zhao 2014, doi:10.1155/2014/968173, sections 2.4 to 2.6 and 3.2.
    """
    check_range("prob", prob, 0, 1)
    check_range("limit", limit, 1, whole=True)
    check_choice("abandon", abandon, (False, True))
    check_range("max_iter", max_iter, 0, whole=True)
    check_range("seed", seed, 0, whole=True)
    modules = Modules(as_network(network), cutoff, min_size)
    random = np.random.default_rng(seed)
    objective = Objective(modules, modules.draw_centres(n_clusters, random))
    candidates = np.flatnonzero(modules.can_be_centre)
    starts, neighbours = modules.weights.indptr, _by_information(modules)
    degree = np.diff(starts)
    failures = np.zeros(n_clusters, dtype=int)

    def visit(sources: np.ndarray, targets: np.ndarray, always: bool = False) -> None:
        moved = objective.move(sources, targets, always)
        np.add.at(failures, sources, 1)
        failures[sources[moved]] = 0

    centres = objective.centres  # changes as the bees move them
    best, history = centres.copy(), [objective.value]
    for _ in progress(range(max_iter), "ABC-IFC"):
        visit(np.arange(n_clusters), neighbours[starts[centres] + random.integers(degree[centres])])

        nectar = objective.cohesion[centres]
        sources = random.choice(n_clusters, n_clusters, p=nectar / nectar.sum())
        second = (random.random(n_clusters) < prob) & (degree[centres[sources]] > 1)
        visit(sources, neighbours[starts[centres[sources]] + second])

        exhausted = np.flatnonzero(failures >= limit)
        visit(exhausted, random.choice(candidates, len(exhausted)), bool(abandon))
        failures[exhausted] = 0

        if objective.value < history[-1]:
            best = centres.copy()
        history.append(min(objective.value, history[-1]))

    return modules.around(best, history, objective.evaluations)


def _by_information(modules: Modules) -> np.ndarray:
    """The column indices of the weights, with each row's sorted by falling weighted degree."""
    edges = modules.weights.tocoo()
    information = modules.weights.sum(axis=1).round(9)
    return edges.col[np.lexsort((-information[edges.col], edges.row))]
