"""Logistic and linear regression, with random intercepts or without.

A `Formula` and a column of `Values` for each of its names make a `Design`, which `fit` checks
and fits. The columns come from a file (`tables.py`) or from a study's hits (`of_hits.py`).
"""
