"""cocomplex, the default detector. `model.py` holds its steps in order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ppilib._numerics.sparse import entries
from ppilib.complexes import Complexes
from ppilib.detectors.cocomplex.decoys import MAX_FDR
from ppilib.detectors.cocomplex.evidence import gather
from ppilib.detectors.cocomplex.model import Model, shipped_model
from ppilib.detectors.cocomplex.result import find
from ppilib.detectors.recording import recorded
from ppilib.errors import InputError, check_range
from ppilib.network import Network, as_network
from ppilib.ontology.resolver import Resolver
from ppilib.progress import ticking

if TYPE_CHECKING:
    import networkx as nx

    from ppilib.ontology.gene_ontology import GeneOntology


@recorded
def cocomplex(
    network: Network | nx.Graph,
    *,
    go: GeneOntology | None = None,
    min_size: int = 3,
    min_confidence: float | None = None,
    max_fdr: float = MAX_FDR,
    model: Model | None = None,
) -> Complexes:
    """Find complexes in purifications or in a network, with one set of defaults for all data.

    1. Pairs that are weak beside their proteins' best are set aside.
    2. Each pair with an edge, a shared neighbour or a shared purification gets a probability of
       lying in one complex. The amounts of a scored pull-down update it, and so does GO.
    3. An average-linkage tree and greedy growth propose sets. A set that is only one bait's list
       of hits is dropped, unless the amounts or GO corroborate it.
    4. Each set is rated by the overlap that it is expected to have with a curated complex.
       The best are taken first, and discount their near copies.
    5. Members are settled one by one, so that a shared subunit can join several complexes.
    6. The same steps run on shuffled copies of the data, which gives each complex an FDR.

    The fitted numbers come from yeast and CYC2008, so a score against CYC2008 flatters the
    method; `ppilib.training.cross_fit` gives a fair one. The shuffles are seeded, so the same
    data always gives the same result.

    Args:
        network: AP-MS data, or a weighted or unweighted network. The unit of the weights does
            not matter, but 0 must mean no evidence.
        go: Annotations, of which biological process and molecular function are used. Every
            member still needs an edge to, or a purification with, another member, and an
            unannotated protein is judged on its interactions alone.
        min_size: The smallest complex to report. 2 adds pairs to an otherwise equal result.
        min_confidence: Report the complexes of at least this confidence. By default the cut
            lies between 0.2 and 0.5, where it maximises the expected `matching_f`.
        max_fdr: Of those, report the ones with at most this FDR. 1 reports them all.
        model: Other fitted numbers, from `ppilib.training.fit`.

    Returns:
        Complexes by falling `confidence`: the probability of matching a curated complex with
        ω ≥ 0.25, or for a pair of being one. A complex's `fdr` is the share of the list down to
        it that chance alone would give. Each member has a `support`, its probability of
        belonging if the complex is real, and a `role`, core or attachment. The `account` says
        what was set aside and, if nothing was found, why.

    Example:
        >>> import networkx as nx
        >>> sorted(map(sorted, cocomplex(nx.barbell_graph(5, 0))))
        [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    """
    check_range("min_size", min_size, 2, whole=True)
    if min_confidence is not None:
        check_range("min_confidence", min_confidence, 0, 1)
    check_range("max_fdr", max_fdr, 0, 1)
    if model is not None and not isinstance(model, Model):
        raise InputError(f"model must come from ppilib.training.fit, and cannot be {model!r}.")
    with ticking("cocomplex"):
        evidence = gather(as_network(network), go)
        found = find(evidence, model or shipped_model(), min_size, min_confidence, max_fdr)
    return replace(found, parameters={"model": "own" if model else "shipped"})


def pair_evidence(
    network: Network | nx.Graph,
    pairs: Iterable[tuple[str, str]] | None = None,
    *,
    go: GeneOntology | None = None,
) -> pd.DataFrame:
    """Show what cocomplex knows about pairs of proteins.

    Args:
        network: AP-MS data or a network.
        pairs: Pairs of names, in any letter case. With `go`, ids and synonyms will do. By default,
            all the pairs that cocomplex considers, the most probable first.
        go: Annotations.

    Returns:
        A row per pair: its `probability` of sharing a complex, 0 if it is not considered, and the
        same `without_go`; the edge's `weight`, 0 if there is none; `common_neighbours`; and the
        cosine of the two `neighbourhood`s. AP-MS data adds how often `a_pulls_b` and `b_pulls_a`,
        how often both were `preys_together`, and their `socio_affinity`. Weak pairs keep their
        `weight`, and count nowhere else. GO adds the scaled Resnik `go_similarity` in biological
        process, missing if either is unannotated.

    Example:
        >>> table = pair_evidence(ppilib.datasets.toy().network, [("A", "B"), ("A", "S")])
        >>> table[["protein_b", "a_pulls_b", "b_pulls_a"]].values.tolist()
        [['B', 1, 1], ['S', 1, 0]]
    """
    network = as_network(network)
    asked = None if pairs is None else _positions(network, pairs, go)
    evidence = gather(network, go, asked)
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
        similarity = go.pair_similarity(network.proteins, a, b, measure="resnik")
        columns["go_similarity"] = np.where(evidence.both_annotated[rows], similarity, np.nan)
    return pd.DataFrame(columns)


def _positions(
    network: Network, pairs: Iterable[tuple[str, str]], go: GeneOntology | None
) -> np.ndarray:
    resolver, names = Resolver(network.proteins, go), []
    for pair in pairs:
        own = [] if isinstance(pair, str) else [resolver.find(name) for name in pair]
        if len(own) != 2 or own[0] == own[1]:
            raise InputError(f"{pair!r} is no pair of two proteins. Give pairs as [('A', 'B')].")
        names += own
    return network.index.get_indexer(names).reshape(-1, 2).T
