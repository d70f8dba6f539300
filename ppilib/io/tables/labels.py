"""What the labels of a header say. All patterns here are matched against a label's `key`."""

import re
from functools import lru_cache

_WORD = (
    "(?:bait|prey|target|source|node|vertex|protein|prot|gene|interactor|partner|hit|symbol|name"
    "|id|identifier|orf|uniprot(?:kb)?|accession|ac|entrez|official|systematic|preferred"
    "|recommended|string|acc|complex|complexe|cluster|module|member|subunit)s?"
)
# A label of a column of names, such as `Bait`, `Gene A` or `complex_id`.
NAMES = re.compile(f"from|to|(?:{_WORD})+[ab12xy]?(?:{_WORD})*")

# What a column of numbers measures. The first kind that matches counts.
MEASURES = {
    "other": (
        ".*(mol(ecular)?weight|kda|mass$|length|pubmed|pmid|taxid|taxon|betweenness|year).*"
        "|mw|index|suid|(protein|peptide|psm|pg|global)(fdr|qvalue)"
    ),
    "strength of a test": "(neg|minus)?log(10|2)?(.*pval.*|p|q|fdr|adjp|padj|qval.*)|.*neglog.*",
    "fdr": ".*(fdr|qval|p(val(ue)?)?adj|(adj|adjusted|corrected)p|falsediscovery).*|q",
    "p value": ".*(pval|evalue).*|p",
    "error": ".*(err(or)?prob|prob.*(err|false|wrong|random)|false.*prob|errorrate).*|pep|error",
    "distance": (
        ".*(dist$|distance|dissimilar|diverg|rank|cost|rmsd|ic50|kcal|lowerisbetter).*"
        "|pae.*|kd.*|.*affinity(kd.*|[nuµ]m)"
    ),
    "fold change": (
        ".*(fold|log(2|10)?fc|ratio(?!n)|enrichment(?!score)|diff(erence|$)|log2.*(control|ctrl)).*"
        "|l?2?fc[ab]?|effect(size)?|estimate"
    ),
    "signed strength": (
        ".*(correlat|pearson|spearman|zscore|scorez|logodds|socioaffinity).*|corr?|r|rho|pcc|z"
    ),
    "quantity": "(?!.*similar).*(count|spec(?!i)|psm|peptide|intensit|abundance|lfq|ibaq).*|freq",
    "strength": (
        ".*(weight|score|confidence|probabilit|strength|similarit|affinit|jaccard).*"
        "|w|sp|prob|conf|pint|avgp|dice"
    ),
}
# The cells of a column of yes and no, in lower case.
FLAGS = dict.fromkeys(("true", "yes", "y", "+", "1", "*", "**", "***"), True)
FLAGS |= dict.fromkeys(("false", "no", "n", "-", "0", "ns"), False)


def key(label: object) -> str:
    """A label without case, spaces or punctuation: `Prey.Gene` gives `preygene`."""
    return "".join(filter(str.isalnum, str(label).lower()))


@lru_cache(maxsize=2**14)
def measure(label: str) -> str | None:
    """The kind of number that a label names, if we know it. A unit in brackets is left aside."""
    readings = (key(re.sub(r"[(\[].*", "", label)), key(label))
    kinds = (
        k for k, pattern in MEASURES.items() if any(re.fullmatch(pattern, r) for r in readings)
    )
    return next(kinds, None)
