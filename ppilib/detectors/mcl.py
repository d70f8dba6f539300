"""Markov clustering."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Rows, arrays, groups, transitions
from ppilib.complexes import Complexes
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_range
from ppilib.network import AnyNetwork, Network, as_network
from ppilib.progress import progress

# Flow is counted in whole units of about 3e-8. Sums then do not depend on their order, so
# proteins in like positions stay exactly alike, and products under one unit can be skipped.
DIGITS = 25
ONE = 2**DIGITS
# The pruning of the `mcl` program: its -P, -S, -R and -pct.
SMALLEST_SHARE, SELECTED, RECOVERED, MASS_TO_KEEP = ONE // 10_000, 1100, 1400, 0.9 * ONE
SETTLED = 1e-4  # The unevenness of the rows at which the `mcl` program stops, too.
MAX_ROUNDS = 2000  # A guard against flow that never settles. The default takes about 20.
SCAN_SPEED = 8  # Scanning this many sums takes as long as retracing one step of the flow.


class Flow(NamedTuple):
    """A CSR matrix of the share of its flow that each protein sends to each target.

    In a row, shares with more binary digits come first. `at_least[row, d]` counts those with at
    least d. The arrays are unsigned, which spares Numba a test at every access.
    """

    starts: np.ndarray
    targets: np.ndarray
    shares: np.ndarray
    at_least: np.ndarray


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

    Returns:
        The clusters, largest first.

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
    starts, targets, shares = arrays(transitions(network.weights, loops=True))
    units = np.rint(ONE * shares).astype(np.uint32)
    narrowest = np.uint16 if len(starts) <= 2**16 else np.uint32  # Less to fetch at each step.
    return _joined([_first_rows(starts, targets.astype(narrowest), units)])


def _joined(parts: Sequence[Rows]) -> Flow:
    targets, shares, at_least = map(np.concatenate, zip(*parts, strict=True))
    starts = np.append(np.uint64(0), np.cumsum(at_least[:, 0], dtype=np.uint64))
    return Flow(starts, targets, shares, at_least)


def _settle(flow: Flow, inflation: float) -> sparse.csr_array:
    size = len(flow.at_least)
    for _ in progress(iter(range(MAX_ROUNDS)), "MCL rounds"):
        is_thin = len(flow.targets) <= 5 * size  # Then it is hardly worth a thread.
        chunk = 8192 if is_thin else max(64, size // 64)
        parts = in_chunks(partial(_next_rows, flow, inflation), size, chunk, "MCL")
        flow = _joined([rows for rows, _ in parts])
        if max(unevenness for _, unevenness in parts) < SETTLED:
            return sparse.csr_array((flow.shares / ONE, flow.targets, flow.starts), (size, size))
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
def _first_rows(starts: np.ndarray, targets: np.ndarray, shares: np.ndarray) -> Rows:
    new_targets, new_shares = np.empty_like(targets), np.empty_like(shares)
    at_least, end = np.zeros((len(starts) - 1, DIGITS + 2), np.uint32), 0
    for row in range(len(at_least)):
        own = slice(starts[row], starts[row + 1])
        end += _store(targets[own], shares[own], new_targets[end:], new_shares[end:], at_least[row])
    return new_targets[:end], new_shares[:end], at_least


@kernel
def _next_rows(flow: Flow, inflation: float, first: int, stop: int) -> tuple[Rows, float]:
    """One round for some rows, and how uneven the most uneven of them still is."""
    size, kind = len(flow.at_least), flow.targets.dtype
    everyone, sums = np.arange(size, dtype=kind), np.zeros(size, np.uint32)
    reached, values = np.empty(size + 1, kind), np.empty(size + 1, np.uint32)
    room, spans = (stop - first) * min(size, RECOVERED), np.empty((size, 2), np.uint64)
    targets, shares = np.empty(room, kind), np.empty(room, np.uint32)
    at_least, powers = np.zeros((stop - first, DIGITS + 2), np.uint32), np.empty(RECOVERED)
    end, unevenness = 0, 0.0
    for row in range(first, stop):
        onward = _onward(flow, row, spans)
        if SCAN_SPEED * _expand(flow, row, onward, sums) > size:
            count = _prune(everyone, sums, reached, values)
            sums[:] = 0
        else:
            count = _collect(flow.targets, onward, sums, reached, values)
            count = _prune(reached[:count], values[:count], reached, values)
        unevenness = max(unevenness, _inflate(values[:count], inflation, powers))
        end += _store(reached, values[:count], targets[end:], shares[end:], at_least[row - first])
    return (targets[:end], shares[:end], at_least), unevenness


@kernel
def _onward(flow: Flow, row: int, spans: np.ndarray) -> np.ndarray:
    """For each edge of a row, the span of the shares that pass on at least half a unit of it."""
    first, count = flow.starts[row], flow.at_least[row, 0]
    for i in range(count):
        via, digits = flow.targets[first + i], _digits(flow.shares[first + i])
        spans[i, 0] = flow.starts[via]
        spans[i, 1] = flow.starts[via] + flow.at_least[via, DIGITS + 1 - digits]
    return spans[:count]


@kernel
def _expand(flow: Flow, row: int, onward: np.ndarray, sums: np.ndarray) -> int:
    """Add one row of the squared flow to `sums`, and count the steps that this takes."""
    starts, targets, shares, _ = flow
    own, half, steps = shares[starts[row] :], np.uint64(ONE // 2), 0
    for i in range(len(onward)):
        share, start, stop = own[i], onward[i, 0], onward[i, 1]
        for step in range(start, stop):
            sums[targets[step]] += (share * shares[step] + half) // np.uint64(ONE)
        steps += int(np.int64(stop - start))
    return steps


@kernel
def _collect(
    targets: np.ndarray,
    onward: np.ndarray,
    sums: np.ndarray,
    reached: np.ndarray,
    values: np.ndarray,
) -> int:
    """Retrace `_expand`, move its sums to `reached` and `values`, and count them."""
    count = 0
    for i in range(len(onward)):
        for step in range(onward[i, 0], onward[i, 1]):
            target = targets[step]
            reached[count], values[count] = target, sums[target]
            count += sums[target] > 0
            sums[target] = 0
    return count


@kernel
def _prune(targets: np.ndarray, sums: np.ndarray, kept: np.ndarray, values: np.ndarray) -> int:
    """Copy the sums to keep: fewer if they are many, more if too much flow would be lost."""
    cutoff, ties = SMALLEST_SHARE, 0
    count, mass = _above(sums, cutoff)
    if count > SELECTED and (count >= RECOVERED or mass >= MASS_TO_KEEP):
        cutoff, ties, mass = _largest(sums, SELECTED)
    if mass < MASS_TO_KEEP:
        cutoff, ties, mass = _largest(sums, RECOVERED)
    count = 0
    for i in range(len(sums)):
        if sums[i] >= cutoff:
            ties -= sums[i] == cutoff
            if sums[i] > cutoff or ties >= 0:
                kept[count], values[count] = targets[i], sums[i]
                count += 1
    return count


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
    """How many values exceed the cutoff, and their sum. 32-bit sums let eight go at once."""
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
def _store(
    reached: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    shares: np.ndarray,
    at_least: np.ndarray,
) -> int:
    """Copy a row without its zeros, as `Flow` orders and counts it, and give its length."""
    # at_least[d] starts as the number of values with more than d digits, which is where those
    # with d digits go. Placing them raises it to the number with at least d.
    for value in values:
        if value:
            at_least[_digits(value) - 1] += 1
    for digits in range(DIGITS, -1, -1):
        at_least[digits] += at_least[digits + 1]
    for i in range(len(values)):
        if values[i]:
            place = at_least[_digits(values[i])]
            targets[place], shares[place] = reached[i], values[i]
            at_least[_digits(values[i])] = place + 1
    return at_least[0]


@kernel
def _digits(value: int) -> int:
    """The number of binary digits of a positive number: the exponent that a float stores for it."""
    return (np.float64(value).view(np.int64) >> 52) - 1022  # type: ignore[return-value]
