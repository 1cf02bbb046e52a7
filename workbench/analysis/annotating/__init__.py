"""What helps an annotator: suggestions, the sentence in hand, and what to do next."""
