"""CompPASS scores, as cRomppass, SMAD and the papers' supplements label them."""

from ppilib.io.formats.base import Choices, PairFormat
from ppilib.io.formats.pair_columns import bait_and_prey
from ppilib.io.tables import Table

MIN_SCORE = 1.0  # WD is normalised so that 2% of all pairs reach this.
NORMALISED_WD = "(comppass)?(score)?(n|norm|normali[sz]ed)wd(score)?|(score)?wdn(score)?"
WD = "(comppass)?(score)?wd(score)?"


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    score = table.find(NORMALISED_WD, WD)
    if score is None or not bait_and_prey(table):
        return None
    return PairFormat("CompPASS", score=score, min_score=MIN_SCORE)
