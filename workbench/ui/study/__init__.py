"""The Study workspace: concordance, counts, comparisons, and the corpus's fields."""
