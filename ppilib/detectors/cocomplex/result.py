"""The cuts on confidence and FDR, and the result with its account of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import sizes
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.decoys import MAX_FDR, Decoys, false_discovery_rates, numbered_decoy
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.model import UNLIKELY, Model, Ranking
from ppilib.detectors.cocomplex.strength import HUB
from ppilib.messages import counted
from ppilib.network import Network

CORE = 0.8  # A core member has at least this share of its complex's highest support.
CLOSE = 0.05  # From this support on, an outsider is worth a mention.
DIGITS = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CocomplexResult(Complexes):
    """Complexes that remember which proteins nearly joined them, for `explain`."""

    outsiders: pd.DataFrame


def find(
    evidence: Evidence,
    model: Model,
    min_size: int = 3,
    min_confidence: float | None = None,
    max_fdr: float = MAX_FDR,
    decoys: Decoys | None = None,
) -> CocomplexResult:
    """cocomplex's result, from evidence that is already gathered. Models can share `decoys`."""
    decoys = decoys or partial(numbered_decoy, evidence)
    views = model.link(evidence)
    found = model.rank(views)
    fdr, drawn = false_discovery_rates(evidence, found, lambda e: model.rank(model.link(e)), decoys)
    least = model.least_confidence(found, evidence) if min_confidence is None else min_confidence
    confident = found.confidence >= least
    if min_size == 2:  # Pairs are a list of their own, so they change nothing else.
        pairs = model.rank_pairs(views, found.members[confident & (fdr <= max_fdr)])
        rates, _ = false_discovery_rates(
            evidence, pairs, lambda e: model.rank_pairs(model.link(e)), decoys
        )
        least_for_pair = UNLIKELY if min_confidence is None else min_confidence
        confident, fdr = np.r_[confident, pairs.confidence >= least_for_pair], np.r_[fdr, rates]
        found = found.followed_by(pairs)
    large = sizes(found.members) >= min_size
    rows = np.flatnonzero(large & confident & (fdr <= max_fdr))
    rows = rows[np.argsort(-found.confidence[rows], kind="stable")]

    account = _what_was_used(evidence)
    if drawn:
        account.append(f"Estimated the FDR from {counted(drawn, 'decoy')} of shuffled data.")
    if len(doubtful := fdr[large & confident & (fdr > max_fdr)]):
        account.append(
            f"Left out {counted(len(doubtful), 'candidate')} that could be chance, with an FDR of "
            f"{doubtful.min():.2g} or more (option `max_fdr`, now {max_fdr:g})."
        )
    if not len(rows):
        account += _why_nothing(evidence, found, large, confident, fdr)
    found = found.take(rows)
    table = as_table(found.members, evidence)
    is_core = table["support"] >= CORE * table.groupby("complex")["support"].transform("max")
    table.insert(2, "role", np.where(is_core, "core", "attachment"))
    for name, values in {"confidence": found.confidence, "fdr": fdr[rows]}.items():
        table[name] = values.round(DIGITS)[table["complex"] - 1]
    near = outsiders(found.nearby, found.members, evidence)
    return CocomplexResult(table, account=tuple(account), outsiders=near)


def as_matrix(complexes: Complexes, network: Network) -> sparse.csr_array:
    """Complexes as rows of ones, cut to the network's proteins."""
    table = complexes.to_frame()
    rows, proteins = table["complex"].to_numpy() - 1, network.index.get_indexer(table["protein"])
    places = rows[proteins >= 0], proteins[proteins >= 0]
    return sparse.csr_array((np.ones(len(places[0])), places), (len(complexes), len(network.index)))


def as_table(support: sparse.csr_array, evidence: Evidence) -> pd.DataFrame:
    """A row per entry, as `complex`, `protein` and `support`, the best supported first."""
    entries = support.sorted_indices().tocoo()
    table = pd.DataFrame(
        {
            "complex": entries.row.astype(int) + 1,
            "protein": evidence.network.index[entries.col],
            "support": entries.data.round(DIGITS),
        }
    )
    return table.sort_values(["complex", "support"], ascending=[True, False], ignore_index=True)


def outsiders(
    nearby: sparse.csr_array, members: sparse.csr_array, evidence: Evidence
) -> pd.DataFrame:
    """The table of those who came close to a complex, and are no members of it."""
    outside = nearby - nearby * members.sign()
    return as_table(outside * (outside >= CLOSE), evidence)


def _what_was_used(evidence: Evidence) -> list[str]:
    account, given = [], evidence.source.n_pairs
    if weak := given - evidence.network.n_pairs:
        account.append(
            f"Set aside {weak:,} of {counted(given, 'pair')}: those much weaker than a protein's "
            "best, or far down a long list of partners."
        )
    if evidence.quantities is not None:
        account.append("Used each prey's enrichment, and its abundance relative to the bait.")
    return account


def _why_nothing(
    evidence: Evidence, found: Ranking, large: np.ndarray, confident: np.ndarray, fdr: np.ndarray
) -> list[str]:
    """The step at which the last candidate went, and what might bring one."""
    if not evidence.source.n_pairs:
        return ["Found no complex: the network has no pairs."]
    if not evidence.network.n_pairs:
        return [
            f"Found no complex: every pair belongs to a protein with more than {HUB:,} equally "
            "strong partners. Give the pairs weights that tell them apart."
        ]
    if len(large) and not large.any():
        largest = sizes(found.members).max()
        return [f"Found no complex of `min_size`: the largest candidate has {largest} members."]
    if not len(large):
        reason = (
            "nothing ties three proteins together except that they share one partner. "
            "A list of one bait's hits, or of one protein's partners, is not yet a complex"
        )
    elif not (large & confident).any():
        best = found.confidence[large].max()
        reason = f"the best candidate has a confidence of only {best:.2f} (option `min_confidence`)"
    elif fdr[large & confident].min() <= MAX_FDR:
        return [
            f"Found no complex: the decoys cannot show an FDR as low as `max_fdr`. Try {MAX_FDR}."
        ]
    else:
        reason = "shuffled data gives candidates that are as good"
    return [f"Found no complex: {reason}.", *_advice(evidence)]


def _advice(evidence: Evidence) -> list[str]:
    advice = []
    if not evidence.aspects:
        advice.append("Give GO annotations: they can show which partners work together.")
    if evidence.screen is not None:
        if evidence.quantities is None:
            advice.append(
                "Start from the raw table and its design, if you have them: the amounts can show "
                "which preys are subunits."
            )
        advice.append("Purify some of the preys in turn: a complex shows in what its baits share.")
    elif not evidence.source.is_weighted:
        advice.append("Give the pairs their scores, if they have any.")
    return advice
