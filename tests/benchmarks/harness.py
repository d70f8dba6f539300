"""What every benchmark shares: a result row, two timers, the yardstick, and the Markdown table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ppilib import Network, datasets

PPILIB = [sys.executable, "-m", "ppilib"]

# A child inherits its parent's peak memory, so a bare interpreter starts and measures it.
LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - start
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
with open(sys.argv[1], "w") as file:
    json.dump([seconds, megabytes, usage.ru_utime + usage.ru_stime], file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Row(NamedTuple):
    """One measurement. The table adds the speed-up, `peer_seconds / seconds`."""

    task: str
    seconds: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    megabytes: float | None = None
    peer_megabytes: float | None = None
    target: str = ""
    met: bool | None = None
    note: str = ""
    columns: Mapping[str, float] = {}  # Further figures, by heading.


class Usage(NamedTuple):
    """What a process took. `megabytes` is the peak of the largest process in its tree."""

    seconds: float
    megabytes: float
    cpu_seconds: float
    output: str


def best_of(function: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of `repeats` calls, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(
    command: str | Sequence[object],
    *,
    repeats: int = 1,
    cold: bool = False,
    env: Mapping[str, object] | None = None,
    cwd: str | Path | None = None,
) -> Usage:
    """Measure a fresh process, and give the fastest of `repeats` runs.

    `command` is a list of arguments, or Python code as one string. `cold` starts each run with
    an empty Numba cache. `env` adds to the environment.
    """
    arguments = [sys.executable, "-c", command] if isinstance(command, str) else command
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "usage.json")
            added = {"NUMBA_CACHE_DIR": folder} if cold else {}
            added |= {name: str(value) for name, value in (env or {}).items()}
            launch = [sys.executable, "-S", "-c", LAUNCHER, str(report), *map(str, arguments)]
            done = subprocess.run(
                launch, env=os.environ | added, cwd=cwd, capture_output=True, text=True
            )
            if done.returncode:
                raise RuntimeError(f"{arguments} failed:\n{done.stderr[-2000:]}")
            runs.append(Usage(*json.loads(report.read_text()), done.stdout))
    return min(runs)


def mcl_seconds(network: str | Network = "biogrid_yeast") -> float:
    """The time of Debian's `mcl` on a network or a data set; by default, the yardstick."""
    return _mcl_seconds(network)


@cache
def _mcl_seconds(network: str | Network) -> float:
    with tempfile.TemporaryDirectory() as folder:
        pairs = datasets.load(network) if isinstance(network, str) else network
        pairs.to_frame().to_csv(Path(folder, "pairs"), sep="\t", header=False, index=False)
        command = ["mcl", "pairs", "--abc", "-I", 2, "-te", 2, "-o", "out"]
        return run_process(command, cwd=folder, repeats=2 if pairs.n_pairs < 30_000 else 1).seconds


def figure(value: float | None) -> str:
    """Three significant digits, without an exponent for large numbers."""
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def markdown(rows: Iterable[Row]) -> str:
    """The rows as a table, without the columns that none of them fills."""
    cells = [
        {
            "Task": row.task,
            "Seconds": figure(row.seconds),
            "Peak MB": figure(row.megabytes),
            "Peer": row.peer,
            "Peer's seconds": figure(row.peer_seconds),
            "Peer's MB": figure(row.peer_megabytes),
            "Speed-up": figure(row.peer_seconds / row.seconds)
            if row.seconds and row.peer_seconds
            else "",
            **{heading: figure(value) for heading, value in row.columns.items()},
            "Target": row.target,
            "Met": "" if row.met is None else "yes" if row.met else "NO",
            "Note": row.note,
        }
        for row in rows
    ]
    if not cells:
        return "Nothing was measured."
    headings = dict.fromkeys(name for line in cells for name in line)
    header = [name for name in headings if any(line.get(name) for line in cells)]
    header.sort(key=lambda name: {"Target": 1, "Met": 2, "Note": 3}.get(name, 0))
    lines = [header, ["---"] * len(header), *([line.get(n, "") for n in header] for line in cells)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
