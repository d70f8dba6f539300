"""The Python that the README and manual of release 0.1.0 show, page by page.

It runs in a folder that holds the files it names. Published data sets are replaced by simulated
ones, so that it needs no download.
"""

# README
import ppilib

network = ppilib.read_network("data/example/pulldowns.tsv")
go = ppilib.read_go("data/example/ontology.obo", "data/example/annotations.gaf")
found = ppilib.cocomplex(network, go=go)  # iterates as sets of names
known = ppilib.read_complexes("data/example/complexes.txt")
print(found.summary(), ppilib.evaluate(found, known, network))
assert ppilib.evaluate(found, known, network)["matching_f"] > 0.5

# output.md
labelled = ppilib.label_complexes(found, network, go=go, reference=known)  # optional
ppilib.write_complexes(labelled, "complexes.xlsx", network, go=go)
ppilib.write_report(found, "report.html", network, go=go, reference=known)

# gene-ontology.md
print(*go.account, sep="\n")
go.similarity(network.proteins[:2], aspect="BP", measure="lin")
ppilib.enrichment(found, go, background=network)

# bgca.md and comparators.md
ppilib.bgca(network)
ppilib.bgca(network, go=go, cut=0.3)
ppilib.mcl(network, inflation=3)
ppilib.codec(network, scheme="w0")

# input.md
network = ppilib.read_network("list.txt", max_fdr=0.01, contaminants=["KRT1", "TUBB"])
known = ppilib.read_complexes("complexes.tsv", species="human", mapping="accession_to_symbol.tsv")
print(*network.account, sep="\n")
assert network.proteins == ("ARP2", "ARP3") and list(known) == [{"ARP2", "ARP3"}]
unscored = ppilib.read_network(
    "inter.dat", columns=(2, 3), purification=1, kind="AP-MS", controls=["mock"]
)
assert unscored.to_frame().values.tolist() == [["ARP2", "ARP3", 31]]

# cocomplex.md
network, _, go = ppilib.datasets.toy()
found = ppilib.cocomplex(network, go=go)
found.summary()
found.to_frame()[["complex", "protein", "role", "support", "confidence"]]
ppilib.pair_evidence(network, [("A", "B"), ("A", "S")], go=go)

from ppilib import training

network, known, go = ppilib.datasets.simulate()
examples = training.training_examples([network], known, go)
found = ppilib.cocomplex(network, go=go, model=training.fit(examples))
training.cross_fit(examples, known, folds=2).evaluate(examples[0].evidence)  # a fair score

import networkx as nx


def louvain(network):
    return nx.community.louvain_communities(network.to_networkx(), resolution=20, seed=0)


ppilib.benchmark([louvain, "clusterone"], {"simulated": (network, known, go)})

# fuzzy.md
network = ppilib.datasets.toy().network
found = ppilib.abc_ifc(network, n_clusters=3)
found.memberships.loc["E"]  # how far E belongs to each cluster

# measures.md
network, known, _ = ppilib.datasets.toy()
found = [set("ABCD"), set("EFGHIM"), set("FGH"), set("NOS")]
assert round(ppilib.evaluate(found, known, network)["matching_f"], 3) == 0.467
assert round(ppilib.evaluate(found, known, network, "cai2013")["bh_f"], 3) == 0.857
summary, null = ppilib.permutation_test("mcl", known, network, measures=["matching_f"], inflation=3)
runs = ppilib.noise_experiment(["mcl", "bgca"], known, network, added=[0, 0.4], removed=[0.4], repeats=3)
runs.groupby(["method", "edges", "fraction"])["matching_f"].mean()
