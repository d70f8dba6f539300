"""Every public function that takes `go` refuses a file's name in its place."""

import inspect

import pandas as pd
import pytest

import ppilib

NETWORK, KNOWN, _ = ppilib.datasets.toy()
GIVEN = {
    **dict.fromkeys(["network", "background", "first", "second"], NETWORK),
    **dict.fromkeys(["found", "known", "sets"], KNOWN),
    **dict.fromkeys(["method", "methods"], "mcl"),
    "protein": "A",
    "source": KNOWN.to_frame(),
    "table": pd.DataFrame({"gene": ["YY1", "INO80"], "a": [90, 40], "mock": [0, 1]}),
    "design": pd.DataFrame({"sample": ["a", "mock"], "bait": "YY1", "control": ["no", "yes"]}),
}
FUNCTIONS = filter(inspect.isfunction, (getattr(ppilib, name) for name in ppilib.__all__))


@pytest.mark.parametrize(
    "function", [each for each in FUNCTIONS if "go" in inspect.signature(each).parameters]
)
def test_a_file_name_is_no_ontology(function, tmp_path):
    taken = inspect.signature(function).parameters
    given = GIVEN | {"path": tmp_path / ("r.html" if "report" in function.__name__ else "r.tsv")}
    if "comparison" in taken:
        given["comparison"] = ppilib.compare_networks(NETWORK, NETWORK)
    if "measured" in taken:
        experiment = ppilib.datasets.simulate_pulldowns(n_baits=2, conditions=True)
        given |= {"measured": experiment.measurements, "first": "drug", "second": "vehicle"}
    with pytest.raises(ppilib.InputError, match="`go` must be a GeneOntology.*read_go"):
        function(**{name: given[name] for name in given.keys() & taken}, go="file.gaf")
