"""The Inspect workspace: weights, candidate prohibitions, the table of rules and traces."""
