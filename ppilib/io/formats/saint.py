"""The list of scored pairs that SAINT and SAINTexpress write."""

from ppilib.io.formats.base import Choices, PairFormat
from ppilib.io.formats.pair_columns import bait_and_prey
from ppilib.io.tables import Table
from ppilib.io.tables.labels import MEASURES

MAX_FDR = 0.05
MIN_SCORE = 0.8  # For lists without an FDR.


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    score = table.find("saintscore", "avgp")
    if (score is None and table.find("bfdr") is None) or not bait_and_prey(table):
        return None
    score = table.find("score") if score is None else score
    if table.find(MEASURES["fdr"]) is None:
        return PairFormat("SAINT", score=score, min_score=MIN_SCORE)
    return PairFormat("SAINT", score=score, max_fdr=MAX_FDR)
