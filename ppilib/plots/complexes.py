"""A panel for each complex, with the baits that hold it together."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ppilib.errors import InputError
from ppilib.network import Network, as_network
from ppilib.plots.networks import MAX_LABELS, draw_network, layout

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

COLUMNS = 3
MAX_PANELS = 60  # a taller figure is slow to draw, and no longer an overview
MAX_BAITS = 3  # more baits from outside would hide the members
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # spreads points evenly, as in a sunflower
MAX_MEMBERS = MAX_LABELS - MAX_BAITS  # so that every protein drawn has its name


def draw_complexes(
    network: Network | nx.Graph,
    complexes: Mapping[str, Iterable[str]],
    *,
    labels: Mapping[str, str] | None = None,
) -> Figure:
    """Draw each complex in a panel of its own, with the baits that join it.

    Members are coloured, and baits have a heavy outline. Two preys have no line between them,
    so a panel also shows, in white, up to three other baits that pull down two members or more.
    Of a complex with over 57 members, the best connected are drawn, and the title
    says so.

    Args:
        network: The network in which the complexes were found.
        complexes: The members of up to 60 complexes, by the title of their panel.
        labels: Text to show in place of a protein's name.

    Returns:
        The figure.

    Example:
        >>> toy = ppilib.datasets.toy().network
        >>> figure = draw_complexes(toy, {"Two preys": ["D", "E"]})
        >>> sorted(text.get_text() for text in figure.axes[0].texts)
        ['A', 'B', 'D', 'E']
    """
    import matplotlib.pyplot as plt

    if not 0 < len(complexes) <= MAX_PANELS:
        raise InputError(f"A figure holds 1 to {MAX_PANELS} complexes, not {len(complexes):,}.")
    network = as_network(network)
    columns = min(COLUMNS, len(complexes))
    rows = -(-len(complexes) // columns)
    figure = plt.figure(figsize=(4 * columns, 3.6 * rows), layout="constrained")
    for place, (title, given) in enumerate(complexes.items(), 1):
        members = sorted(set(given))
        shown = sorted(members, key=lambda p: -len(_partners(network, p).intersection(members)))
        shown = shown[:MAX_MEMBERS]
        baits = _joining_baits(network, set(shown))
        cut = f" ({len(shown)} of {len(members)} members)" * (len(shown) < len(members))
        ax = figure.add_subplot(rows, columns, place)
        draw_network(
            network,
            [shown],
            proteins=shown + baits,
            positions=_spread(layout(network, shown + baits)),
            labels=labels,
            ax=ax,
        )
        ax.set_title(textwrap.fill(f"{title}{cut}", 40), parse_math=False)
    return figure


def _spread(places: Mapping[str, Any]) -> dict[str, Any]:
    """Move the proteins to the nearest of evenly spaced spots, so that no name hides another."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    steps = np.arange(len(places))
    turns, radii = steps * GOLDEN_ANGLE, np.sqrt((steps + 0.5) / len(places))
    spots = np.c_[radii * np.cos(turns), radii * np.sin(turns)]
    _, taken = linear_sum_assignment(cdist(list(places.values()), spots, "sqeuclidean"))
    return dict(zip(places, spots[taken], strict=True))


def _joining_baits(network: Network, members: set[str]) -> list[str]:
    """Outside baits with two or more of the members, first those that reach the loose ones."""
    partners = {member: _partners(network, member) for member in members}
    outside = set().union(*partners.values()).intersection(network.baits) - members
    reach = {bait: _partners(network, bait) & members for bait in sorted(outside)}
    reach = {bait: reached for bait, reached in reach.items() if len(reached) >= 2}
    loose = {member for member in members if not partners[member] & members}
    chosen = []
    for _ in range(min(MAX_BAITS, len(reach))):
        chosen.append(max(reach, key=lambda bait: (len(reach[bait] & loose), len(reach[bait]))))
        loose -= reach.pop(chosen[-1])
    return chosen


def _partners(network: Network, protein: str) -> set[str]:
    if protein not in network.index:
        return set()
    start, end = network.weights.indptr[network.index.get_loc(protein) :][:2]
    return {network.proteins[at] for at in network.weights.indices[start:end]}
