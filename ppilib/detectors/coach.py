"""Cores and their attachments."""

from functools import partial

import numpy as np

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, incidence, rows, sizes
from ppilib._numerics.subgraphs import neighbourhood, subgraph, upward
from ppilib.complexes import Complexes
from ppilib.detectors.overlaps import survivors
from ppilib.detectors.recording import recorded
from ppilib.errors import check_range
from ppilib.network import AnyNetwork, as_network


@recorded
def coach(
    network: AnyNetwork,
    *,
    min_density: float = 0.7,
    max_overlap: float = 0.225,
    closeness: float = 0.5,
    min_size: int = 3,
) -> Complexes:
    """Find dense cores in each neighbourhood, and attach the proteins close to them (COACH).

    Of a protein and those neighbours that interact with another neighbour, keep the ones of at
    least mean degree. If they are dense, they are a core. If not, set those of at least mean
    degree aside, treat each component of the rest likewise, give each result the proteins set
    aside, and trim and regrow it to `min_density`. Proteins are taken in order of name, which
    also breaks ties. Of two overlapping cores the one with the larger density x size stays, on a
    tie the later. Each core then gains the outsiders that interact with enough of it.

    Args:
        network: A Network or networkx graph. Weights are ignored.
        min_density: The least share of a core's pairs that interact.
        max_overlap: Cores A and B compete if |A & B|² / (|A| |B|) is at least this.
        closeness: An attachment interacts with more than this share of the core.
        min_size: The smallest cluster to report.

    Returns:
        The clusters, largest first. They may overlap.

    Example:
        >>> from ppilib import Network
        >>> diamond_with_tail = Network.from_pairs(list("AABBCD"), list("BCCDDE"))
        >>> [sorted(cluster) for cluster in coach(diamond_with_tail)]
        [['A', 'B', 'C', 'D']]

    Reference:
        Wu, Li, Kwoh and Ng 2009, BMC Bioinformatics 10:169.
    """
    network = as_network(network)
    check_range("min_density", min_density, 0, 1)
    check_range("max_overlap", max_overlap, 0, 1)
    check_range("closeness", closeness, 0, 1)
    size = len(network.proteins)
    search = partial(
        _cores, adjacency(network.weights), upward(network.weights), float(min_density)
    )
    found = [pair for part in in_chunks(search, size, 128, "COACH") for pair in part]
    candidates = incidence([core for core, _ in found], size)
    scores = np.array([score for _, score in found], float)
    cores = survivors(candidates, scores, max_overlap, of_smaller=False)
    near = cores @ network.weights.astype(bool)
    near.data = near.data / np.repeat(sizes(cores), sizes(near)) > closeness
    return Complexes.from_positions(network, rows(cores + near), min_size)


@kernel
def _cores(
    graph: Graph, up: Graph, min_density: float, first: int, stop: int
) -> list[tuple[np.ndarray, float]]:
    """The candidate cores around some proteins, each with its density x size."""
    place, found = np.zeros(len(graph[0]), np.int64), []
    for protein in range(first, stop):
        members = _well_connected(up, neighbourhood(graph, protein), place)
        if len(members) < 2:
            continue
        local = subgraph(up, members, place)
        for inside in _dense_pieces(local, min_density):
            size, edges = _trim_and_regrow(local, inside, min_density)
            found.append((members[inside], 2 * edges / (size - 1)))
    return found


@kernel
def _well_connected(up: Graph, members: np.ndarray, place: np.ndarray) -> np.ndarray:
    """The members of a neighbourhood with at least mean degree, its leaves not counted."""
    starts = subgraph(up, members, place)[0]
    leaves = count = 0
    for i in range(len(members)):
        leaves += starts[i + 1] - starts[i] < 2
    degree_sum = starts[-1] - 2 * leaves  # A leaf's edge counts at neither end.
    for i in range(len(members)):
        degree = starts[i + 1] - starts[i]
        if degree > 1 and degree * (len(members) - leaves) >= degree_sum:
            members[count] = members[i]
            count += 1
    return members[:count]


@kernel
def _dense_pieces(graph: Graph, min_density: float) -> list[np.ndarray]:
    """Take the graph apart into dense pieces. Give each as a mask, with what was set aside."""
    starts, targets = graph
    size = len(starts) - 1
    in_piece, degree = np.zeros(size, np.bool_), np.zeros(size, np.int64)
    tasks, results = [(np.arange(size), np.zeros(size, np.bool_))], []
    while tasks:
        piece, set_aside = tasks.pop()
        chosen, degree_sum = set_aside.copy(), 0
        for i in piece:
            in_piece[i] = True
        for i in piece:
            degree[i] = 0
            for j in targets[starts[i] : starts[i + 1]]:
                degree[i] += in_piece[j]
            degree_sum += degree[i]
        is_dense = _is_dense(degree_sum // 2, len(piece), min_density)
        for i in piece:
            if is_dense or degree[i] * len(piece) >= degree_sum:
                chosen[i], in_piece[i] = True, False
        if is_dense:
            results.append(chosen)
        else:
            components = _take_components(graph, in_piece)
            while components:  # The last task is done first.
                tasks.append((components.pop(), chosen))
    return results


@kernel
def _take_components(graph: Graph, remaining: np.ndarray) -> list[np.ndarray]:
    """The connected components among the proteins of a mask, which is left empty."""
    starts, targets = graph
    queue, components = np.zeros(len(remaining), np.int64), []
    done = queued = 0
    for root in range(len(remaining)):
        if not remaining[root]:
            continue
        begin, queue[queued], remaining[root] = queued, root, False
        queued += 1
        while done < queued:
            for j in targets[starts[queue[done]] : starts[queue[done] + 1]]:
                if remaining[j]:
                    queue[queued], remaining[j] = j, False
                    queued += 1
            done += 1
        components.append(queue[begin:queued])
    return components


@kernel
def _trim_and_regrow(graph: Graph, inside: np.ndarray, min_density: float) -> tuple[int, int]:
    """Drop the least connected until dense, then add the most connected while it stays so.

    Changes `inside`, and gives the numbers of members and of their edges.
    """
    links, size, edges = np.zeros(len(inside), np.int64), 0, 0
    for i in range(len(inside)):
        if inside[i]:
            size, edges = size + 1, edges + _add_links(graph, links, i, 1)
    while not _is_dense(edges, size, min_density):
        weakest = -1
        for i in range(len(inside)):
            if inside[i] and (weakest < 0 or links[i] < links[weakest]):
                weakest = i
        inside[weakest] = False
        size, edges = size - 1, edges - _add_links(graph, links, weakest, -1)
    while size < len(inside):
        strongest = -1
        for i in range(len(inside)):
            if not inside[i] and (strongest < 0 or links[i] > links[strongest]):
                strongest = i
        if not _is_dense(edges + links[strongest], size + 1, min_density):
            break
        inside[strongest] = True
        size, edges = size + 1, edges + _add_links(graph, links, strongest, 1)
    return size, edges


@kernel
def _add_links(graph: Graph, links: np.ndarray, protein: int, change: int) -> int:
    """Count a protein as a member for its neighbours, or no longer. Give its own links."""
    starts, targets = graph
    for other in targets[starts[protein] : starts[protein + 1]]:
        links[other] += change
    return links[protein]


@kernel
def _is_dense(edges: int, size: int, min_density: float) -> bool:
    return size < 2 or 2 * edges / (size * (size - 1)) >= min_density
