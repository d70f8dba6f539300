"""Which GO terms a set of proteins carries more often than its background does."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.statistics import log_overlap_chance
from ppilib.errors import InputError, check_range
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology, check_go, name_list
from ppilib.progress import progress


class _Study(NamedTuple):
    """Sets and terms over the annotated proteins of the background."""

    members: sparse.csr_array  # sets x proteins
    carried: sparse.csr_array  # proteins x terms, ancestors included
    terms: pd.DataFrame

    @classmethod
    def of(
        cls,
        sets: Iterable[Iterable[str]],
        go: GeneOntology,
        background: Network | Iterable[str],
        aspect: str,
    ) -> _Study:
        check_go(go, required=True)
        listed = background.proteins if isinstance(background, Network) else name_list(background)
        names = dict.fromkeys(listed)
        go.require_match(names, aspect)
        columns = {name: column for column, name in enumerate(go.annotated(names, aspect))}
        rows = []
        for number, proteins in enumerate(sets, 1):
            distinct = set(name_list(proteins))
            if outside := [str(name) for name in distinct if name not in names]:
                raise InputError(
                    f"{min(outside)}, in set {number}, is not in the background. Use as background "
                    "every protein that could have been in a set, such as the network's."
                )
            rows.append([columns[name] for name in distinct if name in columns])
        indices = np.array([column for row in rows for column in row], dtype=int)
        members = sparse.csr_array(
            (np.ones(len(indices)), indices, np.cumsum([0, *map(len, rows)])),
            shape=(len(rows), len(columns)),
        )
        carried, _ = go.term_matrix(columns, aspect)
        present = np.unique(carried.indices)
        return cls(members, carried[:, present], go.terms(aspect).iloc[present])

    def counts(self) -> pd.DataFrame:
        """A row for each set and each term that one of its proteins carries."""
        shared = (self.members @ self.carried).tocoo()
        return pd.DataFrame(
            {
                "complex": shared.row.astype(int) + 1,
                "term": self.terms.index[shared.col],
                "name": self.terms["name"].array[shared.col],
                "count": shared.data.astype(int),
                "size": np.diff(self.members.indptr).astype(int)[shared.row],
                "background_count": np.bincount(self.carried.indices)[shared.col],
                "background_size": self.carried.shape[0],
                "information": self.terms["information"].to_numpy()[shared.col],
            }
        )


def enrichment(
    sets: Iterable[Iterable[str]],
    go: GeneOntology,
    background: Network | Iterable[str],
    aspect: str = "BP",
    *,
    max_fdr: float = 0.05,
) -> pd.DataFrame:
    """The terms that are over-represented in each set, as goatools finds them.

    Fisher's exact test is one-sided. Benjamini and Hochberg's correction runs within each set, over
    all terms of the aspect that the background carries. Proteins without a term in the aspect
    count in neither set nor background. For many sets, `best_terms` is much quicker.

    Args:
        sets: Complexes, or any sets of names.
        go: From `read_go`.
        background: Every protein that could have been in a set: usually the network.
        aspect: "BP" (process), "MF" (function) or "CC" (component).
        max_fdr: Terms with a larger corrected p value are left out.

    Returns:
        A row per set and term, the best term first: `complex` (the set's number, from 1), `term`,
        `name`; `count` of the set's `size` proteins carry it, as do `background_count` of
        `background_size`; `p_value` and `fdr`.

    Example:
        >>> from ppilib.datasets import toy
        >>> example = toy()
        >>> terms = enrichment([list("JKLM")], example.go, example.network, "CC")
        >>> terms[["name", "count", "size", "fdr"]].round(3)
                   name  count  size    fdr
        0  vesicle coat      4     4  0.006
        1     cytoplasm      4     4  0.045
    """
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GOTerm

    check_range("max_fdr", max_fdr, 0, 1)
    study = _Study.of(sets, go, background, aspect)
    counts, ids = study.counts(), study.terms.index.to_numpy()
    results = {}
    if len(counts):
        # Ancestors are in already, so goatools needs the terms but not their links.
        carried = {row: set(ids[terms]) for row, terms in enumerate(study.carried.tolil().rows)}
        dag = {term: GOTerm() for term in ids}
        for term, record in dag.items():
            record.id = term
        tester = GOEnrichmentStudy(
            list(carried),
            carried,
            dag,
            propagate_counts=False,
            methods=["fdr_bh"],
            alternative="greater",
            log=None,
        )
        for number, members in enumerate(progress(study.members.tolil().rows, "enrichment"), 1):
            for found in tester.run_study(members):
                if found.study_count:
                    results[number, found.GO] = found.p_uncorrected, found.p_fdr_bh
    tested = [results[key] for key in zip(counts["complex"], counts["term"], strict=True)]
    counts[["p_value", "fdr"]] = np.reshape(tested, (-1, 2))
    return _best_first(counts[counts["fdr"] <= max_fdr])


def best_terms(
    sets: Iterable[Iterable[str]],
    go: GeneOntology,
    background: Network | Iterable[str],
    aspect: str = "BP",
    *,
    max_fdr: float = 0.05,
) -> pd.DataFrame:
    """Each set's most enriched term, for thousands of sets at once.

    Args:
        sets, go, background, aspect, max_fdr: As in `enrichment`.

    Returns:
        Each set's first row of `enrichment`. A set without an enriched term has no row.

    Example:
        >>> from ppilib.datasets import toy
        >>> example = toy()
        >>> sets = [list("ABCE"), list("JKLM")]
        >>> best_terms(sets, example.go, example.network, "CC")["name"].tolist()
        ['polymerase', 'vesicle coat']
    """
    terms = enriched_terms(sets, go, background, aspect, max_fdr=max_fdr)
    return terms.drop_duplicates("complex", ignore_index=True)


def enriched_terms(
    sets: Iterable[Iterable[str]],
    go: GeneOntology,
    background: Network | Iterable[str],
    aspect: str = "BP",
    *,
    max_fdr: float = 0.05,
) -> pd.DataFrame:
    """The rows of `enrichment`, computed for all sets at once without goatools."""
    check_range("max_fdr", max_fdr, 0, 1)
    study = _Study.of(sets, go, background, aspect)
    counts = study.counts()
    tables = counts.groupby(["count", "size", "background_count"])
    count, size, carriers = tables.size().index.to_frame().to_numpy(dtype=int).T
    tails = np.exp(log_overlap_chance(count, size, carriers, study.carried.shape[0]))
    counts["p_value"] = tails[tables.ngroup()]
    ranked = _best_first(counts)
    # A corrected value is the smallest p m / rank from its rank on; terms without a row have p = 1.
    scaled = ranked["p_value"] * len(study.terms) / (ranked.groupby("complex").cumcount() + 1)
    ranked["fdr"] = scaled[::-1].groupby(ranked["complex"]).cummin().clip(upper=1)
    return ranked[ranked["fdr"] <= max_fdr].reset_index(drop=True)


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    """By set and p value. A tie goes to the more informative term, and then to the lower id."""
    keys = ["complex", "p_value", "information", "term"]
    ordered = table.sort_values(keys, ascending=[True, True, False, True], ignore_index=True)
    return ordered.drop(columns="information")
