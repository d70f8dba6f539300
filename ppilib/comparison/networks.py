"""Which complexes differ between two networks by more than the networks' own noise."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import optimize, sparse, stats
from scipy.special import expit

from ppilib._numerics.statistics import false_discovery_rates
from ppilib.comparison.result import Comparison, complex_table, pooled
from ppilib.complexes import Sets, as_sets
from ppilib.detectors.cocomplex import cocomplex
from ppilib.errors import InputError, check_range
from ppilib.messages import counted, first_few
from ppilib.network import Network, as_network
from ppilib.ontology.gene_ontology import GeneOntology
from ppilib.ontology.resolver import one_name_per_gene

if TYPE_CHECKING:
    import networkx as nx

# A complex or member is gone if it keeps at most this share of the pairs that others keep.
GONE = 0.25
# The share of its pairs that a complex which is truly gone still shows, through false positives.
STRAY_PAIRS = 0.02
MEMBERS_AT_ONCE = 500  # All their edges are listed, and a hub can be a member many times over.


def compare_networks(
    first: "Network | nx.Graph",
    second: "Network | nx.Graph",
    *,
    complexes: Sets | None = None,
    go: GeneOntology | None = None,
    names: tuple[str, str] = ("A", "B"),
    max_fdr: float = 0.05,
) -> Comparison:
    """Find the complexes that one network has and the other lacks, or has with other members.

    A detector's lists differ even between two samples of one network, so the lists are not what
    is compared. Each complex of either network is looked up in the other: of its pairs that the
    other could have seen, how many did it see? Most complexes do not change, so together they
    show how many pairs are missed anyway, and how much that varies. A complex, or one member,
    has changed if it misses more than that. Weights guide the detection, and are not compared.

    Args:
        first: A network. What it has and `second` lacks is called gained.
        second: The network to compare it with. What only this one has is called lost.
        complexes: The complexes to judge. By default, those that `cocomplex` finds in either.
        go: Helps to find complexes, and to recognise a gene under two names.
        names: What to call the two networks.
        max_fdr: The false discovery rate up to which a difference counts.

    Returns:
        A `Comparison`. Its table of complexes also has `found_in`, and `pairs_a` and `pairs_b`:
        the numbers of pairs among the members in each network.

    Example:
        >>> import networkx as nx
        >>> whole = nx.relabel_nodes(nx.caveman_graph(8, 5), str)
        >>> broken = nx.restricted_view(whole, [], nx.complete_graph("01234").edges)
        >>> compare_networks(broken, whole, complexes=nx.connected_components(whole))
        <Comparison of A with B: 1 lost, 7 unchanged>
    """
    check_range("max_fdr", max_fdr, 0, 1)
    networks = as_network(first), as_network(second)
    renamed = one_name_per_gene(sorted({*networks[0].proteins, *networks[1].proteins}, key=str), go)
    found: list[Any] = (
        [cocomplex(network, go=go) for network in networks]
        if complexes is None
        else [as_sets(complexes, "complexes")] * 2
    )
    sets = pooled(*([{renamed.get(p, p) for p in members} for members in one] for one in found))
    seen = [{renamed.get(p, p) for p in _measured(network)} for network in networks]
    if seen[0].isdisjoint(seen[1]):
        raise InputError(
            f"The networks share no protein. One has {first_few(networks[0].proteins, 3)}, and "
            f"the other {first_few(networks[1].proteins, 3)}. Give them the same kind of names, "
            "with the option `mapping` or with GO."
        )

    members = pd.DataFrame(
        [(number, p) for number, (group, *_) in enumerate(sets) for p in sorted(group, key=str)],
        columns=["complex", "protein"],
    ).astype({"complex": int})
    pairs = [_pairs_within(members, network, renamed) for network in networks]
    tests = []
    for here, there in (0, 1), (1, 0):
        measured = members["protein"].isin(seen[there]).to_numpy()
        baits = {renamed.get(bait, bait) for bait in _tagged(networks[there])}
        tagged = members["protein"].isin(baits).to_numpy() if baits else measured
        tests.append(_look_up(members["complex"], pairs[here], pairs[there], measured, tagged))
    (whole_a, each_a, kept_a), (whole_b, each_b, kept_b) = tests
    for one, other in (whole_a, whole_b), (each_a, each_b):
        rates = false_discovery_rates(np.r_[one["p"], other["p"]])
        one["fdr"], other["fdr"] = np.split(rates, 2)

    members["gained"], members["lost"] = (
        each["gone"] & (each["fdr"] <= max_fdr) for each in (each_a, each_b)
    )
    members["fdr"] = np.fmin(each_a["fdr"], each_b["fdr"])
    members["not_measured"] = ~members["protein"].isin(seen[0] & seen[1])
    columns = {name: values.to_numpy() for name, values in members.items()}
    owns = (
        {name: values[at] for name, values in columns.items()}
        for at in members.groupby("complex").indices.values()
    )
    each = zip(owns, whole_a.itertuples(), whole_b.itertuples(), sets, strict=True)
    rows = [
        _judge(own, a, b, max_fdr) | {"found_in": "both" if all(where) else names[where[1]]}
        for own, a, b, (_, *where) in each
    ]
    account = [
        f"Compared {counted(len(sets), 'complex')} between {names[0]} and {names[1]}, which share "
        f"{len(seen[0] & seen[1]):,} of their {len(seen[0]):,} and {len(seen[1]):,} proteins.",
        *(
            f"Of the pairs within complexes in {one} that {other} could have seen, it sees "
            f"{kept:.0%}. Only losses beyond that count."
            for (one, other), kept in ((names, kept_a), (names[::-1], kept_b))
            if not np.isnan(kept)
        ),
    ]
    if any(network.is_weighted for network in networks):
        account.append("A pair counts as seen whatever its weight.")
    table = complex_table(rows, ["found_in"] * (complexes is None) + ["pairs_a", "pairs_b"])
    sources = tuple(dict.fromkeys(networks[0].sources + networks[1].sources))
    return Comparison(names, table, None, tuple(account), sources)


def _measured(network: Network) -> set[str]:
    """The proteins of a network, and those that were scored and passed no cut."""
    scored = network.observations
    return {*network.proteins, *(() if scored is None else scored["prey"].unique())}


def _tagged(network: Network) -> tuple[str, ...]:
    """The baits that brought anything down. One that did not has failed, and shows nothing."""
    degrees = np.diff(network.weights.indptr)[network.index.get_indexer(network.baits)]
    return tuple(bait for bait, degree in zip(network.baits, degrees, strict=True) if degree)


def _pairs_within(members: pd.DataFrame, network: Network, renamed: dict) -> sparse.csr_array:
    """Which rows of `members` are in one complex and joined in the network, as a 0/1 matrix."""
    genes = pd.DataFrame({"protein": [renamed.get(name, name) for name in network.proteins]})
    placed = members.reset_index(names="row").merge(genes.reset_index(names="position"))
    rows, homes, positions = (placed[name].to_numpy() for name in ("row", "complex", "position"))
    places, joined = pd.MultiIndex.from_arrays([homes, positions]), [np.empty((2, 0), int)]
    for start in range(0, len(rows), MEMBERS_AT_ONCE):
        member, protein = network.weights[positions[start : start + MEMBERS_AT_ONCE]].nonzero()
        partner = places.get_indexer(pd.MultiIndex.from_arrays([homes[start + member], protein]))
        joined.append(np.array([start + member, partner])[:, partner >= 0])
    first, second = rows[np.hstack(joined)]
    ends = first[first != second], second[first != second]
    return sparse.csr_array((np.ones(len(ends[0]), int), ends), (len(members),) * 2).sign()


def _look_up(
    homes: pd.Series,
    here: sparse.csr_array,
    there: sparse.csr_array,
    measured: np.ndarray,
    tagged: np.ndarray,
) -> tuple[pd.DataFrame, pd.DataFrame, float]:
    """Test one network's pairs in the other: per complex, per member, and the share seen again.

    The other network could have seen a pair if it measured both proteins and tagged either.
    """
    first, second = here.nonzero()
    testable = measured[first] & measured[second] & (tagged[first] | tagged[second])
    again = testable & (there[first, second] > 0) if len(first) else testable
    each = pd.DataFrame(
        {
            "pairs": here.sum(axis=1),
            "testable": np.bincount(first[testable], minlength=len(homes)),
            "again": np.bincount(first[again], minlength=len(homes)),
            "there": there.sum(axis=1),
        }
    )
    whole = each.groupby(homes).sum() // 2
    share = whole["again"].sum() / whole["testable"].sum() if testable.any() else np.nan
    return _tested(whole), _tested(each), share


def _tested(counts: pd.DataFrame) -> pd.DataFrame:
    """Add how likely it is that noise leaves so few pairs, and whether next to none are left.

    Any pair in the other network counts, since two screens can see one complex by other pairs.
    """
    usable = counts[counts["testable"] > 0]
    a, b = _noise(usable["again"], usable["testable"])
    p = stats.betabinom.cdf(usable["there"], usable["testable"], a, b)
    gone = counts["there"] <= GONE * counts["testable"] * a / (a + b)
    return counts.assign(p=pd.Series(p, usable.index), gone=gone)


def _noise(again: pd.Series, testable: pd.Series) -> tuple[float, float]:
    """The beta distribution of the share of its pairs that an unchanged complex shows again.

    It is fitted by maximum likelihood, as a mixture with complexes that are truly gone, so that
    those do not pass for noise. A weak prior keeps the fit sane where complexes are few.
    """
    distinct, times = np.unique(np.c_[again, testable], axis=0, return_counts=True)
    k, n = distinct.T
    if_gone = stats.binom.pmf(k, n, STRAY_PAIRS)

    def unpack(logits: np.ndarray) -> tuple[float, float, float]:
        # At most half of the complexes are gone. And pairs that fail together more often than
        # not would be a complex that is gone, so their correlation stays below a half too.
        mean, correlation, changed = expit(logits) * [1, 0.5, 0.5]
        size = 1 / correlation - 1
        return mean * size, (1 - mean) * size, changed

    def cost(logits: np.ndarray) -> float:
        a, b, changed = unpack(logits)
        chance = (1 - changed) * stats.betabinom.pmf(k, n, a, b) + changed * if_gone
        prior = np.log(expit(logits) * expit(-logits)).sum()
        return -(times @ np.log(chance + np.finfo(float).tiny) + prior)

    best = optimize.minimize(cost, np.array([1.0, -2.0, -2.0]), bounds=[(-12, 12)] * 3)
    return unpack(best.x)[:2]


def _judge(members: dict[str, np.ndarray], a: Any, b: Any, max_fdr: float) -> dict:
    """One complex's verdict, from the tests of its pairs in the first network and the second."""
    named = {key: members["protein"][members[key]] for key in ("gained", "lost", "not_measured")}
    richer = a if a.pairs >= b.pairs else b
    fdr = np.fmin(a.fdr, b.fdr)
    unseen = richer.gone and 2 * richer.testable <= richer.pairs
    if unseen or 2 * members["not_measured"].sum() >= len(members["protein"]):
        verdict, fdr = "not measured", np.nan
        named["gained"] = named["lost"] = ()
    elif richer.gone and richer.fdr <= max_fdr:
        verdict = "gained" if richer is a else "lost"
        named |= {"gained": (), "lost": (), verdict: members["protein"][~members["not_measured"]]}
    else:
        fdr = np.fmin.reduce(members["fdr"][members["gained"] | members["lost"]], initial=fdr)
        verdict = "changed" if fdr <= max_fdr else "unchanged"
    row = {"verdict": verdict, "members": members["protein"], "fdr": fdr}
    return row | named | {"pairs_a": a.pairs, "pairs_b": b.pairs}
