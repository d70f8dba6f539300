"""The seven comparison methods: by hand, against plain versions, and against the originals."""

import math
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import plain_detectors as plain
import pytest
from conftest import program
from scipy.stats import mannwhitneyu

import ppilib
from ppilib import InputError, Network, datasets
from ppilib._numerics.sparse import incidence
from ppilib.detectors.overlaps import merged

NETWORKS = ["collins2007", "krogan2006_core", "dip", "gavin2006"]
SEEDS = range(6)


def clumpy(seed, weighted=False, size=45):
    """Overlapping dense groups on a sparse background, with lone proteins and many ties."""
    random = np.random.default_rng(seed)
    chance = np.full((size, size), 0.03)
    for _ in range(size // 6):
        group = random.choice(size, random.integers(3, 10), replace=False)
        chance[np.ix_(group, group)] = random.uniform(0.5, 1)
    first, second = np.nonzero(np.triu(random.random((size, size)) < chance, 1))
    names = np.array([f"P{i:03}" for i in range(size)], object)
    weights = random.uniform(0.2, 1, len(first)) if weighted else None
    return Network.from_pairs(names[first], names[second], weights, proteins=names)


def letters(text):
    """A network from pairs of letters, such as "AB AC"."""
    return Network.from_pairs(*zip(*text.split(), strict=True))


def words(found):
    return sorted("".join(sorted(cluster)) for cluster in found)


def read_clusters(path):
    return plain.distinct(line.split() for line in path.read_text().splitlines())


def original_mcl(network, inflation, folder):
    network.to_frame().to_csv(folder / "pairs", sep="\t", header=False, index=False)
    options = ["--abc", "-I", str(inflation), "-o", folder / "clusters"]
    subprocess.run([program("mcl"), folder / "pairs", *options], check=True, capture_output=True)
    return read_clusters(folder / "clusters")


def assert_agree(found, original, share):
    assert len(set(found) & original) >= share * len(original) > 0
    assert len(found) == pytest.approx(len(original), rel=0.05)


# Against the plain versions


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("inflation", [1.6, 2, 3.5])
def test_mcl_equals_dense_matrices(seed, inflation):
    network = clumpy(seed, weighted=True, size=120)
    expected = plain.mcl(network.to_networkx(), inflation)
    assert set(ppilib.mcl(network, inflation=inflation)) == expected != set()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "weighted, density, penalty, overlap", [(False, 0.5, 2, 0.8), (True, 0.3, 0.5, 0.3)]
)
def test_clusterone_equals_exact_arithmetic(seed, weighted, density, penalty, overlap):
    network = clumpy(seed, weighted)
    options = {"min_density": density, "penalty": penalty, "max_overlap": overlap}
    expected = plain.clusterone(network.to_networkx(), **options)
    assert set(ppilib.clusterone(network, **options)) == expected != set()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "cutoff, depth, haircut, fluff", [(0.2, 100, True, False), (0.5, 1, False, True)]
)
def test_mcode_equals_networkx_cores(seed, cutoff, depth, haircut, fluff):
    network = clumpy(seed, size=70)
    options = {"score_cutoff": cutoff, "max_depth": depth, "haircut": haircut, "fluff": fluff}
    expected = plain.mcode(network.to_networkx(), **options, fluff_density=0.55)
    assert set(ppilib.mcode(network, **options, fluff_density=0.55)) == expected != set()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_cfinder_equals_networkx(seed, k):
    for graph in (clumpy(seed, size=90).to_networkx(), nx.gnp_random_graph(28, 0.5, seed)):
        expected = set(nx.community.k_clique_communities(graph, k))
        assert set(ppilib.cfinder(graph, k=k, min_size=2)) == expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("density, overlap, closeness", [(0.7, 0.225, 0.5), (0.9, 0.6, 0.7)])
def test_coach_equals_plain_sets(seed, density, overlap, closeness):
    options = {"min_density": density, "max_overlap": overlap, "closeness": closeness}
    for graph in (clumpy(seed).to_networkx(), nx.powerlaw_cluster_graph(60, 5, 0.5, seed)):
        assert set(ppilib.coach(graph, **options)) == plain.coach(graph, **options) != set()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("restart, cutoff, min_size", [(0.7, 0.6, 2), (0.3, 0.4, 4)])
def test_rrw_equals_the_matrix_inverse(seed, restart, cutoff, min_size):
    network = clumpy(seed, weighted=True, size=90)
    options = {"restart": restart, "early_cutoff": cutoff, "min_size": min_size}
    options |= {"max_overlap": 0.2, "max_size": 7}
    expected = plain.rrw(network.to_networkx(), **options)
    assert set(ppilib.rrw(network, **options)) == expected != set()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("scheme, density, alpha", [("w0", 0.9, 0.05), ("w1", 0.7, 1e-6)])
def test_codec_equals_dense_matrices(seed, scheme, density, alpha):
    records = datasets.simulate(120, seed=seed).network.purifications
    network = Network.from_purifications(records.astype({"bait": str, "prey": str}))
    options = {"scheme": scheme, "density": density, "alpha": alpha, "max_overlap": 0.8}
    assert set(ppilib.codec(network, **options)) == plain.codec(network, **options) != set()


# By hand


def test_mcl_gives_a_protein_between_equal_attractors_to_the_first():
    assert words(ppilib.mcl(letters("AB AC BC CM MX XY XZ YZ"))) == ["ABCM", "XYZ"]


def test_mcl_follows_the_heavier_edge_at_any_scale():
    for scale in (1, 1e-300, 1e300):
        weights = np.array([1, 1, 1, 0.5, 1, 1, 1, 1]) * scale
        network = Network.from_pairs(list("AABCMXXY"), list("BCCMXYZZ"), weights)
        assert words(ppilib.mcl(network)) == ["ABC", "MXYZ"]


def test_mcl_survives_more_equal_shares_than_it_keeps():
    assert [len(cluster) for cluster in ppilib.mcl(nx.star_graph(3000))] == [3001]


def test_mcl_prunes_like_the_program_around_large_hubs(tmp_path):
    """Two steps reach most of this network, so the limits on a row's length apply."""
    graph = nx.powerlaw_cluster_graph(1800, 5, 0.6, seed=1)
    first, second = (np.array(side, str) for side in zip(*graph.edges, strict=True))
    network = Network.from_pairs(first, second, np.random.default_rng(1).uniform(1, 2, len(first)))
    assert_agree(ppilib.mcl(network), original_mcl(network, 2, tmp_path), 0.97)


@pytest.mark.parametrize(
    "network, density",
    [
        (nx.complete_graph(4), 0.5),
        (nx.cycle_graph(9), 0.6),
        (nx.Graph([(1, 2, {"weight": 3}), (2, 3, {"weight": 2})]), 0.3),
        (nx.Graph([(1, 2, {"weight": 3}), (2, 3, {"weight": 3})]), 0.6),
    ],
)
def test_clusterone_chooses_its_density(network, density):
    assert ppilib.clusterone(network).parameters["min_density"] == density


def test_clusterone_takes_equal_weights_for_none():
    network = Network.from_pairs(list("AABHHH"), list("BCCXYZ"), [0.9] * 6)
    assert words(ppilib.clusterone(network)) == ["ABC"]


def test_clusterone_gives_the_numbers_that_the_original_prints():
    """ClusterONE 1.0 printed these for a path of two edges of 10, with 0.4 leaving it."""
    network = Network.from_pairs(list("ABCXXY"), list("BCXYZZ"), [10, 10, 0.4, 30, 30, 30])
    row = ppilib.clusterone(network).summary().set_index("members").loc["A B C"]
    printed = {"density": 6.667, "quality": 0.7576, "p_value": 0.036099}
    assert row[list(printed)].to_dict() == pytest.approx(printed, rel=1e-4)


@pytest.mark.parametrize("weighted", [False, True])
def test_numbers_per_cluster_equal_networkx_and_scipy(weighted, tmp_path):
    graph = clumpy(3, weighted, size=120).to_networkx()
    found = ppilib.clusterone(graph)
    for members, row in zip(found, found.summary().itertuples(), strict=True):
        inner = [graph.subgraph(members).degree(p, "weight") for p in members]
        outer = [nx.cut_size(graph, [p], set(graph) - members, "weight") for p in members]
        p = mannwhitneyu(inner, outer, alternative="greater", method="asymptotic").pvalue
        size, inside = len(members), sum(inner) / 2
        expected = inside / math.comb(size, 2), inside / (inside + sum(outer) + 2 * size), p
        assert (row.density, row.quality, row.p_value) == pytest.approx(expected)
    scored = ppilib.mcode(graph)
    expected = [nx.density(graph.subgraph(members)) * len(members) for members in scored]
    assert scored.summary()["score"].tolist() == pytest.approx(expected) != []
    for result in (found, scored):
        ppilib.write_complexes(result, tmp_path / "found.tsv")
        again = ppilib.read_complexes(tmp_path / "found.tsv").summary()
        pd.testing.assert_frame_equal(again, result.summary(), check_like=True)
    ppilib.write_complexes(found, tmp_path / "found.xlsx")
    sheet = pd.read_excel(tmp_path / "found.xlsx", "complexes", engine="openpyxl")
    assert sheet["quality"].tolist() == pytest.approx(found.summary()["quality"].tolist())
    ppilib.write_complexes(scored, tmp_path / "found.graphml", graph)
    node = nx.read_graphml(tmp_path / "found.graphml").nodes[min(scored[0])]
    assert node["score"] == pytest.approx(expected[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_clusterone_finds_the_same_from_the_strongest_partners_of_hubs(seed, monkeypatch):
    graph = nx.powerlaw_cluster_graph(300, 1 + seed % 3, 0.6, seed)
    weights = np.random.default_rng(seed).integers(1, 1 + 3**seed, len(graph.edges)) / 3**seed
    network = Network.from_pairs(*zip(*graph.edges, strict=True), weights)
    expected = list(ppilib.clusterone(network, min_density=0.3))
    monkeypatch.setattr("ppilib.detectors.clusterone.HUB_DEGREE", 3)
    assert list(ppilib.clusterone(network, min_density=0.3)) == expected != []


@pytest.mark.parametrize("least", [0, 0.1, 0.25, 0.5, 0.8, 1])
def test_merging_from_the_rarest_members_misses_no_overlap(least):
    random = np.random.default_rng(0)
    sets = [np.sort(random.choice(12, random.integers(1, 9), False)) for _ in range(40)]
    graph = nx.Graph((frozenset(a), frozenset(b)) for a in sets for b in sets)
    graph.remove_edges_from([e for e in graph.edges if not 0 < plain.omega(*e) >= least])
    expected = {frozenset().union(*part) for part in nx.connected_components(graph)}
    assert set(map(frozenset, merged(incidence(sets, 12), least))) == expected


def test_clusterone_ends_whatever_the_weights():
    for seed in SEEDS:
        pairs = clumpy(seed).to_frame()
        pairs["weight"] = 10.0 ** np.random.default_rng(seed).integers(-30, 30, len(pairs))
        network = Network.from_pairs(*(pairs[column] for column in pairs))
        assert len(ppilib.clusterone(network)) > 0


def test_mcode_haircut_and_fluff():
    network = letters("AB AC BC CD DE")  # A, B and C score 2, D 2/3, and E 0.
    assert words(ppilib.mcode(network, score_cutoff=0.7)) == ["ABC"]
    assert words(ppilib.mcode(network, score_cutoff=0.7, haircut=False)) == ["ABCD"]
    assert words(ppilib.mcode(network, fluff=True, fluff_density=0.6)) == ["ABCD"]
    assert words(ppilib.mcode(network, fluff=True, fluff_density=0.7)) == ["ABC"]


def test_cfinder_takes_a_large_clique_and_any_k():
    assert [len(cluster) for cluster in ppilib.cfinder(nx.complete_graph(200), k=100)] == [200]
    assert len(ppilib.cfinder(nx.complete_graph(5), k=10**30)) == 0


def test_cfinder_refuses_exploding_cliques():
    with pytest.raises(InputError, match="too dense.*clusterone"):
        ppilib.cfinder(nx.complete_multipartite_graph(*[3] * 30))  # It has 3 ** 30 of them.


@pytest.mark.parametrize("scored, restart", [(True, 0.7), (False, 0.7), (False, 0.4)])
def test_rrw_finds_the_same_from_nearby_walks(scored, restart, monkeypatch):
    network = datasets.simulate(900, scored=scored).network
    whole = set(ppilib.rrw(network, restart=restart))
    monkeypatch.setattr("ppilib._numerics.walks.LARGE", 0)
    assert_agree(ppilib.rrw(network, restart=restart), whole, 0.97)


def test_codec_ignores_a_sticky_prey_and_zero_scores():
    groups = [[f"{letter}{i}" for i in range(5)] for letter in "ABCDEFGH"]
    records = [(bait, prey, 1) for g in groups for bait in g[:3] for prey in [*g, "sticky"]]
    records += [(bait, "unscored", 0) for bait in groups[0][:3]]
    network = Network.from_purifications(pd.DataFrame(records, columns=["bait", "prey", "score"]))
    assert set(ppilib.codec(network)) == plain.distinct(groups)


@pytest.mark.parametrize(
    "method, options", [("rrw", {"min_size": 4}), ("codec", {"scheme": "w0"}), ("codec", {})]
)
def test_reconstructions_recover_planted_complexes(method, options):
    experiment = datasets.simulate(detection=0.9, contaminants=0.5, noise=0.5, scored=False)
    found = ppilib.detect(experiment.network, method, **options)
    scores = ppilib.evaluate(found, experiment.complexes, experiment.network)
    assert scores["precision"] > 0.7 and scores["recall"] > 0.7


# Against the originals and the paper


@pytest.mark.parametrize("name", NETWORKS)
def test_mcl_agrees_with_the_program(name, real_data, tmp_path):
    network = datasets.load(name)
    assert_agree(ppilib.mcl(network), original_mcl(network, 2, tmp_path), 0.99)


def test_cfinder_agrees_with_all_pairs_of_cliques(real_data):
    """networkx's own percolation agrees too, but is too slow on this network for a test."""
    network = datasets.load("collins2007")
    assert set(ppilib.cfinder(network, k=5)) == plain.cfinder(network.to_networkx(), 5)


@pytest.mark.parametrize("name", NETWORKS[1:])
def test_cfinder_agrees_with_networkx(name, real_data):
    network = datasets.load(name)
    expected = set(nx.community.k_clique_communities(network.to_networkx(), 5))
    assert set(ppilib.cfinder(network, k=5)) == expected


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("method, share", [("clusterone", 0.97), ("mcode", 0.97), ("coach", 0.75)])
def test_agrees_with_the_original(method, share, name, peers):
    original = read_clusters(peers / "clusters" / f"{method}.{name}.txt")
    assert_agree(ppilib.detect(datasets.load(name), method), original, share)


def test_rrw_resembles_published_clusters(peers):
    published = read_clusters(peers / "clusters" / "rrw.dip.txt")
    assert_agree(ppilib.rrw(datasets.load("dip"), min_size=5), published, 0.4)


def test_rrw_gives_about_the_printed_number_of_clusters(real_data):
    found = ppilib.rrw(datasets.load("gavin2006"), restart=0.6, min_size=2)
    printed = datasets.printed("cai2013_table4").loc["gavin2006", "RRW"]
    ours = [len(found), np.mean([len(cluster) for cluster in found])]
    assert ours == pytest.approx(printed[["clusters", "mean_size"]].tolist(), rel=0.06)


@pytest.mark.parametrize("column, options", [("MCL", {"inflation": 3}), ("CFinder", {"k": 5})])
def test_printed_columns_are_exact(column, options, real_data):
    gavin = datasets.load("gavin2006")
    found = ppilib.detect(gavin, column, min_size=1, **options)
    assert len(found) == datasets.printed("cai2013_table4").loc[("gavin2006", "clusters"), column]
    for table, reference in (("cai2013_table5", "mips"), ("cai2013_table6", "cyc2008")):
        printed = datasets.printed(table)[column]
        ours = ppilib.evaluate(found, datasets.load(reference), gavin, "cai2013")
        assert ours[printed.index].round(3).tolist() == printed.tolist()
