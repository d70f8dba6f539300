"""Each protocol's measures, as functions of the overlap table.

Cluster i of size a_i and complex j of size b_j share t_ij proteins. A measure with nothing to
average over is 0. docs/measures.md has the formulas.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import kernel
from ppilib._numerics.statistics import log_overlap_chance
from ppilib.detectors.overlaps import compiled_omega
from ppilib.evaluation.overlap import Overlap

STRICT_MATCH = 0.25
BADER_HOGUE_MATCH = 0.2

STRICT = (
    *("matching_f", "mmr", "precision", "recall", "f", "accuracy", "composite", "exact"),
    *("clusters", "complexes"),
)
CAI2013 = (
    *("sensitivity", "ppv", "accuracy"),
    *("complex_homogeneity", "cluster_homogeneity", "homogeneity"),
    *("precision", "recall", "pr_value"),
    *("cluster_jaccard", "complex_jaccard", "jaccard_f"),
    *("bh_specificity", "bh_sensitivity", "bh_f"),
    *("clusters", "complexes", "clusters_left_out"),
)
LEI2014 = (
    *("precision", "recall", "p_value", "f", "f_all_clusters"),
    *("clusters", "complexes", "clusters_left_out"),
)
COUNTS = ("clusters", "complexes", "clusters_left_out")


def strict(table: Overlap, n_proteins: int) -> Sequence[float]:
    """The measures named in STRICT. Every cluster counts, whether it matches or not."""
    n, m, omega = len(table.cluster_sizes), len(table.complex_sizes), table.omega
    matches = omega >= STRICT_MATCH
    total = omega[one_to_one(table)].sum()
    precision = np.count_nonzero(np.bincount(table.cluster[matches])) / max(n, 1)
    recall = np.count_nonzero(np.bincount(table.complex[matches])) / m
    accuracy = _agreement(*table, 0, 0)[CAI2013.index("accuracy")]
    return (
        *(2 * total / (n + m), total / m, precision, recall, _harmonic(precision, recall)),
        *(accuracy, recall + accuracy + total / m, (omega == 1).sum(), n, m),
    )


def cai2013(table: Overlap, n_proteins: int) -> Sequence[float]:
    """The measures named in CAI2013, on the clusters of at least 3 that share 2 with a complex."""
    return _agreement(*table, 3, 2)


def lei2014(table: Overlap, n_proteins: int) -> Sequence[float]:
    """The measures named in LEI2014, each cluster against the complex it shares most with."""
    best = table.best_entries(table.shared)
    n, m, total = len(best), len(table.complex_sizes), len(table.cluster_sizes)
    if n == 0:
        return 0, 0, 1, 0, 0, n, m, total
    t = table.shared[best]
    a, b = table.cluster_sizes[table.cluster[best]], table.complex_sizes[table.complex[best]]
    precision, recall = np.mean(t / a), np.mean(t / b)
    p_value = np.exp(log_overlap_chance(t, np.minimum(a, n_proteins), b, n_proteins)).mean()
    f = _harmonic(precision, recall)
    return precision, recall, p_value, f, f * n / total, n, m, total - n


def one_to_one(table: Overlap) -> np.ndarray:
    """The matches of largest total ω that use each cluster and complex once, as entries."""
    omega = table.omega
    matches = np.flatnonzero(omega >= STRICT_MATCH)
    clusters, rows = np.unique(table.cluster[matches], return_inverse=True)
    complexes, columns = np.unique(table.complex[matches], return_inverse=True)
    if len(clusters) == len(complexes) == len(matches):
        return matches
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver must place every cluster, so each gets a spare column at the cost of ω = 0.
    # Whole-numbered costs keep rounding from stalling it on ties.
    spare = np.arange(len(clusters))
    costs = np.rint(2.0**40 * (2 - np.append(omega[matches], np.zeros(len(spare)))))
    cells = np.append(rows, spare), np.append(columns, len(complexes) + spare)
    _, chosen = min_weight_full_bipartite_matching(sparse.csr_array((costs, cells)))
    return matches[chosen[rows] == columns]


@kernel
def _harmonic(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second > 0 else 0.0


@kernel
def _agreement(
    cluster: np.ndarray,
    complex_: np.ndarray,
    t: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    min_size: int,
    min_shared: int,
) -> tuple[float, ...]:
    """The measures of CAI2013, on the clusters that reach both minimums."""
    most_of_cluster = np.zeros(len(a), np.int64)
    for entry in range(len(t)):
        most_of_cluster[cluster[entry]] = max(most_of_cluster[cluster[entry]], t[entry])
    scored = np.empty(len(t), np.int64)
    count = 0
    for entry in range(len(t)):
        scored[count] = entry
        count += (most_of_cluster[cluster[entry]] >= min_shared) & (a[cluster[entry]] >= min_size)

    # For each cluster (rows) and complex (columns): the sum of t, and the best t, Jaccard and ω.
    rows, columns = np.zeros((len(a), 4)), np.zeros((len(b), 4))
    for entry in scored[:count]:
        i, j, shared = cluster[entry], complex_[entry], t[entry]
        for margin in (rows[i], columns[j]):
            margin[0] += shared
            margin[1] = max(margin[1], shared)
            margin[2] = max(margin[2], shared / (a[i] + b[j] - shared))
            margin[3] = max(margin[3], compiled_omega(shared, a[i], b[j]))
    homogeneity = 0.0
    for entry in scored[:count]:
        homogeneity += t[entry] * t[entry] / (rows[cluster[entry], 0] * columns[complex_[entry], 0])

    n = members = all_shared = most_in_rows = jaccard_of_rows = matched = 0.0
    for i in range(len(a)):
        if most_of_cluster[i] >= min_shared and a[i] >= min_size:
            n += 1
            members += a[i]
            all_shared += rows[i, 0]
            most_in_rows += rows[i, 1]
            jaccard_of_rows += a[i] * rows[i, 2]
            matched += rows[i, 3] >= BADER_HOGUE_MATCH
    m = subunits = most_in_columns = jaccard_of_columns = missed = 0.0
    for j in range(len(b)):
        m += 1
        subunits += b[j]
        most_in_columns += columns[j, 1]
        jaccard_of_columns += b[j] * columns[j, 2]
        missed += columns[j, 3] < BADER_HOGUE_MATCH

    recall, ppv = most_in_columns / subunits, most_in_rows / max(all_shared, 1)
    by_complex, by_cluster = homogeneity / m, homogeneity / max(n, 1)
    precision = most_in_rows / max(members, 1)
    cluster_jaccard = jaccard_of_rows / max(members, 1)
    complex_jaccard = jaccard_of_columns / subunits
    specificity, sensitivity = matched / max(n, 1), matched / (matched + missed)
    return (
        recall, ppv, (recall * ppv) ** 0.5,
        by_complex, by_cluster, (by_complex * by_cluster) ** 0.5,
        precision, recall, (precision * recall) ** 0.5,
        cluster_jaccard, complex_jaccard, _harmonic(cluster_jaccard, complex_jaccard),
        specificity, sensitivity, _harmonic(specificity, sensitivity),
        n, m, len(a) - n,
    )  # fmt: skip
