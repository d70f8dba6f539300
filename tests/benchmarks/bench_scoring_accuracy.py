"""How well the scores rank CORUM's pairs, and how many hits they make where there are none."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from harness import Row
from scipy import sparse

import ppilib
from ppilib import Measurements, datasets, score_interactions
from ppilib._numerics.statistics import log_overlap_chance, moderated_test
from ppilib.scoring.blocks import blocks_of, lengths

WATCHED = ["tip49", "hippo", "bioplex27", "bioplex65", "asd8"]  # while the default was designed
CHAHP = {"chahp": "Intensity", "chahp LFQ": "LFQ intensity", "chahp counts": "MS/MS count"}
MOST_SPLITS, TABLES = 30, 30


@cache
def corum() -> tuple[dict[str, set[int]], dict[str, str]]:
    """Each human gene's complexes, and the gene of each symbol or unambiguous synonym."""
    rows = pd.read_csv(datasets.fetch("corum_core.txt"), sep="\t").query("Organism == 'Human'")
    rows = rows[["subunits(Gene name)", "subunits(Gene name syn)"]].fillna("")
    complexes, meanings = defaultdict(set), defaultdict(set)
    for number, names, synonyms in rows.itertuples():
        genes, synonyms = names.upper().replace(" ", "").split(";"), synonyms.upper().split(";")
        for gene in genes:
            complexes[gene].add(number)
        if len(genes) == len(synonyms):
            for gene, others in zip(genes, synonyms, strict=True):
                for other in others.replace(",", " ").split():
                    meanings[other].add(gene)
    genes = {name: min(genes) for name, genes in meanings.items() if len(genes) == 1}
    return complexes, genes | {gene: gene for gene in complexes}


def average_precision(scores: pd.Series, is_true: pd.Series) -> float:
    """Tied pairs are taken together."""
    steps = is_true.groupby(scores).agg(["sum", "size"]).iloc[::-1]
    return (steps["sum"].cumsum() / steps["size"].cumsum()) @ steps["sum"] / is_true.sum()


def hgscore(measured: Measurements, bait: np.ndarray, prey: np.ndarray) -> np.ndarray:
    """Guruharsha et al.'s score, with the textbook's tail. A bait that is no row gets 0."""
    amounts = measured.values[:, ~measured.design["control"]] / lengths(measured)[:, None]
    units = np.floor(np.sqrt(amounts / np.where(amounts > 0, amounts, np.inf).min(axis=0)))
    layers = (sparse.csr_array(units > level, dtype=float) for level in range(int(units.max())))
    shared = sum(layer @ layer.T for layer in layers).toarray()
    np.fill_diagonal(shared, 0)
    totals = shared.sum(axis=0)
    tail = log_overlap_chance(shared[bait, prey], totals[bait], totals[prey], totals.sum() / 2)
    return np.where(bait >= 0, -tail, 0)


def all_scores(measured: Measurements) -> pd.DataFrame:
    """Every score of the pairs that CORUM can judge. A gene tagged twice keeps its best."""
    keys = ["bait_protein", "prey"]
    tables = {name: score_interactions(measured, name) for name in ("saint", "comppass", "mist")}
    tables["default"] = score_interactions(measured)
    saint = tables["saint"]
    saint["score"] = saint["score"].round(2 if measured.is_counts else 3)  # As it is printed.
    tables["ties"] = saint.assign(score=saint["score"] + 1e-6 * saint["log2_fold_change"])
    columns = {name: table.groupby(keys)["score"].max() for name, table in tables.items()}

    unseen = 1 if measured.is_counts else np.quantile(measured.values[measured.values > 0], 0.01)
    logs, tests = np.log2(measured.values + unseen), []
    for block in blocks_of(measured):
        test = moderated_test(
            *(logs[block.preys][:, runs] for runs in (block.runs, block.controls))
        )
        found = {"prey": measured.index[block.preys], "t": test.t, "fold": test.difference}
        tests.append(pd.DataFrame({"bait_protein": block.bait, **found}))
    scores = pd.DataFrame(columns).join(pd.concat(tests).groupby(keys).max())

    complexes, gene_of = corum()
    genes = scores.index.to_frame().map(lambda name: gene_of.get(name.upper())).dropna()
    genes = genes[genes["bait_protein"] != genes["prey"]]
    scores = scores.loc[genes.index]
    rows = [measured.index.get_indexer(genes.index.get_level_values(key)) for key in keys]
    if measured.is_counts:
        scores["hgscore"] = hgscore(measured, *rows)
    scores["true"] = [not complexes[a].isdisjoint(complexes[b]) for a, b in genes.to_numpy()]
    return scores


def rankings() -> Iterator[Row]:
    screens = {name: all_scores(datasets.load(name)) for name in WATCHED}
    table = datasets.fetch("chahp_proteinGroups.txt")
    for name, quantity in CHAHP.items():
        measured = ppilib.read_measurements(table, ppilib.draft_design(table), quantity=quantity)
        screens[name] = all_scores(measured)
    names = {
        "saint": "SAINT",
        "ties": "SAINT, ties by fold change",
        "comppass": "CompPASS",
        "mist": "MiST",
        "hgscore": "HGSCore",
        "t": "moderated t",
        "fold": "fold change",
        "default": "default",
    }
    precisions = pd.DataFrame(
        {
            screen: {
                key: average_precision(table[key], table["true"]) for key in names if key in table
            }
            for screen, table in screens.items()
        }
    )
    precisions.insert(len(WATCHED), "mean of five", mean := precisions[WATCHED].mean(axis=1))
    yield Row("true pairs", columns={name: table["true"].sum() for name, table in screens.items()})
    for key, name in names.items():
        row = Row(f"average precision, {name}", columns=precisions.loc[key].dropna().to_dict())
        if key == "default":
            row = row._replace(
                target="twice SAINT's mean, and above fold change's",
                met=mean[key] >= 2 * mean["saint"] and mean[key] > mean["fold"],
                note="its formula was chosen on the five screens, and not on chahp",
            )
        yield row


def partners(measured: Measurements, method: str = "enrichment") -> pd.DataFrame:
    return score_interactions(measured, method).query("hit and prey != bait_protein")


def controls_as_baits(name: str, method: str) -> float:
    """The mean hits of as many controls as a bait has runs, over the mean hits of a real bait."""
    measured = datasets.load(name)
    controls = measured.to_frame().loc[:, measured.design["control"].to_numpy()]
    runs = int(np.median([len(pulldown.runs) for pulldown in measured.pulldowns]))
    splits = list(combinations(controls, runs))
    false = []
    for chosen in np.random.default_rng(0).permutation(splits)[:MOST_SPLITS]:
        design = {
            "sample": list(controls),
            "bait": "none",
            "control": ~controls.columns.isin(chosen),
        }
        mock = Measurements.from_frames(
            controls, pd.DataFrame(design), is_counts=measured.is_counts
        )
        false.append(len(partners(mock, method)))
    return np.mean(false) / (len(partners(measured, method)) / len(measured.pulldowns))


def simulated(replicates: int, counts: bool) -> tuple[float, float]:
    """The share of hits that are false, and of true pairs that are hits."""
    tally = np.zeros(3)
    for seed in range(1000, 1000 + TABLES):
        made = datasets.simulate_pulldowns(seed=seed, replicates=replicates, counts=counts)
        hits = partners(made.measurements)
        tally += (
            len(hits.merge(made.interactions, on=["bait", "prey"])),
            len(hits),
            len(made.interactions),
        )
    return 1 - tally[0] / tally[1], tally[0] / tally[2]


def run() -> Iterator[Row]:
    yield from rankings()
    task, screens = (
        "hits of controls passed off as baits, per hit of a real bait",
        ["tip49", "hippo", "asd8", "mafg"],
    )
    yield Row(
        f"{task}, SAINT", columns={name: controls_as_baits(name, "saint") for name in screens}
    )
    shares = {name: controls_as_baits(name, "enrichment") for name in screens}
    yield Row(f"{task}, default", columns=shares, target="0.05", met=max(shares.values()) <= 0.05)
    for counts in (True, False):
        for replicates in (2, 3, 6):
            false, found = simulated(replicates, counts)
            yield Row(
                f"simulated {'counts' if counts else 'intensities'}, {replicates} replicates",
                columns={"false hits": false, "true pairs found": found},
                target="at most 0.05 false",
                met=false <= 0.05,
            )
