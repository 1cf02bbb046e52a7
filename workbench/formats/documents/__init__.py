"""Documents, whose readers say what is text and what is not."""
