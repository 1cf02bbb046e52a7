"""Models that parse or predict: their interface, training and scores."""
