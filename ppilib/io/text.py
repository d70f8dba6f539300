"""Opening text files, packed or not, within the limits on size."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from bs4 import UnicodeDammit

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath

MAX_BYTES = 8 * 10**9
MAX_ROWS = 50_000_000
SAMPLE_BYTES = 2**26  # So much of a file tells its encoding, and whether it is past a limit.
ENCODINGS = ("utf-8", "cp1252")  # UTF-16 is known by its byte-order mark.


def _only_member(file: IO[bytes]) -> IO[bytes]:
    """The table in a zip archive, beside which databases put a read-me at most."""
    archive = zipfile.ZipFile(file)
    extras = ("readme", "license", "__macosx")
    names = [n for n in archive.namelist() if n[-1] != "/" and not n.lower().startswith(extras)]
    if len(names) != 1:
        raise InputError(f"{file.name} holds {len(names)} files. Unpack it and name one.")
    return archive.open(names[0])


UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def ending(path: FilePath) -> str:
    """The ending that tells a file's format: `.gmt` for `sets.GMT.gz`."""
    name = Path(Path(path).name.lower())
    return name.with_suffix("").suffix if name.suffix in UNPACKERS else name.suffix


def is_file_name(text: str) -> bool:
    """Whether text names a file and not a protein, even if there is no such file."""
    endings = (".txt", ".tsv", ".csv", ".tab", ".dat", ".list", ".xlsx", ".xls", ".ods", *UNPACKERS)
    is_path = text.lower().endswith(endings) or text.startswith(("/", "~", "./", "../"))
    return is_path or os.path.isfile(text)  # noqa: PTH113 (`Path.is_file` fails on a long text.)


def files_among(*sources: object) -> tuple[Path, ...]:
    """Those of a reader's sources that are files."""
    return tuple(
        Path(s).expanduser().absolute() for s in sources if isinstance(s, str | os.PathLike)
    )


@contextmanager
def open_text(
    path: FilePath, encoding: str | None = None, *, measured: bool = False
) -> Iterator[io.TextIOWrapper]:
    """Open a text file, unpacking it by its ending. Whatever goes wrong raises InputError.

    A file past the limits is refused first, unless an earlier call has `measured` it.
    """
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"{path} is a folder or a pipe. Name a file.")
        with Path(path).open("rb") as file:
            stream = UNPACKERS.get(Path(path).suffix.lower(), lambda plain: plain)(file)
            if not measured:
                _measure(path, file, stream)
            if encoding is None:
                start = stream.read(SAMPLE_BYTES) + stream.readline() or b"\n"
                encoding = UnicodeDammit(start, user_encodings=ENCODINGS).original_encoding
                stream.seek(0)
            text = io.TextIOWrapper(stream, encoding)
            if text.read(1) != "\ufeff":  # A byte-order mark is no part of the text.
                text.seek(0)
            yield text
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} text throughout. Save it as UTF-8, or give the option "
            "`encoding`. If it is packed, end its name in .gz or .zip."
        ) from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. "
            "Check the name and its ending, or get the file again."
        ) from error


def check_size(name: object, size: float, rows: float = 0) -> None:
    """Refuse more unpacked bytes or rows than the limits allow."""
    if size > MAX_BYTES or rows > MAX_ROWS:
        limit = f"{MAX_BYTES / 1e9:g} GB unpacked" if size > MAX_BYTES else f"{MAX_ROWS:,} rows"
        raise InputError(f"{name} is past the limit of {limit}. Keep only the part that you need.")


def _measure(path: FilePath, file: IO[bytes], stream: IO[bytes]) -> None:
    """Count bytes and lines before anything is parsed, in constant memory."""
    stored = os.fstat(file.fileno()).st_size
    check_size(path, stored)
    if stream is file and stored <= MAX_ROWS:
        return
    size = rows = 0
    while block := stream.read(2**20):
        size, rows = size + len(block), rows + block.count(b"\n")
        # A file that is on course for well over a limit need not be counted to its end.
        ahead = max(1, 0.8 * stored / file.tell()) if size > SAMPLE_BYTES else 1
        check_size(path, size * ahead, (rows - 1) * ahead)
    stream.seek(0)
