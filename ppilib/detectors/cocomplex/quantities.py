"""What the amounts in a pull-down say: enrichment over controls, and abundance beside the bait."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import scaled, unit_rows
from ppilib.detectors.cocomplex.pairs import Features, Pairs
from ppilib.network import Network
from ppilib.scoring.copurification import Screen

FULL_ENRICHMENT = 8  # In log2. Beyond this, a fold change shows only how gaps were filled.
TRACE = 1e-3  # Of the bait's amount. Less than this is at the limit of detection.
# A subunit comes down in at least a tenth of the bait's amount, and 16 times that of controls.
SUBUNIT_ABUNDANCE, SUBUNIT_ENRICHMENT = 0.1, 4 / FULL_ENRICHMENT


@dataclass(frozen=True)
class Quantities:
    """Matrices with a row per protein and a column per bait, which has 1 in its own column."""

    enrichment: sparse.csr_array  # From 0 to 1.
    abundance: sparse.csr_array  # Relative to the bait, and at most 1.
    measured: np.ndarray  # Per column: whether the bait's own amount is known.
    background: np.ndarray  # The abundances of all the table's rows, hits or not.

    @classmethod
    def of(cls, strong: Network, observed: pd.DataFrame | None) -> Quantities | None:
        """The amounts of the strong pairs, or None if the table has none.

        Where the table does not give the bait's amount, its most abundant hit stands in for it.
        """
        if observed is None or not strong.n_pairs or "log2_fold_change" not in observed:
            return None
        bait, prey = (strong.index.get_indexer(observed[side]) for side in ("bait", "prey"))
        size = len(strong.proteins)
        if "relative_abundance" in observed:
            amount = observed["relative_abundance"]
            measured = np.isin(np.arange(size), bait[(bait == prey) & (amount > 0)])
        elif "abundance" in observed:
            top = observed["abundance"].where(observed["hit"]).groupby(bait).transform("max")
            amount, measured = observed["abundance"] / top, np.zeros(size, bool)
        else:
            return None
        rows = pd.DataFrame(
            {
                "enrichment": (observed["log2_fold_change"] / FULL_ENRICHMENT).clip(TRACE, 1),
                "abundance": amount.clip(TRACE, 1),
            }
        )
        if rows.dropna().empty:
            return None
        rows, hit = rows.fillna(rows[observed["hit"]].median()).fillna(TRACE), observed["hit"]
        best = rows[hit].groupby([bait[hit], prey[hit]]).max()
        values = best.reindex(pd.MultiIndex.from_arrays(_hits(strong)), fill_value=TRACE)
        matrices = (_as_matrix(strong, values[name].to_numpy()) for name in rows)
        return cls(next(matrices), next(matrices), measured, rows["abundance"].to_numpy())

    def dealt_to(self, real: Network, decoy: Network, random: np.random.Generator) -> Quantities:
        """The amounts of a decoy: those of the real hits, in a random order.

        Amounts beside a measured bait can corroborate a complex by themselves, so the decoy must
        show how often chance does that. They come from all the table's rows instead.
        """
        bait, prey = _hits(real)
        enrichment, abundance = (
            random.permutation(matrix[prey, bait]) for matrix in (self.enrichment, self.abundance)
        )
        abundance = np.where(
            self.measured[bait], random.choice(self.background, len(bait)), abundance
        )
        matrices = _as_matrix(decoy, enrichment), _as_matrix(decoy, abundance)
        return Quantities(*matrices, self.measured, self.background)

    @property
    def profiles(self) -> sparse.csr_array:
        """Each protein's amounts across the baits, discounted where it is barely enriched."""
        return self.abundance.sqrt() * self.enrichment

    @property
    def subunits(self) -> sparse.csr_array:
        """1 where a protein comes down with a measured bait as a subunit of its complex would."""
        plenty = self.abundance >= SUBUNIT_ABUNDANCE
        return scaled(plenty * (self.enrichment >= SUBUNIT_ENRICHMENT), self.measured)

    def describe_pairs(self, pairs: Pairs) -> Features:
        """Each pair in the pull-down where both show best, and their likeness over all."""
        likeness = pairs.products(unit_rows(self.profiles))
        together = pairs.best_product(self.profiles)
        return {
            "enrichment": pairs.best_product(self.enrichment),
            "abundance": np.log(pairs.best_product(self.abundance) + TRACE**2),
            "both": np.log(together + TRACE),
            "beside_bait": pairs.best_product(scaled(self.profiles, self.measured)),
            "likeness": likeness,
            "likeness_by_both": likeness * np.sqrt(together),
        }


def _hits(network: Network) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each distinct bait and other prey, sorted by bait."""
    return Screen.of(network).retrieved.sorted_indices().nonzero()


def _as_matrix(network: Network, values: np.ndarray) -> sparse.csr_array:
    (bait, prey), size = _hits(network), len(network.proteins)
    own = np.unique(bait)
    places = np.r_[prey, own], np.r_[bait, own]
    return sparse.csr_array((np.r_[values, np.ones(len(own))], places), (size, size))
