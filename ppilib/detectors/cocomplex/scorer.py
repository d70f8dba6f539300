"""A fitted function from named features to log-odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ppilib.detectors.cocomplex.pairs import Features

BLOCK = 2_048  # Rows scored at once: few enough to stay in the processor's cache.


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
        # A feature that the data cannot give is the same in every row, and so part of the bias.
        given = np.array([name in features for name in self.names])
        first, low, high = self.layers[0], self.low[given, None], self.high[given, None]
        bias = first[:, -1] + first[:, :-1] @ (~given * np.clip(0, self.low, self.high))
        first = np.column_stack([first[:, :-1][:, given], bias])
        columns = [features[name] for name in self.names if name in features]
        log_odds = np.empty(len(next(iter(features.values()))))
        for start in range(0, len(log_odds), BLOCK):
            rows = slice(start, start + BLOCK)
            values = np.array([*(column[rows] for column in columns), np.ones_like(log_odds[rows])])
            np.clip(values[:-1], low, high, out=values[:-1])  # The last row is the bias's.
            values = first @ values
            for layer in self.layers[1:]:
                values = layer[:, :-1] @ np.maximum(values, 0, out=values) + layer[:, -1:]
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
