"""From files, tables and graphs to a Network."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import pandas as pd

from ppilib.errors import InputError, check_choice, check_range
from ppilib.io import formats, names, strays
from ppilib.io.cells import distinct, relabel, stack
from ppilib.io.columns import find_pair, find_runs, is_apms
from ppilib.io.graphs import open_pairs
from ppilib.io.header import key
from ppilib.io.scores import Scoring
from ppilib.io.species import choose_for_pairs
from ppilib.io.table import ENDS, Table
from ppilib.io.text import check_size, files_among
from ppilib.messages import counted, first_few
from ppilib.network import Network
from ppilib.progress import ticking


def read_network(
    *sources: Any,
    kind: str | None = None,
    columns: Sequence[str | int] | None = None,
    weight: str | int | None = None,
    purification: str | int | None = None,
    min_score: float | None = None,
    max_fdr: float | None = None,
    controls: Iterable[str] | None = None,
    contaminants: Iterable[str] = (),
    species: str | int | None = None,
    identifiers: str | None = None,
    include: Iterable[str] = (),
    mapping: Any = None,
    groups: str = "first",
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str = "utf-8-sig",
) -> Network:
    """Read a network from files, DataFrames or networkx graphs; several are pooled.

    Edge lists, bait-prey tables, SAINT, CompPASS, MiST, BioGRID, PSI-MITAB, STRING, SIF and
    GraphML are recognised. `network.account` says what was read, merged and dropped. A repeated
    pair keeps its largest weight. docs/input.md lists the defaults and rules.

    Args:
        kind: "AP-MS" or "undirected". By default, `bait` and `prey` columns mean AP-MS.
        columns: The two columns of names, bait first, by label or by number from 1.
        weight: The column of strengths, or "none" to give every pair the weight 1.
        purification: The column that tells repeated purifications apart, or "none".
        min_score: Keep rows that score at least this.
        max_fdr: Keep rows with an FDR of at most this. Either cut replaces a tool's default.
        controls: Baits that are negative controls. By default, the usual names such as GFP.
        contaminants: Proteins to drop as preys, and from undirected pairs.
        species: Keep pairs within this species, given by name or NCBI taxon id.
        identifiers: "symbol", "systematic", "accession" or "entrez", where a format has several.
        include: Also keep "genetic" interactions or "negative" results.
        mapping: Names to translate: a dictionary, or a table of old and new names.
        groups: For a protein group such as `A;B`: take the "first" name, "drop" or "keep" it.
        header, separator, sheet, encoding: How the table is saved, where the default is wrong.

    Example:
        >>> table = pd.DataFrame({"Bait": ["A", "A", "GFP"], "Prey": ["B", "C", "C"]})
        >>> read_network(table)
        <Network: 3 proteins, 2 pairs, 1 baits>
    """
    sources = tuple(s for given in sources for s in (given if isinstance(given, list) else [given]))
    if not sources:
        raise InputError("Name at least one file, DataFrame or graph to read.")
    if kind is not None and key(kind) not in ("apms", "undirected"):
        check_choice("kind", kind, ("AP-MS", "undirected"))
    check_choice("identifiers", identifiers, (*names.IDENTIFIERS, None))
    for extra in (include := _listed(include)):
        check_choice("include", extra, ("genetic", "negative"))
    if min_score is not None:
        check_range("min_score", min_score, 0)
    if max_fdr is not None:
        check_range("max_fdr", max_fdr, 0, 1)
    controls = None if controls is None else _listed(controls)
    contaminants, translation = _listed(contaminants), names.read_mapping(mapping)

    tables = []
    for source in sources:
        table = open_pairs(source, separator=separator, sheet=sheet, encoding=encoding)
        table.settle(header)
        found = formats.recognise(table, identifiers, include)
        pair = table.pair(columns) if columns else found.pair or find_pair(table)
        apms = key(kind) == "apms" if kind else is_apms(table, pair)
        if not apms and (controls or purification):
            table.fail("controls and purifications need baits. Give the option `kind` AP-MS.")
        runs = _runs(table, pair, purification) if apms else {}
        scoring = Scoring(table, found, pair, weight, min_score, max_fdr)
        table.read(dict(zip(ENDS, pair, strict=True)) | found.text | runs, scoring.columns())
        table.account[1:1] = _described(table, found, pair, runs, apms)
        if identifiers and found.name not in ("BioGRID", "PSI-MITAB", "SAINT"):
            table.account.append("The option `identifiers` has no effect on it; use `columns`.")

        strays.drop_notes(table)
        strays.refuse_buried_header(table)
        if header is None and not table.header and found.name == "plain":
            strays.refuse_unknown_header(table)
        if not (columns and found.name == "SAINT"):
            found.refine()
        choose_for_pairs(table, species)
        if apms:
            strays.drop_controls(table, controls)
        scoring.apply()
        renamed = names.tidy_names(table, ENDS, groups, translation)
        unwanted = [renamed.get(name, name) for name in contaminants]
        strays.drop_named(table, ENDS[apms:], unwanted, "with a contaminant")
        purifications = {"purification": _purifications(table, list(runs))} if apms else {}
        table.rows = table.rows[[*ENDS, "score"]].assign(**purifications)
        tables.append(table)
    with ticking("Building the network"):
        return replace(_pool(tables), sources=files_among(*sources, mapping))


def _listed(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))


def _runs(table: Table, pair: tuple[int, int], chosen: str | int | None) -> dict[str, int]:
    if chosen is None:
        return {f"run{at}": at for at in find_runs(table, pair)}
    return {} if chosen == "none" else {"run": table.position(chosen)}


def _described(
    table: Table, found: formats.Format, pair: tuple[int, int], runs: dict[str, int], apms: bool
) -> list[str]:
    first, second = (repr(table.label(at)) if table.header else table.label(at) for at in pair)
    used = f"baits in {first} and preys in {second}" if apms else f"pairs in {first} and {second}"
    if runs:
        used += f", purifications in {first_few([repr(table.label(at)) for at in runs.values()])}"
    sentences = [f"It is a {found.name} table, with {used}."]
    if not table.header:
        shown = first_few([cell for cell in table.sample[0][: max(pair) + 1] if cell])
        sentences.append(f"Found no header, so {table.unit} {table.start} is data: {shown}.")
    return sentences


def _purifications(table: Table, runs: list[str]) -> pd.Series:
    """A label for each purification, which is never shared by two baits."""
    rows = table.rows
    if len(rows) > 20 and set(distinct(rows["first"])).isdisjoint(distinct(rows["second"])):
        table.account.append(
            "No bait is among the preys. If they are named differently, give the option "
            "`columns` or `mapping`."
        )
    if not runs:
        return rows["first"]
    grouped = rows.groupby(["first", *runs], observed=True, sort=False)
    numbers = grouped.ngroup()
    parts = rows.loc[~numbers.duplicated(), ["first", *runs]].astype(str)
    own = reduce(lambda left, right: left + ":" + right, (parts[run] for run in runs))
    labels = pd.Categorical(own if own.is_unique else parts["first"] + ":" + own)
    return pd.Series(labels.take(numbers.to_numpy()), rows.index)


def _pool(tables: list[Table]) -> Network:
    account = [sentence for table in tables for sentence in table.account]
    parts = [table.rows for table in tables]
    apms = ["purification" in part for part in parts]
    if len(parts) > 1:
        if all(apms):  # The same bait in two files was purified twice.
            for number, part in enumerate(parts, 1):
                part["purification"] = relabel(part["purification"], f"{number}:".__add__)
        elif any(apms):
            account.append("Pooled all as undirected pairs, since not every source has baits.")
            parts = [part[[*ENDS, "score"]] for part in parts]
        if len({(p["score"].max() > 1, (p["score"] == 1).all()) for p in parts}) > 1:
            account.append(
                "The sources' weights are on different scales, and are kept as they are."
            )
    rows = stack(parts)
    check_size("The pooled input", 0, len(rows))
    if all(apms):
        records = rows.rename(columns={"first": "bait", "second": "prey"})
        network = Network.from_purifications(records)
    else:
        network = Network.from_pairs(rows["first"], rows["second"], rows["score"])
    tables[-1].check_proteins(len(network.proteins))
    first, second = (rows[end].cat for end in ENDS)
    first_of_second = first.categories.get_indexer(second.categories)[second.codes]
    if loops := int((first.codes == first_of_second).sum()):
        account.append(f"Found {counted(loops, 'row')} with one protein only, which gives no pair.")
    if not network.n_pairs:
        tables[-1].fail(f"no pair of two different proteins is left. {' '.join(account[1:])}")
    if repeats := len(rows) - loops - network.n_pairs:
        account.append(f"Merged {counted(repeats, 'repeat')} of a pair, at the largest weight.")
    account += names.case_twins(network.proteins)
    sizes = [counted(len(network.proteins), "protein"), counted(network.n_pairs, "pair")]
    if network.purifications is not None:
        if len(network.baits) == 1:
            account.append("Only one bait is left, and complexes show in what several share.")
        sizes.append(counted(len(network.baits), "bait"))
        sizes.append(counted(network.purifications["purification"].nunique(), "purification"))
    return replace(network, account=(*account, f"The network has {', '.join(sizes)}."))
