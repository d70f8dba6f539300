"""Pictures of small networks, with their complexes."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ppilib.errors import InputError
from ppilib.network import Network, as_network
from ppilib.plots.style import GREY, PALETTE

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

MAX_PROTEINS = 300
MAX_LABELS = 60


def layout(network: Network | nx.Graph, proteins: Iterable[str] | None = None) -> dict[str, Any]:
    """Place the proteins so that partners which share many neighbours lie close.

    Args:
        network: The network. The same network always gets the same places.
        proteins: Place only these, at most 300.

    Returns:
        Each protein's (x, y), from -1 to 1.

    Example:
        >>> sorted(ppilib.plots.layout(ppilib.datasets.toy().network, ["J", "K", "L"]))
        ['J', 'K', 'L']
    """
    import networkx as nx
    from scipy.sparse.csgraph import shortest_path

    network = as_network(network)
    rows = _rows_of(network, proteins)
    if len(rows) < 2:
        return {network.proteins[row]: np.zeros(2) for row in rows}
    closed = (network.weights[rows][:, rows].toarray() > 0) + np.eye(len(rows))
    shared = closed @ closed
    jaccard = shared / (closed.sum(0) + closed.sum(1)[:, None] - shared)
    distances = shortest_path(closed * (2.2 - jaccard))
    distances = np.minimum(distances, distances[np.isfinite(distances)].max() + 1)
    graph = nx.from_numpy_array(closed * jaccard)
    places = nx.kamada_kawai_layout(
        graph,
        dist={i: dict(enumerate(row)) for i, row in enumerate(distances)},
        pos=nx.spring_layout(graph, seed=0),
    )
    points = np.array(list(places.values()))
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # The long axis lies flat.
    points *= np.where(points[0] > 0, -1, 1) / np.abs(points).max()
    return {network.proteins[row]: point for row, point in zip(rows, points, strict=True)}


def draw_network(
    network: Network | nx.Graph,
    complexes: Iterable[Iterable[str]] = (),
    *,
    ax: Axes | None = None,
    title: str | None = None,
    highlight: Iterable[str] = (),
    proteins: Iterable[str] | None = None,
    names: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    positions: Mapping[str, Any] | None = None,
    colors_from: Iterable[Iterable[str]] = (),
) -> Axes:
    """Draw a network of up to 300 proteins.

    Each complex has a colour; a protein in several is a pie, and one in none is white. Baits
    have a heavy outline, and stronger interactions a thicker line.

    Args:
        network: The network. Its layout does not depend on `complexes`.
        complexes: Sets of names. The colours repeat after the seventh.
        ax: Where to draw; a new figure by default.
        title: The title.
        highlight: Proteins to mark with a ring.
        proteins: Draw only these, and the interactions among them.
        names: One name per complex, for a legend.
        labels: Text to show in place of a protein's name. Past 60 proteins, only these are shown.
        positions: Each protein's (x, y), to keep one `layout` over different networks.
        colors_from: Known complexes. Each lends its colour to the one of `complexes` that is most
            like it, so that colours stay put over a series of pictures.

    Returns:
        The axes.

    Example:
        >>> toy, known, _ = ppilib.datasets.toy()
        >>> ax = ppilib.plots.draw_network(toy, ppilib.mcl(toy), colors_from=known, title="MCL")
        >>> ax.get_title()
        'MCL'
    """
    import matplotlib.pyplot as plt
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Patch
    from matplotlib.path import Path

    network = as_network(network)
    rows = _rows_of(network, proteins)
    shown = [network.proteins[row] for row in rows]
    positions = positions or layout(network, shown)
    points = np.array([positions[protein] for protein in shown]).reshape(-1, 2)
    ax = ax or plt.subplots(figsize=(5.5, 3.8))[1]
    sets = [set(members) for members in complexes]
    colored = list(zip(sets, _colors(sets, list(map(set, colors_from))), strict=True))
    texts = {**{p: str(p) for p in shown if len(shown) <= MAX_LABELS}, **(labels or {})}
    fits_inside = len(shown) <= 30 and all(len(texts[protein]) <= 2 for protein in shown)
    size = 250 if fits_inside else min(140, 5000 / max(len(shown), 1))

    edges = network.weights[rows][:, rows].tocoo()
    once = edges.row < edges.col
    ends = np.stack([points[edges.row[once]], points[edges.col[once]]], axis=1)
    widths = (0.3 + 1.3 * edges.data[once] / edges.data.max(initial=0)) * (size / 250) ** 0.5
    ax.add_collection(LineCollection(list(ends), colors=GREY, linewidths=widths, alpha=0.6))

    slices: dict[tuple[int, int, str], list[int]] = {}
    for at, protein in enumerate(shown):
        colors = [color for members, color in colored if protein in members]
        for turn, color in enumerate(colors):
            slices.setdefault((turn, len(colors), color), []).append(at)
    x, y = points.T
    ax.scatter(x, y, s=size, color="white", zorder=3)
    for (turn, count, color), members in slices.items():
        wedge = Path.wedge(90 + 360 * turn / count, 90 + 360 * (turn + 1) / count)
        # A marker is scaled to its extent, so two invisible corners give all wedges the same.
        corners = Path([(-1, -1), (1, 1)], [Path.MOVETO, Path.MOVETO])
        # Given two line widths, Matplotlib does not round the wedge's position to whole pixels.
        look: dict[str, Any] = {"marker": Path.make_compound_path(wedge, corners), "lw": [0, 0]}
        ax.scatter(x[members], y[members], s=size, color=color, alpha=0.7, zorder=3, **look)
    outline: dict[str, Any] = {"facecolors": "none", "edgecolors": "#333333", "zorder": 4}
    baits, marked = set(network.baits), set(highlight)
    ax.scatter(x, y, s=size, lw=[1.8 if p in baits else 0.5 for p in shown], **outline)
    ringed = [protein in marked for protein in shown]
    ax.scatter(x[ringed], y[ringed], s=2.3 * size, lw=1.2, **outline)

    placing: dict[str, Any] = {"xytext": (0, -0.5), "va": "center", "fontsize": 9}
    if not fits_inside:
        radius = ((2.3 if any(ringed) else 1) * size) ** 0.5 / 2
        placing = {"xytext": (0, radius + 1), "va": "bottom", "fontsize": 7}
    placing |= {"textcoords": "offset points", "ha": "center", "zorder": 5, "parse_math": False}
    for protein, point in zip(shown, points, strict=True):
        ax.annotate(texts.get(protein, ""), tuple(point), color="black", **placing)
    if len(names):
        keys = [Patch(color=color, alpha=0.7) for _, color in colored]
        ax.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, fontsize=8)
    if title is not None:
        ax.set_title(title)
    ax.margins(0.1)
    ax.set_axis_off()
    return ax


def _colors(sets: list[set[str]], known: list[set[str]]) -> list[str]:
    """The best matches take the colours of the known complexes, and the rest those that follow."""
    matches = sorted(
        (-len(members & other) / len(members | other), lender, taker)
        for taker, members in enumerate(sets)
        for lender, other in enumerate(known)
        if members & other
    )
    numbers: dict[int, int] = {}
    for _, lender, taker in matches:
        if lender not in numbers.values():
            numbers.setdefault(taker, lender)
    spare = itertools.count(len(known))
    fills = PALETTE[:-1]  # The last is black, on which no name can be read.
    return [
        fills[(numbers[taker] if taker in numbers else next(spare)) % len(fills)]
        for taker in range(len(sets))
    ]


def _rows_of(network: Network, proteins: Iterable[str] | None) -> np.ndarray:
    wanted = list(network.proteins if proteins is None else set(proteins))
    if len(wanted) > MAX_PROTEINS:
        raise InputError(
            f"A picture holds at most {MAX_PROTEINS} proteins, not {len(wanted):,}. "
            "Choose some with `proteins`, such as the members of a few complexes."
        )
    rows = network.index.get_indexer(wanted)
    if (rows < 0).any():
        raise InputError(
            f"{wanted[rows.argmin()]!r} is not in the network. Leave it out of `proteins`."
        )
    return np.sort(rows)
