"""Step 5: who might belong to a set, and what speaks for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, sizes
from ppilib.detectors.cocomplex.evidence import Evidence
from ppilib.detectors.cocomplex.links import NEGLIGIBLE, Links
from ppilib.detectors.cocomplex.pairs import Features

NEARBY = 0.03  # An outsider is considered from this mean probability on.
UNLIKE = 0.02  # A likeness of annotations that is as good as none.


@dataclass(frozen=True)
class Contenders:
    """The members of some sets and the outsiders that might be, as (row of `sets`, protein)."""

    sets: sparse.csr_array
    rows: np.ndarray
    proteins: np.ndarray

    @classmethod
    def near(cls, links: Links, sets: sparse.csr_array) -> "Contenders":
        """Also the preys of most of a set's baits: a shared subunit is likely with no one."""
        evidence = links.evidence
        close = (sets @ links.matrix).multiply(1 / sizes(sets)[:, None]) > NEARBY
        most_baits = np.maximum(sets @ evidence.is_bait // 2 + 1, 2)
        pulled = (sets @ evidence.pulls).multiply(1 / (most_baits[:, None] - 0.5)) > 1
        return cls(sets, *sparse.csr_array(close + pulled + sets).sorted_indices().nonzero())

    def describe(self, links: Links) -> Features:
        """How each protein is linked to its set's other members, and how to the rest."""
        evidence, others = links.evidence, self._others
        size, degree = sizes(self.sets)[self.rows], sizes(evidence.rank)[self.proteins]
        link, edges = self._sum(links.matrix) / others, self._sum(evidence.edges)
        best = links.matrix.max(axis=1).toarray()[self.proteins] + NEGLIGIBLE
        features = {
            "link": link,
            "log_link": np.log(link + NEGLIGIBLE),
            "link_to_typical": np.log((link + NEGLIGIBLE) / (self._typical(link) + NEGLIGIBLE)),
            "link_to_best": link / best,
            "best_link": best,
            "loyalty": link * others / (links.matrix.sum(axis=1)[self.proteins] + NEGLIGIBLE),
            "edge": edges / others,
            "edge_to_typical": edges / others - self._typical(edges / others),
            "edges_inside": edges / degree.clip(1),
            "weight": (self._sum(evidence.rank) - edges / 2) / (edges + 1),
            "size": np.log(size),
            "degree": np.log1p(degree),
        }
        if evidence.screen is not None:
            features |= self._pull_downs(evidence, others, features["weight"])
        return features

    def describe_go(self, plain: Links, informed: Links) -> Features:
        """What GO changes in each protein's links, and how alike its terms are to the set's."""
        before, after = (self._sum(links.matrix) / self._others for links in (plain, informed))
        lift = np.log((after + NEGLIGIBLE) / (before + NEGLIGIBLE))
        features = {
            "lift": lift,
            "lift_to_typical": lift - self._typical(lift),
            "rise": after - before,
        }
        for name, aspect in informed.evidence.aspects.items():
            alike = aspect.likeness(self.sets, self.rows, self.proteins)
            typical = self._typical(alike)
            features |= {
                f"{name}_alike": np.sqrt(alike) - np.sqrt(typical),
                f"{name}_terms": np.log1p(sizes(aspect.specific))[self.proteins],
                f"{name}_to_typical": (alike + UNLIKE) / (alike + typical + 2 * UNLIKE),
                f"{name}_known": 1.0 * aspect.annotated[self.proteins],
            }
        return features

    def _pull_downs(self, evidence: Evidence, others: np.ndarray, weight: np.ndarray) -> Features:
        is_bait = evidence.is_bait[self.proteins]
        baits = (self.sets @ evidence.is_bait)[self.rows] - is_bait * self._inside
        pulled, returned = self._sum(evidence.pulls), self._sum(evidence.pulls.T)
        everywhere, all_baits = evidence.pulls.sum(axis=0)[self.proteins], evidence.is_bait.sum()
        elsewhere = (everywhere - pulled) / (all_baits - is_bait - baits + 1)
        share = (pulled + 1 / 2) / (baits + 1)
        return {
            "ap_ms": np.ones(len(pulled)),
            "is_bait": is_bait,
            "pulled": np.log1p(pulled),
            "missed": np.log1p(baits - pulled),
            "pulled_share": share,
            "pulled_elsewhere": elsewhere,
            "specificity": np.sqrt(pulled) * (share - elsewhere).clip(0),
            "pulls_back": returned / others,
            # A prey of many baits is a contaminant or a shared subunit. These tell which.
            "frequent_and_returns": elsewhere * share * (returned >= 2),
            "frequent_and_scored": elsewhere
            * share
            * evidence.network.is_weighted
            * (weight + 1 / 2),
        }

    @cached_property
    def _others(self) -> np.ndarray:
        return sizes(self.sets)[self.rows] - self._inside

    @cached_property
    def _inside(self) -> np.ndarray:
        return entries(self.sets, self.rows, self.proteins)

    def _sum(self, matrix: sparse.sparray) -> np.ndarray:
        """The sum over the set's members of their entries in the protein's column."""
        return entries(self.sets @ matrix, self.rows, self.proteins)

    def _typical(self, values: np.ndarray) -> np.ndarray:
        """The mean of the values of the set's members."""
        size = sizes(self.sets)
        return (np.bincount(self.rows, values * self._inside, len(size)) / size)[self.rows]
