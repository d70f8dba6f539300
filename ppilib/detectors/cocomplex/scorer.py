"""A fitted function from named features to log-odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ppilib.detectors.cocomplex.pairs import Features

BLOCK = 1_024  # Rows scored at once: few enough to stay in the processor's cache.


def as_matrix(features: Features, names: list[str], rows: slice | np.ndarray) -> np.ndarray:
    """One row per feature. A feature that the data cannot give, such as reciprocity, is 0."""
    absent = np.zeros(len(next(iter(features.values()))[rows]))
    return np.array([features[name][rows] if name in features else absent for name in names], float)


@dataclass(frozen=True)
class Scorer:
    """Logistic regression or, with two layers, a small neural network with rectified units.

    Features are clipped to the range seen in training, so that nothing is extrapolated.
    """

    names: list[str]
    low: np.ndarray
    high: np.ndarray
    layers: list[np.ndarray]  # A row per unit: its weights, then its bias.

    def __call__(self, features: Features) -> np.ndarray:
        log_odds = np.empty(len(next(iter(features.values()))))
        for start in range(0, len(log_odds), BLOCK):
            rows = slice(start, start + BLOCK)
            values = as_matrix(features, self.names, rows)
            values.clip(self.low[:, None], self.high[:, None], out=values)
            for depth, layer in enumerate(self.layers):
                if depth:
                    np.maximum(values, 0, out=values)
                values = layer[:, :-1] @ values
                values += layer[:, -1:]
            log_odds[rows] = values[0]
        return log_odds.round(7)  # Equal rows score equally, however the products were blocked.

    def to_plain(self) -> dict[str, Any]:
        ranges = np.column_stack([self.low, self.high]).tolist()
        layers = [layer.tolist() for layer in self.layers]
        return {"ranges": dict(zip(self.names, ranges, strict=True)), "layers": layers}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Scorer":
        low, high = np.array(list(plain["ranges"].values())).T
        return cls(list(plain["ranges"]), low, high, [np.array(x) for x in plain["layers"]])
