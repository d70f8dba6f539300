"""Run a grid on this machine or on a Dask cluster, and gather the results in one table."""

import csv
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import nbformat
from nbformat import NotebookNode

from ppilib.batch.execute import batch_bar, execute
from ppilib.batch.grid import Run, read_grid, software
from ppilib.errors import InputError
from ppilib.io.atomic import atomic, check_target
from ppilib.io.spreadsheet_safety import defused

FORMAT = 1

# What a run gives back: its files by name, and its error, if any.
Outcome = tuple[dict[str, bytes], str]


def sweep(
    grid: str, out: Path, jobs: int | None = None, scheduler: str | None = None
) -> dict[str, str]:
    """Do the unfinished runs of a grid, write `out/results.csv`, and give the errors by run."""
    notebook, runs = read_grid(grid)
    versions = software()
    (out / "runs").mkdir(parents=True, exist_ok=True)
    check_target(out / "results.csv", ())
    distinct = {run.key: run for run in runs}.values()
    todo = [run for run in distinct if _stored(out, run).get("status") != "ok"]
    print(f"Runs: {len(runs) - len(todo)} finished before, {len(todo)} to do.")
    if todo:
        (out / "results.csv").unlink(missing_ok=True)
        work = partial(_work, notebook, versions)
        outcomes = _on_cluster(work, todo, scheduler) if scheduler else _here(work, todo, jobs)
        with batch_bar("Sweep", len(todo), "run") as bar:
            for run, outcome in outcomes:
                _store(out, run, outcome, versions)
                bar.update()
                if bar.disable:  # A log gets no bar.
                    print(f"Run {run.key} {'FAILED' if outcome[1] else 'ended'}.", flush=True)
    return _gather(out, runs)


def _work(
    notebook: NotebookNode,
    versions: Mapping[str, str],
    parameters: Mapping[str, Any],
    inputs: Mapping[str, bytes],
) -> Outcome:
    """One run, wherever the worker is: everything arrives and leaves as bytes."""
    if differing := [name for name, own in software().items() if versions.get(name) != own]:
        return {}, (
            f"The software differs in {', '.join(differing)} from what the sweep began with. "
            "Start it again; on a cluster, first install the same everywhere."
        )
    with tempfile.TemporaryDirectory() as name:
        _unpack(inputs, Path(name))
        # Always one thread, so that neither rounding nor load depends on the number of workers.
        executed, error = execute(notebook, parameters, Path(name), threads=1)
        output = Path(name, "output")
        written = filter(Path.is_file, output.rglob("*"))
        files = {path.relative_to(output).as_posix(): path.read_bytes() for path in written}
    return files | {"notebook.ipynb": nbformat.writes(executed).encode()}, error


def _here(work: Any, runs: Sequence[Run], jobs: int | None) -> Iterator[tuple[Run, Outcome]]:
    def one(run: Run) -> tuple[Run, Outcome]:
        inputs = run.inputs.items()
        return run, _caught(lambda: work(run.parameters, {n: p.read_bytes() for n, p in inputs}))

    parallel = joblib.Parallel(jobs or -1, "threading", "generator_unordered", batch_size=1)
    yield from parallel(map(joblib.delayed(one), runs))


def _on_cluster(work: Any, runs: Sequence[Run], address: str) -> Iterator[tuple[Run, Outcome]]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it: pip install distributed") from None
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot use the scheduler: {error}. Check its address.") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker. Start one with: dask worker {address}")
        # Each file is sent once, as a task, which unlike scattered data outlives a worker.
        paths = {path for run in runs for path in run.inputs.values()}
        sent = {path: client.submit(bytes, path.read_bytes()) for path in paths}
        waiting = {}
        for run in runs:
            inputs = {name: sent[path] for name, path in run.inputs.items()}
            waiting[client.submit(partial(work, run.parameters), inputs, pure=False)] = run
        for future in distributed.as_completed(waiting, loop=client.loop):
            yield waiting.pop(future), _caught(future.result)


def _caught(attempt: Callable[[], Outcome]) -> Outcome:
    """Trouble outside the notebook, such as a lost input or worker, also fails its run alone."""
    try:
        return attempt()
    except Exception as error:
        return {}, f"{type(error).__name__}: {error}"


def _unpack(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _store(out: Path, run: Run, outcome: Outcome, versions: Mapping[str, str]) -> None:
    """Write `run.json` last: a run without a whole one is unfinished."""
    (files, error), folder = outcome, out / "runs" / run.key
    recorded: dict[str, Any] = {}
    for name in sorted(files):
        if name.startswith("records/") and name.endswith("-recorded.json"):
            recorded |= json.loads(files[name])
    summary = {
        "format": FORMAT,
        "status": "failed" if error else "ok",
        "error": error,
        "parameters": run.parameters,
        "recorded": {} if error else recorded,
        "software": versions,
    }
    shutil.rmtree(folder, ignore_errors=True)
    _unpack(files, folder)
    _unpack({"run.json": json.dumps(summary, indent=1, default=str).encode()}, folder)


def _stored(out: Path, run: Run) -> dict[str, Any]:
    try:
        summary = json.loads((out / "runs" / run.key / "run.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return summary if isinstance(summary, dict) and summary.get("format") == FORMAT else {}


def _gather(out: Path, runs: Sequence[Run]) -> dict[str, str]:
    rows, errors = [], {}
    for run in runs:
        summary = _stored(out, run)
        row = {"run": run.key, "status": summary["status"], "error": summary["error"]}
        for prefix, values in (("parameter", run.settings), ("recorded", summary["recorded"])):
            row |= {f"{prefix}_{n}" if n in row else n: value for n, value in values.items()}
        rows.append(row)
        if summary["error"]:
            described = ", ".join(f"{name}={value}" for name, value in run.settings.items())
            errors[f"{run.key} ({described})"] = summary["error"]
    columns = [*dict.fromkeys(name for row in rows for name in row if name != "error"), "error"]
    with (
        atomic(out / "results.csv") as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: defused(cell) for name, cell in row.items()} for row in rows)
    return errors
