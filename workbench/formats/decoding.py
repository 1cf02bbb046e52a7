"""Bytes as numbered lines of text, a block at a time."""

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.formats.context import Context, excerpt
from workbench.formats.limits import MAX_LINE_CHARACTERS
from workbench.formats.records import NumberedLine
from workbench.formats.text_layout import visible

BLOCK = 2**18

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ASCII = bytes(range(1, 128))  # UTF-16 has NULs, so they are no sign of ASCII.
_PADDING = re.compile(rb"\0\0{0,99}+(?![^\r\n])")
_DECLARATION = re.compile(
    rb"<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)\W{1,5}([\w-]+)[^<>]*>", re.I
)
# Byte-order marks, also inside files that were joined end to end; a terminal's colours; the
# padding of a line; and the spare return of line ends that were converted for Windows twice.
_STRAY_CHARACTERS = re.compile(r"\ufeff|\x1b\[[\d;]*m|\0\0{0,99}+(?![^\r\n])|\r(?=\r\n)")


def decoded_lines(blocks: Iterable[bytes], context: Context) -> Iterator[NumberedLine]:
    return _lines(_decoded(iter(blocks), context), context)


def text_lines(text: str, context: Context) -> Iterator[NumberedLine]:
    return _lines((text[at : at + BLOCK] for at in range(0, len(text), BLOCK)), context)


def _decoded(blocks: Iterator[bytes], context: Context) -> Iterator[str]:
    """A stream cannot be read twice, so its encoding is settled where its opening ASCII ends."""
    encoding, declaration = context.choices.encoding, None
    for block in blocks:
        declaration = declaration or _DECLARATION.search(block, endpos=4096)
        if not encoding and not _PADDING.sub(b"", block).lstrip(_ASCII):
            yield block.decode()
            continue
        block += next(blocks, b"")
        # chardet weighs only the first 16 KB that it is given. UTF-32 must stay aligned.
        start = max(0, len(block) - len(block.lstrip(_ASCII)) - 64) & ~3
        encoding = encoding or _detect(block[start:], declaration, context)
        try:
            block[:4].decode(encoding, "replace")
        except (LookupError, ValueError):
            raise WorkbenchError(f"{context.file}: there is no encoding “{encoding}”") from None
        try:
            yield from codecs.iterdecode(itertools.chain([block], blocks), encoding, "replace")
        except UnicodeError as error:
            raise WorkbenchError(f"{context.file}: this is not {encoding}: {error}") from error


def _detect(data: bytes, declaration: re.Match[bytes] | None, context: Context) -> str:
    """Unicode, one of the language's older encodings, or the one that XML or HTML declares."""
    import chardet
    from chardet.registry import lookup_encoding

    older = list(context.encodings)
    if declaration and (declared := lookup_encoding(declaration[1].decode())):
        data, older = declaration[0] + data, [declared, *older]
    encoding = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=[*_UNICODE, *older],
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise not_text(context)
    if encoding not in _UNICODE:
        # The quotation lets the user check the guess, and find a stray byte in a UTF-8 file.
        as_utf_8 = data.decode(errors="replace")
        at = len(as_utf_8.partition("\ufffd")[0].encode())
        before = data[:at].decode(encoding, "replace")[-12:]
        place = excerpt(visible(before + data[at : at + 60].decode(encoding, "replace")))
        strays = as_utf_8.count("\ufffd")
        beyond_ascii = len(as_utf_8) - len(as_utf_8.encode("ascii", "ignore"))
        if strays and beyond_ascii > 3 * strays:
            raise WorkbenchError(  # Any one encoding would garble a part of it.
                f"{context.file}: it is UTF-8, but for a stray byte at “{place}”; correct that, "
                "or read the byte as � with --encoding utf-8"
            )
        context.guess("encoding", encoding, ["utf-8", *older])
        context.warn(
            0,
            f"it is not UTF-8 at “{place}”, so all of it is read as {encoding}; if that is wrong, "
            "save it as UTF-8, or import it with another encoding (--encoding)",
        )
    return encoding


def not_text(context: Context) -> WorkbenchError:
    encodings = ", ".join(["UTF-8", "UTF-16", *context.encodings])
    return WorkbenchError(
        f"{context.file}: this is not text in one encoding ({encodings}); "
        "save it as UTF-8, or name its encoding to “import” or “parse” with --encoding"
    )


def _lines(blocks: Iterable[str], context: Context) -> Iterator[NumberedLine]:
    """The pieces of a line that is over the limit share its number."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, ""
    for block in blocks:
        is_clean = not any(start in block for start in "\ufeff\x1b\0\r")  # far quicker to find
        text = line_ends.decode(block if is_clean else _STRAY_CHARACTERS.sub("", block))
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
