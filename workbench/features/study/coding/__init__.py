"""Coding hits by hand: columns and their codes, discards, a random sample, and a second coder.

`sift(project, found, settings)` (`sifting.py`) stands between a search and all that uses its hits.
"""
