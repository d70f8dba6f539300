"""GO against go3, and BGCA+BP against Debian's mcl."""

import gzip
import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import go3
import numpy as np
from harness import Row, best_of, mcl_seconds

import ppilib
from ppilib.datasets import fetch, load


def against(task: str, seconds: float, peer: str, peer_seconds: float, ratio: int) -> Row:
    target = f"at least {ratio}x" if ratio > 1 else "faster"
    met = peer_seconds > ratio * seconds
    return Row(task, seconds, peer, peer_seconds, target=target, met=met)


def reading_and_matrix(folder: Path) -> Iterator[Row]:
    obo, gaf = folder / "go.obo", folder / "sgd.gaf"
    for plain, name in [(obo, "go_2012-01-04.obo.gz"), (gaf, "sgd_2011-12-24.gaf.gz")]:
        plain.write_bytes(gzip.decompress(fetch(name).read_bytes()))
    with mock.patch.dict("os.environ", PPILIB_CACHE=str(folder)):
        first = best_of(lambda: ppilib.read_go(obo, gaf), 1)
        second = best_of(lambda: ppilib.read_go(obo, gaf))
        go = ppilib.read_go(obo, gaf)
    loading = best_of(lambda: (go3.load_go_terms(str(obo)), go3.load_gaf(str(gaf))))
    yield Row("Read yeast OBO and GAF, first time", first, "go3", loading)
    yield against("Read yeast OBO and GAF again", second, "go3", loading, 2)

    # go3 keeps IEA, so it gets a file with only the annotations that we use.
    lines = gaf.read_text().splitlines(keepends=True)
    gaf.write_text("".join(line for line in lines if "\tIEA\t" not in line))
    counter = go3.build_term_counter(go3.load_gaf(str(gaf)))
    genes = go.annotated()[::3]
    go.similarity(genes[:2])
    ours = best_of(lambda: go.similarity(genes, "BP", "lin"))
    theirs = best_of(lambda: go3.gene_distance_matrix(genes, "BP", "lin", "bma", counter), 1)
    yield against(f"Lin matrix of {len(genes):,} yeast genes", ours, "go3", theirs, 50)


def listed_pairs() -> Iterator[Row]:
    go = load("go_yeast_2011")
    genes = go.annotated()
    first, second = np.random.default_rng(0).integers(len(genes), size=(2, 3_000_000))
    seconds = best_of(lambda: go.pair_similarity(genes, first, second, measure="resnik"), 1)
    tracemalloc.start()
    go.pair_similarity(genes, first, second, measure="resnik")
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    task = "Resnik for 3 million yeast pairs"
    yield Row(task, seconds, megabytes=megabytes, note="memory of the call alone")


def detection() -> Iterator[Row]:
    network, go = load("gavin2006"), load("go_yeast_2011")
    seconds = best_of(lambda: ppilib.bgca(network, go=go))
    yield against("BGCA+BP on gavin2006", seconds, "mcl -te 2", mcl_seconds("gavin2006"), 1)

    sets = (list(ppilib.bgca(network, go=go)) * 4)[:1000]
    quick = best_of(lambda: ppilib.best_terms(sets, go, network))
    some = sets[::50]
    slow = best_of(lambda: ppilib.enrichment(some, go, network), 1) * len(sets) / len(some)
    note = f"goatools timed on {len(some)} of them, and scaled up"
    yield Row(f"Best GO term of {len(sets):,} complexes", quick, "goatools", slow, note=note)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from reading_and_matrix(Path(folder))
        yield from listed_pairs()
        yield from detection()
