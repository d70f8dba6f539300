"""Scores of interactions: pull-downs against their controls, and co-purification."""
