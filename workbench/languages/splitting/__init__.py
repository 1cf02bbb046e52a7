"""Finding sentences and words in any script."""
