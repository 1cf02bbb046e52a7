"""Lyon's parser: a net chooses the subject's string, and a second one the head's."""
