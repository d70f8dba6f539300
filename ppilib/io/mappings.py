"""Translations of names, from dictionaries and tables."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ppilib.io.formats.string_db import SPECIES_PREFIX
from ppilib.io.names import missing_marks
from ppilib.io.tables import open_table
from ppilib.io.tables.cells import as_text

# UniProt's idmapping.dat has a row for each accession and kind of name.
UNIPROT_KINDS, UNIPROT_SYMBOL = {"UniProtKB-ID", "Gene_Name"}, "Gene_Name"


def read_mapping(mapping: Any) -> dict[str, str]:
    """Old and new names. A row whose new name is only a mark, such as #N/A, is left out."""
    if mapping is None:
        return {}
    is_table = not isinstance(mapping, Mapping)
    listed = _rows(mapping) if is_table else mapping.items()
    pairs = [(str(old), as_text(new)) for old, new in listed]
    marks = {"", *missing_marks([new for _, new in pairs])}
    found = {}
    for old, new in reversed(pairs):  # Of several rows, the first counts.
        if old and new not in marks:
            # UniProt lists a gene's synonyms behind its symbol.
            found[old] = re.split("[; ]", new)[0] if is_table else new
            if prefix := SPECIES_PREFIX.match(old):  # STRING's networks are read without it.
                found[old[prefix.end() :]] = found[old]
    return found


def _rows(source: Any) -> Iterable[tuple[str, str]]:
    table = open_table(source)
    columns = [at for at in range(table.width) if not table.header or table.header[at]]
    if len(columns) < 2:
        table.fail("a mapping needs two columns: the name to replace, then the new name.")
    if table.width == 3 and UNIPROT_KINDS.intersection(table.column(1)):
        rows = table.read({"old": 0, "kind": 1, "new": 2})
        rows = rows.drop(rows["kind"] != UNIPROT_SYMBOL, f"of other kinds than {UNIPROT_SYMBOL}")
    else:
        rows = table.read({"old": columns[0], "new": columns[1]})
    return zip(rows["old"], rows["new"], strict=True)
