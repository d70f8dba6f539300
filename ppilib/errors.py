"""The one error that bad input raises."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    Example:
        >>> try:
        ...     ppilib.Network.from_pairs(["A"], ["B"], [-1])
        ... except ppilib.InputError as error:
        ...     print(str(error).split(".")[0])
        Pair 1 has the weight -1
    """

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows: the message alone, as on the command line. `%debug` still works."""
        return [f"InputError: {self}"]


def check_range(
    name: str, value: object, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    """Refuse a parameter that is no number from `low` to `high`, both included."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise InputError(f"{name} must be {kind} {allowed}, not {value!r}.")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a parameter that is not one of `choices`."""
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}.")
