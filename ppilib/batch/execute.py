"""Execute one notebook through papermill, on the interpreter that runs this code."""

import logging
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode

from ppilib.progress import ticking

WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL_OPTIONS = (
    "--HistoryManager.enabled=False",
    "--log-level=CRITICAL",  # It would log the interrupt that comes with a shutdown as an error.
    # Sweeping the libraries' objects for garbage, over and over, costs each notebook seconds.
    "--IPKernelApp.code_to_run=__import__('gc').set_threshold(100_000)",
)


def execute(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    folder: Path,
    threads: int,
    on_cell: Callable[[], object] = lambda: None,
) -> tuple[NotebookNode, str]:
    """Run a copy in `folder`. Gives it as far as it got, and its error, if any, in one line."""
    environment = {
        "NUMBA_NUM_THREADS": str(threads),
        **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")},
        "VECLIB_MAXIMUM_THREADS": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PPILIB_PROGRESS": "0",
        "PYTHONHASHSEED": "0",
    }
    for name in {"PPILIB_DATA", "PPILIB_CACHE", "NUMBA_CACHE_DIR", "PYTHONPATH"} & set(os.environ):
        # The kernel may start in another folder, and Jupyter would expand a single $.
        places = [
            str(Path(p).expanduser().resolve()) for p in os.environ[name].split(os.pathsep) if p
        ]
        environment[name] = os.pathsep.join(places).replace("$", "$$")
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]

    class ThisInterpreter(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=launch, language="python", env=environment)

    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    versions, error = [notebook], ""
    replies: list[dict[str, Any]] = [{}]

    def executed(execute_reply: dict[str, Any], **_: Any) -> None:
        replies.append(execute_reply["content"])
        on_cell()

    try:
        papermill.execute_notebook(
            notebook,
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            start_timeout=300,
            # papermill's own `cwd` would move every thread of this process.
            resources={"metadata": {"path": str(folder)}},
            kernel_manager_class=ThisInterpreter,
            extra_arguments=list(KERNEL_OPTIONS),
            store_widget_state=False,
            coalesce_streams=True,
            on_notebook_start=lambda notebook: versions.append(notebook),
            on_cell_executed=executed,
        )
    except papermill.PapermillExecutionError as failure:
        # Some errors, such as an unknown magic, leave no output for papermill to read.
        said = {"ename": failure.ename, "evalue": failure.evalue} | replies[-1]
        error = f"{said['ename']} in cell {failure.exec_count}: {said['evalue']}"
    except RuntimeError as failure:
        error = f"{failure}. It may have run out of memory; try fewer --jobs."
    for cell in versions[-1].cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET, None)  # A widget ends with its kernel.
    return versions[-1], " ".join(error.split())


def batch_bar(label: str, total: int, unit: str) -> AbstractContextManager[Any]:
    """The bar of a run or a sweep, which shows at once."""
    return ticking(label, total=total, unit=unit, delay=0)
