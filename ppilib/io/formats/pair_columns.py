"""Which columns of a table hold the two proteins of a pair, if it is a list of pairs at all."""

import re
from itertools import combinations, product
from typing import NamedTuple, NoReturn

from ppilib.io.formats.base import ENDS
from ppilib.io.names import kind_of_names
from ppilib.io.tables import Rows, Table
from ppilib.io.tables.cells import distinct, is_number, mostly
from ppilib.io.tables.labels import FLAGS, NAMES, measure

RUN_COLUMNS = (
    "(purification|pulldown|experiment|run|sample)(id|name)?|ip(id|name)|idrun",
    "(bio|biological)?(replicate|rep)(id)?",
)
CONDITION_COLUMN = (
    ".*(condition|treatment|cell(line|type)|tissue|timepoint|stimul|genotype).*"
    "|(drug|strain|cell)s?|time(min|h|hours?)?"
)
COMPLEX_COLUMN = "(complex|cluster|module)(id|name)?"
NO_PROTEINS = "|".join(
    [
        *RUN_COLUMNS,
        CONDITION_COLUMN,
        COMPLEX_COLUMN,
        ".*(fraction|slice|band|file|channel|descr|annotation|sequence|peptide|pathway|term).*",
    ]
)
SAMPLE_NAME = r"(?i)^(GO:|fr?|frac|fraction|sample|run|rep|slice)[-_ .]?\d+$"
TWIN_MARKS = (("source", "target"), ("from", "to"), ("a", "b"), ("1", "2"), ("x", "y"))
# In so many rows of pairs, the two columns would share at least this part of their names.
TELLING_ROWS, MIN_SHARED = 20, 0.05
HOW_TO_SAY = "If it does list pairs, give the option `columns`"


class Pair(NamedTuple):
    """Two columns of names. Labels make them `certain`; otherwise the rows must bear them out."""

    first: int
    second: int
    certain: bool = True


def find_pair(table: Table, identifiers: str | None) -> Pair:
    """By their labels, or else the only two columns that can hold names."""
    if offered := bait_and_prey(table) or twins(table):
        if identifiers:
            offered.sort(key=lambda pair: [_misfit(table, at, identifiers) for at in pair[::-1]])
        pair = Pair(*offered[0])
        if "prey" not in table.keys[pair.second] and _is_lookup(table, pair.first, pair.second):
            _refuse(table)
    else:
        pair = _by_cells(table)
    lists = [at for at in pair[:2] if _lists_names(table, at)]
    if len(lists) == 1:
        table.fail(
            f"{table.label(lists[0])} seems to list several names in a cell. Give each pair a "
            "row of its own, or confirm the columns with the option `columns`."
        )
    return pair


def bait_and_prey(table: Table) -> list[tuple[int, int]]:
    """Each choice of a bait's and a prey's column, first those that name both the same way."""
    usable = [at for at in range(len(table.keys)) if _may_name(table, at)]

    def labelled(pattern: str) -> list[int]:
        return [at for at in usable if re.search(pattern, table.keys[at])]

    baits = labelled("bait") or labelled("target")
    preys = labelled("prey") or labelled("^interactor(?!.$)|interacting")
    # Beside `Bait`, a column such as `Gene` or `UniProt` names the prey, or gives its other name.
    named = [at for at in usable if NAMES.fullmatch(table.keys[at]) and labelled("bait")]
    others = [at for at in named if not re.search("complex|cluster|^(id|name)$", table.keys[at])]
    preys += [at for at in others if at not in preys]

    def doubts(pair: tuple[int, int]) -> tuple[object, ...]:
        bait, prey = pair
        return (
            [not NAMES.fullmatch(table.keys[at]) for at in pair],
            kind_of_names(table, bait) != kind_of_names(table, prey),
            _rank(table.keys[bait]),
            set(table.column(bait)).isdisjoint(table.column(prey)),
            not re.search("gene|symbol", table.keys[prey]),
        )

    return sorted(product(baits, [at for at in preys if at not in baits]), key=doubts)


def twins(table: Table) -> list[tuple[int, int]]:
    """Columns labelled as `Gene A` and `Gene B`, or `source` and `target`; symbols first."""
    usable = [key for at, key in enumerate(table.keys) if _may_name(table, at)]
    labels = sorted(filter(NAMES.fullmatch, usable), key=lambda key: (_rank(key), len(key)))
    return [
        (table.keys.index(label), table.keys.index(twin))
        for label, (one, other) in product(labels, TWIN_MARKS)
        for mark in re.finditer(one, label)
        if (twin := label[: mark.start()] + other + label[mark.end() :]) in labels
    ]


def has_baits(table: Table, pair: Pair) -> bool:
    """Whether the labels say that the first column holds baits."""
    offered = bait_and_prey(table)
    return pair[:2] in offered or bool(table.header and "bait" in table.keys[pair.first])


def find_runs(table: Table, pair: Pair) -> list[int]:
    """The columns that tell a bait's purifications apart. `#Rep` only counts them."""
    found = [at for at in map(table.find, RUN_COLUMNS) if at is not None and at not in pair[:2]]
    return [at for at in found if table.column(at) and "#" not in table.label(at)]


def refuse_other_tables(rows: Rows, pair: Pair) -> None:
    """Partners stand in both columns. Fractions, complexes and other identifiers do not."""
    if pair.certain or len(rows) < TELLING_ROWS:
        return
    differ = rows["first"] != rows["second"].cat.set_categories(rows["first"].cat.categories)
    sides = [set(distinct(rows[end][differ])) for end in ENDS]
    fewest = min(map(len, sides))
    if fewest > 1 and len(sides[0] & sides[1]) < MIN_SHARED * fewest:
        rows.fail(
            f"{' and '.join(rows.labels[end] for end in ENDS)} have hardly a name in common, so "
            f"this does not look like pairs of proteins. {HOW_TO_SAY} {pair[0] + 1} {pair[1] + 1}."
        )


def _may_name(table: Table, at: int) -> bool:
    """Whole numbers can be names, as Entrez's are, but not under `Bait 1` in a matrix."""
    cells, key = table.column(at), table.keys[at]
    if key in ("bait", "prey"):
        return True
    if measure(table.label(at)) and not NAMES.fullmatch(key):
        return False
    if not table.is_numeric(at):
        return bool(cells) and not {cell.lower() for cell in cells} <= FLAGS.keys()
    is_whole = all(cell.isdecimal() and cell != "0" for cell in cells if is_number(cell))
    return is_whole and bool(NAMES.fullmatch(key)) and not re.fullmatch("bait.|hits?", key)


def _rank(key: str) -> tuple[bool, ...]:
    """Plain labels come first, then gene symbols, then other identifiers."""
    patterns = ("bait|target|source", ".*(symbol|genename|preferred).*", ".*gene.*")
    return tuple(not re.fullmatch(pattern, key) for pattern in patterns)


def _misfit(table: Table, at: int, identifiers: str) -> tuple[bool, bool]:
    """A column of the kind that was asked for is best, and any other identifier beats a symbol."""
    kind = kind_of_names(table, at)
    return kind != identifiers, (kind == "symbol") != (identifiers == "symbol")


def _lists_names(table: Table, position: int) -> bool:
    plural = re.fullmatch("(?i)(prey|partner|interactor|hit)s", table.label(position))
    return mostly("[,;| ]" if plural else ",", table.column(position))


def _by_cells(table: Table) -> Pair:
    filled = table.filled()
    if len(filled) > 2 and table.header:
        if not table.is_numeric(filled[0]) and all(map(table.is_numeric, filled[1:])):
            _refuse(table)
        filled = [at for at in filled if table.keys[at] not in ("", "index")]
    if len(filled) < 2:
        table.fail(
            "a pair needs two names, but there is one column. Separate the names by tabs, or "
            "give the option `separator`.",
            table.start,
        )
    if "{'weight':" in table.sample[0]:
        table.fail("networkx wrote its weights as dictionaries. Use write_weighted_edgelist.", 1)
    text = [at for at in filled if not table.is_numeric(at)]
    _refuse_saint_input(table, filled, text)
    if table.find(COMPLEX_COLUMN) is not None and len(text) < 3:
        table.fail("this lists complexes, not pairs. Give it as the reference.")
    if len(text) > 2:  # Partners share names, which a column of methods or notes does not.
        shared = [pair for pair in combinations(text, 2) if _share_names(table, *pair)]
        text = list(shared[0]) if len(shared) == 1 else text
    elif len(text) < 2 and (len(filled) == 2 or (len(filled) == 3 and not text)):
        whole = [at for at in filled if at in text or all(map(str.isdecimal, table.column(at)))]
        numbering = [str(number) for number in range(len(table.sample) + 1)]
        may_number_rows = table.column(0) in (numbering[1:], numbering[:-1]) and len(numbering) > 5
        text = (
            [] if may_number_rows and len(whole) == 3 else [at for at in whole if at in filled[:2]]
        )
    if len(text) != 2 or _are_no_partners(table, *text):
        _refuse(table)
    bait = table.find(".*bait.*")
    first, second = text[::-1] if bait == text[1] else text
    return Pair(first, second, certain=bait == first)


def _refuse(table: Table) -> NoReturn:
    table.fail(
        "cannot tell which two columns hold the proteins of a pair. Give the option `columns`, "
        f"choosing from {table.labels()}. Save a matrix as a list of pairs. For a table of raw "
        "quantities, begin with `ppilib design`.",
        table.start,
    )


def _is_lookup(table: Table, first: int, second: int) -> bool:
    """Whether each row gives one protein's other name, as a mapping or a sheet of baits does."""
    names = table.column(first)
    kinds = {kind_of_names(table, at) for at in (first, second)}
    return len(set(names)) == len(names) > 1 and len(kinds) > 1 and "accession" in kinds


def _share_names(table: Table, first: int, second: int) -> bool:
    """Whether a name stands in both columns, other than beside itself."""
    rows = [row for row in table.sample if len(row) > second and row[first] != row[second]]
    return bool({row[first] for row in rows} & {row[second] for row in rows} - {"", "-", "NA"})


def _are_no_partners(table: Table, first: int, second: int) -> bool:
    """Whether a column holds samples or descriptions, or both name the same protein."""
    keys = [table.keys[at] if table.header else "" for at in (first, second)]
    if any(re.fullmatch(NO_PROTEINS, key) or measure(key) for key in keys):
        return True
    if _share_names(table, first, second):
        return False
    columns = table.column(first), table.column(second)
    if sum(mostly(SAMPLE_NAME, cells) for cells in columns) == 1:
        return True
    counts = [len(set(cells)) for cells in columns]
    if min(counts) > 1 and counts[0] * counts[1] == len(table.sample) > 5:
        return True  # Each with each, as proteins with samples are.
    if re.search("partner|interact|neighbo|hit", " ".join(keys)):
        return False
    if "bait" in keys:  # A bait has several preys, and not merely a tag or a role.
        return len(set(columns[keys.index("bait")])) == len(table.sample) > 1
    names_one_protein = any(map(NAMES.fullmatch, keys)) and keys[0] != keys[1]
    return names_one_protein or mostly(" ", columns[0]) != mostly(" ", columns[1])


def _refuse_saint_input(table: Table, filled: list[int], text: list[int]) -> None:
    if table.header:
        return
    columns = [table.column(at) for at in filled]
    firsts = set(zip(columns[0], columns[1], strict=False))
    if text == [0, 1, 2] and len(filled) == 4 and len(firsts) == len(dict(firsts)):
        kind = "interaction"
    elif len(filled) == 3 and set(columns[2]) <= {"T", "C"}:
        kind = "bait"
    elif text in ([0], [0, 2]) and len(filled) < 4 and 2 < len(set(columns[0])) == len(columns[0]):
        kind = "prey"
    else:
        return
    table.fail(
        f"this looks like SAINTexpress's {kind} file, which is unscored input. Score it, by "
        "giving the interaction file with --design and the bait file, or to read_measurements. "
        f"{HOW_TO_SAY}.",
        table.start,
    )
