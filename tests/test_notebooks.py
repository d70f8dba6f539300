"""Every notebook under nbval: on the demo profile, and strictly against its committed outputs.

After the last cell, each pass goes on in the same kernel with the steps of in_kernel.py.
"""

import dis
import inspect
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext
from types import SimpleNamespace

import nbformat
import pytest
from in_kernel import TESTS, code_of, solutions_of, solve
from nbformat.v4 import new_code_cell, new_output

from ppilib.batch import check
from ppilib.batch.notebooks import find_notebooks, parameters_of, tagged

NOTEBOOKS = find_notebooks()
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def step(call):
    """nbval compares nothing in this cell, since it has no execution count."""
    return new_code_cell(f"__import__('in_kernel').{call}")


def steps(path, *names):
    return [step(f"{name}({str(path)!r})") for name in names]


def nbval(notebook, folder, mode, **environment):
    nbformat.write(notebook, folder / "notebook.ipynb")
    options = ["-p", "nbval.plugin", mode, "--nbval-current-env", "-xq", "--color=no"]
    environment |= {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], str(TESTS)]),
    }
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "notebook.ipynb"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    done.stdout = re.sub(r"\x1b\[[\d;]*m", "", done.stdout)  # IPython colours its tracebacks.
    return done


@every_notebook
def test_outputs_are_current_on_the_paper_profile(path, real_data, tmp_path):
    notebook = nbformat.read(path, 4)
    notebook.cells += steps(path, "prose_fits", "solutions_pass")
    done = nbval(notebook, tmp_path, "--nbval")
    assert done.returncode == 0, f"If stale, run: ppilib refresh {path.stem}\n{done.stdout}"
    drawn = {figure.name for figure in (tmp_path / "output" / "figures").glob("*")}
    assert drawn == {figure.name for figure in path.parents[1].glob(f"figures/{path.stem}-*")}


@every_notebook
def test_runs_on_the_demo_profile_without_data(path, tmp_path):
    notebook = nbformat.read(path, 4)
    notebook.cells = [step("watch()"), step("draw_roughly()"), *code_of(notebook.cells)]
    notebook.cells.append(step("no_bar_is_left()"))
    names = ["prose_fits", "every_cell_reruns", "solutions_pass", "plans_run", "released_copy_runs"]
    if not os.getenv("PPILIB_DATA"):  # Each of these two runs the notebook once more.
        names = [name for name in names if name not in ("every_cell_reruns", "released_copy_runs")]
    notebook.cells += steps(path, *names)
    environment = {"PPILIB_DATA": "", "PPILIB_CACHE": str(tmp_path / "cache")}
    done = nbval(notebook, tmp_path, "--nbval-lax", PPILIB_PROGRESS="", **environment)
    assert done.returncode == 0, done.stdout


def names_in(source):
    """The global names that a cell binds, and those that it needs from the state before it.

    A function needs all the globals that it reads, as it may be called after any other cell.
    """
    bound, needed = set(), set()

    def read_by(code):
        own = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
        return own.union(*map(read_by, filter(inspect.iscode, code.co_consts)))

    cell, read_at_once = compile(source, "cell", "exec"), set()
    for op in dis.get_instructions(cell):
        if op.opname == "STORE_NAME":
            bound.add(op.argval)
        elif op.opname in ("LOAD_NAME", "LOAD_GLOBAL") and op.argval not in bound:
            needed.add(op.argval)
        elif inspect.iscode(op.argval):
            is_anonymous = op.argval.co_name.startswith("<")
            (read_at_once if is_anonymous else needed).update(read_by(op.argval))
    return bound, needed | (read_at_once - bound)


@every_notebook
def test_a_name_that_passes_between_cells_is_bound_in_one_only(path):
    """So that cells can be rerun in any order."""
    cells = [names_in(cell.source) for cell in code_of(nbformat.read(path, 4).cells)]
    binders = Counter(name for bound, _ in cells for name in bound)
    assert {name for _, needed in cells for name in needed if binders[name] > 1} == set()


@every_notebook
def test_a_check_cell_gives_nothing_away(path):
    for number, cell in enumerate(tagged(nbformat.read(path, 4), "check"), 1):
        assert re.fullmatch(rf"lesson\.check\({number}(, \w+)+\)", cell.source)


@every_notebook
def test_is_committed_whole_and_clean(path):
    notebook, text = nbformat.read(path, 4), path.read_text()
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert parameters_of(notebook).items() >= {"profile": "paper", "output_dir": "output"}.items()
    outputs = [output for cell in code for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert not any(set(cell.metadata) - {"tags"} for cell in notebook.cells)
    assert not re.findall(r"(?<![\w/.+])/(?:home|Users|tmp|root|work)/\w+", text)
    assert len(text) < 1_000_000
    for link in re.findall(r"\]\((\w+\.ipynb)", text):
        assert path.with_name(link).exists(), link


@every_notebook
def test_every_exercise_has_a_check_and_a_solution(path):
    notebook = nbformat.read(path, 4)
    count = len(tagged(notebook, "exercise"))
    assert count == len(tagged(notebook, "check")) == len(solutions_of(path))
    assert 2 <= count <= 4 or path.stem == "00_start_here"


def test_a_stale_output_fails(tmp_path):
    stale = new_output("stream", name="stdout", text="3\n")
    cell = new_code_cell("print(1 + 1)", execution_count=1, outputs=[stale])
    done = nbval(nbformat.v4.new_notebook(cells=[cell]), tmp_path, "--nbval")
    assert done.returncode == 1
    assert "Cell outputs differ" in done.stdout


def test_a_reused_name_is_found():
    assert names_in("a = a + b\nc = 1\nprint(c)") == ({"a", "c"}, {"a", "b", "print"})
    assert names_in("c = 1\ndef f(x):\n    return x + c") == ({"c", "f"}, {"c"})


@pytest.mark.parametrize(
    ("solution", "passes"), [("answer = 2", True), ("answer = 3", False)], ids=["right", "wrong"]
)
def test_only_a_right_solution_passes(solution, passes, monkeypatch):
    shell = SimpleNamespace(user_ns={"answer": ..., "check": check}, transform_cell=str)
    monkeypatch.setattr("in_kernel.get_ipython", lambda: shell)
    with nullcontext() if passes else pytest.raises(AssertionError, match="3 is too high"):
        solve(new_code_cell("check(answer, 2)"), solution)


def test_two_data_sets_of_ones_own_keep_their_results(formats, command, tmp_path, monkeypatch):
    """SAINTexpress calls every result list.txt."""
    rows = (formats / "saint_tip49_list_spc.txt").read_text().splitlines(keepends=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    for kept in (rows, rows[: len(rows) // 2]):
        (tmp_path / "list.txt").write_text("".join(kept))
        done = command("run", "paper", "12", "-p", "network_file", "~/list.txt", "--out", tmp_path)
        assert done.exit_code == 0, done.output
    assert "Replacing the pages, figures and tables of 12_your_own_data" in done.output
    assert len(list(tmp_path.glob("files/12_your_own_data-list-*-report.html"))) == 2
    assert "published data" not in (tmp_path / "12_your_own_data.html").read_text()
