"""The names of metadata fields, and fields as `# name = value` comments."""

import functools
import re
from collections.abc import Iterable, Iterator

from workbench.corpus.sentence import Metadata

TRANSLATION, GLOSS, SPEAKER, SENTENCE_ID = "translation", "gloss", "speaker", "sent_id"
OF_DOCUMENT = "meta::"
"""Before a name in a file, it makes the field one of the document."""

OF_SENTENCE = "field::"
"""Before a name that the format would otherwise take for its own."""

COMMENT = re.compile(r"#\s*([^=]{1,80}?)\s*=(.*)")
# A word between spaces, or two characters of a script that has no spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[^\w\s]*+[^\W\d_][^\s\d_/@]*+(?!\S)")
_USUAL_NAMES = {
    TRANSLATION: re.compile(r"text_[a-z]{2,3}|(free[ _])?translations?", re.IGNORECASE),
    GLOSS: re.compile(r"gloss(es)?", re.IGNORECASE),
    SPEAKER: re.compile(SPEAKER, re.IGNORECASE),
}
_RESERVED = re.compile(
    r"text|newdoc.*|newpar.*|global\..*|hypertag_.*|document|kind|checked|field::.*|meta::.*",
    re.IGNORECASE,
)


def one_line(text: str) -> str:
    return " ".join(text.split())


def tidy(pairs: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """The fields that have both a name and a value, each on one line."""
    found = ((one_line(name), one_line(value or "")) for name, value in pairs)
    return {name: value for name, value in found if name and value}


@functools.lru_cache(1_000)
def usual_name(name: str) -> str:
    """`translation` for `text_en` or `Free translation`, and so on; any other name as it is."""
    return next((usual for usual, names in _USUAL_NAMES.items() if names.fullmatch(name)), name)


def by_owner(pairs: Iterable[tuple[str, str | None]]) -> tuple[dict[str, str], dict[str, str]]:
    """The sentence's fields and the document's, from their names in a file."""
    given, own, of_document = tidy(pairs), dict[str, str](), dict[str, str]()
    for name, value in given.items():
        if name.lower().startswith(OF_DOCUMENT):
            of_document[name[len(OF_DOCUMENT) :]] = value
        elif name.startswith(OF_SENTENCE):
            own[name.removeprefix(OF_SENTENCE)] = value
        else:
            usual = usual_name(name)
            own[name if usual in own or usual in given else usual] = value
    return own, of_document


def is_field(comment_name: str) -> bool:
    """Whether a comment of this name holds a field, and nothing that structures the file."""
    return "::" in comment_name or not _RESERVED.fullmatch(comment_name)


def comments(fields: Metadata, prefix: str = "") -> Iterator[str]:
    for name, value in fields.items():
        if not prefix and (_RESERVED.fullmatch(name) or usual_name(name) != name):
            name = OF_SENTENCE + name
        yield f"# {prefix}{one_line(name).replace('=', '_')} = {one_line(value)}"


def seconds(milliseconds: float) -> str:
    """A time as the fields `start` and `end` hold it."""
    return f"{milliseconds / 1000:.3f}"


def word_count(text: str) -> int:
    """About how many words a value has, to tell prose from ids, dates and addresses."""
    return len(_WORD.findall(text[:2_000]))
