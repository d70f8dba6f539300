"""What test_notebooks.py does inside a notebook's kernel, before and after Run All.

One kernel serves all of it, as starting one and importing the libraries is most of a demo's time.
"""

import ast
import contextlib
import io
import re
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
from IPython import get_ipython
from matplotlib.figure import Figure

import ppilib.progress
from ppilib.batch import Lesson
from ppilib.batch.notebooks import PUBLISHED, tagged

TESTS = Path(__file__).parent
ROOT = TESTS.parent
FIGURE = r"\d[\d,]*[.,]\d+|\d+%"  # 0.64, 19,278 or 31%

results = {}  # what each cell's source gave under Run All
bars = {}  # by cell, what each of its displays showed last


def watch():
    """Make every bar show at once, and note the bars and the value of each cell."""
    shell = get_ipython()
    ppilib.progress.DELAY_SECONDS = 0
    publish = shell.display_pub.publish

    def note_bar(data, *arguments, transient=None, **options):
        if not transient:
            return publish(data, *arguments, **options)
        bars.setdefault(shell.execution_count, {})[transient["display_id"]] = data
        return None

    def note_result(cell):
        results[cell.info.raw_cell] = repr(cell.result)

    shell.display_pub.publish = note_bar
    shell.events.register("post_run_cell", note_result)


def draw_roughly():
    """Draw each figure once and small. Laying it out well would draw it three times."""
    save = Figure.savefig

    def save_roughly(figure, path, **_):
        figure.set_layout_engine("none")
        save(figure, path, format="png", dpi=30)

    Figure.savefig = save_roughly


def no_bar_is_left():
    for cell, shown in bars.items():
        assert list(shown.values()) == [{}], f"cell {cell} leaves {shown}"


def prose_fits(path):
    """Run tests/claims/NAME.py, whose `says` ties the prose to what the notebook computed."""
    cells = nbformat.read(path, 4).cells
    prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
    quoted, faults = [], []

    def says(words, holds=True, page=None):
        text = (ROOT / page).read_text() if page else "\n".join(prose)
        if words not in " ".join(text.split()):
            faults.append(f"{page or 'The notebook'} does not say: {words}")
        elif not holds:
            faults.append(f"The results deny: {words}")
        quoted.append(words)

    claims = TESTS / "claims" / f"{Path(path).stem}.py"
    names = get_ipython().user_ns | {"says": says}
    exec(compile(claims.read_text(), claims, "exec"), names)
    if not names["lesson"].is_demo:
        for remark in (" ".join(text.split()) for text in prose if text.startswith(PUBLISHED)):
            unchecked = remark
            for words in sorted(quoted, key=len, reverse=True):
                unchecked = unchecked.replace(words, "")
            if unchecked == remark:
                faults.append(f"No claim checks: {remark}")
            faults += [f"No claim checks {figure}" for figure in re.findall(FIGURE, unchecked)]
    assert not faults, "\n".join(faults)


def run(source):
    """Run a cell without showing its pictures. Gives what it printed, and its value."""
    printed = io.StringIO()
    with (
        mock.patch.object(Lesson, "show", lambda *_, **__: plt.close("all")),
        mock.patch.object(Lesson, "explore", lambda *_, **__: None),
        contextlib.redirect_stdout(printed),
    ):
        shell = get_ipython()
        names = shell.user_ns
        body, last = _split(shell.transform_cell(source))
        exec(body, names)
        value = eval(last, names)
    return printed.getvalue(), repr(value)


def _split(source):
    tree = ast.parse(source)
    has_value = tree.body and isinstance(tree.body[-1], ast.Expr)
    last = ast.unparse(tree.body.pop()) if has_value else "None"
    return compile(tree, source, "exec"), last


def code_of(cells):
    """The code cells, switched to the demo profile."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    for cell in code:
        cell.source = cell.source.replace('profile = "paper"', 'profile = "demo"', 1)
    return code


def every_cell_reruns(path):
    """From the last to the first, so that each meets whatever the later cells left behind."""
    for cell in reversed(code_of(nbformat.read(path, 4).cells)):
        _, value = run(cell.source)
        if "nbval-ignore-output" not in cell.metadata.get("tags", ()):
            first = results.get(cell.source, value)
            assert value == first, f"A rerun gives\n{value}\nfor\n{first}\nin\n{cell.source}"


def solutions_of(path):
    file = Path(path).parent / "solutions" / f"{Path(path).stem}.py"
    return re.split(r"(?m)^# %% Exercise.*\n", file.read_text())[1:] if file.exists() else []


def solve(check, solution):
    assert run(check.source)[0] == "Not answered yet.\n", check.source
    run(solution)
    said = run(check.source)[0]
    assert said == "Correct.\n", said


def solutions_pass(path):
    checks = tagged(nbformat.read(path, 4), "check")
    for check, solution in zip(checks, solutions_of(path), strict=True):
        solve(check, solution)


def plans_run(path):
    """Each row of a lesson plan that names sections, with nothing but those run before it."""
    notebook = nbformat.read(path, 4)
    exercises = [tagged(notebook, "exercise"), tagged(notebook, "check"), solutions_of(path)]
    rows = rf"(?m)^\| \d+ \| {Path(path).stem[:2]} \|([^|]*)"
    for step in re.findall(rows, (ROOT / "docs/teaching.md").read_text()):
        if not (wanted := re.findall(r'"(.+?)"', step)):
            continue
        get_ipython().reset(new_session=False)
        cells, section, seen = [], None, set()
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                section = [section, *re.findall(r"(?m)^## (.*)", cell.source)][-1]
            elif section is None or section in wanted:
                cells.append(cell)
                seen.add(section)
        assert seen >= set(wanted), f"No section with code is called {set(wanted) - seen}"
        for cell in code_of(cells):
            run(cell.source)
        for number in re.findall(r"exercise (\d)", step):
            exercise, check, solution = (part[int(number) - 1] for part in exercises)
            run(exercise.source)
            solve(check, solution)


def released_copy_runs(path):
    """Students keep the copies that they were handed."""
    for copy in TESTS.glob(f"released/*/notebooks/{Path(path).name}"):
        get_ipython().reset(new_session=False)
        for cell in code_of(nbformat.read(copy, 4).cells):
            run(cell.source)
