"""Only running heads and page numbers are dropped from a PDF, and a huge stream is refused."""

import base64
import zlib

import pytest

from tests.formats import files
from workbench.core.errors import WorkbenchError
from workbench.formats.documents.page_margins import PrintedLine, without_margins
from workbench.formats.limits import MAX_PDF_STREAM_BYTES

SPACINGS = {
    "single": [14] * 9,
    "double": [28] * 9,
    "paragraphs": [24, 14, 14, 24, 14, 14, 24, 14, 24],
}


def lzw(data):
    """The text letter by letter, and then ever longer runs of the spaces after it."""
    text = data.rstrip(b" ")
    codes, spaces, run = [*text, 32], len(data) - len(text) - 1, 1
    while spaces > 0:
        run += 257 + len(codes) < 4000
        codes.append(min(257 + len(codes), 3999) if run > 1 else 32)
        spaces -= run
    widths = (min(12, (258 + place).bit_length()) for place in range(len(codes) + 1))
    bits = "".join(f"{code:0{width}b}" for code, width in zip([*codes, 257], widths, strict=True))
    return bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))


def run_lengths(data):
    text = data.rstrip(b" ")
    return bytes([len(text) - 1]) + text + b"\x81 " * ((len(data) - len(text)) // 128) + b"\x80"


def body(page, spacing="single", first=None, last=None):
    texts = [f"The {'abcdefgh'[page]} pump leaks at joint {'klmnopqrst'[n]}." for n in range(10)]
    texts[0], texts[-1] = first or texts[0], last or texts[-1]
    gaps = SPACINGS[spacing]
    return [PrintedLine(page, text, 720 - sum(gaps[:n]), 11) for n, text in enumerate(texts)]


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("line", ["Yes.", "HAMLET", "Hey nonny no", "1984", "I", "Item {}"])
def test_a_line_of_the_body_stays_however_often_it_opens_or_closes_a_page(spacing, count, line):
    pages = [body(n, spacing, line.format(n), line.format(n)) for n in range(1, count + 1)]
    assert without_margins(pages) == [each for page in pages for each in page]


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize("size", [8, 11])
@pytest.mark.parametrize(
    "margins",
    [
        lambda n: [(756, f"Smith {n}")],
        lambda n: [(756, ["Fen Studies", "A. Writer"][n % 2]), (40, f"- {n + 230} -")],
        lambda n: [(790, "Fen Studies"), (776, "Volume 12"), (40, f"Page {n} of 4")],
        lambda n: [(52, "All rights reserved."), (40, "i" * n)],
    ],
)
def test_running_heads_and_page_numbers_go(spacing, size, margins):
    bodies = {n: body(n, spacing, last="Yes.") for n in range(1, 5)}
    pages = [
        [*lines, *(PrintedLine(n, text, height, size) for height, text in margins(n))]
        for n, lines in bodies.items()
    ]
    assert without_margins(pages) == [each for page in bodies.values() for each in page]


@pytest.mark.parametrize(
    ("count", "height", "size", "text"),
    [
        (3, 760, 16, "Chapter {}"),
        (2, 760, 16, "Exercises"),
        (3, 60, 8, "{} Ibid."),
        (1, 760, 8, "Ely, 3 May"),
        (1, 400, 11, "1984"),
    ],
)
def test_headings_footnotes_and_dates_stay(count, height, size, text):
    numbers = range(1, count + 1)
    pages = [[*body(n), PrintedLine(n, text.format(n), height, size)] for n in numbers]
    assert without_margins(pages) == [each for page in pages for each in page]


@pytest.mark.parametrize(
    ("filters", "pack"),
    [
        ("/FlateDecode", zlib.compress),
        ("/FlateDecode/FlateDecode", lambda data: zlib.compress(zlib.compress(data))),
        ("/ASCII85Decode/FlateDecode", lambda data: base64.a85encode(zlib.compress(data)) + b"~>"),
        ("/ASCIIHexDecode/FlateDecode", lambda data: zlib.compress(data).hex().encode() + b">"),
        ("/LZWDecode", lzw),
        ("/FlateDecode/RunLengthDecode", lambda data: zlib.compress(run_lengths(data))),
    ],
)
def test_a_stream_over_the_limit_is_refused(saved, filters, pack):
    def pdf(padding):
        page = [(700, 11, "Oil drips.")]
        return files.pdf(page, filters=filters, pack=lambda text: pack(text.encode() + padding))

    assert saved("a.pdf", pdf(b" " * 2**20)).texts == ["Oil drips."]
    with pytest.raises(WorkbenchError, match=r"a\.pdf: unpacked, .* over the limit of 32 MB$"):
        saved("a.pdf", pdf(b" " * MAX_PDF_STREAM_BYTES))


def test_a_question_and_an_answer_on_every_page_stay():
    pages = [
        [
            PrintedLine(page, "How old are you?", 720, 11),
            *(PrintedLine(page, f"Line {page} {n} of it.", 690 - 14 * n, 11) for n in range(9)),
            PrintedLine(page, "No, never.", 548, 11),
        ]
        for page in range(1, 5)
    ]
    assert without_margins(pages) == [line for page in pages for line in page]
