"""Sentences, analyses and marks as rows of the project's tables."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Kind, Metadata, Origin, Sentence, Source
from workbench.corpus.spans import LabelledSpan, Spans
from workbench.corpus.tagset import ANY_TAG
from workbench.models.parse import Parse

SENTENCE_COLUMNS = "words, text, document, metadata, lemmas, offsets"
ANNOTATION_COLUMNS = "kind, tags, fine_tags, spans, name_words, checked, origin, queue"
PARSE_COLUMNS = "kind, tags, fine_tags, spans, gamma, confidence, rules_relaxed"
AMONG = "IN (SELECT value FROM json_each(?))"
UNTAGGED = ANY_TAG  # No tag can have this name.

pack = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def placeholders(columns: str) -> str:
    return ", ".join("?" * len(columns.split(",")))


def pack_sentence(sentence: Sentence) -> tuple[object, ...]:
    extras = dict(sentence.metadata), sentence.lemmas, sentence.given_offsets
    packed = (pack(extra) if extra else None for extra in extras)
    return pack(sentence.words), sentence.text, sentence.document, *packed


def unpack_sentence(
    number: int,
    row: Sequence[Any],
    annotation: Annotation | None,
    source: Source | None,
    document_metadata: Metadata,
) -> Sentence:
    words, text, document, metadata, lemmas, offsets = row
    return Sentence(
        tuple(json.loads(words)),
        annotation,
        text,
        document,
        source,
        number,
        json.loads(metadata) if metadata else {},
        document_metadata,
        tuple(json.loads(lemmas)) if lemmas else None,
        tuple(map(tuple, json.loads(offsets))) if offsets else None,
    )


def pack_tags(tags: Sequence[str | None]) -> str:
    return " ".join([tag or UNTAGGED for tag in tags])


def unpack_tags(packed: str) -> tuple[str | None, ...]:
    tags = packed.split(" ")
    return tuple([None if tag == UNTAGGED else tag for tag in tags] if UNTAGGED in tags else tags)


def pack_spans(spans: Spans) -> str:
    return pack([(label, *span, head, clause) for label, span, head, clause in spans])


def unpack_spans(packed: str) -> Spans:
    return tuple(
        LabelledSpan(label, (first, end), head, clause)
        for label, first, end, head, clause in json.loads(packed)
    )


def pack_annotation(annotation: Annotation | None) -> tuple[object, ...]:
    if annotation is None:
        return (None,) * len(ANNOTATION_COLUMNS.split())
    return (
        annotation.kind.value,
        pack_tags(annotation.tags),
        annotation.fine_tags and pack_tags(annotation.fine_tags),
        pack_spans(annotation.spans),
        " ".join(map(str, annotation.name_words)),
        pack(sorted(annotation.checked)),
        annotation.origin.value,
        annotation.queue,
    )


def unpack_annotation(row: Sequence[Any]) -> Annotation | None:
    kind, tags, fine_tags, spans, name_words, checked, origin, queue = row
    if kind is None:
        return None
    return Annotation(
        Kind(kind),
        unpack_tags(tags),
        fine_tags=unpack_tags(fine_tags) if fine_tags else None,
        name_words=tuple(map(int, name_words.split())),
        spans=unpack_spans(spans),
        checked=frozenset(json.loads(checked)),
        origin=Origin(origin),
        queue=queue,
    )


def pack_parse(parse: Parse) -> tuple[object, ...]:
    analysis = pack_tags(parse.tags), pack_tags(parse.fine_tags), pack_spans(parse.spans)
    return parse.kind.value, *analysis, parse.gamma, parse.confidence, parse.rules_relaxed


def unpack_parse(words: tuple[str, ...], row: Sequence[Any], labels: frozenset[str]) -> Parse:
    kind, tags, fine_tags, spans, gamma, confidence, relaxed = row
    analysis = tuple(tags.split(" ")), tuple(fine_tags.split(" ")), unpack_spans(spans)
    return Parse(Kind(kind), *analysis, words, gamma, confidence, bool(relaxed), labels=labels)


def pack_marks(marks: Marks) -> str | None:
    return None if marks == NO_MARKS else pack(asdict(marks) | {"spans": pack_spans(marks.spans)})


def unpack_marks(packed: str | None) -> Marks:
    if packed is None:
        return NO_MARKS
    fields = json.loads(packed)
    fields["tags"] = {int(word): tag for word, tag in fields["tags"].items()}
    fields["spans"] = unpack_spans(fields.get("spans", "[]"))
    fields["labels"] = tuple(fields.get("labels", ()))
    return Marks(**fields)
