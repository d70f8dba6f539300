"""From the files and flags of `detect` and `evaluate` to a network, GO and known complexes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import click

import ppilib
from ppilib.cli.design import RAW_ONLY, read_raw
from ppilib.cli.ontology import Knowledge, go_flags, read_go_flags, read_knowledge
from ppilib.cli.options import COMPLEXES, NETWORK, flags, naming_flags, read, say
from ppilib.cli.scoring import METHODS
from ppilib.errors import InputError

# With a raw table, these flags apply to its scores, and --species to the reference alone.
OF_SCORES = {"weight", "min_score", "max_fdr", "condition"}


class Inputs(NamedTuple):
    knowledge: Knowledge
    measurements: Any  # None unless the network was scored from a raw table.


def input_flags(command: Any) -> Any:
    """Give a command the flags that `read_inputs` takes."""
    scoring = click.option(
        "--scoring", type=METHODS, help="How a raw table is scored.  [default: enrichment]"
    )
    decorators = (
        go_flags,
        flags(RAW_ONLY),
        scoring,
        flags(NETWORK),
        flags(COMPLEXES, "reference_"),
    )
    for add in reversed(decorators):
        command = add(command)
    return command


def read_inputs(files: tuple[str, ...], reference: str | None, given: Mapping[str, Any]) -> Inputs:
    """Read everything, scoring a raw table on the way, and say what was read."""
    if reference is None and (stray := [name for name in given if name.startswith("reference_")]):
        raise InputError(f"--{stray[0].replace('_', '-')} needs --reference. Add that too.")
    go, measurements = read_go_flags(given), None
    if given.keys().isdisjoint([*RAW_ONLY, "scoring"]):
        network = read(ppilib.read_network, files, NETWORK, given)
    elif len(files) > 1:
        raise InputError("A design describes one raw table. Score each with 'ppilib score' first.")
    else:
        raw = {name: given[name] for name in given.keys() - {*OF_SCORES, "species"}}
        measurements = read_raw(files[0], raw, go)
        scores = ppilib.score_interactions(measurements, given.get("scoring", "enrichment"))
        scores.attrs["origin"] = ("the scores", "row")
        cuts = {name: given[name] for name in given.keys() & OF_SCORES}
        network = read(ppilib.read_network, (scores,), NETWORK, cuts)
    known = None
    if reference is not None:
        of_organism = {"species": given["organism"]} if "organism" in given else {}
        settings = {**of_organism, **given}
        known = read(
            ppilib.read_complexes,
            (reference,),
            COMPLEXES,
            settings,
            "reference_",
            network=network,
            go=go,
        )
    with naming_flags(COMPLEXES, "reference_"):
        knowledge = read_knowledge(given, network, known, go)
    say(*knowledge.network.account, *knowledge.account)
    return Inputs(knowledge, measurements)
