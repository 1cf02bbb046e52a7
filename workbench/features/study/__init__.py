"""The Study workspace's work: searching the corpus, counting, and comparing groups."""
