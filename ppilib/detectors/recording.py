"""How a result comes to know the method and the parameters that made it."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from ppilib.complexes import Complexes

Arguments = ParamSpec("Arguments")
Found = TypeVar("Found", bound=Complexes)


def recorded(detector: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Fill in the `method` and `parameters` of a detector's result, defaults included.

    A value that the detector puts in its result's `parameters` itself, such as a default that it
    worked out from the network, is kept.
    """
    keywords = list(inspect.signature(detector).parameters.values())[1:]
    defaults = {keyword.name: keyword.default for keyword in keywords}

    @functools.wraps(detector)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Found:
        found = detector(*args, **kwargs)
        given = {name: kwargs.get(name, default) for name, default in defaults.items()}
        parameters = {name: _plain(value) for name, value in {**given, **found.parameters}.items()}
        return dataclasses.replace(found, method=detector.__name__, parameters=parameters)

    return run


def _plain(value: Any) -> Any:
    """A value as a file can hold it: GO by its release, and another object as the user's "own"."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    return "own table" if isinstance(value, pd.DataFrame) else getattr(value, "release", "own")
