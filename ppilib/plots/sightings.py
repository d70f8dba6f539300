"""One table of what each pull-down saw, whether it comes from scores or from a network."""

import numpy as np
import pandas as pd

from ppilib.errors import InputError
from ppilib.network import Network

QUANTITIES = (
    "abundance",
    "relative_abundance",
    "log2_fold_change",
    "fdr",
    "score",
    "purifications",
)


def sightings(source: pd.DataFrame | Network) -> pd.DataFrame:
    """A row per `pulldown` and `prey`, with its `bait`, `hit` and the QUANTITIES that are known.

    A pull-down is a bait, or one of its constructs or conditions. Its hits come first, the best
    first. A row in which the bait saw itself is kept, since it may be the pull-down's only one.
    """
    table = _of_network(source) if isinstance(source, Network) else _of_scores(source)
    known = [name for name in QUANTITIES if name in table and table[name].notna().any()]
    table = table[["pulldown", "bait", "prey", "hit", *known]]
    table = table.astype({"pulldown": "category", "hit": bool, **dict.fromkeys(known, float)})
    merits = ["score", "purifications", "log2_fold_change"]
    keys = [-table[name].to_numpy() for name in reversed(merits) if name in known]
    order = np.lexsort([*keys, ~table["hit"], table["pulldown"].cat.codes])
    return table.iloc[order].drop_duplicates(["pulldown", "prey"], ignore_index=True)


def _of_scores(scores: pd.DataFrame) -> pd.DataFrame:
    if isinstance(scores, pd.DataFrame) and "change" in scores:
        scores = scores.assign(hit=scores["change"].fillna("") != "")
    if not isinstance(scores, pd.DataFrame) or not {"bait", "prey", "hit"} <= {*scores}:
        raise InputError(
            "Expected a network of pull-downs, or a table with the columns bait, prey and hit. "
            "Make one with ppilib.read_network or ppilib.score_interactions."
        )
    names = scores["bait"].astype(str)
    if "condition" in scores:
        conditions = scores["condition"].astype(object).fillna("").astype(str)
        names = names.where(conditions == "", names + " (" + conditions + ")")
    return scores.assign(pulldown=names, bait=scores.get("bait_protein", scores["bait"]))


def _of_network(network: Network) -> pd.DataFrame:
    if (observed := network.observations) is not None:
        return observed.assign(pulldown=_pulldown_names(observed))
    if (records := network.purifications) is None:
        raise InputError(
            "This network has pairs, but no baits and preys. If its first column holds the "
            "baits, read it with kind='AP-MS'."
        )
    pairs = records.groupby(["bait", "prey"])["score"].agg(score="max", purifications="size")
    pairs = pairs.loc[:, (pairs != 1).any()].reset_index()
    return pairs.assign(pulldown=pairs["bait"].cat.remove_unused_categories(), hit=True)


def _pulldown_names(observed: pd.DataFrame) -> pd.Series:
    """A purification keeps a label such as LATS1_HeLa. One that does not name its bait gains it."""
    groups = observed.groupby(["bait", "purification"])
    each = groups.first().reset_index().reindex(columns=["bait", "purification", "condition"])
    each = each.astype(object).fillna("").astype(str)
    names = []
    for (bait, label, condition), is_one_of_many in zip(
        each.to_numpy(), each.duplicated(["bait", "condition"], keep=False), strict=True
    ):
        # The reader joins the file's number, the bait, the run and the condition with colons.
        parts = [part for part in label.split(":") if part not in (bait, condition)]
        name = next((part for part in parts if bait.upper() in part.upper()), bait)
        if is_one_of_many and (rest := " ".join(part for part in parts if part != name)):
            name = f"{name} ({rest})"
        names.append(f"{name} ({condition})" if condition else name)
    return pd.Series(pd.Categorical(names).take(groups.ngroup()), index=observed.index)
