import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

from ppilib import DETECTORS, InputError, Network, datasets, plots
from ppilib.plots.networks import _colors


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure(dpi=200)).figure.subplots()


def test_a_method_has_one_colour_however_it_is_written():
    colors = [plots.color_of(name) for name in [*DETECTORS, "BGCA+BP", "CODEC-w1"]]
    assert len(set(colors)) == len(colors)
    for name, detector in DETECTORS.items():
        assert plots.color_of(f"{detector.title}, tuned") == plots.color_of(name)


def test_the_layout_repeats_and_keeps_proteins_apart():
    network = datasets.toy().network
    places = plots.layout(network)
    again = plots.layout(network, reversed(network.proteins))
    assert all((places[name] == again[name]).all() for name in network.proteins)
    assert pdist(list(places.values())).min() > 0.15


def test_a_shared_subunit_shows_both_colours(ax):
    network, complexes, _ = datasets.toy()
    plots.draw_network(network, complexes, ax=ax).figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255

    def beside(protein, shift):
        x, y = ax.transData.transform(plots.layout(network)[protein])
        return pixels[round(y), round(x + shift)]

    first, second = (0.7 * np.array(to_rgb(color)) + 0.3 for color in plots.PALETTE[:2])
    assert beside("E", -15) == pytest.approx(first, abs=0.02)
    assert beside("E", 15) == pytest.approx(second, abs=0.02)
    assert beside("O", 15).tolist() == [1, 1, 1]


def test_names_are_drawn_as_text(ax):
    graph = nx.Graph([("$\\bad$", "B"), ("B", "C"), ("C", "D")])
    plots.draw_network(graph, ax=ax, proteins=["$\\bad$", "B", "C"], labels={"B": "bee"})
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == ["$\\bad$", "bee", "C"]


@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_networks_without_edges_can_be_drawn(ax, size):
    plots.draw_network(nx.empty_graph(size), ax=ax).figure.canvas.draw()
    assert len({tuple(text.xy) for text in ax.texts if np.isfinite(text.xy).all()}) == size


def test_too_many_or_unknown_proteins_are_refused(ax):
    with pytest.raises(InputError, match="at most 300"):
        plots.draw_network(nx.path_graph(301), ax=ax)
    with pytest.raises(InputError, match="7 is not in the network"):
        plots.draw_network(nx.path_graph(3), ax=ax, proteins=[0, 7])


def test_a_cluster_keeps_the_colour_of_its_complex():
    known = [set("ABC"), set("DEF"), set("GHI")]
    colors = _colors([set("GH"), set("XY"), set("AB"), set("ABC")], known)
    assert colors == [plots.PALETTE[number] for number in (2, 3, 4, 0)]


def test_each_complex_gets_a_panel_with_the_baits_that_join_it():
    preys = [f"P{number:02}" for number in range(70)]
    pairs = [("A", prey) for prey in preys] + [("B", "P00"), ("B", "P01"), ("C", "P00")]
    network = Network.from_purifications(pd.DataFrame(pairs, columns=["bait", "prey"]))
    small, large = plots.draw_complexes(network, {"$small$": preys[:3], "large": preys}).axes
    assert {text.get_text() for text in small.texts} == {"A", "B", *preys[:3]}
    assert large.get_title() == "large (57 of 70 members)"
