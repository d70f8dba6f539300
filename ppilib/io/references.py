"""From reference sets and other tools' results to Complexes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ppilib.complexes import Complexes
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
from ppilib.io.formats.base import MembershipFormat
from ppilib.io.mappings import read_mapping
from ppilib.io.memberships import NUMBERS, read_membership
from ppilib.io.species import choose_for_complexes
from ppilib.io.tables import Rows, Table, open_table
from ppilib.io.tables.table import NO_DATA
from ppilib.io.text import files_among
from ppilib.messages import counted
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology, check_go

TOOLS = (results, corum, complex_portal, humap, pombase, clusterone)
NEARLY_ALL = 0.9
MAX_NAMED_AS_MEMBERS = 0.2  # A few complexes share a name with another's member, as INO80 does.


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
    chosen = layout or layouts.find_layout(table, header, _protein_test(network, go))
    if chosen == "membership":
        found = known or plain_membership.recognise(table, columns)
        rows = read_membership(table, found, identifiers, species)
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


def _protein_test(network: Network | None, go: GeneOntology | None) -> layouts.IsProtein:
    """What tells whether a name is a protein's, if anything can."""
    if network is None and go is None:
        return None
    present = set() if network is None else {str(p).upper() for p in as_network(network).proteins}
    return lambda name: name.upper() in present or bool(go and go.aliases([name])[0])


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
        are_pairs = (
            names.drop_duplicates().isin(members[members != names]).mean() > MAX_NAMED_AS_MEMBERS
        )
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
    members = members.sort_values(["complex", "protein"], ignore_index=True)
    return Complexes(members, account=account)
