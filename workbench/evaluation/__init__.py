"""The one scorer, and the paired comparison and learning curve that build on it."""
