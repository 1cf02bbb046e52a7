"""Sentences, annotations and marks as rows of the project's tables."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.tagset import ANY_TAG

ANNOTATION_COLUMNS = "kind, tags, fine_tags, first, past, head, name_words"
UNTAGGED = ANY_TAG  # No tag can have this name.
_KINDS = {kind.value: kind for kind in Kind}


def pack_words(words: Sequence[str]) -> str:
    return json.dumps(words, ensure_ascii=False, separators=(",", ":"))


def pack_tags(tags: Sequence[str | None]) -> str:
    return " ".join([tag or UNTAGGED for tag in tags])


def unpack_tags(packed: str) -> tuple[str | None, ...]:
    tags = packed.split(" ")
    return tuple([None if tag == UNTAGGED else tag for tag in tags] if UNTAGGED in tags else tags)


def pack_annotation(annotation: Annotation | None) -> tuple[object, ...]:
    if annotation is None:
        return (None,) * 7
    return (
        annotation.kind.value,
        pack_tags(annotation.tags),
        annotation.fine_tags and pack_tags(annotation.fine_tags),
        *(annotation.subject or (None, None)),
        annotation.head,
        " ".join(map(str, annotation.name_words)),
    )


def unpack_annotation(row: Sequence[Any]) -> Annotation | None:
    kind, tags, fine_tags, first, past, head, name_words = row
    if kind is None:
        return None
    return Annotation(
        _KINDS[kind],
        unpack_tags(tags),
        None if first is None else (first, past),
        head,
        unpack_tags(fine_tags) if fine_tags else None,
        tuple(map(int, name_words.split())),
    )


def pack_marks(marks: Marks) -> str | None:
    return None if marks == NO_MARKS else json.dumps(asdict(marks))


def unpack_marks(packed: str | None) -> Marks:
    if packed is None:
        return NO_MARKS
    fields = json.loads(packed)
    return Marks(**fields | {"tags": {int(word): tag for word, tag in fields["tags"].items()}})
