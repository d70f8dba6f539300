"""The numbers that the original ClusterONE and MCODE print for each cluster."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from ppilib._numerics.subgraphs import inner_weights
from ppilib.complexes import Complexes
from ppilib.network import Network


def with_cohesiveness(found: Complexes, network: Network, penalty: float) -> Complexes:
    """Add ClusterONE's `density`, `quality` and `p_value`."""
    cluster, inner, outer = _member_weights(found, network, network.weights)
    size, inside = np.bincount(cluster), np.bincount(cluster, inner) / 2
    whole = inside + np.bincount(cluster, outer) + penalty * size
    return _described(
        found,
        density=inside / np.maximum(size * (size - 1) / 2, 1),
        quality=inside / np.where(whole > 0, whole, 1),
        p_value=_mann_whitney(cluster, inner, outer),
    )


def with_score(found: Complexes, network: Network) -> Complexes:
    """Add MCODE's `score`: the share of a cluster's pairs that interact, times its size."""
    cluster, inner, _ = _member_weights(found, network, network.weights.sign())
    return _described(found, score=np.bincount(cluster, inner) / (np.bincount(cluster) - 1))


def _member_weights(
    found: Complexes, network: Network, weights: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each member, its cluster from 0, and the weights of its edges inside and outside it."""
    table = found.to_frame()
    cluster, protein = table["complex"].to_numpy() - 1, network.index.get_indexer(table["protein"])
    starts = np.searchsorted(cluster, np.arange(len(found) + 1))
    inner = inner_weights(weights, (starts, protein))
    return cluster, inner, np.maximum(weights.sum(axis=1)[protein] - inner, 0)


def _mann_whitney(cluster: np.ndarray, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Each cluster's one-sided P value that inner weights exceed outer ones.

    This is the normal approximation, corrected for ties and continuity, for all clusters at once.
    """
    n, both = np.bincount(cluster), np.tile(cluster, 2)
    scale = np.bincount(cluster, inner + outer).clip(np.finfo(float).tiny)
    values = (np.r_[inner, outer] / scale[both]).round(12)  # Rounding errors must not break ties.
    from_middle = pd.Series(values).groupby(both).rank().to_numpy() - (n[both] + 0.5)
    excess = np.bincount(cluster, from_middle[: len(cluster)])
    variance = np.bincount(both, from_middle**2) * n / (2 * (2 * n - 1))
    return ndtr((0.5 - excess) / np.sqrt(variance.clip(np.finfo(float).tiny)))


def _described(found: Complexes, **columns: np.ndarray) -> Complexes:
    table = found.to_frame()
    cluster = table["complex"].to_numpy() - 1
    table = table.assign(**{name: values[cluster] for name, values in columns.items()})
    return replace(found, _membership=table)
