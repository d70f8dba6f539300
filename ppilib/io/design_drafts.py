"""A first draft of a design, from the names of the samples."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppilib.io.baits import TAG
from ppilib.io.designs import bait_proteins, is_control_name
from ppilib.io.measured_proteins import name_proteins
from ppilib.io.quantities import open_quantities, read_quantities, settle_scale
from ppilib.messages import counted, first_few

UNSURE = "?"
REPLICATE = r"(?i)((bio|tech)?rep(licate)?|br|tr|r|ip|run)?\d*"
BATCH = r"(?i)(batch|plate)\d+"
MIN_PREFIX = 3  # A shorter name would start many labels by chance.


def draft_design(
    table: Any,
    *,
    quantity: str | None = None,
    scale: str | None = None,
    preys: Any = None,
    identifiers: str = "symbol",
    groups: str = "first",
    mapping: Any = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Guess a design from the names of a table's samples, for you to check and correct.

    The part of a name that names a protein becomes the bait, and a word such as `ctrl` or `IgG`
    makes a control. Numbers of runs and replicates go, and what is left is the condition. Where
    a name shows neither a protein nor a control, `control` is `?`, which `read_measurements`
    refuses until you have decided.

    Args:
        table: Whatever `read_measurements` reads. The other options are the same as there.
        quantity: Which of a program's quantities to take.
        scale: What the values are, if that is not recognised.
        preys: SAINT's prey file.
        identifiers: Name the proteins by `symbol` or by `accession`.
        groups: What becomes of a protein group.
        mapping: Translates the names.
        separator: What stands between the columns.
        sheet: The sheet of a workbook.
        encoding: The file's encoding.

    Returns:
        A row per sample: `sample`, `bait`, `control`, `condition` and `batch`. `attrs["account"]`
        says what was guessed.

    Example:
        >>> table = pd.DataFrame({"gene": ["YY1"], "YY1_1": [90], "YY1_2": [80], "IgG_1": [0]})
        >>> draft_design(table)[["sample", "bait", "control"]].values.tolist()
        [['YY1_1', 'YY1', 'no'], ['YY1_2', 'YY1', 'no'], ['IgG_1', 'IgG', 'yes']]
    """
    opened = open_quantities(table, separator=separator, sheet=sheet, encoding=encoding)
    read, _ = settle_scale(read_quantities(opened, quantity, preys), scale)
    proteins = name_proteins(read, identifiers, groups, mapping)
    labels = [read.baits.get(sample, sample) for sample in read.samples]
    names = {
        name.upper(): protein
        for name, protein in proteins.aliases.items()
        if not name.isdecimal() and not is_control_name(name)
    }
    words = [[label] for label in labels] if read.baits else _words(labels, names)
    named = bait_proteins({word for parts in words for word in parts}, names, lambda *_: True)
    runs = pd.DataFrame(proteins.values, proteins.details.index, copy=False)
    rows = [
        _read_words(parts or [label], named, names, runs[column])
        for column, (label, parts) in enumerate(zip(labels, words, strict=True))
    ]
    draft = pd.DataFrame(rows, columns=["bait", "control", "condition", "protein"])
    draft.insert(0, "sample", read.samples)
    draft["batch"] = [(re.search(BATCH, label) or [""])[0] for label in labels]

    if set(draft["control"]) == {"yes", UNSURE} and not named:  # As with baits of a virus.
        draft["control"] = draft["control"].replace(UNSURE, "no")
    # A construct keeps its label only if the same protein has another, and a word is a condition
    # only if some bait has two.
    tests = draft[draft["protein"] != ""]
    alone = tests.groupby("protein")["bait"].transform(lambda labels: labels.str.upper().nunique())
    draft.loc[alone.index[alone == 1], "bait"] = draft["protein"]
    tests = draft[draft["control"] != "yes"]
    if not (tests.groupby("bait")["condition"].nunique() > 1).any():
        draft["condition"] = ""
    draft["condition"] = draft["condition"].where(draft["condition"].isin(tests["condition"]), "")
    draft = draft.drop(columns="protein")
    draft.attrs["account"] = (*proteins.account, *_account(draft))
    return draft


def _words(labels: list[str], names: Mapping[str, str]) -> list[list[str]]:
    """Each label's words, without those that number a run, a replicate or a batch."""

    def is_name(word: str) -> bool:
        return word.upper() in names

    def stem(word: str) -> str:
        for ending in (r"-(rep|r)?\d+$", r"(rep)?\d+$"):  # As in YY1-2 and ctrl2.
            short = re.sub(ending, "", word, flags=re.IGNORECASE)
            is_known = is_name(short) or is_control_name(short) or ending[0] == "-"
            if is_known and not is_name(word):
                word = short
        return word

    split = [[stem(word) for word in re.split(r"[_\s]+", label)] for label in labels]
    uses = Counter(word for words in split for word in set(words))
    # A run's own code, such as MA6977, differs from that of every other run in its digits only.
    codes = Counter(re.sub(r"\d+", "0", word) for word, count in uses.items() if count == 1)

    def says_nothing(word: str) -> bool:
        is_code = re.search(r"\d", word) and codes[re.sub(r"\d+", "0", word)] == len(labels)
        is_number = re.fullmatch(f"{REPLICATE}|{BATCH[4:]}", word)
        return bool(is_number or is_code or uses[word] == len(labels))

    return [[word for word in words if is_name(word) or not says_nothing(word)] for words in split]


def _read_words(
    words: list[str], named: Mapping[str, str], names: Mapping[str, str], amounts: pd.Series
) -> tuple[str, str, str, str]:
    """One sample's bait, whether it is a control, its condition and the bait's protein."""

    def others(*used: str) -> str:
        return "_".join(word for word in words if word not in used)

    controls = list(filter(is_control_name, words))
    proteins = {word: named[word] for word in words if word in named}
    if not proteins and not controls:  # A name may run into its tag, as in Chd4BF.
        for word in words:
            starts = (word[:end].upper() for end in range(MIN_PREFIX, len(word)))
            for start in starts:
                if start in names and amounts[names[start]]:
                    proteins[word] = names[start]
    if proteins:
        word = max(proteins, key=lambda word: amounts[proteins[word]])
        # GFP_YY1 is a tagged bait, but YY1_IgG may well be a control.
        is_sure = all(map(TAG.fullmatch, controls))
        bait = word if is_sure else "_".join([word, *controls])
        return bait, "no" if is_sure else UNSURE, others(word, *controls), proteins[word] * is_sure
    if controls:
        return "_".join(controls), "yes", others(*controls), ""
    return words[0], UNSURE, others(words[0]), ""


def _account(draft: pd.DataFrame) -> list[str]:
    def baits(answer: str) -> list[str]:
        return draft["bait"][draft["control"] == answer].unique().tolist()

    sentences = [f"Guessed the design of {counted(len(draft), 'sample')} from their names."]
    if baits("no"):
        sentences.append(f"Baits: {first_few(baits('no'), 12)}.")
    sentences.append(f"Controls: {first_few(baits('yes'), 12) or 'none recognised'}.")
    if conditions := [name for name in draft["condition"].unique() if name]:
        sentences.append(f"Conditions: {first_few(conditions, 12)}.")
    if baits(UNSURE):
        sentences.append(
            f"Cannot tell whether these are controls: {first_few(baits(UNSURE), 12)}. "
            f"Replace each {UNSURE} by yes or no."
        )
    return sentences
