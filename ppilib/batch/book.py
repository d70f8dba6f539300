"""The pages of an output folder as a book: an index, previous and next, and the manual."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from ppilib.batch.notebooks import MANUAL
from ppilib.batch.pages import MARK, notebook_page, text_page
from ppilib.io.atomic import atomic
from ppilib.locations import bundled


class Book:
    """The notebooks that were run into `folder` before, and those called `names`."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.folder = folder
        notebooks = folder.glob("*.ipynb")
        earlier = {path.stem for path in notebooks if _is_ours(path.with_suffix(".html"))}
        self.chapters = sorted(earlier.union(names))
        # A new chapter gives the earlier ones new neighbours, and their links a place to go.
        self._outdated = earlier if earlier != set(self.chapters) else set()
        self._has_index = "index" not in self.chapters and _is_free(folder / "index.html")
        self._manual = {path.stem: path for path in sorted(bundled("docs").glob("*.md"))}
        self._needs_manual = (folder / MANUAL).is_dir()

    def add(self, name: str, notebook: NotebookNode) -> None:
        """Write the page of one executed notebook."""
        at, links = self.chapters.index(name), []
        if at:
            links.append(_link(self.chapters[at - 1], "← Previous: {}"))
        if self._has_index:
            links.append(_link("index", "Contents"))
        if at + 1 < len(self.chapters):
            links.append(_link(self.chapters[at + 1], "Next: {} →"))
        page = notebook_page(notebook, name, f"<nav>{''.join(links)}</nav>", self._address)
        write_text(self.folder / f"{name}.html", page)
        self._outdated.discard(name)

    def finish(self) -> None:
        """Write the index, the manual if a page links to it, and the pages that are out of date."""
        contents = ["# Contents\n"]
        for name in self.chapters:
            notebook = nbformat.read(self.folder / f"{name}.ipynb", 4)
            if name in self._outdated:
                self.add(name, notebook)
            prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
            contents.append(f"- {_link(name, _title(prose, name))}")
        if self._needs_manual:
            contents += ["\n## Manual\n", *self._write_manual()]
        if self._has_index:
            page = text_page("\n".join(contents), "Contents", "", self._address)
            write_text(self.folder / "index.html", page)

    def _write_manual(self) -> list[str]:
        """Gives its lines of the index."""

        def address(url: str) -> str | None:
            is_beside = urlsplit(url).path.removesuffix(".md") in self._manual
            found = self._address(f"../docs/{url}" if is_beside else url)
            return found if found in (None, url) else f"../{found}"

        (self.folder / MANUAL).mkdir(exist_ok=True)
        navigation = f"<nav>{_link('../index', 'Contents')}</nav>" * self._has_index
        lines = []
        for name, source in self._manual.items():
            text, page = source.read_text("utf-8"), self.folder / MANUAL / f"{name}.html"
            if _is_free(page):
                write_text(page, text_page(text, _title(text, name), navigation, address))
            lines.append(f"- {_link(f'{MANUAL}/{name}', _title(text, name))}")
        return lines

    def _address(self, url: str) -> str | None:
        """Where a notebook's link leads in the book."""
        parts = urlsplit(url)
        if parts.scheme or parts.netloc or not parts.path:
            return url
        path, place = Path(unquote(parts.path)), f"#{parts.fragment}" * bool(parts.fragment)
        if path.suffix == ".ipynb":
            return f"{quote(path.stem)}.html{place}" if path.stem in self.chapters else None
        if path.parent.name in ("docs", MANUAL) and path.stem in self._manual:
            self._needs_manual = True
            return f"{MANUAL}/{path.stem}.html{place}"
        if path.is_file() and path.resolve().is_relative_to(self.folder.resolve()):
            return quote(path.resolve().relative_to(self.folder.resolve()).as_posix()) + place
        return None


def write_text(path: Path, text: str) -> None:
    """Write a text file whole or not at all."""
    with atomic(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _link(name: str, text: str) -> str:
    return f'<a href="{quote(name)}.html">{html.escape(text.replace("{}", name))}</a>'


def _title(markdown: str, otherwise: str) -> str:
    heading = re.search(r"(?m)^# (.+)", markdown)
    return heading[1] if heading else otherwise


def _is_ours(page: Path) -> bool:
    return page.is_file() and MARK.encode() in page.read_bytes()


def _is_free(page: Path) -> bool:
    return not page.exists() or _is_ours(page)
