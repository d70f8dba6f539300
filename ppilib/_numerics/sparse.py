"""Sparse matrices: as kernels take them, as lists of sets, and products of chosen rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel

# (starts, targets), as in a CSR matrix: v's neighbours are targets[starts[v] : starts[v + 1]].
Graph = tuple[np.ndarray, np.ndarray]
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # The same, and the values.


def arrays(matrix: sparse.csr_array) -> Rows:
    """A CSR matrix as writable arrays of fixed types, so that each kernel compiles once."""
    return *adjacency(matrix), _typed(matrix.data, np.float64)


def adjacency(matrix: sparse.csr_array) -> Graph:
    """`arrays` without the values."""
    return _typed(matrix.indptr, np.int32), _typed(matrix.indices, np.int32)


def _unsigned(matrix: sparse.csr_array) -> Rows:
    """`arrays` with positions that cannot be negative, which spares Numba a test at each use."""
    starts, columns, values = arrays(matrix)
    return starts.view(np.uint32), columns.view(np.uint32), values


def _typed(values: np.ndarray, dtype: type) -> np.ndarray:
    typed: np.ndarray = np.ascontiguousarray(values, dtype)
    return typed if typed.flags.writeable else typed.copy()


def incidence(sets: Sequence[np.ndarray], n_items: int) -> sparse.csr_array:
    """A sets x items matrix of ones."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.concatenate([np.empty(0, np.int64), *sets])
    ones = np.ones(len(members), np.int32)
    return sparse.csr_array((ones, members, starts), shape=(len(sets), n_items))


def rows(matrix: sparse.csr_array) -> list[np.ndarray]:
    """The columns that each row of a sparse matrix holds."""
    return [matrix.indices[start:stop] for start, stop in pairwise(matrix.indptr)]


def sizes(matrix: sparse.csr_array) -> np.ndarray:
    """How many columns each row holds."""
    return np.subtract(matrix.indptr[1:], matrix.indptr[:-1], dtype=np.int64)


def row_sums(matrix: sparse.csr_array) -> np.ndarray:
    """`matrix.sum(axis=1)`, without the overhead that counts on a small matrix."""
    return matrix @ np.ones(matrix.shape[1])


def sums_inside(sets: sparse.csr_array, matrix: sparse.csr_array) -> np.ndarray:
    """For each row of ones in `sets`, the sum of the matrix's entries among its members."""
    return row_sums((sets @ matrix) * sets) if matrix.nnz else np.zeros(sets.shape[0])


def groups(items: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """The items that share each label, by rising label."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    ordered = items[order]
    return [ordered[start:stop] for start, stop in pairwise([*starts.tolist(), len(items)])]


def unions(members: sparse.csr_array, labels: np.ndarray) -> list[np.ndarray]:
    """Unite the rows of a sets x items matrix that share a label."""
    return rows(incidence(groups(np.arange(len(labels)), labels), len(labels)) @ members)


def entries(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The values at the given positions."""
    matrix.sort_indices()  # Lets SciPy bisect long rows.
    return matrix[rows, columns] if len(rows) else np.zeros(0)


def scaled(matrix: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
    """The matrix with each column multiplied by its factor, and without zeros."""
    return sparse.csr_array(matrix @ sparse.diags_array(columns, dtype=float))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows scaled to length 1, so that their products are cosines."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(lengths, 1e-12)) @ matrix)


def relative_rows(weights: sparse.csr_array, *, loops: bool) -> sparse.csr_array:
    """Each row over its largest weight, so that no sum overflows; optionally with a loop of 1."""
    relative = weights.copy()
    if relative.nnz:
        relative.data /= np.repeat(weights.max(axis=1).toarray(), sizes(weights))
    return relative + sparse.eye_array(weights.shape[0], format="csr") if loops else relative


def transitions(weights: sparse.csr_array, *, loops: bool) -> sparse.csr_array:
    """Each row's weights as shares, optionally with a loop as heavy as its heaviest edge."""
    shares = relative_rows(weights, loops=loops)
    shares.data /= np.repeat(shares.sum(axis=1), sizes(shares))
    return shares


def row_products(
    matrix: sparse.csr_array, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the largest of `matrix[i] * matrix[j]` for each pair (i, j), sorted by i."""
    csr, width = _unsigned(matrix), matrix.shape[1]
    first, second = (_typed(side, np.int32).view(np.uint32) for side in (first, second))
    parts = in_chunks(
        lambda a, b: _row_products(*csr, width, first[a:b], second[a:b]),
        len(first),
        50_000,
        "comparing proteins",
    )
    sums, largest = np.concatenate(parts, axis=1)
    return sums, largest


def nearest_rows(
    matrix: sparse.csr_array, count: int, longest_column: int
) -> tuple[np.ndarray, np.ndarray]:
    """Pair each row with the `count` other rows whose product with it is largest and positive.

    Columns with more than `longest_column` entries are left out, which keeps the work linear.
    """
    matrix = scaled(matrix, matrix.count_nonzero(axis=0) <= longest_column).sorted_indices()
    matrix.data = exact_sums(matrix.data)
    both = (*_unsigned(matrix), *_unsigned(sparse.csr_array(matrix.T)))
    parts = in_chunks(
        lambda a, b: _nearest_rows(*both, a, b, count), matrix.shape[0], 2_000, "finding partners"
    )
    nearest = np.concatenate(parts)
    return np.nonzero(nearest >= 0)[0], nearest[nearest >= 0]


def exact_sums(values: np.ndarray) -> np.ndarray:
    """Round up to multiples of 2^-20. Sums of these are exact, so ties stay ties in any order."""
    return np.ceil(values * 2**20 - 1e-6) / 2**20


@kernel
def _nearest_rows(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    column_starts: np.ndarray,
    rows: np.ndarray,
    column_values: np.ndarray,
    start: int,
    stop: int,
    count: int,
) -> np.ndarray:
    nearest = np.full((stop - start, count), -1)
    products, met = np.zeros(len(starts)), np.zeros(len(starts) + 1, np.uint32)
    for i in range(start, stop):
        n_met = 0
        for at in range(starts[i], starts[i + 1]):
            for to in range(column_starts[columns[at]], column_starts[columns[at] + 1]):
                row, product = rows[to], values[at] * column_values[to]
                met[n_met] = row  # It stays there only if this is its first product.
                n_met += (products[row] == 0) & (product > 0)
                products[row] += product
        best, partners = np.zeros(count), nearest[i - start]
        for j in met[:n_met]:
            if j != i and products[j] > best[-1]:
                place = count - 1
                while place > 0 and products[j] > best[place - 1]:
                    best[place], partners[place] = best[place - 1], partners[place - 1]
                    place -= 1
                best[place], partners[place] = products[j], j
            products[j] = 0
    return nearest


@kernel
def _row_products(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    width: int,
    first: np.ndarray,
    second: np.ndarray,
) -> np.ndarray:
    result = np.zeros((2, len(first)))
    dense = np.zeros(width)
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        if pair == 0 or first[pair - 1] != i:
            for at in range(starts[i], starts[i + 1]):
                dense[columns[at]] = values[at]
        total = largest = 0.0
        for at in range(starts[j], starts[j + 1]):
            product = values[at] * dense[columns[at]]
            total += product
            largest = max(largest, product)
        result[0, pair], result[1, pair] = total, largest
        if pair + 1 == len(first) or first[pair + 1] != i:
            for at in range(starts[i], starts[i + 1]):
                dense[columns[at]] = 0.0
    return result
