"""Small raw experiments, written out in a line."""

import numpy as np
import pandas as pd

from ppilib import Measurements


def experiment(rows, samples, *, counts=True, lengths=None):
    """`rows` gives each protein's quantities, and `samples` each run's bait/condition/batch."""
    design = pd.DataFrame(
        [f"{sample}//".split("/")[:3] for sample in samples.split()],
        columns=["bait", "condition", "batch"],
    )
    design = design.assign(sample=design.index.astype(str), control=design["bait"] == "control")
    values = pd.DataFrame.from_dict(rows, orient="index")
    details = None if lengths is None else pd.DataFrame({"length": lengths}, values.index)
    return Measurements.from_frames(values, design, is_counts=counts, details=details)


def with_background(rows, samples, **options):
    """The same among 60 proteins that every run holds alike."""
    random = np.random.default_rng(0)
    amounts = random.poisson(random.uniform(20, 100, (60, 1)), (60, len(samples.split())))
    return experiment(rows | {f"bead{at}": amounts[at] for at in range(60)}, samples, **options)


def hits_of(scores):
    hits = scores[scores["hit"] & (scores["bait"] != scores["prey"])]
    return set(zip(hits["bait"], hits["prey"], strict=True))
