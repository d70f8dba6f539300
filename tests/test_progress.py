import threading
import time
from io import StringIO

import pytest

from ppilib.progress import progress, ticking


def test_the_clock_shows_during_a_step_that_reports_nothing(monkeypatch):
    monkeypatch.delenv("PPILIB_PROGRESS")
    shown, deadline = StringIO(), time.monotonic() + 60
    with ticking("Waiting", file=shown, delay=0.5, disable=False):
        while not shown.getvalue() and time.monotonic() < deadline:
            time.sleep(0.05)
    assert "Waiting: 00:" in shown.getvalue()


def test_the_clock_stops_when_its_step_fails():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError), ticking("Waiting"):
        raise ZeroDivisionError
    assert {thread.name for thread in set(threading.enumerate()) - before} <= {"tqdm_monitor"}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_bar(is_terminal, monkeypatch):
    monkeypatch.delenv("PPILIB_PROGRESS")
    monkeypatch.setattr("sys.stderr", shown := StringIO())
    shown.isatty = lambda: is_terminal
    assert list(progress(range(3), "Counting", delay=0)) == [0, 1, 2]
    assert ("Counting" in shown.getvalue()) == is_terminal
