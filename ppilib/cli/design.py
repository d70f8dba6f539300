"""`ppilib design`, and the flags of every command that reads a raw table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

import ppilib
from ppilib.cli.options import (
    NETWORK,
    Option,
    files_in,
    flags,
    given_flags,
    naming_flags,
    read,
    say,
)
from ppilib.errors import InputError

RAW_ONLY: dict[str, Option] = {
    "design": {"metavar": "FILE", "help": "What each sample of a raw table is: see ppilib design."},
    "quantity": {"metavar": "NAME", "help": "Which quantity to take, such as 'LFQ intensity'."},
    "scale": {
        "type": click.Choice(["counts", "intensities", "log2", "log10"]),
        "help": "What the raw table's values are, if that is not recognised.",
    },
    "preys": {"metavar": "FILE", "help": "SAINT's prey file."},
}
SHARED = ("identifiers", "groups", "mapping", "contaminants", "separator", "sheet", "encoding")
MEASUREMENTS = RAW_ONLY | {name: NETWORK[name] for name in SHARED}
DRAFT = dict(MEASUREMENTS)
del DRAFT["design"], DRAFT["contaminants"]


def read_raw(file: str, given: Mapping[str, Any], go: Any = None) -> Any:
    """Read a raw table as the flags that were given say."""
    if stray := [name for name in given if name in NETWORK and name not in SHARED]:
        flag = stray[0].replace("_", "-")
        raise InputError(f"--{flag} is for tables of interactions, not for a raw table. Omit it.")
    return read(ppilib.read_measurements, (file,), MEASUREMENTS, given, go=go)


def raw_files(given: Mapping[str, Any]) -> list[str]:
    """The files that these flags name, which no output may replace."""
    return [*(given[name] for name in ("design", "preys") if given.get(name)), *files_in(given)]


@click.command()
@click.argument("table")
@click.option("-o", "--output", metavar="FILE", help="Write the draft as .tsv, .csv or .xlsx.")
@flags(DRAFT)
def design(table: str, output: str | None, **options: Any) -> None:
    """Draft the design of a raw table from its sample names.

    TABLE holds a quantity per protein and sample, as MaxQuant, FragPipe, DIA-NN or Spectronaut
    write it. The draft says which bait each sample has, and whether it is a control. It is a
    guess: check every row before you give it to another command with --design.

    \b
    ppilib design proteinGroups.txt -o design.tsv
    """
    from ppilib.io.table_writer import check_table_name, table_text, write_table

    given = given_flags(options)
    if output is not None:
        check_table_name(output, [table, *raw_files(given)])
        if Path(output).exists():
            raise InputError(f"{output} exists, and may hold your edits. Remove it, or rename.")
    with naming_flags(DRAFT, "") as with_flags:
        draft = ppilib.draft_design(table, **given)
    say(*map(with_flags, draft.attrs["account"]))
    if output is None:
        click.echo(table_text(draft), nl=False)
    else:
        write_table(draft, output)
        say(f"Wrote {output}. Check every row, then give it with --design.")
