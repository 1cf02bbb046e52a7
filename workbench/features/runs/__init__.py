"""What runs of any kind have in common."""
