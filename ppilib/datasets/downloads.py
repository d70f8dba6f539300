"""The registry of public files, and how they reach this machine."""

import gzip
import hashlib
import shutil
import tempfile
import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import ppilib
from ppilib.errors import InputError, check_choice
from ppilib.io.atomic import FilePath, atomic
from ppilib.locations import bundled, cache_dir, data_dirs
from ppilib.progress import progress

TIMEOUT_SECONDS = 30
# Some servers refuse a library's default name, and all like to know who is asking.
HEADERS = {"User-Agent": f"ppilib/{ppilib.__version__}"}


@cache
def registry() -> dict[str, dict[str, Any]]:
    """What can be downloaded, as data/registry.toml lists it.

    Returns:
        Under `datasets`, each data set's `about`, `kind` and `files`. Under `files`, each file's
        `url`, `sha256`, `credit` and `licence`.

    Example:
        >>> registry()["datasets"]["cyc2008"]["files"]
        ['cyc2008.txt']
    """
    return tomllib.loads((bundled("data") / "registry.toml").read_text(encoding="utf-8"))


def locate(file_name: str) -> Path:
    """Where a file is or will be: in `PPILIB_DATA` if it is there, else in the cache."""
    places = [folder / file_name for folder in data_dirs()]
    return next(filter(Path.is_file, places), places[-1])


def fetch(file_name: str, folder: FilePath | None = None) -> Path:
    """Get a registered file, with its checksum verified.

    The folder named by `PPILIB_DATA` is looked in first and never written to. Otherwise the
    file is downloaded once into the cache.

    Args:
        file_name: One of `registry()["files"]`.
        folder: Where to put a copy.

    Returns:
        The path of the file, or of its copy.

    Example:
        >>> "cyc2008.txt" in registry()["files"]
        True
        >>> fetch("cyc2008.txt").name  # doctest: +SKIP
        'cyc2008.txt'
    """
    check_choice("The file", file_name, registry()["files"])
    entry = registry()["files"][file_name]
    path = locate(file_name)
    if not _intact(path, entry):
        packed = ", packed with gzip" if entry.get("gzip") else ""
        if path.parent != cache_dir():
            raise InputError(
                f"{path} is not the published file: its checksum differs. "
                f"Delete it, or replace it with {entry['url']}{packed}."
            )
        remedy = f"save it as {file_name}{packed} in a folder, and set PPILIB_DATA to that folder"
        with tempfile.TemporaryDirectory() as staging:
            download(entry["url"], draft := Path(staging, file_name), entry["sha256"], remedy)
            if packed:
                draft.write_bytes(gzip.compress(draft.read_bytes(), mtime=0))
            copy_to(draft, path)
    return path if folder is None else copy_to(path, Path(folder, file_name))


def _intact(path: Path, entry: dict[str, Any]) -> bool:
    try:
        content = gzip.decompress(path.read_bytes()) if entry.get("gzip") else path.read_bytes()
    except (OSError, EOFError, zlib.error):
        return False
    return hashlib.sha256(content).hexdigest() == entry["sha256"]


def copy_to(source: Path, target: Path) -> Path:
    """Copy a file whole or not at all, and give its new path."""
    if source.resolve() != target.resolve():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic(target) as draft:
                shutil.copyfile(source, draft)
        except (OSError, InputError) as error:
            raise InputError(
                f"Cannot write {target}. Choose a folder that is writable and has room; "
                "PPILIB_CACHE sets the one for downloads."
            ) from error
    return target


def download(url: str, path: Path, sha256: str | None, remedy: str) -> None:
    """Pooch writes to a temporary file, and gives it its name only once it is verified."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    with progress(None, path.name, total=1, unit="B", unit_scale=True) as bar:
        downloader = pooch.HTTPDownloader(
            bar, chunk_size=2**16, timeout=TIMEOUT_SECONDS, headers=HEADERS
        )
        try:
            pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
        except (requests.RequestException, ValueError) as error:
            causes = {
                requests.HTTPError: f"the server answered {str(error).partition(' for url')[0]}",
                requests.exceptions.ChunkedEncodingError: "the transfer broke off",
                requests.RequestException: "the server could not be reached",
                ValueError: "its checksum is not that of the published file",
            }
            cause = next(text for kind, text in causes.items() if isinstance(error, kind))
            raise InputError(
                f"Could not download {path.name}: {cause}. Nothing was kept. "
                f"Try again, or get {url} another way, {remedy}."
            ) from error
