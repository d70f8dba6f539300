"""`ppilib data`: list the published data sets, and download them."""

import textwrap
from pathlib import Path

import click

from ppilib.datasets.downloads import fetch, locate, registry
from ppilib.datasets.organisms import ORGANISMS, fetch_go, fetch_organism
from ppilib.errors import check_choice


@click.group()
def data() -> None:
    """List and download the published data sets."""


@data.command("list")
def list_data() -> None:
    """Show each data set with its files, credit and licence."""
    for name, entry in registry()["datasets"].items():
        click.echo(f"{click.style(name, bold=True)} ({entry['kind']}): {entry['about']}")
        for file_name in entry["files"]:
            file = registry()["files"][file_name]
            state = "present" if locate(file_name).is_file() else "not downloaded"
            about = f"{file_name}, {state}. {file['credit']}. Licence: {file['licence']}."
            click.echo(textwrap.indent(textwrap.fill(about, 90), "    "))


@data.command("fetch")
@click.argument("names", nargs=-1)
@click.option(
    "--go",
    "species",
    type=click.Choice(list(ORGANISMS)),
    multiple=True,
    help="Get today's Gene Ontology and this species' annotations.",
)
@click.option(
    "--organism",
    "organisms",
    type=click.Choice(list(ORGANISMS), case_sensitive=False),
    multiple=True,
    help="Get the files that the option --organism of other commands uses.",
)
@click.option(
    "--to",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Put the files in this folder, which can then serve as PPILIB_DATA without internet.",
)
def fetch_data(
    names: tuple[str, ...],
    species: tuple[str, ...],
    organisms: tuple[str, ...],
    folder: Path | None,
) -> None:
    """Download the data sets or files NAMES, and print their paths.

    Without NAMES, --go and --organism, download all the published data.
    """
    datasets, files = registry()["datasets"], registry()["files"]
    for name in set(names) - set(files):
        check_choice("The data set", name, datasets)
    wanted = [file for n in names for file in (datasets[n]["files"] if n in datasets else [n])]
    for file_name in dict.fromkeys(wanted if names or species or organisms else files):
        click.echo(fetch(file_name, folder))
    for name in species:
        click.echo("\n".join(map(str, fetch_go(name, folder))))
    for name in organisms:
        click.echo("\n".join(map(str, fetch_organism(name, folder))))
