"""Where the bundled notebooks and data are, and where downloads and caches go."""

import os
from pathlib import Path
from typing import Literal

import platformdirs


def bundled(folder: Literal["data", "notebooks"]) -> Path:
    """Locate a folder that the wheel carries inside the package, and a checkout beside it."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def cache_dir() -> Path:
    """The folder for downloads and parsed files: `PPILIB_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("PPILIB_CACHE") or platformdirs.user_cache_dir("ppilib"))


def data_dirs() -> list[Path]:
    """Where downloaded files are looked for: in `PPILIB_DATA` if it is set, then in the cache."""
    provided = os.environ.get("PPILIB_DATA")
    return [Path(provided).expanduser(), cache_dir()] if provided else [cache_dir()]
