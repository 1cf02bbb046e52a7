"""Runs of any kind, and the plans, experiments and files of those that train a parser."""
