"""Step 4: two rules on membership that hold whatever the fitted numbers say."""

import numpy as np
from scipy import sparse

from ppilib._numerics.sparse import entries, scaled
from ppilib.detectors.cocomplex.evidence import Evidence


def shared_subunits(evidence: Evidence, sets: sparse.csr_array) -> sparse.csr_array:
    """Preys seen with most baits that belong to a set all the same.

    Frequency marks a contaminant in a whole proteome, but a small screen is often built around
    one shared subunit. Such a prey joins a set if most of the set's baits, and at least two,
    pull it down, and something speaks against its being a contaminant: as a bait it pulls down
    two members in return, or with most baits it scores as well as the screen's median pair.
    """
    if evidence.screen is None:
        return sparse.csr_array(sets.shape)
    network, pulls = evidence.network, evidence.screen.retrieved.sign()
    most = len(network.baits) / 2
    common = pulls.sum(axis=0) > most
    pulled = sparse.coo_array(sets @ scaled(pulls, common))
    rows, preys = pulled.coords
    is_bait = evidence.screen.baits.sum(axis=1).clip(max=1)
    share = pulled.data / ((sets @ is_bait)[rows] - is_bait[preys] * entries(sets, rows, preys))
    trusted = entries(sets @ scaled(pulls.T, common), rows, preys) >= 2
    if (scores := network.weights).nnz and np.ptp(scores.data) > 0:
        high = pulls * (scores >= np.median(scores.data))
        trusted |= high.sum(axis=0)[preys] > most
    keep = trusted & (share > 0.5) & (pulled.data >= 2)
    return sparse.csr_array((np.ones(keep.sum()), (rows[keep], preys[keep])), shape=sets.shape)


def with_interaction_evidence(evidence: Evidence, support: sparse.csr_array) -> sparse.csr_array:
    """Keep the members that have an edge to, or were purified with, another member."""
    sets = support.sign()
    rows, proteins = sets.nonzero()
    if evidence.screen is None:
        seen = entries(sets @ evidence.network.weights, rows, proteins) > 0
    else:
        purified = evidence.screen.members
        with_company = sparse.csr_array(sets @ purified > 1)
        seen = entries(with_company @ purified.T, rows, proteins) > 0
    rows, proteins = rows[seen], proteins[seen]
    return sparse.csr_array((entries(support, rows, proteins), (rows, proteins)), shape=sets.shape)
