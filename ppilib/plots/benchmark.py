"""The picture of a benchmark."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from ppilib.errors import InputError, check_choice
from ppilib.plots.style import GREY, color_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANELS_PER_ROW = 5
# Each measure that has an interval: its title, and how the interval's two columns start.
WITH_INTERVAL = {
    "matching_f": ("Matching F", ""),
    "difference": ("Matching F less\nthe baseline's", "difference_"),
    "restricted_matching_f": ("Restricted matching F", "restricted_"),
    "restricted_difference": (
        "Restricted matching F\nless the baseline's",
        "restricted_difference_",
    ),
}


def benchmark_plot(
    table: pd.DataFrame, measure: str = "matching_f", *, marks: Mapping[str, float] | None = None
) -> Figure:
    """Draw a benchmark: a panel per network, and in it a point per method with its interval.

    Methods keep the table's order. A method that was fitted to the reference has a hollow point.

    Args:
        table: What `ppilib.benchmark` returns.
        measure: Any of its numeric columns, such as `difference` or `restricted_matching_f`.
        marks: Values to mark with a dotted line, by network.

    Returns:
        The figure.

    Example:
        >>> table = ppilib.benchmark(["mcl", "mcode"], {"toy": ppilib.datasets.toy()})
        >>> [ax.get_title() for ax in ppilib.plots.benchmark_plot(table).axes]
        ['toy']
    """
    import matplotlib.pyplot as plt

    if not isinstance(table, pd.DataFrame) or table.empty or {"network", "method"} - set(table):
        raise InputError("benchmark_plot takes the table that ppilib.benchmark returns.")
    check_choice("measure", measure, table.select_dtypes("number").columns)
    title, prefix = WITH_INTERVAL.get(measure, (measure, None))
    methods, networks = list(table["method"].unique()), table["network"].unique()
    height = math.ceil(len(networks) / PANELS_PER_ROW)
    width = math.ceil(len(networks) / height)
    size = (2.4 + 2.1 * width + 1.5 * (width == 1), 0.3 + (1.1 + 0.2 * len(methods)) * height)
    figure, axes = plt.subplots(
        height, width, figsize=size, sharey=True, squeeze=False, layout="constrained"
    )
    for ax, network in zip(axes.flat, networks, strict=False):
        for row in table[table["network"] == network].to_dict("records"):
            at, color = methods.index(row["method"]), color_of(str(row["method"]))
            if pd.isna(row[measure]):
                across = ax.get_yaxis_transform()
                ax.text(0.5, at, "no result", color=GREY, size=7, ha="center", transform=across)
                continue
            if prefix is not None:
                ax.hlines(at, row[prefix + "low"], row[prefix + "high"], color=color)
            ax.plot(row[measure], at, "o", color=color, mfc="white" if row["fitted"] else color)
        ax.axvline(0, color=GREY, lw=1)
        if marks is not None and network in marks:
            ax.axvline(marks[network], color="black", ls=":", lw=1)
        ax.set_title(str(network), parse_math=False)
        ax.set_xlabel(title)
        ax.locator_params(axis="x", nbins=4)
    for ax in axes.flat[len(networks) :]:
        ax.remove()
    for ax in axes[:, 0]:
        ax.set_yticks(range(len(methods)), map(str, methods), parse_math=False)
        ax.set_ylim(len(methods) - 0.5, -0.5)
    keys = ["Bars: 95% intervals."] * (prefix is not None)
    keys += ["Hollow: fitted to the reference."] * bool(table["fitted"].any())
    figure.supxlabel(" ".join(keys), size="small")
    return figure
