"""A raw experiment: how much of each protein was measured in each sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ppilib.errors import InputError
from ppilib.messages import counted, first_few

DESIGN_COLUMNS = ("sample", "bait", "control", "condition", "batch", "protein")
# How designs say whether a sample is a control. C and T are SAINT's control and test.
IS_CONTROL = dict.fromkeys(["yes", "y", "true", "1", "c", "control"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "t", "test"], False
)


class Pulldown(NamedTuple):
    """The replicates of one bait in one condition, and the controls that serve them.

    Attributes:
        bait: The bait, as the design has it.
        condition: Empty if the design gives none.
        protein: The bait's name among the proteins; empty if it is foreign to the table.
        runs: The replicates, as columns of `Measurements.values`.
        controls: Their controls, as columns too. Empty if the design has none.
    """

    bait: str
    condition: str
    protein: str
    runs: np.ndarray
    controls: np.ndarray

    @property
    def label(self) -> str:
        """The bait, and its condition if it has one: `MAFG (DMSO)`."""
        return f"{self.bait} ({self.condition})" if self.condition else self.bait


@dataclass(frozen=True, eq=False, repr=False)
class Measurements:
    """Proteins by samples, with the design that says what each sample is. Immutable.

    `ppilib.read_measurements` reads them from files, and `from_frames` builds them from tables.

    Attributes:
        proteins: The distinct names, in the order of the rows of `values`.
        values: A read-only array of proteins by samples, not logged. 0 means not seen.
        is_counts: Whether the values are spectral counts. Otherwise they are intensities.
        quantity: What the values are, in the words of the program that wrote them.
        account: What was read, chosen and dropped, one sentence per entry.
        sources: The files that it was read from.

    Example:
        >>> values = pd.DataFrame({"a": [9, 4], "b": [8, 5], "mock": [0, 1]}, ["YY1", "INO80"])
        >>> design = {"sample": ["a", "b", "mock"], "bait": "YY1", "control": ["no", "no", "yes"]}
        >>> Measurements.from_frames(values, pd.DataFrame(design), is_counts=True)
        <Measurements: counts of 2 proteins in 3 samples; 1 bait, 1 control run>
    """

    proteins: tuple[str, ...]
    values: np.ndarray
    _design: pd.DataFrame
    _details: pd.DataFrame
    is_counts: bool
    quantity: str = ""
    account: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    @classmethod
    def from_frames(
        cls,
        values: pd.DataFrame,
        design: pd.DataFrame,
        *,
        is_counts: bool,
        details: pd.DataFrame | None = None,
        quantity: str = "",
        account: Sequence[str] = (),
        sources: Sequence[Path] = (),
    ) -> Self:
        """Check a table of quantities and its design, and copy them.

        Names must agree exactly here. `ppilib.read_measurements` takes DataFrames too, and
        matches names as it does in files.

        Args:
            values: Proteins (the index) by samples, not logged. 0 or NaN means not seen.
            design: A row for each sample, in any order: `sample`, `bait`, `control` and,
                optionally, `condition`, `batch` and `protein`.
            is_counts: Whether the values are spectral counts.
            details: Facts about the proteins, indexed by their names.
            quantity: What the values are.
            account: How the tables were made.
            sources: The files that they came from.

        Returns:
            The measurements, with proteins and samples in the order of `values`.
        """
        proteins, samples = values.index.astype(str), values.columns.astype(str)
        if values.empty:
            raise InputError("The table of quantities has no proteins or no samples.")
        _refuse_repeats(proteins, "The table repeats the proteins")
        _refuse_repeats(samples, "The table repeats the samples")
        if proteins.hasnans:
            raise InputError("A protein's name is missing. Fill it in or remove that row.")
        details = pd.DataFrame() if details is None else details
        return cls(
            tuple(proteins),
            _quantities(values),
            _fitted(checked_design(design), samples, proteins),
            details.reindex(pd.Index(proteins, name="protein")),
            is_counts,
            quantity or ("spectral count" if is_counts else "intensity"),
            tuple(account),
            tuple(sources),
        )

    @property
    def design(self) -> pd.DataFrame:
        """One row per column of `values`: `sample`, `bait`, `control`, `condition` and `batch`.

        `control` is true or false, and a condition or batch that was not given is empty text.
        A last column, `protein`, is the bait's name among `proteins`, or empty for a control or
        a foreign bait. It differs from `bait` where that names a construct, such as `GFP-YY1`.
        """
        return self._design.copy(deep=False)

    @property
    def details(self) -> pd.DataFrame:
        """What the table says of each protein, if anything: `length`, `accession`, `symbol`."""
        return self._details.copy(deep=False)

    @cached_property
    def index(self) -> pd.Index:
        """The proteins as a pandas Index, to look rows up."""
        return pd.Index(self.proteins, name="protein")

    @cached_property
    def pulldowns(self) -> tuple[Pulldown, ...]:
        """Each bait and condition with its replicates and controls, in the order of the samples.

        A run's controls are those of its batch, if it has any, and among them those of its
        condition, if there are any.
        """
        design = self._design
        is_control = design["control"].to_numpy()
        batches, conditions = design["batch"].to_numpy(), design["condition"].to_numpy()
        found = []
        for (bait, condition), rows in design[~is_control].groupby(
            ["bait", "condition"], sort=False
        ):
            serving = np.zeros(len(design), bool)
            for batch in rows["batch"].unique():
                chosen = is_control
                for alike in (batches == batch, conditions == condition):
                    chosen = chosen & alike if (chosen & alike).any() else chosen
                serving |= chosen
            runs, controls = _frozen(np.array(rows.index)), _frozen(np.flatnonzero(serving))
            found.append(Pulldown(bait, condition, rows["protein"].iloc[0], runs, controls))
        return tuple(found)

    def select(self, samples: Iterable[str]) -> Self:
        """Keep only the named samples, in the table's order. Every protein stays.

        Args:
            samples: Names from the column `sample` of the design.

        Returns:
            The measurements of those samples.
        """
        wanted, known = pd.Index(list(samples)), self._design["sample"]
        if len(unknown := wanted.difference(known)):
            raise InputError(f"There are no samples named {first_few(unknown)}.")
        kept = known.isin(wanted).to_numpy()
        design = checked_design(self._design[kept])
        return replace(self, values=_frozen(self.values[:, kept]), _design=design)

    def to_frame(self) -> pd.DataFrame:
        """The values, labelled by protein and by sample."""
        return pd.DataFrame(self.values, self.index, pd.Index(self._design["sample"]))

    def __repr__(self) -> str:
        is_control = self._design["control"]
        baits = counted(self._design["bait"][~is_control].nunique(), "bait")
        return (
            f"<Measurements: {'counts' if self.is_counts else 'intensities'} of "
            f"{counted(len(self.proteins), 'protein')} in {counted(len(is_control), 'sample')}; "
            f"{baits}, {counted(is_control.sum(), 'control run')}>"
        )


def check_measurements(measured: object) -> None:
    """Refuse anything but Measurements, such as the path of their file."""
    if not isinstance(measured, Measurements):
        raise InputError(
            f"Expected Measurements, not {type(measured).__name__}. "
            "Read the table and its design with ppilib.read_measurements first."
        )


def checked_design(design: pd.DataFrame) -> pd.DataFrame:
    """A design with all its columns, `control` as true or false and the others as text."""
    if absent := [name for name in ("sample", "bait", "control") if name not in design]:
        raise InputError(
            f"The design has no column {' or '.join(absent)}. It needs sample, bait and control, "
            "and may have condition and batch. `ppilib design TABLE` drafts one."
        )
    text = design.reindex(columns=DESIGN_COLUMNS).astype(str).fillna("").reset_index(drop=True)
    samples, is_control = text["sample"], text["control"].str.lower().map(IS_CONTROL)
    _refuse_repeats(pd.Index(samples), "The design repeats the samples")
    if (unsure := is_control.isna()).any():
        raise InputError(
            f"The design does not say whether these samples are controls: "
            f"{first_few(samples[unsure])}. Its control column has "
            f"{first_few([repr(word) for word in text['control'][unsure].unique()])} for them. "
            "Write yes or no."
        )
    is_control = is_control.astype(bool)
    if (unnamed := (text["bait"] == "") & ~is_control).any():
        raise InputError(f"The design gives no bait for {first_few(samples[unnamed])}. Name it.")
    if is_control.all():
        raise InputError("The design has no sample with a bait. Write no under control for those.")
    return text.assign(control=is_control)


def _fitted(design: pd.DataFrame, samples: pd.Index, proteins: pd.Index) -> pd.DataFrame:
    """The design in the order of the table's samples, with each bait's protein."""
    if len(unknown := pd.Index(design["sample"]).difference(samples, sort=False)):
        raise InputError(f"The design has samples that the table lacks: {first_few(unknown)}.")
    if len(unlisted := samples.difference(design["sample"], sort=False)):
        raise InputError(f"The design has no row for the samples {first_few(unlisted)}.")
    design = design.set_index("sample").loc[samples].reset_index(names="sample")
    named = design["protein"].where(design["protein"] != "", design["bait"])
    return design.assign(protein=named.where(named.isin(proteins) & ~design["control"], ""))


def _quantities(table: pd.DataFrame) -> np.ndarray:
    try:
        values = table.to_numpy(dtype=float, na_value=0.0, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"Quantities must be numbers: {error}.") from None
    if values.min() < 0 or np.isinf(values.max()):
        row, column = np.argwhere((values < 0) | np.isinf(values))[0]
        raise InputError(
            f"{table.index[row]} has the quantity {values[row, column]:g} in "
            f"{table.columns[column]}. Quantities must be finite, at least 0 and not logged."
        )
    return _frozen(values)


def _refuse_repeats(names: pd.Index, opening: str) -> None:
    if names.has_duplicates:
        raise InputError(f"{opening} {first_few(names[names.duplicated()].unique())}.")


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
