"""`ppilib compare`: two conditions of a raw table, or two networks."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import ppilib
from ppilib.cli.design import RAW_ONLY, raw_files, read_raw
from ppilib.cli.ontology import go_files, go_flags, read_go_flags
from ppilib.cli.options import COMPLEXES, NETWORK, flags, given_flags, read, say, without_folders
from ppilib.errors import InputError
from ppilib.io.atomic import check_target

LISTS = ("members", "gained", "lost", "not_measured")


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="TABLE | NETWORK_A NETWORK_B")
@click.option("--conditions", nargs=2, metavar="A B", help="The two conditions of a raw table.")
@click.option("--reference", metavar="FILE", help="Judge these complexes, not detected ones.")
@click.option(
    "--change-fdr",
    type=click.FloatRange(0, 1),
    default=0.05,
    show_default=True,
    help="The FDR up to which a change is called.",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write the changes as .tsv, .csv or .xlsx: of partners, or of two networks' complexes.",
)
@click.option("--complexes-output", metavar="FILE", help="Write the verdict on each complex.")
@click.option("--report", metavar="FILE.html", help="Write a report to open in a browser.")
@go_flags
@flags(RAW_ONLY)
@flags(NETWORK)
@flags(COMPLEXES, "reference_")
def compare(
    files: tuple[str, ...],
    output: str | None,
    complexes_output: str | None,
    report: str | None,
    **options: Any,
) -> None:
    """Find what changes between two conditions, or between two networks.

    With a raw TABLE, each bait's partners are tested between the conditions A and B, allowing for
    how much bait came down. With two networks, each complex of one is looked up in the other.
    Either way, "gained" means more in A and "lost" means more in B, so name the baseline second.

    Without an output, the table of changes is printed.

    \b
    ppilib compare proteinGroups.txt --design design.tsv --conditions drug vehicle -o changes.tsv
    ppilib compare hct116.tsv 293t.tsv -o changes.tsv --report changes.html
    """
    from ppilib.io.record import table_record
    from ppilib.io.table_writer import check_table_name, table_text, write_table
    from ppilib.report.page import check_report_name

    given = given_flags(options)
    _check_form(files, given)
    inputs = [*files, *raw_files(given), *go_files(given), *filter(None, [given.get("reference")])]
    targets = [target for target in (output, complexes_output, report) if target]
    if len({Path(target).resolve() for target in targets}) < len(targets):
        raise InputError("Two outputs have the same name. Give each its own.")
    for target in filter(None, (output, complexes_output)):
        check_table_name(target, inputs)
    if report:
        check_report_name(report)
        check_target(Path(report), inputs)

    go = read_go_flags(given)
    comparison = _compare(files, given, go)
    first, second = comparison.sides
    say(*comparison.account, f"Complexes in {first}, against {second}: {comparison.tally()}.")
    complexes = comparison.complexes.assign(
        **{name: comparison.complexes[name].map(" ".join) for name in LISTS}
    )
    changes = complexes if comparison.partners is None else comparison.partners
    recorded = without_folders(given, inputs)
    if report:
        ppilib.write_comparison_report(comparison, report, go=go, inputs=inputs, options=recorded)
    for file, table in (output, changes), (complexes_output, complexes):
        if file:
            record = table_record("compare", recorded, inputs, comparison.account)
            write_table(table, file, inputs=inputs, record=record)
    if not targets:
        click.echo(table_text(changes), nl=False)
    say(*(f"Wrote {target}" for target in targets))


def _check_form(files: tuple[str, ...], given: Mapping[str, Any]) -> None:
    is_raw = not given.keys().isdisjoint([*RAW_ONLY, "conditions"])
    if len(files) != (1 if is_raw else 2) or is_raw != ("conditions" in given):
        raise InputError(
            "Give two networks, or one raw table with --design FILE and --conditions A B. "
            "`ppilib design` drafts a design."
        )
    if "reference" not in given and any(name.startswith("reference_") for name in given):
        raise InputError("The flags that start with --reference- need --reference. Add that too.")


def _compare(files: tuple[str, ...], given: Mapping[str, Any], go: Any) -> Any:
    settings = {"go": go, "max_fdr": given["change_fdr"]}
    if "reference" in given:
        known = (given["reference"],)
        settings["complexes"] = read(ppilib.read_complexes, known, COMPLEXES, given, "reference_")
    if "conditions" in given:
        measured = read_raw(files[0], given, go)
        if go is not None:
            say(go.require_match(measured.proteins))
        return ppilib.compare_complexes(measured, *given["conditions"], **settings)
    networks = [read(ppilib.read_network, (file,), NETWORK, given) for file in files]
    short = [Path(file).name for file in files]
    names = short if short[0] != short[1] else [f"{side}: {short[0]}" for side in "AB"]
    comparison = ppilib.compare_networks(*networks, names=(names[0], names[1]), **settings)
    account = (*networks[0].account, *networks[1].account, *comparison.account)
    return replace(comparison, account=account)
