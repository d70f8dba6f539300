"""Find a notebook, and check values against its parameters before anything runs."""

from __future__ import annotations

import ast
import difflib
import json
import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from ppilib.errors import InputError, check_choice
from ppilib.locations import bundled

if TYPE_CHECKING:
    from nbformat import NotebookNode

PROFILES = {"paper": "the published data", "demo": "simulated data, not the published data"}
# A cell of prose that starts so reports what the published data gave, whatever profile is run.
PUBLISHED = "> **On the published data"
MANUAL = "manual"  # the folder of the manual, beside handed-out or exported notebooks


def find_notebooks(names: Sequence[str] = (), folder: Path = Path()) -> list[Path]:
    """Bundled notebooks by `07`, `bgca` or `07_bgca`, others by path; all bundled if no names."""
    shipped = {path.stem: path for path in sorted(bundled("notebooks").glob("*.ipynb"))}
    found: dict[str, Path] = {}
    for name in names or shipped:
        short = name.removesuffix(".ipynb")
        matches = [
            p for s, p in shipped.items() if short in (s, *s.split("_", 1), s[:2].lstrip("0"))
        ]
        if short != name and (folder / name).is_file():
            matches = [(folder / name).resolve()]
        if not matches:
            raise InputError(f"There is no notebook {name!r}. {suggest(short, shipped)}")
        if found.setdefault(matches[0].stem, matches[0]) != matches[0]:
            raise InputError(f"Two notebooks are called {matches[0].name}. Rename one of them.")
    return list(found.values())


def suggest(name: str, choices: Collection[str]) -> str:
    """The choice that was probably meant, or all of them."""
    close = difflib.get_close_matches(str(name), choices, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(choices)}."


def read_notebook(path: Path) -> NotebookNode:
    """The notebook without outputs."""
    import nbformat

    try:
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path} is no notebook. Save it from Jupyter as .ipynb.") from None
    return notebook


def tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    """The cells that carry a tag."""
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def fold_published(notebook: NotebookNode) -> None:
    """Fold away the remarks on the published data, in a notebook that runs on the simulation."""
    title = "<summary>What the published data shows (profile <code>paper</code>)</summary>"
    for cell in notebook.cells:
        if cell.source.startswith(PUBLISHED):
            cell.source = f"<details>{title}\n\n{cell.source}\n\n</details>"


def parameters_of(notebook: NotebookNode) -> dict[str, Any]:
    """The defaults in the cell tagged `parameters`. papermill's own reader misses some."""
    source = "".join(cell.source for cell in tagged(notebook, "parameters")[:1])
    defaults = {}
    try:
        for line in ast.parse(source).body:
            if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
                target = line.targets[0] if isinstance(line, ast.Assign) else line.target
                defaults[ast.unparse(target)] = ast.literal_eval(line.value)
    except (SyntaxError, ValueError):
        raise InputError(
            "The cell tagged 'parameters' may only give names plain values, such as cut = 0.3. "
            "Move everything that is computed to the next cell."
        ) from None
    return defaults


def check_names(given: Collection[str], known: Collection[str]) -> None:
    """Refuse a misspelt parameter, of which papermill would only warn."""
    for name in given:
        if name == "output_dir":
            raise InputError("output_dir is set for you. Choose the folder with --out.")
        if name not in known:
            others = [other for other in known if other != "output_dir"]
            hint = suggest(name, others) if others else "Tag a cell of defaults 'parameters'."
            raise InputError(f"There is no parameter {name!r}. {hint}")


def convert(name: str, value: Any, default: Any) -> Any:
    """Give a value that was typed as text the type of its default, so that text stays text."""
    if name == "profile":
        check_choice(name, value, PROFILES)
    if not isinstance(value, str | list | dict):
        return value
    if default is None:
        return _guess(value)
    try:
        if isinstance(default, list | tuple | dict):
            return _convert_collection(name, value, default)
        if not isinstance(value, str):
            raise ValueError
        if isinstance(default, str):
            return value
        if isinstance(default, bool):
            return {"true": True, "false": False}[value.lower()]
        if not math.isfinite(float(value)):
            raise ValueError
        return int(value) if value.lstrip("+-").isdigit() and type(default) is int else float(value)
    except (ValueError, KeyError, yaml.YAMLError):
        raise InputError(f"{name} takes a value like {default!r}, not {value!r}.") from None


def _convert_collection(name: str, value: Any, default: Any) -> Any:
    if isinstance(value, str):
        is_bare = not value.startswith(("[", "{"))
        value = yaml.load(f"[{value}]" if is_bare else value, yaml.BaseLoader)
    if isinstance(value, Mapping) != isinstance(default, dict):
        raise ValueError
    if isinstance(default, dict):
        return {key: convert(name, part, default.get(key)) for key, part in value.items()}
    return [convert(name, part, default[0] if default else None) for part in value]


def _guess(value: Any) -> Any:
    """With no default to go by, JSON is read as such. `007`, `NaN` and the rest stay text."""
    if isinstance(value, list):
        return [_guess(part) for part in value]
    if isinstance(value, dict):
        return {key: _guess(part) for key, part in value.items()}
    try:
        return json.loads(value, parse_constant=str)
    except ValueError:
        return value
