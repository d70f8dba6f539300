"""Run the benchmarks and print Markdown tables: `python tests/benchmarks/run.py [AREA...]`."""

import importlib
import os
import platform
import sys
import time
import traceback
from importlib.metadata import version
from pathlib import Path

from harness import markdown

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))


def report(area: str) -> bool:
    """Print the table of one area, as far as it gets, and say whether it ran to its end."""
    rows, finished, start = [], True, time.perf_counter()
    try:
        for row in importlib.import_module(f"bench_{area}").run():
            print(f"{area}: {row.task}", file=sys.stderr, flush=True)
            rows.append(row)
    except Exception:
        traceback.print_exc()
        finished = False
    print(f"\n## {area}{'' if finished else ' (stopped by an error)'}\n\n{markdown(rows)}")
    print(f"\nThis took {time.perf_counter() - start:.0f} seconds.", flush=True)
    return finished


def main(areas: list[str]) -> None:
    if unknown := set(areas) - set(AREAS):
        sys.exit(f"There is no area {', '.join(sorted(unknown))}. Choose from {', '.join(AREAS)}.")
    os.environ["PPILIB_PROGRESS"] = "0"
    packages = ", ".join(f"{name} {version(name)}" for name in ("ppilib", "numpy", "numba"))
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    print(f"# Benchmarks\n\n{machine}; Python {platform.python_version()}, {packages}.")
    if failed := [area for area in areas or AREAS if not report(area)]:
        sys.exit(f"Stopped by an error: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
