import json
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from ppilib import InputError, datasets
from ppilib.batch import Lesson
from ppilib.batch.stand_ins import TITLES


@pytest.fixture(params=["demo", "paper"])
def lesson(request, tmp_path):
    with plt.rc_context():
        yield Lesson("07_bgca", request.param, tmp_path)
    plt.close("all")


def test_an_unknown_profile_is_refused(tmp_path):
    with pytest.raises(InputError, match="profile must be one of paper, demo"):
        Lesson("07_bgca", "Demo", tmp_path)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_simulated_results_say_so_everywhere(lesson, tmp_path):
    plt.plot([0, 1])
    stamps = plt.gcf().texts
    lesson.show("line")
    scores = pd.DataFrame({"f": [2 / 3]}, index=pd.Index(["MCL"], name="method"))
    shown = lesson.table("scores", scores)

    assert (tmp_path / "figures" / "07_bgca-line.png").read_bytes().startswith(b"\x89PNG")
    assert [stamp.get_text() for stamp in stamps] == ["Simulated data"] * lesson.is_demo
    assert shown.loc["MCL", "f"] == 0.667
    assert ("simulated" in str(shown)) == ("simulated" in lesson.label("dip")) == lesson.is_demo
    saved = pd.read_csv(tmp_path / "tables" / "07_bgca-scores.csv", index_col="method")
    assert saved.loc["MCL"].to_dict() == {"f": 2 / 3} | (
        {"simulated": True} if lesson.is_demo else {}
    )
    assert list(scores) == ["f"]
    assert scores.columns.name is None


def test_recorded_values_add_up(lesson, tmp_path):
    lesson.record(f=np.float64(0.5), clusters=np.int64(3))
    lesson.record(best="MCL", f=0.25)
    saved = json.loads((tmp_path / "records" / "07_bgca-recorded.json").read_text())
    assert saved == {"f": 0.25, "clusters": 3, "best": "MCL"}
    with pytest.raises(InputError, match="sizes is no single value"):
        lesson.record(sizes=[1, 2])


def test_stand_ins_are_of_the_kind_they_stand_for(tmp_path):
    with plt.rc_context():
        load = Lesson("07_bgca", "demo", tmp_path).load
    gavin, krogan, collins, dip = map(load, ["gavin2006", "krogan2006", "collins2007", "dip"])
    assert [bool(network.baits) for network in (gavin, krogan, collins, dip)] == [1, 1, 0, 0]
    assert [network.is_weighted for network in (gavin, krogan, collins, dip)] == [0, 0, 1, 0]
    assert gavin.baits != krogan.baits
    assert set(load("cyc2008")) == set(datasets.simulate().complexes)
    assert set(load("mips")) < set(load("cyc2008"))
    assert len(load("go_yeast_2003").annotated()) < len(load("go_yeast_2011").annotated())
    assert TITLES.keys() >= datasets.registry()["datasets"].keys()
    assert load("tip49").is_counts and not load("hippo").design.empty


def test_an_exercise_without_a_check_is_refused(lesson):
    with pytest.raises(InputError, match="no check for exercise 9 of '07_bgca'"):
        lesson.check(9, 1)


def test_a_check_speaks_of_types_and_digits(lesson, capsys):
    preys = datasets.toy().network.purifications.astype(str).groupby("bait")["prey"].agg(set)

    def vote_as_list(seed):
        votes = Counter(prey for bait in seed for prey in preys[bait] | {bait})
        return [*seed, *(prey for prey in votes if votes[prey] > len(seed) / 2)]

    by_weight = pd.DataFrame(
        {"go_weight": [0, 1] * 2, "network": ["Gavin"] * 2 + ["Krogan"] * 2}
    ).assign(matching_f=[0.1, 0.2, 0.5, 0.284])
    lesson.check(2, vote_as_list)
    lesson.check(3, 0.28, by_weight)
    lesson.check(3, 0.284, None)
    of_type, of_digits, of_error = capsys.readouterr().out.splitlines()[-3:]
    assert of_type.endswith("but not the type: give a set.")
    assert of_digits.endswith("give at least three significant digits.")
    assert of_error.startswith("Not yet: checking it raised AttributeError")
