"""JSON Lines and JSON: an object for each sentence, or for each text."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, UD_COLUMNS, Kind
from workbench.corpus.sentence import GIVEN_WORDS, Annotation, Metadata, Sentence
from workbench.corpus.spans import Spans
from workbench.formats import fields, json_values, jsonl_writing, multiword_fields, span_fields
from workbench.formats.context import (
    OUR_PARSER,
    Context,
    WordTags,
    check_length,
    implied_kind,
    named_kind,
)
from workbench.formats.documents.html import cell_sentences, without_markup
from workbench.formats.fields import one_line
from workbench.formats.inputs import PERSON
from workbench.formats.interface import Format
from workbench.formats.jsonl_writing import METADATA, encode
from workbench.formats.records import NumberedLine
from workbench.formats.span_fields import AS_IN_FILE

Data = dict[str, Any]

_OBJECT = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
_TEXT_KEYS = ("text", "sentence")
_ANALYSIS = frozenset(
    "words tokens tags fine_tags subject head kind name_words spans checked "  # noqa: SIM905
    "unattached multiword_tokens gamma confidence warnings rules_relaxed".split()
)
_OWN_KEYS = _ANALYSIS.union(UD_COLUMNS, _TEXT_KEYS, METADATA, ["document"])
_SAMPLE = 50


def looks_like(lines: Sequence[str]) -> bool:
    objects = sum(_OBJECT.match(line) is not None for line in lines)
    return 2 * objects >= len(lines) or _OBJECT.match("".join(lines[:3])) is not None


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    return span_fields.checked_as_in_file(_sentences(lines, context))


def _sentences(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    records = (
        (number, record)
        for number, value in json_values.values(lines, context)
        for record in json_values.records(value, _OWN_KEYS)
    )
    start = list(itertools.islice(records, _SAMPLE))
    keys = _text_keys([data for _, data in start if isinstance(data, dict)], context)
    for number, data in itertools.chain(start, records):
        with context.sentence_at(number):
            if isinstance(data, WorkbenchError):
                raise data
            if not isinstance(data, dict):
                raise WorkbenchError('a sentence must be an object, such as {"text": "It works."}')
            yield from _record(data, keys, context)


def _text_keys(sample: Sequence[Data], context: Context) -> list[str]:
    """The keys that hold the text, of which a record's first is read."""
    words = Counter[str]()  # less the first of each value, so that labels and names have few
    for data in sample:
        counts = {k: fields.word_count(v) for k, v in data.items() if isinstance(v, str)}
        words.update({key: max(count - 1, 0) for key, count in counts.items()})
    possible = [key for key in words if words[key] or key in _TEXT_KEYS]
    if keys := context.chosen("text_in", "key", list(words)):
        context.guess("text_in", keys[0], possible)
        return keys
    if not possible or any(_has_words(data) for data in sample):
        return list(_TEXT_KEYS)
    key = next((key for key in _TEXT_KEYS if key in words), "")
    if not key:
        key = max(possible, key=lambda k: (fields.usual_name(k) != fields.TRANSLATION, words[k]))
    rivals = [other for other in possible if other != key and 3 * words[other] >= words[key]]
    doubt = f"no key is “text”, so “{key}” is read, and not “{', '.join(rivals)}”"
    context.guess("text_in", key, possible, doubt if rivals and key not in _TEXT_KEYS else "")
    return [key, *_TEXT_KEYS]


def _has_words(data: Data) -> bool:
    return any(isinstance(data.get(key), list) and data[key] for key in ("words", "tokens"))


def _record(data: Data, keys: Sequence[str], context: Context) -> Iterator[Sentence]:
    key = next((key for key in keys if data.get(key)), keys[0])
    text = _field(data, key, str) or ""
    has_words = _has_words(data) and (key in _TEXT_KEYS or not text)
    if not has_words and not text.strip():
        _field(data, "words", list)
        raise WorkbenchError(f"the object has neither “words” nor “{key}”")
    is_analysed = has_words or _is_analysed(data, text, context)
    columns = _ud_columns(data) if is_analysed else {}
    metadata = _metadata(data, {key, *columns, *(_ANALYSIS if is_analysed else ())}, context)
    if is_analysed:
        check_length(len(text))
        words = _words(data) if has_words else context.tokenise(text)
        annotation = _annotation(data, words, context)
        multiword = multiword_fields.from_json(data.get(multiword_fields.KEY))
        offsets = multiword_fields.offsets(text, words, multiword, context)
        source = GIVEN_WORDS if has_words and text else None
        yield context.sentence(
            words, annotation, text, source, metadata, offsets=offsets, **columns
        )
    elif key == "sentence":
        yield context.one_sentence(without_markup(text, context), metadata)
    else:
        yield from cell_sentences(text, metadata, context)


def _words(data: Data) -> list[str]:
    key = "words" if isinstance(data.get("words"), list) and data["words"] else "tokens"
    given = [each.get("text") if isinstance(each, dict) else each for each in data[key]]
    return list(map(one_line, _list({key: given}, key, str)))


def _ud_columns(data: Data) -> dict[str, Any]:
    """Other programs' `relations` or `feats`, which hold no value for each word, stay fields."""
    columns: dict[str, Any] = {"lemmas": _list(data, "lemmas", str, type(None)) or []}
    for name in UD_COLUMNS:
        types = {int if name == "governors" else str, type(None)}
        if isinstance(cells := data.get(name), list) and types.issuperset(map(type, cells)):
            columns[name] = [one_line(cell) if isinstance(cell, str) else cell for cell in cells]
    if governors := columns.get("governors"):
        nulls = {word for word, governor in enumerate(governors) if governor is None}
        roots = _roots(nulls, _list(data, "unattached", int), columns.get("relations", ()))
        columns["governors"] = [ROOT if n in roots else own for n, own in enumerate(governors)]
    return columns


def _roots(
    nulls: set[int], unattached: Sequence[int] | None, relations: Sequence[str | None]
) -> set[int]:
    """Of the words whose governor is null, those that are roots. The others' is not known."""
    if unattached is not None:
        return nulls.difference(unattached)
    if len(nulls) == 1 and not relations:
        return nulls
    return nulls.intersection(word for word, relation in enumerate(relations) if relation)


def _is_analysed(data: Data, text: str, context: Context) -> bool:
    """Records of other programs have a `subject`, a `kind` or `tags` too, which are then fields."""
    tags = data["tags"] if isinstance(data.get("tags"), list) else []
    known = sum(isinstance(tag, str) and context.translator.knows(tag) for tag in tags)
    return (
        isinstance(data.get("subject"), list)
        or data.get("kind") in list(Kind)
        or (isinstance(data.get("spans"), list) and '"span":' in encode(data["spans"]))
        or (2 * known > len(tags) and len(tags) == len(context.tokenise(text[:100_000])))
    )


def _metadata(data: Data, taken: set[str], context: Context) -> Metadata:
    """The sentence's fields. Its document and that one's fields go to the context."""
    is_named = "document" in data and "document" not in taken
    taken = taken | {"document"}
    given = {key: data[key] for key in METADATA if isinstance(data.get(key), dict)}
    spare = ((key, _shown(v)) for key, v in data.items() if key not in taken and key not in given)
    own, of_document = fields.by_owner(spare)
    name = one_line(_shown(data["document"])) if is_named else fields.named_document(own)
    context.enter_document(name)
    for found, key in zip((own, of_document), METADATA, strict=True):
        found |= fields.tidy((name, _shown(value)) for name, value in given.get(key, {}).items())
    context.describe_document(of_document)
    return own


def _shown(value: Any) -> str:
    """A value as a field's text."""
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return ", ".join(map(_shown, value))
    return value if isinstance(value, str) else "" if value is None else encode(value)


def _annotation(data: Data, words: Sequence[str], context: Context) -> Annotation | None:
    tags, fine = (_tags(data, key, words, context) for key in ("tags", "fine_tags"))
    coarse = context.tagset.coarse
    # A fine tag is stale if someone has changed the tag and not it.
    tags = [f if f and t in (None, coarse[f]) else t for t, f in zip(tags, fine, strict=True)]
    ends, head = _list(data, "subject", int), _field(data, "head", int)
    if ends and len(ends) != 2:
        raise WorkbenchError("“subject” must be [first, last + 1] or null")
    context.made_by(OUR_PARSER if "gamma" in data else PERSON)
    spans, checked = _spans(data, context)
    main = next((each for each in spans if each.is_main_subject), None)
    subject = (ends[0], ends[1]) if ends else None
    if main and subject in (None, main.span) and head is None:
        subject, head = main.span, main.head
    if name := _field(data, "kind", str):
        kind = named_kind(name)
    elif (checked or spans) and "subject" not in data:
        kind = span_fields.kind_from_spans(words, spans, checked)
        # The labels of the whole file will tell whether a verb is missing or only unmarked.
        kind = Kind.TAGS_ONLY if checked == AS_IN_FILE else kind
        return context.annotation(kind, tags, spans=spans, checked=checked)
    elif subject or head is not None or ("subject" in data and (any(tags) or checked)):
        kind = implied_kind(words, subject)
    else:
        return context.tags_only(tags)
    if kind in (Kind.NO_SUBJECT, Kind.TAGS_ONLY) and subject:
        kind = implied_kind(words, subject)
    names = [index for index in _list(data, "name_words", int) or () if 0 <= index < len(words)]
    return context.annotation(kind, tags, subject, head, names, spans, checked)


def _spans(data: Data, context: Context) -> tuple[Spans, frozenset[str]]:
    """The record's spans, and the labels that it was checked for."""
    if (given := _field(data, "spans", list)) is None:
        return (), frozenset()
    if given and all(isinstance(each, dict) and "start" in each for each in given):
        context.warn_once("spans that have “start” and “end” in place of “span” are not read")
        return (), frozenset()
    spans = span_fields.spans_from_json(given)
    if (checked := _list(data, "checked", str)) is None:
        return span_fields.in_main_clause(spans), AS_IN_FILE
    return spans, frozenset(filter(None, map(span_fields.label_name, checked)))


def _tags(data: Data, key: str, words: Sequence[str], context: Context) -> WordTags:
    tags = _list(data, key, str, type(None)) or [None] * len(words)
    if len(tags) != len(words):
        raise WorkbenchError(f"{len(words)} words have {len(tags)} “{key}”")
    return context.translate(words, tags)


def _field(data: Data, key: str, kind: type) -> Any:
    value = data.get(key)
    if value is not None and type(value) is not kind:
        what = {str: "text", int: "a whole number", list: "a list"}[kind]
        raise WorkbenchError(f"“{key}” must be {what} or null")
    return value


def _list(data: Data, key: str, *kinds: type) -> Any:
    values = _field(data, key, list)
    if not all(type(value) in kinds for value in values or ()):
        raise WorkbenchError(f"“{key}” must list {'whole numbers' if int in kinds else 'texts'}")
    return values


FORMAT = Format(
    "JSON Lines",
    ".jsonl .ndjson .json",
    read,
    looks_like=looks_like,
    corpus=jsonl_writing.CORPUS,
    parses=jsonl_writing.PARSES,
)
