"""Naming complexes by their GO terms, and telling known from extended and new ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes, Sets, as_complexes
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.evaluation.overlap import Memberships
from ppilib.evaluation.protocols import match
from ppilib.network import Network, as_network
from ppilib.ontology.enrichment import best_terms
from ppilib.ontology.gene_ontology import MIN_ANNOTATED_SHARE, GeneOntology

if TYPE_CHECKING:
    import networkx as nx

MAX_FDR = 0.05
STATUSES = ("known", "extended", "new")
ASPECTS = {"CC": "GO component", "BP": "GO process", "MF": "GO function"}
# "Exosome" names a complex better than one of its many processes, so log P counts more in CC.
COMPONENT_BONUS = 1.5


def label_complexes(
    found: Sets,
    network: Network | nx.Graph,
    *,
    go: GeneOntology | None = None,
    reference: Sets | None = None,
) -> Complexes:
    """A copy of `found` whose table has the labels that the report shows.

    With `go`, it gains each member's `symbol`, and the `go_term` and `go_fdr` of the best term.
    Each aspect offers its most enriched term against the network's proteins, if that is on 2 or
    more members with an FDR of at most 0.05. The lowest log P wins, counted 1.5 times in CC.

    With a `reference`, it gains `status`, `known_complex` and `known_overlap` (ω, with the
    reference cut to the network). A complex is `known` if one reference complex holds all its
    members, `extended` if it shares 2 or more with one at ω ≥ 0.25, and otherwise `new`. With
    `go`, the reference may also list a protein by its gene symbol.

    A complex without a `name` takes that of its term, or else of its known complex. A term on
    under half of the members is followed by their count, as in "ribosome (4 of 20)".
    """
    found, network = as_complexes(found), as_network(network)
    terms, closest = terms_of(found, network, go), closest_known(found, network, reference, go)
    table = found.to_frame()
    labels = pd.DataFrame({"name": names_for(found, terms, closest)})
    if go is not None:
        table["symbol"] = go.symbols(table["protein"])
        best = terms.groupby("position").first()
        labels = labels.assign(go_term=best["term"], go_fdr=best["fdr"])
    if reference is not None:
        matched = closest[closest["status"] != "new"]
        labels["status"] = closest["status"].reindex(labels.index, fill_value="new")
        labels = labels.assign(known_complex=matched["name"], known_overlap=matched["omega"])
    by_member = labels.take(pd.factorize(table["complex"])[0]).set_axis(table.index)
    return replace(found, _membership=table.assign(**by_member))


def names_for(found: Complexes, terms: pd.DataFrame, closest: pd.DataFrame) -> pd.Series:
    """By position: its own name, else its best term's, else its known complex's, else missing."""
    by_term = {}
    for term in terms.drop_duplicates("position").to_dict("records"):
        count, size = term["count"], len(found[term["position"]])
        # A few subunits within a large cluster must not pass for the whole.
        by_term[term["position"]] = term["name"] + f" ({count} of {size})" * (2 * count < size)
    names = _own_names(found).fillna(pd.Series(by_term, dtype=object))
    return names.fillna(closest.loc[closest["status"] != "new", "name"])


def terms_of(found: Complexes, network: Network, go: GeneOntology | None) -> pd.DataFrame:
    """Each complex's best term in each aspect, the best of them first."""
    tables = []
    if go is not None:
        go.require_match(network.proteins)
        present = frozenset(network.proteins)
        sets = [members & present for members in found]
        for aspect in ASPECTS:
            if len(go.annotated(network.proteins, aspect)) >= MIN_ANNOTATED_SHARE * len(present):
                best = best_terms(sets, go, network, aspect, max_fdr=MAX_FDR)
                tables.append(best.assign(aspect=aspect, position=best["complex"] - 1))
    if not tables:
        return pd.DataFrame(columns=["position", "term", "name", "fdr"])
    terms = pd.concat(tables, ignore_index=True).query("count >= 2")
    ranks = terms["p_value"] ** np.where(terms["aspect"] == "CC", COMPONENT_BONUS, 1)
    return terms.loc[ranks.sort_values(kind="stable").index]


def shown_names(names: Iterable[str], go: GeneOntology | None) -> dict[str, str]:
    """Each protein's gene symbol, or its own name if it has none or shares it with another."""
    names = list(names)
    symbols = go.symbols(names) if go else names
    uses = Counter(symbols)
    return {n: str(s if uses[s] == 1 else n) for n, s in zip(names, symbols, strict=True)}


def closest_known(
    found: Complexes, network: Network, reference: Sets | None, go: GeneOntology | None
) -> pd.DataFrame:
    """By position, for each complex that shares 2 members with a known one: how they compare."""
    if reference is None:
        return pd.DataFrame(columns=["name", "status", "omega"])
    reference = as_complexes(reference)
    # A subunit that the network has under an older name must not look like a discovery.
    renamed = {symbol: name for name, symbol in shown_names(network.proteins, go).items()}
    renamed |= {name: name for name in network.proteins}
    whole = [frozenset(renamed.get(name, name) for name in members) for members in reference]
    cut = match(found, whole, network, min_size=2).complexes
    table = Memberships.of(list(found), list(cut.values())).overlap()
    is_inside = table.shared == table.cluster_sizes[table.cluster]
    best = table.best_entries(np.where(table.shared >= 2, table.omega + is_inside, 0))
    best = best[table.shared[best] >= 2]
    known, omega = np.fromiter(cut, dtype=int)[table.complex[best]], table.omega[best]
    names = _own_names(reference).dropna()
    return pd.DataFrame(
        {
            "name": [names.get(j, f"reference complex {j + 1}") for j in known],
            "status": np.select([is_inside[best], omega >= STRICT_MATCH], STATUSES[:2], "new"),
            "omega": omega,
            "subunits": [whole[j] for j in known],
            "present": [cut[j] for j in known],
        },
        index=table.cluster[best],
    )


def _own_names(complexes: Complexes) -> pd.Series:
    table = complexes.to_frame().reindex(columns=["complex", "name"]).drop_duplicates("complex")
    names = table["name"].astype(object).reset_index(drop=True)
    return names.where(names != "")
