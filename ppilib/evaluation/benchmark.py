"""Run any detectors over one panel of networks, under the strict protocol."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ppilib import datasets
from ppilib.complexes import Sets
from ppilib.detectors import Method, detect, labelled, takes_go
from ppilib.errors import InputError, check_choice
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.evaluation.protocols import evaluate, match
from ppilib.locations import bundled
from ppilib.network import Network
from ppilib.progress import progress

if TYPE_CHECKING:
    from ppilib.ontology.gene_ontology import GeneOntology

YEAST = (
    "gavin2006",
    "krogan2006",
    "collins2007",
    "gavin2006_socioaffinity",
    "krogan2006_core",
    "dip",
    "biogrid_yeast",
)
HUMAN = ("opencell", "bioplex3_293t")
RESAMPLES = 1_000


class Case(NamedTuple):
    """A network of a panel, with its reference and, if there are any, its annotations."""

    network: Network
    known: Sets
    go: GeneOntology | None = None


def benchmark(
    methods: Method | Sequence[Method] | Mapping[str, Method],
    panel: Sequence[str] | Mapping[str, Case] = YEAST + HUMAN,
    *,
    use_go: bool = True,
    human_go: GeneOntology | None = None,
) -> pd.DataFrame:
    """Score detectors at their defaults: yeast against CYC2008, human against CORUM.

    Args:
        methods: Names, `package.module:function`s or functions, or a mapping from labels to
            them. Set parameters with `functools.partial`.
        panel: Some of the nine networks by name, or your own as {label: (network, known, go)}.
        use_go: Whether to hand GO to the detectors that take it.
        human_go: From `read_go`. Human annotations have no fixed address, so without these the
            human networks run without GO.

    Returns:
        A row per network and method: `go`, whether it had GO; the strict measures; `low` and
        `high`, a 95% bootstrap interval of `matching_f`; `seconds`; and a `note`, which says why
        a method refused a network, or that it was fitted to the reference.
    """
    detectors, rows = labelled(methods), []
    for name in progress(panel, "benchmark"):
        case = Case(*panel[name]) if isinstance(panel, Mapping) else _case(name, use_go, human_go)
        for label, method in detectors.items():
            go = case.go if use_go and takes_go(method) else None
            row = {"network": name, "method": label, "go": go is not None}
            start = time.perf_counter()
            try:
                found = detect(case.network, method, go=go)
            except InputError as refusal:
                rows.append({**row, "note": str(refusal)})
                continue
            seconds = time.perf_counter() - start
            scores = evaluate(found, case.known, case.network).to_dict()
            interval = summarise(ledger(found, case.known, case.network))
            is_fitted = found.method == "cocomplex" and name in YEAST
            note = "fitted to this reference" if is_fitted else ""
            rows.append({**row, **interval, **scores, "seconds": seconds, "note": note})
    return pd.DataFrame(rows)


def marks() -> pd.DataFrame:
    """Each network's best `matching_f` among published and tuned peers, for comparison only."""
    return pd.read_csv(bundled("data") / "peer_marks.csv", index_col="network")


def ledger(
    found: Sets, known: Sets, network: Network, only: Collection[int] | None = None
) -> pd.DataFrame:
    """The terms of `matching_f`, 2 Σ omega / Σ count, as rows that can be resampled.

    A matched `cluster` (by position) counts 2, with its complex. An unmatched cluster or complex
    counts 1. `matches` says whether a cluster reaches ω = 0.25 with any complex, taken or not.
    `only` limits the reference to the complexes at these positions.
    """
    if only is not None:  # Single proteins keep the names known, and are too small to be scored.
        known = [
            part
            for position, members in enumerate(known)
            for part in ([members] if position in only else [[protein] for protein in members])
        ]
    matching = match(found, known, network)
    clusters = pd.Index(list(matching.clusters), name="cluster", dtype=int)
    omega, best = (
        table.set_index("cluster")["omega"].reindex(clusters, fill_value=0.0)
        for table in (matching.pairs, matching.best)
    )
    scored = pd.DataFrame(
        {"omega": omega, "count": 1.0 + (omega > 0), "matches": best >= STRICT_MATCH}
    )
    n_missed = len(matching.complexes) - len(matching.pairs)
    missed = pd.DataFrame(
        {"cluster": -1, "omega": 0.0, "count": 1.0, "matches": False}, range(n_missed)
    )
    return pd.concat([scored.reset_index(), missed], ignore_index=True)


def summarise(entries: pd.DataFrame) -> dict[str, float]:
    """A ledger's `matching_f`, and its 95% interval when the rows are drawn with replacement."""
    terms = entries[["omega", "count"]].to_numpy()
    random = np.random.default_rng(0)
    sums = np.array(
        [terms[random.integers(len(terms), size=len(terms))].sum(axis=0) for _ in range(RESAMPLES)]
    )
    low, high = np.quantile(2 * sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return {"matching_f": 2 * terms[:, 0].sum() / terms[:, 1].sum(), "low": low, "high": high}


def _case(name: str, use_go: bool, human_go: GeneOntology | None) -> Case:
    check_choice("A network of the panel", name, YEAST + HUMAN)
    if name in HUMAN:
        return Case(datasets.load(name), datasets.load("corum_human"), human_go)
    go = datasets.load("go_yeast_2011") if use_go else None
    return Case(datasets.load(name), datasets.load("cyc2008"), go)
