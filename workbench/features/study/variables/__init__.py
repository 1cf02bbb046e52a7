"""Variables, each of which gives every hit a category or a number.

`find_variable(hits, "V.lemma").of(hits)` (`finding.py`) gives the `Values`. Counts, plots,
regression, the lines' columns and the tidy table all get theirs in that way.
"""
