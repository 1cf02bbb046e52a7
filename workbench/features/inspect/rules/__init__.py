"""The evidence for and against a rule."""
