"""Parsing texts, and explaining a parse."""
