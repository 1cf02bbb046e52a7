"""Suggestions, queues, and edits of the corpus and its tagset."""
