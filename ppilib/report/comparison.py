"""The report on a comparison: which complexes and which partners changed."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ppilib.comparison.result import VERDICTS, Comparison
from ppilib.complexes import Complexes, Sets, as_complexes
from ppilib.errors import InputError
from ppilib.io.atomic import FilePath, atomic
from ppilib.io.record import input_files, table_record
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.report.labels import labels_of
from ppilib.report.proteins import index_of, name_entries
from ppilib.report.rendering import check_report_name, render
from ppilib.report.rounding import as_text

MEMBER_LISTS = ["members", "gained", "lost", "not_measured"]
NUMBERS = ["log2_fold_change", "fdr", "seen_a", "seen_b", "pairs_a", "pairs_b"]


def write_comparison_report(
    comparison: Comparison,
    path: FilePath,
    *,
    go: GeneOntology | None = None,
    reference: Sets | None = None,
    title: str = "",
    inputs: Iterable[FilePath] = (),
    options: Mapping[str, Any] | None = None,
) -> None:
    """Write one HTML file on the complexes and partners that changed. It works offline.

    Args:
        comparison: What `compare_complexes` or `compare_networks` gives.
        path: The `.html` file to write, whole or not at all, and never over an input.
        go: Annotations that name the complexes, as in `label_complexes`.
        reference: Known complexes, which name those that match them.
        title: The heading. By default it names the two sides.
        inputs: Files to checksum and protect, besides those that the other arguments came from.
        options: Further settings to record, such as those of the readers.

    Returns:
        Nothing.

    Example:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> import ppilib
        >>> network, known, _ = ppilib.datasets.toy()
        >>> same = ppilib.compare_networks(network, network, complexes=known)
        >>> with TemporaryDirectory() as folder:
        ...     write_comparison_report(same, Path(folder, "same.html"))
        ...     "No complex changed" in Path(folder, "same.html").read_text(encoding="utf-8")
        True
    """
    check_report_name(path)
    check_go(go)
    if not isinstance(comparison, Comparison):
        raise InputError(
            f"Expected a Comparison, not {type(comparison).__name__}. Make one with "
            "ppilib.compare_complexes or ppilib.compare_networks."
        )
    reference = None if reference is None else as_complexes(reference)
    files = input_files(inputs, comparison, go, reference)
    with atomic(path, files) as draft:
        render(
            "comparison",
            draft,
            title=title or "What changed? {} against {}".format(*comparison.sides),
            home="complex" if comparison.partners is None else "partners",
            data=_contents(comparison, go, reference),
            comparison=comparison,
            verdicts=VERDICTS,
            record=table_record("", {}, files, comparison.account, options=dict(options or {})),
            go=go,
        )


def _contents(
    comparison: Comparison, go: GeneOntology | None, reference: Complexes | None
) -> dict[str, Any]:
    """The data that `scripts/comparison/data.js` unpacks."""
    table, partners = comparison.complexes, comparison.partners
    if partners is None:
        partners = pd.DataFrame(columns=["bait", "prey", "change"])
    names = index_of(*table["members"], partners["prey"])
    # The compared proteins stand in for a network, as the background of the labels.
    background = Network.from_pairs([], [], proteins=names)
    sets = as_complexes(table["members"])
    labels = labels_of(sets, background, go, reference)[0] if sets else []
    complexes = [
        {"number": row["complex"], "verdict": row["verdict"], "name": label.name}
        | {"bait": str(row.get("bait", ""))}
        | {key: [names.get_loc(name) for name in row[key]] for key in MEMBER_LISTS}
        for row, label in zip(table.to_dict("records"), labels, strict=True)
    ]
    return {
        "sides": list(map(str, comparison.sides)),
        "proteins": name_entries(names, go),
        "complexes": complexes,
        "complex_numbers": _numbers(table),
        "partners": {
            "baits": list(map(str, partners["bait"])),
            "preys": names.get_indexer(partners["prey"]).tolist(),
            "changes": partners["change"].tolist(),
        },
        "partner_numbers": _numbers(partners),
    }


def _numbers(table: pd.DataFrame) -> dict[str, str]:
    return {
        name: as_text(table[name])
        for name in NUMBERS
        if name in table and table[name].notna().any()
    }
