"""What a user should know of how their pull-downs were scored."""

import numpy as np

from ppilib.measurements import Measurements
from ppilib.messages import counted, first_few
from ppilib.scoring.blocks import MAX_FDR, Block
from ppilib.scoring.comppass import WD_QUANTILE
from ppilib.scoring.mist import MIN_SCORE

RULES = {
    "enrichment": f"by their enrichment over the background, with hits at an FDR of {MAX_FDR}",
    "saint": f"as SAINTexpress does, with hits at a BFDR of {MAX_FDR}",
    "comppass": f"as CompPASS does, which calls the top {1 - WD_QUANTILE:.0%} of any table hits",
    "mist": f"as MiST does, with hits from a score of {MIN_SCORE}",
}
SINGLE_RUNS = {
    "enrichment": "They get a ranking and hits, but no FDR.",
    "saint": "SAINT's FDR for them rests on its model alone.",
    "mist": "MiST gives them no reproducibility, so none of their preys can be a hit.",
}
# More hits than any complex has members, and such a share of all that was seen.
MANY_HITS, LARGE_SHARE = 100, 0.25


def account_of(
    measured: Measurements, blocks: list[Block], method: str, hit: np.ndarray
) -> list[str]:
    """One sentence or two per entry."""
    hits = {b: int((hit[b.rows] & (b.preys != b.bait_row)).sum()) for b in blocks}
    account = [
        f"Scored {counted(len(hit), 'pair')} of {counted(len(blocks), 'pull-down')} "
        f"{RULES[method]}: {counted(sum(hits.values()), 'hit')}, not counting the baits themselves."
    ]

    def note(chosen: list[Block], sentence: str) -> None:
        if chosen:
            account.append(sentence.replace("{}", first_few([block.label for block in chosen]), 1))

    n_controls = measured.design["control"].sum()
    if method in ("enrichment", "saint") and not n_controls:
        account.append(
            "There are no controls, so the runs of other baits stood in. A partner that many of "
            "the baits share is then taken for background, and the FDR is only a guide."
        )
    elif method in ("enrichment", "saint") and any(len(b.controls) < n_controls for b in blocks):
        account.append("Controls served their own batch and condition, where there were any.")
    if method in SINGLE_RUNS:
        note(
            [block for block in blocks if len(block.runs) == 1],
            "These have a single run: {}. " + SINGLE_RUNS[method],
        )
    note([block for block in blocks if not hits[block]], "These have no hits: {}.")
    note(
        [b for b in blocks if hits[b] > max(MANY_HITS, LARGE_SHARE * len(b.preys))],
        "Much of what was seen is a hit for {}. A hit came down with the bait, but need not be in "
        "a complex with it: go by score and relative_abundance.",
    )
    note(
        [block for block in blocks if hits[block] and block.bait_row not in block.preys],
        "The bait itself was not seen for {}, so relative_abundance is over the most abundant hit.",
    )
    return account
