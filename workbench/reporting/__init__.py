"""Tables, figures, statistics and their files."""
