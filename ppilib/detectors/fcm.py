"""Fuzzy c-means (FCM) on coordinates derived from the network."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.kernels import unordered_kernel
from ppilib.detectors.fuzzy.modules import TOLERANCE, adjacency_rows, require_pairs
from ppilib.detectors.fuzzy.results import FuzzyComplexes
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_choice, check_range
from ppilib.network import AnyNetwork, Network, as_network
from ppilib.progress import progress

MAX_MEMBERSHIPS = 20_000_000  # proteins x clusters; several dense tables of this size are held
MAX_DIMENSIONS = 150  # the time to find eigenvectors grows with the square of their number


@recorded
def fcm(
    network: AnyNetwork,
    *,
    n_clusters: int,
    features: str | pd.DataFrame = "spectral",
    m: float = 2.0,
    max_iter: int = 100,
    tolerance: float = 1e-3,
    cutoff: float = 0.3,
    seed: int = 0,
    min_size: int = 3,
) -> FuzzyComplexes:
    """Share every protein out among `n_clusters` centres, by its distance from each.

    `c_means` does the work, starting from the coordinates of random proteins. A protein joins the
    cluster of its highest membership (the first on a tie), so proteins that belong nowhere
    gather in a few large clusters.

    Args:
        network: A Network or networkx graph. Weights are used.
        n_clusters: The number of centres, from 2 to one less than the number of proteins. Centres
            often run together, which leaves fewer complexes.
        features: The coordinates, which the paper does not name: "spectral" for a
            `spectral_embedding` with a dimension per cluster, up to 150; "adjacency" for the
            `adjacency_rows`, on which most centres run together; or your own table with a row
            per protein, indexed by name.
        m: The fuzziness. Near 1, memberships are almost 0 or 1; higher values even them out.
        max_iter: The most iterations.
        tolerance: Stop once no membership changes by more than this.
        cutoff: A protein also joins each other cluster in which its membership exceeds this.
        seed: Fixes the start.
        min_size: The fewest proteins in a complex.

    Returns:
        Complexes with `memberships`, which sum to 1 for each protein, `centres` and `history`.

    Example:
        >>> import networkx as nx
        >>> found = fcm(nx.windmill_graph(2, 4), n_clusters=2)
        >>> [sorted(module) for module in found]
        [[0, 1, 2, 3], [0, 4, 5, 6]]

    Reference:
        Lei, Wu, Tian and Zhao 2014, doi:10.1155/2014/968173, section 2.2.
    """
    network = as_network(network)
    require_pairs(network)
    size = len(network.proteins)
    if size < 3:
        raise InputError(f"fcm needs at least 3 proteins, and this network has {size}.")
    check_range("n_clusters", n_clusters, 2, size - 1, whole=True)
    if size * n_clusters > MAX_MEMBERSHIPS:
        raise InputError(
            f"fcm holds at most {MAX_MEMBERSHIPS:,} memberships, so with {size:,} proteins "
            f"n_clusters must be from 2 to {MAX_MEMBERSHIPS // size}. For more, use abc_ifc."
        )
    check_range("m", m, 1.01, 10)
    check_range("max_iter", max_iter, 0, whole=True)
    check_range("tolerance", tolerance, 0, 1)
    check_range("cutoff", cutoff, 0, 1)
    check_range("seed", seed, 0, whole=True)
    check_range("min_size", min_size, 1, whole=True)

    points, columns = _coordinates(network, features, n_clusters)
    start = _distinct_points(points, n_clusters, np.random.default_rng(seed))
    memberships, centres, history = c_means(points, start, m, max_iter, tolerance)

    rounded = memberships.round(9)  # so that the order of summation cannot break a tie
    joins = rounded > cutoff
    joins[np.arange(size), rounded.argmax(axis=1)] = True
    return FuzzyComplexes.from_clusters(
        network,
        sparse.csr_array((memberships[joins], joins.nonzero()[::-1]), shape=(n_clusters, size)),
        min_size,
        centres=pd.DataFrame(centres, columns=columns, copy=False),
        history=history,
        matrices={"_degrees": memberships.T},
        evaluations=len(history),
    )


def c_means(
    points: Any, centres: np.ndarray, m: float = 2.0, max_iter: int = 100, tolerance: float = 1e-3
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Minimise the sum of u^m * d^2 over dense or sparse `points`, from the given centres.

    A point's membership u in a centre at distance d is proportional to (d^2)^(-1 / (m - 1)), and
    a centre is the mean of the points weighted by u^m. Equation 1 of the paper has the exponent
    2 / (m - 1) on distances that are squared already. We square once, as only that minimises the
    paper's equation 2.

    Args:
        points: A row of coordinates per point.
        centres: A row of coordinates per centre, to start from.
        m: The fuzziness, above 1.
        max_iter: The most iterations.
        tolerance: Stop once no membership changes by more than this.

    Returns:
        The memberships (points x centres), the centres, and the objective at each iteration.

    Example:
        >>> import numpy as np
        >>> points = np.array([[0.0], [1.0], [9.0], [10.0]])
        >>> memberships, centres, history = c_means(points, points[[0, 3]])
        >>> centres.round(1).tolist()
        [[0.5], [9.5]]
    """
    lengths = (points * points).sum(axis=1)
    memberships = np.zeros((len(lengths), len(centres)))
    columns = np.ascontiguousarray(centres.T, dtype=float)
    history = []
    for iteration in progress(range(max_iter + 1), "FCM"):
        pull = points @ columns
        centre_lengths = np.einsum("ij,ij->j", columns, columns)
        objective, n_changed = _share_out(
            pull, lengths, centre_lengths, float(m), float(tolerance), memberships
        )
        history.append(objective)
        if not n_changed or iteration == max_iter:
            break
        columns = points.T @ pull
        columns /= np.maximum(pull.sum(axis=0), np.finfo(float).tiny)
    return memberships, columns.T, history


def spectral_embedding(network: Network, dimensions: int) -> pd.DataFrame:
    """Coordinates from the leading eigenvectors of the normalised weights, in rows of length 1.

    The weights are normalised by degree plus mean degree (regularised spectral clustering), or
    else every tiny component would claim an eigenvector. Proteins of components that get none
    stay at the origin.

    Args:
        network: The network.
        dimensions: The number of eigenvectors.

    Returns:
        A row of coordinates per protein.

    Example:
        >>> triangles = ppilib.Network.from_pairs(list("AABDDE"), list("BCCEFF"))
        >>> points = spectral_embedding(triangles, 2)
        >>> [round(abs(float(points.loc["A"] @ points.loc[other])), 2) for other in "BD"]
        [1.0, 0.0]
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = len(network.proteins)
    check_range("dimensions", dimensions, 1, size, whole=True)
    require_pairs(network)
    degree = network.weights.sum(axis=1)
    scale = sparse.diags_array((degree + degree.mean()) ** -0.5)
    matrix = scale @ network.weights @ scale
    if size <= max(500, 6 * dimensions):  # Up to here, finding all eigenvectors is faster.
        values, vectors = np.linalg.eigh(matrix.toarray())
        # Eigenvectors that tie with the last come too, as any choice among them is arbitrary.
        vectors = vectors[:, values > values[-dimensions] - 1e-9]
    else:
        with progress(None, "Spectral embedding") as bar:

            def multiply(vector: np.ndarray) -> np.ndarray:
                bar.update()
                return matrix @ vector

            operator = LinearOperator(matrix.shape, multiply, dtype=float)
            vectors = eigsh(operator, dimensions, which="LA", rng=0)[1]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return pd.DataFrame(vectors[:, ::-1] / np.where(lengths > 1e-8, lengths, np.inf), network.index)


def _coordinates(
    network: Network, features: str | pd.DataFrame, dimensions: int
) -> tuple[Any, pd.Index]:
    """The proteins as points, and the names of the axes."""
    if not isinstance(features, pd.DataFrame):
        name = features if isinstance(features, str) else type(features).__name__
        check_choice("features, unless a DataFrame,", name, ("adjacency", "spectral"))
        if features == "adjacency":
            return adjacency_rows(network), network.index
        features = spectral_embedding(network, min(dimensions, MAX_DIMENSIONS))
    rows = features[~features.index.duplicated(keep=False)].reindex(network.index)
    numeric = rows.select_dtypes(["number", "bool"]).reindex(columns=rows.columns)
    points = np.ascontiguousarray(numeric, dtype=float)
    unusable = ~np.isfinite(points).all(axis=1) | (points.size == 0)
    if unusable.any():
        raise InputError(
            f"features has no single row of finite numbers for {network.index[unusable][0]!r}. "
            "Give one row per protein, indexed by name, with numeric columns only."
        )
    return points, features.columns


def _distinct_points(points: Any, count: int, random: np.random.Generator) -> np.ndarray:
    """Random points, with repeats last, because centres that start together never part."""
    order = random.permutation(points.shape[0])
    shadows = points @ random.random(points.shape[1])  # equal only for equal points
    repeats = pd.Index((shadows[order] / (abs(shadows).max() or 1)).round(9)).duplicated()
    chosen = points[order[np.argsort(repeats, kind="stable")[:count]]]
    return chosen.toarray() if sparse.issparse(chosen) else chosen


@unordered_kernel
def _share_out(
    table: np.ndarray,
    lengths: np.ndarray,
    centre_lengths: np.ndarray,
    m: float,
    tolerance: float,
    memberships: np.ndarray,
) -> tuple[float, int]:
    """Update `memberships`, and turn `table` from dot products into memberships to the power m.

    The lengths are squared. Gives the objective, and how many memberships changed by more than
    the tolerance.
    """
    objective, n_changed, count = 0.0, 0, len(centre_lengths)
    for point in range(len(lengths)):
        row, shares, length = table[point], memberships[point], lengths[point]
        floor = TOLERANCE * length + 1e-300  # a distance below this is rounding error
        for j in range(count):
            row[j] = 1 / max(length - 2 * row[j] + centre_lengths[j], floor)
        unit = total = 0.0
        if m != 2:  # Powers are taken relative to the nearest centre, so that none overflows.
            for j in range(count):
                unit = max(unit, row[j])
            for j in range(count):
                row[j] = (row[j] / unit) ** (1 / (m - 1))
        for j in range(count):
            total += row[j]
        objective += 1 / total if m == 2 else total ** (1 - m) / unit
        for j in range(count):
            share = row[j] / total
            n_changed += abs(share - shares[j]) > tolerance
            shares[j], row[j] = share, share * share
        if m != 2:
            for j in range(count):
                row[j] = shares[j] ** m
    return objective, n_changed
