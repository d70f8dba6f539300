"""Progress bars that appear only once a wait is long, in the terminal and in Jupyter."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

DELAY_SECONDS = 2  # a shorter wait needs no bar


def progress(steps: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """Wrap a loop in a bar that shows after two seconds, and is gone when the loop ends.

    A notebook's cell shows one bar at a time, that of the outermost loop. There is no bar if
    standard error is redirected, or if the environment variable `PPILIB_PROGRESS` is 0.

    Args:
        steps: What the loop goes through, or None for a bar that is moved with `update`.
        label: The text before the bar.
        **options: Options of tqdm, such as `total` or `unit`.

    Returns:
        A tqdm bar, which iterates as `steps` does.

    Example:
        >>> from ppilib.progress import progress
        >>> [2 * number for number in progress(range(3), "Doubling")]
        [0, 2, 4]
    """
    from tqdm import tqdm

    # With disable=None, tqdm draws only on a terminal.
    settings: dict[str, Any] = {"delay": DELAY_SECONDS, "leave": False, "disable": None}
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if os.environ.get("PPILIB_PROGRESS") == "0":
        settings["disable"] = True
    elif hasattr(shell, "kernel"):
        settings |= {"file": _CellLine(shell), "disable": False, "position": 0, "ncols": 80}
    return tqdm(steps, desc=label, **settings | options)


@contextmanager
def ticking(label: str, **options: Any) -> Iterator[Any]:
    """A bar whose clock goes on during a long step. Without a `total`, it is the clock alone."""
    finished = threading.Event()

    def tick() -> None:
        while not finished.wait(1):
            bar.update(0)

    look = {} if "total" in options else {"bar_format": "{desc}: {elapsed}"}
    with progress(None, label, miniters=0, smoothing=0, **look, **options) as bar:
        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield bar
        finally:
            finished.set()
            ticker.join()


class _CellLine:
    """The file that a bar writes to in Jupyter. All bars of a cell share one line of output.

    tqdm's own widgets turn red when a loop is left early, and leave an error in a saved notebook.
    """

    encoding = "utf-8"
    _texts: ClassVar[dict[int, str]] = {}  # of the bars that show, by their age
    _made: ClassVar[int] = 0
    _line: ClassVar[tuple[int, Any]] = (-1, None)  # a cell's number, and its display

    def __init__(self, shell: Any) -> None:
        _CellLine._made += 1
        self._age, self._shell = _CellLine._made, shell

    def write(self, text: str) -> None:
        from IPython.display import display

        if text.strip():
            self._texts[self._age] = text.strip()
        elif not self._texts.pop(self._age, ""):
            return
        oldest, shown = min(self._texts.items(), default=(self._age, ""))
        if oldest < self._age:
            return
        content = {"text/plain": shown} if shown else {}
        cell, line = self._line
        if cell == self._shell.execution_count:
            line.update(content, raw=True)
        else:
            line = display(content, raw=True, display_id=True)
            _CellLine._line = self._shell.execution_count, line
