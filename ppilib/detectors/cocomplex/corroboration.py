"""How much speaks for a set beyond chance, and two conditions that every complex must meet."""

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, row_sums, sizes, sums_inside
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.pairs import Features

# Some thousands of terms are tried on each set, so a smaller P is rare by chance.
BEYOND_CHANCE = 1e-5


def in_contact(evidence: Evidence, support: sparse.csr_array) -> sparse.csr_array:
    """Keep the members that have an edge to, or were purified with, another member."""
    sets = support.sign()
    rows, proteins = sets.nonzero()
    if evidence.screen is None:
        seen = entries(sets @ evidence.rank, rows, proteins) > 0
    else:
        purified = evidence.screen.members
        with_company = sparse.csr_array(sets @ purified > 1)
        seen = entries(with_company @ purified.T, rows, proteins) > 0
    rows, proteins = rows[seen], proteins[seen]
    return sparse.csr_array((entries(support, rows, proteins), (rows, proteins)), shape=sets.shape)


def is_corroborated(evidence: Evidence, sets: sparse.csr_array) -> np.ndarray:
    """Whether more speaks for each set than that it stands in one protein's list of partners.

    That is a link to spare, or amounts as of subunits, or a process shared beyond chance.
    """
    corroborated = (spare_links(evidence, sets) > 0) | (subunits(evidence, sets) > 0)
    if evidence.aspects and len(rest := np.flatnonzero(~corroborated)):
        corroborated[rest] = go_surprise(evidence, sets[rest]) > -np.log(BEYOND_CHANCE)
    return corroborated


def describe_corroboration(evidence: Evidence, sets: sparse.csr_array) -> Features:
    """How much there is of each kind of corroboration."""
    size = sizes(sets)
    inside = sums_inside(sets, evidence.surprises) / 2
    count = sums_inside(sets, evidence.surprises.sign()) / 2
    return {
        "spare_links": np.log1p(spare_links(evidence, sets).clip(0)),
        "link_surprise": np.log1p(inside * (1 - (size - 1) / count.clip(size - 1))),
        "subunits": np.log1p(subunits(evidence, sets)),
        "go_surprise": np.log1p(go_surprise(evidence, sets)),
        "annotated": sets @ evidence.annotated / size,
    }


def spare_links(evidence: Evidence, sets: sparse.csr_array) -> np.ndarray:
    """The links beyond the size - 1 that a tree needs.

    A pair counts twice if each pulled the other down. An outsider with edges to k members links
    them k - 1 times.
    """
    touched = sets @ evidence.edges
    inside = touched * sets
    outside = sets @ sizes(evidence.edges) - row_sums(inside) - (sizes(touched) - sizes(inside))
    both_ways = sums_inside(sets, evidence.mutual_pulls)
    return (row_sums(inside) + both_ways) / 2 + outside - (sizes(sets) - 1)


def subunits(evidence: Evidence, sets: sparse.csr_array) -> np.ndarray:
    """How many members one bait brings down in the amounts of subunits, itself included.

    It is 0 unless they are three or more, and most of the set.
    """
    if evidence.quantities is None:
        return np.zeros(sets.shape[0])
    most = (sets @ evidence.quantities.subunits).max(axis=1).toarray()
    return most * (most > sizes(sets) / 2) * (most >= 3)


def go_surprise(evidence: Evidence, sets: sparse.csr_array) -> np.ndarray:
    """-ln P of the best process that most members share, in the list that holds most of them."""
    if not evidence.aspects:
        return np.zeros(sets.shape[0])
    centres = (sets @ evidence.lists).argmax(axis=1)
    pools = np.maximum(sizes(evidence.lists)[centres], sizes(sets))
    return -evidence.aspects["BP"].log_chance(sets, pools)
