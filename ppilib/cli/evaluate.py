"""`ppilib evaluate`: score complexes against known ones."""

import warnings
from typing import Any

import click

import ppilib
from ppilib.cli.inputs import input_flags, read_inputs
from ppilib.cli.options import COMPLEXES, flags, given_flags, naming_flags, read, say
from ppilib.errors import InputError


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
    type=click.Choice(["strict", "restricted", "cai2013", "lei2014"]),
    default="strict",
    show_default=True,
    help="Which rules and measures to score by.",
)
@input_flags
@flags(COMPLEXES, "found_")
def evaluate(
    found: str, reference: str | None, files: tuple[str, ...], protocol: str, **options: Any
) -> None:
    """Score complexes against known ones.

    FOUND is a result of 'ppilib detect' or of another tool, and REFERENCE lists known complexes;
    with --organism it may be left out. Prints one measure per line. With GO, the three files may
    use different names for a gene. The options from --design on change how the network is read:
    give those that 'ppilib detect' was given.
    """
    given = given_flags(options)
    knowledge = read_inputs(files, reference, given).knowledge
    if knowledge.reference is None:
        raise InputError("There are no known complexes to score against. Give a REFERENCE.")
    network = knowledge.network
    clusters = read(ppilib.read_complexes, (found,), COMPLEXES, given, "found_", network=network)
    clusters = knowledge.in_network_names(clusters)
    say(*clusters.account)
    with warnings.catch_warnings(record=True) as doubts, naming_flags(COMPLEXES, "reference_"):
        scores = ppilib.evaluate(clusters, knowledge.reference, network, protocol)
    say(f"Protocol: {protocol}.", *(f"Warning: {doubt.message}" for doubt in doubts))
    click.echo("measure\tvalue")
    for measure, value in scores.items():
        click.echo(f"{measure}\t{value:.6g}")
