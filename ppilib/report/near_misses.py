"""For each protein that is in no complex, the complex that it came closest to joining."""

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import incidence
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.result import CocomplexResult
from ppilib.network import Network

# Where a method keeps no near misses, a protein is close with this many partners among the
# members, if they are this share of those that the screen could have paired it with.
MIN_PARTNERS, MIN_SHARE = 2, 0.5


def near_misses(found: Complexes, network: Network) -> list[list]:
    """Rows of protein, complex, partners among its members, and support or None; the closest first.

    Proteins and complexes are positions.
    """
    if not found:
        return []
    positions = [network.index.get_indexer(list(members)) for members in found]
    holds = incidence([members[members >= 0] for members in positions], len(network.proteins))
    links = (holds @ network.weights.sign()).tocoo()
    table = pd.DataFrame({"protein": links.col, "complex": links.row, "partners": links.data})
    if isinstance(found, CocomplexResult):
        near = found.outsiders
        proteins = network.index.get_indexer(near["protein"])
        near = near.assign(protein=proteins, complex=near["complex"] - 1)[proteins >= 0]
        table = near.merge(table, "left").fillna({"partners": 0})
    else:
        # A prey can only be paired with baits.
        is_tagged = network.index.isin(network.baits or network.proteins)
        sizes, tagged = holds.sum(axis=1)[links.row], (holds @ is_tagged)[links.row]
        possible = np.where(is_tagged[links.col], sizes, tagged)
        table = table[links.data >= np.maximum(MIN_PARTNERS, MIN_SHARE * possible)]
        table = table.assign(support=np.nan)
    table = table[~table["protein"].isin(holds.indices)]
    table = table.sort_values(["support", "partners", "complex"], ascending=[False, False, True])
    return [
        [
            row.protein,
            row.complex,
            int(row.partners),
            round(row.support, 2) if row.support >= 0 else None,
        ]
        for row in table.drop_duplicates("protein").itertuples()
    ]
