"""Why a protein is, or is not, in the complexes near it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import sizes
from ppilib.complexes import COMPLEX_COLUMNS, Complexes, Sets, as_complexes
from ppilib.detectors.cocomplex.evidence import gather
from ppilib.detectors.cocomplex.model import MEMBER, shipped_model
from ppilib.detectors.cocomplex.result import CocomplexResult, as_matrix, outsiders
from ppilib.detectors.cocomplex.strength import strong_network
from ppilib.messages import counted, first_few
from ppilib.network import Network, as_network
from ppilib.ontology.resolver import Resolver

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.ontology.gene_ontology import GeneOntology

SHOWN = 8  # Names in one line of the text. The tables hold all.


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What `explain` gives. It prints as text.

    Attributes:
        protein: Its name in the network.
        complexes: A row per complex that holds it or nearly does: `complex`, `member`, `support`,
            `size` and, where the result has them, `name`, `confidence` and `fdr`.
        evidence: A row per complex and `partner`: whether it `speaks` "for" or "against", the
            `reason`, and the `weight` of their pair, 0 if there is none.
        notes: Sentences on the protein as a whole.
    """

    protein: str
    complexes: pd.DataFrame
    evidence: pd.DataFrame
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        lines = list(self.notes)
        for row in self.complexes.to_dict("records"):
            support = "" if pd.isna(row["support"]) else f", with a support of {row['support']:.2f}"
            lines.append(
                f"{self.protein} is {'in' if row['member'] else 'near, but not in,'} complex "
                f"{row['complex']} ({counted(row['size'], 'member')}){support}."
            )
            own = self.evidence[self.evidence["complex"] == row["complex"]]
            for (side, reason), names in own.groupby(["speaks", "reason"], sort=False)["partner"]:
                lines.append(f"  {str(side).capitalize()}, {reason}: {first_few(names, SHOWN)}")
        return "\n".join(lines)


def explain(
    found: Sets, protein: str, network: Network | nx.Graph, *, go: GeneOntology | None = None
) -> Explanation:
    """Say why a protein is, or is not, in the complexes that are nearest to it.

    Args:
        found: The complexes, from any detector or from a file.
        protein: Its name, in any letter case. With `go`, an id or a synonym will do.
        network: The data in which the complexes were found.
        go: Annotations. A result of `cocomplex` brings its own supports, so they only serve to
            find the name. For other complexes they also count in the supports of outsiders.

    Returns:
        An Explanation: the complexes that hold the protein or nearly do, its support in each,
        and the baits and partners that speak for and against it.

    Example:
        >>> network = ppilib.datasets.toy().network
        >>> print(ppilib.explain(ppilib.cocomplex(network), "m", network))  # doctest: +ELLIPSIS
        M is in complex ... (4 members), with a support of 0.9...
          For, pulls it down: J, K, L
          Against, pulls it down, and is no member: H
    """
    found, network = as_complexes(found), as_network(network)
    name = Resolver([*network.proteins, *network.left_out], go).find(protein)
    table = found.to_frame().reindex(columns=["complex", "protein", "support"])
    both = pd.concat([table.assign(member=True), near_members(found, network, go=go)])
    own = both[both["protein"] == name].assign(member=lambda rows: rows["member"].notna())
    own = own.sort_values(["member", "support"], ascending=False, kind="stable")
    about = found.summary().filter(["size", *COMPLEX_COLUMNS])
    complexes = own[["complex", "member", "support"]].join(about, on="complex")
    if name not in network.index:
        rows, notes = [], [f"{name} is not in the network: {network.left_out[name]}."]
    else:
        partners = _Partners.of(name, network)
        rows = [
            (number, *row, partners.weights.get(row[0], 0.0))
            for number in complexes["complex"]
            for row in partners.judge(found.members(number) - {name})
        ]
        notes = partners.notes(complexes)
    evidence = pd.DataFrame(rows, columns=["complex", "partner", "speaks", "reason", "weight"])
    return Explanation(name, complexes.reset_index(drop=True), evidence, tuple(notes))


def near_members(
    found: Complexes, network: Network, *, go: GeneOntology | None = None
) -> pd.DataFrame:
    """For all proteins at once: who came close to which complex, and with what support.

    A result of `cocomplex` remembers that. For any other, cocomplex's model is asked.
    """
    if isinstance(found, CocomplexResult):
        return found.outsiders.copy()
    evidence, model = gather(network, go), shipped_model()
    sets = as_matrix(found, network)
    judged = np.flatnonzero(sizes(sets) >= 2)
    sets = sets[judged]
    table = outsiders(
        model.support(model.link(evidence), sets) if len(judged) else sets, sets, evidence
    )
    return table.assign(complex=judged[table["complex"] - 1] + 1)


@dataclass(frozen=True)
class _Partners:
    """One protein's partners, as they were given and as cocomplex counts them."""

    name: str
    weights: dict[str, float]
    strong: set[str]
    baits: set[str]  # All those of the screen.
    pulled_by: set[str]
    preys: set[str]
    below_cut: set[str]  # Baits with which it was seen, though not as a hit.

    @classmethod
    def of(cls, name: str, network: Network) -> _Partners:
        def others(table: pd.DataFrame | None, own: str, other: str) -> set[str]:
            return set() if table is None else set(table[other][table[own] == name]) - {name}

        at, strong = network.index.get_loc(name), strong_network(network)
        row = network.weights[[at]]
        pulled_by = others(strong.purifications, "prey", "bait")
        seen = others(network.observations, "prey", "bait")
        return cls(
            name,
            dict(zip(network.index[row.indices], row.data.tolist(), strict=True)),
            set(network.index[strong.weights[[at]].indices]),
            set(network.baits),
            pulled_by,
            others(strong.purifications, "bait", "prey"),
            (seen | others(network.purifications, "prey", "bait")) - pulled_by,
        )

    def judge(self, members: frozenset[str]) -> Iterator[tuple[str, str, str]]:
        """(partner, side, reason) for the other members, and for its strong partners elsewhere."""
        strong, outside = self.strong & members, self.strong - members
        absent = members - self.strong
        if self.baits:
            missed = absent & self.baits
            groups = {
                ("for", "pulls it down and is pulled down by it"): strong
                & self.pulled_by
                & self.preys,
                ("for", "pulls it down"): strong & self.pulled_by - self.preys,
                ("for", "is pulled down by it"): strong - self.pulled_by,
                ("against", "pulls it down only weakly"): missed & self.below_cut,
                ("against", "is a bait and does not pull it down"): missed - self.below_cut,
                ("against", "is not pulled down by it"): absent - missed
                if self.name in self.baits
                else set(),
                ("against", "pulls it down, and is no member"): outside & self.pulled_by,
                ("against", "is pulled down by it, and is no member"): outside - self.pulled_by,
            }
        else:
            groups = {
                ("for", "interacts with it"): strong,
                ("against", "interacts only weakly"): absent & self.weights.keys(),
                ("against", "does not interact with it"): absent - self.weights.keys(),
                ("against", "interacts with it, and is no member"): outside,
            }
        for (side, reason), names in groups.items():
            yield from ((partner, side, reason) for partner in sorted(names, key=str))

    def notes(self, complexes: pd.DataFrame) -> list[str]:
        """What holds for the protein whatever the complex."""
        name, notes = self.name, []
        if not self.weights:
            notes.append(f"{name} has no partner in the network.")
        elif not self.strong:
            notes.append(f"Every pair of {name} is weak beside its partner's best, so none counts.")
        elif complexes.empty:
            partners = first_few(sorted(self.strong, key=str), SHOWN)
            notes.append(f"{name} is in no complex, and near none. Its partners are {partners}.")
        if len(self.pulled_by) > len(self.baits) / 2 > 1:
            notes.append(
                f"{len(self.pulled_by)} of {len(self.baits)} baits pull {name} down, as they would "
                "a contaminant or a shared subunit."
            )
        if (complexes["support"][~complexes["member"]] < MEMBER).any():
            notes.append(f"cocomplex admits a member from a support of {MEMBER}.")
        return notes
