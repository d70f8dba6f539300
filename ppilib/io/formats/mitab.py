"""PSI-MITAB 2.5 to 2.8, as IntAct, BioGRID, DIP and others write it."""

import re
from functools import partial
from typing import Any

import numpy as np

from ppilib.io.formats.base import ENDS, Choices, PairFormat
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import relabel

COLUMNS = {"method": 6, "species_first": 9, "species_second": 10, "type": 11, "scores": 14}
NAME_COLUMNS = {"ids_first": 2, "ids_second": 3, "alias_first": 4, "alias_second": 5}
LATER_COLUMNS = {"molecule_first": 20, "molecule_second": 21, "negative": 35}  # From 2.6 on.

# A cell holds fields `database:value(text)`, joined by bars. A part with one of those marks is
# quoted, and a quote inside it follows a backslash. A cell's outer quotes are gone by now.
_QUOTED = r'"(?:\\.|[^"\\])*(?:"|$)'
FIELD = re.compile(
    rf'(?:^|\|)\s*(?:({_QUOTED}|[^:|"]*"?):)?({_QUOTED}|[^|(]*)(?:\(((?:{_QUOTED}|[^|"])*)\))?'
)
# For each kind of identifier, patterns of `database:value(text)`, the better one first.
IDENTIFIERS = {
    None: ("uniprot.*:.*", ".+"),
    "symbol": (r".*\(gene name\)", r".*locuslink:(?!\d+\().*\(\)"),
    "systematic": (r".*\((locus|orf) name\)",),
    "accession": (r"uniprot(kb|/swiss-prot)?:.*\d.*\((identity)?\)",),
    "entrez": (r".*locuslink:\d+\(.*",),
}
# The interaction types under "molecular association" that mean contact, by id or by name.
PHYSICAL = (
    r"MI:(?:0218|0914|0915|0407|0195|0408|0414|1126|1127|2232|2364)|physical|direct interaction"
    r"|(?:^|\()association|covalent|disulfide|reaction|cleavage|ylation|ubiquitination|proximity"
)
GENETIC = r"MI:0208|MI:0254|genetic|synthetic|suppress|enhancement|epistasis|additive|lethal"
NO_PROTEIN = (
    "^(?:chebi|chembl|pubchem|rnacentral|mirbase|complex portal|ddbj)"
    r"|^ensembl:ENS[A-Z]*[GT]\d|^refseq:[NX][MR]_"
)


def recognise(table: Table, choices: Choices) -> PairFormat | None:
    signs = (cell for at in (6, 9, 11) for cell in table.column(at))
    if table.width < 15 or not any(re.match('(?i)taxid:|(psi-mi:"?)?MI:', c) for c in signs):
        return None
    text = COLUMNS | (NAME_COLUMNS if choices.identifiers else {})
    text |= LATER_COLUMNS if table.width > max(LATER_COLUMNS.values()) else {}
    return PairFormat("PSI-MITAB", (0, 1), text=text, refine=partial(_refine, choices))


def _refine(choices: Choices, rows: Rows) -> Rows:
    def having(pattern: str, *roles: str) -> Any:
        columns = [rows[role] for role in roles if role in rows]
        return np.logical_or.reduce([c.str.contains(pattern, case=False) for c in columns])

    rows = choices.leave_out(rows, "negative", having("^true$", "negative"))
    rows = choices.leave_out(rows, "genetic", having(GENETIC, "type", "method"))
    other = ~having(f"{PHYSICAL}|^-?$", "type") & ~having(GENETIC, "type", "method")
    rows = choices.leave_out(rows, "nonphysical", other)
    molecules = having(r"\((?!protein\)|peptide\)|unknown)", "molecule_first", "molecule_second")
    rows = rows.drop(having(NO_PROTEIN, *ENDS) | molecules, "with a partner that is not a protein")
    for end in ENDS:
        cells = rows[end]
        if choices.identifiers:
            others = [rows[f"{part}_{end}"].astype(str) for part in ("ids", "alias")]
            cells = cells.astype(str).str.cat(others, "\t").astype("category")
        names = relabel(cells, partial(_value, IDENTIFIERS[choices.identifiers], "-"))
        species = relabel(rows[f"species_{end}"], partial(_value, [r"taxid:\d.*"], ""))
        rows = rows.assign(**{end: names, f"species_{end}": species})
    if having("miscore", "scores").all():
        scores = relabel(rows["scores"], partial(_value, [".*miscore:.*"], ""))
        return rows.assign(score=scores).labelled(score="the MI score")
    if having(r"\d", "scores").any():
        return rows.note("Its confidence values are not used, as not every row has an MI score.")
    return rows


def _value(patterns: list[str] | tuple[str, ...], default: str, cells: str) -> str:
    """The value of the first field that fits, in cells that are joined by tabs."""
    fields = [
        [part.strip('" ').replace('\\"', '"') for part in field]
        for cell in cells.split("\t")
        for field in FIELD.findall(cell)
    ]
    for pattern in patterns:
        for database, value, text in fields:
            if value and re.fullmatch(pattern, f"{database}:{value}({text})", re.IGNORECASE):
                return value
    return cells and default
