"""A panel for each complex, with the baits that hold it together."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ppilib.errors import InputError
from ppilib.network import Network, as_network
from ppilib.plots.networks import MAX_LABELS, draw_network

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

COLUMNS = 3
MAX_PANELS = 60  # a taller figure is slow to draw, and no longer an overview
MAX_BAITS = 6  # more baits from outside would hide the members
MAX_MEMBERS = MAX_LABELS - MAX_BAITS  # so that every protein drawn has its name


def draw_complexes(
    network: Network | nx.Graph,
    complexes: Mapping[str, Iterable[str]],
    *,
    labels: Mapping[str, str] | None = None,
    highlight: Mapping[str, Iterable[str]] | None = None,
) -> Figure:
    """Draw each complex in a panel of its own, with the baits that join it.

    Members are coloured, and baits have a heavy outline. Two preys have no line between them,
    so a panel also shows, in white, up to six other baits that pull down the most members, and
    at least two. Of a complex with over 54 members, the best connected are drawn, and the title
    says so.

    Args:
        network: The network in which the complexes were found.
        complexes: The members of up to 60 complexes, by the title of their panel.
        labels: Text to show in place of a protein's name.
        highlight: Proteins to mark with a ring, by the title of their panel.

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
        links = _links_to(network, members)
        shown = sorted(members, key=lambda protein: -links[protein])[:MAX_MEMBERS]
        outside = sorted(set(network.baits).difference(members), key=lambda b: (-links[b], b))
        baits = [bait for bait in outside[:MAX_BAITS] if links[bait] >= 2]
        cut = f" ({len(shown)} of {len(members)} members)" * (len(shown) < len(members))
        ax = figure.add_subplot(rows, columns, place)
        draw_network(
            network,
            [shown],
            proteins=shown + baits,
            labels=labels,
            highlight=(highlight or {}).get(title, ()),
            ax=ax,
        )
        ax.set_title(textwrap.fill(f"{title}{cut}", 40), parse_math=False)
    return figure


def _links_to(network: Network, members: list[str]) -> Counter[str]:
    """With how many of the members each protein interacts."""
    rows = network.index.get_indexer(members)
    return Counter(network.proteins[at] for at in network.weights[rows[rows >= 0]].indices)
