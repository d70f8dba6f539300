"""The notebooks under both profiles, and a sweep with one worker and with two.

A notebook's own time is taken within the whole run, so with another notebook beside it.
`ONLY=demo`, `paper` or `sweep` in the environment keeps that part.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import PPILIB, Row, mcl_seconds, run_process

SWEEP = """
notebook: 07_bgca
fixed: {profile: demo}
grid: {go_weight: [0.2, 0.6], overlap: [0.1, 0.3]}
"""


def notebooks(folder: Path, profile: str) -> Iterator[Row]:
    """The demo starts without compiled code, as after installation, and leaves it to the rest."""
    caches = {"NUMBA_CACHE_DIR": folder / "compiled", "PPILIB_CACHE": folder / "cache"}
    is_cold = not caches["NUMBA_CACHE_DIR"].exists()
    if profile == "paper" and not os.getenv("PPILIB_DATA"):  # Downloads are not timed.
        caches["PPILIB_DATA"] = folder / "data"
        run_process([*PPILIB, "data", "fetch", "--to", caches["PPILIB_DATA"]])
    usage = run_process([*PPILIB, "run", profile], env=caches, cwd=folder)
    row = Row(f"`ppilib run {profile}`", usage.seconds, megabytes=usage.megabytes)
    row = row._replace(note="with compilation" * is_cold)
    if profile == "paper":
        yardsticks = usage.seconds / mcl_seconds()
        row = row._replace(
            columns={"Yardsticks": yardsticks}, target="30 yardsticks", met=yardsticks <= 30
        )
    yield row
    for name, seconds in sorted(re.findall(r"(\w+) ran in ([\d.]+)", usage.output)):
        yield Row(f"{name}, {profile}", float(seconds))


def sweeps(folder: Path) -> Iterator[Row]:
    (folder / "grid.yaml").write_text(SWEEP)
    words = [*PPILIB, "sweep", "grid.yaml", "--jobs"]
    env = {"NUMBA_CACHE_DIR": folder / "compiled"}
    if not env["NUMBA_CACHE_DIR"].exists():
        run_process([*PPILIB, "run", "demo", "07"], cwd=folder, env=env)
    one, two = (run_process([*words, n, "--out", n], cwd=folder, env=env) for n in (1, 2))
    assert (folder / "1/results.csv").read_text() == (folder / "2/results.csv").read_text()
    yield Row(
        "Sweep of 4 runs of notebook 07 (demo), two workers",
        two.seconds,
        "one worker",
        one.seconds,
        target="at least 1.7x",
        met=one.seconds >= 1.7 * two.seconds,
    )


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for part in ("demo", "paper", "sweep"):
            if os.getenv("ONLY", "") in part:
                yield from (
                    sweeps(Path(folder)) if part == "sweep" else notebooks(Path(folder), part)
                )
