"""Lists of names as people type them, and as Python and R print them."""

import re

GROUP = "((protein)?complex|cluster|module|community|group|set)(e?s)?"
REMARK = re.compile(r"\s#.*|\s\((?![^()]*,[^()]*\d)[^()]*\)|\(\d+\)(?![^,;|\s])|\s[x×]\d+\b|\.$")
BRACKETS = re.compile(r"^(?:c|frozenset|set)?\(|[\[\]{}\"]|(?<![\w'])'|'(?![\w'])")
MARKS = re.compile(r"[,;|\n\t]|\s(?:and|[&+/])\s|(?<=\w)[+/](?=[A-Z])")
# How a line sets a title apart from its members. The first that fits counts.
TITLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"([^:=\t]+?)(?<!GO)(?<!http)(?<!https) *[:=]([^:=\t]+|\t[^:=]+)",
        r"([^\t]+?) (?:[-–—]|->) ([^\t]+)",
        rf"(\[\d+\]|\d+[.)]|[-*•]|(?:{GROUP})[ _]?\d+) (?P<members>[^\t]+)",
        r"([^\t,;(]+) \(([^()\t]+)\)",
        r"()((?:frozenset\()?[\[{][^:]+)",
    )
]


def split_list(cell: str) -> list[str]:
    """The names in a list, without remarks: `GCN5 (catalytic), ADA2 and SPT7; see below`."""
    pieces = [piece.strip() for piece in MARKS.split(BRACKETS.sub(" ", REMARK.sub(" ", cell)))]
    pieces = [piece if "(" in piece else piece.rstrip(") ") for piece in pieces if piece]
    if len(pieces) == 1:
        return pieces[0].split()
    if any(map(str.isupper, pieces)):
        pieces = [piece for piece in pieces if not (piece.islower() and " " in piece)]
    # Spaces part names too, but not the words of a name such as `Histone H3`.
    is_phrase = re.compile(r"\b[A-Za-z][a-z]{4,}\b").search
    return [name for piece in pieces for name in ([piece] if is_phrase(piece) else piece.split())]


def split_titled(line: str) -> list[str] | None:
    """The title and members of a line such as `SAGA: GCN5, ADA2` or `1. GCN5 ADA2`."""
    line = REMARK.sub("", line).strip()
    for title in TITLES:
        if found := title.fullmatch(line):
            return [found[1].strip("\t,; "), *split_list(found.groups()[-1])]
    return None
