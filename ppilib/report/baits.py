"""What the page holds of each pull-down: its hits, and what else it saw."""

from typing import Any

import numpy as np
import pandas as pd

from ppilib.network import Network
from ppilib.plots.pulldowns import FILLS, RINGS, abundance_range
from ppilib.plots.sightings import QUANTITIES, sightings
from ppilib.report.rounding import as_text

# A row takes about 25 bytes, so those that are no hits add at most 2.5 MB to a report.
MAX_CUT_ROWS = 100_000


def sightings_in(network: Network) -> pd.DataFrame:
    """The table of `sightings`, which is empty for a network without baits."""
    if network.purifications is None and network.observations is None:
        return pd.DataFrame(columns=["pulldown", "bait", "prey", "hit"]).astype({"hit": bool})
    return sightings(network)


def pulldown_entries(seen: pd.DataFrame, names: pd.Index) -> dict[str, Any]:
    """The pull-downs, the rows of all of them one after another, and the look of their dots."""
    number, labels = pd.factorize(seen["pulldown"])
    bait, prey = (names.get_indexer(seen[role]) for role in ("bait", "prey"))
    baits = bait[np.unique(number, return_index=True)[1]]
    is_hit = seen["hit"].to_numpy() & (prey != bait)
    is_cut = ~seen["hit"].to_numpy() & (prey != bait)
    is_kept = is_hit | _worth_keeping(is_cut, number, np.isin(prey, np.r_[baits, prey[is_hit]]))
    hits, kept_rows, omitted = (
        np.bincount(number[rows], minlength=len(labels)).tolist()
        for rows in (is_hit, is_kept, is_cut & ~is_kept)
    )
    # A pull-down that is named after its bait alone takes the bait's gene symbol on the page.
    own = [
        "" if str(label) == str(names[at]) else str(label)
        for label, at in zip(labels, baits, strict=True)
    ]
    kept = seen[is_kept]
    return {
        "pulldowns": {
            "each": list(zip(own, baits.tolist(), hits, kept_rows, omitted, strict=True)),
            "preys": prey[is_kept].tolist(),
            "quantities": {name: as_text(kept[name]) for name in QUANTITIES if name in kept},
        },
        "dots": {
            "rings": RINGS,
            "fills": FILLS,
            "range": abundance_range(kept["abundance"]) if "abundance" in kept else None,
        },
    }


def _worth_keeping(
    is_cut: np.ndarray, pulldown: np.ndarray, is_in_dot_plot: np.ndarray
) -> np.ndarray:
    """Which cut rows fit. The dot plot's come first, and then each pull-down's best in turn."""
    rows = np.flatnonzero(is_cut)
    rank = pd.Series(rows).groupby(pulldown[rows]).cumcount()
    is_kept = np.zeros(len(is_cut), bool)
    is_kept[rows[np.lexsort((rank, ~is_in_dot_plot[rows]))[:MAX_CUT_ROWS]]] = True
    return is_kept
