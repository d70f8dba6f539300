"""The rules for protein names, which all readers share."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import filterfalse

from ppilib.errors import check_choice
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import distinct, matching, mostly, relabel
from ppilib.io.tables.delimited import UNCLOSED
from ppilib.io.tables.sources import WORKBOOKS
from ppilib.io.text import ending
from ppilib.messages import counted, first_few

MAX_PROTEINS = 500_000
IDENTIFIERS = ("symbol", "systematic", "accession", "entrez")
ORF = r"Y[A-P][LR]\d{3}[WC](?:-[A-Z])?"
ACCESSION = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
FASTA_HEADER = re.compile(rf">?(?:sp|tr)\|({ACCESSION})\|[^;]*")
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|sep|sept|oct|okt|nov|dec|dez)"
DATE = (
    rf"\d\d?[-./ ]+{_MONTH}\.?(?:[-./ ]+\d+)?|{_MONTH}[/ -]\d\d"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d\d?[./]\d\d?[./]\d{2,4}"
)
NO_NAME = (
    r"[-–—?.;|_ ]+|#\S+[!?]|#\w/?\w|\\N|(?i:n[/.][ad]\.?|[(<]?(?:na|blank)[)>]?|nan|none|null|nil"
    r"|unknown|missing|undefined|unmapped|unassigned|obsolete|deleted"
    r"|uncharacteri[sz]ed(?: protein)?"
    r"|not?[ _-](?:found|match|mapped|available|hit|name|gene|symbol)[a-z ]*)"
)
# Three of those marks are also genes, which their company shows: the fly's nanchung and narrow
# abdomen, and influenza's neuraminidase.
FLY_GENES, INFLUENZA_GENES = {"nan", "na"}, {"NA"}
# A workbook's error values read as empty cells. More than this share are not such accidents.
MAX_EMPTY_SHARE = 0.2
# A mapping may join a gene's isoforms and old names, but not so many names, or such a share.
MAX_MERGED, MAX_MERGED_SHARE = 50, 0.25


def tidy_names(
    rows: Rows,
    roles: Sequence[str],
    groups: str = "first",
    mapping: Mapping[str, str] | None = None,
) -> Rows:
    """Apply the rules for names to the columns `roles`."""
    check_choice("groups", groups, ("first", "drop", "keep"))
    names = _names(rows, roles)
    check_count(rows, len(names))
    _refuse_broken(rows, roles, names)
    if _holding(";|", names):
        rows = _ungrouped(rows, roles, groups)
        names = _names(rows, roles)
    marks = [mark for mark in missing_marks(names) if mark not in (mapping or ())]
    if marks or "" in names:
        why = f"with {first_few(marks) or 'an error or nothing'} in place of a name"
        rows = rows.drop(rows.having(roles, [*marks, ""]), why)
    if lower := _wrongly_lower(names):
        rows = _renamed(rows, roles, {name: name.upper() for name in lower})
        rows = rows.note(f"Put ORF names and accessions in capitals: {first_few(lower, 3)}.")
    if mapping:
        rows = translated(rows, roles, mapping)
    return rows.note(*_doubts(_names(rows, roles) if marks or lower or mapping else names))


def check_count(rows: Rows, n_proteins: int) -> None:
    if n_proteins > MAX_PROTEINS:
        rows.fail(f"past the limit of {MAX_PROTEINS:,} proteins. Keep one species or screen.")


def missing_marks(names: Collection[str]) -> list[str]:
    """Those of the names that only say that a name is missing."""

    marks = set(matching(NO_NAME, names))
    if marks & FLY_GENES:
        words = set(matching("[a-z]+", names)) - marks  # As the fly's genes are often named.
        if matching(r"CG\d{4,5}|FBgn\d+", names) or 3 * len(words) > len(names):
            marks -= FLY_GENES
    if marks and len(matching("HA|NP|PB[12]|NS1|M[12]", names)) > 1:
        marks -= INFLUENZA_GENES
    if "0" in names and not mostly(
        r"^\d+$", names
    ):  # What a spreadsheet's lookup gives for a blank.
        marks.add("0")
    return sorted(marks)


def translated(rows: Rows, roles: Sequence[str], mapping: Mapping[str, str]) -> Rows:
    """Replace the names that the mapping lists. It must list some, and keep them apart."""
    names = _names(rows, roles)
    caseless = {n.upper(): mapping[n] for n in matching(f"{ORF}|{ACCESSION}", mapping, re.I)}
    found = {name: new for name in names if (new := mapping.get(name) or caseless.get(name))}
    if not found:
        rows.fail(
            f"the mapping lists none of its names. They look like {first_few(names, 3)}; the "
            f"mapping's first column like {first_few(mapping, 3)}. Put the names to replace first."
        )
    # An isoform, or a label that holds the new name, is no other protein.
    merged = {(re.sub(r"-\d+$", "", n), new) for n, new in found.items() if new not in n.upper()}
    for new, count in Counter(new for _, new in merged).most_common(1):
        if count > min(MAX_MERGED, max(2, MAX_MERGED_SHARE * len(names))):
            rows.fail(
                f"the mapping would merge {count:,} different names into {new!r}. Put the new "
                "names in its second column, and leave a cell empty where there is none."
            )
    left = [name for name in names if name not in found]
    return _renamed(rows, roles, found).note(
        f"Translated {len(found):,} names into {len(set(found.values())):,}"
        + (f", and left {first_few(left, 3)} as they are." if left else ".")
    )


def kind_of_names(table: Table, position: int) -> str:
    """Which of IDENTIFIERS a column holds."""
    cells, label = table.column(position), table.keys[position] if table.header else ""
    if mostly(r"^\d+\b(?!-)", cells):
        return "entrez"
    if mostly(f"(?i)^{ORF}", cells) or re.search("orf|systematic|locus", label):
        return "systematic"
    is_accession = mostly(rf"\b{ACCESSION}\b|^(?:[NXY]P_|ENS|IPI)|_[A-Z]{{5}}$", cells)
    return "accession" if is_accession or re.search("uniprot|accession", label) else "symbol"


def case_twins(names: Sequence[str]) -> list[str]:
    """A sentence on distinct names that differ only by case, if there are any."""
    folded = "\n".join(names).upper().split("\n")
    if len(set(folded)) == len(names):
        return []
    counts = Counter(folded)
    twins = sorted((name for name in names if counts[name.upper()] > 1), key=str.upper)
    return [f"Kept apart names that differ only by case: {first_few(twins, 6)}."]


def _names(rows: Rows, roles: Sequence[str]) -> list[str]:
    return distinct(*(rows[role] for role in roles))


def _holding(marks: str, names: list[str]) -> list[str]:
    """The names that hold one of these characters. Most often none does, which is seen quickly."""
    present = set(filter("".join(names).__contains__, marks))
    return [name for name in names if not present.isdisjoint(name)] if present else []


def _renamed(rows: Rows, roles: Sequence[str], changes: Mapping[str, str]) -> Rows:
    return rows.assign(**{role: relabel(rows[role], lambda n: changes.get(n, n)) for role in roles})


def _refuse_broken(rows: Rows, roles: Sequence[str], names: list[str]) -> None:
    if "" in names:
        empty = rows.having(roles, [""])
        if ending(rows.source.name) not in WORKBOOKS or empty.mean() > MAX_EMPTY_SHARE:
            rows.refuse(empty, "a name is missing. Fill it in or remove that row.")
    if not "".join(names).isprintable():
        rows.refuse(rows.having(roles, [name for name in names if "\n" in name]), UNCLOSED)
        broken = rows.having(roles, [name for name in names if re.search("[\0-\x1f]", name)])
        rows.refuse(broken, "a name holds a tab or a control code. Check its quotes.")


def _ungrouped(rows: Rows, roles: Sequence[str], groups: str) -> Rows:
    """Apply the rule for protein groups, `A;B` or `A|B`. In a FASTA header, bars join no group."""
    plain = {name: FASTA_HEADER.sub(r"\1", name) for name in _names(rows, roles)}
    parts = {n: re.split(";" if n.startswith("gi|") else "[;|]", plain[n]) for n in plain}
    if headers := [name for name in plain if plain[name] != name]:
        rows = rows.note(f"Took the accession out of names such as {headers[0]}.")
    if grouped := [n for n in plain if len(parts[n]) > 1 and any(map(str.strip, parts[n]))]:
        fate = {"first": "Took the first name of", "drop": "Left out", "keep": "Kept whole"}[groups]
        count = counted(len(grouped), "protein group")
        rows = rows.note(f"{fate} {count}, such as {grouped[0]} (option `groups`).")
        if groups == "drop":
            rows = rows.drop(rows.having(roles, grouped), "with a protein group")
    for name in grouped if groups == "first" else ():
        members = [part.strip() for part in parts[name] if part.strip()]
        plain[name] = next((m for m in members if not re.fullmatch(NO_NAME, m)), members[0])
    return _renamed(rows, roles, plain)


def _wrongly_lower(names: list[str]) -> list[str]:
    """Yeast ORF names and UniProt accessions that are not in capitals."""
    lower = list(filterfalse(str.isupper, names))
    found = matching(rf"{ORF}|[OPQ]\d{{4,5}}(?:-\d+)?", lower, re.IGNORECASE)
    if unsure := matching(ACCESSION, lower, re.IGNORECASE):
        # A mouse gene such as P2ry12 has the form of an accession, so its company decides.
        most_are = 2 * len(matching(ACCESSION, names, re.IGNORECASE)) >= len(names)
        present = set(names)
        found += [name for name in unsure if most_are or name.upper() in present]
    return list(dict.fromkeys(found))


def _doubts(names: list[str]) -> list[str]:
    """Sentences on names that were kept, but that the user should look at."""
    sentences = []
    if dates := matching(DATE, names, re.IGNORECASE):
        sentences.append(
            f"Kept names that a spreadsheet seems to have turned into dates: {first_few(dates)}. "
            "Their genes cannot be told for certain; restore them with the option `mapping`."
        )
    if wordy := _holding(" ,", names):
        sentences.append(f"Took text with spaces or commas as one name: {first_few(wordy, 3)}.")
    if genes := sorted(name for name in FLY_GENES | INFLUENZA_GENES if name in names):
        sentences.append(f"Kept {first_few(genes)} as a gene, not as a mark for a missing name.")
    return sentences
