"""Translations of names, from dictionaries and tables."""

import re
from collections import Counter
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
    marks = {"", "FALSE", *missing_marks([new for _, new in pairs])}
    # Of several rows, the first counts.
    found = {old: new for old, new in reversed(pairs) if old and new not in marks}
    if is_table:
        found = _without_synonyms(found)
    # STRING's networks are read without the species in front of each name.
    return {SPECIES_PREFIX.sub("", old, 1): new for old, new in found.items()} | found


def _without_synonyms(mapping: dict[str, str]) -> dict[str, str]:
    """UniProt lists synonyms behind a symbol. A phrase, such as `Histone H3`, stays whole."""
    firsts = {new: re.split("[;,|]", new)[0].strip() or new for new in mapping.values()}
    words = Counter(name.split()[0] for name in set(firsts.values()) if " " in name)

    def symbol(name: str) -> str:
        is_phrase = words[name.split()[0]] > 1 or re.search(r"[A-Z].* [a-z]{4,}\b", name)
        return name if is_phrase else name.split()[0]

    names = {new: symbol(name) for new, name in firsts.items()}
    return {old: names[new] for old, new in mapping.items()}


def _rows(source: Any) -> Iterable[tuple[str, str]]:
    table = open_table(source)
    columns = [at for at in range(table.width) if not table.header or table.header[at]]
    columns = columns if len(columns) > 1 else table.filled()  # Row names may be the old names.
    if len(columns) < 2:
        table.fail("a mapping needs two columns: the name to replace, then the new name.")
    if table.width == 3 and UNIPROT_KINDS.intersection(table.column(1)):
        rows = table.read({"old": 0, "kind": 1, "new": 2})
        rows = rows.drop(rows["kind"] != UNIPROT_SYMBOL, f"of other kinds than {UNIPROT_SYMBOL}")
    else:
        old, new = columns[:2]
        if table.column(old) == table.column(new):  # As UniProt's `From` and `Entry` are.
            new = table.find("genenames?(primary)?|(gene)?symbol") or new
        rows = table.read({"old": old, "new": new})
    return zip(rows["old"], rows["new"], strict=True)
