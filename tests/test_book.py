"""The exported pages work offline, and no link in them or in a classroom folder is dead."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from ppilib.batch.book import Book
from ppilib.batch.notebooks import PUBLISHED, find_notebooks, fold_published
from ppilib.batch.pages import text_page


def export(folder, notebooks):
    book = Book(folder, notebooks)
    for name, notebook in notebooks.items():
        nbformat.write(notebook, folder / f"{name}.ipynb")
        book.add(name, notebook)
    book.finish()


def prose(*texts):
    return new_notebook(cells=list(map(new_markdown_cell, texts)))


def links(page):
    return re.findall(r'<a href="(.*?)"', page.read_text())


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The prose of all our notebooks, and the manual."""
    folder, texts = tmp_path_factory.mktemp("book"), {}
    for path in find_notebooks():
        cells = nbformat.read(path, 4).cells
        texts[path.stem] = prose(*(cell.source for cell in cells if cell.cell_type == "markdown"))
    export(folder, texts)
    return {page: BeautifulSoup(page.read_text(), "html.parser") for page in folder.rglob("*.html")}


def test_no_link_is_dead(pages):
    assert {"index.html", "ledger.html"} < {page.name for page in pages}
    ids = {page: {"", *(tag["id"] for tag in soup(id=True))} for page, soup in pages.items()}
    for page, soup in pages.items():
        for url in (urlsplit(link["href"]) for link in soup("a", href=True)):
            if not url.scheme:
                target = (page.parent / unquote(url.path or page.name)).resolve()
                assert url.fragment in ids.get(target, ()), f"{page.name}: {url.geturl()}"


def test_formulas_are_typeset_and_nothing_is_fetched(pages):
    assert sum(len(soup("math")) for soup in pages.values()) > 50
    for page, soup in pages.items():
        assert not soup(["script", "link"]), page.name
        texts = (text for text in soup.body(string=True) if not text.find_parent(["code", "pre"]))
        assert [text for text in texts if re.search(r"\$|\\[a-z]", text)] == [], page.name


def test_a_formula_holds_no_markup():
    page = text_page(r"$\text{<b>} a < \frac{1}{2}$ and $\frac{$", "", "", str)
    assert "<mfrac>" in page and "<b>" not in page


def test_a_later_run_joins_the_book(tmp_path):
    export(tmp_path, {"a": prose("# First", "See [the other](b%20b.ipynb).")})
    assert links(tmp_path / "a.html") == ["index.html"] * 2
    export(tmp_path, {"b b": prose("# Second")})
    assert links(tmp_path / "a.html")[:3] == ["index.html", "b%20b.html", "b%20b.html"]
    assert links(tmp_path / "b b.html")[:2] == ["a.html", "index.html"]
    assert re.findall(r'html">(\w+)', (tmp_path / "index.html").read_text()) == ["First", "Second"]
    assert not (tmp_path / "manual").exists()


def test_pages_of_the_users_own_are_left_alone(tmp_path):
    for name in ("index.html", "mine.html", "mine.ipynb"):
        (tmp_path / name).write_text("my work")
    export(tmp_path, {"a": prose("# First")})
    assert {(tmp_path / name).read_text() for name in ("index.html", "mine.html")} == {"my work"}


def test_remarks_on_the_published_data_are_folded_away(tmp_path):
    notebook = prose("Always true.", f"{PUBLISHED}** it is *so*.")
    fold_published(notebook)
    export(tmp_path, {"a": notebook})
    (folded,) = BeautifulSoup((tmp_path / "a.html").read_text(), "html.parser")("details")
    assert folded.blockquote.em.text == "so"


def test_no_link_is_dead_in_a_classroom(command, tmp_path):
    command("classroom", tmp_path)
    files = [*tmp_path.glob("*.ipynb"), *tmp_path.glob("manual/*.md")]
    targets = {
        file.parent / target
        for file in files
        for target in re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", file.read_text())
    }
    assert tmp_path / "manual/input.md" in targets
    assert [target for target in targets if not Path(target).exists()] == []
