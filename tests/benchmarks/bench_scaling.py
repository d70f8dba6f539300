"""The detectors, readers and measures, through Python and the command line, at four sizes.

The inputs are a small simulation, Gavin's purifications with CYC2008 and the GO of 2011, a
simulation of Gavin's size, and one ten times as large, whose seed nothing was tuned on. The
ratios compare the last two. Raw tables are a small one, MAFG's, and 4,000 simulated proteins with
20 and with 200 baits under two conditions.
`ONLY=mcl` in the environment keeps the tasks with that word.

In Python, seconds and memory (tracemalloc) are those of the call alone. On the command line both
are the whole process's, and "cold" is the small input with an empty Numba cache.
"""

import contextlib
import gzip
import os
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from unittest import mock

import pandas as pd
from harness import PPILIB, Row, best_of, run_process
from numba.core.event import install_recorder

import ppilib

SIZES = {"Small": 300, "Real": None, "1x": 4_000, "10x": 40_000}
SEED, N_CLUSTERS, MOST_GROWTH = 271828, 30, 15
FORMATS = ("pulldowns.tsv", "pairs.tsv", "pairs.xlsx", "pairs.graphml", "saint.txt", "mitab.txt")

# What a call may use. Only what it names is loaded, before the clock starts.
INPUTS = {
    "network": lambda: ppilib.read_network("pulldowns.tsv"),
    "known": lambda: ppilib.read_complexes("known.txt"),
    "found": lambda: ppilib.read_complexes("found.txt"),
    "protein": lambda: min(ppilib.read_complexes("found.txt")[0]),
    "thinned": lambda: ppilib.read_network("thinned.tsv"),
    "measured": lambda: ppilib.read_measurements("raw.tsv", "design.tsv"),
    "go": lambda: ppilib.read_go("go.obo", "go.gaf"),
}
CALLS = [
    *(
        f"{name}(network{f', n_clusters={N_CLUSTERS}' * entry.needs_count})"
        for name, entry in ppilib.DETECTORS.items()
    ),
    "cocomplex(network, go=go)",
    "bgca(network, go=go)",
    "explain(found, protein, network)",
    "socio_affinity(network)",
    *(f"read_network({name!r})" for name in FORMATS),
    "read_measurements('raw.tsv', 'design.tsv')",
    "score_interactions(measured)",
    "compare_conditions(measured, 'drug', 'vehicle')",
    "compare_networks(thinned, network, complexes=found)",
    "read_complexes('known.tsv')",
    "read_go('go.obo', 'go.gaf')",
    "evaluate(found, known, network)",
    "permutation_test(found, known, network, n_permutations=100)",
    "shuffle_network(network)",
    "best_terms(found, go, network)",
    "write_report(found, 'report.html', network, go=go, reference=known)",
]
COMMANDS = [
    "detect pulldowns.tsv",
    "detect pulldowns.tsv --method mcl",
    "detect pulldowns.tsv --ontology go.obo --annotations go.gaf --reference known.txt "
    "--report report.html",
    "evaluate found.txt known.txt --network pulldowns.tsv",
    "score raw.tsv --design design.tsv -o scores.tsv",
    "detect raw.tsv --design design.tsv --report report.html",
    "compare raw.tsv --design design.tsv --conditions drug vehicle --report report.html",
    "compare thinned.tsv pulldowns.tsv --report report.html",
]


def write_network(network: ppilib.Network, folder: Path) -> None:
    """The same interactions in the main formats."""
    network.purifications.to_csv(folder / "pulldowns.tsv", sep="\t", index=False)
    pairs = network.to_frame()
    a, b = pairs["protein_a"], pairs["protein_b"]
    mitab = ["uniprotkb:" + a, "uniprotkb:" + b, *"-" * 7, *["taxid:559292"] * 2, *"-" * 4]
    tables = {
        "pairs.tsv": pairs,
        "saint.txt": {"Bait": a, "Prey": b, "PreyGene": b, "SaintScore": 0.9, "BFDR": 0.01},
        "mitab.txt": dict(enumerate(mitab)),
    }
    for name, table in tables.items():
        header = name != "mitab.txt"
        pd.DataFrame(table).to_csv(folder / name, sep="\t", index=False, header=header)
    ppilib.write_table(pairs, folder / "pairs.xlsx")
    ppilib.write_complexes([], folder / "pairs.graphml", network)


def write_go(go: "ppilib.GeneOntology", folder: Path) -> None:
    """A simulated ontology as OBO and GAF."""
    terms, genes = go.ontology, go.annotations
    aspects = ("biological_process", "molecular_function", "cellular_component")
    stanzas = [
        f"\n[Term]\nid: {term}\nname: {name}\nnamespace: {aspects[aspect]}\n"
        for term, name, aspect in zip(terms.ids, terms.names, terms.aspects, strict=True)
    ]
    for child, parent, relation in terms.links:
        stanzas[child] += f"{('is_a:', 'relationship: part_of')[relation]} {terms.ids[parent]}\n"
    (folder / "go.obo").write_text("format-version: 1.2\n" + "".join(stanzas))
    with (folder / "go.gaf").open("w") as gaf:
        print("!gaf-version: 2.1", file=gaf)
        for gene, term, _ in genes.rows:
            name, term_id = genes.symbols[gene], genes.term_ids[term]
            aspect = "PFC"[terms.aspects[terms.positions[term_id]]]
            cells = ["sim", name, name, "", term_id, "sim:1", "IDA", "", aspect, "", "", "protein"]
            print(*cells, "taxon:1", "20000101", "sim", "", "", sep="\t", file=gaf)


def write_raw(n_proteins: int | None, folder: Path) -> None:
    """A facility's table and its design."""
    if n_proteins:
        options = {"n_baits": max(n_proteins // 200, 4), "conditions": True, "seed": SEED}
        measured = ppilib.datasets.simulate_pulldowns(min(n_proteins, 4_000), **options)[0]
    else:
        measured = ppilib.datasets.load("mafg")
    measured.to_frame().round(1).to_csv(folder / "raw.tsv", sep="\t")
    design = measured.design.replace({"condition": {"CDDOme": "drug", "DMSO": "vehicle"}})
    design.to_csv(folder / "design.tsv", sep="\t", index=False)


def inputs(root: Path, n_proteins: int | None) -> Path:
    """The folder of a simulation's files or, for None, of the real ones."""
    folder = root / str(n_proteins)
    folder.mkdir()
    if n_proteins:
        network, known, go = ppilib.datasets.simulate(n_proteins, seed=SEED)
        write_go(go, folder)
    else:
        network, known = map(ppilib.datasets.load, ("gavin2006", "cyc2008"))
        for name, file in (("obo", "go_2012-01-04.obo.gz"), ("gaf", "sgd_2011-12-24.gaf.gz")):
            packed = ppilib.datasets.fetch(file).read_bytes()
            (folder / f"go.{name}").write_bytes(gzip.decompress(packed))
    write_network(network, folder)
    write_raw(n_proteins, folder)
    ppilib.remove_edges(network, 0.1).purifications.to_csv(
        folder / "thinned.tsv", sep="\t", index=False
    )
    for name in ("known.txt", "known.tsv"):
        ppilib.write_complexes(known, folder / name)
    ppilib.write_complexes(ppilib.clusterone(network), folder / "found.txt")
    return folder


@cache
def loaded(name: str, folder: Path) -> object:
    with contextlib.chdir(folder):
        return INPUTS[name]()


def in_python(call: str, folder: Path, size: str) -> tuple[float, float]:
    """Seconds and, for the last two sizes, MB."""
    code = compile(f"ppilib.{call}", "call", "eval")
    names = {name: loaded(name, folder) for name in INPUTS if name in code.co_names}

    def once() -> None:  # Nothing was parsed before.
        with (
            tempfile.TemporaryDirectory() as empty,
            mock.patch.dict(os.environ, PPILIB_CACHE=empty),
            contextlib.chdir(folder),
        ):
            eval(code, {"ppilib": ppilib, **names})

    with install_recorder("numba:compile") as compiled:
        seconds = best_of(once, 1)
    if seconds < 1 or compiled.buffer:
        seconds = min(seconds, best_of(once, 2))
    if size not in ("1x", "10x"):
        return seconds, 0
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def on_command_line(words: str, folder: Path, cold: bool = False) -> tuple[float, float]:
    return run_process([*PPILIB, *words.split()], cwd=folder, cold=cold)[:2]


def row(task: str, costs: dict[str, tuple[float, float]]) -> Row:
    (seconds, megabytes), (base_seconds, base_megabytes) = costs["10x"], costs["1x"]
    growth = seconds / base_seconds, megabytes / base_megabytes
    columns = {f"{size}, s": cost[0] for size, cost in costs.items()} | {"10x, MB": megabytes}
    columns |= dict(zip(("Time, 10x / 1x", "Memory, 10x / 1x"), growth, strict=True))
    met = max(growth) <= MOST_GROWTH
    return Row(f"`{task}`", columns=columns, target=f"at most {MOST_GROWTH}", met=met)


def run() -> Iterator[Row]:
    only = os.getenv("ONLY", "")
    with tempfile.TemporaryDirectory() as root:
        folders = {size: inputs(Path(root), count) for size, count in SIZES.items()}
        for call in (call for call in CALLS if only in call):
            yield row(call, {size: in_python(call, at, size) for size, at in folders.items()})
        for words in (words for words in COMMANDS if only in f"ppilib {words}"):
            costs = {size: on_command_line(words, at) for size, at in folders.items()}
            if words == COMMANDS[0]:
                costs["Cold"] = on_command_line(words, folders["Small"], cold=True)
            yield row(f"ppilib {words}", costs)
    loaded.cache_clear()
