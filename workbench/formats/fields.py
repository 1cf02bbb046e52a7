"""The names of metadata fields, and fields as `# name = value` comments."""

import functools
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote

from workbench.corpus.folding import composed
from workbench.corpus.sentence import Metadata

TRANSLATION, GLOSS, SPEAKER, SENTENCE_ID = "translation", "gloss", "speaker", "sent_id"
OF_DOCUMENT = "meta::"
"""Before a name in a file, it makes the field one of the document."""

OF_SENTENCE = "field::"
"""Before a name that the format would otherwise take for its own."""

_LONGEST_BARE_NAME = 80
_COMMENT = re.compile(rf"#\s*((?:field|meta)::[^=]*+|[^=]{{1,{_LONGEST_BARE_NAME}}}?)\s*=(.*)")
_ESCAPED, _ESCAPE = re.compile("=|%(?=3D|25)"), re.compile("%3D|%25")
# A word between spaces, or two characters of a script that has no spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[^\w\s]*+[^\W\d_][^\s\d_/@]*+(?!\S)")
_USUAL_NAMES = {
    TRANSLATION: re.compile(r"text_[a-z]{2,3}|(free[ _])?translations?", re.IGNORECASE),
    GLOSS: re.compile(r"gloss(es)?", re.IGNORECASE),
    SPEAKER: re.compile(SPEAKER, re.IGNORECASE),
}
_DOCUMENT_NAME = re.compile(
    r"doc|documents?|file|(doc|document|file|text)[ ._-]?(id|name|no|nr|number)", re.IGNORECASE
)
_RESERVED = re.compile(
    r"text|newdoc.*|newpar.*|global\..*|hypertag_.*|generator|udpipe_model.*|(field|meta)::.*"
    r"|(document|kind|checked) ?(:.*)?",
    re.IGNORECASE,
)


def one_line(text: str) -> str:
    """The text with single spaces, and without the NULs that pad a database's values."""
    return " ".join(text.replace("\0", "").split())


def as_stored(text: str) -> str:
    """A name or value as it is stored and compared: on one line, with its accents composed."""
    return composed(one_line(text))


def tidy(pairs: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """The fields that have both a name and a value, each `as_stored`."""
    fields = {}
    for name, value in pairs:
        if value and (name := as_stored(name)) and (value := as_stored(value)):
            fields[name] = value
    return fields


@functools.lru_cache(1_000)
def names_documents(title: str) -> bool:
    return bool(_DOCUMENT_NAME.fullmatch(title))


def named_document(fields: Metadata) -> str:
    """The value of a record's field such as `doc_id` or `file`, which names its document."""
    names = sorted(filter(names_documents, fields), key=lambda name: "doc" not in name.lower())
    return fields[names[0]] if names else ""


@functools.lru_cache(1_000)
def usual_name(name: str) -> str:
    """`translation` for `text_en` or `Free translation`, and so on; any other name as it is."""
    return next((usual for usual, names in _USUAL_NAMES.items() if names.fullmatch(name)), name)


def by_owner(pairs: Iterable[tuple[str, str | None]]) -> tuple[dict[str, str], dict[str, str]]:
    """The sentence's fields and the document's, from their names in a file."""
    given = tidy(pairs)
    own: dict[str, str] = {}
    of_document: dict[str, str] = {}
    for name, value in given.items():
        if name.lower().startswith(OF_DOCUMENT):
            of_document[name[len(OF_DOCUMENT) :]] = value
        elif name.startswith(OF_SENTENCE):
            own[name.removeprefix(OF_SENTENCE)] = value
        else:
            # `text_id` holds an id more often than a translation into Indonesian.
            is_id = names_documents(name) and " " not in value and value[-1].isalnum()
            usual = name if is_id else usual_name(name)
            own[name if usual in own or usual in given else usual] = value
    return own, of_document


def field_in(comment: str) -> tuple[str, str] | None:
    """The name and value in a comment, unless it has none or structures the file."""
    match = _COMMENT.fullmatch(comment)
    if match is None or (name := _field_name(match[1])) is None:
        return None
    return name, match[2]


@functools.lru_cache(1_000)
def _field_name(written: str) -> str | None:
    name = as_stored(written)
    if "::" not in name and _RESERVED.fullmatch(name):
        return None
    return _ESCAPE.sub(lambda escape: unquote(escape[0]), name)


def comments(fields: Metadata, prefix: str = "") -> Iterator[str]:
    for name, value in tidy(fields.items()).items():
        written = _ESCAPED.sub(lambda sign: quote(sign[0]), name)
        is_misread = _RESERVED.fullmatch(name) or usual_name(name) != name
        if not prefix and (is_misread or len(written) > _LONGEST_BARE_NAME):
            written = OF_SENTENCE + written
        yield f"# {prefix}{written} = {value}"


def seconds(milliseconds: float) -> str:
    """A time as the fields `start` and `end` hold it."""
    return f"{milliseconds / 1000:.3f}"


def word_count(text: str) -> int:
    """About how many words a value has, to tell prose from ids, dates and addresses."""
    return len(_WORD.findall(text[:2_000]))
