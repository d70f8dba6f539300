"""The readers' options as flags, and the way back from flags to the readers."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ppilib.errors import InputError

Option = dict[str, Any]
IDENTIFIERS = click.Choice(["symbol", "systematic", "accession", "entrez"], case_sensitive=False)

TABLE: dict[str, Option] = {
    "species": {"metavar": "NAME", "help": "Keep this species, by name or taxon id."},
    "identifiers": {"type": IDENTIFIERS, "help": "Which names to take, if the file has several."},
    "mapping": {"metavar": "FILE", "help": "Translate names by this table of old and new."},
    "groups": {
        "type": click.Choice(["first", "drop", "keep"]),
        "help": "What becomes of a protein group such as A;B.  [default: first]",
    },
    "header": {"type": bool, "metavar": "yes|no", "help": "Whether the table has a header."},
    "separator": {"metavar": "TEXT", "help": "What stands between columns."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "encoding": {"metavar": "NAME", "help": "If it is not UTF-8, UTF-16 or Windows-1252."},
}
NETWORK: dict[str, Option] = {
    "kind": {"metavar": "AP-MS|undirected", "help": "Whether pairs are bait and prey."},
    "columns": {"nargs": 2, "metavar": "BAIT PREY", "help": "The proteins, by header or number."},
    "weight": {"metavar": "COLUMN", "help": "The column of scores, or 'none'."},
    "purification": {"metavar": "COLUMN", "help": "The column that tells purifications apart."},
    "condition": {"metavar": "NAME", "help": "Keep this condition or cell line."},
    "min_score": {"type": float, "help": "Keep rows that score at least this."},
    "max_fdr": {"type": float, "help": "Keep rows with at most this FDR."},
    "controls": {"metavar": "A,B|FILE|none", "multiple": True, "help": "The control baits."},
    "contaminants": {"metavar": "A,B|FILE", "multiple": True, "help": "Proteins to leave out."},
    "include": {
        "type": click.Choice(["genetic", "nonphysical", "negative"]),
        "multiple": True,
        "help": "Keep these interactions too.",
    },
    **TABLE,
}
COMPLEXES: dict[str, Option] = {
    "layout": {
        "type": click.Choice(["lines", "named", "columns", "gmt", "membership"]),
        "help": "How the file lists complexes.",
    },
    "columns": {"nargs": 2, "metavar": "COMPLEX PROTEIN", "help": "By header or number."},
    **TABLE,
}


def flags(options: Mapping[str, Option], prefix: str = "") -> Callable[[Any], Any]:
    """Give a command one flag for each option of a reader, such as --min-score for min_score."""

    def add(command: Any) -> Any:
        for name, settings in reversed(list(options.items())):
            command = click.option(_flag(prefix + name), default=None, **settings)(command)
        return command

    return add


def parameter_flag(about: str) -> Callable[[Any], Any]:
    """`-p NAME VALUE`, which may be repeated."""
    names = ("-p", "--parameter", "parameters")
    return click.option(*names, type=(str, str), multiple=True, metavar="NAME VALUE", help=about)


def read(
    reader: Callable[..., Any],
    files: tuple[Any, ...],
    known: Mapping[str, Option],
    given: Mapping[str, Any],
    prefix: str = "",
    **others: Any,
) -> Any:
    """Call a reader with the flags that were given. Its messages then name flags, not options."""
    options = {name: given[prefix + name] for name in known if prefix + name in given}
    for name in options.keys() & {"controls", "contaminants"}:
        options[name] = [entry for value in options[name] for entry in _entries(value)]
    if prefix and "species" in given:
        options.setdefault("species", given["species"])
    with naming_flags(known, prefix) as with_flags:
        result = reader(*files, **options, **others)
    return replace(result, account=tuple(map(with_flags, result.account)))


@contextmanager
def naming_flags(known: Mapping[str, Option], prefix: str) -> Iterator[Callable[[str], str]]:
    """Make errors name flags in place of options, and give the function that rewords them."""

    def with_flags(text: str) -> str:
        return re.sub(f"`({'|'.join(known)})`", lambda name: _flag(prefix + name[1]), text)

    try:
        yield with_flags
    except InputError as error:
        raise InputError(with_flags(str(error))) from None


def files_in(given: Mapping[str, Any]) -> list[str]:
    """The files that the flags name, which are inputs like any other."""
    mappings = [value for name, value in given.items() if name.endswith("mapping")]
    lists = [*given.get("controls", ()), *given.get("contaminants", ())]
    return [*mappings, *filter(_is_file, lists)]


def given_flags(options: Mapping[str, Any]) -> dict[str, Any]:
    """Only these reach the readers, so that the defaults stand in one place."""
    return {name: value for name, value in sorted(options.items()) if value not in (None, ())}


def without_folders(given: Mapping[str, Any], files: Collection[object]) -> dict[str, Any]:
    """Results get passed on, so they name files but not where their owner keeps them."""

    def short(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(short, value))
        return Path(value).name if value in files else value

    return {name: short(value) for name, value in given.items()}


def say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _is_file(value: str) -> bool:
    from ppilib.io.text import is_file_name

    return is_file_name(value)


def _entries(value: str) -> list[str]:
    """A file, which the reader opens, or names with commas between them."""
    names = [value] if _is_file(value) else [name.strip() for name in value.split(",")]
    return [] if value.lower() == "none" else [name for name in names if name]
