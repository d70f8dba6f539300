"""The ontology's terms, and how they descend from one another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppilib.errors import InputError, check_choice

ASPECTS = ("BP", "MF", "CC")
# The relations that are followed, with the share of meaning that Wang et al. pass along each.
RELATIONS = {"is_a": 0.8, "part_of": 0.6}


class Term(NamedTuple):
    """A live term, for `GeneOntology.build`.

    Attributes:
        id: Such as "GO:0008380".
        name: What it is called.
        aspect: "BP" (process), "MF" (function) or "CC" (component).
        is_a: The ids of the terms that it is a kind of.
        part_of: The ids of those that it is a part of.
        old_ids: Its alternative ids, and those of the obsolete terms that it replaces.

    Example:
        >>> from ppilib.ontology.terms import Term
        >>> Term("GO:2", "splicing", is_a=["GO:1"]).aspect
        'BP'
    """

    id: str
    name: str
    aspect: str = "BP"
    is_a: Sequence[str] = ()
    part_of: Sequence[str] = ()
    old_ids: Sequence[str] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    """All live terms in columns, sorted by id. A term's position is its row in each."""

    ids: list[str]
    names: list[str]
    aspects: np.ndarray  # positions in ASPECTS
    links: np.ndarray  # rows of (child, parent, position in RELATIONS), sorted by child
    old_ids: dict[str, int]
    release: str

    @classmethod
    def from_records(cls, records: Iterable[Term], release: str = "") -> Terms:
        """Link the terms, leaving out links between aspects. Refuse what is no acyclic graph."""
        terms = sorted(records, key=lambda term: term.id)
        old_ids = {old: row for row, term in enumerate(terms) for old in term.old_ids}
        rows = old_ids | {term.id: row for row, term in enumerate(terms)}
        for aspect in {term.aspect for term in terms}:
            check_choice("A term's aspect", aspect, ASPECTS)
        links = []
        for row, term in enumerate(terms):
            if rows[term.id] != row:
                raise InputError(f"{term.id} is defined twice. Keep one definition.")
            for relation, parents in enumerate((term.is_a, term.part_of)):
                for parent in parents:
                    if parent not in rows:
                        raise InputError(
                            f"{term.id} has the parent {parent}, which is not defined or is "
                            "obsolete. Use a complete ontology, or remove that link."
                        )
                    if terms[rows[parent]].aspect == term.aspect:
                        links.append((row, rows[parent], relation))
        linked = cls(
            [term.id for term in terms],
            [term.name for term in terms],
            np.array([ASPECTS.index(term.aspect) for term in terms], dtype=np.int8),
            np.array(links, dtype=np.int32).reshape(-1, 3),
            old_ids,
            release,
        )
        linked._refuse_cycles()
        return linked

    def _refuse_cycles(self) -> None:
        from scipy.sparse.csgraph import connected_components

        child, parent, _ = self.links.T
        graph = sparse.csr_array((np.ones(len(child)), (child, parent)), shape=(len(self.ids),) * 2)
        _, component = connected_components(graph, connection="strong")
        if len(circular := self.links[component[child] == component[parent]]):
            term, above = (self.ids[row] for row in circular[0, :2])
            message = f"{term} is its own ancestor, by way of {above}. Remove a link of that cycle."
            raise InputError(message)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The live term that each id, current or old, stands for."""
        return self.old_ids | dict(zip(self.ids, range(len(self.ids)), strict=True))

    def ancestry(self, wanted: list[int]) -> tuple[np.ndarray, sparse.csr_array]:
        """The wanted terms with all their ancestors, and the square matrix of their S-values.

        Wang's S-value is 1 for a term itself, and for an ancestor the largest product of
        `RELATIONS` weights on any path up to it.
        """
        starts = np.searchsorted(self.links[:, 0], np.arange(len(self.ids) + 1)).tolist()
        parents = self.links[:, 1].tolist()
        weights = np.array(list(RELATIONS.values()))[self.links[:, 2]].tolist()
        known: dict[int, dict[int, float]] = {}
        waiting = wanted.copy()
        while waiting:
            term = waiting.pop()
            links = range(starts[term], starts[term + 1])
            if missing := [parents[link] for link in links if parents[link] not in known]:
                waiting += [term, *missing]
            elif term not in known:
                known[term] = values = {term: 1.0}
                for link in links:
                    for ancestor, value in known[parents[link]].items():
                        value *= weights[link]
                        if value > values.get(ancestor, 0.0):
                            values[ancestor] = value
        used = np.array(sorted(known), dtype=int)
        rows = [known[term] for term in used.tolist()]
        s_values = np.fromiter(chain.from_iterable(row.values() for row in rows), float)
        columns = np.searchsorted(used, np.fromiter(chain.from_iterable(rows), int))
        row_starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        shape = (len(used), len(used))
        return used, sparse.csr_array((s_values, columns.astype(np.int32), row_starts), shape)
