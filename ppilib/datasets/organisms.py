"""A species' current GO and known complexes, which change with each release."""

import logging
import re
import tempfile
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

from ppilib.datasets import downloads
from ppilib.errors import InputError, check_choice
from ppilib.io.atomic import FilePath
from ppilib.io.text import open_text
from ppilib.locations import cache_dir, data_dirs

GO_SITE = "https://current.geneontology.org"
COMPLEX_PORTAL = "https://ftp.ebi.ac.uk/pub/databases/intact/complex/current/complextab"
# These files have no fixed checksum, so each must start rightly and hold a later mark: an ontology
# defines its relations last, and the others have a second line.
MARKS = {
    ".obo": ("format-version:", "[Typedef]"),
    ".gz": ("!", "\n"),
    ".tsv": ("#Complex ac", "\n"),
}


class Organism(NamedTuple):
    mnemonic: str  # UniProt's, by which GO names its files
    taxon: int  # NCBI's, by which Complex Portal names its files
    usual_ids: str = "mod"  # those of the model organism's database, or "uniprot"


ORGANISMS = {
    "arabidopsis": Organism("ARATH", 3702),
    "ecoli": Organism("ECOLI", 83333, "uniprot"),
    "fly": Organism("DROME", 7227),
    "human": Organism("HUMAN", 9606, "uniprot"),
    "mouse": Organism("MOUSE", 10090),
    "pombe": Organism("SCHPO", 284812),
    "rat": Organism("RAT", 10116),
    "worm": Organism("CAEEL", 6239),
    "yeast": Organism("YEAST", 559292),
    "zebrafish": Organism("DANRE", 7955),
}


def fetch_organism(name: str, folder: FilePath | None = None) -> tuple[Path, Path, Path]:
    """Get the current GO, a species' annotations, and its complexes from Complex Portal.

    A file is downloaded only if the server has a newer one than this machine. If the server does
    not answer, the newest copy serves, with a warning that gives its date. The annotations are
    those keyed by UniProt accession, as Complex Portal is, so that the two meet.

    Args:
        name: arabidopsis, ecoli, fly, human, mouse, pombe, rat, worm, yeast or zebrafish.
        folder: Where to put copies, such as a folder that will serve as `PPILIB_DATA`.

    Returns:
        The paths of the ontology and the annotations, for `read_go`, and of the complexes, for
        `read_complexes`. Each name ends in the day on which the server's file last changed.

    Example:
        >>> import ppilib
        >>> obo, gaf, complexes = ppilib.datasets.fetch_organism("human")  # doctest: +SKIP
        >>> go, known = ppilib.read_go(obo, gaf), ppilib.read_complexes(complexes)  # doctest: +SKIP
    """
    obo, gaf = current_go(name)
    return _copied(obo, folder), _copied(gaf, folder), _copied(current_complexes(name), folder)


def fetch_go(species: str, folder: FilePath | None = None) -> tuple[Path, Path]:
    """Get the current GO and a species' annotations, keyed as its own database keys genes.

    Args:
        species, folder: As `name` and `folder` of `fetch_organism`.

    Returns:
        The paths of the ontology and the annotations, for `read_go`. Both are named after the
        ontology's release, so that a later one replaces nothing.

    Example:
        >>> import ppilib
        >>> go = ppilib.read_go(*ppilib.datasets.fetch_go("yeast"))  # doctest: +SKIP
    """
    check_choice("species", species, ORGANISMS)
    mnemonic, _, ids = ORGANISMS[species]
    target = cache_dir() if folder is None else Path(folder)
    with tempfile.TemporaryDirectory() as staging:
        urls = _go_addresses(f"{mnemonic}-{ids}")
        obo, gaf = (_download_whole(url, Path(staging, Path(url).name)) for url in urls)
        stated = re.search(r"^data-version: \D*([\d-]{10})", obo.read_text("utf-8"), re.MULTILINE)
        release = stated[1] if stated else _today()
        return (
            downloads.copy_to(obo, target / f"go-basic_{release}.obo"),
            downloads.copy_to(gaf, target / f"{species}_{release}.gaf.gz"),
        )


def current_go(name: str) -> tuple[Path, Path]:
    """The paths of the ontology and of an organism's annotations, keyed by UniProt accession."""
    check_choice("The organism", name, ORGANISMS)
    obo, gaf = _go_addresses(f"{ORGANISMS[name].mnemonic}-uniprot")
    return _current(obo, "gene-ontology", ".obo"), _current(gaf, f"annotations-{name}", ".gaf.gz")


def current_complexes(name: str) -> Path:
    """The path of an organism's curated complexes; the predicted ones are another file."""
    url = f"{COMPLEX_PORTAL}/{ORGANISMS[name].taxon}.tsv"
    return _current(url, f"complex-portal-{name}", ".tsv")


def release_of(path: Path) -> str:
    """The date in the name of a current file."""
    return path.name.rpartition("_")[2].partition(".")[0]


def _go_addresses(annotations: str) -> tuple[str, str]:
    return f"{GO_SITE}/ontology/go-basic.obo", f"{GO_SITE}/annotations/gaf/{annotations}.gaf.gz"


def _current(url: str, stem: str, ending: str) -> Path:
    """The server's present file under a dated name, or failing that the newest one at hand."""
    pattern = f"{stem}_????-??-??{ending}"
    at_hand = {release_of(path): path for folder in data_dirs() for path in folder.glob(pattern)}
    day = _last_change(url)
    if day in at_hand:
        return at_hand[day]
    if day is not None or not at_hand:
        try:
            day = day or _today()
            return _download_whole(url, cache_dir() / f"{stem}_{day}{ending}")
        except InputError:
            if not at_hand:
                raise
    newest = max(at_hand)
    logging.getLogger("ppilib").warning(f"Could not get {url}. Using the copy of {newest}.")
    return at_hand[newest]


def _last_change(url: str) -> str | None:
    """The day on which the file last changed, or today if the server keeps that to itself."""
    import requests

    headers, timeout = downloads.HEADERS, downloads.TIMEOUT_SECONDS
    try:
        with requests.get(url, stream=True, headers=headers, timeout=timeout) as answer:
            answer.raise_for_status()
            return parsedate_to_datetime(answer.headers.get("Last-Modified", "")).date().isoformat()
    except requests.RequestException:
        return None
    except ValueError:
        return _today()


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


def _download_whole(url: str, target: Path) -> Path:
    start, mark = MARKS[target.suffix]
    remedy = "and give its path as the ontology, the annotations or the reference"
    with tempfile.TemporaryDirectory() as staging:
        downloads.download(url, draft := Path(staging, target.name), None, remedy)
        try:
            with open_text(draft) as lines:
                is_whole = next(lines, "").startswith(start) and sum(mark in row for row in lines)
        except InputError:
            is_whole = False
        if not is_whole:
            raise InputError(
                f"{url} sent an incomplete file, or another kind. Nothing was kept. "
                f"Try again, or get it another way, {remedy}."
            )
        return downloads.copy_to(draft, target)


def _copied(path: Path, folder: FilePath | None) -> Path:
    return path if folder is None else downloads.copy_to(path, Path(folder, path.name))
