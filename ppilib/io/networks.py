"""From files, tables and graphs to a Network, one step after another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ppilib.errors import InputError, check_choice, check_range
from ppilib.io import names, pooling, scores
from ppilib.io.exclusions import without_contaminants, without_controls
from ppilib.io.formats.base import ENDS, INCLUDABLE, Choices
from ppilib.io.mappings import read_mapping
from ppilib.io.pairs import Options, Pairs, read_pairs
from ppilib.io.purifications import with_purifications
from ppilib.io.tables import key
from ppilib.io.text import files_among
from ppilib.network import Network
from ppilib.progress import ticking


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
    parts, control_list = without_controls(parts, controls)
    parts = [with_purifications(part) if part.has_baits else part for part in parts]
    parts, contaminant_list = without_contaminants(parts, contaminants)
    seen = [scores.with_numbers(part.rows, part.plan) for part in parts]
    kept = [scores.passing(rows, part.plan) for rows, part in zip(seen, parts, strict=True)]
    with ticking("Building the network"):
        network = pooling.pooled(kept, (*control_list.sentences, *contaminant_list.sentences))
    if not (network.n_pairs or all(part.plan.may_be_empty for part in parts)):
        kept[-1].fail(
            f"no pair of two different proteins is left. {' '.join(network.account[:-1])}"
        )
    scored_from = [file for s in sources for file in getattr(s, "attrs", {}).get("sources", ())]
    lists = (*control_list.files, *contaminant_list.files)
    return replace(
        network,
        sources=files_among(*sources, *scored_from, mapping, *lists),
        _observations=pooling.observations(seen, kept) if network.baits else None,
        left_out=pooling.left_out(seen, kept, contaminant_list.found, network),
    )


def _named(part: Pairs, groups: str, translation: dict[str, str]) -> Pairs:
    rows = part.rows.assign(**{f"{end}_as_written": part.rows[end] for end in ENDS})
    if not part.is_ours:
        rows = names.tidy_names(rows, ENDS, groups, translation)
    elif translation:
        roles = [role for role in (*ENDS, "bait_protein") if role in rows]
        rows = names.translated(rows, roles, translation)
    return part._replace(rows=rows)
