"""Importing files with a preview, and exporting the corpus."""
