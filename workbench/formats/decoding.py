"""Bytes as numbered lines of text, a block at a time."""

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.formats.context import Context, excerpt
from workbench.formats.inputs import encodable
from workbench.formats.limits import MAX_LINE_CHARACTERS
from workbench.formats.records import Line
from workbench.formats.text_layout import visible

BLOCK = 2**18

_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
_NOT_UTF_8 = re.compile(r"[\0\udc80-\udcff]")
# Byte-order marks, also inside files that were joined end to end; a terminal's colours; the
# padding of a line; and the spare return of line ends that were converted for Windows twice.
_STRAY_CHARACTERS = re.compile(r"\ufeff|\x1b\[[\d;]*m|\0\0{0,99}+(?![^\r\n])|\r(?=\r\n)")


def decoded_lines(blocks: Iterable[bytes], context: Context) -> Iterator[Line]:
    return _lines(_decoded(iter(blocks), context), context)


def text_lines(text: str, context: Context) -> Iterator[Line]:
    return _lines((text[at : at + BLOCK] for at in range(0, len(text), BLOCK)), context)


def _decoded(blocks: Iterator[bytes], context: Context) -> Iterator[str]:
    """ASCII reads the same in every encoding, so the first block with anything else decides."""
    encoding = context.choices.encoding
    for block in blocks:
        if not encoding and block.isascii() and b"\0" not in block:
            yield block.decode()
            continue
        block += next(blocks, b"")
        encoding = encoding or _detect(block, context)
        try:
            block[:4].decode(encoding, "replace")
        except (LookupError, ValueError):
            raise WorkbenchError(f"{context.file}: there is no encoding “{encoding}”") from None
        try:
            yield from codecs.iterdecode(itertools.chain([block], blocks), encoding, "replace")
        except UnicodeError as error:
            raise WorkbenchError(f"{context.file}: this is not {encoding}: {error}") from error


def _detect(sample: bytes, context: Context) -> str:
    """Other text is never valid UTF-8 by chance, so only other text is guessed at."""
    # A sample that ends after two bytes of ASCII cuts no character in two.
    ends = range(len(sample) & ~1, BLOCK, -2)
    sample = sample[: next((end for end in ends if sample[end - 2 : end].isascii()), None)]
    if not (fault := _NOT_UTF_8.search(text := sample.decode(errors="surrogateescape"))):
        return "utf_8"
    from charset_normalizer import from_bytes, utils

    older = [*filter(None, [utils.any_specified_encoding(sample)]), *context.encodings]
    if (match := from_bytes(sample, cp_isolation=[*_UNICODE, *older]).best()) is None:
        raise not_text(context)
    if match.encoding != "utf_8" and not match.bom:
        place = excerpt(encodable(visible(text[max(0, fault.start() - 15) : fault.end() + 10])))
        cause = f"it is not UTF-8 at “{place}”, so all of it is read as {match.encoding}"
        context.guess("encoding", match.encoding, ["utf-8", *older], cause)
    return match.encoding


def not_text(context: Context) -> WorkbenchError:
    encodings = ", ".join(["UTF-8", "UTF-16", *context.encodings])
    return WorkbenchError(
        f"{context.file}: this is not text in one encoding ({encodings}); "
        "save it as UTF-8, or name its encoding to “import” or “parse” with --encoding"
    )


def _lines(blocks: Iterable[str], context: Context) -> Iterator[Line]:
    """The pieces of a line that is over the limit share its number."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, ""
    for block in blocks:
        text = line_ends.decode(_STRAY_CHARACTERS.sub("", block))
        if (at := text.find("\ufffd")) >= 0:
            message = "a character could not be decoded, and stands as �"
            context.warn(number + text.count("\n", 0, at), message)
        *lines, rest = (rest + text).split("\n")
        yield from enumerate(lines, number)
        number += len(lines)
        if len(rest) > MAX_LINE_CHARACTERS:
            if not (cut := _cut(rest)):
                raise WorkbenchError(
                    f"{context.file}, line {number}: it runs on past the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters without a full stop"
                )
            yield number, rest[:cut]
            rest = rest[cut:]
    if rest := rest.removesuffix("\x1a"):  # the end of a DOS file
        yield number, rest


def _cut(line: str) -> int:
    """Where the last sentence, XML element or JSON object of a line ends."""
    return max(line.rfind(end) for end in (". ", "。", "। ", "><", "},")) + 1
