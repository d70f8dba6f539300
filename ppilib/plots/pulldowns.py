"""The two usual figures of a pull-down screen: the volcano plot and the dot plot."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ppilib.complexes import Sets, as_complexes
from ppilib.errors import InputError, check_range
from ppilib.messages import first_few
from ppilib.network import Network
from ppilib.ontology.gene_ontology import name_list
from ppilib.ontology.resolver import Resolver
from ppilib.plots.sightings import sightings
from ppilib.plots.style import GREY, PALETTE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

# A dot's ring: the highest FDR of each class, its colour and its meaning. The report shares these.
RINGS = (
    (0.01, "#000000", "FDR ≤ 0.01"),
    (0.05, "#2b6fe0", "FDR ≤ 0.05"),
    (1.0, "#b9d0f2", "FDR > 0.05"),
)
FILLS = ("#ffffff", "#8db8f2", "#1c5bd1", "#0a1433")  # from the least abundant to the most
BACKGROUND = "#b4bec9"
MAX_ROWS, MAX_COLUMNS = 300, 100  # A figure of this size is a poster already.
CELL, LARGEST_DOT, SMALLEST_DOT = 15, 12, 3  # in points
NAME_LOOK: dict[str, Any] = {"fontsize": 8, "parse_math": False}
# Where a point's name may stand, in points from it, the nearest first.
NAME_PLACES = [(dx, dy) for dy in (0, 9, -9, 19, -19, 29, -29, -39) for dx in (4, -4)]


def volcano_plot(
    scores: pd.DataFrame | Network,
    bait: str | None = None,
    *,
    highlight: Iterable[str] = (),
    max_names: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """Draw each prey of one bait by its log2 fold change and its FDR, with the hits in colour.

    An FDR of 0 has no logarithm, so it is drawn at half of the smallest other one, and the axis
    says so. Where there is no FDR, as with one replicate, the height is the score. A prey that
    lacks either value is left out.

    Args:
        scores: What `score_interactions` or `compare_conditions` gives, or a network that was
            read from a SAINT list or from such scores.
        bait: The bait, as in "MAFG", or with its condition, as in "MAFG (DMSO)". It may be left
            out if there is only one.
        highlight: Proteins to mark and name, whether they are hits or not.
        max_names: How many of the best hits to name. A name that finds no room is left out.
        ax: Where to draw; a new figure by default.

    Returns:
        The axes. Save them with `ax.figure.savefig("volcano.pdf")`.

    Example:
        >>> scores = pd.DataFrame({"bait": "YY1", "prey": ["INO80", "TUBB"], "hit": [True, False]})
        >>> ax = volcano_plot(scores.assign(log2_fold_change=[6, 0.5], fdr=[0.001, 0.9]))
        >>> [text.get_text() for text in ax.texts]
        ['INO80']
    """
    import matplotlib.pyplot as plt

    check_range("max_names", max_names, 0, whole=True)
    table = _of_baits(sightings(scores), None if bait is None else [bait])
    title, *others = table["pulldown"].unique()
    if others:
        raise InputError(f"Choose one bait for a volcano plot: {first_few([title, *others], 10)}.")
    if "log2_fold_change" not in table or not {"fdr", "score"} & {*table}:
        raise InputError(
            "A volcano plot needs fold changes over controls, with an FDR or a score. Give it a "
            "SAINT list, or the result of ppilib.score_interactions."
        )
    marked = _found_among(table["prey"], highlight, f"the preys of {title}")
    table = table[table["prey"].astype(object) != table["bait"].astype(object)]
    height, height_title = _heights(table)
    points = table.assign(x=table["log2_fold_change"], y=height, marked=table["prey"].isin(marked))
    points = points[np.isfinite(points[["x", "y"]]).all(axis=1)]

    ax = ax or plt.subplots(figsize=(5.5, 4.2), layout="constrained")[1]
    for chosen, color in [
        (~points["hit"], BACKGROUND),
        (points["hit"], PALETTE[0]),
        (points["marked"], PALETTE[5]),
    ]:
        ax.scatter(points["x"][chosen], points["y"][chosen], s=16, color=color, alpha=0.8, lw=0)
    ax.axvline(0, color=BACKGROUND, lw=0.8, zorder=0)
    ax.set(xlabel="log2 fold change", ylabel=height_title)
    ax.set_title(str(title), parse_math=False)
    ax.margins(0.12)
    best = points[points["hit"] & ~points["marked"]].sort_values(["y", "x"], ascending=False)
    named = pd.concat([points[points["marked"]], best.head(max_names)])
    _name_points(ax, named, points[points["hit"] | points["marked"]])
    return ax


def dot_plot(
    scores: pd.DataFrame | Network,
    complexes: Sets | None = None,
    *,
    baits: Iterable[str] | None = None,
    preys: Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw preys by baits as dots, as ProHits-viz does, with the preys grouped by complex.

    A dot's colour is the prey's abundance, on a logarithmic scale. Its diameter is that abundance
    relative to the prey's largest with any bait, and its ring is the FDR. Without an FDR, the ring
    is black for a hit and pale otherwise. A diamond marks the bait itself.

    Args:
        scores: What `score_interactions` gives, or a network of pull-downs.
        complexes: The groups, such as a detector's result. A shared subunit has a row in each.
        baits: The columns, in this order; by default all, beside others of the same complex.
        preys: The rows. By default they are the baits and their hits: only those in `complexes`,
            if these are given. Named preys that are in no complex come last.
        ax: Where to draw; by default a new figure that fits the dots.

    Returns:
        The axes. Save them with `ax.figure.savefig("dots.pdf")`.

    Example:
        >>> scores = pd.DataFrame({"bait": list("AAB"), "prey": list("BCC"), "hit": True})
        >>> ax = dot_plot(scores.assign(abundance=[40, 8, 2], fdr=0.01), {"trio": ["A", "B", "C"]})
        >>> [label.get_text() for label in ax.get_yticklabels()]
        ['A', 'B', 'C']

    References:
        Knight et al. 2017, Nature Methods 14:645.
    """
    everything = sightings(scores).astype(dict.fromkeys(["pulldown", "bait", "prey"], object))
    table = _of_baits(everything, baits)
    rows = _rows(table, everything, complexes, preys)
    columns = table.drop_duplicates("pulldown")[["pulldown", "bait"]]
    if not 0 < len(rows) <= MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise InputError(
            f"A dot plot holds 1 to {MAX_ROWS} preys and up to {MAX_COLUMNS} baits, not "
            f"{len(rows):,} and {len(columns):,}. Choose with `complexes`, `preys` or `baits`."
        )
    if baits is None:
        first_row = rows.drop_duplicates("prey").set_index("prey")["y"]
        columns = columns.sort_values("bait", key=lambda of: of.map(first_row), kind="stable")
    columns = columns.assign(x=range(len(columns)))
    if "abundance" in table:
        as_prey = everything[everything["prey"] != everything["bait"]]
        largest = as_prey.groupby("prey")["abundance"].max()
        table = table.assign(share=table["abundance"] / table["prey"].map(largest))
    dots = table[table["prey"] != table["bait"]].merge(rows).merge(columns)

    ax = ax or _axes_for(rows, columns)
    own = columns.merge(rows, left_on="bait", right_on="prey")
    ax.scatter(
        own["x"], own["y"], s=36, marker="D", color=PALETTE[1], lw=0, label="the bait itself"
    )
    _draw_dots(ax, dots)
    _label_grid(ax, rows, columns)
    return ax


def abundance_range(abundances: pd.Series) -> tuple[float, float] | None:
    """The ends of the colour scale, to two digits. None if nothing was measured."""
    seen = abundances[(abundances > 0) & np.isfinite(abundances)]
    if seen.empty:
        return None
    low, high = (float(f"{end:.2g}") for end in (seen.min(), seen.max()))
    return (low, high) if low < high else (low / 2, high)


def _found_among(names: Iterable[str], wanted: Iterable[str], place: str) -> list[str]:
    resolver = Resolver(names)
    return list(dict.fromkeys(resolver.find(name, among=place) for name in name_list(wanted)))


def _of_baits(table: pd.DataFrame, wanted: Iterable[str] | None) -> pd.DataFrame:
    """The rows of these pull-downs in their order. A bait's name stands for all of its own."""
    if wanted is not None:
        names = [*table["pulldown"].unique(), *table["bait"].unique()]
        chosen = []
        for name in _found_among(names, wanted, "the baits"):
            is_named = table["pulldown"] == name
            chosen += list(table.index[is_named if is_named.any() else table["bait"] == name])
        table = table.loc[list(dict.fromkeys(chosen))]
    if table.empty:
        raise InputError("There is nothing to draw. Give the scores of at least one bait.")
    return table


def _heights(table: pd.DataFrame) -> tuple[pd.Series, str]:
    fdr = table.get("fdr")
    if fdr is None or (fdr.isna().all() and "score" in table):
        return table["score"], "score"
    floor = fdr[fdr > 0].to_numpy().min(initial=RINGS[0][0]) / 2
    remark = f" (0 is drawn at {floor:.2g})" if (fdr == 0).any() else ""
    return -np.log10(fdr.clip(lower=floor)), f"−log10 FDR{remark}"


def _name_points(ax: Axes, points: pd.DataFrame, obstacles: pd.DataFrame) -> None:
    """Each name takes the first free place. Only a marked point is named even without one."""
    ax.figure.canvas.draw()  # Settles the layout, which the names' boxes depend on.
    centres = ax.transData.transform(obstacles[["x", "y"]].to_numpy(float))
    taken: list[Bbox] = []
    for point in points.itertuples():
        spot: dict[str, Any] = {"xy": (point.x, point.y), "textcoords": "offset points"}
        name = ax.annotate(str(point.prey), xytext=(0, 0), va="center", **spot, **NAME_LOOK)
        for dx, dy in NAME_PLACES:
            name.set(position=(dx, dy), ha="left" if dx > 0 else "right")
            box = name.get_window_extent().padded(2, 0)
            is_inside = ax.bbox.count_contains(box.get_points()) == 2
            if is_inside and not box.count_overlaps(taken) and not box.count_contains(centres):
                break
        else:
            if not point.marked:
                name.remove()
                continue
        taken.append(box)
        if dy:
            line = {"arrowstyle": "-", "lw": 0.5, "color": GREY, "shrinkA": 0}
            ax.annotate("", xytext=(dx, dy), arrowprops=line, **spot)


def _rows(
    table: pd.DataFrame, everything: pd.DataFrame, groups: Sets | None, preys: Iterable[str] | None
) -> pd.DataFrame:
    """The `prey`, `group`, `heading` and height `y` of each row."""
    if preys is None:
        shown = list(dict.fromkeys([*table["bait"], *table["prey"][table["hit"]]]))
    else:
        shown = _found_among([*everything["prey"], *everything["bait"]], preys, "the preys")
    rows = pd.DataFrame({"prey": shown, "group": 0, "heading": ""}).astype({"prey": object})
    if groups is not None:
        members = as_complexes(groups).to_frame().reindex(columns=["complex", "protein", "name"])
        members = members[members["protein"].isin(shown)]
        if preys is None:  # One hit alone does not show a complex.
            members = members[members["complex"].duplicated(keep=False)]
        names = members["name"].astype(object).fillna("complex " + members["complex"].astype(str))
        grouped = {"prey": members["protein"], "group": members["complex"], "heading": names}
        rest = rows[~rows["prey"].isin(members["protein"]) & (preys is not None)]
        rows = pd.concat([pd.DataFrame(grouped), rest]).astype({"prey": object})
    return rows.assign(y=range(len(rows)))


def _axes_for(rows: pd.DataFrame, columns: pd.DataFrame) -> Axes:
    """Axes with square cells. The figure leaves room for the longest names and for the legend."""
    import matplotlib.pyplot as plt

    def room(names: pd.Series) -> float:
        return 0.8 * NAME_LOOK["fontsize"] * names.astype(str).str.len().max() + CELL

    left, top, below = room(rows["prey"]), room(columns["pulldown"]), 8 * CELL
    width, height = CELL * len(columns), CELL * len(rows)
    size = np.array([left + max(width + room(rows["heading"]), 17 * CELL), top + height + below])
    figure = plt.figure(figsize=tuple(size / 72), layout="none")
    return figure.add_axes((*(left, below) / size, *(width, height) / size))


def _draw_dots(ax: Axes, dots: pd.DataFrame) -> None:
    """The dots, and below them their legend and colour scale."""
    from matplotlib.colors import LinearSegmentedColormap, LogNorm
    from matplotlib.transforms import Affine2D, ScaledTranslation

    limits, colors, meanings = (np.array(column) for column in zip(*RINGS, strict=True))
    fdr = dots.get("fdr", pd.Series(np.nan, dots.index))
    ring = np.where(fdr.notna(), np.searchsorted(limits[:-1], fdr), np.where(dots["hit"], 0, -1))
    keys = zip(colors, meanings, strict=True)
    if fdr.isna().all():
        keys = zip(colors[::2], ["a hit", "seen but cut"][: 2 - dots["hit"].all()], strict=False)
    for color, meaning in keys:
        ax.scatter([], [], s=64, color="white", edgecolors=color, lw=1.2, label=meaning)

    look: dict[str, Any] = {"s": 64, "c": np.where(dots["hit"], FILLS[2], FILLS[0])}
    if ends := abundance_range(dots.get("abundance", pd.Series(dtype=float))):
        look = {
            "s": (LARGEST_DOT * dots["share"].fillna(0)).clip(lower=SMALLEST_DOT) ** 2,
            "c": dots["abundance"].fillna(0).clip(lower=ends[0]),
            "cmap": LinearSegmentedColormap.from_list("abundance", FILLS),
            "norm": LogNorm(*ends),
        }
        for size, meaning in (
            (LARGEST_DOT, "most of this prey"),
            (LARGEST_DOT / 2, "half as much"),
        ):
            ax.scatter([], [], s=size**2, color="#566372", lw=0, label=meaning)
    edges = colors[ring].tolist()
    drawn = ax.scatter(dots["x"], dots["y"], edgecolors=edges, lw=1.2, zorder=3, **look)

    # Places in points from the lower left corner of the axes.
    to_corner = ScaledTranslation(0, 0, ax.transAxes)  # type: ignore[arg-type]
    corner = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans + to_corner
    placing: dict[str, Any] = {"bbox_to_anchor": (0, -CELL / 2), "bbox_transform": corner}
    ax.legend(loc="upper left", ncols=2, fontsize=8, frameon=False, borderaxespad=0, **placing)
    if ends:
        scale = ax.inset_axes((0, -5 * CELL, 10 * CELL, CELL / 2), transform=corner)
        ax.figure.colorbar(drawn, cax=scale, orientation="horizontal").set_label(
            "abundance", size=8
        )
        scale.tick_params(which="both", labelsize=8)


def _label_grid(ax: Axes, rows: pd.DataFrame, columns: pd.DataFrame) -> None:
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    ax.xaxis.tick_top()
    ax.set_xticks(columns["x"], columns["pulldown"].astype(str), rotation=90, **NAME_LOOK)
    ax.set_yticks(rows["y"], rows["prey"].astype(str), **NAME_LOOK)
    ax.tick_params(length=0)
    ax.grid(color="#eef1f5", lw=0.6)
    ax.spines[:].set(visible=True, color=BACKGROUND)
    for first in rows.drop_duplicates("group").itertuples():
        ax.axhline(first.y - 0.5, color=BACKGROUND, lw=0.8)
        place: dict[str, Any] = {"xytext": (5, 0), "textcoords": "offset points", "va": "center"}
        ax.annotate(
            first.heading, (1, first.y), xycoords=("axes fraction", "data"), **place, **NAME_LOOK
        )
