"""`ppilib run`, `refresh` and `classroom`, and how the command line reports trouble."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import ppilib.batch.run
from ppilib import InputError
from ppilib.batch.notebooks import convert, find_notebooks, parameters_of, read_notebook

DRAWING = """
from pathlib import Path
Path(output_dir, "figures").mkdir(parents=True, exist_ok=True)
Path(output_dir, "figures", "01_small-new.png").write_text("new")
print(Path(output_dir).resolve())
"""


@pytest.mark.parametrize(
    ("text", "default", "value"),
    [
        ("007", "name", "007"),
        ("1e3", "", "1e3"),
        ("no", "yes", "no"),
        ("false", True, False),
        ("1e-3", 0.3, 0.001),
        ("1", 0.3, 1.0),
        ("-2", 0, -2),
        ("0.5", 1, 0.5),
        ("5", None, 5),
        ("null", None, None),
        ("007", None, "007"),
        ("NaN", None, "NaN"),
        ("[1e-3, 2]", [0.5], [0.001, 2.0]),
        ("NO, 007", ["GFP"], ["NO", "007"]),
        ("{cut: 0.2, aspect: CC}", {}, {"cut": 0.2, "aspect": "CC"}),
    ],
)
def test_a_value_takes_the_type_of_its_default(text, default, value):
    assert repr(convert("x", text, default)) == repr(value)


@pytest.mark.parametrize(
    ("text", "default"), [("high", 0.3), ("nan", 0.3), ("maybe", True), ("[1", [1]), (["a"], "a")]
)
def test_a_value_of_another_type_is_refused(text, default):
    with pytest.raises(InputError, match="x takes a value like"):
        convert("x", text, default)


def test_parameters_that_papermill_overlooks_are_found(write_notebook):
    path = write_notebook("a.ipynb", 'bait: str | None = None\nrule = "a=b"  # c = d')
    assert list(parameters_of(read_notebook(path)).items())[2:] == [("bait", None), ("rule", "a=b")]


def test_a_bundled_notebook_has_short_names():
    names = ["07", "7", "bgca", "07_bgca", "07_bgca.ipynb"]
    assert [path.name for path in find_notebooks(names)] == ["07_bgca.ipynb"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.ipynb", "-p", "inflaton", "3"], "no parameter 'inflaton'. Did you mean inflation?"),
        (["a.ipynb", "-p", "inflation", "high"], "inflation takes a value like 2.0, not 'high'"),
        (["a.ipynb", "-p", "profile", "paper"], "The profile is the first argument"),
        (["a.ipynb", "-p", "output_dir", "x"], "Choose the folder with --out"),
        (["a.ipynb", "--out", "."], "holds the notebooks themselves"),
        (["a.ipynb", "--out", "text.ipynb/below"], "text.ipynb/below: Not a directory."),
        (["07_bgac"], "Did you mean 07_bgca?"),
        (["text.ipynb"], "text.ipynb is no notebook"),
        (["derived.ipynb"], "Move everything that is computed to the next cell"),
    ],
)
def test_bad_arguments_get_one_line_before_anything_runs(words, message, write_notebook, command):
    write_notebook("a.ipynb", "inflation = 2.0")
    write_notebook("derived.ipynb", "a = 1\nb = 2 * a")
    Path("text.ipynb").write_text("[1, 2]")
    result = command("run", "demo", *words)
    assert result.exit_code == 1
    assert message in result.output
    assert result.output.count("\n") == 1
    assert not Path("output").exists()


def test_run(write_notebook, command, tmp_path, monkeypatch):
    decoy = tmp_path / "jupyter" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    (decoy / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    said = "import json, sys; print(json.dumps([sys.executable, profile, bait, strict]))"
    write_notebook("good.ipynb", 'bait = ""\nstrict = True', said, "print(bait)")
    write_notebook("bad.ipynb", "", "print('so far')", "1 / 0")
    write_notebook("dies.ipynb", "", "import os; os._exit(1)")
    write_notebook("magic.ipynb", "", "%no_such_magic")
    out, text = Path("{odd} $name"), '<b>007</b> "{x}" \\ \n # é'
    (out / "tables").mkdir(parents=True)
    (out / "tables" / "bad-earlier.csv").touch()
    for path in (Path("bad-v2.ipynb"), out / "bad-v3.ipynb"):  # Here, and run from elsewhere.
        path.touch()
        (out / "tables" / f"{path.stem}-kept.csv").touch()

    notebooks = ["dies.ipynb", "bad.ipynb", "good.ipynb", "magic.ipynb"]
    result = command(
        "run", "demo", *notebooks, "-p", "bait", text, "-p", "strict", "false", "--out", out
    )

    assert result.exit_code == 1
    assert "bad: ZeroDivisionError in cell 4: division by zero" in result.output
    assert "magic: UsageError in cell 3: Line magic function `%no_such_magic` not" in result.output
    assert "dies: Kernel died" in result.output
    printed = nbformat.read(out / "good.ipynb", 4).cells[2].outputs[0].text
    assert json.loads(printed) == [sys.executable, "demo", text, False]
    page = (out / "good.html").read_text()
    assert "&lt;b&gt;007" in page
    assert "<b>007" not in page
    cells = nbformat.read(out / "bad.ipynb", 4).cells
    so_far, error = (output for cell in cells for output in cell.get("outputs", ()))
    assert (so_far.text, error.ename) == ("so far\n", "ZeroDivisionError")
    assert {path.name for path in out.glob("tables/*")} == {"bad-v2-kept.csv", "bad-v3-kept.csv"}


def test_a_read_only_folder_is_refused_before_anything_runs(write_notebook, command, monkeypatch):
    write_notebook("a.ipynb", "", "open('ran', 'w')")
    monkeypatch.setattr("os.access", lambda *_, **__: False)  # Permissions do not bind root.
    result = command("run", "demo", "a.ipynb")
    assert "Choose a folder that exists and is writable" in result.output
    assert not Path("ran").exists()


def test_refresh(write_notebook, command, tmp_path, monkeypatch):
    monkeypatch.setattr(ppilib.batch.run, "bundled", lambda folder: tmp_path / folder)
    Path("pyproject.toml").touch()
    Path("figures").mkdir()
    for name in ("01_small-old.png", "02_broken-kept.png"):
        Path("figures", name).touch()
    small = write_notebook("01_small.ipynb", "", DRAWING)
    broken = write_notebook("02_broken.ipynb", "", "1 / 0")
    before = broken.read_bytes()

    assert command("refresh", small, broken).exit_code == 1

    assert broken.read_bytes() == before
    assert {path.name for path in Path("figures").iterdir()} == {
        "01_small-new.png",
        "02_broken-kept.png",
    }
    assert nbformat.read(small, 4).cells[1].outputs[0].text == "./output\n"
    first = small.read_bytes()
    write_notebook("01_small.ipynb", "", DRAWING)  # The same cells, under new random ids.
    assert command("refresh", small).exit_code == 0
    assert small.read_bytes() == first


def test_classroom_copies_are_clean_and_work_is_kept(command, tmp_path):
    folder, names = tmp_path / "class" / "room", [path.name for path in find_notebooks()]
    assert command("classroom", folder, "--profile", "demo").exit_code == 0
    assert sorted(path.name for path in folder.iterdir()) == [*names, "manual"]
    for name in names:
        notebook = nbformat.read(folder / name, 4)
        assert parameters_of(notebook)["profile"] == "demo"
        assert not any(cell.get("outputs") for cell in notebook.cells)
    (folder / names[0]).write_text("my work")
    (folder / names[-1]).unlink()
    assert "Copied 1 notebook" in command("classroom", folder).output
    assert (folder / names[0]).read_text() == "my work"
    assert parameters_of(read_notebook(folder / names[-1]))["profile"] == "paper"


def test_help_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "ppilib", "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pandas", "matplotlib", "papermill", "nbformat", "pooch"}
    for name in ("run", "detect", "evaluate", "sweep", "data", "refresh", "classroom"):
        assert f"\n  {name} " in done.stdout
