import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from ppilib import InputError, __version__, datasets
from ppilib.cli import main
from ppilib.datasets import downloads, organisms
from ppilib.locations import bundled

PAIRS = b"A\tB\nB\tC\n" * 100
OBO = (
    b"format-version: 1.2\ndata-version: releases/2030-01-02\n\n[Term]\n\n[Typedef]\nid: part_of\n"
)
GAF = gzip.compress(b"!gaf-version: 2.2\n" + b"an annotation\n" * 100, mtime=0)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        content = self.server.files.get(self.path)
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.missing_bytes))
        if self.server.changed:
            self.send_header("Last-Modified", f"{self.server.changed} 12:00:00 GMT")
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server that stands for every public address, and an empty cache."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.missing_bytes = [], 0
        server.agents, server.changed = set(), "Mon, 14 Jan 2030"
        server.files = {
            "/pairs.txt": PAIRS,
            "/ontology/go-basic.obo": OBO,
            "/annotations/gaf/YEAST-mod.gaf.gz": GAF,
        }
        site = f"http://127.0.0.1:{server.server_port}"
        entry = {"url": f"{site}/pairs.txt", "sha256": hashlib.sha256(PAIRS).hexdigest()}
        entry |= {"credit": "This test", "licence": "CC0"}
        tiny = {"about": "Two pairs", "kind": "undirected", "files": ["pairs.txt"]}
        monkeypatch.setitem(datasets.registry(), "files", {"pairs.txt": entry})
        monkeypatch.setitem(datasets.registry(), "datasets", {"tiny": tiny})
        monkeypatch.setattr(organisms, "GO_SITE", site)
        monkeypatch.setattr(organisms, "COMPLEX_PORTAL", f"{site}/complextab")
        monkeypatch.setenv("PPILIB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PPILIB_DATA", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
        assert server.agents <= {f"ppilib/{__version__}"}


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_a_file_is_downloaded_once(server):
    assert datasets.fetch("pairs.txt").read_bytes() == PAIRS
    assert datasets.load("tiny").proteins == ("A", "B", "C")
    assert server.requests == ["/pairs.txt"]


@pytest.mark.parametrize(
    ("content", "missing_bytes", "cause"),
    [(None, 0, "404"), (PAIRS[:99], 701, "broke off"), (PAIRS.lower(), 0, "checksum")],
    ids=["failed", "cut off", "altered"],
)
def test_a_bad_download_leaves_nothing(server, tmp_path, content, missing_bytes, cause):
    server.files["/pairs.txt"], server.missing_bytes = content, missing_bytes
    with pytest.raises(InputError, match=f"{cause}.*Try again.*set PPILIB_DATA"):
        datasets.fetch("pairs.txt", tmp_path / "room")
    assert files_in(tmp_path) == []
    server.files["/pairs.txt"], server.missing_bytes = PAIRS, 0
    assert datasets.fetch("pairs.txt").read_bytes() == PAIRS


def test_a_silent_server_is_given_up_on(server, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.05)
    server.shutdown()
    with pytest.raises(InputError, match="could not be reached"):
        datasets.fetch("pairs.txt")
    assert files_in(tmp_path) == []


def test_a_damaged_cache_is_mended(server):
    datasets.fetch("pairs.txt").write_bytes(PAIRS[:50])
    assert datasets.fetch("pairs.txt").read_bytes() == PAIRS


def test_a_cache_that_cannot_be_written_names_its_remedy(server, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    with pytest.raises(InputError, match="Cannot write .*pairs.txt.*PPILIB_CACHE"):
        datasets.fetch("pairs.txt")


def test_a_room_without_internet(server, tmp_path, monkeypatch):
    room = tmp_path / "room"
    assert "pairs.txt, not downloaded" in CliRunner().invoke(main, ["data", "list"]).output
    result = CliRunner().invoke(main, ["data", "fetch", "--to", str(room)])
    assert result.stdout == f"{room / 'pairs.txt'}\n"
    server.requests.clear()
    monkeypatch.setenv("PPILIB_DATA", str(room))
    monkeypatch.setenv("PPILIB_CACHE", str(tmp_path / "another"))
    assert datasets.fetch("pairs.txt") == room / "pairs.txt"
    assert "present. This test. Licence: CC0" in CliRunner().invoke(main, ["data", "list"]).output
    (room / "pairs.txt").write_bytes(b"edited")
    with pytest.raises(InputError, match="checksum differs. Delete it"):
        datasets.fetch("pairs.txt")
    assert (room / "pairs.txt").read_bytes() == b"edited" and not server.requests


def test_unknown_names(server):
    result = CliRunner().invoke(main, ["data", "fetch", "tiny", "tinny"])
    assert result.exit_code == 1 and "one of tiny, not 'tinny'" in result.output
    with pytest.raises(InputError, match="one of tiny"):
        datasets.load("tinny")
    assert not server.requests


def test_the_current_go_is_named_by_release(server, tmp_path):
    result = CliRunner().invoke(main, ["data", "fetch", "--go", "yeast", "--to", str(tmp_path)])
    assert result.exit_code == 0
    assert files_in(tmp_path) == ["go-basic_2030-01-02.obo", "yeast_2030-01-02.gaf.gz"]
    assert (tmp_path / "yeast_2030-01-02.gaf.gz").read_bytes() == GAF


@pytest.mark.parametrize(
    ("address", "content"),
    [
        ("/ontology/go-basic.obo", OBO[:60]),
        ("/ontology/go-basic.obo", b"<html>Please log in</html>"),
        ("/annotations/gaf/YEAST-mod.gaf.gz", GAF[:-6]),
        ("/annotations/gaf/YEAST-mod.gaf.gz", None),
    ],
)
def test_a_bad_go_download_leaves_nothing(server, tmp_path, address, content):
    server.files[address] = content
    with pytest.raises(InputError, match="Nothing was kept. Try again"):
        datasets.fetch_go("yeast")
    assert files_in(tmp_path) == []


def test_a_file_that_is_served_unpacked_is_kept_packed(server, tmp_path, monkeypatch):
    files = datasets.registry()["files"]
    files["pairs.txt.gz"] = files["pairs.txt"] | {"gzip": True}
    datasets.fetch("pairs.txt.gz").write_bytes(gzip.compress(PAIRS, mtime=0)[:-6])
    assert gzip.decompress(datasets.fetch("pairs.txt.gz").read_bytes()) == PAIRS
    (tmp_path / "pairs.txt.gz").write_bytes(gzip.compress(PAIRS, 1, mtime=0))
    monkeypatch.setenv("PPILIB_DATA", str(tmp_path))
    assert datasets.fetch("pairs.txt.gz") == tmp_path / "pairs.txt.gz"
    assert len(server.requests) == 2


PORTAL = (
    "#Complex ac\tRecommended name\tTaxonomy identifier\t"
    "Identifiers (and stoichiometry) of molecules in complex\tExpanded participant list\n"
    "CPX-1\tThe first\t9606\t{0}\t{0}\n"
)
DETECT = ("detect", "pairs.txt", "--method", "mcl", "--organism", "Human", "-o", "found.tsv")


@pytest.fixture
def human(server, tmp_path, monkeypatch):
    """The toy's GO and one complex, both by accession, and a network by symbol that has A twice."""
    toy = bundled("data") / "toy"
    rows = [line.split("\t") for line in (toy / "annotations.gaf").read_text().splitlines()]
    for row in rows:
        if len(row) > 1:
            row[1], row[10] = f"P{ord(row[2]):05}", f"OLD{row[2]}"
    gaf = "".join("\t".join(row) + "\n" for row in rows)
    server.files |= {
        "/ontology/go-basic.obo": (toy / "ontology.obo").read_bytes() + b"\n[Typedef]\nid: x\n",
        "/annotations/gaf/HUMAN-uniprot.gaf.gz": gzip.compress(gaf.encode(), mtime=0),
        "/complextab/9606.tsv": PORTAL.format("P00065(1)|P00066(1)|P00067(2)").encode(),
    }
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.txt").write_text("A\tB\nB\tC\nC\tOLDA\nOLDA\tB\n")
    return server


def test_an_organism_brings_go_and_known_complexes(human, command, tmp_path):
    assert "OLDA into A" in command(*DETECT).stderr
    found = (tmp_path / "found.tsv").read_text()
    assert found.count("\tknown\tThe first") == 3 and "OLDA" not in found
    record = json.loads((tmp_path / "found.tsv.json").read_text())
    assert record["options"] == {"organism": "human", "complex_portal_release": "2030-01-14"}
    assert record["go_release"] == datasets.toy().go.release
    assert "complex-portal-human_2030-01-14.tsv" in [each["file"] for each in record["inputs"]]
    scores = command("evaluate", "found.tsv", "--network", "pairs.txt", "--organism", "human")
    assert "matching_f\t1\n" in scores.stdout


def test_an_organisms_files_are_downloaded_once_per_release(human):
    first = datasets.fetch_organism("human")
    human.files["/complextab/9606.tsv"] += b"a later row\n"
    assert datasets.fetch_organism("human") == first and b"later" not in first[2].read_bytes()
    human.changed = "Fri, 01 Mar 2030"
    second = datasets.fetch_organism("human")[2]
    assert second.name == "complex-portal-human_2030-03-01.tsv" and b"later" in second.read_bytes()
    human.changed = None
    assert organisms._today() in datasets.fetch_organism("human")[2].name


@pytest.mark.parametrize("answer", [None, b"<html>Please log in</html>\n" * 2])
def test_an_organism_works_offline_and_says_with_which_release(human, command, caplog, answer):
    served = human.files
    human.files = dict.fromkeys(served, answer)
    assert "Nothing was kept" in command(*DETECT).stderr
    human.files = served
    command("data", "fetch", "--organism", "human")
    human.files, human.changed = dict.fromkeys(served, answer), "Fri, 01 Mar 2030"
    assert "Complex Portal of 2030-01-14" in command(*DETECT).stderr
    assert caplog.text.count("Using the copy of 2030-01-14") == 3


def test_an_organism_in_a_room_without_internet(human, command, tmp_path, monkeypatch):
    command("data", "fetch", "--organism", "human", "--to", "room")
    human.files = {}
    monkeypatch.setenv("PPILIB_DATA", "room")
    monkeypatch.setenv("PPILIB_CACHE", "another")
    assert "1 known" in command(*DETECT).stderr


def test_an_organisms_complexes_give_way(human, command, tmp_path):
    (tmp_path / "mine.txt").write_text("olda b c\n")
    assert "1 known" in command(*DETECT, "--reference", "mine.txt").stderr
    assert "/complextab/9606.tsv" not in human.requests
    human.files["/complextab/9606.tsv"] = PORTAL.format("P00075(1)|P00076(1)").encode()
    result = command(*DETECT)
    assert result.exit_code == 0 and "lists too few of these proteins" in result.stderr
    assert "Give one of" in command(*DETECT, "--go", "go_yeast_2011").stderr


def test_every_registered_file_is_used_and_credited():
    files = datasets.registry()["files"]
    assert {f for entry in datasets.registry()["datasets"].values() for f in entry["files"]} == {
        *files
    }
    for entry in files.values():
        assert entry["url"].startswith("https://") and entry["credit"] and entry["licence"]


@pytest.mark.parametrize(
    ("name", "proteins", "pairs", "baits"),
    [
        ("gavin2006", 2761, 18_206, 1993),
        ("krogan2006", 5325, 37_646, 2226),
        ("opencell", 5180, 28_463, 1337),
        ("collins2007", 1622, 9074, 0),
        ("gavin2006_socioaffinity", 1855, 7669, 0),
        ("krogan2006_core", 2708, 7123, 0),
        ("dip", 4930, 17_201, 0),
        ("biogrid_yeast", 5640, 59_748, 0),
        ("mips_physical", 4153, 7417, 0),
        ("bioplex3_293t", 13_957, 118_162, 0),
    ],
)
def test_published_networks(real_data, name, proteins, pairs, baits):
    network = datasets.load(name)
    assert (len(network.proteins), network.n_pairs, len(network.baits)) == (proteins, pairs, baits)


def test_published_references_and_checksums(real_data):
    assert datasets.load("gavin2006").purifications["purification"].nunique() == 2166
    for name, count, proteins in [("cyc2008", 408, 1627), ("mips", 220, 1095)]:
        known = datasets.load(name)
        assert (len(known), len(set().union(*known))) == (count, proteins)
    assert len(datasets.load("corum_human")) == 2417
    for name in datasets.registry()["files"]:
        assert (real_data / name).is_file() and datasets.fetch(name).samefile(real_data / name)
