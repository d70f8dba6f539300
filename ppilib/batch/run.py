"""Run notebooks side by side: into an output folder, or to renew the committed ones."""

import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import nbformat
from nbformat import NotebookNode

from ppilib.batch.book import Book, write_text
from ppilib.batch.execute import batch_bar, execute
from ppilib.batch.notebooks import (
    check_names,
    convert,
    find_notebooks,
    fold_published,
    parameters_of,
    read_notebook,
)
from ppilib.errors import InputError
from ppilib.io.atomic import check_target
from ppilib.locations import bundled
from ppilib.messages import first_few

Job = tuple[NotebookNode, dict[str, Any]]

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def run(
    profile: str,
    names: Sequence[str],
    parameters: Mapping[str, Any],
    out: Path,
    jobs: int | None = None,
) -> dict[str, str]:
    """Leave executed notebooks, their HTML, tables and figures in `out`; give errors by notebook.

    A parameter reaches those notebooks that have it. They run in the current folder.
    """
    notebooks = {path: read_notebook(path) for path in find_notebooks(names)}
    defaults = {path: parameters_of(notebook) for path, notebook in notebooks.items()}
    check_names(parameters, sorted(set().union(*defaults.values())))
    if "profile" in parameters:
        raise InputError("The profile is the first argument: ppilib run demo, or ppilib run paper.")
    if any(path.resolve().parent == out.resolve() for path in notebooks):
        raise InputError(f"{out} holds the notebooks themselves. Choose another --out.")
    given = {"profile": profile, "output_dir": str(out), **parameters}
    work = {
        path: (notebooks[path], {n: convert(n, v, own[n]) for n, v in given.items() if n in own})
        for path, own in defaults.items()
    }
    out.mkdir(parents=True, exist_ok=True)
    for path in work:
        check_target(out / path.name, ())
    if earlier := [path.stem for path in work if (out / path.name).exists()]:
        print(f"Replacing the pages, figures and tables of {first_few(earlier)} in {out}")
    for path in work:  # Nothing of an earlier run may pass for a result of this one.
        for folder in ("figures", "tables", "records"):
            _remove_outputs(out / folder, path)
    if profile == "demo":
        for notebook in notebooks.values():
            fold_published(notebook)
    book, errors = Book(out, [path.stem for path in work]), {}
    for path, executed, error in _execute_all(work, Path.cwd(), jobs):
        write_text(out / path.name, nbformat.writes(executed))
        book.add(path.stem, executed)
        if error:
            errors[path.stem] = error
    book.finish()
    return errors


def refresh(names: Sequence[str], jobs: int | None = None) -> dict[str, str]:
    """Renew the committed notebooks and `figures/`. One that fails stays as it was."""
    checkout = bundled("notebooks").parent
    paths = find_notebooks(names)
    if not (checkout / "pyproject.toml").is_file():
        raise InputError("Only a checkout has notebooks to refresh. Use ppilib run instead.")
    errors = {}
    with tempfile.TemporaryDirectory() as folder:
        work: dict[Path, Job] = {path: (read_notebook(path), {}) for path in paths}
        places = {folder: ".", str(checkout): ".", sys.prefix: ".venv", str(Path.home()): "~"}
        for path, executed, error in _execute_all(work, Path(folder), jobs):
            if error:
                errors[path.stem] = error
                continue
            write_text(path, nbformat.writes(for_commit(executed, places)))
            (checkout / "figures").mkdir(exist_ok=True)
            _remove_outputs(checkout / "figures", path)
            for figure in Path(folder, "output", "figures").glob(f"{path.stem}-*"):
                shutil.copy(figure, checkout / "figures")
    return errors


def for_commit(notebook: NotebookNode, places: Mapping[str, str]) -> NotebookNode:
    """A copy without timestamps or random ids, and with `places` renamed in its outputs."""
    longest_first = sorted((place for place in places if len(place) > 1), key=len, reverse=True)
    pattern = re.compile("|".join(rf"(?<![\w/.]){re.escape(p)}\b" for p in longest_first) or "$^")

    def portable(text: str) -> str:
        return pattern.sub(lambda match: places.get(match[0], ""), text)

    copy = nbformat.from_dict({**notebook, "metadata": METADATA, "nbformat_minor": 5})
    for position, cell in enumerate(copy.cells):
        tags = cell.metadata.get("tags")
        cell.update(id=f"cell-{position}", metadata={"tags": tags} if tags else {})
        for output in cell.get("outputs", ()):
            texts = output.get("data", output)
            for key in texts.keys() & {"text", "text/plain", "text/html", "text/markdown"}:
                texts[key] = portable(texts[key])
    return copy


def _execute_all(
    work: Mapping[Path, Job], folder: Path, jobs: int | None
) -> Iterator[tuple[Path, NotebookNode, str]]:
    """Threads suffice, since each notebook has a kernel process of its own."""
    jobs = max(1, min(jobs or joblib.cpu_count(), len(work)))
    # With two threads, a long last notebook can use the core that its neighbour has left.
    threads = min(joblib.cpu_count(), max(2, joblib.cpu_count() // jobs))
    cells = sum(
        bool(values) + sum(cell.cell_type == "code" for cell in notebook.cells)
        for notebook, values in work.values()
    )
    with batch_bar("Notebooks", cells, "cell") as bar:

        def timed(path: Path) -> tuple[Path, NotebookNode, str]:
            start = time.perf_counter()
            executed, error = execute(*work[path], folder, threads, bar.update)
            outcome = "FAILED after" if error else "ran in"
            bar.write(f"{path.stem} {outcome} {time.perf_counter() - start:.1f} s")
            return path, executed, error

        parallel = joblib.Parallel(jobs, "threading", "generator_unordered", batch_size=1)
        # The later notebooks are the longer ones. Side by side, the short ones fill the gaps.
        yield from parallel(map(joblib.delayed(timed), work if jobs == 1 else reversed([*work])))


def _remove_outputs(folder: Path, notebook: Path) -> None:
    """Delete `NAME-*`, but not the files of a notebook whose name goes on, such as `NAME-v2`.

    Such a notebook is known by its own file, its executed copy or its record.
    """
    own = f"{notebook.stem}-"
    known = [*notebook.parent.glob("*.ipynb"), *folder.parent.glob("*.ipynb")]
    starts = [f"{path.stem}-" for path in known]
    records = folder.parent.glob("records/*-recorded.json")
    starts += [path.name.removesuffix("recorded.json") for path in records]
    others = tuple(start for start in starts if len(start) > len(own))
    for path in folder.glob("*-*"):
        if path.name.startswith(own) and not path.name.startswith(others):
            path.unlink()
