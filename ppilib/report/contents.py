"""The data inside a report, as `scripts/result/data.js` unpacks it.

A protein is its position in one list of names: the network's first, and then any others.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes
from ppilib.io.writers import tidy
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.resolver import Resolver, merge_synonyms
from ppilib.report.baits import pulldown_entries, sightings_in
from ppilib.report.known import EXTENDED, Known, subunit_finder
from ppilib.report.labels import ASPECTS, Label, labels_of
from ppilib.report.near_misses import near_misses
from ppilib.report.pictures import pictures
from ppilib.report.proteins import index_of, name_entries
from ppilib.report.rounding import rounded_fdr


def with_each_gene_once(
    found: Complexes, network: Network, go: GeneOntology | None
) -> tuple[Complexes, Network]:
    merged = merge_synonyms(network, go)
    if len(merged.proteins) == len(network.proteins):
        return found, network
    return Resolver(merged.proteins, go).complexes(found), merged


def contents(
    found: Complexes, network: Network, go: GeneOntology | None, reference: Complexes | None
) -> dict[str, Any]:
    table, seen = tidy(found), sightings_in(network)
    names = index_of(
        network.proteins,
        table["protein"],
        seen["bait"].unique(),
        seen["prey"].unique(),
        network.left_out,
    )
    labels, known = labels_of(found, network, go, reference)
    known_entries = _known_entries(known, names, go)
    places = {one: place for place, one in enumerate(known_entries)}

    complexes = list(pictures(table, network, names))
    for entry, label in zip(complexes, labels, strict=True):
        entry |= _label_entry(label, len(entry["members"]), names, places)
        if reference is not None:
            entry["status"] = label.status
    return {
        "proteins": name_entries(names, go) | _protein_entries(names, network),
        "complexes": complexes,
        "known": list(known_entries.values()),
        "has_known": bool(known),
        "near_misses": near_misses(found, network),
        **pulldown_entries(seen, names),
    }


def _protein_entries(names: pd.Index, network: Network) -> dict[str, Any]:
    left_out = defaultdict(list)
    for name, reason in network.left_out.items():
        left_out[f"{reason[:1].upper()}{reason[1:]}."].append(names.get_loc(name))
    return {
        "partners": np.diff(network.weights.indptr).tolist(),
        "baits": names.get_indexer(network.baits).tolist(),
        "left_out": list(left_out.items()),
    }


def _known_entries(
    known: list[Known], names: pd.Index, go: GeneOntology | None
) -> dict[Known, list]:
    """Those with two subunits in the data: name, GO id, each such subunit's proteins, the rest."""
    entries = {}
    for position, held in sorted(subunit_finder(known, go)(names).items()):
        one, present = known[position], defaultdict(list)
        for name, subunit in held.items():
            present[subunit].append(names.get_loc(name))
        if len(present) >= 2:
            absent = [str(name) for gene, name in one.subunits.items() if gene not in present]
            entries[one] = [one.name, one.term, list(present.values()), absent]
    return entries


def _label_entry(
    label: Label, size: int, names: pd.Index, places: dict[Known, int]
) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": label.name} if label.name else {}
    if match := label.match:
        entry |= {
            "known": places[match.known],
            "overlap": round(match.overlap, 2),
            "match": match.status,
        }
        if match.status == EXTENDED:
            entry["added"] = [names.get_loc(name) for name in match.added]
    for term in label.terms:
        evidence = f"{term.carriers} of {size} members, FDR {rounded_fdr(term.fdr):.2g}"
        entry.setdefault("terms", []).append(
            (ASPECTS[term.aspect], f"{term.name} ({term.id}): {evidence}")
        )
    return entry
