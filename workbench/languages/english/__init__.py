"""English: splitting text into sentences and words, and the word list."""
