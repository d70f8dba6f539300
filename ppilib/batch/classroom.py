"""Hand the notebooks and the manual out to a student."""

import re
from pathlib import Path

import nbformat

from ppilib.batch.notebooks import MANUAL, find_notebooks, fold_published, read_notebook, tagged
from ppilib.locations import bundled


def hand_out(folder: Path, profile: str = "paper") -> tuple[list[str], list[str]]:
    """Copy the notebooks, without outputs, and give the names of those copied and those kept."""
    (folder / MANUAL).mkdir(parents=True, exist_ok=True)
    for page in bundled("docs").glob("*.md"):
        text = page.read_text("utf-8").replace("](../notebooks/", "](../")
        # What else lies outside the manual is not in the folder, so its link becomes plain text.
        text = re.sub(r"\[([^][]*)\]\(\.\./(?!\w+\.ipynb)[^)]*\)", r"\1", text)
        _create(folder / MANUAL / page.name, text)
    copied: list[str] = []
    kept: list[str] = []
    for path in find_notebooks():
        notebook = read_notebook(path)
        for cell in tagged(notebook, "parameters"):
            cell.source = re.sub(r'(?m)^profile = "\w+"', f'profile = "{profile}"', cell.source)
        if profile == "demo":
            fold_published(notebook)
        text = nbformat.writes(notebook).replace("](../docs/", f"]({MANUAL}/")
        (copied if _create(folder / path.name, text) else kept).append(path.name)
    return copied, kept


def _create(path: Path, text: str) -> bool:
    """Write a file unless it is there already, and say whether it was written."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
