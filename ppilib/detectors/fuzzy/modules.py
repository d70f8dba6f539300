"""The intuitionistic assignment rule: the module that each protein would have as a centre."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import relative_rows, row_products
from ppilib._numerics.subgraphs import upward
from ppilib.detectors.fuzzy.results import IntuitionisticComplexes
from ppilib.errors import InputError, check_range
from ppilib.network import Network

TOLERANCE = 1e-12  # values that differ by less are tied


class Modules:
    """Equations 6 to 8 of Lei et al. 2014, for every protein as the centre.

    For a protein i and a centre v, with w their weight as a share of the network's largest
    (1 for i = v) and d the distance between their `adjacency_rows`:

        hesitation      pi = 1 - w
        membership      u  = 2 (1 - pi) / (exp(d^2) + 1)
        non-membership  nu = 1 - pi - u

    The module of v holds the proteins with u > cutoff * (u + nu). Our readings, and why:

    - Equation 6 prints pi = w, and 1 at the centre. A centre would then have no membership in
      its own module, and a stronger interaction a lower one. We take the complement.
    - Equation 7 lacks the factor 2, so that membership could never exceed non-membership,
      not even at the centre.
    - Equation 4 defines the prototype by itself; our prototype is the centre's row.
    - Equation 5 makes a protein's memberships sum to 1, which has no solution unless its
      weights to the centres sum to more than 1. Equation 7 does not use it, and nor do we.

    Args:
        network: The network, which must have an edge.
        cutoff: As in `ifc`.
        min_size: The fewest proteins in a module.

    Attributes:
        certainty: 1 - pi. Like `membership` and `members`, a symmetric sparse matrix.
        membership: u.
        members: 1 where the row's module holds the column's protein.
        can_be_centre: Whether a protein's module reaches `min_size`, and holds a second protein.

    Example:
        >>> triangles = ppilib.Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> [sorted(module) for module in Modules(triangles).around([0])]
        [['A', 'B', 'C']]
    """

    def __init__(self, network: Network, cutoff: float = 0.5, min_size: int = 3) -> None:
        check_range("cutoff", cutoff, 0, 1)
        check_range("min_size", min_size, 1, whole=True)
        require_pairs(network)
        self.network, self.cutoff, self.min_size = network, cutoff, min_size
        self.weights = network.weights.copy()
        self.weights.data /= self.weights.data.max()
        self.rows = adjacency_rows(network)
        itself = sparse.eye_array(len(network.proteins), format="csr")
        self.certainty = self.weights + itself

        starts, targets = upward(self.weights)
        edges = sparse.csr_array((np.ones(len(targets)), targets, starts), shape=itself.shape)
        share = products_at(edges.T.tocsr(), self.rows, self.rows)  # walks the shorter row
        share.data = 2 / (np.exp(np.maximum(2 - 2 * share.data, 0)) + 1)
        share = share + share.T

        self.membership = share * self.weights + itself
        self.members = (share > cutoff + TOLERANCE) + itself
        self.sizes = np.diff(self.members.indptr).astype(float)
        self.can_be_centre = self.sizes >= max(min_size, 2)

    def draw_centres(self, n_clusters: int, random: np.random.Generator) -> np.ndarray:
        """Draw distinct random proteins, among those that can be centres.

        Args:
            n_clusters: How many.
            random: The source of randomness.

        Returns:
            Their positions.
        """
        candidates = np.flatnonzero(self.can_be_centre)
        try:
            check_range("n_clusters", n_clusters, 2, len(candidates), whole=True)
        except InputError as error:
            allowed = error if len(candidates) > 1 else "n_clusters must be at least 2."
            raise InputError(
                f"{allowed} Each cluster needs its own centre, and {len(candidates)} of this "
                f"network's proteins have a module of {max(self.min_size, 2)} or more. "
                "A lower cutoff or min_size can admit more."
            ) from None
        return random.choice(candidates, n_clusters, replace=False)

    def around(
        self, centres: np.ndarray, history: Sequence[float] = (), evaluations: int = 0
    ) -> IntuitionisticComplexes:
        """Give the modules of some centres as a detector's result.

        Args:
            centres: The centres' positions.
            history: The objective at each iteration of the search that found them.
            evaluations: How often that search computed the objective.

        Returns:
            The modules, with their memberships.
        """
        membership = self.membership[centres]
        return IntuitionisticComplexes.from_clusters(
            self.network,
            membership * self.members[centres],
            self.min_size,
            centres=pd.Series(self.network.index[centres], name="centre"),
            history=history,
            matrices={"_degrees": membership, "_certainties": self.certainty[centres]},
            evaluations=evaluations,
        )


def require_pairs(network: Network) -> None:
    """Refuse a network without edges."""
    if not network.n_pairs:
        raise InputError("The network has no interactions. Check the filters it was read with.")


def adjacency_rows(network: Network) -> sparse.csr_array:
    """Each protein's weights, with a loop as heavy as its heaviest edge, scaled to length 1.

    The loop makes the rows of a clique's members equal. The scaling keeps squared distances
    from 0 (the same partners) to 2 (none in common), whatever the degrees.

    Args:
        network: The network.

    Returns:
        A sparse matrix with a row and a column per protein.

    Example:
        >>> path = ppilib.Network.from_pairs(["A", "B"], ["B", "C"])
        >>> adjacency_rows(path).toarray().round(2).tolist()
        [[0.71, 0.71, 0.0], [0.58, 0.58, 0.58], [0.0, 0.71, 0.71]]
    """
    rows = relative_rows(network.weights, loops=True)
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    return rows


def products_at(
    pattern: sparse.csr_array, left: sparse.csr_array, right: sparse.csr_array
) -> sparse.csr_array:
    """The entries of `left @ right.T` where `pattern` has one, without forming the others."""
    first, second = pattern.tocoo().coords
    values, _ = row_products(sparse.vstack([left, right]), first, second + left.shape[0])
    return sparse.csr_array((values, second, pattern.indptr), shape=pattern.shape, copy=True)
