"""The members in a table that has a column of complexes and one of members."""

import re
from dataclasses import replace

import pandas as pd

from ppilib.complexes import COMPLEX_COLUMNS
from ppilib.io.formats import (
    results,
)
from ppilib.io.formats.base import MembershipFormat, present
from ppilib.io.species import SPECIES_COLUMN, choose_for_complexes
from ppilib.io.stray_rows import TOTAL
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import distinct, is_number, relabel

# What our own table says of a member or its complex. Other tables may have the first three.
SHARES = ("support", "confidence", "fdr")
NUMBERS = tuple(dict.fromkeys([*SHARES, *(c for c in COMPLEX_COLUMNS if c != "name")]))
IN_NO_COMPLEX = ("-1", "NA", "N/A", "#N/A", "-", "nan", "NaN", "None", "none")
UNASSIGNED = "(?i)un(assigned|clustered)|noise|singletons?"


def read_membership(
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
        rows = _assigned(_without_totals(rows), found.complex < member)
    rows.refuse(rows["complex"] == "", "the complex is missing. Name it on every row.")
    for role in numbers:  # Another tool's `confidence` may be a rank or a percentage.
        values = rows.numbers(role, optional=True)
        fits = found.name == results.NAME or values.dropna().between(0, 1).all()
        rows = rows.assign(**{role: values if fits else float("nan")})
    if "stand_in" in rows:
        proteins = rows["protein"].astype(str).mask(rows["protein"] == "", rows["stand_in"])
        rows = rows.assign(protein=proteins.astype("category"))
    rows = choose_for_complexes(rows, species)
    if found.split:
        lists = [[m.strip() for m in found.split(cell) if m.strip()] for cell in rows["protein"]]
        rows = rows.assign(protein=pd.Series(lists, rows.frame.index, object))
        rows = rows.drop(rows["protein"].map(len) == 0, "without members")
        rows = replace(rows, frame=rows.frame.explode("protein").astype({"protein": "category"}))
    return replace(rows, noun="member")


def _without_totals(rows: Rows) -> Rows:
    """Drop notes, and rows that are labelled as totals or have only a count for a member."""
    is_total = [rows[role].str.contains(f"{TOTAL}| total$") for role in ("complex", "protein")]
    is_count = rows["protein"].str.fullmatch(r"[1-9]\d*( [a-z]+)?")
    stands_alone = ~rows["complex"].duplicated(keep=False) & (is_count.mean() < 0.5)
    is_blank = rows["protein"] == ""
    totals = (is_total[0] & (is_count | is_blank)) | (is_count & stands_alone) | is_total[1]
    rows = rows.drop(totals, "of totals")
    is_note = rows["complex"].str.match(r"\*|Notes?\b|(\S+ ){3}") & (rows["protein"] == "")
    return rows.drop(is_note, "of notes")


def _assigned(rows: Rows, names_first: bool) -> Rows:
    """Give each row its complex, or drop it. A name may head its block, or differ in case."""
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
