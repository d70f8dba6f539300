"""From files, tables and graphs to a Network, one step after another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError, check_choice, check_range
from ppilib.io import baits, names, scores
from ppilib.io.formats.base import ENDS, INCLUDABLE, Choices
from ppilib.io.mappings import read_mapping
from ppilib.io.name_lists import NameList, read_names
from ppilib.io.pairs import Options, Pairs, read_pairs
from ppilib.io.tables import Rows, key
from ppilib.io.tables.cells import distinct, relabel, stack
from ppilib.io.text import check_size, files_among
from ppilib.messages import counted, first_few
from ppilib.network import Network
from ppilib.progress import ticking

# A user's list may name a protein as the network does, or as the file did.
BAIT_NAMES = ("first", "first_as_written")
PREY_NAMES = ("second", "second_as_written", "other_name")


def read_network(
    *sources: Any,
    kind: str | None = None,
    columns: Sequence[str | int] | None = None,
    weight: str | int | None = None,
    purification: str | int | None = None,
    condition: str | None = None,
    min_score: float | None = None,
    max_fdr: float | None = None,
    controls: Any = None,
    contaminants: Any = None,
    species: str | int | None = None,
    identifiers: str | None = None,
    include: Iterable[str] = (),
    mapping: Any = None,
    groups: str = "first",
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Network:
    """Read a network from files, DataFrames or networkx graphs; several are pooled.

    Edge lists, bait-prey tables, the result of `score_interactions`, SAINT, CompPASS, MiST,
    BioGRID, PSI-MITAB, STRING, SIF and GraphML are recognised. A repeated pair keeps its largest
    weight. docs/input.md lists the defaults and rules.

    Args:
        sources: Paths, DataFrames or graphs.
        kind: "AP-MS" or "undirected". By default, `bait` and `prey` columns mean AP-MS.
        columns: The two columns of names, bait first, by label or by number from 1.
        weight: The column of strengths, or "none" to give every pair the weight 1.
        purification: The column that tells repeated purifications apart, or "none".
        condition: The condition or cell line to keep, where a column names several.
        min_score: Keep rows that score at least this.
        max_fdr: Keep rows with an FDR of at most this. Either cut replaces a tool's default.
        controls: Baits that are negative controls, as names or as a file or table of them. By
            default, the usual names such as GFP.
        contaminants: Proteins to drop as preys and from undirected pairs, given likewise.
        species: Keep pairs within this species, given by name or NCBI taxon id.
        identifiers: "symbol", "systematic", "accession" or "entrez", where a table has several.
        include: Also keep "genetic" or other "nonphysical" relations, or "negative" results.
        mapping: Names to translate: a dictionary, or a table of old and new names.
        groups: For a protein group such as `A;B`: take the "first" name, "drop" or "keep" it.
        header, separator, sheet, encoding: How the table is saved, where the default is wrong.

    Returns:
        The Network. Its `account` says what was read, merged and dropped.

    Example:
        >>> table = pd.DataFrame({"Bait": ["A", "A", "GFP"], "Prey": ["B", "C", "C"]})
        >>> read_network(table)
        <Network: 3 proteins, 2 pairs, 1 bait>
    """
    sources = tuple(s for given in sources for s in (given if isinstance(given, list) else [given]))
    if not sources:
        raise InputError("Name at least one file, DataFrame or graph to read.")
    if kind is not None and key(kind) not in ("apms", "undirected"):
        check_choice("kind", kind, ("AP-MS", "undirected"))
    check_choice("identifiers", identifiers, (*names.IDENTIFIERS, None))
    for extra in (include := [include] if isinstance(include, str) else list(include or ())):
        check_choice("include", extra, INCLUDABLE)
    if min_score is not None:
        check_range("min_score", min_score, 0)
    if max_fdr is not None:
        check_range("max_fdr", max_fdr, 0, 1)
    saved = {"header": header, "separator": separator, "sheet": sheet, "encoding": encoding}
    choices, asked = Choices(identifiers, include), scores.Asked(weight, min_score, max_fdr)
    options = Options(kind, columns, purification, condition, species, choices, asked, saved)
    translation = read_mapping(mapping)

    parts = [_named(read_pairs(source, options), groups, translation) for source in sources]
    parts, control_list = _without_controls(parts, controls)
    parts = [_with_purifications(part) if part.has_baits else part for part in parts]
    parts, contaminant_list = _without_contaminants(parts, contaminants)
    seen = [scores.with_numbers(part.rows, part.plan) for part in parts]
    kept = [scores.passing(rows, part.plan) for rows, part in zip(seen, parts, strict=True)]
    with ticking("Building the network"):
        network = _pooled(kept, (*control_list.sentences, *contaminant_list.sentences))
    observations = _observations(seen, kept) if network.baits else None
    shortened = [rows for rows, rest in zip(seen, kept, strict=True) if len(rest) < len(rows)]
    cut = [name for rows in shortened for name in distinct(*(rows[end] for end in ENDS))]
    reasons = dict.fromkeys(cut, "it was seen, but none of its pairs passed the cut")
    reasons |= dict.fromkeys(contaminant_list.found, "it is on the list of contaminants")
    left_out = {name: reasons[name] for name in sorted(reasons.keys() - network.proteins)}
    scored_from = [file for s in sources for file in getattr(s, "attrs", {}).get("sources", ())]
    files = (*files_among(*sources, *scored_from, mapping), *control_list.files)
    files += contaminant_list.files
    return replace(network, sources=files, _observations=observations, left_out=left_out)


def _named(part: Pairs, groups: str, translation: dict[str, str]) -> Pairs:
    rows = part.rows.assign(**{f"{end}_as_written": part.rows[end] for end in ENDS})
    if not part.is_ours:
        rows = names.tidy_names(rows, ENDS, groups, translation)
    elif translation:
        roles = [role for role in (*ENDS, "bait_protein") if role in rows]
        rows = names.translated(rows, roles, translation)
    return part._replace(rows=rows)


def _listed(given: Any, option: str, roles: Iterable[tuple[Rows, Sequence[str]]]) -> NameList:
    if given is None:
        return NameList(set())
    present = {
        n for rows, own in roles for role in own if role in rows for n in distinct(rows[role])
    }
    return read_names(given, present - {""}, option)


def _without_controls(parts: list[Pairs], given: Any) -> tuple[list[Pairs], NameList]:
    screens = [(part.rows, BAIT_NAMES) for part in parts if part.has_baits]
    if not screens and given is not None and (isinstance(given, str) or np.size(given)):
        parts[0].rows.fail("controls need baits. Give the option `kind` AP-MS.")
    listed = _listed(given, "controls", screens)

    def without(part: Pairs) -> Pairs:
        rows, found = part.rows, sorted(listed.found)
        if given is None and not part.is_ours:
            found = baits.usual_controls(distinct(rows["first"]), distinct(rows["second"]))
        why = f"of the control baits {first_few(found)} (option `controls`)"
        return part._replace(rows=rows.drop(rows.having(BAIT_NAMES, found), why)) if found else part

    return [without(part) if part.has_baits else part for part in parts], listed


def _without_contaminants(parts: list[Pairs], given: Any) -> tuple[list[Pairs], NameList]:
    def roles(part: Pairs) -> list[str]:
        ends = PREY_NAMES if part.has_baits else (*BAIT_NAMES, *PREY_NAMES)
        return [role for role in ends if role in part.rows]

    listed = _listed(given, "contaminants", [(part.rows, roles(part)) for part in parts])

    def without(part: Pairs) -> Pairs:
        unwanted = part.rows.having(roles(part), listed.found)
        return part._replace(rows=part.rows.drop(unwanted, "with a contaminant"))

    return list(map(without, parts)) if listed.found else parts, listed


def _with_purifications(part: Pairs) -> Pairs:
    """Label each purification, and only then give the baits their proteins' names."""
    rows = part.rows.assign(purification=_purifications(part.rows, part.runs))
    if "bait_protein" in rows:
        rows = rows.assign(first=rows["bait_protein"])
    elif not part.is_ours:
        rows = _resolved_baits(rows)
    if len(rows) > 20 and set(distinct(rows["first"])).isdisjoint(distinct(rows["second"])):
        rows = rows.note(
            "No bait is among the preys. If they are named differently, give the option "
            "`columns` or `mapping`."
        )
    return part._replace(rows=rows)


def _purifications(rows: Rows, runs: Sequence[str]) -> pd.Series:
    """A label for each purification, which is never shared by two baits."""
    if not runs:
        return rows["first"]
    numbers = rows.frame.groupby(["first", *runs], observed=True, sort=False).ngroup()
    parts = rows.frame.loc[~numbers.duplicated(), ["first", *runs]].astype(str)
    own = reduce(lambda left, right: left + ":" + right, (parts[run] for run in runs))
    is_telling = own.is_unique and tuple(runs) != ("condition",)
    labels = pd.Categorical(own if is_telling else parts["first"] + ":" + own)
    return pd.Series(labels.take(numbers.to_numpy()), rows.frame.index)


def _resolved_baits(rows: Rows) -> Rows:
    preys = distinct(rows["second"])
    if not (labels := sorted(set(distinct(rows["first"])).difference(preys))):
        return rows
    # A bait that is no prey may still be another label's protein, as STK4 is for STK4_HeLa.
    proteins = {label: label for label in labels if label.isalnum() and label.isupper()}
    for role in filter(rows.__contains__, PREY_NAMES[1:]):
        proteins |= dict(rows.frame[[role, "second"]].drop_duplicates(role).to_numpy().tolist())
    proteins |= dict(zip(preys, preys, strict=True))

    @cache
    def labels_with(protein: str) -> set[str]:
        return set(distinct(rows["first"][rows["second"] == protein]))

    found = baits.resolve_labels(labels, proteins, lambda label, p: label in labels_with(p))
    if not (changes := [f"{label} as {found[label]}" for label in found if found[label] != label]):
        return rows
    rows = rows.assign(first=relabel(rows["first"], lambda label: found.get(label, label)))
    return rows.note(
        f"Read the baits {first_few(changes)}. Each label stays a purification of its own."
    )


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The columns that all sources have. The same bait in two files was purified twice."""
    shared = [column for column in frames[0] if all(column in frame for frame in frames)]
    frames = [frame[shared] for frame in frames]
    if len(frames) > 1 and "purification" in shared:
        frames = [
            frame.assign(purification=relabel(frame["purification"], f"{number}:".__add__))
            for number, frame in enumerate(frames, 1)
        ]
    return stack(frames)


def _observations(seen: list[Rows], kept: list[Rows]) -> pd.DataFrame | None:
    frames = []
    for before, after in zip(seen, kept, strict=True):
        frame = before.frame.assign(hit=before.frame.index.isin(after.frame.index))
        if not (numbers := [role for role in ("score", *scores.OBSERVED) if role in before]):
            return None
        frame = frame.assign(score=frame["score"] if "score" in numbers else frame["hit"] * 1.0)
        frames.append(frame.filter(["purification", *ENDS, "score", "hit", "condition", *numbers]))
    table = _stacked([frame.loc[:, ~frame.columns.duplicated()] for frame in frames])
    table = table.rename(columns={"first": "bait", "second": "prey"}).reset_index(drop=True)
    return table.replace([np.inf, -np.inf], np.nan) if "log2_fold_change" in table else table


def _pooled(parts: list[Rows], sentences: Sequence[str]) -> Network:
    account = [*(sentence for part in parts for sentence in part.account), *sentences]
    rows = _stacked([part.frame.filter([*ENDS, "score", "purification"]) for part in parts])
    check_size("The pooled input", 0, len(rows))
    if "purification" in rows:
        records = rows.rename(columns={"first": "bait", "second": "prey"})
        network = Network.from_purifications(records)
    else:
        network = Network.from_pairs(rows["first"], rows["second"], rows["score"])
        if any("purification" in part for part in parts):
            account.append("Pooled all as undirected pairs, since not every source has baits.")
    if len({(part["score"].max() > 1, (part["score"] == 1).all()) for part in parts}) > 1:
        account.append("The sources' weights are on different scales, and are kept as they are.")
    names.check_count(parts[-1], len(network.proteins))
    first, second = (rows[end].cat for end in ENDS)
    first_of_second = first.categories.get_indexer(second.categories)[second.codes]
    if loops := int((first.codes == first_of_second).sum()):
        account.append(f"Found {counted(loops, 'row')} with one protein only, which gives no pair.")
    if not network.n_pairs:
        parts[-1].fail(f"no pair of two different proteins is left. {' '.join(account)}")
    if repeats := len(rows) - loops - network.n_pairs:
        account.append(f"Merged {counted(repeats, 'repeat')} of a pair, at the largest weight.")
    account += names.case_twins(network.proteins)
    sizes = [counted(len(network.proteins), "protein"), counted(network.n_pairs, "pair")]
    if network.purifications is not None:
        sizes.append(counted(len(network.baits), "bait"))
        sizes.append(counted(network.purifications["purification"].nunique(), "purification"))
    return replace(network, account=(*account, f"The network has {', '.join(sizes)}."))
