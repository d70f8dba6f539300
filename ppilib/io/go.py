"""Read the Gene Ontology (OBO 1.2 and 1.4) and its annotations (GAF 1.0 to 2.2)."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ppilib.errors import InputError, check_choice
from ppilib.io.atomic import FilePath
from ppilib.io.text import check_size, open_text
from ppilib.locations import parsed_once
from ppilib.ontology.annotations import NEGATED, Annotation, Annotations
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.terms import Term, Terms
from ppilib.progress import progress

NAMESPACES = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
EVIDENCE_CODES = (
    *("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"),
    *("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    *("TAS", "NAS", "IC", "ND", "NR", "IEA"),
)
NOT_OBO_LINE = re.compile(r"\n(?![ \t]*(?:[\w-]+[ \t]*:|\[\w+\]|!)|[^\S\n]*$)(.*)", re.MULTILINE)
# A stanza's title, or a tag with its value up to any comment or modifier.
OBO_LINE = re.compile(
    r"^[ \t]*(?:(\[\w+\])|([\w-]+)[ \t]*:[ \t]*((?:[^\n!{\\]+|\\.)*))", re.MULTILINE
)
TERM_ID = re.compile(r"[A-Za-z]\w*:\w+")
GET_OBO = "Use go-basic.obo or go.obo as the GO Consortium publishes it."
GET_GAF = "Use a GAF as the GO Consortium publishes it, or correct that line."


def read_go(
    obo: FilePath, gaf: FilePath, *, exclude_evidence: Iterable[str] = ("IEA", "ND")
) -> GeneOntology:
    """Read an ontology and one species' annotations. Packed files, such as .gz, are unpacked.

    `is_a` and `part_of` links within an aspect are followed. Alternative ids, and obsolete ids
    that name a replacement, lead to the live term. Negated annotations are always left out.
    `go.account` says what was kept. Both files are cached, so a second read is quick.

    Args:
        obo: go-basic.obo or go.obo.
        gaf: The annotations.
        exclude_evidence: The evidence codes to leave out; by default electronic annotations (IEA)
            and those that say that nothing is known (ND).

    Returns:
        The `GeneOntology` that other functions take as `go`.

    Example:
        >>> from ppilib.locations import bundled
        >>> folder = bundled("data") / "toy"
        >>> read_go(folder / "ontology.obo", folder / "annotations.gaf").annotated(["A", "D", "O"])
        ['A']
    """
    codes = (exclude_evidence,) if isinstance(exclude_evidence, str) else tuple(exclude_evidence)
    for code in codes:
        check_choice("Each code in exclude_evidence", code, EVIDENCE_CODES)
    obo, gaf = _existing(obo), _existing(gaf)
    terms = parsed_once(obo, _parse_obo, Terms)
    annotations = parsed_once(gaf, _parse_gaf, Annotations)
    go = GeneOntology(terms, annotations, codes, (obo.resolve(), gaf.resolve()))
    if len(lost := go.lost_terms) > len(annotations.term_ids) / 2:
        raise InputError(
            f"{gaf}: {len(lost):,} of its {len(annotations.term_ids):,} terms, such as {lost[0]}, "
            f"are not in {obo}. Use the whole ontology, in a release as recent as the annotations."
        )
    return go


def _existing(name: FilePath) -> Path:
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name and the folder.")
    check_size(path, path.stat().st_size)
    return path


def _fault(path: Path, line: int, message: str) -> InputError:
    return InputError(f"{path}, line {line}: {message}")


def _parse_obo(path: Path) -> Terms:
    with open_text(path) as file:
        text = "\n" + file.read()
    if bad := NOT_OBO_LINE.search(text):
        message = f"expected 'tag: value', not {bad[1][:40]!r}. {GET_OBO}"
        raise _fault(path, text.count("\n", 0, bad.end()), message)
    header = dict(re.findall(r"\n(date|data-version): *(\S+)", text.partition("\n[")[0]))
    date = "-".join(reversed(header.get("date", "").split(":")))  # It is written dd:mm:yyyy.
    release = date or header.get("data-version", "").removeprefix("releases/")
    terms, replacements = [], dict[str, str]()
    try:
        for record in _goatools_records(text):
            if record.is_obsolete:
                heirs = record.relationship.get("replaced_by", ())
                if len(heirs) == 1:  # A term that was split has no one heir.
                    replacements |= dict.fromkeys([record.id, *record.alt_ids], min(heirs))
                continue
            check_choice(f"The namespace of {record.id}", record.namespace, NAMESPACES)
            name, aspect = record.name or record.id, NAMESPACES[record.namespace]
            parents, wholes = (
                sorted(record._parents),
                sorted(record.relationship.get("part_of", ())),
            )
            terms.append(Term(record.id, name, aspect, parents, wholes, sorted(record.alt_ids)))
        if not terms:
            raise InputError("it holds no live [Term], so it is no ontology.")
        linked = Terms.from_records(terms, release)
    except InputError as error:
        raise InputError(f"{path}: {error} {GET_OBO}") from None
    return replace(linked, old_ids=_heirs(replacements, linked.positions) | linked.old_ids)


def _goatools_records(text: str) -> Iterator[Any]:
    """The terms as goatools parses them, from a copy in the one spelling that it understands."""
    from goatools.obo_parser import OBOReader

    lines = (
        f"\n{title}\n" if title else f"{tag}: {value.rstrip()}\n"
        for title, tag, value in OBO_LINE.findall(text)
    )
    # Of several replacements goatools would keep the last, whereas it keeps all relationships.
    tidy = "".join(lines).replace("\nreplaced_by:", "\nrelationship: replaced_by").replace("\\", "")
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "go.obo")).write_text(tidy, errors="replace")
        last = "the header"
        try:
            for record in OBOReader(str(copy), {"relationship"}):
                if not TERM_ID.fullmatch(record.id):
                    raise ValueError
                last = record.id
                yield record
        except (AssertionError, ValueError):
            raise InputError(
                f"the term after {last} needs one id such as 'id: GO:0008150', at most one name, "
                "and a term in each link."
            ) from None


def _heirs(replacements: dict[str, str], live: dict[str, int]) -> dict[str, int]:
    """The live term at the end of each chain of replacements."""
    heirs = {}
    for old in replacements:
        new, seen = old, set()
        while new in replacements and new not in seen:
            seen.add(new)
            new = replacements[new]
        if new in live:
            heirs[old] = live[new]
    return heirs


def _parse_gaf(path: Path) -> Annotations:
    dates: set[str] = set()
    with open_text(path) as file:
        annotations = Annotations.from_records(_gaf_records(path, file, dates))
    if not len(annotations.rows):
        raise _fault(path, 1, "no annotation of a gene follows. Download the GAF again.")
    newest = max((date for date in dates if re.fullmatch("[0-9]{8}", date)), default="")
    return replace(annotations, release=newest and f"{newest[:4]}-{newest[4:6]}-{newest[6:]}")


def _gaf_records(path: Path, lines: Iterable[str], dates: set[str]) -> Iterator[Annotation]:
    """Each annotation of a gene or its product. Their dates are added to `dates`."""
    for number, line in enumerate(progress(lines, path.name, unit=" lines"), 1):
        line = line.replace('"', "")  # spreadsheets quote cells, such as the symbol ARG5,6
        if line.lstrip()[:1] in ("", "!"):
            continue
        cells = line.split("\t")
        if len(cells) < 15 or (len(cells) > 17 and "".join(cells[17:]).strip()):
            found = f"a GAF has 15 to 17 tab-separated columns, not {len(cells)}."
            raise _fault(path, number, f"{found} {GET_GAF}")
        _, entry, symbol, qualifier, term, _, evidence, _, aspect = map(str.strip, cells[:9])
        synonyms, kind, taxon, date = map(str.strip, cells[10:14])
        if not (entry or symbol):
            raise _fault(path, number, f"columns 2 and 3 name no gene. {GET_GAF}")
        if not TERM_ID.fullmatch(term):
            raise _fault(path, number, f"column 5 holds {term!r}, not a GO id. {GET_GAF}")
        if evidence not in EVIDENCE_CODES:
            message = f"column 7 holds {evidence!r}, not an evidence code such as IDA. {GET_GAF}"
            raise _fault(path, number, message)
        if aspect not in ("P", "F", "C"):
            raise _fault(path, number, f"column 9 holds {aspect!r}, not P, F or C. {GET_GAF}")
        species = taxon.partition("|")[0].rpartition(":")[2]
        if species and not species.isdigit():
            raise _fault(path, number, f"column 13 holds {taxon!r}, not a taxon. {GET_GAF}")
        if "complex" in kind:  # whole complexes are annotated too, but are no genes
            continue
        if qualifier and NEGATED in map(str.strip, qualifier.upper().split("|")):
            evidence = NEGATED
        dates.add(date)
        yield Annotation(entry, symbol or entry, term, evidence, synonyms, species)
