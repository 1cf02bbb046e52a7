"""Unpacking a PDF's streams, only to learn how large they are.

PDFium unpacks a stream whole, and ends the process if the memory does not suffice.
"""

import base64
import contextlib
import re
import zlib
from collections.abc import Iterator

from workbench.formats.archives import Allowance
from workbench.formats.inputs import Input
from workbench.formats.limits import MAX_PDF_STREAM_BYTES, check_size

_STREAM = re.compile(rb"(?<!end)stream[ \t]*(?:\r\n?|\n)")
_FILTER = re.compile(rb"/((?:Flate|LZW|RunLength|ASCII85|ASCIIHex)Decode|Fl|LZW|RL|A85|AHx)\b")
_UNREAD_STREAM = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")
_LATE_CHANGE = re.compile(rb"/EarlyChange\s+0\b")
_LZW_CLEAR, _LZW_END, _LZW_CODES = 256, 257, 4096
_LAST_RUN = 128


def check_streams(data: bytes, name: str) -> None:
    allowance = Allowance.of(Input(name), len(data))
    for stream in _STREAM.finditer(data):
        entries = data[max(0, stream.start() - 10_000) : stream.start()].rpartition(b"obj")[2]
        if _UNREAD_STREAM.search(entries) or not (filters := _FILTER.findall(entries)):
            continue
        end = data.find(b"endstream", stream.end())
        content = data[stream.end() : end if end > 0 else None]
        with contextlib.suppress(zlib.error, ValueError):  # PDFium reports what is damaged.
            for each in filters:
                content = _unpacked(content, each, entries)
                check_size(name, "unpacked, a part of it", len(content), MAX_PDF_STREAM_BYTES)
        allowance.spend(len(content))


def _unpacked(data: bytes, filter_name: bytes, entries: bytes) -> bytes:
    """It stops once it is over the limit."""
    match filter_name:
        case b"FlateDecode" | b"Fl":
            return zlib.decompressobj().decompress(data, MAX_PDF_STREAM_BYTES + 1)
        case b"ASCII85Decode" | b"A85":
            return base64.a85decode(data.partition(b"~")[0])
        case b"ASCIIHexDecode" | b"AHx":
            digits = b"".join(data.partition(b">")[0].split())
            return base64.b16decode(digits + b"0" * (len(digits) % 2), casefold=True)
        case b"LZWDecode" | b"LZW":
            pieces = _lzw_pieces(data, early_change=not _LATE_CHANGE.search(entries))
        case _:
            pieces = _runs(data)
    unpacked = bytearray()
    for piece in pieces:
        unpacked += piece
        if len(unpacked) > MAX_PDF_STREAM_BYTES:
            break
    return bytes(unpacked)


def _lzw_pieces(data: bytes, early_change: bool) -> Iterator[bytes]:
    """Codes have 9 to 12 bits. With `early_change`, they widen one code before they must."""
    table, previous = [bytes([byte]) for byte in range(256)] + [b"", b""], b""
    bits = count = 0
    for byte in data:
        bits, count = bits << 8 | byte, count + 8
        if count < (width := min(12, (len(table) + early_change).bit_length())):
            continue
        count -= width
        code, bits = divmod(bits, 1 << count)
        if code == _LZW_END:
            return
        if code == _LZW_CLEAR:
            table, previous = table[: _LZW_END + 1], b""
            continue
        piece = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < _LZW_CODES:
            table.append(previous + piece[:1])
        yield (previous := piece)


def _runs(data: bytes) -> Iterator[bytes]:
    """Each begins with a byte that tells how many bytes to copy, or how often to repeat one."""
    at = 0
    while at < len(data) and (length := data[at]) != _LAST_RUN:
        copied, times = (length + 1, 1) if length < _LAST_RUN else (1, 257 - length)
        yield data[at + 1 : at + 1 + copied] * times
        at += 1 + copied
