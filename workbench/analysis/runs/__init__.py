"""What runs of any kind have in common: curves, and a table that compares them."""
