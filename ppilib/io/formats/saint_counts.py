"""The quantities in SAINTexpress's files: its three inputs, and the counts in its result."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ppilib.io.tables import Rows, Table, open_table
from ppilib.io.tables.cells import NO_NUMBER, as_categories, is_number

INTERACTION_COLUMNS = {"sample": 0, "bait": 1, "accession": 2, "quantity": 3}


def is_interaction_file(table: Table) -> bool:
    """Run, bait, prey and quantity, without a header. Runs repeat, unlike a matrix's proteins."""
    if table.is_labelled or table.width != len(INTERACTION_COLUMNS) or not table.is_numeric(3):
        return False
    runs, first = table.column(0), [*table.sample[0], "", "", ""][3]
    return len(set(runs)) < len(runs) and (is_number(first) or first in NO_NUMBER)


def with_preys(rows: Rows, preys: Any) -> Rows:
    """Add what the prey file says: a name, then a length, a gene name or both."""
    table = open_table(preys, header=False)
    if not table.is_numeric(1) and table.width == 2:
        listed = table.read({"accession": 0, "symbol": 1})
    elif table.is_numeric(1):
        listed = table.read({"accession": 0, "symbol": 2 if table.width > 2 else 0}, {"length": 1})
    else:
        table.fail("a prey file has the columns prey, length and gene name. Check the order.")
    facts = listed.frame.astype({"accession": str}).drop_duplicates("accession")
    facts = facts.set_index("accession").reindex(rows["accession"].astype(str))
    if facts.isna().all(axis=None):
        table.fail("it has none of the interaction file's preys. Give the one that goes with it.")
    facts = facts.set_axis(rows.frame.index)
    if "symbol" in facts:
        facts["symbol"] = as_categories(facts["symbol"].astype(object))
    return rows.assign(**facts)


def is_result(table: Table) -> bool:
    return {"bait", "prey"} <= {*table.keys} and table.find("ctrl(counts|intensity)") is not None


def result_counts(table: Table) -> tuple[Rows, np.ndarray, pd.DataFrame]:
    """The preys, their counts and the design. `Spec` and `ctrlCounts` read `3|0|5`, run by run."""
    runs, controls = table.find("spec"), table.find("ctrlcounts")
    if runs is None or controls is None:
        table.fail(
            "SAINTexpress prints intensities on a scale of its own, so they cannot be scored "
            "again. Give its three input files, or read this list as a network."
        )
    text = {"bait": "bait", "accession": "prey", "symbol": "preygene"}
    columns = {role: table.keys.index(label) for role, label in text.items() if label in table.keys}
    length = table.find("preysequencelength")
    rows = table.read(
        columns | {"runs": runs, "controls": controls}, {} if length is None else {"length": length}
    )
    preys = pd.factorize(rows["accession"])[0]
    firsts = np.unique(preys, return_index=True)[1]
    groups = [*rows.frame.groupby("bait", sort=False).indices.items(), ("control", firsts)]
    blocks, design = [], []
    for bait, at in groups:
        counts = _counts(rows, "controls" if at is firsts else "runs", at)
        blocks.append(np.zeros((len(firsts), counts.shape[1])))
        blocks[-1][preys[at]] = counts
        design += [(f"{bait}_{run + 1}", bait, at is firsts) for run in range(counts.shape[1])]
    described = rows.frame.iloc[firsts].drop(columns=["bait", "runs", "controls"])
    rows = replace(rows, frame=described.assign(row=np.arange(len(firsts))), noun="prey")
    rows = rows.note("Took the counts of every run from this SAINT result.")
    return rows, np.hstack(blocks), pd.DataFrame(design, columns=["sample", "bait", "control"])


def _counts(rows: Rows, column: str, at: np.ndarray) -> np.ndarray:
    cells = rows[column].iloc[at]
    try:
        return np.loadtxt([cell or "?" for cell in cells.tolist()], delimiter="|", ndmin=2)
    except ValueError:
        rows.fail(
            f"from here on, {rows.labels[column]} does not always list the same number of counts. "
            "Give one SAINT result at a time, as the program wrote it.",
            cells.index[0],
        )
