"""Models that find a subject and its head, their training and their scores."""
