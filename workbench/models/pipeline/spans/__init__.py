"""The subject, verb and object of every clause, and the spans of a user's own labels."""
