"""How much the readers accept. Each limit lies far above real use."""

MAX_FILE_BYTES = 2 * 2**30
MAX_LINE_CHARACTERS = 2**20
"""A longer line is read in pieces if it has sentence ends to cut at."""

MAX_SENTENCE_CHARACTERS = 100_000
MAX_SENTENCE_LINES = 20_000
MAX_NESTING = 200
MAX_UNPACKED_BYTES = 32 * 2**20
"""Of a Word file's text, whose XML takes many times as much memory. Pictures are not unpacked."""

MAX_BAD_IN_A_ROW = 1_000
"""After so many bad sentences without a good one, a file is not of the format at all."""
