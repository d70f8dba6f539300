"""Simulated examples of what labs bring and the yeast networks lack.

No yeast screen here has scores or amounts, and none is built around a shared subunit. What
cocomplex learns about those is therefore our own picture of such data, as written down here.
Each seed draws its own kind of experiment, so the numbers below are ranges and not estimates.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from ppilib.complexes import Complexes
from ppilib.network import Network

NAMES = np.array([f"simulated {number:04}" for number in range(3_000)], dtype=object)


def lab_screen(seed: int) -> tuple[Network, Complexes]:
    """A few baits in a few complexes, from clean and complete to dirty and sparse.

    Of four seeds, one has no scores, one has scores, and two have amounts as well.
    """
    random, is_scored = np.random.default_rng(seed), seed % 4 > 0
    complexes, baits = _plant(random, is_scored)
    table = _purify(random, complexes, baits)
    if is_scored:
        doubt = np.where(table["bound"] > 0, random.uniform(0.03, 0.4), random.uniform(0.3, 0.8))
        table["score"] = 1 - doubt * random.random(len(table))
    observed = _measure(random, table) if seed % 4 >= 2 else None
    network = Network.from_purifications(table)
    network = Network(network.proteins, network.weights, network.purifications, (), (), observed)
    return network, Complexes.from_sets(complexes)


def _plant(random: Generator, is_scored: bool) -> tuple[list[list[str]], list[str]]:
    """Complexes, some of which share subunits, and the proteins that are tagged."""
    unused = iter(random.permutation(NAMES))

    def new(low: int, high: int) -> list[str]:
        return [next(unused) for _ in range(int(low * ((high + 1) / low) ** random.random()))]

    complexes = [new(3, 18) for _ in new(1, 9)]
    baits = [p for members in complexes for p in members[: random.integers(1, 6)]]
    for _ in range(random.integers(len(complexes))):  # A module that two complexes share.
        module = new(1, 6)
        baits += [p for p in module if random.random() < 0.3]
        for at in random.permutation(len(complexes))[:2]:
            complexes[at] += module
    if random.random() < 0.4:  # The subunits around which the screen was built.
        centre = new(1, 2)
        # Without a score, only a pull-down of its own tells such a subunit from a contaminant.
        baits += [p for p in centre if not is_scored or random.random() < 0.6]
        complexes = [members + centre for members in complexes]
    return complexes, baits + [next(unused) for _ in range(random.integers(len(baits) // 2 + 1))]


def _purify(random: Generator, complexes: list[list[str]], baits: list[str]) -> pd.DataFrame:
    """Rows of `bait`, `prey` and the share of the bait that is `bound` to it, 0 if it is false."""
    detection, strays = random.uniform(0.6, 1.2), random.choice([0, 0, 2, 10, 30])
    sticky = random.choice(NAMES, random.choice([0, 1, 2, 3, 30, 100]))
    stickiness = random.uniform(0, 3 if len(sticky) <= 3 else 0.4, len(sticky))
    # Small and loosely bound subunits are missed more often than others.
    seen = {p: detection * min(random.uniform(0.4, 3), 1) for members in complexes for p in members}
    # Some pull-downs share a whole layer of background, such as chromatin.
    layer = random.choice(
        NAMES, random.integers(20, 120) * (len(baits) > 5 and random.random() < 0.4)
    )
    rows = []
    for bait in baits:
        homes, dirt = [c for c in complexes if bait in c], random.lognormal(0, 0.8)
        rows += [(bait, p, 1 / len(homes)) for c in homes for p in c if random.random() < seen[p]]
        false = [*sticky[random.random(len(sticky)) < dirt * stickiness]]
        false += [*random.choice(NAMES, random.poisson(dirt * strays))]
        false += [*layer[random.random(len(layer)) < min(dirt - 1, 0.9)]]
        if dirt * strays > 40:  # A dirty pull-down holds traces of other complexes.
            false += [
                p for p in complexes[random.integers(len(complexes))] if random.random() < 0.6
            ]
        rows += [(bait, prey, 0) for prey in false]
    table = pd.DataFrame(rows, columns=["bait", "prey", "bound"])
    if random.random() < 0.2:  # The baits go by other names as preys, or are not seen as such.
        table = table[~table["prey"].isin(baits)]
    return table.groupby(["bait", "prey"], as_index=False).sum()


def _measure(random: Generator, table: pd.DataFrame) -> pd.DataFrame:
    """Subunits come down in about half the bound amount, and false preys in a hundredth."""
    true, noise = table["bound"] > 0, random.normal(size=(2, len(table)))
    amount = np.where(true, table["bound"] / 2 * np.exp(noise[0] / 2), np.exp(1.5 * noise[0]) / 100)
    # Proteins differ in how well they are measured, by the same factor in every run.
    response = random.lognormal(0, random.uniform(0.5, 1.2), len(NAMES))
    amount *= response[NAMES.searchsorted(table["prey"])]
    fold = np.where(true, random.uniform(5, 8), 4) + 1.5 * noise[1]
    column = random.choice(["relative_abundance", "abundance"])  # Beside the bait's, or not.
    return table.assign(hit=True, log2_fold_change=fold, **{column: amount})


def weighted_table(seed: int) -> tuple[Network, Complexes]:
    """Complexes of 3 to 120 whose pairs all score well. The table may list all other pairs too."""
    random = np.random.default_rng(seed)
    sizes = (3 * 40 ** random.random(random.integers(1, 7)) ** 3).astype(int)
    home = np.repeat(np.arange(len(sizes)), sizes)
    first, second = np.triu_indices(len(home), 1)
    noise = 1 - random.choice([0, 0.1, 0.3]) * random.random(len(first))
    background = random.choice([0, 0.3, 0.4, 0.5, 0.6]) * random.permutation(noise)
    weights = noise * np.where(home[first] == home[second], 1, background)
    network = Network.from_pairs(NAMES[first], NAMES[second], weights)
    return network, Complexes.from_sets(np.split(NAMES[: len(home)], np.cumsum(sizes)[:-1]))
