"""Which gene carries which term on what evidence, and the names that a gene goes by."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

NEGATED = "NOT"  # stands in place of the evidence code of a negated annotation
ID, SYMBOL, SYNONYM = range(3)  # the kinds of name, the surest first
ISOFORM = re.compile(r"(.+)-\d+")


class Annotation(NamedTuple):
    """One statement about a gene, as a line of a GAF makes it."""

    id: str
    symbol: str
    term: str
    evidence: str = "IDA"
    synonyms: str = ""  # joined by "|"
    taxon: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Annotations:
    """All annotations, whatever their evidence. Entries with one symbol and taxon are one gene."""

    symbols: list[str]
    ids: list[str]  # per gene, joined by "|"
    synonyms: list[str]  # likewise
    term_ids: list[str]
    evidence_codes: list[str]
    rows: np.ndarray  # distinct (gene, term, evidence), as positions in the lists above
    release: str

    @classmethod
    def from_records(cls, records: Iterable[Annotation], release: str = "") -> Annotations:
        """Gather the records by gene."""
        genes: dict[tuple[str, str], int] = {}
        terms: dict[str, int] = {}
        codes: dict[str, int] = {}
        entries, rows = set(), list[int]()
        for entry, symbol, term, evidence, synonyms, taxon in records:
            gene = genes.setdefault((symbol, taxon), len(genes))
            entries.add((gene, entry, synonyms))
            rows += gene, terms.setdefault(term, len(terms)), codes.setdefault(evidence, len(codes))
        ids, other_names = [""] * len(genes), [""] * len(genes)
        for gene, own in groupby(sorted(entries), itemgetter(0)):
            _, own_ids, own_synonyms = zip(*own, strict=True)
            ids[gene], other_names[gene] = "|".join(own_ids), "|".join(own_synonyms)
        table = pd.DataFrame(np.array(rows, np.int32).reshape(-1, 3)).drop_duplicates()
        symbols = [symbol for symbol, _ in genes]
        return cls(symbols, ids, other_names, list(terms), list(codes), table.to_numpy(), release)

    def names_of(self, gene: int) -> list[str]:
        """A gene's symbol, then its ids, then its synonyms, each once."""
        joined = f"{self.symbols[gene]}|{self.ids[gene]}|{self.synonyms[gene]}"
        return list(dict.fromkeys(filter(None, map(str.strip, joined.split("|")))))

    def meanings(self, name: object) -> Mapping[int, int]:
        """The genes that a name may mean, each with the kind of name that it is for that gene.

        Ids outrank symbols, and these synonyms. Letter case only decides between genes, as it
        does in the fly, where `Dl` and `dl` are two. An isoform, such as P04637-2, means its gene.
        """
        text = str(name).strip()
        if text not in self._meanings:
            entries = self._entries.get(text.upper(), [])
            if not entries and (isoform := ISOFORM.fullmatch(text.upper())):
                entries = [entry for entry in self._entries.get(isoform[1], []) if entry[0] == ID]
            exact = [entry for entry in entries if entry[2] == text] or entries
            best = min((kind for kind, _, _ in exact), default=ID)
            chosen = [entry for entry in exact if entry[0] == best]
            if best == SYNONYM:  # In a mouse screen, CAD may be Cad as well as a synonym of Dffb.
                chosen += [entry for entry in entries if entry[0] != SYNONYM]
            self._meanings[text] = {gene: kind for kind, gene, _ in chosen}
        return self._meanings[text]

    @cached_property
    def _meanings(self) -> dict[str, Mapping[int, int]]:
        return {}

    @cached_property
    def _entries(self) -> dict[str, list[tuple[int, int, str]]]:
        """For each name in capitals: its kind, gene and spelling, wherever it is listed."""
        entries: dict[str, list[tuple[int, int, str]]] = {}
        for kind, column in ((ID, self.ids), (SYMBOL, self.symbols), (SYNONYM, self.synonyms)):
            for gene, names in enumerate(column):
                for name in filter(None, map(str.strip, names.split("|"))):
                    entries.setdefault(name.upper(), []).append((kind, gene, name))
        return entries
