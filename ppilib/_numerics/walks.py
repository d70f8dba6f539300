"""Random walks with restart: the share of its time that a walker from A spends at B.

A small graph is walked whole, from many nodes at once. That takes time with the square of its
size, so in a large graph each walk is followed only as far as it is likely to go.
"""

import math

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Rows, arrays, transitions

PRECISION = 1e-6  # The share of the walks over a whole graph that are cut short.
LARGE = 300_000  # From this many nodes + 2 x edges, walking the whole graph takes several seconds.
LEAST_FLOW = 3e-6  # In a large graph, walkers leave a node only if this many take each edge.
WALKERS = 128  # This many walk a whole graph together. Fewer take longer per walker.
TIE = 1e-5  # Shares of time this close, relatively, are equal.


def most_visited(weights: sparse.csr_array, restart: float, count: int) -> sparse.csr_array:
    """For each node, its walker's `count` largest shares of time, less those tied with the next."""
    size, moves = weights.shape[0], (1 - restart) * transitions(weights, loops=False)
    leaving, arriving = arrays(moves), arrays(moves.T.tocsr())
    steps = math.ceil(math.log(PRECISION, 1 - restart))

    def whole(first: int, stop: int) -> sparse.csr_array:
        visits = _walk_whole(arriving, restart, steps, first, stop).T[: stop - first].copy()
        next_best = np.partition(visits, -count - 1)[:, [-count - 1]] if size > count else 0
        kept = np.flatnonzero(visits > (1 + TIE) * next_best)
        return sparse.csr_array((visits.take(kept), np.divmod(kept, size)), visits.shape)

    def nearby(first: int, stop: int) -> sparse.csr_array:
        starts, nodes, visits = _walk_nearby(leaving, arriving, restart, count, first, stop)
        return sparse.csr_array((visits, nodes, starts), shape=(stop - first, size))

    walk, chunk = (whole, WALKERS) if size + weights.nnz < LARGE else (nearby, 512)
    return sparse.vstack(in_chunks(walk, size, chunk, "Random walks"), format="csr")


@kernel
def _walk_whole(arriving: Rows, restart: float, steps: int, first: int, stop: int) -> np.ndarray:
    """The visits of several walkers, a column each, so that they advance in one instruction."""
    starts, sources, chances = arriving
    visits = np.zeros((len(starts) - 1, WALKERS), np.float32)
    before = np.zeros((len(starts) - 1, WALKERS), np.float32)
    arrived = np.full(len(visits), steps + 1)  # The first step at which walkers can leave a node.
    arrived[first:stop] = 1
    for step in range(steps + 1):
        visits, before = before, visits
        for node in range(len(visits)):
            for walker in range(WALKERS):
                visits[node, walker] = 0
            if first <= node < stop:
                visits[node, node - first] = restart
            for edge in range(starts[node], starts[node + 1]):
                source, chance = sources[edge], np.float32(chances[edge])
                if arrived[source] <= step:  # Until then its row is all zeros.
                    arrived[node] = min(arrived[node], step + 1)
                    for walker in range(WALKERS):
                        visits[node, walker] += chance * before[source, walker]
    return visits


@kernel
def _walk_nearby(
    leaving: Rows, arriving: Rows, restart: float, count: int, first: int, stop: int
) -> Rows:
    """`most_visited` for some nodes, from the part of the graph that `_spread` reaches."""
    starts, sources, chances = arriving
    passed, waiting = np.zeros(len(starts)), np.zeros(len(starts))
    seen, ends = np.zeros(len(starts), np.uint32), np.zeros(stop - first + 1, np.int32)
    nodes, visits = np.empty(count * len(ends), np.int32), np.empty(count * len(ends), np.float32)
    end, staying = 0, (1 + restart) / 2  # Between a single visit, and never leaving again.
    for home in range(first, stop):
        reached = seen[: _spread(leaving, home, passed, waiting, seen)]
        times = np.empty(len(reached))
        for i, node in enumerate(reached):
            times[i] = restart * (passed[node] + waiting[node])
            # Where many have passed, add the walkers that will still arrive from next door.
            if passed[node] > LEAST_FLOW * (starts[node + 1] - starts[node]):
                for edge in range(starts[node], starts[node + 1]):
                    times[i] += staying * waiting[sources[edge]] * chances[edge]
        too_many = len(times) - count
        cutoff = np.partition(times, too_many - 1)[too_many - 1] if too_many > 0 else 0.0
        for i, node in enumerate(reached):
            if times[i] > (1 + TIE) * cutoff:
                nodes[end], visits[end] = node, times[i]
                end += 1
            passed[node] = waiting[node] = 0
        ends[home - first + 1] = end
    return ends, nodes[:end], visits[:end]


@kernel
def _spread(
    leaving: Rows, home: int, passed: np.ndarray, waiting: np.ndarray, seen: np.ndarray
) -> int:
    """Move the walkers from `home` on in rounds, until too few are left waiting at every node.

    Writes the nodes that they reach to `seen`, and counts them. All nodes move at the same time,
    so that nodes in like positions stay alike.
    """
    starts, targets, chances = leaving
    seen[0], n_seen, passed[home] = home, 1, 1.0
    moving = [(seen[0], 1.0)]
    while moving:
        for node, walkers in moving:
            for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                target = seen[n_seen] = np.uint32(targets[edge])
                arrivals = walkers * chances[edge]
                n_seen += (waiting[target] + passed[target] == 0) & (arrivals > 0)
                waiting[target] += arrivals
        moving.clear()
        for node in seen[:n_seen]:
            if waiting[node] > LEAST_FLOW * (starts[node + 1] - starts[node]):
                moving.append((node, waiting[node]))
                passed[node] += waiting[node]
                waiting[node] = 0
    return n_seen
