"""Rounding for the page. A number is rounded here, once, and the page shows it as it comes."""

from decimal import ROUND_CEILING, Context

import pandas as pd

UPWARDS = Context(prec=2, rounding=ROUND_CEILING)


def rounded_fdr(fdr: float) -> float:
    """Two digits, rounded up, so that 0.0504 does not seem to pass a cut of 0.05."""
    return float(UPWARDS.create_decimal(f"{fdr:.9g}"))


def as_text(column: pd.Series) -> str:
    """A column as the page's `withNumbers` reads it: to three digits, or four for a count."""
    codes, values = pd.factorize(column.astype(float), use_na_sentinel=False)
    if column.name == "fdr":
        texts = [f"{rounded_fdr(value):g}" for value in values]
    else:
        texts = [f"{value:.{4 if 1e3 <= value < 1e4 else 3}g}" for value in values]
    return ",".join(pd.Index(texts, dtype=object).take(codes))
