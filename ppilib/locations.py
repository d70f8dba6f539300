"""Where the bundled notebooks and data are, and where downloads and parsed files are kept."""

import hashlib
import inspect
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import platformdirs

Parsed = TypeVar("Parsed")


def bundled(folder: Literal["data", "docs", "notebooks"]) -> Path:
    """Locate a folder that the wheel carries inside the package, and a checkout beside it.

    Args:
        folder: "data" or "notebooks".

    Returns:
        Its path.

    Example:
        >>> from ppilib.locations import bundled
        >>> (bundled("data") / "example" / "pulldowns.tsv").is_file()
        True
    """
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def cache_dir() -> Path:
    """The folder for downloads and parsed files: `PPILIB_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("PPILIB_CACHE") or platformdirs.user_cache_dir("ppilib"))


def data_dirs() -> list[Path]:
    """Where downloaded files are looked for: in `PPILIB_DATA` if it is set, then in the cache."""
    provided = os.environ.get("PPILIB_DATA")
    return [Path(provided).expanduser(), cache_dir()] if provided else [cache_dir()]


def checksum(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def parsed_once(path: Path, parse: Callable[[Path], Parsed], *helpers: Any) -> Parsed:
    """Give `parse(path)`, which joblib keeps until the file, or the code that parses it, changes.

    That code is the source files of `parse` and of the `helpers`.
    """
    from joblib import Memory

    key = [checksum(path), *(checksum(Path(inspect.getfile(code))) for code in (parse, *helpers))]
    with suppress(OSError, ValueError):  # A read-only or garbled cache only costs time.
        memory = Memory(cache_dir() / "parsed", compress=1, verbose=0)  # Packing adds a checksum.
        kept = memory.cache(_pickled, ignore=["parse", "path"])
        kept.warn = lambda message: None  # A damaged entry is replaced, which needs no traceback.
        return pickle.loads(kept(parse, path, (parse.__name__, key)))
    return parse(path)


def _pickled(parse: Callable[[Path], Any], path: Path, key: object) -> bytes:
    """Python loads a pickle of many names much faster than joblib would."""
    return pickle.dumps(parse(path))
