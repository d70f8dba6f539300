"""The scored network, and the features of sets and of their members within it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ppilib._numerics.kernels import in_chunks, kernel
from ppilib._numerics.sparse import arrays, entries, exact_sums
from ppilib.detectors.cocomplex.candidates import sizes
from ppilib.detectors.cocomplex.evidence import Evidence, Features

NEGLIGIBLE = 0.01  # Less probable pairs are dropped, which keeps everything sparse.
NEARBY = 0.03  # An outsider is considered as a member from this mean probability on.


@dataclass(frozen=True)
class Links:
    """Each pair's probability of sharing a complex, and what it was before GO had a say."""

    evidence: Evidence
    probability: np.ndarray
    before_go: np.ndarray

    @cached_property
    def channels(self) -> dict[str, sparse.csr_array]:
        """Symmetric matrices over the same pairs, of all that is averaged over a set."""
        pairs, features = self.evidence.pairs, self.evidence.features
        kept = np.flatnonzero(self.probability > NEGLIGIBLE)
        i, j = pairs.first[kept], pairs.second[kept]
        shape = (pairs.n_proteins, pairs.n_proteins)
        layout = sparse.csr_array((np.tile(kept, 2), (np.r_[i, j], np.r_[j, i])), shape=shape)
        shown = ("edge", "weight", "neighbourhood", "reciprocal")
        values = {
            "probability": exact_sums(self.probability),
            "square": self.probability**2,
            "before_go": self.before_go,
            **{name: features[name] for name in shown if name in features},
        }
        return {
            name: sparse.csr_array((value[layout.data], layout.indices, layout.indptr), shape=shape)
            for name, value in values.items()
        }

    @property
    def matrix(self) -> sparse.csr_array:
        return self.channels["probability"]

    def describe_sets(self, sets: sparse.csr_array) -> Features:
        """How strongly and evenly each set is linked inside, and how well it stands apart."""
        size = sizes(sets)
        values = np.column_stack([channel.data for channel in self.channels.values()])
        inputs = (*arrays(self.matrix)[:2], values, *arrays(sets)[:2])
        parts = in_chunks(lambda a, b: _set_sums(*inputs, a, b), len(size), 5_000, "scoring sets")
        *inside, weakest, loyalty, outsider, outsiders = np.concatenate(parts).T
        mean = dict(zip(self.channels, inside / (size * (size - 1)), strict=True))
        link = mean["probability"] + 1e-3
        return {
            "size": np.log(size),
            "smallness": 1 / size,
            "link": link,
            "log_link": np.log(link),
            "link_before_go": np.log(mean["before_go"] + 0.01),
            "evenness": link**2 / (mean["square"] + 1e-3),
            "density": mean["edge"],
            "weight": mean["weight"],
            "neighbourhood": mean["neighbourhood"],
            "weakest_member": weakest / (size - 1) / link,
            "loyalty": loyalty / size,
            "best_outsider": np.log(outsider / size / link + 0.1),
            "outsiders": np.log(outsiders / size**3 / link**2 + 0.05),
            "degree": sets @ self._log_degree / size,
        }

    def nearby(self, sets: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The (set, protein) pairs of all members, and of the outsiders that might be."""
        close = (sets @ self.matrix).multiply(1 / sizes(sets)[:, None]) > NEARBY
        return sparse.csr_array(close + sets).sorted_indices().nonzero()

    def describe_members(
        self, sets: sparse.csr_array, rows: np.ndarray, proteins: np.ndarray
    ) -> Features:
        """How each protein is linked to a set's other members, and how to the rest."""
        size, inside = sizes(sets), entries(sets, rows, proteins)
        others = size[rows] - inside
        mean = {
            name: entries(sets @ channel, rows, proteins) / others
            for name, channel in self.channels.items()
        }

        def typical(name: str) -> np.ndarray:
            return (np.bincount(rows, mean[name] * inside, len(size)) / size)[rows]

        link = mean["probability"]
        best = self.matrix.max(axis=1).toarray()[proteins] + 0.01
        return {
            "link": link,
            "log_link": np.log(link + 0.01),
            "link_to_typical": np.log(link / (typical("probability") + 1e-3) + 0.02),
            "link_before_go": np.log(mean["before_go"] + 0.01),
            "link_to_best": link / best,
            "best_link": best,
            "loyalty": link * others / (self.matrix.sum(axis=1)[proteins] + 0.01),
            "density_to_typical": mean["edge"] - typical("edge"),
            **{name: mean[name] for name in ("edge", "weight", "reciprocal") if name in mean},
            "size": np.log(size[rows]),
            "degree": self._log_degree[proteins],
        }

    @property
    def _log_degree(self) -> np.ndarray:
        return np.log1p(np.diff(self.evidence.network.weights.indptr))


@kernel
def _set_sums(
    starts: np.ndarray,
    partners: np.ndarray,
    values: np.ndarray,
    set_starts: np.ndarray,
    members: np.ndarray,
    start: int,
    stop: int,
) -> np.ndarray:
    """Per set: each channel's sum inside; then, in probability, the weakest member's links inside,
    the members' shares of links inside, the best outsider's links, and all outsiders' squared."""
    n, n_channels = len(starts) - 1, values.shape[1]
    sums = np.zeros((stop - start, n_channels + 4))
    set_of, met, totals = np.full(n, -1), np.full(n, 0), np.zeros(n)
    for number in range(start, stop):
        row, own = sums[number - start], members[set_starts[number] : set_starts[number + 1]]
        for member in own:
            set_of[member] = number
        n_met, row[-4] = 0, np.inf
        for member in own:
            inside, outside = 0.0, 1e-9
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
            row[-4] = min(row[-4], inside)
            row[-3] += inside / (inside + outside)
        for other in met[:n_met]:
            row[-2] = max(row[-2], totals[other])
            row[-1] += totals[other] ** 2
            totals[other] = 0
    return sums
