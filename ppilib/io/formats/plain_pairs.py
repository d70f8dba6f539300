"""Any other table of pairs, our own scores included."""

from collections.abc import Callable

from ppilib.io.formats.base import Choices, PairFormat, present
from ppilib.io.species import SPECIES_COLUMN
from ppilib.io.tables import Rows, Table

OUR_SCORES = {"bait", "prey", "score", "fdr", "log2foldchange", "hit"}
GENETIC = r"^g[il]$|genetic|synthetic|lethal"
NOT_PHYSICAL = r"^(?:pd|pr|pm|mp|rc|cr)$|protein.[dr]na|co.?express|co.?locali[sz]|regulat"


def recognise(table: Table, choices: Choices) -> PairFormat:
    if OUR_SCORES.issubset(table.keys):
        # A construct's label, such as MAFG-mT, stays in `bait`, and its protein stands beside it.
        protein = present(bait_protein=table.find("baitprotein"))
        pair = table.keys.index("bait"), table.keys.index("prey")
        return PairFormat("score", pair, text=protein, is_plain=True, is_ours=True)
    species = table.find(SPECIES_COLUMN)
    relation = table.find("(shared)?interaction|(interaction|edge|relation)?type|relation")
    text = present(species_first=species, species_second=species, relation=relation)
    return PairFormat("plain", text=text, refine=keep_physical(choices), is_plain=True)


def keep_physical(choices: Choices, physical: str = "") -> Callable[[Rows], Rows]:
    """A step that drops relations which are known not to be physical, or fail `physical`."""

    def refine(rows: Rows) -> Rows:
        if "relation" not in rows:
            return rows
        genetic = rows["relation"].str.contains(GENETIC, case=False)
        rows = choices.leave_out(rows, "genetic", genetic)
        relations = rows["relation"].str
        other = relations.contains(NOT_PHYSICAL, case=False)
        other |= ~relations.contains(physical, case=False)
        other &= ~relations.contains(GENETIC, case=False)
        return choices.leave_out(rows, "nonphysical", other)

    return refine
