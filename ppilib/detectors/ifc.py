"""Intuitionistic fuzzy clustering (IFC) with proteins as centres."""

import numpy as np

from ppilib.detectors.fuzzy.modules import Modules, products_at
from ppilib.detectors.fuzzy.results import IntuitionisticComplexes
from ppilib.detectors.recording import recorded
from ppilib.errors import check_range
from ppilib.network import AnyNetwork, as_network
from ppilib.progress import progress


@recorded
def ifc(
    network: AnyNetwork,
    *,
    n_clusters: int,
    max_iter: int = 100,
    cutoff: float = 0.5,
    seed: int = 0,
    min_size: int = 3,
) -> IntuitionisticComplexes:
    """Find overlapping modules by moving random centres to the middle of their modules.

    `fuzzy.modules.Modules` gives the membership u, the non-membership and the hesitation around
    a centre, and states our readings of equations 4 to 8. The objective is equation 9, the sum
    of u * d^2 over proteins and centres, d being the distance between their adjacency rows.

    The paper gives no rule for moving a centre, and equation 6 needs it to be a protein. As in
    k-medoids, we hold the memberships fixed and move each centre to the member of its module
    that lowers the objective most and is no centre yet. A tie keeps the centre, or else goes by
    name. The search stops when a set of centres comes round again. The objective can rise on
    the way, because equation 7 does not minimise it.

    Args:
        network: A Network or networkx graph. Weights are used.
        n_clusters: The number of centres, from 2 to the number of proteins whose module reaches
            `min_size`. Centres with the same module give one complex.
        max_iter: The most iterations. With 0, the centres stay random.
        cutoff: A neighbour of the centre joins its module if membership exceeds this share of
            membership plus non-membership. 0 takes all neighbours.
        seed: Fixes the start. Centres move only locally, so the result depends strongly on it.
        min_size: The fewest proteins in a module.

    Returns:
        Complexes with `memberships`, `non_memberships`, `hesitations`, `centres` and `history`.

    Example:
        >>> import networkx as nx
        >>> found = ifc(nx.barbell_graph(4, 0), n_clusters=2, seed=1)
        >>> [sorted(module) for module in found]
        [[0, 1, 2, 3], [4, 5, 6, 7]]

    Reference:
        Lei, Wu, Tian and Zhao 2014, doi:10.1155/2014/968173, section 2.3.
    """
    check_range("max_iter", max_iter, 0, whole=True)
    check_range("seed", seed, 0, whole=True)
    modules = Modules(as_network(network), cutoff, min_size)
    centres = modules.draw_centres(n_clusters, np.random.default_rng(seed))
    history: list[float] = []
    seen = set()
    for iteration in progress(range(max_iter + 1), "IFC"):
        objective, improved = _improve(modules, centres)
        history.append(objective)
        seen.add(centres.tobytes())
        if iteration == max_iter or improved.tobytes() in seen:
            break
        centres = improved

    return modules.around(centres, history, len(history))


def _improve(modules: Modules, centres: np.ndarray) -> tuple[float, np.ndarray]:
    """The objective of the centres, and where they move next."""
    # Rows have length 1, so the sum of u * d^2 to a row x is 2 * sum(u) - 2 * (u @ rows) . x
    membership = modules.membership[centres]
    closeness = products_at(modules.members[centres], membership @ modules.rows, modules.rows)
    objective = 2 * membership.sum()
    improved, is_free = centres.copy(), modules.can_be_centre.copy()
    is_free[centres] = False
    for cluster, centre in enumerate(centres):
        row = slice(closeness.indptr[cluster], closeness.indptr[cluster + 1])
        members, values = closeness.indices[row], closeness.data[row]
        own = values[members == centre][0]
        objective -= 2 * own
        gains = (values - own).round(9) * is_free[members]
        if gains.max() > 0:
            improved[cluster] = members[gains.argmax()]
            is_free[centre], is_free[improved[cluster]] = True, False
    return max(float(objective), 0.0), improved
