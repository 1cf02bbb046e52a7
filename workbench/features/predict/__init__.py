"""Next-category experiments."""
