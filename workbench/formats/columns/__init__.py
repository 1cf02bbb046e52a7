"""Formats with a word a line, besides CoNLL-U."""
