"""What a comparison gives, and the complexes that both kinds of comparison judge."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ppilib.complexes import Sets, omega

VERDICTS = ("gained", "lost", "changed", "unchanged", "not measured")
# From this overlap on, two complexes are versions of one: say, 3 of 4 members on each side.
SAME_COMPLEX = 0.4


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What differs between two sides. A gain is something that the first side has more of.

    Attributes:
        sides: The names of the two conditions or networks.
        complexes: A row per complex, the changes first: its number, `verdict`, `size` and
            `members`, the members `gained`, `lost` and `not_measured` (all tuples of names), and
            the evidence. The verdict is `gained`, `lost`, `changed` (in members), `unchanged` or
            `not measured`.
        partners: The table that `compare_conditions` gives; None for two networks.
        account: What was compared and how, one sentence per entry.
        sources: The files that were read.

    Example:
        >>> Comparison(("drug", "vehicle"), pd.DataFrame({"verdict": ["lost", "unchanged"]}))
        <Comparison of drug with vehicle: 1 lost, 1 unchanged>
    """

    sides: tuple[str, str]
    complexes: pd.DataFrame
    partners: pd.DataFrame | None = None
    account: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    def tally(self) -> str:
        """How many rows of `complexes` have each verdict, in words."""
        counts = self.complexes["verdict"].value_counts()
        found = [f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if verdict in counts]
        return ", ".join(found) or "no complexes"

    def __repr__(self) -> str:
        return f"<Comparison of {self.sides[0]} with {self.sides[1]}: {self.tally()}>"


def pooled(first: Sets, second: Sets) -> list[tuple[frozenset[str], bool, bool]]:
    """The complexes of two sides, each with whether it was found in the first and the second.

    Two versions of one complex are united. The most alike are paired first, and each only once.
    """
    ones, others = list(map(frozenset, first)), list(map(frozenset, second))
    homes: dict[str, list[int]] = {}
    for j, other in enumerate(others):
        for protein in other:
            homes.setdefault(protein, []).append(j)
    overlaps = [
        (-omega(len(one & others[j]), len(one), len(others[j])), i, j)
        for i, one in enumerate(ones)
        for j in {j for protein in one for j in homes.get(protein, ())}
    ]
    united: dict[int, frozenset[str]] = {}
    taken = set()
    for negated, i, j in sorted(overlaps):
        if -negated >= SAME_COMPLEX and i not in united and j not in taken:
            united[i] = ones[i] | others[j]
            taken.add(j)
    return [(united.get(i, one), True, i in united) for i, one in enumerate(ones)] + [
        (other, False, True) for j, other in enumerate(others) if j not in taken
    ]


def complex_table(rows: list[dict[str, Any]], evidence: list[str]) -> pd.DataFrame:
    """Rows whose members are sets, as `Comparison.complexes`: sorted, and numbered in that order.

    Rows with the same `members` get the same number.
    """
    lists = ["members", "gained", "lost", "not_measured"]
    table = pd.DataFrame(rows, columns=["verdict", *lists, *evidence, "log2_fold_change", "fdr"])
    table.insert(1, "size", table["members"].map(len).astype(int))
    for column in lists:
        table[column] = (
            table[column].map(lambda names: tuple(sorted(names, key=str))).astype(object)
        )
    table = table.astype({"log2_fold_change": float, "fdr": float})
    order = table.assign(
        verdict=table["verdict"].map(VERDICTS.index), members=table["members"].map(str)
    )
    table = table.loc[order.sort_values(["verdict", "fdr", "members"]).index]
    table.insert(0, "complex", pd.factorize(table["members"])[0] + 1)
    return table.reset_index(drop=True)
