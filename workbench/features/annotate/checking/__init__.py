"""Finding the likely errors in checked sentences, for the queue and for `hypertag check`."""
