"""For each protein that is in no complex, the complex that it came closest to joining."""

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import incidence
from ppilib.complexes import Complexes
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology

# Where the method keeps no near misses, it takes this many partners and this share of the members.
MIN_PARTNERS, MIN_SHARE = 2, 0.5


def near_misses(found: Complexes, network: Network, go: GeneOntology | None) -> list[list]:
    """Rows of protein, complex, partners among its members, and support or None; the closest first.

    Proteins and complexes are positions.
    """
    if not found:
        return []
    positions = [network.index.get_indexer(list(members)) for members in found]
    holds = incidence([members[members >= 0] for members in positions], len(network.proteins))
    links = (holds @ network.weights.sign()).tocoo()
    table = pd.DataFrame(
        {"protein": links.col, "complex": links.row, "partners": links.data.astype(int)}
    )
    table["closeness"] = table["partners"] / np.diff(holds.indptr)[links.row]
    table = table[(table["partners"] >= MIN_PARTNERS) & (table["closeness"] >= MIN_SHARE)]
    table = table.assign(support=None)
    table = table[~table["protein"].isin(holds.indices)]
    table = table.sort_values(["closeness", "complex", "protein"], ascending=[False, True, True])
    best = table.drop_duplicates("protein")
    return best[["protein", "complex", "partners", "support"]].astype(object).to_numpy().tolist()
