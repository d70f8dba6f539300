"""For each protein that is in no complex, the complex that it came closest to joining."""

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import incidence
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.result import CocomplexResult
from ppilib.network import Network

# Besides cocomplex's own near misses, a protein is close with this many partners among the
# members, if they are this share of those that the screen could have paired it with.
MIN_PARTNERS, MIN_SHARE = 2, 0.5
PAIR = ["protein", "complex"]


def near_misses(found: Complexes, network: Network) -> list[list]:
    """Rows of protein, complex, partners among its members, and support or None; the closest first.

    Proteins and complexes are positions.
    """
    if not found:
        return []
    positions = [network.index.get_indexer(list(members)) for members in found]
    holds = incidence([members[members >= 0] for members in positions], len(network.proteins))
    links = (holds @ network.weights.sign()).tocoo()
    # A prey can only be paired with baits.
    is_tagged = network.index.isin(network.baits or network.proteins)
    possible = np.where(
        is_tagged[links.col], holds.sum(axis=1)[links.row], (holds @ is_tagged)[links.row]
    )
    table = pd.DataFrame({"protein": links.col, "complex": links.row, "partners": links.data})
    table = table.assign(share=links.data / possible).merge(_supports(found, network), "outer")
    is_linked = (table["partners"] >= MIN_PARTNERS) & (table["share"] >= MIN_SHARE)
    table = table[(is_linked | table["support"].notna()) & ~table["protein"].isin(holds.indices)]
    table = table.sort_values(["support", "partners", "share"], ascending=False, kind="stable")
    best = table.drop_duplicates("protein").fillna({"partners": 0}).astype({"partners": int})
    return [
        [protein, position, partners, None if pd.isna(support) else round(support, 2)]
        for protein, position, partners, support in best[[*PAIR, "partners", "support"]].itertuples(
            index=False
        )
    ]


def _supports(found: Complexes, network: Network) -> pd.DataFrame:
    """The supports that cocomplex gave to outsiders. Other methods keep none."""
    if not isinstance(found, CocomplexResult):
        return pd.DataFrame(columns=PAIR, dtype=int).assign(support=np.nan)
    near = found.outsiders
    near = near.assign(
        protein=network.index.get_indexer(near["protein"]), complex=near["complex"] - 1
    )
    return near[near["protein"] >= 0]
