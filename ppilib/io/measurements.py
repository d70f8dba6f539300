"""Reading a raw table and its design."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ppilib.io.designs import match_baits, match_samples, read_design
from ppilib.io.formats.saint_counts import is_result
from ppilib.io.measured_proteins import name_proteins
from ppilib.io.quantities import ask_for_design, open_quantities, read_quantities, settle_scale
from ppilib.io.text import files_among
from ppilib.measurements import Measurements, checked_design
from ppilib.messages import counted
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.quality import check_experiment

MAX_FINDINGS = 10  # More would bury the rest of the account.


def read_measurements(
    table: Any,
    design: Any = None,
    *,
    quantity: str | None = None,
    scale: str | None = None,
    preys: Any = None,
    identifiers: str = "symbol",
    groups: str = "first",
    mapping: Any = None,
    contaminants: Any = None,
    go: GeneOntology | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Measurements:
    """Read the quantities of a pull-down experiment, as the facility hands them over.

    The table may be MaxQuant's `proteinGroups.txt`, FragPipe's `combined_protein.tsv`, DIA-NN's
    `pg_matrix`, Spectronaut's pivot report, SAINT's interaction file or result, a plain matrix,
    or a long table of sample, protein and quantity. Decoys and marked contaminants are dropped.

    Args:
        table: A text file, workbook or DataFrame.
        design: A file or DataFrame with a row per sample: `sample`, `bait`, `control` (yes or no)
            and, optionally, `condition` and `batch`. SAINT's bait file will do. Samples that it
            lacks are left out. Only a SAINT result needs none.
        quantity: Which of a program's quantities to take, such as `LFQ intensity`.
        scale: What the values are: `counts`, `intensities`, `log2` or `log10`. By default the
            program's columns tell, or else the values.
        preys: SAINT's prey file, with lengths and gene names.
        identifiers: Name the proteins by `symbol` or by `accession`, if the table has both.
        groups: What becomes of a protein group such as `A;B`: `first`, `drop` or `keep`.
        mapping: Translates the names: a dictionary, or a table of old and new.
        contaminants: Further proteins to leave out, as a list or a file.
        go: Lets the design name a bait by a synonym that the table does not have.
        separator: What stands between the table's columns, if it is not recognised.
        sheet: The table's sheet in a workbook.
        encoding: The table's encoding, if it is not recognised.

    Returns:
        The measurements. Their `account` says what was read, chosen and dropped, and holds the
        findings of `check_experiment`.

    Example:
        >>> table = pd.DataFrame({"gene": ["YY1", "INO80"], "a": [90, 40], "mock": [0, 1]})
        >>> design = {"sample": ["a", "mock"], "bait": ["yy1", "beads"], "control": ["no", "yes"]}
        >>> read_measurements(table, pd.DataFrame(design))
        <Measurements: counts of 2 proteins in 2 samples; 1 bait, 1 control run>
    """
    opened = open_quantities(table, separator=separator, sheet=sheet, encoding=encoding)
    plan, notes = (None, []) if design is None else read_design(design)
    if plan is None and not is_result(opened):
        ask_for_design(opened)
    read = read_quantities(opened, quantity, preys)
    plan, left_out = match_samples(checked_design(read.design) if plan is None else plan, read)
    read, is_counts = settle_scale(read.only(plan["sample"]), scale)
    proteins = name_proteins(read, identifiers, groups, mapping, contaminants)
    amounts = pd.DataFrame(proteins.values, proteins.details.index, read.samples, copy=False)
    plan, baits = match_baits(plan, amounts, proteins.aliases, go)

    measured = Measurements.from_frames(
        amounts,
        plan,
        is_counts=is_counts,
        details=proteins.details,
        quantity=read.name,
        sources=(*files_among(table, design, preys, mapping), *proteins.files),
    )
    findings = check_experiment(measured).findings
    account = [*proteins.account, *notes, *left_out, *baits, _summary(measured)]
    account += findings[:MAX_FINDINGS]
    if len(findings) > MAX_FINDINGS:
        account.append(f"The report and check_experiment list all {len(findings):,} such findings.")
    return replace(measured, account=tuple(account))


def _summary(measured: Measurements) -> str:
    design = measured.design
    tests = design[~design["control"]]
    conditions = tests["condition"].nunique()
    return (
        f"Kept {counted(len(measured.proteins), 'protein')}, in {counted(len(tests), 'run')} of "
        f"{counted(tests['bait'].nunique(), 'bait')}"
        + f" under {conditions} conditions" * (conditions > 1)
        + f", with {counted(design['control'].sum(), 'control run')}.".replace(
            " 0 control runs", " no controls"
        )
    )
