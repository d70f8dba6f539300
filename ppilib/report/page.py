"""The report on a result: complexes, baits, genes and the experiment."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ppilib.complexes import Sets, as_complexes
from ppilib.detectors import DETECTORS
from ppilib.errors import InputError
from ppilib.evaluation.measures import STRICT_MATCH
from ppilib.io.atomic import FilePath, atomic
from ppilib.io.record import input_files, run_record
from ppilib.measurements import Measurements
from ppilib.network import AnyNetwork, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go
from ppilib.progress import ticking
from ppilib.quality import check_experiment
from ppilib.report.contents import contents, with_each_gene_once
from ppilib.report.known import STATUSES
from ppilib.report.labels import MAX_FDR, check_names
from ppilib.report.rendering import check_report_name, render

GO_USES = {
    "detection": "GO took part in finding the complexes, so their GO terms do not confirm them.",
    "labels only": "GO served only for labels. It took no part in finding the complexes.",
    None: "GO was not used.",
}
# With so few baits, the list of hits is the main result, and the report opens there.
FEW_BAITS = 2


def write_report(
    found: Sets,
    path: FilePath,
    network: AnyNetwork,
    *,
    go: GeneOntology | None = None,
    reference: Sets | None = None,
    title: str = "",
    inputs: Iterable[FilePath] = (),
    options: Mapping[str, Any] | None = None,
    measurements: Measurements | None = None,
) -> None:
    """Write one HTML file on the complexes, each bait's hits and any gene. It works offline.

    Args:
        found: A detector's result, or any sets of names.
        path: The `.html` file to write, whole or not at all, and never over an input.
        network: The network that was clustered. Its scores and quantities fill the baits' pages.
        go: Annotations that name the complexes, as in `label_complexes`.
        reference: Known complexes, to tell known from extended and new ones.
        title: The heading. By default it names the first input file.
        inputs: Files to checksum and protect, besides those that the other arguments came from.
        options: Further settings to record, such as those of the readers.
        measurements: The raw experiment, for a page on whether it worked.

    Returns:
        Nothing.

    Example:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> from ppilib.datasets import toy
        >>> network, known, go = toy()
        >>> with TemporaryDirectory() as folder:
        ...     write_report(known, Path(folder, "toy.html"), network, go=go, title="The toy")
        ...     "<h1>The toy</h1>" in Path(folder, "toy.html").read_text(encoding="utf-8")
        True
    """
    check_report_name(path)
    check_go(go)
    if not isinstance(measurements, Measurements | None):
        raise InputError("`measurements` must be what ppilib.read_measurements gives.")
    found, network = as_complexes(found), as_network(network)
    reference = None if reference is None else as_complexes(reference)
    check_names(found, network, go, reference)
    files = input_files(inputs, network, measurements, go, reference, found)
    with atomic(path, files) as draft, ticking("Writing the report"):
        found, network = with_each_gene_once(found, network, go)
        record = run_record(found, network, go, files, options)
        data = contents(found, network, go, reference)
        baits = {bait for _, bait, *_ in data["pulldowns"]["each"]}
        render(
            "result",
            draft,
            title=title or "Protein complexes" + (f" in {files[0].name}" if files else ""),
            home="bait" if baits and (len(baits) <= FEW_BAITS or not found) else "complex",
            data=data,
            n_baits=len(baits),
            found=found,
            method=DETECTORS[found.method].title if found.method in DETECTORS else found.method,
            network=network,
            measurements=measurements,
            checks=None if measurements is None else check_experiment(measurements),
            record=record,
            go_account=(*go.account, go.require_match(network.proteins)) if go else (),
            go_use=GO_USES[record["go_use"]],
            reference=reference,
            statuses=() if reference is None else STATUSES,
            max_fdr=MAX_FDR,
            min_overlap=STRICT_MATCH,
        )
