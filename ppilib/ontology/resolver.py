"""The one way in which names meet: those of a network, of a reference and of a user's question."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from ppilib.complexes import Complexes, Sets, as_complexes
from ppilib.errors import InputError
from ppilib.messages import counted, first_few
from ppilib.network import Network
from ppilib.ontology.annotations import ID, SYMBOL, SYNONYM, Annotations
from ppilib.ontology.gene_ontology import GeneOntology, check_go

# The letters that the members of a gene family share, as in SMN1 and SMN2, or HIST1H4A.
FAMILY = re.compile(r"([A-Z]+)\d[A-Z\d]*")
SAME_ENDING = 3  # Characters, as in PIP4K2B and its old name PIP5K2B.
# Two names of one gene have the same partners, though each screen misses many. Unrelated proteins
# share a sticky partner or two.
MIN_SHARED_PARTNERS = 0.25
MAX_LISTED = 30  # merges that an account names: enough for a whole screen, and still a paragraph
ROLES = ("bait", "prey")


class Resolver:
    """Finds which of some proteins another name means.

    The protein of exactly that name comes first, then one that differs only in letter case. With
    `go`, any id, symbol or synonym of the same gene will do after that.

    Example:
        >>> Resolver(["CDK1", "CCNB1"]).find("Cdk1")
        'CDK1'
    """

    def __init__(self, proteins: Iterable[str], go: GeneOntology | None = None) -> None:
        check_go(go)
        self._annotations = (go or GeneOntology.build([], {})).annotations
        self._has_go = go is not None
        self._proteins = dict.fromkeys(proteins)
        self._by_capitals: dict[str, list[str]] = defaultdict(list)
        for protein in self._proteins:
            self._by_capitals[_capitals(protein)].append(protein)
        self._by_gene = _by_gene(self._proteins, self._annotations) if self._has_go else {}

    def matches(self, name: str) -> tuple[str, ...]:
        """The proteins that a name may mean: none, one, or several if it is ambiguous.

        If one of several genes is among the proteins, the others are listed too, by symbol.
        """
        if name in self._proteins:
            return (name,)
        meanings = self._annotations.meanings
        genes = meanings(name).keys()
        twins = [
            twin
            for twin in self._by_capitals.get(_capitals(name), ())
            if not (genes and meanings(twin) and genes.isdisjoint(meanings(twin)))
        ]
        if twins or not any(gene in self._by_gene for gene in genes):
            return tuple(twins)
        found = []
        for gene in genes:
            names = self._by_gene.get(gene, [self._annotations.symbols[gene]])
            twice = _spare_names(gene, names, self._annotations)
            found += [protein for protein in names if protein not in twice]
        return tuple(found)

    def find(self, name: str, among: str = "the network") -> str:
        """The one protein that a name means. An unknown or ambiguous name raises InputError."""
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(f"{name!r} could mean {_either(found)}. Give the one that you mean.")
        if not found:
            remedy = "" if self._has_go else " With GO, ids and synonyms are understood too."
            raise InputError(
                f"{name!r} is not in {among}, whose names look like "
                f"{first_few(self._proteins, 3)}.{remedy}"
            )
        return found[0]

    def translate(self, names: Iterable[str]) -> tuple[dict[str, str], list[str]]:
        """The names that mean a protein spelt otherwise, and a sentence on any ambiguous ones."""
        found = {name: self.matches(name) for name in sorted(set(names), key=str)}
        renamed = {n: own[0] for n, own in found.items() if len(own) == 1 and own[0] != n}
        if unsure := [f"{n} ({_either(own)})" for n, own in found.items() if len(own) > 1]:
            count = counted(len(unsure), "ambiguous name")
            return renamed, [f"Left {count} unmatched: {first_few(unsure)}."]
        return renamed, []

    def complexes(self, sets: Sets) -> Complexes:
        """Complexes with their members in the proteins' names, and an account of that.

        Nothing changes without GO, which alone can tell whether letter case matters.
        """
        given = as_complexes(sets)
        if not self._has_go:
            return given
        table = given.to_frame()
        renamed, account = self.translate(table["protein"])
        if renamed:
            count = counted(len(renamed), "name")
            examples = first_few([f"{name} to {own}" for name, own in renamed.items()], 3)
            account.insert(0, f"Matched {count} to the network's through GO: {examples}.")
            table["protein"] = _renamed(table["protein"], renamed)
            table = table.drop_duplicates(["complex", "protein"], ignore_index=True)
        return replace(given, _membership=table, account=(*given.account, *account))


def one_name_per_gene(names: Iterable[str], go: GeneOntology | None) -> dict[str, str]:
    """For each name that repeats the gene of another in the list, the name that should stay."""
    check_go(go)
    if go is None:
        return {}
    groups = _by_gene(names, go.annotations).items()
    return {
        spare: kept
        for gene, own in groups
        for spare, kept in _spare_names(gene, own, go.annotations).items()
    }


def merge_synonyms(network: Network, go: GeneOntology | None) -> Network:
    """Give a gene that the network holds under several names just one, its symbol if it is there.

    Spellings that differ in letter case are merged, and so are a symbol and its id. A synonym may
    be another gene's name as well, so it is merged only into the symbol or id, only if the two
    interact or share a quarter of the smaller one's partners, and never in a family whose genes
    share one entry, such as SMN1 and SMN2.

    Args:
        network: Any network.
        go: The annotations that tell which names belong together. With None, nothing changes.

    Returns:
        The network, in which a merged pair keeps its larger weight. Its `account` lists the names
        that were merged, and the synonyms that were kept apart for lack of common partners.

    Example:
        >>> from ppilib.datasets import toy
        >>> network = Network.from_pairs(["A", "a"], ["B", "C"])
        >>> merge_synonyms(network, toy().go).account
        ('Merged 1 name into another of the same gene: a into A.',)
    """
    repeats = one_name_per_gene(network.proteins, go)
    if go is None or not repeats:
        return network
    merged, apart = {}, []
    for spare, kept in repeats.items():
        is_synonym = SYNONYM in go.annotations.meanings(spare).values()
        if is_synonym and _capitals(spare) != _capitals(kept) and not _close(network, spare, kept):
            apart.append(f"{spare} and {kept}")
        else:
            merged[spare] = kept
    account = list(network.account)
    if merged:
        listed = first_few([f"{spare} into {kept}" for spare, kept in merged.items()], MAX_LISTED)
        account.append(
            f"Merged {counted(len(merged), 'name')} into another of the same gene: {listed}."
        )
        network = _with_names(network, merged)
    if apart:
        account.append(
            "Kept apart names that GO lists as one gene, since their partners differ: "
            f"{first_few(apart)}. To merge them, use the option `mapping`."
        )
    return replace(network, account=tuple(account))


def _by_gene(names: Iterable[str], annotations: Annotations) -> dict[int, list[str]]:
    """The names that mean just one gene, by that gene."""
    groups: dict[int, list[str]] = {}
    for name in dict.fromkeys(names):
        if len(genes := annotations.meanings(name)) == 1:
            groups.setdefault(min(genes), []).append(name)
    return groups


def _spare_names(gene: int, names: list[str], annotations: Annotations) -> dict[str, str]:
    """Of one gene's names, those that can safely go, each with the one that replaces it."""
    if len(names) < 2:
        return {}
    listed = annotations.names_of(gene)
    # The annotations' own spelling of a name stands for all its spellings.
    spellings: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (name not in listed, str(name))):
        spellings.setdefault(_capitals(name), name)
    kinds = {name: annotations.meanings(name)[gene] for name in spellings.values()}
    ids, symbols, synonyms = ([n for n in kinds if kinds[n] == k] for k in (ID, SYMBOL, SYNONYM))
    # Two ids are two proteins or isoforms, and two mere synonyms are often two genes.
    same = symbols + (ids if len(ids) == 1 else [])
    if same and not _stands_for_a_family(listed):
        same += synonyms
    chosen = {name: spellings[_capitals(name)] for name in names}
    chosen = {name: same[0] if spelt in same else spelt for name, spelt in chosen.items()}
    return {name: kept for name, kept in chosen.items() if name != kept}


def _stands_for_a_family(listed: list[str]) -> bool:
    """Whether a gene's names hold a sibling of its symbol: genes of one protein share an entry."""
    symbol, *others = map(FAMILY.fullmatch, dict.fromkeys(map(_capitals, listed)))
    if symbol is None:
        return False
    # Siblings differ at the end. A name that ends as the symbol does is an old name of it.
    siblings = (other[0] for other in others if other and other[1] == symbol[1])
    return any(name[-SAME_ENDING:] != symbol[0][-SAME_ENDING:] for name in siblings)


def _close(network: Network, first: str, second: str) -> bool:
    a, b = network.index.get_indexer([first, second])
    of_a, of_b = (set(network.weights[[at]].indices.tolist()) for at in (a, b))
    return b in of_a or len(of_a & of_b) >= MIN_SHARED_PARTNERS * min(len(of_a), len(of_b))


def _with_names(network: Network, renamed: Mapping[str, str]) -> Network:
    proteins = [protein for protein in network.proteins if protein not in renamed]
    pairs = network.to_frame()
    first, second = (_renamed(pairs[end], renamed) for end in ("protein_a", "protein_b"))
    weights = Network.from_pairs(first, second, pairs["weight"], proteins=proteins)
    records, observed = network.purifications, network.observations
    if records is not None:
        records = records.assign(**{end: _renamed(records[end], renamed) for end in ROLES})
        records = Network.from_purifications(records, proteins=proteins).purifications
    if observed is not None:
        observed = observed.assign(**{end: _renamed(observed[end], renamed) for end in ROLES})
        keys = observed.columns.intersection(["purification", "condition", *ROLES])
        best_first = observed.sort_values(["hit", "score"], ascending=False, kind="stable")
        observed = best_first.drop_duplicates(keys).sort_index(ignore_index=True)
        observed = observed.astype(dict.fromkeys(ROLES, "category"))
    return replace(
        network,
        proteins=weights.proteins,
        weights=weights.weights,
        _purifications=records,
        _observations=observed,
    )


def _renamed(names: pd.Series, renamed: Mapping[str, str]) -> pd.Series:
    return names.astype(object).map(lambda name: renamed.get(name, name))


def _capitals(name: object) -> str:
    return str(name).strip().upper()


def _either(names: Iterable[str]) -> str:
    return " or ".join(map(str, names))
