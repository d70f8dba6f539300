"""An ontology with one species' annotations: what detectors and notebooks call `go`."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from ppilib.errors import InputError, check_choice
from ppilib.ontology.annotations import NEGATED, Annotation, Annotations
from ppilib.ontology.similarity import MEASURES, TermSets, all_pairs, listed_pairs
from ppilib.ontology.terms import ASPECTS, RELATIONS, Term, Terms

UNKNOWN = -1  # stands in place of a gene's position
MIN_ANNOTATED_SHARE = 0.1  # Fewer matches than this are accidents, as with another species.
MAX_MATRIX_SIDE = 25_000  # 5 GB


class _Aspect(NamedTuple):
    """One aspect, cut down to the terms that annotate a gene, directly or as an ancestor."""

    table: pd.DataFrame
    direct: sparse.csr_array  # genes x terms, with a last, empty row for unmatched names
    ancestry: sparse.csr_array  # terms x terms


@dataclass(frozen=True, eq=False, repr=False)
class GeneOntology:
    """GO terms and annotations, from `ppilib.read_go` or `GeneOntology.build`. Immutable.

    A protein is matched to a gene by id, else by symbol, else by synonym, in any letter case. A
    name that several genes share matches none, and is reported once through `logging`. Ancestors
    follow `is_a` and `part_of`. A term's information content is IC = ln(N / n): N genes are
    annotated in its aspect, n of them to the term or a descendant.

    Attributes:
        ontology: The live terms and their links.
        annotations: All annotations, whatever their evidence, and the genes' names.
        exclude_evidence: The evidence codes that are left out.
        sources: The files that it was read from.

    Example:
        >>> from ppilib.ontology.terms import Term
        >>> go = GeneOntology.build(
        ...     [Term("GO:1", "process"), Term("GO:2", "splicing", is_a=["GO:1"])],
        ...     {"A": ["GO:2"], "B": ["GO:2"], "C": ["GO:1"]},
        ... )
        >>> go.similarity(["A", "B", "C"]).loc["A"].tolist()
        [1.0, 1.0, 0.0]
    """

    ontology: Terms
    annotations: Annotations
    exclude_evidence: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()
    _aspects: dict[str, _Aspect] = field(default_factory=dict, init=False)
    _reported: set[str] = field(default_factory=set, init=False)

    @classmethod
    def build(
        cls, terms: Iterable[Term], annotations: Mapping[str, Iterable[str]], release: str = ""
    ) -> GeneOntology:
        """Make an ontology in code.

        Args:
            terms: Each a `ppilib.ontology.terms.Term`.
            annotations: Each protein's term ids.
            release: What results should record as its version.

        Returns:
            The ontology.

        Example:
            >>> from ppilib.ontology.terms import Term
            >>> GeneOntology.build([Term("GO:1", "process")], {"A": ["GO:1"]}).annotated()
            ['A']
        """
        records = (Annotation(name, name, t) for name, ids in annotations.items() for t in ids)
        return cls(Terms.from_records(terms, release), Annotations.from_records(records, release))

    @property
    def release(self) -> str:
        """The versions of ontology and annotations, as their files state them."""
        ontology, annotations = self.ontology.release, self.annotations.release
        return f"ontology {ontology or 'undated'}, annotations {annotations or 'undated'}"

    @property
    def account(self) -> tuple[str, ...]:
        """What was read, mapped and left out, one sentence per entry."""
        genes, terms, left_out = self._usable
        given = self.annotations.term_ids
        old = sum(term in self.ontology.old_ids for term in given)
        excluded = ", ".join([*self.exclude_evidence, NEGATED])
        lines = [
            f"GO: {self.release}; {len(self.ontology.ids):,} terms.",
            f"Kept {len(terms):,} annotations of {len(np.unique(genes)):,} genes; "
            f"left out {left_out:,} marked {excluded}.",
        ]
        if old:
            lines.append(f"Mapped {old:,} alternative or replaced ids to their live terms.")
        if lost := self.lost_terms:
            lines.append(
                f"Left out the annotations to obsolete or unknown terms ({len(lost):,} in all), "
                f"such as {_examples(lost)}."
            )
        return tuple(lines)

    @property
    def lost_terms(self) -> list[str]:
        """The ids in the annotations that lead to no live term."""
        return sorted(t for t in self.annotations.term_ids if t not in self.ontology.positions)

    def restricted_to(self, proteins: Iterable[str]) -> GeneOntology:
        """Forget the annotations of all other proteins.

        Args:
            proteins: Names, by id, symbol or synonym.

        Returns:
            A copy, whose information content counts these proteins only.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.restricted_to(["A", "B"]).annotated()
            ['A', 'B']
        """
        rows = self.annotations.rows
        kept = rows[np.isin(rows[:, 0], self._genes(proteins))]
        return replace(self, annotations=replace(self.annotations, rows=kept))

    def symbols(self, proteins: Iterable[str]) -> list[str]:
        """Show which gene each name matches.

        Args:
            proteins: Names, by id, symbol or synonym.

        Returns:
            Each protein's gene symbol, or its own name if it matches no gene.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.symbols(["a", "unknown"])
            ['A', 'unknown']
        """
        names = name_list(proteins)
        genes = zip(names, self._genes(names), strict=True)
        return [name if gene == UNKNOWN else self.annotations.symbols[gene] for name, gene in genes]

    def aliases(self, proteins: Iterable[str]) -> list[list[str]]:
        """List all the names of each protein's gene.

        Args:
            proteins: Names, by id, symbol or synonym.

        Returns:
            For each, the symbol, ids and synonyms; none if it matches no gene.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.aliases(["a", "unknown"])
            [['A'], []]
        """
        genes = self._genes(proteins).tolist()
        return [[] if gene == UNKNOWN else self.annotations.names_of(gene) for gene in genes]

    def annotated(self, proteins: Iterable[str] | None = None, aspect: str = "BP") -> list[str]:
        """Pick the proteins that have a term in an aspect.

        Args:
            proteins: Names, by id, symbol or synonym. By default, all the genes' symbols.
            aspect: "BP" (process), "MF" (function) or "CC" (component).

        Returns:
            Those names, in the order given.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.annotated(["A", "O"])
            ['A']
        """
        names = sorted(set(self.annotations.symbols)) if proteins is None else name_list(proteins)
        counts = np.diff(self._aspect(aspect).direct.indptr)[self._genes(names)]
        return [name for name, count in zip(names, counts, strict=True) if count]

    def require_match(self, proteins: Iterable[str], aspect: str | None = None) -> str:
        """Raise InputError if less than a tenth of the proteins are annotated.

        Args:
            proteins: Names, by id, symbol or synonym.
            aspect: "BP", "MF" or "CC"; by default, any.

        Returns:
            A sentence that says how many are.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.require_match(["A", "O"])
            '1 of 2 proteins have a GO annotation.'
        """
        names = name_list(proteins)
        genes = self._genes(names)
        usable = np.isin(genes, self._gene_term_pairs(aspect)[0]).sum()
        found = f"{usable:,} of {len(names):,} proteins have a {aspect or 'GO'} annotation"
        needed = MIN_ANNOTATED_SHARE * len(names)
        if usable >= needed:
            return f"{found}."
        if (matched := (genes != UNKNOWN).sum()) >= needed:
            raise InputError(
                f"Only {found}, although {matched:,} match a gene. Evidence codes left out: "
                f"{', '.join(self.exclude_evidence) or 'none'}. Leave out fewer "
                "(exclude_evidence), use other annotations, or run without GO."
            )
        given = self.annotations
        raise InputError(
            f"Only {found}. The network has names such as {_examples(names)}; the annotations have "
            f"symbols such as {_examples(given.symbols)} and ids such as {_examples(given.ids)}. "
            "Use the annotations of the network's species, translate its names, or run without GO."
        )

    def terms(self, aspect: str = "BP") -> pd.DataFrame:
        """List the terms that some gene carries, directly or through a descendant.

        Args:
            aspect: "BP" (process), "MF" (function) or "CC" (component).

        Returns:
            A table by id, with `name`, `genes` (n) and `information` (IC).

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.terms("CC")["genes"].tolist()
            [14, 8, 6, 4, 4, 4]
        """
        return self._aspect(aspect).table.copy(deep=False)

    def links(self, aspect: str = "BP") -> pd.DataFrame:
        """List the links among `terms(aspect)`.

        Args:
            aspect: "BP" (process), "MF" (function) or "CC" (component).

        Returns:
            A table of `term`, `parent` and `relation`.

        Example:
            >>> from ppilib.datasets import toy
            >>> sorted(set(toy().go.links()["relation"]))
            ['is_a', 'part_of']
        """
        ids, (term, parent, relation) = np.array(self.ontology.ids), self.ontology.links.T
        relations = np.array(list(RELATIONS))[relation]
        table = pd.DataFrame({"term": ids[term], "parent": ids[parent], "relation": relations})
        return table[table["term"].isin(self.terms(aspect).index)].reset_index(drop=True)

    def terms_of(self, protein: str, aspect: str = "BP") -> pd.DataFrame:
        """List the terms that a protein is directly annotated to.

        Args:
            protein: A name, by id, symbol or synonym.
            aspect: "BP" (process), "MF" (function) or "CC" (component).

        Returns:
            Their rows of `terms`.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.terms_of("A", "CC")["name"].tolist()
            ['polymerase']
        """
        table, direct, _ = self._aspect(aspect)
        return table.iloc[direct[self._genes([protein])].indices]

    def ancestors(self, term: str) -> pd.DataFrame:
        """List a term and all the terms above it.

        Args:
            term: An id, current or old.

        Returns:
            Their rows of `terms`, the rarest first, with Wang's `s_value` of each.

        Example:
            >>> from ppilib.datasets import toy
            >>> go = toy().go
            >>> go.ancestors(go.terms_of("J", "CC").index[0])["name"].tolist()
            ['vesicle coat', 'cytoplasm', 'cellular_component']
        """
        aspect, row = self._locate(term)
        table, _, ancestry = self._aspect(aspect)
        above = ancestry[[row]]
        found = table.iloc[above.indices].assign(s_value=above.data)
        return found.sort_values(["genes", "s_value", "term"], ascending=[True, False, True])

    def term_matrix(
        self, proteins: Iterable[str], aspect: str = "BP", *, ancestors: bool = True
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Tabulate which protein carries which term.

        Args:
            proteins: Names, by id, symbol or synonym.
            aspect: "BP" (process), "MF" (function) or "CC" (component).
            ancestors: Whether a protein also carries the terms above its own.

        Returns:
            A sparse matrix of proteins by `terms(aspect)` with ones, and each term's IC.

        Example:
            >>> from ppilib.datasets import toy
            >>> carried, information = toy().go.term_matrix(["A", "O"], "CC")
            >>> carried.sum(axis=1).tolist()
            [3.0, 0.0]
        """
        table, direct, ancestry = self._aspect(aspect)
        carried = direct[self._genes(proteins)]
        carried = (carried @ ancestry).sign() if ancestors else carried
        carried.sort_indices()
        return carried, table["information"].to_numpy(copy=True)

    def term_similarity(self, first: str, second: str, measure: str = "lin") -> float:
        """Compare two terms, as `similarity` defines it.

        Args:
            first, second: The ids of two terms of one aspect.
            measure: "resnik", "lin" or "wang".

        Returns:
            Their similarity, from 0 to 1.

        Example:
            >>> from ppilib.datasets import toy
            >>> go = toy().go
            >>> round(go.term_similarity(*go.terms().index[[3, 4]], "wang"), 2)
            0.66
        """
        (aspect, a), (other, b) = self._locate(first), self._locate(second)
        if aspect != other:
            raise InputError(f"{first} is in {aspect} and {second} in {other}. Use one aspect.")
        one_term_each = sparse.eye_array(len(self.terms(aspect)), format="csr")[[a, b]]
        return float(all_pairs(self._term_sets(one_term_each, aspect, measure), measure)[0, 1])

    def similarity(
        self, names: Iterable[str], aspect: str = "BP", measure: str = "lin"
    ) -> pd.DataFrame:
        """The similarity of every protein to every other, from 0 to 1; NaN where unannotated.

        For terms s and t, let c be the common ancestor with the largest IC.

        - `resnik` is IC(c) divided by the aspect's largest IC. A broad term scores low even
          with itself.
        - `lin` is 2 IC(c) / (IC(s) + IC(t)), and 1 for a term with itself.
        - `wang` is the share of the S-values of s and t that lies on common ancestors.

        Two proteins score the best-match average: each term of one takes its best match among
        the terms of the other, these are averaged, and then so are the two directions.

        Args:
            names: Up to 25,000 proteins, by id, symbol or synonym.
            aspect: "BP" (process), "MF" (function) or "CC" (component).
            measure: "resnik", "lin" or "wang".

        Returns:
            A square table, with the names as its index and its columns.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.similarity(["A", "B", "J"]).loc["A"].round(2).tolist()
            [1.0, 1.0, 0.0]

        References:
            Resnik 1995, IJCAI; Lin 1998, ICML; Wang et al. 2007, Bioinformatics 23:1274.
        """
        names = name_list(names)
        if len(names) > MAX_MATRIX_SIDE:
            raise InputError(
                f"A matrix of {len(names):,} proteins is past the limit of {MAX_MATRIX_SIDE:,}. "
                "Ask pair_similarity for the pairs that you need."
            )
        sets = self._term_sets(self._aspect(aspect).direct[self._genes(names)], aspect, measure)
        return pd.DataFrame(all_pairs(sets, measure), index=names, columns=names, copy=False)

    def pair_similarity(
        self,
        proteins: Iterable[str],
        first: ArrayLike,
        second: ArrayLike,
        aspect: str = "BP",
        measure: str = "lin",
    ) -> np.ndarray:
        """Compute `similarity` for listed pairs only, in memory linear in their number.

        Args:
            proteins: Names, by id, symbol or synonym.
            first, second: The two ends of each pair, as positions in `proteins`.
            aspect: "BP" (process), "MF" (function) or "CC" (component).
            measure: "resnik", "lin" or "wang".

        Returns:
            One similarity per pair; NaN where a protein has no term.

        Example:
            >>> from ppilib.datasets import toy
            >>> toy().go.pair_similarity(["A", "B", "J"], [0, 0], [1, 2]).round(2).tolist()
            [1.0, 0.0]
        """
        genes = self._genes(proteins)
        a, b = np.asarray(first), np.asarray(second)
        if (
            a.ndim != 1
            or a.shape != b.shape
            or not all(_are_positions(x, len(genes)) for x in (a, b))
        ):
            raise InputError(
                f"first and second must be equally long lists of positions from 0 to "
                f"{len(genes) - 1}. For names, use similarity."
            )
        sets = self._term_sets(self._aspect(aspect).direct[genes], aspect, measure)
        return listed_pairs(sets, a.astype(np.int32), b.astype(np.int32), measure)

    def __repr__(self) -> str:
        terms, genes = len(self.ontology.ids), len(np.unique(self._usable[0]))
        return f"<GeneOntology: {terms:,} terms, {genes:,} annotated genes; {self.release}>"

    def _genes(self, proteins: Iterable[str]) -> np.ndarray:
        """Each protein's gene, or UNKNOWN, which as an index picks the empty last row."""
        names = name_list(proteins)
        meanings = list(map(self.annotations.meanings, names))
        ambiguous = {str(n) for n, genes in zip(names, meanings, strict=True) if len(genes) > 1}
        if new := ambiguous - self._reported:
            self._reported.update(new)
            logging.getLogger("ppilib").warning(
                f"Left without GO terms, as each could mean several genes ({len(new):,} in all): "
                f"{', '.join(sorted(new)[:10])}. Use the gene's own symbol or id instead."
            )
        return np.array(
            [min(genes) if len(genes) == 1 else UNKNOWN for genes in meanings], np.int32
        )

    @cached_property
    def _usable(self) -> tuple[np.ndarray, np.ndarray, int]:
        """The distinct usable (gene, live term) pairs, and the count of excluded annotations."""
        given, positions = self.annotations, self.ontology.positions
        genes, terms, evidence = given.rows.T
        live = np.array([positions.get(term, -1) for term in given.term_ids], dtype=int)[terms]
        excluded = np.isin(given.evidence_codes, [*self.exclude_evidence, NEGATED])[evidence]
        keep = ~excluded & (live >= 0)
        keys = pd.unique(live[keep] * len(given.symbols) + genes[keep])
        terms, genes = np.divmod(keys, len(given.symbols))
        return genes, terms, int(excluded.sum())

    def _gene_term_pairs(self, aspect: str | None) -> tuple[np.ndarray, np.ndarray]:
        genes, terms, _ = self._usable
        if aspect is None:
            return genes, terms
        check_choice("aspect", aspect, ASPECTS)
        keep = self.ontology.aspects[terms] == ASPECTS.index(aspect)
        return genes[keep], terms[keep]

    def _aspect(self, aspect: str) -> _Aspect:
        check_choice("aspect", aspect, ASPECTS)
        if aspect not in self._aspects:
            genes, terms = self._gene_term_pairs(aspect)
            used, ancestry = self.ontology.ancestry(np.unique(terms).tolist())
            places = (genes.astype(np.int32), np.searchsorted(used, terms).astype(np.int32))
            shape = (len(self.annotations.symbols) + 1, len(used))
            direct = sparse.csr_array((np.ones(len(genes)), places), shape=shape)
            counts = np.bincount((direct @ ancestry).indices, minlength=len(used))
            table = pd.DataFrame(
                {
                    "name": [self.ontology.names[term] for term in used],
                    "genes": counts,
                    "information": np.log(len(np.unique(genes)) / counts),
                },
                index=pd.Index([self.ontology.ids[term] for term in used], name="term"),
            )
            self._aspects[aspect] = _Aspect(table, direct, ancestry)
        return self._aspects[aspect]

    def _locate(self, term: str) -> tuple[str, int]:
        """A term's aspect, and its row in that aspect's table."""
        if (position := self.ontology.positions.get(term)) is not None:
            aspect, live = ASPECTS[self.ontology.aspects[position]], self.ontology.ids[position]
            if (row := self.terms(aspect).index.get_indexer([live])[0]) >= 0:
                return aspect, row
        raise InputError(f"No gene carries the term {term!r}. Take an id from go.terms(aspect).")

    def _term_sets(self, direct: sparse.csr_array, aspect: str, measure: str) -> TermSets:
        check_choice("measure", measure, MEASURES)
        table, _, ancestry = self._aspect(aspect)
        information = table["information"].to_numpy()
        used = np.unique(direct.indices)
        scaled = information / (information.max(initial=0) or 1)
        return TermSets(direct[:, used], ancestry[used], scaled, used)


def check_go(go: object, *, required: bool = False) -> None:
    """Refuse a `go` that is not what `read_go` gives, such as a file's name."""
    if (required or go is not None) and not isinstance(go, GeneOntology):
        raise InputError(
            f"`go` must be a GeneOntology, not {type(go).__name__}. Read the ontology and the "
            "annotations first: go=ppilib.read_go('go-basic.obo', 'annotations.gaf')."
        )


def name_list(proteins: Iterable[str]) -> list[str]:
    """The names as a list. A lone string is refused, not read as letters."""
    if isinstance(proteins, str):
        raise InputError(f"Expected a list of names, not one name. Write [{proteins!r}].")
    return list(proteins)


def _are_positions(positions: np.ndarray, count: int) -> bool:
    if not positions.size:
        return True
    return positions.dtype.kind in "iu" and positions.min() >= 0 and positions.max() < count


def _examples(names: list[str]) -> str:
    """A few names from all over the list, since its start is often untypical."""
    return ", ".join(map(str, names[len(names) // 8 :: len(names) // 4 + 1]))
