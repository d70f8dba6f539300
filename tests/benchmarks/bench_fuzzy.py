"""The incremental objective, fuzzy c-means per iteration, and the colony's memory."""

import runpy
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import skfuzzy
from harness import Row, best_of, run_process
from scipy import sparse

from ppilib import Network, datasets
from ppilib.detectors.fcm import c_means, spectral_embedding
from ppilib.detectors.fuzzy.modules import Modules, adjacency_rows
from ppilib.detectors.fuzzy.objective import Objective

ORACLE = runpy.run_path(str(Path(__file__).parents[1] / "fuzzy_oracle.py"))


def moving_a_centre(name: str, n_clusters: int, moves: int = 300) -> Row:
    """Each move is its own call from Python and is really made, which is the dearest case."""
    modules, random = Modules(datasets.load(name)), np.random.default_rng(0)
    drawn = modules.draw_centres(n_clusters + moves, random)
    start, targets = drawn[:n_clusters], drawn[n_clusters:, None]
    clusters = random.integers(n_clusters, size=(moves, 1))
    recompute = ORACLE["recomputed_objective"](modules)
    objectives = [Objective(modules, start) for _ in range(3)]
    ours, theirs = np.zeros(moves), np.zeros(moves)

    def incrementally() -> None:
        objective = objectives.pop()
        for turn in range(moves):
            objective.move(clusters[turn], targets[turn], always=True)
            ours[turn] = objective.value

    def afresh() -> None:
        centres = start.copy()
        for turn in range(moves):
            centres[clusters[turn]] = targets[turn]
            theirs[turn] = recompute(centres)

    seconds, peer = best_of(incrementally) / moves, best_of(afresh) / moves
    np.testing.assert_allclose(ours, theirs)
    task = f"ABC-IFC objective after one move, {name}, {n_clusters:,} clusters"
    return Row(
        task,
        seconds,
        "SciPy sparse products",
        peer,
        target="at least 20x",
        met=peer >= 20 * seconds,
    )


def fcm_iteration(network: Network, features: str, steps: int) -> Row:
    is_spectral = features == "spectral"
    points = (
        spectral_embedding(network, 150).values.copy() if is_spectral else adjacency_rows(network)
    )
    dense = points.toarray() if sparse.issparse(points) else points
    start = dense[np.random.default_rng(0).choice(len(dense), 150, replace=False)]
    first = c_means(points, start, max_iter=0)[0].T
    seconds = best_of(lambda: c_means(points, start, max_iter=steps, tolerance=-1)) / steps
    peer = best_of(lambda: skfuzzy.cmeans(dense.T, 150, 2, 0, steps, init=first)) / steps
    task = f"FCM iteration, collins2007, 150 clusters, {features} features"
    return Row(task, seconds, "scikit-fuzzy", peer, target="at least 2x", met=peer >= 2 * seconds)


def run() -> Iterator[Row]:
    yield moving_a_centre("collins2007", 150)
    collins = datasets.load("collins2007")
    yield fcm_iteration(collins, "spectral", steps=20)
    yield fcm_iteration(collins, "adjacency", steps=5)
    usage = run_process(
        "import ppilib; ppilib.abc_ifc(ppilib.datasets.load('bioplex3_293t'), n_clusters=1000)"
    )
    yield Row(
        "ABC-IFC, bioplex3_293t, 1,000 clusters, whole process",
        usage.seconds,
        megabytes=usage.megabytes,
        target="under 2 GB",
        met=usage.megabytes < 2000,
    )
