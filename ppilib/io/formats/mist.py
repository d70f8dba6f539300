"""MiST scores."""

from ppilib.io.formats.base import Choices, PairFormat
from ppilib.io.formats.pair_columns import bait_and_prey
from ppilib.io.tables import Table

MIN_SCORE = 0.75  # The threshold of Jäger et al. 2012, who introduced MiST.


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    score = table.find("(score)?mist(score)?", "mist(hiv|self)")
    if score is None or not bait_and_prey(table):
        return None
    return PairFormat("MiST", score=score, min_score=MIN_SCORE)
