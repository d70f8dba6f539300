"""Complex detection from co-immunoprecipitation data."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import betaln, log_ndtr

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, incidence, rows
from ppilib.complexes import Complexes
from ppilib.detectors.overlaps import best_first
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_choice, check_range
from ppilib.network import Network, as_network

TOLERANCE = 1e-7  # Gains closer than this are equal.
UNSEEN, OUTSIDE, INSIDE = 0, 1, 2
FITTING_ROUNDS = 100  # Of the chances, which come closer to the degrees with each.


class Scoring(NamedTuple):
    """A set's score in sparse parts: as if no pair were observed, plus a bonus for each that is."""

    bait_class: np.ndarray  # Proteins with equally many preys share a class,
    prey_class: np.ndarray  # as do those with equally many baits.
    absent: np.ndarray  # The weight of an unobserved pair, by bait class and prey class.
    starts: np.ndarray  # With `targets` and `bonus`, a symmetric CSR matrix without loops.
    targets: np.ndarray
    bonus: np.ndarray
    own: np.ndarray  # The weight of each protein's pair with itself.


class _Set(NamedTuple):
    """The set that is being improved, by what each protein would bring to it."""

    state: np.ndarray
    links: np.ndarray  # The number of members that it interacts with,
    bonus: np.ndarray  # and the bonuses of those pairs.
    as_bait: np.ndarray  # By class, what it would add as bait were nothing observed,
    as_prey: np.ndarray  # and as prey.


@recorded
def codec(
    network: Network,
    *,
    scheme: str = "w1",
    density: float = 0.9,
    alpha: float = 0.05,
    max_overlap: float = 0.8,
    min_size: int = 3,
) -> Complexes:
    """Find sets whose baits pull down nearly all their members (CODEC, reconstructed).

    A set scores the sum, over its (bait, member) pairs, of log(density / p) if the pair is
    observed and log((1 - density) / (1 - p)) if not. p is the pair's probability in random
    networks with the same expected degrees, at most `density`. Each prey seeds a set with its
    baits and those of their partners that raise the score. Then the one protein that gains most
    joins or leaves, on a tie the first by name. A set counts if each member interacts with
    another, and its score is significant: by a normal approximation, times the number of ways to
    choose as many baits and preys. This is our reading; no program was at hand to check it.

    Args:
        network: AP-MS data. Scores and repeated purifications are ignored.
        scheme: Each bait counts as its own prey. "w1" weighs that pair like any other, "w0" as 0.
        density: The share of pairs that a true complex is assumed to show, from 0.5 to 0.999.
        alpha: The level of significance; 1 keeps every set.
        max_overlap: Of two sets that share this much of the smaller, only the better stays.
        min_size: The smallest cluster to report.

    Returns:
        The clusters, largest first. They may overlap.

    Example:
        >>> from ppilib.datasets import toy
        >>> [sorted(cluster) for cluster in codec(toy().network, alpha=1)]
        [['A', 'B', 'C', 'D'], ['F', 'G', 'H', 'I'], ['J', 'K', 'L', 'M'], ['N', 'O', 'S']]

    Reference:
        Geva and Sharan 2011, Bioinformatics 27:111.
    """
    network = as_network(network)
    check_choice("scheme", scheme, ("w0", "w1"))
    check_range("density", density, 0.5, 0.999)
    check_range("alpha", alpha, 1e-300, 1)
    check_range("max_overlap", max_overlap, 0, 1)
    check_range("min_size", min_size, 1, whole=True)
    pulls = _pull_downs(network)
    scoring, moments = _scoring(pulls, density, self_weight=float(scheme == "w1"))
    search = partial(_search, scoring, adjacency(pulls.T.tocsr()))
    found = [pair for part in in_chunks(search, pulls.shape[0], 128, "CODEC") for pair in part]
    found = [(members, score) for members, score in found if len(members) >= min_size]
    sets = incidence([members for members, _ in found], pulls.shape[0])
    scores = np.array([score for _, score in found], float)
    log_p = _log_p(sets, scores, scoring, moments, pulls)
    significant = np.flatnonzero(log_p <= np.log(alpha))
    accepted = best_first(sets[significant], scores[significant], max_overlap)
    return Complexes.from_positions(network, rows(accepted), min_size)


def _pull_downs(network: Network) -> sparse.csr_array:
    """Which protein (row) pulls down which (column), each bait itself included."""
    records, size = network.purifications, len(network.proteins)
    if records is None or records.empty:
        raise InputError(
            "CODEC needs AP-MS data, and this network has no baits. Read a table with bait and "
            "prey columns, or pass kind='AP-MS' to read_network, or use clusterone."
        )
    records = records[records["score"] > 0]
    baits, preys = (records[role].cat.codes.to_numpy(np.int64) for role in ("bait", "prey"))
    pairs = np.append(baits, baits), np.append(preys, baits)
    return sparse.csr_array((np.ones(len(pairs[0]), bool), pairs), shape=(size, size))


def _chances(pulls: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The proteins' classes as bait and as prey, and the chance of a pair by class.

    The chance is xy / (1 + xy), with an x per bait and a y per prey that give each its degree on
    average: the most random of all models that do (Park and Newman 2004).
    """
    baits, preys = np.unique_all(pulls.sum(axis=1)), np.unique_all(pulls.sum(axis=0))
    x, y = np.ones(len(baits.values)), np.full(len(preys.values), 1 / pulls.shape[0])
    for _ in range(FITTING_ROUNDS if pulls.nnz else 0):
        x = baits.values / (preys.counts * y / (1 + np.outer(x, y))).sum(axis=1)
        y = preys.values / (baits.counts * x / (1 + np.outer(y, x))).sum(axis=1)
    odds = np.outer(x * (baits.values > 0), y)
    return baits.inverse_indices, preys.inverse_indices, odds / (1 + odds)


def _scoring(
    pulls: sparse.csr_array, density: float, self_weight: float
) -> tuple[Scoring, np.ndarray]:
    """The weights, and by class the mean and variance of a pair's weight in a random network."""
    bait_class, prey_class, chance = _chances(pulls)
    is_bait = chance.any(axis=1, keepdims=True)
    chance = chance.clip(1e-12, density)
    present = np.log(density / chance) * is_bait
    absent = np.log((1 - density) / (1 - chance)) * is_bait
    step = present - absent
    pairs = pulls.tocoo()
    # The tolerance keeps a pair of weight 0 in the matrix, which also says who interacts.
    pairs.data = (step[bait_class[pairs.row], prey_class[pairs.col]] + TOLERANCE / 1e4) * (
        pairs.row != pairs.col
    )
    bonus = (pairs + pairs.T).tocsr()
    own = self_weight * present[bait_class, prey_class]
    scoring = Scoring(bait_class, prey_class, absent, *adjacency(bonus), bonus.data, own)
    return scoring, np.array([absent + chance * step, chance * (1 - chance) * step**2])


def _log_p(
    sets: sparse.csr_array,
    scores: np.ndarray,
    scoring: Scoring,
    moments: np.ndarray,
    pulls: sparse.csr_array,
) -> np.ndarray:
    """The logarithm of each set's corrected P value.

    A bait's pair with itself is there in any network, so it is no evidence and is left out.
    """
    classes = scoring.bait_class, scoring.prey_class
    as_baits, as_preys = (
        sets @ sparse.eye_array(count, format="csr")[of]
        for of, count in zip(classes, scoring.absent.shape, strict=True)
    )

    def over_all_pairs(first: int, stop: int) -> np.ndarray:
        baits, preys = as_baits[first:stop], as_preys[first:stop].toarray()
        return np.array([(baits @ table * preys).sum(axis=1) for table in moments])

    totals = np.hstack(in_chunks(over_all_pairs, len(scores), 1024, "CODEC significance"))
    mean, variance = totals - [sets @ table[classes] for table in moments]
    log_p = log_ndtr((mean - scores + sets @ scoring.own) / np.sqrt(variance.clip(TOLERANCE)))
    for eligible in (pulls.sum(axis=1) > 0, pulls.sum(axis=0) > 0):
        n, k = eligible.sum(), sets @ eligible.astype(int)
        log_p -= np.log(n + 1) + betaln(n - k + 1, k + 1)  # Adds the logarithm of n choose k.
    return np.minimum(log_p, 0)


@kernel
def _search(
    scoring: Scoring, baits_of: Graph, first: int, stop: int
) -> list[tuple[np.ndarray, float]]:
    """The local optimum that each prey's seed leads to, with its score."""
    (bait_starts, baits), size, found = baits_of, len(scoring.own), []
    state, links, bonus = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size)
    seen, movers = np.zeros(size, np.int64), np.zeros(size, np.int64)
    n_bait_classes, n_prey_classes = scoring.absent.shape
    for prey in range(first, stop):
        current = _Set(state, links, bonus, np.zeros(n_bait_classes), np.zeros(n_prey_classes))
        n_seen, score = 0, 0.0
        for bait in baits[bait_starts[prey] : bait_starts[prey + 1]]:
            state[bait] = OUTSIDE
            seen[n_seen] = movers[n_seen] = bait
            n_seen += 1
        n_movers, seeding = n_seen, True
        while n_movers:
            for mover in movers[:n_movers]:
                score += _gain(scoring, current, mover)
                n_seen = _move(scoring, current, mover, seen, n_seen)
            n_movers = _joiners(scoring, current, seen[:n_seen], prey, movers) if seeding else 0
            if n_movers == 0:
                n_movers = _best_move(scoring, current, seen[:n_seen], movers)
            seeding = False
        members, all_interact = [], True
        for protein in seen[:n_seen]:
            if state[protein] == INSIDE:
                members.append(protein)
                all_interact &= links[protein] > 0
            state[protein], bonus[protein], links[protein] = UNSEEN, 0.0, 0
        if members and all_interact:
            found.append((np.array(members), score))
    return found


@kernel
def _move(scoring: Scoring, current: _Set, mover: int, seen: np.ndarray, n_seen: int) -> int:
    """Let a protein join or leave. Add its partners to `seen`, and give the new length of that."""
    state, links, bonus, as_bait, as_prey = current
    sign = 1 if state[mover] == OUTSIDE else -1
    state[mover] += sign
    for i in range(len(as_bait)):
        as_bait[i] += sign * scoring.absent[i, scoring.prey_class[mover]]
    for i in range(len(as_prey)):
        as_prey[i] += sign * scoring.absent[scoring.bait_class[mover], i]
    for edge in range(scoring.starts[mover], scoring.starts[mover + 1]):
        other = scoring.targets[edge]
        bonus[other] += sign * scoring.bonus[edge]
        links[other] += sign
        if state[other] == UNSEEN:
            state[other], seen[n_seen] = OUTSIDE, other
            n_seen += 1
    return n_seen


@kernel
def _joiners(
    scoring: Scoring, current: _Set, seen: np.ndarray, prey: int, movers: np.ndarray
) -> int:
    """Write to `movers` the prey and all outsiders that would each raise the score."""
    count = 0
    for protein in seen:
        if current.state[protein] == OUTSIDE and (
            protein == prey or _gain(scoring, current, protein) > TOLERANCE
        ):
            movers[count] = protein
            count += 1
    return count


@kernel
def _best_move(scoring: Scoring, current: _Set, seen: np.ndarray, movers: np.ndarray) -> int:
    """Write to `movers` the member or neighbour whose move gains most, if any gains."""
    best, count = 0.0, 0
    for protein in seen:
        gain = _gain(scoring, current, protein)
        if gain <= TOLERANCE or (current.state[protein] == OUTSIDE and not current.links[protein]):
            continue
        if gain > best + TOLERANCE or (gain >= best - TOLERANCE and protein < movers[0]):
            best, movers[0], count = gain, protein, 1
    return count


@kernel
def _gain(scoring: Scoring, current: _Set, protein: int) -> float:
    """The change in score if the protein joins or, being inside, leaves."""
    state, _, bonus, as_bait, as_prey = current
    row, column = scoring.bait_class[protein], scoring.prey_class[protein]
    worth = bonus[protein] + as_bait[row] + as_prey[column] + scoring.own[protein]
    return 2 * scoring.absent[row, column] - worth if state[protein] == INSIDE else worth
