"""The Parse workspace."""
