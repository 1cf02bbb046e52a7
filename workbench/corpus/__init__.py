"""Sentences, their annotations and the tagset."""
