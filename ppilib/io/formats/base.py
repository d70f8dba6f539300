"""What a format says about a table of pairs or of complexes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ppilib.io.tables import Rows

ENDS = ("first", "second")  # The columns of names in rows of pairs; in AP-MS, bait and prey.
INCLUDABLE = {
    "genetic": "of genetic interactions",
    "nonphysical": "of other relations than physical ones between proteins",
    "negative": "of negative results",
}


class Choices(NamedTuple):
    """The user's options that decide which columns and rows of a format count."""

    identifiers: str | None = None
    include: Collection[str] = ()

    def leave_out(self, rows: Rows, kind: str, unwanted: Any) -> Rows:
        """Drop rows of a kind that counts only on request."""
        why = f"{INCLUDABLE[kind]} (option `include` {kind})"
        return rows if kind in self.include else rows.drop(unwanted, why)


@dataclass(frozen=True)
class PairFormat:
    """How to read a table of pairs. Columns are positions.

    Attributes:
        pair: The two columns of names, unless their labels are to tell.
        score, min_score, max_fdr: The column of weights, and the default cuts.
        divisor: What the file's scores were multiplied by.
        text: Further columns to read, for `refine`, which runs on the rows.
        is_plain: Whether only its labels can say what its numbers are.
        is_ours: Whether ppilib wrote it, so that its names need no tidying.
    """

    name: str
    pair: tuple[int, int] | None = None
    score: int | None = None
    min_score: float | None = None
    max_fdr: float | None = None
    divisor: int = 1
    text: Mapping[str, int] = field(default_factory=dict)
    refine: Callable[[Rows], Rows] = lambda rows: rows
    is_plain: bool = False
    is_ours: bool = False


@dataclass(frozen=True)
class MembershipFormat:
    """How to read a table with a column of complexes and one of members.

    Attributes:
        members: The members' column for each kind of identifier. The first is the default.
        title: The column that names the complexes, if there is one.
        split: Turns a cell into members, where one lists several.
        stand_in: The column that names a member whose own cell is empty.
    """

    name: str
    complex: int
    members: Mapping[str, int]
    title: int | None = None
    split: Callable[[str], list[str]] | None = None
    stand_in: int | None = None


def present(**columns: int | None) -> dict[str, int]:
    """Those of the columns that the table has."""
    return {role: at for role, at in columns.items() if at is not None}
