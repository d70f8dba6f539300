import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from report_examples import NETWORK, REMODELLERS, SCORES

from ppilib import InputError, Network, read_network
from ppilib.plots import dot_plot, volcano_plot
from ppilib.plots.pulldowns import RINGS


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def names(texts):
    return [text.get_text() for text in texts if text.get_text()]


def dots(ax):
    """By (bait, prey): the diameter, the value behind the fill, and the ring's meaning."""
    baits, preys = names(ax.get_xticklabels()), names(ax.get_yticklabels())
    drawn, meanings = ax.collections[-1], {color: meaning for _, color, meaning in RINGS}
    each = zip(
        drawn.get_offsets(),
        drawn.get_sizes(),
        drawn.get_array(),
        drawn.get_edgecolors(),
        strict=True,
    )
    return {
        (baits[int(x)], preys[int(y)]): (size**0.5, value, meanings[to_hex(ring)])
        for (x, y), size, value, ring in each
    }


def test_volcano_by_hand():
    ax = volcano_plot(SCORES, "ino80", highlight=["tubb"])
    cut, hits, marked = (np.asarray(points.get_offsets()) for points in ax.collections)
    assert hits == pytest.approx(np.c_[[7, 6, 4, 3], -np.log10([0.0005, 0.001, 0.03, 0.04])])
    assert (cut[:, 0].tolist(), marked[:, 0].tolist()) == ([2, -0.5], [-0.5])
    assert ax.get_ylabel() == "−log10 FDR (0 is drawn at 0.0005)"
    assert names(ax.texts) == ["TUBB", "ACTR5", "ACTR8", "RUVBL1", "YY1"]


def test_volcano_without_an_fdr_shows_the_score():
    ax = volcano_plot(SCORES.assign(fdr=np.nan), "SRCAP")
    assert (ax.get_ylabel(), ax.collections[1].get_offsets()[:, 1].tolist()) == ("score", [9, 6])


def test_volcano_of_changes_and_of_one_condition():
    changes = SCORES.drop(columns=["hit", "score"]).assign(change=["lost"] + [""] * 9)
    assert names(volcano_plot(changes, "INO80").texts) == ["ACTR5"]
    twice = pd.concat([SCORES.assign(condition="drug"), SCORES.assign(condition="mock")])
    assert volcano_plot(twice, "SRCAP (drug)").get_title() == "SRCAP (drug)"
    with pytest.raises(InputError, match=r"SRCAP \(drug\), SRCAP \(mock\)"):
        volcano_plot(twice, "SRCAP")


def test_names_of_tied_hits_do_not_cover_each_other():
    preys = [f"$PROTEIN_{i}^$" for i in range(20)]
    tied = SCORES.iloc[[0] * 20].assign(prey=preys, log2_fold_change=np.linspace(5, 6, 20))
    ax = volcano_plot(tied)
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) >= 5
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_dot_plot_by_hand():
    ax = dot_plot(SCORES, REMODELLERS)
    assert " ".join(names(ax.get_yticklabels())) == "ACTR5 ACTR8 INO80 RUVBL1 RUVBL1 SRCAP VPS72"
    assert names(ax.texts) == ["INO80", "SRCAP"]
    assert dots(ax) == {
        ("INO80", "ACTR5"): (12, 80, "FDR ≤ 0.01"),
        ("INO80", "ACTR8"): (12, 40, "FDR ≤ 0.01"),
        ("INO80", "RUVBL1"): (12, 100, "FDR ≤ 0.05"),
        ("SRCAP", "RUVBL1"): (6, 50, "FDR ≤ 0.01"),
        ("SRCAP", "ACTR5"): (3, 1, "FDR > 0.05"),
        ("SRCAP", "VPS72"): (12, 60, "FDR ≤ 0.01"),
    }


def test_dot_plot_of_chosen_baits_keeps_sizes_relative_to_all():
    ax = dot_plot(SCORES, REMODELLERS, baits=["SRCAP"], preys=["tubb", "RUVBL1"])
    assert names(ax.get_yticklabels()) == ["RUVBL1", "RUVBL1", "TUBB"]
    assert dots(ax)["SRCAP", "RUVBL1"][0] == 6


def test_dot_plot_of_a_screen_without_quantities_fits_its_figure():
    ax = dot_plot(NETWORK, {"a complex with a long name": list("ABCD")}, baits=["D", "A"])
    assert names(ax.get_xticklabels()) == ["D", "A"]
    assert len(ax.collections[-1].get_offsets()) == 4
    assert names(ax.get_legend().texts) == ["the bait itself", "a hit"]
    drawn, sheet = ax.figure.get_tightbbox(), ax.figure.bbox_inches
    assert sheet.contains(*drawn.min) and sheet.contains(*drawn.max)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: volcano_plot(SCORES), "Choose one bait"),
        (lambda: volcano_plot(SCORES, "MYC"), "not in the baits"),
        (lambda: volcano_plot(NETWORK, "A"), "needs fold changes"),
        (lambda: volcano_plot("list.txt"), "Expected a network"),
        (lambda: dot_plot(SCORES[:0]), "nothing to draw"),
        (lambda: dot_plot(Network.from_pairs(["A"], ["B"])), "no baits and preys"),
        (lambda: dot_plot(SCORES, baits="INO80"), "not one name"),
        (lambda: dot_plot(SCORES.iloc[[0] * 301].assign(prey=range(301))), "1 to 300 preys"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(InputError, match=message):
        draw()


def test_each_condition_and_construct_is_a_pulldown_of_its_own():
    scores = pd.concat(
        SCORES[:4].assign(bait=bait, bait_protein="INO80", condition=condition)
        for bait in ("INO80", "GFP-INO80")
        for condition in ("drug", "")
    )
    expected = {"INO80", "INO80 (drug)", "GFP-INO80", "GFP-INO80 (drug)"}
    for source in (scores, read_network(scores)):
        assert set(names(dot_plot(source).get_xticklabels())) == expected
    pooled = read_network([SCORES, SCORES[:4]])
    assert names(dot_plot(pooled).get_xticklabels()) == ["INO80 (1)", "INO80 (2)", "SRCAP"]
