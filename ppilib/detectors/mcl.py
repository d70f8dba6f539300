"""Markov clustering."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import groups, transitions
from ppilib.complexes import Complexes
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_range
from ppilib.network import AnyNetwork, Network, as_network
from ppilib.progress import progress

# Flow is counted in whole units of about 3e-8. Sums then do not depend on their order, so
# proteins in like positions stay exactly alike, and products under one unit can be skipped.
BITS = 25
ONE = 1 << BITS
# The pruning of the `mcl` program: its -P, -S, -R and -pct.
SMALLEST_SHARE, SELECTED, RECOVERED, MASS_TO_KEEP = ONE // 10_000, 1100, 1400, 0.9 * ONE
SETTLED = 1e-4
MAX_ROUNDS = 2000

# A CSR matrix as (starts, targets, shares), each row's shares in falling order of magnitude.
# Unsigned positions spare Numba a test at every access.
Flow = tuple[np.ndarray, np.ndarray, np.ndarray]


@recorded
def mcl(network: AnyNetwork, *, inflation: float = 2.0, min_size: int = 3) -> Complexes:
    """Split the network where a random walk rarely crosses (MCL).

    Each protein gets a loop as heavy as its heaviest edge, and sends out one unit of flow in
    proportion to its weights. Until nothing changes, the flow takes two steps at once
    (expansion), loses its shares under 1e-4, and has every share raised to the power
    `inflation` and rescaled. The flow ends in a few attractors. Connected attractors form a
    cluster with the proteins that flow to them. A protein that flows equally to several clusters
    joins the attractor that comes first by name, so clusters do not overlap.

    Args:
        network: A Network or networkx graph. Weights are used.
        inflation: From 1.1 to 30. Higher values give more and smaller clusters.
        min_size: The smallest cluster to report.

    Example:
        >>> bridged = Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> [sorted(cluster) for cluster in mcl(bridged)]
        [['A', 'B', 'C'], ['D', 'E', 'F']]

    Reference:
        van Dongen 2000, Graph clustering by flow simulation, PhD thesis, Utrecht.
    """
    network = as_network(network)
    check_range("inflation", inflation, 1.1, 30)
    clusters = _basins(_settle(_first_flow(network), float(inflation))) if network.proteins else []
    return Complexes.from_positions(network, clusters, min_size)


def _first_flow(network: Network) -> Flow:
    first = transitions(network.weights, loops=True).tocoo()
    shares = np.rint(ONE * first.data).astype(np.uint32)
    order = np.argsort(first.row * 2.0 * ONE - shares, kind="stable")
    starts = np.searchsorted(first.row, np.arange(len(network.proteins) + 1))
    return starts, first.col[order].astype(np.uint32), shares[order]


def _settle(flow: Flow, inflation: float) -> sparse.csr_array:
    size = len(flow[0]) - 1
    for _ in progress(iter(range(MAX_ROUNDS)), "MCL rounds"):
        chunk = 256 if len(flow[1]) > 5 * size else 8192  # Thin flow is not worth a thread.
        parts = in_chunks(partial(_next_flow, flow, inflation), size, chunk, "MCL")
        counts, targets, shares, unrest = map(np.concatenate, zip(*parts, strict=True))
        flow = np.append(0, np.cumsum(counts)), targets, shares
        if unrest.max() < SETTLED:
            return sparse.csr_array((shares / ONE, targets, flow[0]), shape=(size, size))
    raise InputError(f"MCL did not settle in {MAX_ROUNDS} rounds. Use a higher inflation.")


def _basins(flow: sparse.csr_array) -> list[np.ndarray]:
    """Group the proteins by the system of attractors that they flow to."""
    flow.data[flow.data < SETTLED] = 0
    flow.eliminate_zeros()
    flow.sort_indices()
    _, system = connected_components(flow, connection="strong")
    # At rest a row's shares are equal, so its first target is as good as any.
    home = system[flow.indices[flow.indptr[:-1]]]
    return groups(np.arange(len(home)), home)


@kernel
def _next_flow(flow: Flow, inflation: float, first: int, stop: int) -> tuple[np.ndarray, ...]:
    """One round for some rows: their lengths, targets, shares and distance from rest."""
    size = len(flow[0]) - 1
    sums, values = np.zeros(size, np.uint32), np.zeros(size + 1, np.uint32)
    reached, powers = np.zeros(size + 1, np.uint32), np.zeros(RECOVERED)
    counts, unrest = np.zeros(stop - first, np.int64), np.zeros(stop - first)
    room = (stop - first) * min(size, RECOVERED)
    targets, shares = np.empty(room, np.uint32), np.empty(room, np.uint32)
    end = 0
    for row in range(first, stop):
        count = _expand(flow, row, sums, reached, values)
        count = _prune(reached, values[:count])
        unrest[row - first] = _inflate(values[:count], inflation, powers)
        counts[row - first] = _store(reached, values[:count], targets[end:], shares[end:])
        end += counts[row - first]
    return counts, targets[:end], shares[:end], unrest


@kernel
def _expand(flow: Flow, row: int, sums: np.ndarray, reached: np.ndarray, values: np.ndarray) -> int:
    """Write one row of the squared flow to `reached` and `values`, and give its length."""
    starts, targets, shares = flow
    work = 0
    for edge in range(starts[row], starts[row + 1]):
        via, share = targets[edge], shares[edge]
        least = ONE >> _magnitude(share)  # Anything smaller gives less than a unit.
        work += starts[via + 1] - starts[via]
        for onward in range(np.uint64(starts[via]), np.uint64(starts[via + 1])):
            if shares[onward] < least:
                break
            sums[targets[onward]] += (share * shares[onward] + np.uint64(ONE // 2)) >> BITS
    # Collect and clear the sums: all of them, or along the same paths if those are few.
    if 8 * work > len(sums):
        for target in range(len(sums)):
            reached[target], values[target], sums[target] = target, sums[target], 0
        return len(sums)
    count = 0
    for edge in range(starts[row], starts[row + 1]):
        for onward in range(starts[targets[edge]], starts[targets[edge] + 1]):
            reached[count], values[count] = targets[onward], sums[targets[onward]]
            count += sums[targets[onward]] > 0
            sums[targets[onward]] = 0
    return count


@kernel
def _prune(reached: np.ndarray, values: np.ndarray) -> int:
    """Move the shares to keep to the front: fewer if they are many, more if too much would go."""
    cutoff, ties = SMALLEST_SHARE, 0
    count, mass = _above(values, cutoff)
    if count > SELECTED and (count >= RECOVERED or mass >= MASS_TO_KEEP):
        cutoff, ties, mass = _largest(values, SELECTED)
    if mass < MASS_TO_KEEP:
        cutoff, ties, mass = _largest(values, RECOVERED)
    kept = 0
    # Few shares stay, so they are found 32 at a time, as the bits of a mask.
    for start in range(0, len(values), 32):
        mask = np.uint32(0)
        for i in range(np.uint64(min(32, len(values) - start))):
            mask = np.uint32(mask | (np.uint32(values[np.uint64(start) + i] >= cutoff) << i))
        left = np.int64(mask)
        while left:
            at = start + _magnitude(left & -left) - 1
            left &= left - 1
            ties -= values[at] == cutoff
            if values[at] > cutoff or ties >= 0:
                reached[kept], values[kept] = reached[at], values[at]
                kept += 1
    return kept


@kernel
def _largest(values: np.ndarray, wanted: int) -> tuple[int, int, int]:
    """The `wanted` largest values as a cutoff, how many of them equal it, and their sum."""
    low, high = 1, ONE // wanted + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _above(values, middle)[0] > wanted else (low, middle)
    count, mass = _above(values, low)
    return low, wanted - count, mass + (wanted - count) * low


@kernel
def _above(values: np.ndarray, cutoff: int) -> tuple[int, int]:
    count, mass = np.uint32(0), np.uint32(0)
    for i in range(len(values)):
        is_above = values[i] > np.uint32(cutoff)
        count = np.uint32(count + np.uint32(is_above))
        mass = np.uint32(mass + (values[i] if is_above else np.uint32(0)))
    return np.int64(count), np.int64(mass)  # type: ignore[return-value]


@kernel
def _inflate(values: np.ndarray, inflation: float, powers: np.ndarray) -> float:
    """Inflate a row in place. Give how uneven it was: 0 if all its shares were equal."""
    largest = total = squares = inflated = 0.0
    for i in range(len(values)):
        value = float(values[i])
        powers[i] = value * value if inflation == 2 else value**inflation
        largest = max(largest, value)
        total, squares, inflated = total + value, squares + value * value, inflated + powers[i]
    for i in range(len(values)):
        values[i] = powers[i] * (ONE / inflated) + 0.5
    return (largest / total - squares / total**2) * len(values)


@kernel
def _store(reached: np.ndarray, values: np.ndarray, targets: np.ndarray, shares: np.ndarray) -> int:
    """Copy a row by falling magnitude, and give its length without the zeros at its end."""
    place = np.zeros(BITS + 3, np.int64)
    for value in values:
        place[BITS + 2 - _magnitude(value)] += 1
    for i in range(BITS + 2):
        place[i + 1] += place[i]
    for i in range(len(values)):
        group = BITS + 1 - _magnitude(values[i])
        targets[place[group]], shares[place[group]] = reached[i], values[i]
        place[group] += 1
    return place[BITS]


@kernel
def _magnitude(value: int) -> int:
    """The number of binary digits, read from the exponent of a float."""
    return max(0, (np.float64(value).view(np.int64) >> 52) - 1022)  # type: ignore[return-value]
