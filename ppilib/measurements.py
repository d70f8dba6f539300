"""A raw experiment: how much of each protein was measured in each sample."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Measurements:
    """Proteins by samples, with the design that says what each sample is. Immutable.

    Attributes:
        proteins: The distinct names, in the order of the rows of `values`.
        values: A read-only array of proteins by samples, not logged. 0 means not seen.
        is_counts: Whether the values are spectral counts. Otherwise they are intensities.
        quantity: What the values are, in the words of the program that wrote them.
        account: What was read, chosen and dropped, one sentence per entry.
        sources: The files that it was read from.
    """

    proteins: tuple[str, ...]
    values: np.ndarray
    _design: pd.DataFrame
    _details: pd.DataFrame
    is_counts: bool
    quantity: str = ""
    account: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    @property
    def design(self) -> pd.DataFrame:
        """One row per column of `values`: `sample`, `bait`, `control`, `condition` and `batch`.

        `bait` is the bait's name among `proteins`, where it is one of them. `control` is true or
        false. A condition or batch that was not given is empty text.
        """
        return self._design.copy(deep=False)

    @property
    def details(self) -> pd.DataFrame:
        """What the table says of each protein, if anything: `length`, `accession`, `symbol`."""
        return self._details.copy(deep=False)

    def to_frame(self) -> pd.DataFrame:
        """The values, labelled by protein and by sample."""
        proteins = pd.Index(self.proteins, name="protein")
        return pd.DataFrame(self.values, proteins, pd.Index(self._design["sample"]))
