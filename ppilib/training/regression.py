"""Fit a Scorer by penalised cross-entropy. Targets may lie anywhere from 0 to 1."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ppilib.detectors.cocomplex.pairs import Features
from ppilib.detectors.cocomplex.scorer import Scorer
from ppilib.errors import InputError

BATCH = 256
NETWORKS = 3  # One network's answers on a small screen depend on its random start, so we average.


class Sample(NamedTuple):
    """Training rows from one network. Rows of weight 0 are never read."""

    features: Features
    target: np.ndarray
    weight: np.ndarray


def fit_scorer(
    samples: Sequence[Sample],
    penalty: float = 1e-3,
    *,
    hidden: int = 0,
    steps: int = 2_000,
    without: Collection[str] = (),
    prior_odds: float = 1,
) -> Scorer:
    """Logistic regression, or a network with `hidden` units, on standardised features.

    Features whose names start with an entry of `without` are left out. `prior_odds` undoes a
    thinning of the negative rows. The numbers are rounded to five significant digits.
    """
    targets = [sample.target[sample.weight > 0] for sample in samples]
    if not any(target.any() for target in targets):
        raise InputError(
            "Too few known complexes lie in these networks to learn from. "
            "Use a larger reference, with complexes of two as well as larger ones."
        )
    names = list(dict.fromkeys(name for sample in samples for name in sample.features))
    names = [name for name in names if not name.startswith(tuple(without))]
    x = np.hstack([_as_matrix(s, names) for s in samples]).T
    y = np.concatenate(targets)
    weight = np.concatenate([sample.weight[sample.weight > 0] for sample in samples])
    weight = weight / weight.sum()
    centre = weight @ x
    spread = np.sqrt(weight @ (x - centre) ** 2) + 0.01
    standard = np.column_stack([(x - centre) / spread, np.ones(len(x))])
    if hidden:
        inner, outer = _adam(np.ascontiguousarray(standard), y, weight, penalty, hidden, steps)
        # The mean of their log-odds is itself a network, with all their units side by side.
        outer = outer[:, 0] / NETWORKS
        layers = [np.concatenate(inner), np.r_[outer[:, :-1].ravel(), outer[:, -1].sum()][None]]
    else:
        layers = [_newton(standard, y, weight, penalty)]
    layers[0][:, :-1] /= spread
    layers[0][:, -1] -= layers[0][:, :-1] @ centre
    layers[-1][:, -1] += np.log(prior_odds)
    rounded = np.vectorize(lambda number: float(f"{round(number, 7):.5g}") + 0.0)
    layers = list(map(rounded, layers))
    if hidden:  # The penalty silences about a third of the units, which would only cost time.
        heard = layers[1][0, :-1] != 0
        layers = [layers[0][heard], layers[1][:, np.r_[heard, True]]]
    return Scorer(names, rounded(x.min(axis=0)), rounded(x.max(axis=0)), layers)


def _as_matrix(sample: Sample, names: list[str]) -> np.ndarray:
    """One row per feature. A feature that the data cannot give, such as reciprocity, is 0."""
    rows, features = np.flatnonzero(sample.weight), sample.features
    absent = np.zeros(len(rows))
    return np.array([features[name][rows] if name in features else absent for name in names], float)


def _newton(x: np.ndarray, y: np.ndarray, weight: np.ndarray, penalty: float) -> np.ndarray:
    ridge = np.diag(np.r_[np.full(x.shape[1] - 1, penalty), 1e-6])
    coefficients = np.zeros(x.shape[1])
    for _ in range(30):
        p = expit(x @ coefficients)
        curvature = (x.T * (weight * p * (1 - p))) @ x + ridge
        step = np.linalg.solve(curvature, x.T @ (weight * (p - y)) + ridge @ coefficients)
        coefficients -= step
        if np.abs(step).max() < 1e-4:
            break
    return coefficients[None]


def _adam(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, penalty: float, hidden: int, steps: int
) -> list[np.ndarray]:
    """Seeded minibatch descent by Adam (Kingma and Ba 2015), with a rate that falls to 0.

    The networks learn side by side: the first axis of every array says which one it is.
    """
    randoms = [np.random.default_rng(seed) for seed in range(NETWORKS)]
    inner = np.array([r.normal(size=(hidden, x.shape[1])) for r in randoms]) / np.sqrt(x.shape[1])
    outer = np.array([[np.r_[r.normal(size=hidden) / 10, 0]] for r in randoms])
    batches = np.stack([_drawn(weight, steps * BATCH, r).reshape(steps, BATCH) for r in randoms], 1)
    layers, slopes, bias = [inner, outer], outer[..., :-1], outer[..., -1:]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, rows in enumerate(batches):
        batch = x.take(rows, axis=0)
        units = np.maximum(batch @ inner.mT, 0)
        error = (expit(units @ slopes.mT + bias) - y.take(rows)[..., None]) / BATCH
        gradients = [
            slopes.mT * ((error * (units > 0)).mT @ batch),
            np.concatenate([error.mT @ units, error.sum(axis=1, keepdims=True)], axis=2),
        ]
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            gradient[..., :-1] += penalty * layer[..., :-1]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= 0.02 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-4)
    return layers


def _drawn(weight: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """`random.choice` by weight. Looking the draws up in rising order is several times as fast."""
    draws, bounds, rows = random.random(count), weight.cumsum(), np.empty(count, np.int64)
    order = draws.argsort()
    rows[order] = np.searchsorted(bounds / bounds[-1], draws[order], side="right")
    return rows
