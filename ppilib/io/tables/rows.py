"""The rows that were read from a table, with the account of what was done to them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype

from ppilib.io.tables.cells import NO_NUMBER, as_categories
from ppilib.io.tables.sources import Source
from ppilib.messages import counted


@dataclass(frozen=True, eq=False)
class Rows:
    """Chosen columns under names of our own, indexed by line. Each step gives new Rows."""

    frame: pd.DataFrame
    source: Source
    labels: Mapping[str, str]  # What the file calls each column.
    account: tuple[str, ...] = ()
    noun: str = "row"  # What the account calls one of them.

    def __getitem__(self, role: str) -> pd.Series:
        return self.frame[role]

    def __contains__(self, role: str) -> bool:
        return role in self.frame

    def __len__(self) -> int:
        return len(self.frame)

    def fail(self, message: str, line: Any = None) -> NoReturn:
        self.source.fail(message, line)

    def refuse(self, faulty: Any, message: str) -> None:
        """Fail at the first row that is faulty, if any is."""
        if faulty.any():
            self.fail(message, self.frame.index[faulty][0])

    def note(self, *sentences: str) -> Self:
        return replace(self, account=(*self.account, *sentences))

    def assign(self, **columns: Any) -> Self:
        return replace(self, frame=self.frame.assign(**columns))

    def labelled(self, **labels: str) -> Self:
        return replace(self, labels={**self.labels, **labels})

    def drop(self, unwanted: Any, why: str) -> Self:
        """Drop rows and say why. Nothing left is an error."""
        if not (count := int(unwanted.sum())):
            return self
        kept = replace(self, frame=self.frame[~unwanted])
        kept = kept.note(f"Dropped {counted(count, self.noun)} {why}.")
        if not len(kept):
            self.fail(f"no rows are left. {' '.join(kept.account)}")
        return kept

    def having(self, roles: Collection[str], values: Collection[str]) -> np.ndarray:
        """Which rows have one of `values` in any of the columns `roles`."""
        return np.logical_or.reduce([self.frame[role].isin(values) for role in roles])

    def numbers(self, role: str, *, optional: bool = False, infinite: bool = False) -> pd.Series:
        """A column as numbers, which must be there unless `optional`, and finite unless `infinite`.

        Decimal commas, percentages and bounds such as `<0.01` are understood.
        """
        values, label = self.frame[role], self.labels.get(role, role)
        if not is_any_real_numeric_dtype(values):
            values = self._parsed(as_categories(values), label)
        values = values.astype(float)
        faulty = (np.isinf(values) & (not infinite)) | (np.isnan(values) & (not optional))
        for line, value in values[faulty].items():
            found = "empty or NA" if np.isnan(value) else f"'{value}', not a finite number"
            self.fail(f"{label} is {found}. Correct or remove that row.", line)
        return values

    def _parsed(self, column: pd.Series, label: str) -> pd.Series:
        cells, codes = column.cat.categories.to_series(), column.cat.codes.to_numpy()
        commas = cells[cells.str.contains(",", regex=False)]
        thousands = commas.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
        if len(commas) and thousands.all() and self.source.separator != ";":
            self.refuse(
                column == commas.iloc[0],
                f"the comma in {commas.iloc[0]!r} may mark decimals or thousands. "
                f"Save {label} without thousands marks and with a decimal point.",
            )
        plain = cells.str.translate(str.maketrans(",−", ".-", "%<>≤"))
        values = pd.to_numeric(plain, errors="coerce") / np.where(cells.str[-1:] == "%", 100, 1)
        values = values.mask(cells.str[:1] == ">", np.nextafter(values, np.inf))  # Fails its cut.
        unreadable = (values.isna() & ~cells.isin(NO_NUMBER)).to_numpy()
        for line, cell in column[unreadable[codes]].items():
            self.fail(f"{label} is {cell!r}, not a number. Correct or remove that row.", line)
        return pd.Series(values.to_numpy(float)[codes], column.index)
