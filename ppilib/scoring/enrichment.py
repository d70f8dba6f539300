"""The default score: a prey's enrichment, times how closely it follows the bait across baits."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from ppilib._numerics.statistics import false_discovery_rates
from ppilib.measurements import Measurements
from ppilib.scoring.background import contrasts
from ppilib.scoring.blocks import MAX_FDR, Block, empty_columns
from ppilib.scoring.significance import p_values

# A profile leaves out what is enriched less than twofold: log2(1 + 2). Over many baits, that
# noise would outweigh the few pull-downs in which a protein matters.
MIN_ENRICHMENT = np.log2(3)


def enrichment(measured: Measurements, blocks: list[Block]) -> dict[str, np.ndarray]:
    """score = log2(1 + fold change) · profile similarity. Each pull-down has its own FDR."""
    columns = empty_columns(blocks, "score", "fdr", "log2_fold_change")
    score = columns["score"]
    hit = np.zeros(len(score), bool)
    for contrast in contrasts(measured, blocks):
        rows, change = contrast.block.rows, contrast.log2_fold_change
        columns["log2_fold_change"][rows] = change
        score[rows] = np.log2(1 + np.exp2(change - contrast.loading))
        p = p_values(contrast, measured.is_counts)
        rates = np.ones(len(p))
        rates[p < 1] = false_discovery_rates(p[p < 1], tests=len(p))
        hit[rows] = rates <= MAX_FDR
        if len(contrast.block.runs) > 1:  # A single run cannot show how the bait's runs vary.
            columns["fdr"][rows] = rates
    similarity = _profile_similarities(score, blocks, len(measured.proteins))
    score *= similarity
    return columns | {"hit": hit, "profile_similarity": similarity}


def _profile_similarities(enriched: np.ndarray, blocks: list[Block], n_proteins: int) -> np.ndarray:
    """The cosine between each prey's enrichments in all pull-downs and those of its bait.

    In its own pull-down the bait counts as the most enriched protein, seen or not. Its other
    conditions and constructs are left out: they are no evidence for a partner, or against one.
    """
    kept = [np.flatnonzero(enriched[block.rows] > MIN_ENRICHMENT) for block in blocks]
    profiles = sparse.csr_array(
        (
            np.concatenate([enriched[b.rows][at] for b, at in zip(blocks, kept, strict=True)]),
            np.concatenate([b.preys[at] for b, at in zip(blocks, kept, strict=True)]),
            np.cumsum([0, *map(len, kept)]),
        ),
        shape=(len(blocks), n_proteins),
    )
    del kept
    by_protein, squares = profiles.T.tocsr(), profiles.power(2).sum(axis=0)
    positions = defaultdict(list)
    for position, block in enumerate(blocks):
        positions[block.bait].append(position)

    similarity = np.empty(len(enriched), np.float32)
    for own in positions.values():
        row = blocks[own[0]].bait_row
        bait = by_protein[[row]].toarray()[0] if row >= 0 else np.zeros(len(blocks))
        bait[own] = 0
        holding = np.flatnonzero(bait)
        products = bait[holding] @ profiles[holding]
        elsewhere = np.maximum(squares - (profiles[own].toarray() ** 2).sum(axis=0), 0)
        for block in (blocks[position] for position in own):
            here = enriched[block.rows]
            top = here.max(initial=0)
            norms = np.sqrt((here**2 + elsewhere[block.preys]) * (top**2 + bait @ bait))
            similarity[block.rows] = (here * top + products[block.preys]) / norms
    return similarity
