"""The scores of a table of pairs: which columns hold them, the cut, and the weights."""

from dataclasses import dataclass

import pandas as pd

from ppilib.io.columns import find_weight
from ppilib.io.formats import Format
from ppilib.io.header import FDR, NO_WEIGHT, is_number, key
from ppilib.io.table import Table
from ppilib.messages import first_few

SIGNIFICANT = 0.05  # Unlabelled numbers that all lie below this are likelier P values than weights.


@dataclass
class Scoring:
    """The user's choices, which `columns` completes with the format's defaults for `apply`."""

    table: Table
    found: Format
    pair: tuple[int, int]
    weight: str | int | None
    min_score: float | None
    max_fdr: float | None

    def columns(self) -> dict[str, int]:
        """The columns to read: the weight's `score`, the score to `cut` by, and the `fdr`."""
        table, found, score = self.table, self.found, self.found.score
        if self.weight is not None and self.weight != "none":
            score = table.position(self.weight)
            if NO_WEIGHT.fullmatch(label := key(table.label(score))) and "log" not in label:
                table.fail(
                    f"{table.label(score)} is no strength, as its small values are the good ones. "
                    "Choose another `weight`, and cut with the option `max_fdr`."
                )
        elif found.name == "plain":
            score = find_weight(table, self.pair)
        cut = score
        if self.min_score is None and self.max_fdr is None:
            self.min_score, self.max_fdr, cut = found.min_score, found.max_fdr, found.score
        wanted = {
            "score": None if self.weight == "none" else score,
            "cut": None if self.min_score is None else cut,
            "fdr": None if self.max_fdr is None else table.find(FDR, ".*pval.*"),
        }
        if self.max_fdr is not None and wanted["fdr"] is None:
            table.fail(f"`max_fdr` needs a column of FDRs, and there is none in {table.labels()}.")
        columns = {role: at for role, at in wanted.items() if at is not None}
        self.labels = {role: table.label(at) for role, at in columns.items()}
        return columns

    def apply(self) -> None:
        """Drop the rows that fail the cut, and leave the others' weights in `score`."""
        table, labels = self.table, self.labels
        if "miscore" in table.rows and "score" not in labels:
            for role in ["cut"] if self.weight == "none" else ["cut", "score"]:
                table.rows[role], labels[role] = table.rows["miscore"], "the MI score"
        if self.max_fdr is not None:
            fdrs, label = table.numbers("fdr", labels["fdr"]), labels["fdr"]
            table.refuse(~fdrs.between(0, 1), f"{label} is not from 0 to 1. Cut by `min_score`.")
            self._cut(fdrs > self.max_fdr, f"{label} above {self.max_fdr:g} (option `max_fdr`)")
        if self.min_score is not None:
            if "cut" not in labels:
                table.fail("`min_score` needs scores. Name their column with the option `weight`.")
            scores = table.numbers("cut", labels["cut"]) / self.found.divisor
            highest = f"; the highest is {scores.max():g}" if scores.max() < self.min_score else ""
            why = f"{labels['cut']} below {self.min_score:g} (option `min_score`{highest})"
            self._cut(scores < self.min_score, why)
        if "score" in labels:
            self._weigh(labels["score"])
            return
        table.rows["score"] = 1.0
        others = [at for at in range(2, table.width) if at not in self.pair]
        numeric = [at for at in others if any(map(is_number, table.column(at)[:5]))]
        unused = (
            f", not {first_few([*map(table.label, numeric)], 3)}" if 0 < len(numeric) < 6 else ""
        )
        table.account.append(f"Every pair has the weight 1{unused} (option `weight`).")

    def _cut(self, failed: pd.Series, why: str) -> None:
        if not failed.any():
            self.table.account.append(f"No row has {why}.")
        self.table.drop(failed, f"with {why}")

    def _weigh(self, label: str) -> None:
        table, divisor = self.table, self.found.divisor
        table.rows["score"] = scores = table.numbers("score", label) / divisor
        for line, score in scores[scores < 0].items():
            table.fail(
                f"{label} is {score:g}, but weights are strengths of at least 0. Correct "
                "it, or give the option `min_score` 0 to drop such rows.",
                line,
            )
        guessed = self.found.name == "plain" and self.weight is None and not table.labelled
        if guessed and 0 < scores.max() <= SIGNIFICANT:
            table.fail(
                f"{label} is never above {SIGNIFICANT}, so it may hold P values or FDRs. Give the "
                "option `weight`: none if it does, or its number if it holds strengths."
            )
        scale = f", divided by {divisor}" if divisor != 1 else ""
        doubt = "; if it holds FDRs or counts, choose none" if guessed else ""
        table.account.append(f"The weight is {label}{scale} (option `weight`{doubt}).")
        table.drop(scores == 0, "with a weight of 0")
