"""Any other table of pairs, our own scores included."""

import re
from collections.abc import Callable

from ppilib.io.formats.base import Choices, PairFormat, present
from ppilib.io.species import SPECIES_COLUMN
from ppilib.io.tables import Rows, Table

OUR_SCORES = {"bait", "prey", "score", "fdr", "log2foldchange", "hit"}
RELATION_COLUMN = "(shared)?interaction|.*type|relation|networkgroup|experimentalsystem|.*physical"
GENETIC = r"^g[il]$|genetic|synthetic|lethal|dosage|phenotypic"
NOT_PHYSICAL = (
    r"^(?:pd|pr|pm|mp|rc|cr)$|protein.[dr]na|[dr]na.binding|co.?express|co.?locali[sz]|regulat"
)


def recognise(table: Table, choices: Choices) -> PairFormat:
    if OUR_SCORES.issubset(table.keys):
        # A construct's label, such as MAFG-mT, stays in `bait`, and its protein stands beside it.
        protein = present(bait_protein=table.find("baitprotein"))
        pair = table.keys.index("bait"), table.keys.index("prey")
        return PairFormat("score", pair, text=protein, is_plain=True, is_ours=True)
    species = table.find(SPECIES_COLUMN)
    text = present(species_first=species, species_second=species)
    for at, key in enumerate(table.keys):
        if re.fullmatch(RELATION_COLUMN, key) and not set(table.column(at)) <= {*"01+-"}:
            text[f"relation{at}"] = at
    return PairFormat("plain", text=text, refine=keep_physical(choices), is_plain=True)


def keep_physical(choices: Choices, physical: str = "") -> Callable[[Rows], Rows]:
    """A step that drops relations which are known not to be physical, or fail `physical`."""

    def refine(rows: Rows) -> Rows:
        for role in [role for role in rows.labels if role.startswith("relation")]:
            genetic = rows[role].str.contains(GENETIC, case=False)
            rows = choices.leave_out(rows, "genetic", genetic)
            relations = rows[role].str
            other = relations.contains(NOT_PHYSICAL, case=False)
            other |= ~relations.contains(physical, case=False)
            other &= ~relations.contains(GENETIC, case=False)
            rows = choices.leave_out(rows, "nonphysical", other)
        return rows

    return refine
