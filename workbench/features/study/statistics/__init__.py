"""What is worked out from hits: counts, comparisons, and corrections for the parser's errors."""
