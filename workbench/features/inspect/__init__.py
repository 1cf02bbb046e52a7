"""Reading weights and curating rules."""
