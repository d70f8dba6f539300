"""The quantities in SAINTexpress's files: its three inputs, and the counts in its result."""

from typing import Any

import numpy as np
import pandas as pd

from ppilib.io.tables import Rows, Table, open_table
from ppilib.io.tables.cells import as_categories

INTERACTION_COLUMNS = {"sample": 0, "bait": 1, "accession": 2, "quantity": 3}


def is_interaction_file(table: Table) -> bool:
    """Run, bait, prey and quantity, without a header. Runs repeat, unlike a matrix's proteins."""
    if table.width != len(INTERACTION_COLUMNS) or not table.is_numeric(3):
        return False
    runs = table.column(0)
    return not table.is_labelled and len(set(runs)) < len(runs)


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


def result_counts(table: Table) -> tuple[Rows, pd.DataFrame]:
    """A row per run and prey, and the design. `Spec` and `ctrlCounts` read `3|0|5`, run by run."""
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
    sizes = rows.frame[["runs", "controls"]].astype(str).map(lambda cell: cell.count("|"))
    usual = sizes["runs"].groupby(rows["bait"], observed=True).transform("first")
    uneven = (sizes["runs"] != usual) | (sizes["controls"] != sizes["controls"].iloc[0])
    rows.refuse(uneven, "the number of runs changes here. Give one SAINT result at a time.")

    of_controls = rows.frame.drop_duplicates("accession").assign(bait="control")
    parts = [_by_run(rows.frame, "runs"), _by_run(of_controls, "controls")]
    cells = pd.concat([part.assign(control=bool(at)) for at, part in enumerate(parts)])
    design = cells[["sample", "bait", "control"]].drop_duplicates()
    cells = cells.assign(sample=as_categories(cells["sample"])).drop(columns="control")
    note = (
        "Took the counts of every run from this SAINT result. It lists only the preys of its "
        "baits, and its controls have no names."
    )
    return Rows(cells, rows.source, {"quantity": "a count"}, (*rows.account, note)), design


def _by_run(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    cells = frame.assign(quantity=frame[column].astype(str).str.split("|")).explode("quantity")
    numbers = np.asarray(cells.groupby(level=0).cumcount() + 1).astype(str)
    cells["bait"] = cells["bait"].astype(str)
    return cells.assign(sample=cells["bait"] + "_" + numbers).drop(columns=["runs", "controls"])
