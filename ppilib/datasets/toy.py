"""The notebooks' running example, small enough to check by eye."""

import pandas as pd

from ppilib.complexes import Complexes
from ppilib.datasets.simulated import Experiment
from ppilib.io.go import read_go
from ppilib.locations import bundled
from ppilib.network import Network


def toy() -> Experiment:
    """A made-up AP-MS experiment of 16 proteins and 10 baits, with its complexes and a tiny GO.

    The complexes are ABCDE, EFGHI and JKLM, so E is a shared subunit. S is sticky: six baits
    pull it down. N and O belong to no complex, and H pulls down M by mistake. D has only an
    electronic annotation, which is left out, and O has none. The files are in data/toy.

    Returns:
        An `Experiment`: the `network`, its true `complexes`, and `go`.

    Example:
        >>> network, complexes, go = toy()
        >>> len(network.proteins), len(network.baits), len(complexes)
        (16, 10, 3)
    """
    folder = bundled("data") / "toy"
    network = Network.from_purifications(pd.read_csv(folder / "purifications.tsv", sep="\t"))
    names = ["polymerase", "spliceosome", "vesicle coat"]
    complexes = Complexes.from_sets(map(set, ["ABCDE", "EFGHI", "JKLM"]), names=names)
    go = read_go(folder / "ontology.obo", folder / "annotations.gaf")
    return Experiment(network, complexes, go)
