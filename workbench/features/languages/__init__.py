"""Adding a language from a treebank, and splitting a project's text again by its model."""
