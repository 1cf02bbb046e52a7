"""How much the readers accept. Each limit lies far above real use."""

from workbench.core.errors import WorkbenchError

MAX_FILE_BYTES = 2 * 2**30
MAX_LINE_CHARACTERS = 2**20
"""A longer line is read in pieces if it has sentence ends to cut at."""

MAX_SENTENCE_CHARACTERS = 100_000
MAX_SENTENCE_LINES = 20_000
MAX_NESTING = 200
"""How deeply brackets, or the elements of XML and HTML, may nest."""

MAX_DOCUMENT_BYTES = 32 * 2**20
"""The size of a text that is held whole, such as XML, which then takes many times the memory."""

MAX_MARKUP_NODES = 2_000_000
"""The elements and attributes of one XML or HTML document."""

MAX_WORKBOOK_BYTES = 256 * 2**20
MAX_TABLE_LINES = 200_000  # of a word list, or a table of fields
MAX_CELLS = 10_000_000
"""A sheet's rows times its columns, whether the cells are filled or not."""

MAX_PAGES = 10_000
MAX_PDF_STREAM_BYTES = 32 * 2**20
"""The unpacked size of a page's drawing or a font. Pictures and attachments stay packed."""

MAX_ARCHIVE_BYTES = 2**30
MAX_PACKING_RATIO = 200
"""An archive may unpack to so many times its size, or else to `MAX_DOCUMENT_BYTES`."""

MAX_MEMBERS = 20_000
MAX_ARCHIVE_DEPTH = 4

MAX_BAD_IN_A_ROW = 1_000
"""After so many bad sentences without a good one, a file is not of the format at all."""


def check_limit(file: str, what: str, amount: int, limit: int) -> None:
    if amount > limit:
        raise WorkbenchError(f"{file}: {what} is over the limit of {limit:,}")


def check_size(file: str, what: str, size: int, limit: int) -> None:
    if size > limit:
        raise WorkbenchError(f"{file}: {what} is over the limit of {limit >> 20:,} MB")
