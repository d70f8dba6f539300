"""Cores and their attachments."""

from functools import partial

import numpy as np

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, incidence, rows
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
    search = partial(_cores, adjacency(network.weights), upward(network.weights), min_density + 0.0)
    found = [pair for part in in_chunks(search, size, 128, "COACH") for pair in part]
    candidates = incidence([core for core, _ in found], size)
    scores = np.array([score for _, score in found], float)
    cores = survivors(candidates, scores, max_overlap, of_smaller=False)
    near = cores @ network.weights.astype(bool)
    near.data = near.data / np.repeat(np.diff(cores.indptr), np.diff(near.indptr)) > closeness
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
        for inside in _split(local, min_density):
            size, ends = _trim_and_regrow(local, inside, min_density)
            found.append((members[inside], ends / (size - 1)))
    return found


@kernel
def _well_connected(up: Graph, members: np.ndarray, place: np.ndarray) -> np.ndarray:
    """The members of a neighbourhood with at least mean degree, its leaves not counted."""
    starts = subgraph(up, members, place)[0]
    leaves = count = 0
    for i in range(len(members)):
        leaves += starts[i + 1] - starts[i] < 2
    for i in range(len(members)):
        degree = starts[i + 1] - starts[i]
        if degree > 1 and degree * (len(members) - leaves) >= starts[-1] - 2 * leaves:
            members[count], count = members[i], count + 1
    return members[:count]


@kernel
def _split(graph: Graph, min_density: float) -> list[np.ndarray]:
    """Take the graph apart into dense pieces. Give each as a mask, with what was set aside."""
    starts, targets = graph
    size = len(starts) - 1
    degree, owner = np.zeros(size, np.int64), np.zeros(size, np.int64)
    tasks, results, turn = [(np.arange(size), np.zeros(size, np.bool_))], [], 0
    while tasks:
        piece, aside = tasks.pop()
        chosen, turn, ends = aside.copy(), turn + 1, 0
        for i in piece:
            owner[i] = turn
        for i in piece:
            degree[i] = 0
            for j in targets[starts[i] : starts[i + 1]]:
                degree[i] += owner[j] == turn
            ends += degree[i]
        dense = _is_dense(ends, len(piece), min_density)
        for i in piece:
            if dense or degree[i] * len(piece) >= ends:
                chosen[i], owner[i] = True, 0
        if dense:
            results.append(chosen)
        queue, count, below = np.zeros(len(piece), np.int64), 0, len(tasks)
        for root in range(size if not dense else 0):
            if owner[root] == turn:
                queue[count], owner[root], begin, done, count = root, 0, count, count, count + 1
                while done < count:
                    for j in targets[starts[queue[done]] : starts[queue[done] + 1]]:
                        if owner[j] == turn:
                            queue[count], owner[j], count = j, 0, count + 1
                    done += 1
                tasks.insert(below, (queue[begin:count], chosen))  # The first is popped first.
    return results


@kernel
def _trim_and_regrow(graph: Graph, inside: np.ndarray, min_density: float) -> tuple[int, int]:
    """Drop the least connected until dense, then add the most connected while it stays so.

    Changes `inside`, and gives the number of members and twice the number of their edges.
    """
    starts, targets = graph
    links, size, ends = np.zeros(len(inside), np.int64), 0, 0
    for i in range(len(inside)):
        if inside[i]:
            size, ends = size + 1, ends + 2 * links[i]
            for j in targets[starts[i] : starts[i + 1]]:
                links[j] += 1
    while True:
        adding = _is_dense(ends, size, min_density)
        sign, mover = 1 if adding else -1, -1
        for i in range(len(inside)):
            if inside[i] != adding and (mover < 0 or sign * links[i] > sign * links[mover]):
                mover = i
        if adding and (mover < 0 or not _is_dense(ends + 2 * links[mover], size + 1, min_density)):
            return size, ends
        inside[mover], size, ends = adding, size + sign, ends + 2 * sign * links[mover]
        for j in targets[starts[mover] : starts[mover + 1]]:
            links[j] += sign


@kernel
def _is_dense(ends: int, size: int, min_density: float) -> bool:
    return size < 2 or ends / (size * (size - 1)) >= min_density
