"""From the rows of a raw table to proteins: which rows go, what each is called, which are one."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.errors import check_choice
from ppilib.io.formats.layout import CONTAMINANT, DECOY
from ppilib.io.mappings import read_mapping
from ppilib.io.name_lists import read_names
from ppilib.io.names import NO_NAME, tidy_names
from ppilib.io.quantities import Quantities
from ppilib.io.stray_rows import TOTAL
from ppilib.io.tables import Rows
from ppilib.io.tables.cells import NO_NUMBER, as_categories, matching
from ppilib.messages import counted, first_few

IDENTIFIERS = ("symbol", "accession")


class Proteins(NamedTuple):
    """A row of `values` and of `details` per protein, and every name that means one of them."""

    values: np.ndarray
    details: pd.DataFrame
    aliases: dict[str, str]
    account: tuple[str, ...]
    files: tuple[Any, ...]


def name_proteins(
    read: Quantities,
    identifiers: str = "symbol",
    groups: str = "first",
    mapping: Any = None,
    contaminants: Any = None,
) -> Proteins:
    """Drop decoys and contaminants, name the other rows, and add up those of the same name."""
    check_choice("identifiers", identifiers, IDENTIFIERS)
    rows = _named(_without_marked(read.rows), identifiers)
    rows = tidy_names(rows, ["protein"], groups, read_mapping(mapping))
    files: tuple[Any, ...] = ()
    if contaminants is not None:
        aliases = _aliases(rows)
        listed = read_names(contaminants, list(aliases), "contaminants")
        unwanted = rows.having(["protein"], [aliases[name] for name in listed.found])
        rows, files = rows.note(*listed.sentences).drop(unwanted, "of contaminants"), listed.files

    codes, names = pd.factorize(rows["protein"].astype(str))
    places = rows["row"].to_numpy()
    if len(names) < len(codes):
        repeated = names[np.bincount(codes) > 1]
        rows = rows.note(
            f"Added up the rows of {counted(len(repeated), 'protein')} with several, such as "
            f"isoforms: {first_few(repeated, 3)}."
        )
    values = read.values
    if not np.array_equal(codes, np.arange(len(values))) or (places != codes).any():
        shape = len(names), len(values)
        values = sparse.csr_array((np.ones(len(codes)), (codes, places)), shape) @ values

    # A protein is described by its most abundant row.
    by_amount = np.argsort(-read.values.sum(axis=1)[places], kind="stable")
    facts = rows.frame.filter(IDENTIFIERS).astype(str).map(lambda group: group.split(";")[0])
    if "length" in rows:
        facts["length"] = pd.to_numeric(rows["length"].astype(object), errors="coerce")
    details = facts.set_axis(names[codes]).iloc[by_amount]
    details = details[~details.index.duplicated()].reindex(names)
    return Proteins(values, details, _aliases(rows), rows.account, tuple(files))


def _without_marked(rows: Rows) -> Rows:
    """A group that any real protein leads is kept, unless the program itself has marked it."""
    roles = rows.frame.columns.intersection([*IDENTIFIERS, "header"])
    names = rows.frame[roles].astype(str).fillna("").to_numpy().ravel()
    for prefix, why in (DECOY, "of decoys"), (CONTAMINANT, "named as contaminants"):
        rows = rows.drop(rows.having(roles, matching(f"{prefix}.*", names)), why)
    return rows


def _named(rows: Rows, identifiers: str) -> Rows:
    """Add `protein`: the kind of name that was asked for, and the other where a row lacks it."""
    given = rows.frame.reindex(columns=[*IDENTIFIERS, "header"]).astype(str).fillna("")
    given = given.mask(given.isin(matching(NO_NAME, given.to_numpy().ravel())), "")
    if "accession" in rows:  # Then NaN or NA is a program's mark for no symbol, and no gene.
        given["symbol"] = given["symbol"].mask(given["symbol"].isin(NO_NUMBER), "")
    unnamed = given["symbol"] == ""
    in_header = given["header"][unnamed].str.extract(r"\bGN=([^\s;]+)")[0]
    given.loc[unnamed, "symbol"] = in_header.fillna("")
    wanted, other = given[identifiers], given[IDENTIFIERS[identifiers == "symbol"]]
    rows = rows.assign(
        protein=as_categories(wanted.mask(wanted == "", other)),
        **{kind: given[kind] for kind in IDENTIFIERS if given[kind].any()},
    )
    if wanted.any() and other.any():
        lacking = int(((wanted == "") & (other != "")).sum())
        rows = rows.note(
            f"Named the proteins by {identifiers} (option `identifiers`)"
            + (f", except {lacking:,} without one." if lacking else ".")
        )
    rows = rows.drop(rows["protein"].str.fullmatch(f"{TOTAL}:?"), "of totals")
    return rows.drop(rows["protein"] == "", "without a name")


def _aliases(rows: Rows) -> dict[str, str]:
    """A protein's own name counts first, then a name that leads a group, then any other."""
    proteins = rows["protein"].astype(str).tolist()
    ranked = [
        (place, name, protein)
        for kind in rows.frame.columns.intersection(IDENTIFIERS)
        for cell, protein in zip(rows[kind].tolist(), proteins, strict=True)
        for place, name in enumerate(cell.replace("|", ";").replace("; ", ";").split(";"))
        if name and name not in ("sp", "tr")
    ]
    aliases = {name: protein for _, name, protein in sorted(ranked, reverse=True)}
    return aliases | dict(zip(proteins, proteins, strict=True))
