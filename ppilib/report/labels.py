"""Naming complexes, and telling known from extended and new ones."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes, Sets, as_complexes, omega
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.evaluation.protocols import match as match_strictly
from ppilib.network import AnyNetwork, Network, as_network
from ppilib.ontology.enrichment import enriched_terms
from ppilib.ontology.gene_ontology import MIN_ANNOTATED_SHARE, GeneOntology, check_go
from ppilib.report.known import (
    NEW,
    Known,
    Match,
    closest,
    complex_terms,
    known_complexes,
    matches,
    own_names,
)

MAX_FDR = 0.05
ASPECTS = {"CC": "GO component", "BP": "GO process", "MF": "GO function"}
# "Centriolar satellite" names a complex better than one of its many processes.
COMPONENT_BONUS = 1.5


class Term(NamedTuple):
    """An enriched GO term. `carriers` members have it, and `can_name` says if it may be a name."""

    aspect: str
    id: str
    name: str
    carriers: int
    fdr: float
    can_name: bool


class Label(NamedTuple):
    """What is said of a complex. `terms` has the best of each aspect, the best of all first."""

    name: str | None
    match: Match | None
    terms: list[Term]

    @property
    def status(self) -> str:
        return self.match.status if self.match else NEW


def label_complexes(
    found: Sets,
    network: AnyNetwork,
    *,
    go: GeneOntology | None = None,
    reference: Sets | None = None,
) -> Complexes:
    """Name complexes, and compare them with known ones, as the report does.

    A complex matches a known one that holds all its members (`known`), or that shares at least 2
    with it at ω ≥ 0.25 (`extended`). Only subunits in the network count towards ω. The reference
    is tried first, and then the complexes that GO knows, where half of the members will do too.

    A complex without a name takes that of its match, or else that of the enriched GO term that
    fits its members best. A count follows if the name is true of only a part, as in
    "ribosome (4 of 20)".

    Args:
        found: A detector's result, or any sets of names.
        network: The network that was clustered.
        go: Annotations. They also link a gene's old and new names.
        reference: Known complexes.

    Returns:
        A copy of `found` with more columns in its table. With `go` they are each member's
        `symbol`, and the `go_term` and `go_fdr` of the best term. With a `reference` they are
        `status` (`known`, `extended` or `new`), `known_complex` and `known_overlap` (ω).

    Example:
        >>> from ppilib.datasets import toy
        >>> network = toy().network
        >>> labelled = label_complexes([{"A", "B", "C"}], network, reference={"AB": ["A", "B"]})
        >>> labelled.to_frame().loc[0, ["name", "status"]].tolist()
        ['AB', 'extended']
    """
    check_go(go)
    found, network = as_complexes(found), as_network(network)
    reference = None if reference is None else as_complexes(reference)
    check_names(found, network, go, reference)
    labels, _ = labels_of(found, network, go, reference)
    table = found.to_frame()
    columns: dict[str, list] = {"name": [label.name or np.nan for label in labels]}
    if go is not None:
        table["symbol"] = go.symbols(table["protein"])
        best = [label.terms[0] if label.terms else None for label in labels]
        columns["go_term"] = [term.id if term else np.nan for term in best]
        columns["go_fdr"] = [term.fdr if term else np.nan for term in best]
    if reference is not None:
        matched = [None if label.status == NEW else label.match for label in labels]
        columns["status"] = [label.status for label in labels]
        columns["known_complex"] = [match.known.name if match else np.nan for match in matched]
        columns["known_overlap"] = [match.overlap if match else np.nan for match in matched]
    by_member = pd.DataFrame(columns).take(pd.factorize(table["complex"])[0]).set_axis(table.index)
    return replace(found, _membership=table.assign(**by_member))


def check_names(
    found: Complexes, network: Network, go: GeneOntology | None, reference: Complexes | None
) -> None:
    """Refuse annotations or a reference with other names, which would make everything new."""
    if go is not None:
        go.require_match(network.proteins)
    if reference is not None:
        match_strictly(found, reference, network, go=go)


def labels_of(
    found: Complexes, network: Network, go: GeneOntology | None, reference: Complexes | None
) -> tuple[list[Label], list[Known]]:
    """Each complex's label, and all the known complexes that it was compared with."""
    known = known_complexes(reference, go)
    compared = matches(found, network.proteins, known, go)
    in_go = [closest([match for match in each if match.known.term]) for each in compared]
    terms = _best_terms(found, network, go, in_go) if go else {}
    labels = []
    for position, name in enumerate(own_names(found)):
        label = Label(name, closest(compared[position]), terms.get(position, []))
        labels.append(label._replace(name=name or _name(label, len(found[position]))))
    return labels, known


def _name(label: Label, size: int) -> str | None:
    """A few subunits must pass neither for a large cluster nor for a large complex."""
    if (match := label.match) and match.status != NEW:
        name, subunits = match.known.name, len(match.known.subunits)
        if 2 * match.shared < match.size:
            return f"{name} ({match.shared} of {match.size})"
        # How many genes GO lists for a complex says little about its size.
        if match.fit < STRICT_MATCH and not match.known.term:
            return f"{name} ({match.shared} of its {subunits} subunits)"
        return name
    for term in label.terms:
        if term.can_name:
            return term.name + f" ({term.carriers} of {size})" * (2 * term.carriers < size)
    return None


def _best_terms(
    found: Complexes, network: Network, go: GeneOntology, in_go: list[Match | None]
) -> dict[int, list[Term]]:
    """By position, the enriched term of each aspect that fits best, the best of them first.

    The fit is ω between the members and the term's carriers in the network: it is high if most
    members carry the term, and few other proteins do. The matching GO complex comes before all,
    and terms on under half of the members come last.
    """
    present = frozenset(network.proteins)
    sets = [members & present for members in found]
    tables = [
        enriched_terms(sets, go, network, aspect, max_fdr=MAX_FDR).assign(aspect=aspect)
        for aspect in ASPECTS
        if len(go.annotated(network.proteins, aspect)) >= MIN_ANNOTATED_SHARE * len(present)
    ]
    if not tables:
        return {}
    terms = pd.concat(tables, ignore_index=True).query("count >= 2")
    position = terms["complex"].to_numpy() - 1
    sizes = np.array(list(map(len, found)), dtype=int)[position]
    matched = [match.known.term if match and match.status != NEW else "" for match in in_go]
    fit = omega(terms["count"], sizes, terms["background_count"])
    terms = terms.assign(
        position=position,
        is_matched=terms["term"] == np.array(matched, dtype=object)[position],
        fit=fit * np.where(terms["aspect"] == "CC", COMPONENT_BONUS, 1),
        is_on_half=2 * terms["count"] >= sizes,
        is_complex=terms["term"].isin(complex_terms(go)),
    )
    # A class, such as "transferase complex", would pass for the name of a known complex.
    terms["can_name"] = ~(terms["is_complex"] & terms["is_on_half"])
    terms = terms.sort_values(["is_matched", "is_on_half", "fit"], ascending=False, kind="stable")
    columns = ["position", "aspect", "term", "name", "count", "fdr", "can_name"]
    best = defaultdict(list)
    for at, *values in terms.drop_duplicates(["position", "aspect"])[columns].to_numpy().tolist():
        best[at].append(Term(*values))
    return best
