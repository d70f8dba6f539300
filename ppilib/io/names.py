"""The rules for protein names, which networks and references share."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, filterfalse
from typing import Any

from ppilib.errors import check_choice
from ppilib.io.cells import distinct, matching, relabel
from ppilib.io.table import Table
from ppilib.messages import counted, first_few

IDENTIFIERS = ("symbol", "systematic", "accession", "entrez")
ORF = r"Y[A-P][LR]\d{3}[WC](?:-[A-Z])?"
ACCESSION = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|sep|sept|oct|okt|nov|dec|dez)"
DATE = (
    rf"\d\d?[-./ ]+{_MONTH}\.?(?:[-./ ]+\d+)?|{_MONTH}[/ -]\d\d"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d\d?[./]\d\d?[./]\d{2,4}"
)
NO_NAME = r"-|N/A|#N/A|#[A-Z/0]+[!?]|;[; ]*"


def read_mapping(mapping: Any) -> dict[str, str]:
    """A translation of names, from a dictionary or the first two columns of a table."""
    if mapping is None or isinstance(mapping, Mapping):
        return {str(old): str(new) for old, new in (mapping or {}).items()}
    table = Table(mapping)
    table.settle(None)
    columns = [at for at in range(table.width) if not table.header or table.header[at]]
    if len(columns) < 2:
        table.fail("a mapping needs two columns: the name to replace, then the new name.")
    table.read({"old": columns[0], "new": columns[1]}, {})
    pairs = zip(table.rows["old"][::-1], table.rows["new"][::-1], strict=True)
    # UniProt lists a gene's synonyms behind its symbol. Of several rows, the first counts.
    return {old: re.split("[; ]", new)[0] for old, new in pairs if old and new}


def tidy_names(
    table: Table, roles: Sequence[str], groups: str, mapping: Mapping[str, str]
) -> dict[str, str]:
    """Apply the rules for names to the columns `roles`, and give each name's new spelling."""
    check_choice("groups", groups, ("first", "drop", "keep"))
    missing = table.having(roles, [""])
    table.refuse(missing, "a name is missing. Fill it in, or remove that row.")
    names = list(dict.fromkeys(chain(*(distinct(table.rows[role]) for role in roles))))
    table.check_proteins(len(names))
    if not "".join(names).isprintable():
        broken = table.having(roles, [name for name in names if re.search("[\0-\x1f]", name)])
        table.refuse(broken, "a name holds a tab, line break or control code. Check its quotes.")
    if blanks := matching(NO_NAME, names):
        table.drop(table.having(roles, blanks), f"with {first_few(blanks)} in place of a name")
    current = _respelt(names, _first_names(table, roles, names, groups))
    current = _respelt(current, _one_case(table, current))
    current = _respelt(current, _translation(table, mapping, current))
    renamed = {}
    if current is not names:
        renamed = dict(zip(names, current, strict=True))
        for role in roles:
            table.rows[role] = relabel(table.rows[role], lambda name: renamed.get(name, name))
        current = list(dict.fromkeys(current))
    if dates := matching(DATE, current, re.IGNORECASE):
        table.account.append(
            f"Kept names that a spreadsheet seems to have turned into dates: {first_few(dates)}. "
            "Their genes cannot be told for certain; restore them with the option `mapping`."
        )
    if wordy := _holding(" ,", current):
        table.account.append(f"Took text with spaces or commas as one name: {first_few(wordy, 3)}.")
    if unsure := sorted({"NA", "NAN", "NaN", "nan", "None", "NULL"}.intersection(current)):
        table.account.append(
            f"Kept {first_few(unsure)} as a name, not as a mark for a missing one."
        )
    return renamed


def case_twins(names: Sequence[str]) -> list[str]:
    """A sentence on distinct names that differ only by case, if there are any."""
    folded = "\n".join(names).upper().split("\n")
    if len(set(folded)) == len(names):
        return []
    counts = Counter(folded)
    twins = sorted((name for name in names if counts[name.upper()] > 1), key=str.upper)
    return [f"Kept apart names that differ only by case: {first_few(twins, 6)}."]


def _holding(marks: str, names: list[str]) -> list[str]:
    """The names that hold one of these characters. Most often none does, which is seen quickly."""
    present = set(filter("".join(names).__contains__, marks))
    return [name for name in names if not present.isdisjoint(name)] if present else []


def _respelt(names: list[str], changes: Mapping[str, str]) -> list[str]:
    return [changes.get(name, name) for name in names] if changes else names


def _first_names(
    table: Table, roles: Sequence[str], names: list[str], groups: str
) -> dict[str, str]:
    """Apply the rule for protein groups such as `A;B`."""
    if grouped := [name for name in _holding(";", names) if name.strip("; ")]:
        fate = {"first": "Took the first name of", "drop": "Left out", "keep": "Kept whole"}[groups]
        table.account.append(
            f"{fate} {counted(len(grouped), 'protein group')}, such as {grouped[0]} "
            "(option `groups`)."
        )
        if groups == "drop":
            table.drop(table.having(roles, grouped), "with a protein group")
    return {name: name.strip("; ").split(";")[0].strip() for name in grouped if groups == "first"}


def _one_case(table: Table, names: list[str]) -> dict[str, str]:
    """Yeast ORF names and UniProt accessions in capitals."""
    lower = list(filterfalse(str.isupper, names))
    found = matching(rf"{ORF}|[OPQ]\d{{4,5}}(?:-\d+)?", lower, re.IGNORECASE)
    if unsure := matching(ACCESSION, lower, re.IGNORECASE):
        # A mouse gene such as P2ry12 has the form of an accession, so its company decides.
        mostly = 2 * len(matching(ACCESSION, names, re.IGNORECASE)) >= len(names)
        present = set(names)
        found += [name for name in unsure if mostly or name.upper() in present]
    if found := list(dict.fromkeys(found)):
        table.account.append(f"Put ORF names and accessions in capitals: {first_few(found, 3)}.")
    return {name: name.upper() for name in found}


def _translation(table: Table, mapping: Mapping[str, str], names: list[str]) -> dict[str, str]:
    if not mapping:
        return {}
    caseless = matching(f"{ORF}|{ACCESSION}", mapping, re.IGNORECASE)
    capitals = {old.upper(): mapping[old] for old in caseless}
    names = list(dict.fromkeys(names))
    found = {name: new for name in names if (new := mapping.get(name) or capitals.get(name))}
    if not found:
        table.fail(
            f"the mapping lists none of its names. They look like {first_few(names, 3)}; the "
            f"mapping's first column like {first_few(mapping, 3)}. Put the names to replace first."
        )
    left = [name for name in names if name not in found]
    table.account.append(
        f"Translated {len(found):,} names into {len(set(found.values())):,}"
        + (f", and left {first_few(left, 3)} as they are." if left else ".")
    )
    return found
