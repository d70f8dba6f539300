"""The network of probabilities, and the features of a set of proteins within it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import Graph, adjacency, exact_sums, sizes, sums_inside
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.pairs import TINY, Features

NEGLIGIBLE = 0.01  # Less probable pairs are dropped, which keeps everything sparse.
FLOOR = 0.1  # Added to a ratio under a logarithm, so that a tenth and nothing are much the same.
AVERAGED = (
    "edge",
    "weight",
    "closeness",
    "neighbourhood",
    "reciprocal",
)  # Of the features of pairs.


@dataclass(frozen=True)
class Links:
    """Each pair's probability of sharing a complex, and what it was before GO had a say."""

    evidence: Evidence
    probability: np.ndarray
    before_go: np.ndarray

    @cached_property
    def _layout(self) -> sparse.csr_array:
        """A symmetric matrix that holds the number of each pair that is not negligible."""
        pairs, kept = self.evidence.pairs, np.flatnonzero(self.probability > NEGLIGIBLE)
        i, j = pairs.first[kept], pairs.second[kept]
        shape = (pairs.n_proteins, pairs.n_proteins)
        return sparse.csr_array((np.tile(kept, 2), (np.r_[i, j], np.r_[j, i])), shape=shape)

    def as_matrix(self, values: np.ndarray) -> sparse.csr_array:
        """A value per pair as a symmetric matrix, without the negligible pairs."""
        layout = self._layout
        return sparse.csr_array((values[layout.data], layout.indices, layout.indptr), layout.shape)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The probabilities."""
        return self.as_matrix(exact_sums(self.probability))

    def describe_sets(self, sets: sparse.csr_array) -> Features:
        """How strongly and evenly each set is linked inside, and how well it stands apart."""
        evidence, size = self.evidence, sizes(sets)
        channels = {
            "link": exact_sums(self.probability),
            "square": self.probability**2,
            "before_go": self.before_go,
            **{name: evidence.features[name] for name in AVERAGED if name in evidence.features},
        }
        values = np.column_stack([channel[self._layout.data] for channel in channels.values()])
        inputs = adjacency(self._layout), values, adjacency(sets)
        parts = in_chunks(lambda a, b: _set_sums(*inputs, a, b), len(size), 5_000, "scoring sets")
        *inside, weakest, loyalty, outsider, outsiders = np.concatenate(parts).T
        mean = dict(zip(channels, inside / (size * (size - 1)), strict=True))
        baits, pulled = sets @ evidence.is_bait, sums_inside(sets, evidence.pulls)
        tries = baits * (size - 1)
        link = mean["link"].clip(NEGLIGIBLE)
        return {
            "size": np.log(size),
            "smallness": 1 / size,
            "link": link,
            "log_link": np.log(link),
            "link_before_go": np.log(mean["before_go"] + NEGLIGIBLE),
            "evenness": link**2 / mean["square"].clip(link**2),
            **{name: mean[name] for name in AVERAGED if name in mean},
            "weakest_member": weakest / (size - 1) / link,
            "loyalty": loyalty / size,
            "best_outsider": np.log(outsider / size / link + FLOOR),
            "outsiders": np.log(outsiders / size**3 / link**2 + FLOOR / 2),
            "degree": sets @ np.log1p(sizes(evidence.rank)) / size,
            "baits": baits / size,
            "retrieved": (pulled - tries / 2) / (tries + 1),
        }


@kernel
def _set_sums(links: Graph, values: np.ndarray, sets: Graph, start: int, stop: int) -> np.ndarray:
    """Per set, each column of `values` summed inside it, and four sums of the first column.

    They are the links of the weakest member to the others; the members' shares of their links
    that stay inside; the links of the best outsider; and the squared links of all outsiders.
    """
    (starts, partners), (set_starts, members) = links, sets
    n, n_channels = len(starts) - 1, values.shape[1]
    sums = np.zeros((stop - start, n_channels + 4))
    set_of, met, totals = np.full(n, -1), np.full(n, 0), np.zeros(n)
    for number in range(start, stop):
        row, own = sums[number - start], members[set_starts[number] : set_starts[number + 1]]
        for member in own:
            set_of[member] = number
        n_met, weakest, loyalty = 0, np.inf, 0.0
        for member in own:
            inside, outside = 0.0, TINY
            for at in range(starts[member], starts[member + 1]):
                other, link = partners[at], values[at, 0]
                if set_of[other] == number:
                    inside += link
                    for channel in range(n_channels):
                        row[channel] += values[at, channel]
                    continue
                if totals[other] == 0:
                    met[n_met] = other
                    n_met += 1
                totals[other] += link
                outside += link
            weakest = min(weakest, inside)
            loyalty += inside / (inside + outside)
        outsider = outsiders = 0.0
        for other in met[:n_met]:
            outsider = max(outsider, totals[other])
            outsiders += totals[other] ** 2
            totals[other] = 0
        for place, total in enumerate((weakest, loyalty, outsider, outsiders)):
            row[n_channels + place] = total
    return sums
