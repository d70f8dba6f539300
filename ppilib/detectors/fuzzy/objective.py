"""The objective of ABC-IFC, kept up to date as centres move."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ppilib._numerics.kernels import kernel
from ppilib._numerics.sparse import arrays
from ppilib.detectors.fuzzy.modules import TOLERANCE, Modules, products_at


class _State(NamedTuple):
    starts: np.ndarray  # with `members`, each protein's module
    members: np.ndarray
    link_starts: np.ndarray  # with `linked` and `links`, c(x, y) of equation 11
    linked: np.ndarray
    links: np.ndarray
    sizes: np.ndarray
    # The current centres whose modules hold protein y: `n_holders[y]` of them, from `starts[y]`.
    # They fit, because v's module holds y only if y's holds v.
    holders: np.ndarray
    n_holders: np.ndarray
    is_free: np.ndarray  # can be a centre, and is none now
    cohesion: np.ndarray
    sums: np.ndarray  # of sim over ordered pairs of modules, and of cohesion
    reach: np.ndarray  # scratch, left zero: the links from one module to each protein
    reached: np.ndarray  # scratch: the proteins with such links


class Objective:
    """Equations 10 and 11 of Lei et al. 2014, for c modules. Lower is better.

        objective = sum of sim(I, J) over I != J, / c^2  +  1 / mean of (den + dw)

    sim(I, J) is the number of shared proteins plus the weight of the edges from I to J, over
    the larger size. A module of n proteins, with e inner edges of total weight w, has
    den = 2e / (n (n - 1)) and dw = w / (n (n - 1)). Our readings, and why:

    - The printed double sum includes I = J, which would punish a module for its own edges.
      The prose speaks of similarity between clusters, so we leave those terms out.
    - The prose says that e counts interactions with other clusters, which would reward modules
      for leaking. The formula is that of a density, so we count the edges within.

    A module depends on its centre alone, so a move changes one module. Its cost is that of
    walking the old and the new module's edges, whatever the size of the network.

    Args:
        modules: Every protein's module.
        centres: The positions of the centres to start from.

    Attributes:
        centres: The positions of the current centres, which must be distinct.
        cohesion: den + dw of every protein's module.
        evaluations: How many sets of centres have been scored.

    Example:
        >>> triangles = ppilib.Network.from_pairs(list("AABDDE"), list("BCCEFF"))
        >>> round(Objective(Modules(triangles), [0, 3]).value, 3)  # 0 + 1 / (1 + 0.5)
        0.667
    """

    def __init__(self, modules: Modules, centres: np.ndarray) -> None:
        edge_terms = modules.weights.copy()
        edge_terms.data = 1 + edge_terms.data / 2  # the sum below meets each edge twice
        inner = products_at(modules.members, modules.members, edge_terms).sum(axis=1)
        self.cohesion = inner / np.maximum(modules.sizes * (modules.sizes - 1), 1)
        self.centres = np.array(centres, dtype=np.int64)
        self.evaluations = 1
        starts, members, _ = arrays(modules.members)
        self._state = _State(
            starts,
            members,
            *arrays(modules.certainty),
            modules.sizes,
            np.zeros_like(members),
            np.zeros_like(starts),
            modules.can_be_centre.copy(),
            self.cohesion,
            np.zeros(2),
            np.zeros(len(starts)),
            np.zeros_like(starts),
        )
        for centre in self.centres:
            self._state.sums[:] += 2 * _similarity(self._state, centre, -1), self.cohesion[centre]
            _occupy(self._state, centre)

    @property
    def value(self) -> float:
        """The objective of the current centres."""
        similarity, cohesion = self._state.sums
        return float(similarity / len(self.centres) ** 2 + len(self.centres) / cohesion)

    def move(self, clusters: np.ndarray, targets: np.ndarray, always: bool = False) -> np.ndarray:
        """Move each cluster's centre to its target in turn, if that lowers the objective.

        A target that is a centre already, or cannot be one, is refused without an evaluation.

        Args:
            clusters: The clusters' positions in `centres`.
            targets: For each, the position of the protein to move to.
            always: Also make the moves that raise the objective.

        Returns:
            Whether each move was made.
        """
        moved = np.zeros(len(clusters), dtype=bool)
        self.evaluations += _move(
            self._state, self.centres, clusters, targets.astype(np.int64), always, moved
        )
        return moved


@kernel
def _move(
    state: _State,
    centres: np.ndarray,
    clusters: np.ndarray,
    targets: np.ndarray,
    always: bool,
    moved: np.ndarray,
) -> int:
    count, evaluations = len(centres), 0
    for turn in range(len(clusters)):
        old, new = centres[clusters[turn]], targets[turn]
        if not state.is_free[new]:
            continue
        evaluations += 1
        cohesion = state.sums[1] + (state.cohesion[new] - state.cohesion[old])
        # The move lowers the objective if it adds less similarity than this.
        affordable = np.inf if always else count**3 * (1 / state.sums[1] - 1 / cohesion)
        added = -2 * _similarity(state, old, old)
        if added < affordable:  # else not even a module that touches no other would do
            added += 2 * _similarity(state, new, old)
        if added < affordable - TOLERANCE * count**2:
            state.sums[0] += added
            state.sums[1] = cohesion
            _vacate(state, old)
            _occupy(state, new)
            centres[clusters[turn]] = new
            moved[turn] = True
    return evaluations


@kernel
def _similarity(state: _State, centre: int, ignored: int) -> float:
    """The total sim between the module of `centre` and the current ones, bar that of `ignored`."""
    starts, reach, reached, count = state.starts, state.reach, state.reached, 0
    for member in range(starts[centre], starts[centre + 1]):
        x = state.members[member]
        for link in range(state.link_starts[x], state.link_starts[x + 1]):
            y = state.linked[link]
            reached[count] = y
            count += reach[y] == 0
            reach[y] += state.links[link]
    total = 0.0
    for turn in range(count):
        y = reached[turn]
        for at in range(starts[y], starts[y] + state.n_holders[y]):
            if state.holders[at] != ignored:
                total += reach[y] / max(state.sizes[centre], state.sizes[state.holders[at]])
        reach[y] = 0
    return total


@kernel
def _occupy(state: _State, centre: int) -> None:
    state.is_free[centre] = False
    for member in range(state.starts[centre], state.starts[centre + 1]):
        y = state.members[member]
        state.holders[state.starts[y] + state.n_holders[y]] = centre
        state.n_holders[y] += 1


@kernel
def _vacate(state: _State, centre: int) -> None:
    state.is_free[centre] = True
    for member in range(state.starts[centre], state.starts[centre + 1]):
        y = state.members[member]
        state.n_holders[y] -= 1
        last = state.starts[y] + state.n_holders[y]
        for at in range(state.starts[y], last):
            if state.holders[at] == centre:
                state.holders[at] = state.holders[last]
