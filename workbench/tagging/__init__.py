"""Text to words, and words to candidate tags."""
