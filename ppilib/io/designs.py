"""Reading a design, and fitting it to the samples and proteins of a table."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

import pandas as pd

from ppilib.errors import InputError
from ppilib.io.baits import CONTROL, resolve_labels
from ppilib.io.formats.layout import run_name
from ppilib.io.quantities import Quantities
from ppilib.io.tables import Table, key, open_table
from ppilib.measurements import IS_CONTROL, checked_design
from ppilib.messages import counted, first_few
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.resolver import Resolver
from ppilib.quality import ENRICHED

# What each column may be called, the surest first.
LABELS = {
    "sample": ["samples?(name|id)?", "experiment(name)?|(run|ip|(raw)?file)(name)?|name|label"],
    "bait": ["baits?", "bait(name|gene)"],
    "control": ["(is)?controls?", "(sample)?type|tc|testorcontrol|testcontrol"],
    "condition": ["conditions?", "treatment"],
    "batch": ["batch(es)?"],
    "protein": ["protein", "bait(protein|id|accession)"],
}
MAX_FOREIGN = 3  # baits that get a sentence each
# What programs put around a sample's name, for a design that was made from another of their tables.
AFFIXES = r"(?i)^(LFQ.intensity|intensity|iBAQ|MS.MS.count).|\.PG\.\w+$"


def read_design(source: Any) -> tuple[pd.DataFrame, list[str]]:
    """A design with all its columns, and sentences on how it was read."""
    table = open_table(source, fits=lambda sheet: sheet.find(*LABELS["bait"]) is not None)
    if table.find(*LABELS["bait"]) is None and not isinstance(source, pd.DataFrame):
        table = open_table(source, header=False)
        if not _is_bait_file(table):
            table = open_table(source, header=True)
    found = {role: table.find(*patterns) for role, patterns in LABELS.items()}
    columns = {role: at for role, at in found.items() if at is not None}
    if not table.header and _is_bait_file(table):
        columns = {"sample": 0, "bait": 1, "control": 2}
    if absent := [role for role in ("sample", "bait", "control") if role not in columns]:
        table.fail(
            f"the design has no column {' or '.join(absent)}, only {table.labels()}. It needs "
            "sample, bait and control (yes or no). `ppilib design TABLE` drafts one."
        )
    rows = table.read(columns)
    rows.refuse(rows["sample"] == "", "the sample is missing. Fill it in, or remove that row.")
    design, account = rows.frame.astype(str), []
    if ignored := [table.label(at) for at in table.filled() if at not in columns.values()]:
        account.append(f"Did not use the design's {first_few(ignored)}.")
    for role in design.columns.intersection(["bait", "condition", "batch"]):  # DMSO is dmso.
        design[role] = design[role].groupby(design[role].str.casefold()).transform("first")
    # Some mark only the controls.
    if {IS_CONTROL.get(word.lower(), word) for word in design["control"]} == {True, ""}:
        design["control"] = design["control"].replace("", "no")
    if "condition" not in design and (parts := _conditions_in_labels(design["bait"])) is not None:
        design[["bait", "condition"]] = parts
        listed = first_few(design["condition"].unique())
        account.append(f"Took the last word of each bait for its condition: {listed}.")
    try:
        return checked_design(design), account
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None


def _is_bait_file(table: Table) -> bool:
    """SAINT's: run, bait, and T or C."""
    kinds = [cell.upper() for cell in table.column(2)]
    return table.width >= 3 and kinds[0:1] in (["T"], ["C"])


def _conditions_in_labels(baits: pd.Series) -> pd.DataFrame | None:
    """Labels such as `YY1 drug`, split in two, if every last word goes with several baits."""
    parts = baits.str.extract(r"^(.+) ([^\W\d]\S*)$")
    if parts.isna().any(axis=None) or parts[1].nunique() < 2:
        return None
    return parts if parts.groupby(1)[0].nunique().min() > 1 else None


def match_samples(design: pd.DataFrame, read: Quantities) -> tuple[pd.DataFrame, list[str]]:
    """Give each row of the design its sample's name in the table, and say what is left out."""
    names = [*zip(read.samples, read.samples, strict=True), *read.labels]
    matched = pd.Series(pd.NA, design.index, dtype=str)
    for spelling in (str, run_name, _bare, lambda label: key(_bare(label))):
        meant = defaultdict(set)
        for label, sample in names:
            meant[spelling(label)].add(sample)
        sure = {label: min(samples) for label, samples in meant.items() if len(samples) == 1}
        matched = matched.fillna(design["sample"].map(spelling).map(sure))
    matched = matched.where(matched.isin(read.samples))
    unlisted = pd.Index(read.samples).difference(matched.dropna(), sort=False)
    if matched.hasnans:
        others = f"It has {first_few(unlisted)}, which the design lacks. " * bool(len(unlisted))
        read.rows.fail(
            f"the table has no sample {first_few(design['sample'][matched.isna()].map(run_name))}. "
            f"{others}Correct the design, or draft a new one with `ppilib design`."
        )
    if (twice := matched.duplicated(keep=False)).any():
        raise InputError(
            f"The design names one sample twice: {first_few(design['sample'][twice])}. "
            "Keep one row for each."
        )
    left_out = f"Left out {counted(len(unlisted), 'sample')} that the design lacks"
    account = [f"{left_out}: {first_few(unlisted)}."] if len(unlisted) else []
    return design.assign(sample=matched), account


def _bare(label: str) -> str:
    return run_name(re.sub(AFFIXES, "", label))


def is_control_name(label: str) -> bool:
    return bool(re.fullmatch(CONTROL, label, re.IGNORECASE))


def bait_proteins(
    labels: Collection[str], names: Mapping[str, str], recovered: Callable[[str, str], bool]
) -> dict[str, str]:
    """The proteins behind labels. Quantities can confirm one beside any tag, as in mT-MAFG."""
    found = resolve_labels(labels, names, recovered)
    spaced = {label.replace("-", " "): label for label in labels if label not in found}
    behind = resolve_labels(spaced, names, lambda words, protein: recovered(spaced[words], protein))
    return found | {spaced[words]: protein for words, protein in behind.items()}


def match_baits(
    design: pd.DataFrame, amounts: pd.DataFrame, aliases: Mapping[str, str], go: GeneOntology | None
) -> tuple[pd.DataFrame, list[str]]:
    """Find each bait's protein. A bait that is just another name of it takes the table's name."""
    resolver = Resolver(aliases, go)

    def look_up(name: str) -> str:
        proteins = {aliases.get(alias, "") for alias in resolver.matches(name)}
        return proteins.pop() if len(proteins) == 1 else ""

    tests = design[~design["control"]]
    labels = tests["bait"].unique().tolist()
    named = {label: protein for label in labels if (protein := look_up(label))}
    stated = {
        label: protein
        for label, names in zip(tests["bait"], tests["protein"], strict=True)
        for name in reversed(names.split(";"))
        if name and (protein := look_up(name))
    }

    def recovered(label: str, protein: str) -> bool:
        own = amounts.loc[protein, tests["sample"][tests["bait"] == label]].mean()
        controls = amounts.loc[protein, design["sample"][design["control"]]]
        return own > ENRICHED * (controls.median() if len(controls) else 0)

    proteins = named | stated
    proteins |= bait_proteins([b for b in labels if b not in proteins], aliases, recovered)
    # Two names of one protein may be two constructs, so they keep their labels and stay apart.
    uses = pd.Series(list(named.values())).value_counts()
    renamed = {b: protein for b, protein in named.items() if uses[protein] == 1 or b == protein}
    renamed = {b: protein for b, protein in renamed.items() if protein == proteins[b]}

    account = []
    if matched := [f"{label} is {name}" for label, name in proteins.items() if label != name]:
        account.append(f"Matched baits to proteins: {first_few(matched, 10)}.")
    account += [
        _foreign(label, tests["sample"][tests["bait"] == label], aliases)
        for label in labels
        if label not in proteins
    ][:MAX_FOREIGN]
    if len(foreign := [label for label in labels if label not in proteins]) > MAX_FOREIGN:
        account.append(f"The same goes for {first_few(foreign[MAX_FOREIGN:], 30)}.")
    design = design.assign(protein="")
    design.loc[tests.index, "protein"] = [proteins.get(bait, "") for bait in tests["bait"]]
    design.loc[tests.index, "bait"] = [renamed.get(bait, bait) for bait in tests["bait"]]
    return design, account


def _foreign(bait: str, samples: pd.Series, aliases: Mapping[str, str]) -> str:
    sentence = f"The bait {bait} of {first_few(samples, 3)} matches no protein of the table"
    if is_control_name(bait):
        return f"{sentence}, and reads like a control. If it is one, write yes under control."
    close = difflib.get_close_matches(bait, aliases, n=1, cutoff=0.8)
    hint = f"Did you mean {close[0]}?" if close else "If it is not, name it as the table does."
    return f"{sentence}, so it is taken to be foreign, as a viral one is. {hint}"
