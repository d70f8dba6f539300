"""The command that scores several methods side by side."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click

import ppilib
from ppilib import detectors
from ppilib.cli.design import raw_files
from ppilib.cli.detect import method_arguments
from ppilib.cli.inputs import input_flags, read_inputs
from ppilib.cli.ontology import go_files
from ppilib.cli.options import (
    given_flags,
    say,
)
from ppilib.errors import InputError, check_choice
from ppilib.io.atomic import atomic, check_target

PICTURES = (".png", ".pdf", ".svg")
PRINTED = ["network", "method", "matching_f", "low", "high"]
PRINTED += ["difference", "difference_low", "difference_high", "restricted_matching_f"]
PRINTED += ["clusters", "seconds", "note"]


@click.command()
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@click.option(
    "-p",
    "--parameter",
    "parameters",
    type=(str, str, str),
    multiple=True,
    metavar="METHOD NAME VALUE",
    help="Set a parameter of one method, such as -p mcl inflation 3.",
)
@click.option(
    "--clusters",
    type=(str, str),
    multiple=True,
    metavar="LABEL FILE",
    help="Score another program's clusters. {network} in FILE stands for each network's name.",
)
@click.option("--baseline", metavar="LABEL", help="What to compare with.  [default: the first]")
@click.option("--panel", multiple=True, metavar="NAME", help="Only this published network.")
@click.option("--no-go", is_flag=True, help="Run every method without GO.")
@click.option("-o", "--output", metavar="FILE", help="Write all measures as .tsv, .csv or .xlsx.")
@click.option("--plot", metavar="FILE", help="Draw the scores as .png, .pdf or .svg.")
@click.option("--network", "files", multiple=True, metavar="FILE", help="Your own interactions.")
@click.option("--reference", metavar="FILE", help="Known complexes of your own network.")
@input_flags
def benchmark(
    methods: tuple[str, ...],
    parameters: tuple[tuple[str, str, str], ...],
    clusters: tuple[tuple[str, str], ...],
    baseline: str | None,
    panel: tuple[str, ...],
    no_go: bool,
    output: str | None,
    plot: str | None,
    files: tuple[str, ...],
    **options: Any,
) -> None:
    """Score methods side by side, on nine published networks or on your own.

    A METHOD is a detector's name, or your own as package.module:function. With neither METHOD nor
    --clusters, all that need no number of clusters run. The main measures are printed, each
    method's beside its difference from the baseline. The options after --network describe your
    own data, as they do for 'ppilib detect'.

    \b
    ppilib benchmark clusterone mcl --panel dip --plot scores.png
    ppilib benchmark mcl --clusters mine found.txt --network pairs.tsv --reference known.txt
    """
    from ppilib.evaluation.benchmark import HUMAN, YEAST
    from ppilib.io.record import table_record
    from ppilib.io.table_writer import check_table_name, table_text

    given = given_flags(options)
    if files and panel:
        raise InputError("Give --panel for published networks, or --network for your own.")
    if given and not files:
        raise InputError(f"--{min(given).replace('_', '-')} needs --network. Add that too.")
    names = [Path(files[0]).name] if files else list(panel or YEAST + HUMAN)
    if not methods and not clusters:
        methods = tuple(name for name, d in detectors.DETECTORS.items() if not d.needs_count)
    labels = [*methods, *(label for label, _ in clusters)]
    if len(set(labels)) < len(labels):
        raise InputError("Two methods have the same name. Give each set of clusters its own label.")
    results = {label: _files_by_network(pattern, names) for label, pattern in clusters}
    named = [*files, given.get("reference"), *go_files(given), *raw_files(given)]
    inputs = [*filter(None, named), *(file for by in results.values() for file in by.values())]
    if output is not None:
        check_table_name(output, inputs)
    if plot is not None:
        check_choice("The ending of --plot", Path(plot).suffix.lower(), PICTURES)
        check_target(Path(plot), inputs)

    table = ppilib.benchmark(
        _with_parameters(methods, parameters) | results,
        {names[0]: _own_case(files, given)} if files else names,
        baseline=baseline,
        use_go=not no_go,
    )
    click.echo(table_text(table[PRINTED].round(3)), nl=False)
    if table["matching_f"].isna().all():
        raise InputError("No method gave a result. The column `note` says why.")
    with ExitStack() as stack:  # The picture is moved into place once the table is written.
        if plot is not None:
            ppilib.plots.use_style()
            ppilib.plots.benchmark_plot(table).savefig(stack.enter_context(atomic(plot)), dpi=200)
        if output is not None:
            settings = {"baseline": baseline or labels[0], "parameters": parameters}
            record = table_record("benchmark", settings, inputs, ())
            ppilib.write_table(table, output, inputs=inputs, record=record)
    say(*(f"Wrote {target}" for target in (output, plot) if target))


def _files_by_network(pattern: str, names: list[str]) -> dict[str, str]:
    if len(names) > 1 and "{network}" not in pattern:
        raise InputError(
            f"{pattern} can hold the clusters of only one network. Choose it with --panel, or put "
            "{network} in the file's name."
        )
    return {name: pattern.replace("{network}", name) for name in names}


def _with_parameters(
    methods: tuple[str, ...], parameters: tuple[tuple[str, str, str], ...]
) -> dict[str, Any]:
    for method, _, _ in parameters:
        check_choice("The METHOD of -p", method, methods)
    own = {
        m: method_arguments(m, [(name, text) for of, name, text in parameters if of == m])
        for m in methods
    }
    return {method: partial(detectors.find_detector(method), **own[method]) for method in methods}


def _own_case(files: tuple[str, ...], given: dict[str, Any]) -> Any:
    knowledge = read_inputs(files, given.get("reference"), given).knowledge
    if knowledge.reference is None:
        raise InputError("There are no known complexes to score against. Give --reference.")
    return knowledge.network, knowledge.reference, knowledge.go
