"""The commands that find complexes in a user's files, and score them."""

import inspect
import sys
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import ppilib
from ppilib import detectors
from ppilib.cli.ontology import go_files, go_flags, read_knowledge
from ppilib.cli.options import (
    COMPLEXES,
    NETWORK,
    files_in,
    flags,
    given_flags,
    naming_flags,
    parameter_flag,
    read,
    say,
    without_folders,
)
from ppilib.errors import InputError
from ppilib.io.atomic import atomic, check_target


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--method",
    default="cocomplex",
    metavar="NAME",
    help=f"One of {', '.join(detectors.DETECTORS)}, or your own as package.module:function."
    "  [default: cocomplex]",
)
@parameter_flag("Set a parameter of the method, such as -p min_size 2.")
@go_flags
@click.option("--reference", metavar="FILE", help="Known complexes to compare with.")
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Write the complexes as .tsv, .csv, .txt, .gmt, .xlsx or .graphml. May be repeated.",
)
@click.option("--report", metavar="FILE.html", help="Write a report to open in a browser.")
@flags(NETWORK)
@flags(COMPLEXES, "reference_")
def detect(
    files: tuple[str, ...],
    method: str,
    parameters: tuple[tuple[str, str], ...],
    reference: str | None,
    outputs: tuple[str, ...],
    report: str | None,
    **options: Any,
) -> None:
    """Find protein complexes in interaction data.

    Each FILE is an edge list, a bait-prey table, or what SAINTexpress, CompPASS, MiST, BioGRID,
    IntAct, STRING or Cytoscape writes; several are pooled. The format is recognised, and what was
    read is reported. The options from --kind on change how FILE is read, and those that start
    with --reference- how the reference is.

    Without --output and --report, the table of complexes is printed.

    \b
    ppilib detect list.txt --report report.html --output complexes.xlsx
    ppilib detect pairs.csv --method mcl -p inflation 3 --min-score 0.4
    """
    from ppilib.io.writers import as_text, result_files
    from ppilib.report.page import GO_USES, check_report_name

    given = given_flags(options)
    if reference is None and (stray := [name for name in given if name.startswith("reference_")]):
        raise InputError(f"--{stray[0].replace('_', '-')} needs --reference. Add that too.")
    arguments = _arguments(method, parameters)
    targets = [file for output in outputs for file in result_files(output)]
    if report is not None:
        check_report_name(report)
        targets.append(Path(report))
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError("Two outputs have the same name. Give each its own.")
    named = (*files, reference, *go_files(given), *files_in(given))
    inputs = [file for file in named if file]
    for target in targets:
        check_target(target, inputs)

    network = read(ppilib.read_network, files, NETWORK, given)
    known = None
    if reference is not None:
        known = read(ppilib.read_complexes, (reference,), COMPLEXES, given, "reference_")
    with naming_flags(COMPLEXES, "reference_"):
        knowledge = read_knowledge(given, network, known)
    go, network, known = knowledge.go, knowledge.network, knowledge.reference
    say(*network.account, *knowledge.account)

    found = detectors.detect(network, method, go=go, **arguments)
    labelled = ppilib.label_complexes(found, network, go=go, reference=known)
    recorded: dict[str, Any] = {
        "go": go,
        "inputs": [*inputs, *knowledge.sources],
        "options": without_folders(given, inputs) | knowledge.releases,
    }
    with ExitStack() as stack:  # No output is moved into place until all are written.
        drafts = {target: stack.enter_context(atomic(target)) for target in targets}
        for output in outputs:
            draft, *records = result_files(drafts[Path(output)])
            ppilib.write_complexes(labelled, draft, network, **recorded)
            for record in records:
                record.replace(drafts[Path(output).with_name(record.name)])
        if report is not None:
            ppilib.write_report(found, drafts[Path(report)], network, reference=known, **recorded)

    if not targets:
        click.echo(as_text(labelled, ".tsv"), nl=False)
    say(_outcome(labelled))
    if go and not detectors.takes_go(method):
        say(GO_USES["labels only"])
    say(*(f"Wrote {target}" for target in targets))


@click.command()
@click.argument("found")
@click.argument("reference", required=False)
@click.option(
    "--network",
    "files",
    required=True,
    multiple=True,
    metavar="FILE",
    help="The interactions that were clustered. May be repeated.",
)
@click.option(
    "--protocol",
    type=click.Choice(["strict", "cai2013", "lei2014"]),
    default="strict",
    show_default=True,
    help="Which rules and measures to score by.",
)
@go_flags
@flags(NETWORK)
@flags(COMPLEXES, "found_")
@flags(COMPLEXES, "reference_")
def evaluate(
    found: str, reference: str | None, files: tuple[str, ...], protocol: str, **options: Any
) -> None:
    """Score complexes against known ones.

    FOUND is a result of 'ppilib detect' or of another tool, and REFERENCE lists known complexes;
    with --organism it may be left out. Prints one measure per line. With GO, the three files may
    use different names for a gene. The options from --kind on change how the network is read:
    give those that 'ppilib detect' was given.
    """
    given = given_flags(options)
    network = read(ppilib.read_network, files, NETWORK, given)
    clusters = read(ppilib.read_complexes, (found,), COMPLEXES, given, "found_")
    known = None
    if reference is not None:
        known = read(ppilib.read_complexes, (reference,), COMPLEXES, given, "reference_")
    with warnings.catch_warnings(record=True) as doubts, naming_flags(COMPLEXES, "reference_"):
        knowledge = read_knowledge(given, network, known)
        network, clusters = knowledge.network, knowledge.in_network_names(clusters)
        say(*network.account, *clusters.account, *knowledge.account)
        if knowledge.reference is None:
            raise InputError("There are no known complexes to score against. Give a REFERENCE.")
        scores = ppilib.evaluate(clusters, knowledge.reference, network, protocol)
    say(f"Protocol: {protocol}.")
    say(*(f"Warning: {doubt.message}" for doubt in doubts))
    click.echo("measure\tvalue")
    for measure, value in scores.items():
        click.echo(f"{measure}\t{value:.6g}")


def _arguments(method: str, parameters: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Give each value the type of the method's default."""
    from ppilib.batch.notebooks import convert

    if ":" in method:
        sys.path.append(str(Path.cwd()))  # A user's own module may lie where the command runs.
    signature = inspect.signature(detectors.find_detector(method)).parameters
    defaults = {name: p.default for name, p in signature.items() if p.default is not p.empty}
    arguments = {name.replace("-", "_"): text for name, text in parameters}
    if reserved := arguments.keys() & {"network", "method", "go"}:
        raise InputError(f"-p cannot set {min(reserved)}. Give it as FILE, --method or --go.")
    return {name: convert(name, text, defaults.get(name)) for name, text in arguments.items()}


def _outcome(found: Any) -> str:
    if not found:
        return "Found no complexes. Try a looser score cut, -p min_size 2 or another --method."
    table = found.to_frame()
    count = f"{len(found):,} complex{'es' * (len(found) > 1)}"
    outcome = f"{found.method} found {count} of {table['protein'].nunique():,} proteins"
    if "status" not in table:
        return f"{outcome}."
    statuses = table.drop_duplicates("complex")["status"]
    counts = (f"{(statuses == status).sum():,} {status}" for status in ("known", "extended", "new"))
    return f"{outcome}: {', '.join(counts)}."
