"""From reference sets and other tools' results to Complexes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ppilib.complexes import COMPLEX_COLUMNS, Complexes
from ppilib.errors import check_choice
from ppilib.io import names
from ppilib.io.formats import (
    clusterone,
    complex_portal,
    corum,
    humap,
    layouts,
    lines,
    plain_membership,
    pombase,
    results,
)
from ppilib.io.formats.base import MembershipFormat, present
from ppilib.io.mappings import read_mapping
from ppilib.io.species import SPECIES_COLUMN, choose_for_complexes
from ppilib.io.stray_rows import TOTAL
from ppilib.io.tables import Rows, Table, open_table
from ppilib.io.tables.cells import distinct, is_number, relabel
from ppilib.io.tables.table import NO_DATA
from ppilib.io.text import files_among
from ppilib.messages import counted
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go

TOOLS = (results, corum, complex_portal, humap, pombase, clusterone)
# What our own table says of a member or its complex. Other tables may have the first three.
SHARES = ("support", "confidence", "fdr")
NUMBERS = tuple(dict.fromkeys([*SHARES, *(c for c in COMPLEX_COLUMNS if c != "name")]))
NEARLY_ALL = 0.9
IN_NO_COMPLEX = ("-1", "NA", "N/A", "#N/A", "-", "nan", "NaN", "None", "none")
UNASSIGNED = "(?i)un(assigned|clustered)|noise|singletons?"


def read_complexes(
    source: Any,
    *,
    layout: str | None = None,
    columns: Sequence[str | int] | None = None,
    species: str | int | None = None,
    identifiers: str | None = None,
    mapping: Any = None,
    groups: str = "first",
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    network: Network | None = None,
    go: GeneOntology | None = None,
) -> Complexes:
    """Read reference complexes, or a tool's result, from a file or a DataFrame.

    One complex per line or per column, membership tables, GMT, CYC2008, CORUM, Complex Portal,
    hu.MAP, PomBase, ClusterONE's CSV and ppilib's own output are recognised. Complexes keep their
    order, and none is left out for being small or a repeat.

    Args:
        source: A path or a DataFrame.
        layout: "lines" (only members), "named" (a name, then members), "columns" (a name above
            the members), "gmt" or "membership" (a column of complexes and one of members), where
            the default is wrong.
        columns: Those two columns of a membership table, by label or by number from 1.
        species: The species to keep, by name or NCBI taxon id. A file with several needs
            this option; "all" pools them.
        identifiers, mapping, groups, header, separator, sheet, encoding: As in `read_network`.
        network, go: What knows the proteins. With either, a complex's name such as SAGA is told
            from its members in a file that has no header.

    Returns:
        The Complexes. Their `account` says what was read, merged and dropped.

    Example:
        >>> table = pd.DataFrame({"complex": ["x", "x", "y"], "protein": ["A", "B", "B"]})
        >>> [sorted(members) for members in read_complexes(table)]
        [['A', 'B'], ['B']]
    """
    check_choice("layout", layout, (*lines.LAYOUTS, "membership", None))
    check_choice("identifiers", identifiers, (*names.IDENTIFIERS, None))
    check_go(go)
    if our_layout := None if layout or columns else results.layout_of_lines(source):
        layout, header, separator = our_layout, False, "\t"
    saved: dict[str, Any] = {"separator": separator, "sheet": sheet, "encoding": encoding}
    table = open_table(source, header=header, **saved, fits=_lists_complexes, may_be_empty=True)
    known = None if columns or layout not in (None, "membership") else _tool(table)
    is_ours = bool(our_layout or (known and known.name == results.NAME))
    if not table.sample:
        if not is_ours:
            table.fail(NO_DATA)
        account = (f"{table.file_name} is a result without complexes.",)
        return Complexes.from_sets([], account=account, sources=files_among(source))

    if known or columns:
        layout = "membership"
    chosen = layout or layouts.find_layout(table, header, _knower(network, go))
    if chosen == "membership":
        found = known or plain_membership.recognise(table, columns)
        rows = _read_membership(table, found, identifiers, species)
    else:
        rows = choose_for_complexes(lines.read_lines(table, chosen, header, is_ours), species)
    translation = read_mapping(mapping)
    if not is_ours:
        rows = names.tidy_names(rows, ["protein"], groups, translation)
    elif translation:
        rows = names.translated(rows, ["protein"], translation)
    if not (layout or is_ours):
        _refuse_other_tables(rows, chosen)
    return replace(_as_complexes(rows), sources=files_among(source, mapping))


def _tool(table: Table) -> MembershipFormat | None:
    return next((found for tool in TOOLS if (found := tool.recognise(table))), None)


def _lists_complexes(table: Table) -> bool:
    return table.find(*plain_membership.COMPLEX_COLUMNS[:3]) is not None and table.width > 1


def _knower(network: Network | None, go: GeneOntology | None) -> layouts.IsProtein:
    """What tells whether a name is a protein's, if anything can."""
    if network is None and go is None:
        return None
    present = set() if network is None else {str(p).upper() for p in as_network(network).proteins}
    return lambda name: name.upper() in present or bool(go and go.aliases([name])[0])


def _read_membership(
    table: Table, found: MembershipFormat, identifiers: str | None, species: str | int | None
) -> Rows:
    """One row for each member, from a table with a column of complexes and one of members."""
    member = found.members.get(identifiers or "", next(iter(found.members.values())))
    text = present(
        name=found.title,
        role=table.find("role"),
        species=table.find(SPECIES_COLUMN),
        stand_in=found.stand_in,
    )
    wanted = {results.NAME: NUMBERS, "plain": SHARES}.get(found.name, ())
    numbers = {role: table.header.index(role) for role in wanted if role in table.header}
    numbers |= present(**{role: table.find(role) for role in wanted if role in SHARES})
    numbers = {role: at for role, at in numbers.items() if any(map(is_number, table.column(at)))}
    rows = table.read({"complex": found.complex, "protein": member} | text, numbers)
    rows = rows.note(
        f"It is a {found.name} table, with complexes in {table.label(found.complex)!r} and "
        f"members in {table.label(member)!r}."
    )
    if identifiers and identifiers not in found.members:
        rows = rows.note(f"It has no column of {identifiers} identifiers to choose.")
    if found.name == "plain":
        rows = _without_strays(rows, found.complex < member)
    rows.refuse(rows["complex"] == "", "the complex is missing. Name it on every row.")
    for role in numbers:  # Another tool's `confidence` may be a rank or a percentage.
        values = rows.numbers(role, optional=True)
        fits = found.name == results.NAME or values.dropna().between(0, 1).all()
        rows = rows.assign(**{role: values if fits else float("nan")})
    if "stand_in" in rows:
        proteins = (
            rows["protein"].astype(str).replace("", None).fillna(rows["stand_in"].astype(str))
        )
        rows = rows.assign(protein=proteins.astype("category"))
    rows = choose_for_complexes(rows, species)
    if found.split:
        lists = [[m.strip() for m in found.split(cell) if m.strip()] for cell in rows["protein"]]
        rows = rows.assign(protein=pd.Series(lists, rows.frame.index, object))
        rows = rows.drop(rows["protein"].map(len) == 0, "without members")
        rows = replace(rows, frame=rows.frame.explode("protein").astype({"protein": "category"}))
    return replace(rows, noun="member")


def _without_strays(rows: Rows, names_first: bool) -> Rows:
    """Drop totals, notes and unassigned proteins, and carry a name down its block of rows."""
    is_total = [rows[role].str.contains(f"{TOTAL}| total$") for role in ("complex", "protein")]
    is_count = rows["protein"].str.fullmatch(r"[1-9]\d*( [a-z]+)?")
    stands_alone = ~rows["complex"].duplicated(keep=False) & (is_count.mean() < 0.5)
    is_blank = rows["protein"] == ""
    totals = (is_total[0] & (is_count | is_blank)) | (is_count & stands_alone) | is_total[1]
    rows = rows.drop(totals, "of totals")
    is_note = rows["complex"].str.match(r"\*|Notes?\b|(\S+ ){3}") & (rows["protein"] == "")
    rows = rows.drop(is_note, "of notes")
    named = rows["complex"][rows["complex"] != ""]
    if names_first and named.is_unique and 1 < len(named) < len(rows):  # As merged cells are saved.
        carried = [role for role in ("complex", "name", "species") if role in rows]
        starts = rows.frame[carried].where(rows["complex"] != "", axis=0)
        rows = rows.assign(**starts.ffill().fillna(rows.frame[carried]))
        rows = rows.drop(rows["protein"] == "", "that only name a complex")
    unassigned = rows.having(["complex"], IN_NO_COMPLEX + ("",) * (not names_first))
    unassigned |= rows["complex"].str.fullmatch(UNASSIGNED)
    rows = rows.drop(unassigned, "of proteins in no complex, marked -1, NA or the like")
    names = set(distinct(rows["complex"]))
    lists = [name for name in names if names.intersection(re.split(" *[;|] *", name)) - {name}]
    rows.refuse(rows.having(["complex"], lists), "this names several complexes. Give each a row.")
    return rows.assign(complex=relabel(rows["complex"], lambda name: name.casefold().rstrip(".")))


def _refuse_other_tables(rows: Rows, layout: str) -> None:
    """A list of proteins gives complexes of one, and a network overlapping complexes of two."""
    sizes = rows["complex"].value_counts().loc[lambda counts: counts > 0]
    is_guessed = not re.search(
        "(?i)complex|cluster|module|community", rows.labels.get("complex", "")
    )
    singles = (sizes == 1).mean()
    if len(sizes) > 2 and (singles == 1 or (is_guessed and singles > NEARLY_ALL)):
        rows.fail(
            "its complexes would have one member each. If that is right, give the option "
            "`layout`; otherwise name the complexes and members with the option `columns`."
        )
    are_pairs = layout != "membership" and len(sizes) > 2 and (sizes == 2).mean() > NEARLY_ALL
    are_pairs &= rows["protein"].nunique() < NEARLY_ALL * len(rows)
    if layout in ("named", "gmt"):  # Dimers may share proteins, but each has a name of its own.
        are_pairs &= rows["name"].nunique() < len(sizes)
    if layout == "membership" and is_guessed:  # Its complexes may be proteins, with their partners.
        names, members = (rows[role].astype(str).str.casefold() for role in ("complex", "protein"))
        are_pairs = names.drop_duplicates().isin(members[members != names]).mean() > 0.2
    if layout == "columns":
        are_pairs = rows.frame.duplicated(["complex", "protein"]).mean() > 1 - NEARLY_ALL
    if are_pairs:
        rows.fail(
            f"its rows are pairs that share proteins, and {plain_membership.NO_NETWORK}. "
            f"If they are complexes, give the option `layout` {layout}."
        )


def _as_complexes(rows: Rows) -> Complexes:
    frame = rows.frame.filter(["protein", "role", *NUMBERS[:2], "name", *NUMBERS[2:]])
    frame = frame.loc[:, (frame.notna() & (frame != "")).any()]
    frame = frame.astype({column: str for column in frame if column not in NUMBERS})
    frame.insert(0, "complex", pd.factorize(rows["complex"])[0] + 1)
    members = frame.drop_duplicates(["complex", "protein"])
    if repeats := len(frame) - len(members):
        rows = rows.note(f"Merged {counted(repeats, 'repeat')} of a member in its complex.")
    proteins = members["protein"].unique().tolist()
    sizes = f"{counted(members['complex'].max(), 'complex')} of {counted(len(proteins), 'protein')}"
    account = (*rows.account, *names.case_twins(proteins), f"That makes {sizes}.")
    return Complexes(
        members.sort_values(["complex", "protein"], ignore_index=True), account=account
    )
