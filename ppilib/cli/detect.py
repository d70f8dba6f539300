"""`ppilib detect`: from a user's files to complexes, result files and a report."""

import inspect
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import ppilib
from ppilib import detectors
from ppilib.cli.design import raw_files
from ppilib.cli.inputs import input_flags, read_inputs
from ppilib.cli.ontology import go_files
from ppilib.cli.options import given_flags, parameter_flag, say, without_folders
from ppilib.errors import InputError
from ppilib.io.atomic import atomic, check_target
from ppilib.messages import counted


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
@input_flags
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
    IntAct, STRING or Cytoscape writes; several are pooled. With --design, FILE is a raw table of
    proteins by samples, which is scored first. The format is recognised, and what was read is
    reported. The options from --design on change how FILE is read, and those that start with
    --reference- how the reference is.

    Without --output and --report, the table of complexes is printed.

    \b
    ppilib detect proteinGroups.txt --design design.tsv --organism mouse --report report.html
    ppilib detect list.txt --report report.html --output complexes.xlsx
    ppilib detect pairs.csv --method mcl -p inflation 3 --min-score 0.4
    """
    from ppilib.io.writers import as_text, result_files
    from ppilib.report.page import GO_USES, check_report_name

    given = given_flags(options)
    arguments = method_arguments(method, parameters)
    targets = [file for output in outputs for file in result_files(output)]
    if report is not None:
        check_report_name(report)
        targets.append(Path(report))
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError("Two outputs have the same name. Give each its own.")
    named = (*files, reference, *go_files(given), *raw_files(given))
    inputs = [file for file in named if file]
    for target in targets:
        check_target(target, inputs)

    knowledge, measurements = read_inputs(files, reference, given)
    go, network, known = knowledge.go, knowledge.network, knowledge.reference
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
            shown = {"reference": known, "measurements": measurements, **recorded}
            ppilib.write_report(found, drafts[Path(report)], network, **shown)

    if not targets:
        click.echo(as_text(labelled, ".tsv"), nl=False)
    say(*found.account, _outcome(labelled))
    if go and not detectors.takes_go(method):
        say(GO_USES["labels only"])
    say(*(f"Wrote {target}" for target in targets))


def method_arguments(method: str, parameters: Iterable[tuple[str, str]]) -> dict[str, Any]:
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
        advice = "" if found.account else " Try other parameters, or another --method."
        return f"Found no complexes.{advice}"
    table = found.to_frame()
    count = counted(len(found), "complex")
    outcome = f"{found.method} found {count} of {table['protein'].nunique():,} proteins"
    if "status" not in table:
        return f"{outcome}."
    statuses = table.drop_duplicates("complex")["status"]
    counts = (f"{(statuses == status).sum():,} {status}" for status in ("known", "extended", "new"))
    return f"{outcome}: {', '.join(counts)}."
