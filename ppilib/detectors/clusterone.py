"""Clustering with overlapping neighbourhood expansion."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.sparse import arrays, incidence, sizes
from ppilib._numerics.subgraphs import upward
from ppilib.complexes import Complexes
from ppilib.detectors.descriptions import with_cohesiveness
from ppilib.detectors.overlaps import merged
from ppilib.detectors.recording import recorded
from ppilib.errors import check_range
from ppilib.network import AnyNetwork, Network, as_network

TOLERANCE = 1e-12  # Cohesiveness closer than this is a tie, so rounding cannot cause a cycle.
FREE_SIZE = 4  # As in the original, a cluster grows to this size whatever its density.
HUB_DEGREE = 1_000  # Of a member with more partners, only the strongest are looked at.
UNSEEN, OUTSIDE, INSIDE = 0, 1, 2


class _Graph(NamedTuple):
    starts: np.ndarray  # With `targets` and `weights`, a CSR matrix.
    targets: np.ndarray
    weights: np.ndarray
    strength: np.ndarray  # Each protein's total weight.
    is_hub: np.ndarray
    by_weight: np.ndarray  # The edges' positions; a hub's by falling weight.


class _Cluster(NamedTuple):
    """A growing cluster, and the proteins that have been seen around it."""

    state: np.ndarray
    link: np.ndarray  # The weight between each seen protein and the members.
    seen: np.ndarray  # The seen proteins, up to `n_seen[0]`.
    n_seen: np.ndarray
    hubs: list[int]  # The members that are hubs.


@recorded
def clusterone(
    network: AnyNetwork,
    *,
    min_density: float | None = None,
    penalty: float = 2.0,
    max_overlap: float = 0.8,
    min_size: int = 3,
) -> Complexes:
    """Grow overlapping clusters that hold much weight and leak little (ClusterONE).

    The cohesiveness of a set V is w_in / (w_in + w_out + penalty * |V|), where w_in is the
    weight within V and w_out the weight that leaves it. Seeds are the proteins in no cluster
    yet, by falling degree and then by name. Each step makes the addition or removal that raises
    cohesiveness most. Tied proteins move together, a removal wins a tie, and a protein that
    holds the cluster together stays. Clusters that are large and dense enough are kept, and
    those that overlap strongly are merged.

    Args:
        network: A Network or networkx graph. Weights are used; the defaults suit weights up to 1.
        min_density: The least w_in per pair of members. By default 0.3 if the weights differ,
            else 0.5, or 0.6 where transitivity is under 0.1.
        penalty: The weight of unseen interactions assumed per member. Higher values favour
            larger clusters.
        max_overlap: Clusters A and B merge if |A & B|² / (|A| |B|) is at least this.
        min_size: The smallest cluster to keep, before merging.

    Returns:
        The clusters, largest first. They may overlap. As in the original, each has a `density`,
        its cohesiveness as `quality`, and a `p_value`: that of a one-sided Mann-Whitney test of
        whether its members have more weight inside it than outside.

    Example:
        >>> bridged = Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> [sorted(cluster) for cluster in clusterone(bridged, penalty=0)]
        [['A', 'B', 'C'], ['D', 'E', 'F']]
        >>> clusterone(bridged, penalty=0).summary()["quality"].tolist()
        [0.75, 0.75]

    Reference:
        Nepusz, Yu and Paccanaro 2012, Nature Methods 9:471.
    """
    network = as_network(network)
    if min_density is None:
        min_density = _default_density(network)
    check_range("min_density", min_density, 0)
    check_range("penalty", penalty, 0)
    check_range("max_overlap", max_overlap, 0, 1)
    check_range("min_size", min_size, 1, whole=True)
    graph, twins = _graph(network.weights), _first_twins(network.weights)
    used, failed = np.zeros((2, len(network.proteins)), bool)
    limits, grown = (float(min_density), float(penalty), int(min_size)), []
    for seeds in in_turn(np.argsort(-sizes(network.weights), kind="stable"), 256, "ClusterONE"):
        grown += _grow_all(graph, seeds, used, twins, failed, *limits)
    clusters = merged(incidence(grown, len(used)), max_overlap)
    chosen = {"min_density": min_density}
    found = Complexes.from_positions(network, clusters, min_size, parameters=chosen)
    return with_cohesiveness(found, network, penalty)


def _default_density(network: Network) -> float:
    weights = network.weights.data
    if (weights != weights[:1]).any():
        return 0.3
    degrees = sizes(network.weights)
    paths = (degrees * (degrees - 1) / 2).sum()
    return 0.6 if 3 * _count_triangles(*upward(network.weights)) < 0.1 * paths else 0.5


def _graph(matrix: sparse.csr_array) -> _Graph:
    starts, targets, weights = arrays(matrix)
    is_hub, by_weight = sizes(matrix) > HUB_DEGREE, np.arange(len(targets), dtype=np.int32)
    for hub in np.flatnonzero(is_hub):
        edges = slice(starts[hub], starts[hub + 1])
        by_weight[edges] = starts[hub] + np.argsort(-weights[edges], kind="stable")
    return _Graph(starts, targets, weights, matrix.sum(axis=1), is_hub, by_weight)


def _first_twins(matrix: sparse.csr_array) -> np.ndarray:
    """For each partner of a hub, the first that has the same partners at the same weights."""
    twins, first = np.arange(matrix.shape[0]), dict[bytes, int]()
    for protein in np.unique(matrix[sizes(matrix) > HUB_DEGREE].indices).tolist():
        own = slice(*matrix.indptr[protein : protein + 2])
        edges = matrix.indices[own].tobytes() + matrix.data[own].tobytes()
        twins[protein] = first.setdefault(edges, protein)
    return twins


@kernel
def _count_triangles(starts: np.ndarray, targets: np.ndarray) -> int:
    marked_by, count = np.zeros(len(starts), np.int64), 0
    for protein in range(len(starts) - 1):
        for edge in range(starts[protein], starts[protein + 1]):
            marked_by[targets[edge]] = protein + 1
        for edge in range(starts[protein], starts[protein + 1]):
            for onward in range(starts[targets[edge]], starts[targets[edge] + 1]):
                count += marked_by[targets[onward]] == protein + 1
    return count


@kernel
def _grow_all(
    graph: _Graph,
    seeds: np.ndarray,
    used: np.ndarray,
    twins: np.ndarray,
    failed: np.ndarray,
    min_density: float,
    penalty: float,
    min_size: int,
) -> list[np.ndarray]:
    """Grow each unused seed, and mark the members of the clusters that are kept as used.

    Twins grow alike, so once a seed has failed, its twins are not tried.
    """
    state = np.zeros(len(used), np.int64)
    seen, movers = np.zeros_like(state), np.zeros_like(state)
    cluster, found = _Cluster(state, np.zeros(len(used)), seen, np.zeros(1, np.int64), [0][:0]), []
    for seed in seeds:
        if used[seed] or failed[twins[seed]]:
            continue
        size, inner = _grow(graph, cluster, seed, min_density, penalty, movers)
        members, count = np.zeros(size, np.int64), 0
        for protein in seen[: cluster.n_seen[0]]:
            if state[protein] == INSIDE:
                members[count] = protein
                count += 1
            state[protein] = UNSEEN
        cluster.n_seen[0] = 0
        cluster.hubs.clear()
        if size >= min_size and inner >= min_density * size * (size - 1) / 2 - TOLERANCE:
            found.append(members)
            for protein in members:
                used[protein] = True
        else:
            failed[twins[seed]] = True
    return found


@kernel
def _grow(
    graph: _Graph,
    cluster: _Cluster,
    seed: int,
    min_density: float,
    penalty: float,
    movers: np.ndarray,
) -> tuple[int, float]:
    """Make the best move until there is none. Give the cluster's size and inner weight."""
    _see(graph, cluster, seed)
    movers[0], n_movers = seed, 1
    size, inner, total = 0, 0.0, 0.0  # Cohesiveness is inner / total.
    for _ in range(10 * len(movers)):  # Only rounding of extreme weights could get this far.
        for mover in movers[:n_movers]:
            sign = 1 if cluster.state[mover] == OUTSIDE else -1
            size += sign
            inner += sign * cluster.link[mover]
            total += sign * (graph.strength[mover] - cluster.link[mover] + penalty)
            _move(graph, cluster, mover, sign)
        least_link = min_density * size * (size + 1) / 2 - inner if size >= FREE_SIZE else 0.0
        # Look at ever more of the hubs' partners, until no unseen one could be the best move.
        depth = 2 * size
        while True:
            unseen_link = _see_strongest(graph, cluster, depth) if cluster.hubs else 0.0
            n_movers, best = _best_move(graph, cluster, inner, total, penalty, least_link, movers)
            if unseen_link == 0 or unseen_link < least_link - TOLERANCE:
                break
            if (inner + unseen_link) / (total + penalty) < best - TOLERANCE:
                break
            depth *= 4
        if n_movers == 0:
            break
    return size, inner


@kernel
def _move(graph: _Graph, cluster: _Cluster, mover: int, sign: int) -> None:
    """Let a protein join (1) or leave (-1), and update the links of those around it."""
    cluster.state[mover] += sign
    if graph.is_hub[mover]:
        for protein in cluster.seen[: cluster.n_seen[0]]:
            cluster.link[protein] += sign * _weight(graph, protein, mover)
        if sign > 0:
            cluster.hubs.append(mover)
        else:
            cluster.hubs.remove(mover)
        return
    state, link, seen, n_seen, hubs = cluster
    for edge in range(graph.starts[mover], graph.starts[mover + 1]):
        partner = graph.targets[edge]
        if state[partner] == UNSEEN and hubs:
            _see(graph, cluster, partner)
        elif state[partner] == UNSEEN:  # The same without the call, which costs more than the work.
            state[partner], link[partner], seen[n_seen[0]] = OUTSIDE, 0.0, partner
            n_seen[0] += 1
        link[partner] += sign * graph.weights[edge]


@kernel
def _see(graph: _Graph, cluster: _Cluster, protein: int) -> None:
    """Take note of an unseen protein, which of all members can be linked only to hubs."""
    cluster.state[protein], cluster.link[protein] = OUTSIDE, 0.0
    cluster.seen[cluster.n_seen[0]] = protein
    cluster.n_seen[0] += 1
    for hub in cluster.hubs:
        cluster.link[protein] += _weight(graph, protein, hub)


@kernel
def _see_strongest(graph: _Graph, cluster: _Cluster, depth: int) -> float:
    """See each hub's `depth` strongest partners. Give the most that an unseen link can be."""
    most = 0.0
    for hub in cluster.hubs:
        edges = graph.by_weight[graph.starts[hub] : graph.starts[hub + 1]]
        for edge in edges[:depth]:
            if cluster.state[graph.targets[edge]] == UNSEEN:
                _see(graph, cluster, graph.targets[edge])
        most += graph.weights[edges[depth]] if depth < len(edges) else 0.0
    return most


@kernel
def _weight(graph: _Graph, protein: int, other: int) -> float:
    """The weight of their edge, or 0, by bisection."""
    low, high = graph.starts[protein], graph.starts[protein + 1]
    while low < high:
        middle = (low + high) // 2
        if graph.targets[middle] == other:
            return graph.weights[middle]
        low, high = (middle + 1, high) if graph.targets[middle] < other else (low, middle)
    return 0.0


@kernel
def _best_move(
    graph: _Graph,
    cluster: _Cluster,
    inner: float,
    total: float,
    penalty: float,
    least_link: float,
    movers: np.ndarray,
) -> tuple[int, float]:
    """Write the seen proteins to move to `movers`. Give their number and the new cohesiveness."""
    state, link, strength = cluster.state, cluster.link, graph.strength
    floor = best = inner / total + 2 * TOLERANCE
    count, removing = 0, False
    for protein in cluster.seen[: cluster.n_seen[0]]:
        inside = state[protein] == INSIDE
        if not inside and link[protein] < least_link - TOLERANCE:
            continue
        sign = -1 if inside else 1
        rest = total + sign * (strength[protein] - link[protein] + penalty)
        quality = (inner + sign * link[protein]) / rest
        if not quality >= max(floor, best - TOLERANCE):
            continue
        if inside and not _can_leave(graph, cluster.seen[: cluster.n_seen[0]], state, protein):
            continue
        if quality > best + TOLERANCE or (inside and not removing):
            best, count, removing = quality, 0, inside
        if inside == removing:
            movers[count] = protein
            count += 1
    return count, best


@kernel
def _can_leave(graph: _Graph, seen: np.ndarray, state: np.ndarray, leaver: int) -> bool:
    """Whether other members remain, and are connected without `leaver`."""
    starts, targets = graph.starts, graph.targets
    queue, others, count = np.zeros(len(seen), np.int64), 0, 1
    for protein in seen:
        if state[protein] == INSIDE and protein != leaver:
            queue[0] = protein
            others += 1
    if others == 0:
        return False
    state[leaver] = state[queue[0]] = OUTSIDE  # For now, this marks the visited.
    for i in range(others):
        if i < count:
            for edge in range(starts[queue[i]], starts[queue[i] + 1]):
                if state[targets[edge]] == INSIDE:
                    state[targets[edge]], queue[count] = OUTSIDE, targets[edge]
                    count += 1
    for protein in queue[:count]:
        state[protein] = INSIDE
    state[leaver] = INSIDE
    return count == others
