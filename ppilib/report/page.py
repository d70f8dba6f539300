"""Filling the report's template."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd

from ppilib.complexes import Complexes, as_complexes
from ppilib.detectors import DETECTORS
from ppilib.errors import InputError
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.io.atomic import FilePath, atomic
from ppilib.io.record import input_files, run_record
from ppilib.io.writers import tidy
from ppilib.messages import first_few
from ppilib.network import Network, as_network
from ppilib.progress import ticking
from ppilib.report import labels
from ppilib.report.pictures import pictures

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.complexes import Sets
    from ppilib.ontology.gene_ontology import GeneOntology

GO_USES = {
    "detection": "GO took part in finding the complexes, so their GO terms do not confirm them.",
    "labels only": "GO served only for labels. It took no part in finding the complexes.",
    None: "GO was not used.",
}


def write_report(
    found: Sets,
    path: FilePath,
    network: Network | nx.Graph,
    *,
    go: GeneOntology | None = None,
    reference: Sets | None = None,
    title: str = "",
    inputs: Iterable[FilePath] = (),
    options: Mapping[str, Any] | None = None,
) -> None:
    """Write one HTML file with a searchable table and a picture of each complex. It works offline.

    Args:
        found: A detector's result, or any sets of names.
        path: The `.html` file to write, whole or not at all, and never over an input.
        network: The network that was clustered.
        go: Annotations that name the complexes, as in `label_complexes`.
        reference: Known complexes, to tell known from extended and new ones.
        title: The heading. By default it names the first input file.
        inputs: Files to checksum and protect, besides those that the other arguments came from.
        options: Further settings to record, such as those of the readers.
    """
    check_report_name(path)
    found, network = as_complexes(found), as_network(network)
    reference = None if reference is None else as_complexes(reference)
    files = input_files(inputs, network, go, reference, found)
    with atomic(path, files) as draft, ticking("Writing the report"):
        record = run_record(found, network, go, files, options)
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        page = templates.get_template("report.html.jinja").render(
            title=title or "Protein complexes" + (f" in {files[0].name}" if files else ""),
            method=DETECTORS[found.method].title if found.method in DETECTORS else found.method,
            network=network,
            record=record,
            go_account=(*go.account, go.require_match(network.proteins)) if go else (),
            go_use=GO_USES[record["go_use"]],
            reference=reference,
            statuses=() if reference is None else labels.STATUSES,
            max_fdr=labels.MAX_FDR,
            min_overlap=STRICT_MATCH,
            **_contents(found, network, go, reference),
        )
        draft.write_text(page, encoding="utf-8")


def check_report_name(path: FilePath) -> None:
    """Refuse a name that a browser would not open, or that could be a mistyped data file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page. End the name {path} in .html.")


def _contents(
    found: Complexes, network: Network, go: GeneOntology | None, reference: Complexes | None
) -> dict[str, Any]:
    """The proteins, and for each complex its picture and what is said about it."""
    table = tidy(found)
    names = network.index.append(pd.Index(table["protein"])).unique()
    proteins = [str(name) for name in names]
    shown_as = labels.shown_names(names, go)
    shown = list(shown_as.values())
    terms = labels.terms_of(found, network, go)
    closest = labels.closest_known(found, network, reference, go)
    titles = labels.names_for(found, terms, closest).dropna().to_dict()
    comparisons = closest.to_dict("index")
    term_notes = defaultdict(list)
    for term in terms.to_dict("records"):
        share = f"{term['count']} of {len(found[term['position']])} members"
        text = f"{term['name']} ({term['term']}): {share}, FDR {term['fdr']:.1g}"
        term_notes[term["position"]].append((labels.ASPECTS[term["aspect"]], text))

    complexes, previews = list(pictures(table, network, names)), []
    firsts = table.drop_duplicates("complex").itertuples()
    for position, (entry, first) in enumerate(zip(complexes, firsts, strict=True)):
        members, known = [shown[i] for i in entry["members"]], comparisons.get(position)
        status = "" if reference is None else known["status"] if known else "new"
        added = found[position] - known["subunits"] if known and status == "extended" else ()
        notes = _comparison(found[position], known, shown_as) if status else []
        previews.append(first_few(members, 15))
        entry.update(
            number=first.complex,
            title=str(titles.get(position) or first_few(members, 3)),
            confidence=float(first.confidence) if pd.notna(first.confidence) else None,
            status=status,
            added=[i for i in entry["members"] if added and names[i] in added],
            notes=notes + term_notes[position],
        )
    return {
        "proteins": proteins,
        "symbols": [new if new != old else "" for old, new in zip(proteins, shown, strict=True)],
        "baits": names.get_indexer(network.baits).tolist(),
        "complexes": complexes,
        "previews": previews,
        "n_members": table["protein"].nunique(),
    }


def _comparison(
    members: frozenset[str], known: Mapping[Any, Any] | None, shown_as: Mapping[str, str]
) -> list[tuple[str, str]]:
    if known is None:
        return [("Reference", "No known complex holds two of these proteins.")]
    subunits, present = known["subunits"], known["present"]
    topic = {"known": "Known as", "extended": "Extends", "new": "Closest known"}[known["status"]]
    share = f"{len(members & subunits)} of its {len(subunits)} subunits"
    notes = [(topic, f"{known['name']}: {share}, overlap {known['omega']:.2f}")]
    differences = {
        "Adds": members - subunits,
        "Lacks": present - members,
        "Not in the network": subunits - present,
    }
    for topic, proteins in differences.items():
        if proteins and known["status"] != "new":
            notes.append((topic, first_few(sorted(shown_as.get(p, str(p)) for p in proteins), 15)))
    return notes
