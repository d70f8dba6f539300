"""Known complexes, from a reference and from GO, and which of them a found complex matches.

Proteins are compared as genes, so an old name or another letter case is never a new subunit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.complexes import Complexes, omega
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.ontology.gene_ontology import GeneOntology

STATUSES = KNOWN, EXTENDED, NEW = ("known", "extended", "new")
COMPLEX_ROOT = "GO:0032991"  # protein-containing complex
# The ribosome and the spliceosome stay below this. Above it are classes, as "receptor complex" is.
MAX_GO_GENES = 200

# What a name may mean: genes of the annotations, or else the name itself in capitals.
Meaning = frozenset[int | str]
# By the position of a known complex: the names that it holds, and the subunit that each is.
Held = dict[int, dict[str, Meaning]]


@dataclass(frozen=True, eq=False)
class Known:
    """A known complex, with one name for each of its genes.

    One from GO has its id as `term`, and in `kind_of` those of its parents.
    """

    name: str
    subunits: dict[Meaning, str]
    term: str | None = None
    kind_of: tuple[str, ...] = ()


class Match(NamedTuple):
    """How a found complex compares with a known one. Counts are of genes.

    Attributes:
        known: The known complex.
        shared: How many of its subunits the found complex holds.
        size: The size of the found complex.
        added: Its members that the known complex lacks.
        overlap: ω with those of the subunits that are in the network.
    """

    known: Known
    shared: int
    size: int
    added: list[str]
    overlap: float

    @property
    def fit(self) -> float:
        """ω with all of the subunits, whether they are in the network or not."""
        return omega(self.shared, self.size, len(self.known.subunits))

    @property
    def status(self) -> str:
        if not self.added:
            return KNOWN
        # GO lists every paralogue of a subunit, which lowers ω, so half of the members will do.
        is_mostly_in_go = self.known.term is not None and 2 * self.shared >= self.size
        return EXTENDED if self.overlap >= STRICT_MATCH or is_mostly_in_go else NEW


def meaning_of(name: str, go: GeneOntology | None) -> Meaning:
    genes = go.annotations.meanings(name) if go else ()
    return frozenset(genes) or frozenset([str(name).upper()])


def known_complexes(reference: Complexes | None, go: GeneOntology | None) -> list[Known]:
    """The complexes of the reference, and then those of GO."""
    known = []
    if reference is not None:
        for at, (name, members) in enumerate(zip(own_names(reference), reference, strict=True)):
            known.append(Known(name or f"reference complex {at + 1}", _subunits(members, go)))
    return known + (_go_complexes(go) if go else [])


def subunit_finder(known: list[Known], go: GeneOntology | None) -> Callable[[Iterable[str]], Held]:
    """A function that finds which subunits of which known complexes some names are."""
    homes: dict[int | str, list[tuple[int, Meaning]]] = defaultdict(list)
    for position, one in enumerate(known):
        for subunit in one.subunits:
            for gene in subunit:
                homes[gene].append((position, subunit))

    def find(names: Iterable[str]) -> Held:
        held: Held = defaultdict(dict)
        for name in names:
            for gene in sorted(meaning_of(name, go)):
                for position, subunit in homes.get(gene, ()):
                    held[position][name] = subunit
        return held

    return find


def matches(
    found: Complexes, proteins: Iterable[str], known: list[Known], go: GeneOntology | None
) -> list[list[Match]]:
    """For each found complex, how it compares with every known one that shares two genes."""
    find = subunit_finder(known, go)
    present = {position: len({*held.values()}) for position, held in find(proteins).items()}

    def compare(members: frozenset[str]) -> Iterator[Match]:
        for position, held in sorted(find(members).items()):
            if (shared := len({*held.values()})) >= 2:
                added = sorted(members - held.keys(), key=str)
                size = shared + len({meaning_of(name, go) for name in added})
                overlap = omega(shared, size, max(shared, present.get(position, 0)))
                yield Match(known[position], shared, size, added, overlap)

    return [list(compare(members)) for members in found]


def closest(candidates: list[Match]) -> Match | None:
    """The match to report. If all leave the complex new, it is the nearest of them."""
    merits = {match.known.term: match.shared * match.overlap for match in candidates}

    def preference(match: Match) -> tuple[int, bool, float, float]:
        # Cohesin is not called "meiotic cohesin" unless the data speak for that. Losing a member
        # that the parent term holds speaks against it, so each shared one counts beside ω.
        merit = match.shared * match.overlap
        beats_parents = all(merit > merits.get(term, 0) for term in match.known.kind_of)
        return _standing(match), beats_parents, match.overlap, match.fit

    return max(candidates, key=preference, default=None)


def _standing(match: Match) -> int:
    """The reference comes before GO, unless the complex only touches one of its large ones."""
    if match.status == NEW:
        return 0
    if match.known.term:
        return 1
    return 3 if match.status == KNOWN else 2 if match.fit >= STRICT_MATCH else 1


def own_names(complexes: Complexes) -> list[str | None]:
    """The name that each complex came with, if any."""
    table = complexes.to_frame().reindex(columns=["complex", "name"]).drop_duplicates("complex")
    return [None if pd.isna(name) or name == "" else str(name) for name in table["name"]]


def complex_terms(go: GeneOntology) -> pd.Index:
    """The terms that stand for a complex, a part of one or a class of them."""
    links, terms = go.links("CC"), pd.Index([COMPLEX_ROOT])
    while len(below := pd.Index(links["term"][links["parent"].isin(terms)]).difference(terms)):
        terms = terms.append(below)
    return terms


def _subunits(names: Iterable[str], go: GeneOntology | None) -> dict[Meaning, str]:
    return {meaning_of(name, go): name for name in sorted(names, key=str)}


def _go_complexes(go: GeneOntology) -> list[Known]:
    """A complex's subunits are the genes that are annotated to it or to one of its parts.

    The genes of its kinds do not count, or every class of complexes would pass for one.
    """
    terms, genes = go.terms("CC"), np.array(go.annotated(aspect="CC"), dtype=object)
    links = go.links("CC")
    parts, kinds = (links[links["relation"] == relation] for relation in ("part_of", "is_a"))
    ends = tuple(terms.index.get_indexer(parts[end]) for end in ("term", "parent"))
    is_part_of = sparse.csr_array((np.ones(len(parts)), ends), shape=(len(terms),) * 2)
    direct, carried = (go.term_matrix(genes, "CC", ancestors=up)[0] for up in (False, True))
    subunits = (direct + carried @ is_part_of).T.tolil().rows
    is_complex = terms.index.isin(complex_terms(go)) & (terms["genes"].to_numpy() <= MAX_GO_GENES)
    parents = kinds.groupby("term")["parent"].agg(tuple)
    return [
        Known(name, _subunits(genes[rows], go), term, parents.get(term, ()))
        for (term, name), rows in zip(
            terms["name"][is_complex].items(), subunits[is_complex], strict=True
        )
    ]
