"""The tables that the two papers print, for comparison only."""

import pandas as pd

from ppilib.errors import check_choice
from ppilib.locations import bundled

_ROW_LABELS = ("network", "statistic", "measure", "method", "n_clusters", "foraging", "module")


def printed(table: str) -> pd.DataFrame:
    """A table as one of the two papers prints it. data/printed/README.md describes each.

    Args:
        table: `cai2013_table1` to `cai2013_table9`, or `lei2014_table1` to `lei2014_table3`.

    Returns:
        The table. Measures have the names that `evaluate` gives them. A table that covers several
        networks or methods has them first in its index.

    Example:
        >>> float(printed("cai2013_table3").loc["gavin2006"].loc["accuracy", "BGCA+BP"])
        0.583
    """
    files = {path.stem: path for path in sorted((bundled("data") / "printed").glob("*.csv"))}
    check_choice("table", table, files)
    frame = pd.read_csv(files[table])
    return frame.set_index([column for column in frame if column in _ROW_LABELS])
