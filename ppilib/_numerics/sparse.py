"""Compare chosen rows of a sparse matrix without forming the whole product."""

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


def arrays(matrix: sparse.csr_array) -> Rows:
    """A CSR matrix as writable arrays of fixed types, so that each kernel compiles once."""
    return (
        np.require(matrix.indptr, np.int32, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]),
        np.require(matrix.data, np.float64, ["C", "W"]),
    )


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


def row_products(
    matrix: sparse.csr_array, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the largest of `matrix[i] * matrix[j]` for each pair (i, j), sorted by i."""
    rows, width = arrays(matrix), matrix.shape[1]
    first, second = (np.require(side, np.int32, ["C", "W"]) for side in (first, second))
    parts = in_chunks(
        lambda a, b: _row_products(*rows, width, first[a:b], second[a:b]),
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
    both = (*arrays(matrix), *arrays(sparse.csr_array(matrix.T)))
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
    products, met = np.zeros(len(starts)), np.zeros(len(starts), np.int64)
    for i in range(start, stop):
        n_met = 0
        for at in range(starts[i], starts[i + 1]):
            for to in range(column_starts[columns[at]], column_starts[columns[at] + 1]):
                product = values[at] * column_values[to]
                if products[rows[to]] == 0 and product > 0:
                    met[n_met] = rows[to]
                    n_met += 1
                products[rows[to]] += product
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
