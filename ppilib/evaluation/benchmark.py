"""Run any detectors over one panel of networks, and score them side by side."""

from __future__ import annotations

import time
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd
from numba.core.event import install_timer

from ppilib import datasets
from ppilib.complexes import Complexes, Sets, as_complexes
from ppilib.detectors import Method, detect, labelled, takes_go
from ppilib.errors import InputError, check_choice
from ppilib.evaluation.fitted import fitted_note, share_fitted
from ppilib.evaluation.intervals import CrossFitted, difference, ledger, summarise
from ppilib.evaluation.measures import STRICT
from ppilib.evaluation.protocols import evaluate
from ppilib.io.references import read_complexes
from ppilib.locations import bundled
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.ontology.resolver import Resolver, merge_synonyms
from ppilib.progress import progress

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
PREFIXES = {"strict": "", "restricted": "restricted_"}
INTERVALS = ("matching_f", "low", "high", "difference", "difference_low", "difference_high")
COLUMNS = [
    *("network", "method", "go"),
    *(prefix + name for prefix in PREFIXES.values() for name in INTERVALS),
    *STRICT[1:],
    *("seconds", "fitted", "note"),
]


class Case(NamedTuple):
    """A network of a panel, with its reference and, if there are any, its annotations."""

    network: Network
    known: Sets
    go: GeneOntology | None = None


class _Outcome(NamedTuple):
    row: dict[str, Any]
    ledgers: dict[str, pd.DataFrame]  # By protocol; none for a method without a result.


def benchmark(
    methods: Method | Sequence[Method] | Mapping[str, Any],
    panel: Sequence[str] | Mapping[str, Case] = YEAST + HUMAN,
    *,
    baseline: str | None = None,
    use_go: bool = True,
    human_go: GeneOntology | None = None,
) -> pd.DataFrame:
    """Score detectors, or clusters that other programs found, on the same networks.

    Args:
        methods: Names, `package.module:function`s or functions, or a mapping from labels to
            them. Set parameters with `functools.partial`. In place of a detector, a label may
            have clusters: {network's label: sets of names, or a file of them}. For a panel of one
            network, the sets alone will do.
        panel: Some of the nine published networks by name: yeast is scored against CYC2008 and
            human against CORUM. Or your own, as {label: (network, known)} or
            {label: (network, known, go)}, whose names then meet through GO as in `evaluate`.
        baseline: The label of the method that the others are compared with; by default the first.
        use_go: Whether to hand GO to the detectors that take it.
        human_go: Annotations for the human networks, in place of those of 2019.

    Returns:
        A row per network and method. `go` says whether the method had GO. `matching_f` is that of
        the strict protocol, from `low` to `high` with 95% confidence. `difference` is that score
        less the baseline's, with the paired interval `difference_low` to `difference_high`. The
        same six follow as `restricted_matching_f` and so on, for clusters that are first cut to
        the reference's proteins. Then come the other strict measures, the `seconds` without
        compilation, and whether the method was `fitted` to the reference. A `note` says so in
        words, or says why a method has no score.

    Example:
        >>> network, known, _ = ppilib.datasets.toy()
        >>> table = benchmark({"MCL": "mcl", "truth": known}, {"toy": (network, known)})
        >>> table[["method", "matching_f"]].tail(1)
          method  matching_f
        1  truth         1.0
    """
    check_go(human_go)
    cases = _checked_panel(panel)
    entrants = _entrants(methods, list(cases))
    baseline = next(iter(entrants)) if baseline is None else baseline
    check_choice("baseline", baseline, entrants)
    rows = []
    for name in progress(cases, "benchmark"):
        case = cases[name] or _published_case(name, use_go, human_go)
        share = share_fitted(as_complexes(case.known), case.go)
        outcomes = {
            label: _outcome(entrant, name, case, use_go, share)
            for label, entrant in entrants.items()
        }
        for label, (row, ledgers) in outcomes.items():
            for protocol, entries in ledgers.items():
                figures = summarise(entries)
                if compared := outcomes[baseline].ledgers:
                    figures |= difference(entries, compared[protocol])
                row |= {PREFIXES[protocol] + key: value for key, value in figures.items()}
            rows.append({"network": name, "method": label, "go": False, "fitted": False, **row})
    return pd.DataFrame(rows, columns=COLUMNS)


def marks() -> pd.DataFrame:
    """Give each network's best `matching_f` among published and tuned peers, for comparison only.

    Returns:
        A row per network: the `best` score and who it is `best_by`, and both again for the peers
        that use no GO.

    Example:
        >>> marks().loc["collins2007", "best_by"]
        'MCODE'
    """
    return pd.read_csv(bundled("data") / "peer_marks.csv", index_col="network")


def _checked_panel(panel: Sequence[str] | Mapping[str, Case]) -> dict[str, Case | None]:
    """The user's cases, refused before any long run; None for a published one, loaded later."""
    if not isinstance(panel, Mapping):
        names = [panel] if isinstance(panel, str) else list(panel)
        for name in names:
            check_choice("A network of the panel", name, YEAST + HUMAN)
        return dict.fromkeys(names)
    cases: dict[str, Case | None] = {}
    for name, given in panel.items():
        if not isinstance(given, tuple | list) or len(given) not in (2, 3):
            raise InputError(f"Give {name!r} as (network, known) or (network, known, go).")
        network, known, go = Case(*given)
        network = merge_synonyms(as_network(network), go)
        known = Resolver(network.proteins, go).complexes(as_complexes(known))
        evaluate([], known, network)
        cases[name] = Case(network, known, go)
    return cases


def _published_case(name: str, use_go: bool, human_go: GeneOntology | None) -> Case:
    reference, annotations = ("corum_human", "go_human_2019")
    if name in YEAST:
        reference, annotations, human_go = "cyc2008", "go_yeast_2011", None
    go = (human_go or datasets.load(annotations)) if use_go else None
    return Case(datasets.load(name), datasets.load(reference), go)


def _entrants(methods: Any, networks: list[str]) -> dict[str, Any]:
    """By label, a detector's function or {network's label: its clusters}."""
    if not isinstance(methods, Mapping):
        methods = labelled(methods)
    if not methods:
        raise InputError("Name at least one method to benchmark.")
    entrants: dict[str, Any] = {}
    for label, given in methods.items():
        if isinstance(given, str) or callable(given):
            entrants[label] = labelled(given).popitem()[1]
            continue
        if not isinstance(given, Mapping) and len(networks) == 1:
            given = {networks[0]: given}
        if not isinstance(given, Mapping) or given.keys().isdisjoint(networks):
            raise InputError(
                f"Give the clusters of {label!r} by network, as {{{networks[0]!r}: clusters}}."
            )
        entrants[label] = given
    return entrants


def _outcome(entrant: Any, name: str, case: Case, use_go: bool, share: float) -> _Outcome:
    """Run and score one method on one network. Whatever goes wrong becomes its note."""
    try:
        if callable(entrant):
            go = case.go if use_go and takes_go(entrant) else None
            found, seconds = _timed(entrant, case.network, go)
            return _scored(found, case, share, go=go is not None, seconds=seconds)
        if name not in entrant:
            raise InputError("No clusters were given for this network.")
        given = entrant[name]
        if isinstance(given, CrossFitted):
            return _scored_by_fold(given, case)
        if isinstance(given, str | PathLike):
            given = read_complexes(given, network=case.network)
        found = Resolver(case.network.proteins, case.go).complexes(as_complexes(given))
        return _scored(found, case, share, go=bool(found.parameters.get("go")))
    except InputError as refusal:
        return _Outcome({"note": str(refusal)}, {})
    except (Exception, SystemExit) as error:
        return _Outcome({"note": f"failed with {type(error).__name__}: {error}"}, {})


def _timed(detector: Method, network: Network, go: GeneOntology | None) -> tuple[Complexes, float]:
    """The result, and its seconds less those that Numba took to compile or load kernels."""
    compiling: list[float] = []
    with install_timer("numba:compiler_lock", compiling.append):
        start = time.perf_counter()
        found = detect(network, detector, go=go)
        seconds = time.perf_counter() - start
    return found, seconds - sum(compiling)


def _scored(found: Complexes, case: Case, share: float, **row: Any) -> _Outcome:
    network, known, _ = case
    with warnings.catch_warnings(record=True, action="always") as doubts:
        scores = evaluate(found, known, network)
        ledgers = {name: ledger(found, known, network, protocol=name) for name in PREFIXES}
    fitted = fitted_note(found, share)
    note = "; ".join(filter(None, [fitted, *(str(doubt.message) for doubt in doubts[:1])]))
    return _Outcome({**row, **scores, "fitted": bool(fitted), "note": note}, ledgers)


def _scored_by_fold(found: CrossFitted, case: Case) -> _Outcome:
    network, known, _ = case
    pooled = evaluate(found.clusters["members"], known, network)
    row = {"go": found.used_go, "clusters": found.clusters["weight"].sum(), "note": "cross-fitted"}
    ledgers = {name: found.ledger(known, network, name) for name in PREFIXES}
    return _Outcome({**pooled, **row}, ledgers)
