"""The figures' shared style, pictures of small networks, and the figures of a pull-down screen."""

from ppilib.plots.benchmark import benchmark_plot
from ppilib.plots.complexes import draw_complexes
from ppilib.plots.networks import draw_network, layout
from ppilib.plots.pulldowns import dot_plot, volcano_plot
from ppilib.plots.style import GREY, PALETTE, color_of, use_style

__all__ = [
    "GREY",
    "PALETTE",
    "benchmark_plot",
    "color_of",
    "dot_plot",
    "draw_complexes",
    "draw_network",
    "layout",
    "use_style",
    "volcano_plot",
]
