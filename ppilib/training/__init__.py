"""Fit cocomplex's numbers to a reference, and score it fairly on that reference."""

from ppilib.detectors.cocomplex.evidence import gather
from ppilib.training.cross_fitting import CrossFit, cross_fit
from ppilib.training.examples import Example, small_screen, training_examples, yeast_examples
from ppilib.training.fitting import fit

__all__ = [
    "CrossFit",
    "Example",
    "cross_fit",
    "fit",
    "gather",
    "small_screen",
    "training_examples",
    "yeast_examples",
]
