"""The flags that bring in GO and an organism's known complexes, for every command that has them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ppilib
from ppilib.cli.options import NETWORK, naming_flags
from ppilib.datasets.organisms import ORGANISMS, current_complexes, current_go, release_of
from ppilib.errors import InputError, check_choice

if TYPE_CHECKING:
    from ppilib import Complexes, GeneOntology, Network

FLAGS: dict[str, dict[str, Any]] = {
    "--organism": {
        "type": click.Choice(list(ORGANISMS), case_sensitive=False),
        "metavar": "NAME",
        "help": f"Download and use the current GO and known complexes of: {', '.join(ORGANISMS)}.",
    },
    "--ontology": {"metavar": "OBO", "help": "Your own Gene Ontology. Needs --annotations."},
    "--annotations": {"metavar": "GAF", "help": "Your species' GO annotations."},
    "--go": {"metavar": "NAME", "help": "Instead of both: a GO set of 'ppilib data list'."},
    "--exclude-evidence": {
        "metavar": "A,B|none",
        "help": "GO evidence to leave out.  [default: IEA,ND]",
    },
}


def go_flags(command: Any) -> Any:
    """Give a command the flags that `read_knowledge` and `read_go_flags` take."""
    for flag, settings in reversed(FLAGS.items()):
        command = click.option(flag, **settings)(command)
    return command


def go_files(given: Mapping[str, Any]) -> list[str]:
    """The user's own files among these flags, which no output may replace."""
    return [given[name] for name in ("ontology", "annotations") if given.get(name)]


@dataclass(frozen=True)
class Knowledge:
    """GO, the network with one name per gene, and the reference in that network's names."""

    go: GeneOntology | None
    network: Network
    reference: Complexes | None
    account: tuple[str, ...]  # of GO and the reference; the network has its own
    releases: dict[str, str]  # to record beside the options

    @property
    def sources(self) -> tuple[Path, ...]:
        """The reference's files, to record among the inputs."""
        return () if self.reference is None else self.reference.sources

    def in_network_names(self, complexes: Complexes) -> Complexes:
        from ppilib.ontology.resolver import Resolver

        return Resolver(self.network.proteins, self.go).complexes(complexes)


def read_knowledge(
    given: Mapping[str, Any],
    network: Network,
    reference: Complexes | None = None,
    go: GeneOntology | None = None,
) -> Knowledge:
    """Load what the flags name, and let it meet the network and the user's own reference.

    Annotations or a reference of other proteins are refused. The organism's complexes serve where
    the user gave none, and are passed over if they do not cover the network.
    """
    from ppilib.ontology.resolver import Resolver, merge_synonyms

    go, account, releases = go or read_go_flags(given), [], {}
    if go is not None:
        account += [*go.account, go.require_match(network.proteins)]
        network = merge_synonyms(network, go)
        with naming_flags(NETWORK, "") as with_flags:
            network = replace(network, account=tuple(map(with_flags, network.account)))
    is_own = reference is not None
    if given.get("organism") and not is_own:
        portal = current_complexes(given["organism"])
        reference = ppilib.read_complexes(portal)
        releases = {"complex_portal_release": release_of(portal)}
        account.append(f"Known complexes: Complex Portal of {release_of(portal)}.")
    if reference is not None:
        reference = Resolver(network.proteins, go).complexes(reference)
        account += reference.account
        try:
            ppilib.match((), reference, network)  # Refuses names that do not match the network's.
        except InputError:
            if is_own:
                raise
            reference, releases = None, {}
            account.append("Complex Portal lists too few of these proteins to compare with.")
    return Knowledge(go, network, reference, tuple(account), releases)


def read_go_flags(given: Mapping[str, Any]) -> GeneOntology | None:
    """The GO that the flags name, if any."""
    files: Sequence[Any] = go_files(given)
    ways = sum(map(bool, (files, given.get("go"), given.get("organism"))))
    evidence = given.get("exclude_evidence")
    if not ways and evidence is None:
        return None
    if ways != 1 or len(files) == 1:
        raise InputError("Give one of --organism, --go, or --ontology and --annotations together.")
    if given.get("organism"):
        files = current_go(given["organism"])
    elif name := given.get("go"):
        sets = ppilib.datasets.registry()["datasets"]
        check_choice("--go", name, [each for each in sets if sets[each]["kind"] == "ontology"])
        files = [ppilib.datasets.fetch(file) for file in sets[name]["files"]]
    if evidence is None:
        return ppilib.read_go(*files)
    codes = evidence.upper().replace(",", " ").split()
    return ppilib.read_go(*files, exclude_evidence=[code for code in codes if code != "NONE"])
