"""From words to their candidate tags."""
