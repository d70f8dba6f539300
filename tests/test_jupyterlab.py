"""Bars, sliders and errors in a real JupyterLab, also after saving, shutting down and reopening."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

EXPLORING = """
from ppilib.batch import Lesson
lesson = Lesson("toy", "demo", output_dir)
lesson.explore(lambda cut, ax: ax.bar([0], [cut]), cut=[0.1, 0.2, 0.3])
"""
WAITING = """
import os, time
from ppilib.progress import progress, ticking
with ticking("Outer", delay=0.5):
    time.sleep(1.2)  # The clock's thread is the first to draw.
    for _ in progress(range(10**6), "Inner", delay=0):
        time.sleep(0.01)
        if os.path.exists("seen"):
            break
"""
MISTAKEN = "import ppilib\nppilib.read_network('absent.tsv')"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"


@pytest.fixture
def address(tmp_path):
    """Start JupyterLab on loopback, and give the address of a notebook in it."""
    kinds = ("CONFIG", "DATA", "RUNTIME")
    environment = os.environ | {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in kinds}
    environment |= {
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PPILIB_PROGRESS": "",
    }
    options = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    options += " --LabApp.news_url=None --LabApp.extension_manager=readonly"
    options += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    words = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(words, env=environment, cwd=tmp_path) as lab:
        try:
            described = tmp_path / "RUNTIME" / f"jpserver-{lab.pid}.json"
            while not (described.exists() and described.read_text().endswith("}")):
                assert lab.poll() is None
                time.sleep(0.1)
            server = json.loads(described.read_text())
            yield lambda name: f"{server['url']}lab/tree/{name}?token={server['token']}"
        finally:
            lab.terminate()


def slides(page):
    page.locator("input[type=range]").press("ArrowRight")
    return page.locator(".jp-RenderedHTML img:visible").get_attribute("alt") == "cut = 0.2"


def test_run_all_then_reopen(write_notebook, browser, address):
    write_notebook("toy.ipynb", "", WAITING, EXPLORING, MISTAKEN)
    page = browser.new_page(viewport={"width": 1200, "height": 2000})
    page.set_default_timeout(120_000)
    page.goto(address("toy.ipynb"))
    page.wait_for_function(f"{SESSION}?.session?.kernel?.connectionStatus == 'connected'")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    bars, _, error = (page.locator(".jp-OutputArea").nth(cell) for cell in (1, 2, 3))

    bars.get_by_text(re.compile("Outer: (?!00:0[01])")).wait_for()
    assert "Inner" not in bars.inner_text()
    Path("seen").touch()
    error.get_by_text("absent.tsv").wait_for()
    assert len(error.inner_text().strip().splitlines()) == 1
    assert bars.inner_text().strip() == ""
    assert slides(page)
    assert Path("output/figures/toy-explore_cut.png").exists()

    def reopen(name):
        page.evaluate(f"{SESSION}.shutdown()")
        page.evaluate("jupyterapp.commands.execute('application:close-all')")
        page.evaluate(f"void jupyterapp.commands.execute('docmanager:open', {{path: '{name}'}})")
        page.locator(".jp-RenderedImage img").wait_for()
        assert bars.inner_text().strip() == ""

    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    reopen("toy.ipynb")
    assert slides(page)

    # A notebook from elsewhere is not trusted, and Jupyter runs none of its scripts.
    notebook = nbformat.read("toy.ipynb", 4)
    notebook.cells[0].source += "  # changed"
    nbformat.write(notebook, "other.ipynb")
    reopen("other.ipynb")
    page.get_by_text("Run this cell to move cut with a slider.").wait_for()
    assert page.locator("input[type=range]:visible").count() == 0
