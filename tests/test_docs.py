"""The docs' links lead somewhere, their examples run, and what stands in two places agrees."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/cocomplex.md"])
def test_the_examples_find_complexes(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(code, names)
    scores = names["ppilib"].evaluate(names["found"], names["known"], names["network"])
    assert scores["matching_f"] > 0.5


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


def test_the_readme_repeats_the_benchmarks_figures():
    """Notebook 15's claims tie that row to what it computes."""
    page = (ROOT / "docs/benchmark.md").read_text()
    ours, _, peer = re.search(r"geometric mean, yeast \|(.*?)\|(.*?)\|(.*?)\|", page).groups()
    words = f"**{float(ours):.2f}** (geometric mean), against {float(peer):.2f} for the best peer"
    assert words in PAGES[0].read_text()
