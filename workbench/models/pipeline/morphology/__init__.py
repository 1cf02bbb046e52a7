"""The last stage, which gives each word its UPOS, features and lemma."""
