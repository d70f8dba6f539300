import numpy as np
import pandas as pd
import pytest

from ppilib import Complexes
from ppilib.batch import check


def doubles(function):
    assert function(2) == 4, "Twice 2 is 4"


def grows(function):
    assert function({"A"}) == {"A", "B"}, "Look again"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (0.667, 2 / 3),
        (np.int64(3), 3),
        (3.0, 3),
        (1e-12, 0.0),
        (np.True_, True),
        ("CC", "CC"),
        (["B", "A"], {"A", "B"}),
        ([["C", "D"], ["B", "A"]], Complexes.from_sets([{"A", "B"}, {"C", "D"}])),
        ({"b": 0.333, "a": 1}, pd.Series({"a": 1, "b": 1 / 3})),
        ([[1, 0.5], [0.5, 1]], np.array([[1, 0.5], [0.5, 1]])),
        ([[1.0, 2.0]], pd.DataFrame({"x": [1.0], "y": [2.0]})),
        ([1.0, np.nan], np.array([1.0, np.nan])),
        (lambda x: 2 * x, doubles),
        (lambda x: x[..., 0], lambda first: first(np.eye(2)) == [1, 0]),
    ],
)
def test_right_answers(answer, expected, capsys):
    check(answer, expected, hint="Unseen.")
    assert capsys.readouterr().out == "Correct.\n"


@pytest.mark.parametrize(
    ("answer", "expected", "said"),
    [
        (0.6, 2 / 3, "0.6 is too low"),
        (1001, 1000, "1001 is too high"),
        (0, 1e-12, "0 is too low"),
        (np.nan, 1.0, "it is not nan"),
        ("3", 3, "a number is wanted, not str"),
        ("BP", "CC", "it is not 'BP'"),
        ({"A", "X", "Y"}, {"A", "B"}, "1 missing and 2 too many"),
        ([{"A"}], [{"A"}, {"B"}], "1 missing and 0 too many"),
        ([1, 2, 3], [1, 2], "0 missing and 1 too many"),
        ([2, 1], [1, 2], "at 0, 2 is too high"),
        ({"a": 1, "b": 5}, {"a": 1, "b": 2}, "at 'b', 5 is too high"),
        (lambda x: x, doubles, "Twice 2 is 4"),
        (5, lambda number: number < 3, "it fails the test"),
        (lambda x: x / 0, doubles, "checking it raised ZeroDivisionError"),
        (None, {"A"}, "a collection is wanted, not NoneType"),
        ([1, 2], {"a": 1, "b": 2}, "a dictionary is wanted, not list"),
        (0.28, 0.284, "0.28 is close, but give at least three significant digits"),
        ({"a": 0.3}, {"a": 0.284}, "at 'a', 0.3 is close, but give at least three"),
        (0.27, 0.284, "0.27 is too low"),
        (1000, 1001, "1000 is too low"),
        (lambda seed: [], grows, "Look again"),
    ],
)
def test_wrong_answers_are_told_what_differs(answer, expected, said, capsys):
    check(answer, expected, hint="Count again.")
    printed = capsys.readouterr().out
    assert printed.startswith(f"Not yet: {said}")
    assert printed.endswith(". Count again.\n")


@pytest.mark.parametrize("answer", [..., (1, ...), {"a": ...}, lambda x: ...])
def test_unanswered(answer, capsys):
    check(answer, doubles)
    assert capsys.readouterr().out == "Not answered yet.\n"


@pytest.mark.parametrize(
    ("answer", "expected", "wanted"),
    [
        (lambda seed: [*seed, "B"], grows, "a set"),
        ([["A", "B"]], {("A", "B")}, "a set of tuples"),
        (["S"], "S", "the value alone, not inside a list or table"),
        (pd.Series([0.284]), 0.284, "the value alone, not inside a list or table"),
    ],
)
def test_a_right_answer_of_another_type_is_told_the_type(answer, expected, wanted, capsys):
    check(answer, expected, hint="Unseen.")
    said = capsys.readouterr().out
    assert said == f"Not yet: the content is right, but not the type: give {wanted}.\n"
