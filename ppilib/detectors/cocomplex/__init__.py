"""cocomplex, the default detector. `model.py` holds its steps in order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib._numerics.sparse import entries
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.candidates import sizes
from ppilib.detectors.cocomplex.evidence import Evidence, gather
from ppilib.detectors.cocomplex.model import UNLIKELY, Model, shipped_model
from ppilib.errors import InputError, check_range
from ppilib.network import Network, as_network
from ppilib.progress import ticking

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.ontology.gene_ontology import GeneOntology

CORE = 0.8  # A core member has at least this share of its complex's highest support.


def cocomplex(
    network: Network | nx.Graph,
    *,
    go: GeneOntology | None = None,
    min_size: int = 3,
    min_confidence: float | None = None,
    model: Model | None = None,
) -> Complexes:
    """Find complexes in purifications or in a network, with one set of defaults for all data.

    1. Each pair with an edge, a shared neighbour or a shared purification gets a probability of
       lying in one complex. GO updates it where both proteins are annotated.
    2. An average-linkage tree and greedy growth propose sets, which may overlap or nest.
    3. Each set is rated by the overlap that it is expected to have with a curated complex.
       The best are taken first, and discount their near copies.
    4. Members are settled one by one, so that a shared subunit can join several complexes.

    The fitted numbers come from yeast and CYC2008, so a score against CYC2008 flatters the
    method; `ppilib.training.cross_fit` gives a fair one. Nothing is random.

    Args:
        network: AP-MS data, or a weighted or unweighted network. Only the order of the weights
            matters, not their scale.
        go: Annotations, of which biological process and molecular function are used. Every
            member still needs an edge to, or a purification with, another member, and an
            unannotated protein is judged on its interactions alone.
        min_size: The smallest complex to report. 2 adds pairs to an otherwise equal result.
        min_confidence: Report the complexes of at least this confidence. By default the cut
            lies between 0.2 and 0.5, where it maximises the expected `matching_f`.
        model: Other fitted numbers, from `ppilib.training.fit`.

    Returns:
        Complexes by falling `confidence`: the probability of matching a curated complex with
        ω ≥ 0.25, or for a pair of being one. Each member has a `support`, its probability of
        belonging if the complex is real, and a `role`, core or attachment.

    Example:
        >>> import networkx as nx
        >>> sorted(map(sorted, cocomplex(nx.barbell_graph(5, 0))))
        [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    """
    check_range("min_size", min_size, 2, whole=True)
    if min_confidence is not None:
        check_range("min_confidence", min_confidence, 0, 1)
    if model is not None and not isinstance(model, Model):
        raise InputError(f"model must come from ppilib.training.fit, and cannot be {model!r}.")
    with ticking("cocomplex", total=2) as bar:
        evidence = _gather(as_network(network), go)
        bar.update()
        table = find(evidence, model or shipped_model(), min_size, min_confidence)
    parameters = {
        "go": go.release if go else None,
        "min_size": min_size,
        "min_confidence": min_confidence,
        "model": "own" if model else "shipped",
    }
    return Complexes(table, "cocomplex", parameters)


def find(
    evidence: Evidence, model: Model, min_size: int = 3, min_confidence: float | None = None
) -> pd.DataFrame:
    """cocomplex's membership table, from evidence that is already gathered."""
    views = model.link(evidence)
    support, gains = model.rank(views)
    confidence = model.confidence(gains)
    count = model.count(gains, evidence.pairs.n_proteins)
    if min_confidence is not None:
        count = int((confidence >= min_confidence).sum())
    support, confidence = support[:count], confidence[:count]
    if min_size == 2:
        twos = model.twos(views, support)
        chance = model.rate(views, twos, "two")
        kept = chance >= (UNLIKELY if min_confidence is None else min_confidence)
        support = sparse.vstack([support, twos[kept]], format="csr")
        confidence = np.r_[confidence, chance[kept]]
    order = np.argsort(-confidence, kind="stable")
    order = order[sizes(support)[order] >= min_size]
    members = support[order].sorted_indices().tocoo()
    table = pd.DataFrame(
        {
            "complex": members.row.astype(int) + 1,
            "protein": evidence.network.index[members.col],
            "support": members.data.round(4),
            "confidence": confidence[order][members.row].round(4),
        }
    )
    is_core = table["support"] >= CORE * table.groupby("complex")["support"].transform("max")
    table.insert(2, "role", np.where(is_core, "core", "attachment"))
    return table.sort_values(["complex", "support"], ascending=[True, False], ignore_index=True)


def pair_evidence(
    network: Network | nx.Graph,
    pairs: Iterable[tuple[str, str]] | None = None,
    *,
    go: GeneOntology | None = None,
) -> pd.DataFrame:
    """What cocomplex knows about the given pairs; by default about all it considers, best first.

    Columns: `probability` of sharing a complex, and the same `without_go`; the edge's `weight`,
    0 if there is none; `common_neighbours`; and the cosine of the two `neighbourhood`s. AP-MS
    data adds how often `a_pulls_b` and `b_pulls_a`, how often both were `preys_together`, and
    their `socio_affinity`. GO adds the scaled Resnik `go_similarity` in biological process,
    missing if either is unannotated. A pair that is not considered has a probability of 0.
    """
    network = as_network(network)
    asked = None if pairs is None else _positions(network, pairs)
    evidence = _gather(network, go, asked)
    views, known, features = shipped_model().link(evidence), evidence.pairs, evidence.features
    if asked is None:
        rows = np.argsort(-views.informed.probability, kind="stable")
        a, b = np.sort([known.first[rows], known.second[rows]], axis=0)
    else:
        a, b = asked
        listed = pd.MultiIndex.from_arrays([known.first, known.second])
        rows = np.maximum(
            *(listed.get_indexer(pd.MultiIndex.from_arrays(x)) for x in (asked, asked[::-1]))
        )
    columns = {
        "protein_a": network.index[a],
        "protein_b": network.index[b],
        "probability": views.informed.probability[rows],
        "without_go": views.plain.probability[rows],
        "weight": entries(network.weights, a, b),
        "common_neighbours": np.expm1(features["common"][rows]).round().astype(int),
        "neighbourhood": features["neighbourhood"][rows],
    }
    if (screen := evidence.screen) is not None:
        columns |= {
            "a_pulls_b": entries(screen.retrieved, a, b).astype(int),
            "b_pulls_a": entries(screen.retrieved, b, a).astype(int),
            "preys_together": np.expm1(features["preys_together"][rows]).round().astype(int),
            "socio_affinity": (features["spoke_affinity"] + features["matrix_affinity"])[rows],
        }
    if go is not None:
        similarity = np.where(evidence.both_annotated, evidence.go_features["BP_resnik"], np.nan)
        columns["go_similarity"] = similarity[rows]
    return pd.DataFrame(columns)


def _gather(network: Network, go: GeneOntology | None, asked: np.ndarray | None = None) -> Evidence:
    if go is not None:
        go.require_match(network.proteins, "BP")
    return gather(network, go, asked)


def _positions(network: Network, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
    names: list[str] = []
    for pair in pairs:
        if isinstance(pair, str) or len(set(pair)) != 2 or len(pair) != 2:
            raise InputError(f"{pair!r} is no pair of two proteins. Give pairs as [('A', 'B')].")
        names.extend(pair)
    positions = network.index.get_indexer(names)
    if (positions < 0).any():
        raise InputError(f"The network has no protein {names[positions.argmin()]!r}.")
    return positions.reshape(-1, 2).T
