"""What the page needs to list and draw each complex. Its scripts do the drawing, on demand."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.network import Network
from ppilib.progress import progress
from ppilib.report.rounding import rounded_fdr

MAX_DRAWN = 50  # More names than this cannot be read in one picture.
MAX_OUTSIDE_BAITS = 3
# A link's strength is one digit. In a network without weights, all are of middling strength.
STRONGEST, UNWEIGHTED = 9, 4


def pictures(table: pd.DataFrame, network: Network, names: pd.Index) -> Iterator[dict[str, Any]]:
    """Each complex of a tidy table: its members, most central first, and its picture.

    Proteins are positions in `names`, which starts with the network's. What is unknown has no key.
    """
    if table.empty:
        return
    strengths, pulled_down = _strengths(network, len(names)), _pulled_down(network, len(names))
    row, protein = pd.factorize(table["complex"])[0], names.get_indexer(table["protein"])
    holds = sparse.csr_array((np.ones(len(row)), (row, protein)), shape=(row[-1] + 1, len(names)))
    partners = (holds @ strengths.sign()).sorted_indices()[row, protein].astype(int)
    catches = (holds @ pulled_down).sorted_indices()
    roles = table["role"].astype(str).fillna("").to_numpy()
    support = table["support"].to_numpy(dtype=float)
    order = np.lexsort((-partners, -support, roles != "core", row))
    wholes = table.drop_duplicates("complex").reindex(columns=["complex", "confidence", "fdr"])

    each = zip(np.split(order, holds.indptr[1:-1]), wholes.itertuples(index=False), strict=True)
    for position, (at, whole) in enumerate(progress(each, "drawing", total=len(wholes))):
        members, drawn = protein[at], protein[at[:MAX_DRAWN]]
        entry = {"number": whole.complex, "members": members.tolist(), "drawn": len(drawn)}
        entry["partners"] = partners[at].tolist()
        if pd.notna(whole.confidence):
            entry["confidence"] = float(whole.confidence)
        if pd.notna(whole.fdr):
            entry["fdr"] = rounded_fdr(whole.fdr)
        if any(roles[at]):
            entry["roles"] = roles[at].tolist()
        if np.isfinite(support[at]).all():
            entry["support"] = [round(value, 2) for value in support[at].tolist()]
        # Preys of one bait may have no interaction with each other. The bait shows what joins them.
        if (partners[at[:MAX_DRAWN]] == 0).any():
            entry["outside"] = _outside_baits(catches[[position]], members)
        nodes = np.array([*drawn, *entry.get("outside", [])])
        yield entry | {"links": _links(strengths, nodes)}


def _strengths(network: Network, size: int) -> sparse.csr_array:
    """The weights as ranks from 1 to 9, since scores come on every scale."""
    weights = network.weights.copy()
    weights.resize((size, size))
    if not network.is_weighted:
        return weights * UNWEIGHTED
    ranks = np.searchsorted(np.sort(weights.data), weights.data, side="right")
    weights.data = np.ceil(STRONGEST * ranks / weights.nnz)
    return weights


def _pulled_down(network: Network, size: int) -> sparse.csr_array:
    """Preys by baits, with a 1 for each hit."""
    if (records := network.purifications) is None:
        return sparse.csr_array((size, size))
    places = (records["prey"].cat.codes, records["bait"].cat.codes)
    return sparse.csr_array((np.ones(len(records)), places), shape=(size, size)).sign()


def _outside_baits(catches: sparse.csr_array, members: np.ndarray) -> list[int]:
    """The baits that are no members and caught the most of them, at least two."""
    counts = np.where(np.isin(catches.indices, members), 0, catches.data)
    best = np.argsort(-counts, kind="stable")[:MAX_OUTSIDE_BAITS]
    return catches.indices[best[counts[best] > 1]].tolist()


def _links(strengths: sparse.csr_array, nodes: np.ndarray) -> str:
    """One digit for each pair of nodes, which keeps the page small."""
    if len(nodes) < 2:
        return ""
    first, second = np.triu_indices(len(nodes), 1)
    return (strengths[nodes[first], nodes[second]] + ord("0")).astype(np.uint8).tobytes().decode()
