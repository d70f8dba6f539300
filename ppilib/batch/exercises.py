"""Tell a student whether an answer is right, without giving the right one away."""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes


class Unanswered(Exception):
    """The answer is still `...`."""


def check(answer: Any, expected: Any, *, tolerance: float = 0.005, hint: str = "") -> None:
    """Print "Not answered yet.", "Correct." or what differs. Never raises.

    It says so if an answer is right but for its type, or is rounded to too few digits.

    Args:
        answer: A value or a function. `...`, or a function that returns it, is unanswered.
        expected: The right value, or a test: a function of the answer that returns False, or
            fails an assert whose message is shown, if the answer is wrong.
        tolerance: The relative error allowed in fractional numbers, so that 0.667 passes for 2/3.
        hint: Shown after a wrong answer.

    Example:
        >>> check({"A", "B"}, {"A", "B", "C"})
        Not yet: 1 missing and 0 too many.
        >>> check(0.28, 0.284)
        Not yet: 0.28 is close, but give at least three significant digits.
    """
    try:
        fault = _fault(_through(_answered, answer), expected, tolerance)
    except Unanswered:
        print("Not answered yet.")
        return
    for kind, convert in RETYPINGS.items():
        with contextlib.suppress(Exception):
            if fault and not _fault(_through(convert, answer), expected, tolerance):
                fault, hint = f"the content is right, but not the type: give {kind}", ""
                break
    print(f"Not yet: {fault.rstrip('.')}. {hint}".strip() if fault else "Correct.")


def _fault(answer: Any, expected: Any, tolerance: float) -> str:
    try:
        if not callable(expected):
            return _difference(answer, expected, tolerance)
        verdict = expected(answer)
        return "" if verdict is None or np.all(verdict) else "it fails the test"
    except Unanswered:
        raise
    except AssertionError as error:
        return str(error).strip() or "it fails the test"
    except Exception as error:
        return raised(error)


def raised(error: Exception) -> str:
    """What a student is told of an error that the answer caused."""
    return f"checking it raised {type(error).__name__}: {error}"


def _through(step: Callable[[Any], Any], answer: Any) -> Any:
    """The answer after `step`. Of a function, it is what it returns that takes the step."""
    if callable(answer):
        return lambda *arguments, **options: step(answer(*arguments, **options))
    return step(answer)


def _only(collection: Any) -> Any:
    (item,) = collection
    return item


# The usual slips of type, each with what mends it. The first that gives a right answer is named.
RETYPINGS: dict[str, Callable[[Any], Any]] = {
    "the value alone, not inside a list or table": _only,
    "a set": set,
    "a set of tuples": lambda pairs: set(map(tuple, pairs)),
}


def _answered(value: Any) -> Any:
    if value is ...:
        raise Unanswered
    if isinstance(value, list | tuple | set | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _answered(part)
    return value


def _difference(answer: Any, expected: Any, tolerance: float) -> str:
    """How the answer differs, or nothing. Sets, and collections of sets, have no order."""
    if isinstance(expected, bool | np.bool_ | str) or expected is None:
        return "" if answer == expected else f"it is not {answer!r}"
    if isinstance(expected, Real):
        if not isinstance(answer, Real):
            return f"a number is wanted, not {type(answer).__name__}"
        if math.isnan(answer) or math.isnan(expected):
            return "" if math.isnan(answer) == math.isnan(expected) else f"it is not {answer}"
        allowed = 0 if isinstance(expected, Integral) else tolerance
        is_close = math.isclose(answer, expected, rel_tol=allowed)
        if is_close or (expected == 0 and math.fabs(answer) < 1e-9):
            return ""
        if allowed and _is_rounded(float(answer), float(expected)):
            return f"{float(answer):g} is close, but give at least three significant digits"
        return f"{float(answer):g} is too {'low' if float(answer) < float(expected) else 'high'}"
    if isinstance(expected, Mapping | pd.Series):
        if not hasattr(answer, "keys"):
            return f"a dictionary is wanted, not {type(answer).__name__}"
        given, wanted = dict(answer), dict(expected)
        faults = ((key, _difference(given[key], wanted[key], tolerance)) for key in wanted)
        return _difference(set(given), set(wanted), 0) or next(
            (f"at {key!r}, {fault}" for key, fault in faults if fault), ""
        )
    if not isinstance(answer, Iterable):
        return f"a collection is wanted, not {type(answer).__name__}"
    if isinstance(expected, Complexes | Set | list) and _holds_sets(expected):
        answer, expected = set(map(frozenset, answer)), set(map(frozenset, expected))
    if isinstance(expected, Set):
        missing, extra = len(expected - set(answer)), len(set(answer) - expected)
        return f"{missing} missing and {extra} too many" if missing or extra else ""
    if isinstance(answer, Set):
        return "the order counts, so a list is wanted, not a set"
    if isinstance(expected, pd.DataFrame):
        answer, expected = np.asarray(answer), expected.to_numpy()
    return _difference(dict(enumerate(answer)), dict(enumerate(expected)), tolerance)


def _is_rounded(answer: float, expected: float) -> bool:
    """Whether the answer is the expected value, rounded to one or two significant digits."""
    return any(answer == float(f"{expected:.{digits}g}") for digits in (1, 2))


def _holds_sets(collection: Any) -> bool:
    return len(collection) > 0 and all(isinstance(member, Set) for member in collection)
