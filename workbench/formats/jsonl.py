"""JSON Lines: an object for each sentence."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.formats.context import Context, check_length, implied_kind, named_kind
from workbench.formats.interface import Format, Writer
from workbench.formats.limits import MAX_LINE_CHARACTERS, MAX_SENTENCE_LINES
from workbench.formats.records import Line, Record
from workbench.languages.english.tokeniser import tokenise

_OBJECT = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# Some programs take these for line ends, and JSON leaves them as they are.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")


def looks_like(lines: Sequence[str]) -> bool:
    objects = sum(_OBJECT.match(line) is not None for line in lines)
    return 2 * objects >= len(lines) or _OBJECT.match("".join(lines[:3])) is not None


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    default_document = context.document
    for number, text in _values(lines):
        with context.sentence_at(number):
            value = _load(text)
            for each in value if isinstance(value, list) else [value]:
                with context.sentence_at(number):
                    data = _object(each)
                    context.document = _one_line(_field(data, "document", str) or default_document)
                    yield _sentence(data, context)


def _values(lines: Iterable[Line]) -> Iterator[Line]:
    """Each line, but an object that is spread over lines as one. An array round them is ignored."""
    lines = iter(lines)
    for number, line in lines:
        if line.strip() == "{":
            closing = line.replace("{", "}").rstrip()
            for _, inner in itertools.islice(lines, MAX_SENTENCE_LINES):
                line += inner
                if inner.startswith(closing) or len(line) > MAX_LINE_CHARACTERS:
                    break
        line = line.strip().removesuffix(",")
        if line not in ("", "[", "]") and not line.startswith(("#", "//")):
            yield number, line


def _load(text: str) -> Any:
    try:
        value = json.loads(text, parse_float=_number)
        if "\\ud" in text.lower():  # Half a surrogate pair could be neither stored nor written.
            _encode(value).encode()
    except json.JSONDecodeError as error:
        raise WorkbenchError(f"not valid JSON at column {error.colno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise WorkbenchError("the JSON nests too deep, or has a broken value") from error
    return value


def _number(text: str) -> float:
    """Data frames write whole numbers as 2.0 if their column has gaps."""
    return int(number) if (number := float(text)).is_integer() else number


def _object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise WorkbenchError('a sentence must be an object, such as {"words": ["It", "works"]}')
    return {key.strip().lower(): each for key, each in value.items()}


def _sentence(data: dict[str, Any], context: Context) -> Sentence:
    text = _field(data, "text", str) or _field(data, "sentence", str) or ""
    check_length(len(text))
    given = _list(data, "words", str) or _list(data, "tokens", str)
    words = [_one_line(word) for word in given] if given else tokenise(text)
    if not words:
        raise WorkbenchError("the object has neither “words” nor “text”")
    return context.sentence(words, _annotation(data, words, context), text)


def _annotation(data: dict[str, Any], words: Sequence[str], context: Context) -> Annotation | None:
    tags, fine = (_tags(data, key, words, context) for key in ("tags", "fine_tags"))
    coarse = context.tagset.coarse
    # A fine tag is stale if someone has changed the tag and not it.
    tags = [f if f and t in (None, coarse[f]) else t for t, f in zip(tags, fine, strict=True)]
    ends, head = _list(data, "subject", int), _field(data, "head", int)
    if ends and len(ends) != 2:
        raise WorkbenchError("“subject” must be [first, last + 1] or null")
    subject = (ends[0], ends[1]) if ends else None
    if name := _field(data, "kind", str):
        kind = named_kind(name)
    elif subject or head is not None or ("subject" in data and any(tags)):
        kind = implied_kind(words, subject)
    else:
        return context.tags_only(tags)
    if kind in (Kind.NO_SUBJECT, Kind.TAGS_ONLY) and subject:
        kind = implied_kind(words, subject)
    names = [index for index in _list(data, "name_words", int) or () if 0 <= index < len(words)]
    return context.annotation(kind, tags, subject, head, names)


def _tags(
    data: dict[str, Any], key: str, words: Sequence[str], context: Context
) -> Sequence[str | None]:
    tags = _list(data, key, str, type(None)) or [None] * len(words)
    if len(tags) != len(words):
        raise WorkbenchError(f"{len(words)} words have {len(tags)} “{key}”")
    return context.translate(words, tags)


def _field(data: dict[str, Any], key: str, kind: type) -> Any:
    value = data.get(key)
    if value is not None and type(value) is not kind:
        what = {str: "text", int: "a whole number", list: "a list"}[kind]
        raise WorkbenchError(f"“{key}” must be {what} or null")
    return value


def _list(data: dict[str, Any], key: str, *kinds: type) -> Any:
    values = _field(data, key, list)
    if not all(type(value) in kinds for value in values or ()):
        raise WorkbenchError(f"“{key}” must list {'whole numbers' if int in kinds else 'texts'}")
    return values


def _one_line(text: str) -> str:
    return " ".join(text.split())


def write(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation, details in records:
        data: dict[str, object] = {"words": sentence.words}
        for key in ("tags", "subject", "head", "kind"):
            data[key] = annotation and getattr(annotation, key)
        if details:
            data["gamma"] = round(details.gamma, 4)
            data["confidence"] = round(details.confidence, 4)
            data["warnings"] = details.warnings
        else:
            data["fine_tags"] = annotation and annotation.fine_tags
            data["name_words"] = annotation and annotation.name_words
            data["document"] = sentence.document
        line = _encode(data | {"text": sentence.written})
        yield _LINE_SEPARATOR.sub(lambda found: json.dumps(found[0])[1:-1], line) + "\n"


_WRITER = Writer("JSON Lines", write, "For scripts: words, tags, subject and head")
FORMAT = Format("JSON Lines", ".jsonl .ndjson", read, looks_like, corpus=_WRITER, parses=_WRITER)
