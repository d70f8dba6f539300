"""Clustering with overlapping neighbourhood expansion."""

import numpy as np

from ppilib._numerics.kernels import in_turn, kernel
from ppilib._numerics.sparse import adjacency, incidence
from ppilib._numerics.subgraphs import upward
from ppilib.complexes import Complexes
from ppilib.detectors.overlaps import merged
from ppilib.detectors.recording import recorded
from ppilib.errors import check_range
from ppilib.network import AnyNetwork, Network, as_network

TOLERANCE = 1e-12  # Cohesiveness closer than this is a tie, so rounding cannot cause a cycle.
UNSEEN, OUTSIDE, INSIDE = 0, 1, 2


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
        min_density: The least w_in per pair of members. By default 0.3 in a weighted network,
            else 0.5, or 0.6 where transitivity is under 0.1.
        penalty: The weight of unseen interactions assumed per member. Higher values favour
            larger clusters.
        max_overlap: Clusters A and B merge if |A & B|² / (|A| |B|) is at least this.
        min_size: The smallest cluster to keep, before merging.

    Example:
        >>> bridged = Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> [sorted(cluster) for cluster in clusterone(bridged, penalty=0)]
        [['A', 'B', 'C'], ['D', 'E', 'F']]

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
    starts, targets = adjacency(network.weights)
    graph = starts, targets, network.weights.data.copy(), network.weights.sum(axis=1)
    used = np.zeros(len(network.proteins), bool)
    grown = []
    for seeds in in_turn(np.argsort(-np.diff(starts), kind="stable"), 256, "ClusterONE"):
        grown += _grow_all(graph, seeds, used, float(min_density), float(penalty), int(min_size))
    clusters = merged(incidence(grown, len(used)), max_overlap)
    return Complexes.from_positions(
        network, clusters, min_size, parameters={"min_density": min_density}
    )


def _default_density(network: Network) -> float:
    if network.is_weighted:
        return 0.3
    degrees = np.diff(network.weights.indptr).astype(float)
    paths = (degrees * (degrees - 1) / 2).sum()
    return 0.6 if 3 * _count_triangles(*upward(network.weights)) < 0.1 * paths else 0.5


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
    graph: tuple[np.ndarray, ...],
    seeds: np.ndarray,
    used: np.ndarray,
    min_density: float,
    penalty: float,
    min_size: int,
) -> list[np.ndarray]:
    """Grow each unused seed, and mark the members of the clusters that are kept as used."""
    starts, targets, weights, strength = graph
    state, seen = np.zeros(len(used), np.int64), np.zeros(len(used), np.int64)
    movers = np.zeros(len(used), np.int64)
    link = np.zeros(len(used))  # Each protein's weight towards the cluster.
    found = []
    for seed in seeds:
        if used[seed]:
            continue
        seen[0], movers[0], state[seed] = seed, seed, OUTSIDE
        n_seen, n_movers, size, inner, total = 1, 1, 0, 0.0, 0.0
        for _ in range(10 * len(used)):  # Only rounding of extreme weights could get this far.
            for mover in movers[:n_movers]:
                sign = 1 if state[mover] == OUTSIDE else -1
                state[mover] += sign
                size += sign
                inner += sign * link[mover]
                total += sign * (strength[mover] - link[mover] + penalty)
                for edge in range(starts[mover], starts[mover + 1]):
                    other = targets[edge]
                    link[other] += sign * weights[edge]
                    if state[other] == UNSEEN:
                        state[other], seen[n_seen] = OUTSIDE, other
                        n_seen += 1
            least_link = min_density * size * (size + 1) / 2 - inner if size >= 4 else 0.0
            n_movers = _best_move(
                graph, seen[:n_seen], state, link, inner, total, penalty, least_link, movers
            )
            if n_movers == 0:
                break
        members, count = np.zeros(size, np.int64), 0
        for protein in seen[:n_seen]:
            if state[protein] == INSIDE:
                members[count] = protein
                count += 1
            state[protein], link[protein] = UNSEEN, 0.0
        if size >= min_size and inner >= min_density * size * (size - 1) / 2 - TOLERANCE:
            found.append(members)
            for protein in members:
                used[protein] = True
    return found


@kernel
def _best_move(
    graph: tuple[np.ndarray, ...],
    seen: np.ndarray,
    state: np.ndarray,
    link: np.ndarray,
    inner: float,
    total: float,
    penalty: float,
    least_link: float,
    movers: np.ndarray,
) -> int:
    """Write the proteins to move to `movers` and count them. Cohesiveness is `inner / total`."""
    strength = graph[3]
    floor = best = inner / total + 2 * TOLERANCE
    count, removing = 0, False
    for protein in seen:
        inside = state[protein] == INSIDE
        if not inside and link[protein] < least_link - TOLERANCE:
            continue
        sign = -1 if inside else 1
        rest = total + sign * (strength[protein] - link[protein] + penalty)
        quality = (inner + sign * link[protein]) / rest
        if not quality >= max(floor, best - TOLERANCE):
            continue
        if inside and not _can_leave(graph, seen, state, protein):
            continue
        if quality > best + TOLERANCE or (inside and not removing):
            best, count, removing = quality, 0, inside
        if inside == removing:
            movers[count] = protein
            count += 1
    return count


@kernel
def _can_leave(
    graph: tuple[np.ndarray, ...], seen: np.ndarray, state: np.ndarray, leaver: int
) -> bool:
    """Whether other members remain, and are connected without `leaver`."""
    starts, targets = graph[0], graph[1]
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
