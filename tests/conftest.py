import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest

OFFLINE = Path(__file__).with_name("offline")

runpy.run_path(str(OFFLINE / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(OFFLINE), os.getenv("PYTHONPATH")]))
os.environ["PPILIB_PROGRESS"] = "0"
os.environ["MPLBACKEND"] = "agg"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The tests already run side by side.
if os.getenv("PPILIB_DATA"):
    os.environ["PPILIB_DATA"] = str(Path(os.environ["PPILIB_DATA"]).expanduser().resolve())


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache of downloads and parsed files."""
    os.environ["PPILIB_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def missing(reason):
    """Skip a test that lacks outside material, except in CI, which must have it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    """The folder of published data. Asking for it keeps a test from downloading."""
    folder = Path(os.environ.get("PPILIB_DATA", "")).resolve()
    if not (folder / "gavin2006_purifications.txt").is_file():
        missing("needs the published data: set PPILIB_DATA to a folder that holds it")
    return folder


def beside_the_data(real_data, name):
    folder = real_data.parent / name
    if not folder.is_dir():
        missing(f"needs the folder '{name}' beside PPILIB_DATA")
    return folder


@pytest.fixture(scope="session")
def peers(real_data):
    """What the original programs find."""
    return beside_the_data(real_data, "peers")


@pytest.fixture(scope="session")
def formats(real_data):
    """Files as other tools write them."""
    return beside_the_data(real_data, "formats")


def program(name):
    """The path of an installed program."""
    return shutil.which(name) or missing(f"needs the program {name}")


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, which can look up no host."""
    from playwright.sync_api import sync_playwright

    options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=options)


@pytest.fixture
def write_notebook(tmp_path, monkeypatch):
    """Move to an empty folder, and write notebooks there. Their first cell holds the parameters."""
    from nbformat import v4, write

    monkeypatch.chdir(tmp_path)

    def write_notebook(name, parameters, *sources):
        first = f'profile = "paper"\noutput_dir = "output"\n{parameters}'
        cells = [v4.new_code_cell(first, metadata={"tags": ["parameters"]})]
        cells += map(v4.new_code_cell, sources)
        kernel = {"name": "python3", "display_name": "Python 3"}
        write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), name)
        return Path(name)

    return write_notebook


@pytest.fixture
def command():
    """Call `ppilib` in this process. An exception that would be a traceback fails the test."""
    from click.testing import CliRunner

    from ppilib.cli import main

    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def read(tmp_path):
    """Read a network from text or bytes, through a file."""
    from ppilib import read_network

    def read(content, name="pairs.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_network(path, **options)

    return read


@pytest.fixture(autouse=True)
def no_figure_outlives_its_test():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
