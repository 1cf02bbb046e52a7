"""Tuples, and one module for each net."""
