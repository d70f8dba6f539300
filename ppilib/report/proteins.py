"""The names by which a page shows its proteins, and by which its search finds them."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from ppilib.ontology.gene_ontology import GeneOntology


def index_of(*groups: Iterable[str]) -> pd.Index:
    """Each name once, in the order given. In a page's data, a protein is its position here."""
    names = dict.fromkeys(name for group in groups for name in group)
    return pd.Index(list(names), dtype=object, tupleize_cols=False)


def name_entries(names: pd.Index, go: GeneOntology | None) -> dict[str, list[str]]:
    """What `scripts/parts/proteins.js` unpacks. A symbol that equals the name is left empty."""
    own = [str(name) for name in names]
    listed = go.aliases(names) if go else [[] for _ in own]
    symbols = [known[0] if known else name for name, known in zip(own, listed, strict=True)]
    uses, official = Counter(symbols), set(go.annotations.symbols if go else ())
    shown, aliases = [], []
    for name, symbol, known in zip(own, symbols, listed, strict=True):
        other = "" if symbol == name else symbol
        # Two proteins are never shown under one symbol.
        shown.append(other if uses[symbol] == 1 else "")
        # A synonym that is another gene's symbol must not find this gene.
        synonyms = [alias for alias in known if alias not in official and alias != name]
        aliases.append("|".join([other, *synonyms]))
    return {"names": own, "shown": shown, "aliases": aliases}
