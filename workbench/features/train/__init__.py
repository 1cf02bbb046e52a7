"""Training parsers on a split corpus, and comparing what they get right."""
