"""What a bait's label means: a negative control, or a protein behind its tag and cell line."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from ppilib.io.tables.cells import matching

_CONTROL = (
    "e?[gy]fp|rfp|mcherry|vector|ev|controls?|ctrl|igg|mock|beads?|untagged|no.?tag|parental|lacz"
    "|luciferase|bira|turboid"
)
# `GFP_2` and `empty vector` are controls; `GFP-RAB5` is not.
CONTROL = (
    rf"(?:empty|neg|negative|flag|nls|[^\w\n]|_)*(?:{_CONTROL})"
    rf"(?:{_CONTROL}|only|nls|rep|hela|(?:hek)?293t?|[^\w\n]|[_\d])*"
)
# Words beside a protein's name that leave it the same protein: tags, cell lines and replicates.
TAG = re.compile(
    r"(?i)(\dx)?(flag|ha|myc|v5|his|strep|tap)|[em]?[gyr]fp|mcherry|halo|bira\*?|bioid2?|apex2?"
    r"|(mini)?turbo(id)?|[nc](t|term)?|wt|hela|(hek)?293t?|hct116|u2os|k562|ip\d*|r(ep)?\d+"
)


def usual_controls(baits: Iterable[str], preys: Collection[str]) -> list[str]:
    """The baits that are named like controls. CTRL is also a gene, if it is among the preys."""
    found = matching(CONTROL, baits, re.IGNORECASE)
    return sorted(bait for bait in found if bait != "CTRL" or bait not in preys)


def resolve_labels(
    labels: Iterable[str],
    proteins: Mapping[str, str],
    recovered: Callable[[str, str], bool] | None = None,
) -> dict[str, str]:
    """The protein that each label stands for, where that can be told.

    A label is a protein's name in any letter case, or holds exactly one beside known tags and
    cell lines, as `Strn_HeLa` does. Beside other words, as in `MAFG_treated`, a name counts only
    if that protein came down under every label that holds it.

    Args:
        labels: The baits as the file names them.
        proteins: For each name that a protein goes by, the one to use.
        recovered: Whether a label's purifications hold a protein.
    """
    caseless = {name.upper(): proteins[name] for name in sorted(proteins, reverse=True)}

    def find(name: str) -> str | None:
        return proteins.get(name) or caseless.get(name.upper())

    resolved, unproven = {}, dict[str, list[str]]()
    for label in labels:
        words = [word for word in re.split(r"[_\s()]+", label) if word]
        bare = [_without_tags(word) for word in words if not TAG.fullmatch(word)]
        named = {protein for word in bare if not word.isdecimal() and (protein := find(word))}
        if protein := find(label) or (find(bare[0]) if len(bare) == 1 else None):
            resolved[label] = protein
        elif len(named) == 1:
            unproven.setdefault(named.pop(), []).append(label)
    for protein, own in unproven.items():
        if recovered and all(recovered(label, protein) for label in own):
            resolved |= dict.fromkeys(own, protein)
    return resolved


def _without_tags(word: str) -> str:
    """A hyphen or a dot belongs to the name, as in HLA-A, unless it sets a longer tag apart."""
    parts = re.split("([-.])", word)
    while len(parts) > 1 and len(parts[0]) > 1 and TAG.fullmatch(parts[0]):
        del parts[:2]
    while len(parts) > 1 and len(parts[-1]) > 1 and TAG.fullmatch(parts[-1]):
        del parts[-2:]
    return "".join(parts)
