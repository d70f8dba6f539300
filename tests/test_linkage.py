import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ppilib._numerics.linkage import branches, dense_tree, sparse_tree


def tied_similarities(seed, size=80):
    """Few distinct values, most of them 0, in condensed order."""
    random = np.random.default_rng(seed)
    pairs = size * (size - 1) // 2
    return random.integers(1, 7, pairs) / 6 * (random.random(pairs) < 0.02 * (1 + seed) ** 2)


def clusters(merges):
    """Each merge's items and distance, from rows of (a, b, distance, the new cluster's number)."""
    items, result = {}, set()
    for a, b, distance, new in merges:
        items[new] = items.get(a, frozenset([a])) | items.get(b, frozenset([b]))
        result.add((items[new], distance))
    return {(members, distance) for members, distance in result if distance < 1}


@pytest.mark.parametrize("seed", range(6))
def test_both_trees_are_scipys_with_its_ties(seed):
    values = tied_similarities(seed)
    merges = enumerate(linkage(1 - values, "average"), 80)
    expected = clusters((int(a), int(b), distance, new) for new, (a, b, distance, _) in merges)
    for tree in sparse_tree(sparse.csr_array(squareform(values))), dense_tree(1 - values, 80):
        assert clusters(zip(*tree[1:], tree.absorbing, strict=True)) == expected != set()


def test_floor_and_largest_limit_the_branches():
    # 0-1 at 0.9, 2 joins them at (0.8 + 0) / 2, and 3 joins the three at 0.3 / 3.
    similarity = sparse.csr_array(squareform([0.9, 0.8, 0, 0, 0, 0.3]))

    def found(*limits):
        return [np.flatnonzero(row).tolist() for row in branches(similarity, *limits).toarray()]

    assert found() == [[0, 1], [0, 1, 2], [0, 1, 2, 3]]
    assert found(0.2) == [[0, 1], [0, 1, 2]]
    assert found(0.2, 2) == [[0, 1], [2, 3]]
    assert found(0.95) == []
    assert sparse_tree(similarity).cut(0.7).tolist() == [0, 0, 0, 1]
