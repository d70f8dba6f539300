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
    rf"(?:{_CONTROL}|only|nls|flag|rep|hela|(?:hek)?293t?|[^\w\n]|[_\d])*"
)
# Words beside a protein's name that leave it the same protein: tags, cell lines and replicates.
TAG = re.compile(
    r"(?i)[nc]?(\d+x?)?(flag|ha|myc|v5|his|strep|tap)\d*|[em]?[gyr]fp|mcherry|halo|gst|mbp|sbp"
    r"|bira\*?|bioid2?|apex2?|(mini)?turbo(id)?|[nc]t(erm)?|wt|hela|(hek)?293t?|hct116|u2os|k562"
    r"|ip\d*|r(ep)?\d+"
)
# What parts the words of a label. A hyphen belongs to names such as HLA-A, NKX2-1 and SARS-CoV-2.
BETWEEN_WORDS = re.compile(r"[_\s()/+:]+|[-.](?![A-Z]\b|\d+[A-Z]?\b|CoV)")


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
        gene = re.sub(r"^([A-Z][a-z]{2}\d+)p$", r"\1", name)  # Ada2p is the protein of ADA2.
        return proteins.get(name) or caseless.get(name.upper()) or caseless.get(gene.upper())

    resolved, unproven = {}, dict[str, list[str]]()
    for label in labels:
        words = [word for word in BETWEEN_WORDS.split(label) if word]
        others = [word for word in words if not TAG.fullmatch(word)]
        # Where every word is a tag, one may still be the protein, as in MYC_HeLa.
        named = {
            found for word in others or words if not word.isdecimal() and (found := find(word))
        }
        if protein := find(label):
            resolved[label] = protein
        elif len(named) == 1 and len(others) < 2:
            resolved[label] = named.pop()
        elif len(named) == 1:
            unproven.setdefault(named.pop(), []).append(label)
    for protein, own in unproven.items():
        if recovered and all(recovered(label, protein) for label in own):
            resolved |= dict.fromkeys(own, protein)
    return resolved
