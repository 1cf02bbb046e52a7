"""Experiments, and the numbers behind each table and figure."""
