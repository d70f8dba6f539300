"""Text with separators as cells: row by row, or in large blocks through pandas."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath
from ppilib.io.tables.cells import NO_NUMBER, as_text
from ppilib.io.tables.sources import COMMENT, Line, Positions, Sample, Source
from ppilib.io.text import open_text
from ppilib.progress import progress

BLOCK_CHARACTERS = 2**25  # Parsed at a time, so that columns that are not needed take no room.
AT_ONCE = 2  # So many blocks are parsed side by side.
HEAD_CHARACTERS = 2**18
LONGEST_CELL_LINES = 1_000
# Tab-separated text up to a quote that opens a cell and does not close it, as in databases' free
# text. A quoted cell may hold tabs or line breaks, but with both it has swallowed other rows.
UP_TO_STRAY_QUOTE = re.compile(
    r'((?:[^"]++|(?<=[^\t\n])"|"(?:[^"\t]++|"")*+"|"(?:[^"\n]++|"")*+")*+)"?'
)
CROWDED = (
    "there are more cells than columns. Label every column, put quotes around a cell that "
    "holds the separator, or give the option `separator`."
)
UNCLOSED = "a quote is opened but not closed. Close or remove it."


@dataclass(frozen=True, eq=False, kw_only=True)
class Delimited(Source):
    """A text file, whose `name` is its path."""

    encoding: str

    def lines(self, unbroken: bool = False) -> Iterator[Line]:
        for first, block in self._text(1, HEAD_CHARACTERS):
            for line, cells in self._records(first, block):
                if unbroken and any("\n" in cell for cell in cells):
                    self.fail(UNCLOSED, line)
                if any(texts := [*map(as_text, cells)]):
                    yield line, texts

    def blocks(
        self, start: int, width: int, sample: Sample, text: Positions, numbers: Positions
    ) -> Iterator[tuple[pd.DataFrame, int]]:
        # Other columns are cut to one byte. Those past the table's width catch crowded rows.
        columns = range(max(width, *map(len, sample)) + 1)
        types = {at: "S1" for at in columns if at not in numbers} | dict.fromkeys(text, "object")
        cells = (cell for row in sample for at, cell in enumerate(row) if at in numbers)
        commas = self.separator == ";" and any(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells)

        def parsed(text: tuple[int, str]) -> tuple[pd.DataFrame, int]:
            first, block = text
            block, n_comments = COMMENT.subn("", block) if "#" in block else (block, 0)
            frame = self._parse(first, block, columns, types, "," if commas else ".")
            frame.index = self._line_numbers(first, block, len(frame), width)
            for spare in columns[width:]:
                for line in frame.index[np.asarray(frame[spare]) != b""]:
                    self.fail(CROWDED, line)
            return frame, n_comments

        texts = self._text(start, BLOCK_CHARACTERS)
        bar = progress(None, "Reading", unit=" rows", unit_scale=True)
        with bar, ThreadPoolExecutor(AT_ONCE) as pool:
            while jobs := [pool.submit(parsed, text) for text in islice(texts, AT_ONCE)]:
                for job in jobs:
                    yield job.result()
                    bar.update(len(job.result()[0]))

    def _text(self, start: int, size: int) -> Iterator[tuple[int, str]]:
        """The text from the line `start` on, in blocks of whole rows, with their first lines."""
        with open_text(self.name, self.encoding, measured=True) as file:
            for _ in range(start - 1):
                file.readline()
            while block := file.read(size) + file.readline():
                is_open = '"' in block and block.count('"') % 2
                for more in islice(file, LONGEST_CELL_LINES if is_open else 0):
                    block += more
                    if more.count('"') % 2:
                        break
                block += "\n" * (block[-1] != "\n")
                if "\0" in block:
                    line = start + block.count("\n", 0, block.index("\0"))
                    self.fail("this is not text. Save the table as UTF-8 text or as .xlsx.", line)
                if self.separator == " ":
                    block = block.replace("\t", " ")
                elif self.separator == "\t" and _has_odd_quotes(block):
                    block = "".join(UP_TO_STRAY_QUOTE.findall(block))
                yield start, block
                start += block.count("\n")

    def _records(self, first: int, block: str) -> Iterator[Line]:
        """Every row of a block, blank or not, with the line on which it starts."""
        reader = csv.reader(io.StringIO(block), delimiter=self.separator, skipinitialspace=True)
        line = first
        try:
            for cells in reader:
                yield line, cells
                line = first + reader.line_num
        except csv.Error:
            self.fail(UNCLOSED, line)

    def _parse(
        self, first: int, block: str, columns: range, types: dict[int, Any], decimal: str
    ) -> pd.DataFrame:
        try:
            # The blank line in front keeps pandas from taking a crowded first row for an index.
            return pd.read_csv(
                io.BytesIO(b"\n" + block.encode()),
                sep=self.separator,
                decimal=decimal,
                names=columns,
                index_col=False,
                dtype=types,
                keep_default_na=False,
                na_values={at: NO_NUMBER for at in columns if at not in types},
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            ).iloc[1:]
        except pd.errors.ParserError as error:
            place = re.search(r"(line|row) (\d+)", str(error))
            if place and place[1] == "row":
                self.fail(UNCLOSED, first + int(place[2]) - 1)
            self.fail(CROWDED, place and first + int(place[2]) - 2)

    def _line_numbers(self, first: int, block: str, n_rows: int, width: int) -> pd.Index:
        """Quoted cells may run over several lines, but not over what are plainly other rows."""
        if '"' not in block or n_rows == block.count("\n"):
            return pd.RangeIndex(first, first + n_rows)
        lines = []
        for line, cells in self._records(first, block):
            lines.append(line)
            for cell in (cell for cell in cells if "\n" in cell):
                if cell.count(self.separator) >= cell.count("\n") * max(width - 1, 1):
                    self.fail(UNCLOSED, line)
        return pd.Index(lines)


def from_text(path: FilePath, separator: str | None, encoding: str | None) -> Delimited:
    """Open a text file, and find its separator unless one is given."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"The encoding {encoding!r} is unknown. Try utf-16 or cp1252.") from None
    with open_text(path, encoding) as text:
        top, encoding = text.read(HEAD_CHARACTERS), text.encoding
    mark = separator or _find_separator(top.split("\n")[:300])
    mark = {"tab": "\t", r"\t": "\t", "space": " "}.get(mark, mark)
    source = Delimited(name=str(path), separator=mark, encoding=encoding)
    if re.match(r"(?i)\s*<(!doctype|html|\?xml)", top):
        source.fail("this is a web page or XML, not a table. Download or export it again.", 1)
    if len(mark) != 1 or mark in '"\r\n':
        source.fail(f"the separator must be one character, tab or space, not {separator!r}.")
    return source


def _has_odd_quotes(text: str) -> bool:
    """Whether a line has an odd number of quotes. This is ten times as quick as the pattern."""
    others = bytes(set(range(256)) - set(b'"\n'))
    return '"' in text and b'"' in text.encode().translate(None, others).replace(b'""', b"")


def _find_separator(lines: Iterable[str]) -> str:
    """A tab; else a semicolon or comma that splits most lines alike; else the commonest mark."""
    text = "\n".join(line for line in lines if not COMMENT.match(line))
    bare = re.sub(r'"[^"\n]*"|(?<=[\t;,])"[^"\t]*"', "x", text).split("\n")
    bare = [line.strip() for line in bare if re.search(r"[\t;, ]", line.strip())]
    if 2 * sum("\t" in line for line in bare) >= len(bare):
        return "\t"
    bare = [re.sub(r"(?<=[; ])-?\d+,\d+(?![^; ])", "0", line) for line in bare]  # Decimal commas.
    bare = [re.sub(r" *([;, ]) *", r"\1", line) for line in bare]
    alike = Counter((mark, line.count(mark)) for mark in ";," for line in bare if mark in line)
    for (mark, _), count in alike.most_common(1):
        if count >= 0.6 * len(bare):
            return mark
    return Counter(max(";, ", key=line.count) for line in bare).most_common(1)[0][0]
