"""Quantities from no program in particular: a matrix, or a row per sample and protein."""

import re
from collections import Counter

from ppilib.io.formats.layout import Layout, Quantity, by_sample, holds_text
from ppilib.io.tables import Table

SYMBOL = "(pg|prey)?(genes?|(gene)?symbols?|genenames?)"
ACCESSION = "(pg|prey)?(proteins?|(protein|uniprot)?(ids?|accessions?)|proteingroups?|uniprot)|prey"
LENGTH = "(protein|sequence|prey)?length"
# Numbers that describe a protein or a row, and so are no sample.
NO_SAMPLE = f"{LENGTH}|mw.*|mol(ecular)?weight.*|(entrez|gene)(gene)?id|entrez|index|"
SAMPLE = "sample(name|id)?|r?(run|filename)|rawfile|experiment(name|id)?|ip(name)?"
QUANTITY = "(pg)?(quantity|maxlfq)|(lfq)?intensity|abundance|value|(spectral)?counts?|spc|psms?"
REPLICATE = r"(?i)[-_. ]*(rep|r)?[-_. ]*\d+$"


def matrix(table: Table) -> Layout:
    """Every column of numbers is a sample. Without a known label, the first text is the name."""
    names = {"symbol": table.find(SYMBOL), "accession": table.find(ACCESSION)}
    text = [at for at in range(table.width) if holds_text(table, at)]
    if set(names.values()) == {None}:
        names["accession"] = text[0] if text else 0
    samples = [
        (table.header[at], at)
        for at, label in enumerate(table.keys)
        if at not in text and at not in names.values() and not re.fullmatch(NO_SAMPLE, label)
    ]
    quantity = Quantity("", by_sample(table, samples), None)
    return Layout("a matrix of proteins by samples", [quantity], names | _length(table))


def long_columns(table: Table, quantity: str | None = None) -> dict[str, int] | None:
    """The columns `sample`, `quantity` and those of the names, if this is a long table."""
    if (sample := table.find(SAMPLE)) is None:
        return None
    found = {
        "sample": sample,
        "bait": table.find("bait"),
        "symbol": table.find(SYMBOL),
        "accession": table.find(ACCESSION),
        "quantity": table.find(QUANTITY) if quantity is None else table.position(quantity),
    } | _length(table)
    columns = {role: at for role, at in found.items() if at is not None}
    complete = "quantity" in columns and columns.keys() & {"symbol", "accession"}
    return columns if complete else None


def has_replicates(table: Table) -> bool:
    """Whether a row per name stands under two or more sets of numbered columns: `a_1`, `a_2`..."""
    first = table.column(0)
    if not table.header or len(set(first)) < len(first) or table.find(".*bait") is not None:
        return False
    numbered = (at for at in range(1, table.width) if re.search(REPLICATE, table.header[at]))
    labels = [table.header[at] for at in numbered if table.is_numeric(at)]
    stems = Counter(re.sub(REPLICATE, "", label) for label in labels)
    # Columns that are named after the rows, as RPL3 and RPL4 may be, make a matrix of pairs.
    named = {cell for row in table.sample for cell in row[:2]}
    separated = all(re.search(r"(?i)([-_. ]|rep)r?\d+$", label) for label in labels)
    return separated and named.isdisjoint(labels) and sum(n > 1 for n in stems.values()) > 1


def _length(table: Table) -> dict[str, int | None]:
    return {"length": table.find(LENGTH)}
