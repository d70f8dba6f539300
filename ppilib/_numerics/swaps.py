"""The shuffle behind both null models: of clusters' members, and of a network's edges."""

import numpy as np

from ppilib._numerics.kernels import kernel

# Passes that it takes to forget the starting point where many swaps are refused.
MIXING_PASSES = 20


class Shuffler:
    """Shuffles the entries of a ragged table in place; row r is `entries[starts[r]:starts[r + 1]]`.

    Each pass is a Fisher-Yates shuffle that skips any swap which would put an entry twice into
    one row, or `barred[r]` into row r. Rows keep their lengths and entries their frequencies.
    Every swap undoes itself, so all the arrangements within reach are equally likely in the long
    run. A `symmetric` table lists a graph's neighbours, and stays symmetric.
    """

    def __init__(
        self,
        starts: np.ndarray,
        entries: np.ndarray,
        random: np.random.Generator,
        barred: np.ndarray | None = None,
        symmetric: bool = False,
    ) -> None:
        self.rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        self.entries = entries.astype(np.int32)
        self._random = random
        barred = np.full(len(starts), -1) if barred is None else barred.astype(np.int64)
        # Where each edge stands the other way round. A graph's rows start out sorted.
        mirrors = np.argsort(entries, kind="stable") if symmetric else np.empty(0, np.int64)
        self._rules = starts.astype(np.int64), barred, mirrors

    def shuffle(self) -> None:
        """Make one pass."""
        _swap(self.entries, self.rows, *self._rules, self._random.random(len(self.entries)))


@kernel
def _swap(
    entries: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    barred: np.ndarray,
    mirrors: np.ndarray,
    draws: np.ndarray,
) -> None:
    symmetric = len(mirrors) > 0
    for slot in range(len(entries)):
        other = int(draws[slot] * (slot + 1))
        a, b, c, d = rows[slot], entries[slot], rows[other], entries[other]
        refused = (d == barred[a]) | (b == barred[c])
        for row, entry in ((a, np.int64(d)), (c, np.int64(b))):
            if symmetric and starts[entry + 1] - starts[entry] < starts[row + 1] - starts[row]:
                row, entry = entry, row  # Either end knows of an edge, so spare the hub's long row.
            for at in range(starts[row], starts[row + 1]):
                refused |= entries[at] == entry
        if refused:
            continue
        entries[slot], entries[other] = d, b
        if symmetric:  # The edges a-b and c-d are now a-d and c-b.
            at_b, at_d = mirrors[slot], mirrors[other]
            entries[at_b], entries[at_d] = c, a
            mirrors[slot], mirrors[at_d], mirrors[other], mirrors[at_b] = at_d, slot, at_b, other
