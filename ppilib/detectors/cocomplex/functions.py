"""What GO says about pairs and sets of proteins."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, row_products, scaled, sizes, unit_rows
from ppilib._numerics.statistics import log_overlap_chance
from ppilib.detectors.cocomplex.pairs import TINY, Features, Pairs

if TYPE_CHECKING:
    from ppilib.ontology.gene_ontology import GeneOntology

BROAD = 300  # A term with more genes than this describes no single complex.


@dataclass(frozen=True)
class Aspect:
    """One aspect of GO, as matrices with a row per protein and a column per term."""

    specific: sparse.csr_array  # The root of each carried term's scaled information content.
    rare: sparse.csr_array  # Rows of length 1, in which the rarest terms weigh most.
    narrow: sparse.csr_array  # 1 for each carried term that is not broad.
    genes: np.ndarray  # Per term, in the whole genome.

    @classmethod
    def of(cls, go: GeneOntology, proteins: tuple[str, ...], name: str) -> Aspect:
        """The rows of these proteins."""
        terms, information = go.term_matrix(proteins, name)
        genes = go.terms(name)["genes"].to_numpy().clip(1)
        shared = (genes > 1) & (information > 0)  # Neither one gene's nor every gene's.
        return cls(
            scaled(terms, np.sqrt(information / information.max(initial=TINY))),
            unit_rows(scaled(terms, genes**-0.5 * shared)),
            scaled(terms, shared & (genes <= BROAD)),
            genes,
        )

    @cached_property
    def annotated(self) -> np.ndarray:
        """Per protein, whether it carries a term that not every gene does."""
        return sizes(self.specific) > 0

    @cached_property
    def _unit_narrow(self) -> sparse.csr_array:
        return unit_rows(self.narrow)

    def describe_pairs(self, pairs: Pairs) -> Features:
        """How alike the annotations of each pair are."""
        cosine = np.sqrt(pairs.products(self.rare))
        n_terms = sizes(self.specific)
        return {
            "best_term": pairs.best_product(self.specific),
            "rare_terms": cosine,
            **pairs.against_best("rare_terms", cosine),
            "terms": np.log1p(np.minimum(n_terms[pairs.first], n_terms[pairs.second])),
        }

    def likeness(
        self, sets: sparse.csr_array, rows: np.ndarray, proteins: np.ndarray
    ) -> np.ndarray:
        """For each (set, protein), its mean cosine in rare terms with the set's other members."""
        inside = entries(sets, rows, proteins)
        both = sparse.vstack([sets @ self.rare, self.rare], format="csr")
        summed = row_products(both, rows, sets.shape[0] + proteins)[0]
        with_itself = inside * sizes(self.rare).clip(max=1)[proteins]
        return (summed - with_itself).clip(0) / (sizes(sets)[rows] - inside)

    def sameness(self, sets: sparse.csr_array) -> np.ndarray:
        """Per set, the mean cosine of two members' narrow terms: 1 if all have the same ones."""
        rows, size = self._unit_narrow, sizes(sets)
        summed, with_themselves = sets @ rows, sets @ sizes(rows).clip(max=1)
        return ((summed * summed).sum(axis=1) - with_themselves) / (size * (size - 1))

    def log_chance(self, sets: sparse.csr_array, pools: np.ndarray) -> np.ndarray:
        """Per set, the least ln P of a term that most of its annotated members carry.

        P is the chance that as many carry it among `pools` random genes, since a set that was
        picked from a long list had that many tries.
        """
        counts = sets @ self.narrow
        rows, terms = np.repeat(np.arange(sets.shape[0]), sizes(counts)), counts.indices
        shared = np.minimum(counts.data, self.genes[terms])  # Two names may stand for one gene.
        most = (shared >= 2) & (shared > (sets @ self.annotated)[rows] / 2)
        rows, terms, shared = rows[most], terms[most], shared[most]
        genome, least = self.genes.max(initial=1), np.zeros(sets.shape[0])
        drawn = np.minimum(pools[rows], genome)
        np.minimum.at(least, rows, log_overlap_chance(shared, drawn, self.genes[terms], genome))
        return least
