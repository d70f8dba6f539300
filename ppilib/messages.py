"""Counts and lists of names, as accounts and errors word them."""

from collections.abc import Collection
from itertools import islice
from typing import Any


def counted(count: int, noun: str) -> str:
    """A count with its noun: `1 bait`, `1,200 baits`, `2 complexes`."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def first_few(names: Collection[Any], shown: int = 5) -> str:
    """The first names, and how many more there are: `A, B and 7 more`."""
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(str(name)[:60] for name in islice(names, shown)) + rest
