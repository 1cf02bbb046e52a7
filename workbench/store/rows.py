"""Sentences, analyses and marks as rows of the project's tables."""

import functools
import json
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import orjson

from workbench.corpus.analysis import UD_COLUMNS, Cells, Kind
from workbench.corpus.checked import Origin, checked_parts
from workbench.corpus.marks import BY_WORD, NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Metadata, Sentence, Source
from workbench.corpus.spans import MAIN_CLAUSE, SUBJECT, LabelledSpan, Span, Spans
from workbench.corpus.tagset import ANY_TAG
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns

SENTENCE_COLUMNS = "words, text, document, metadata, offsets"
ANALYSIS_COLUMNS = f"kind, tags, fine_tags, spans, {', '.join(UD_COLUMNS)}"
ANNOTATION_COLUMNS = f"{ANALYSIS_COLUMNS}, name_words, checked, origin, queue"
PARSE_COLUMNS = f"{ANALYSIS_COLUMNS}, gamma, confidence, rules_relaxed, probabilities"
_DIGITS = 3  # of an arc's stored confidence
_NO_ANNOTATION = (None,) * len(ANNOTATION_COLUMNS.split())
AMONG = "IN (SELECT value FROM json_each(?))"
UNTAGGED = ANY_TAG  # No tag can have this name.
HAS_MARKS = (
    f"(kind != '{Kind.TAGS_ONLY}' OR trim(tags, '{UNTAGGED} ') != '' OR spans || checked != '[][]' "
    f"OR governors IS NOT NULL AND origin = '{Origin.MARKED}')"
)
"""`Annotation.has_marks`, for a query that cannot afford to read each annotation."""
_HAS_WHOLE_TREE = "coalesce(NOT (instr(governors, 'null') OR relations GLOB '*[[,]null[],]*'), 0)"
STANDING = f"""json_array(kind, checked, origin, {HAS_MARKS}, {_HAS_WHOLE_TREE}, CASE kind
    WHEN '{Kind.DECLARATIVE}' THEN 1 WHEN '{Kind.NO_SUBJECT}' THEN 0 ELSE EXISTS (
        SELECT 1 FROM json_each(spans) WHERE json_extract(value, '$[0]') = '{SUBJECT}'
            AND json_extract(value, '$[4]') = {MAIN_CLAUSE}) END)"""
"""What `unpack_standing` needs of an annotation. Few annotations differ in it."""

pack = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_ANALYSIS_FIELDS = ("kind", "tags", "fine_tags", "spans", *UD_COLUMNS)
_PARSE_FIELDS = ("gamma", "confidence", "rules_relaxed", "arc_confidences", *_ANALYSIS_FIELDS)
_analysis_of, _parse_of = (
    operator.attrgetter(*names) for names in (_ANALYSIS_FIELDS, _PARSE_FIELDS)
)


def pack_cells(cells: Sequence[object]) -> str:
    """What `pack` gives for a column of texts or whole numbers, in a tenth of the time."""
    return orjson.dumps(cells).decode()


def unpack_all(packed: Sequence[str]) -> list[Any]:
    """Many values in one call, which is several times as fast as a call for each."""
    values: list[Any] = json.loads(f"[{','.join(packed)}]")
    return values


class Standing(NamedTuple):
    """What a list or a count needs to know of an annotation, without reading all of it."""

    kind: Kind
    has_marks: bool
    has_subject: bool
    checked_parts: frozenset[str]


@functools.lru_cache(1_000)
def unpack_standing(packed: str) -> Standing:
    kind, labels, origin, has_marks, has_whole_tree, has_subject = json.loads(packed)
    labels = frozenset(json.loads(labels))
    parts = checked_parts(Kind(kind), labels, Origin(origin), has_subject, has_whole_tree)
    return Standing(Kind(kind), has_marks, has_subject, parts)


def placeholders(columns: str) -> str:
    return ", ".join("?" * len(columns.split(",")))


def unpack_sentence(
    number: int,
    row: Sequence[Any],
    annotation: Annotation | None,
    source: Source | None,
    document_metadata: Metadata,
) -> Sentence:
    words, text, document, metadata, offsets = row
    return Sentence(
        tuple(json.loads(words)),
        annotation,
        text,
        document,
        source,
        number,
        json.loads(metadata) if metadata else {},
        document_metadata,
        unpack_offsets(offsets),
    )


def unpack_offsets(packed: str | None) -> tuple[Span, ...] | None:
    return tuple(map(tuple, json.loads(packed))) if packed else None


def pack_tags(tags: Sequence[str | None]) -> str:
    return " ".join([tag or UNTAGGED for tag in tags])


def unpack_tags(packed: str) -> tuple[str | None, ...]:
    tags = packed.split(" ")
    return tuple([None if tag == UNTAGGED else tag for tag in tags] if UNTAGGED in tags else tags)


def distinct_tags(packed: Sequence[str]) -> set[str]:
    """The tags that occur in any of these sentences' packed tags."""
    return set(" ".join(packed).split(" ")) - {UNTAGGED, ""}


def pack_spans(spans: Spans) -> str:
    return pack_cells([(label, *span, head, clause) for label, span, head, clause in spans])


def unpack_spans(packed: str) -> Spans:
    return tuple(
        LabelledSpan(label, (first, end), head, clause)
        for label, first, end, head, clause in json.loads(packed)
    )


def pack_annotation(annotation: Annotation | None) -> tuple[object, ...]:
    if annotation is None:
        return _NO_ANNOTATION
    return (
        *_pack_analysis(*_analysis_of(annotation)),
        " ".join(map(str, annotation.name_words)),
        pack_cells(sorted(annotation.checked)),
        annotation.origin.value,
        annotation.queue,
    )


def unpack_annotation(row: Sequence[Any]) -> Annotation | None:
    *analysis, name_words, checked, origin, queue = row
    if analysis[0] is None:
        return None
    return Annotation(
        **_unpack_analysis(analysis),
        name_words=tuple(map(int, name_words.split())),
        checked=frozenset(json.loads(checked)),
        origin=Origin(origin),
        queue=queue,
    )


def pack_parse(parse: Parse) -> tuple[object, ...]:
    return _pack_parse(*_parse_of(parse))


def pack_parses(parses: ParseColumns) -> Iterator[tuple[object, ...]]:
    return map(_pack_parse, *map(parses.values, _PARSE_FIELDS))


def _pack_parse(
    gamma: float, confidence: float, relaxed: bool, of_arcs: Sequence[float], *analysis: Any
) -> tuple[object, ...]:
    arcs = [round(own, _DIGITS) for own in of_arcs]
    probabilities = pack({"arcs": arcs}) if arcs else None
    return *_pack_analysis(*analysis), gamma, confidence, relaxed, probabilities


def unpack_parse(words: tuple[str, ...], row: Sequence[Any], labels: frozenset[str]) -> Parse:
    *analysis, gamma, confidence, relaxed, probabilities = row
    return Parse(
        **_unpack_analysis(analysis),
        words=words,
        gamma=math.nan if gamma is None else gamma,  # Another parser's has neither.
        confidence=math.nan if confidence is None else confidence,
        rules_relaxed=bool(relaxed),
        labels=labels,
        arc_confidences=tuple(json.loads(probabilities)["arcs"]) if probabilities else (),
    )


def _pack_analysis(
    kind: Kind, tags: Cells, fine_tags: Cells | None, spans: Spans, *ud_columns: Cells | None
) -> tuple[object, ...]:
    return (
        kind.value,
        pack_tags(tags),
        fine_tags and pack_tags(fine_tags),
        pack_spans(spans),
        *[cells and pack_cells(cells) for cells in ud_columns],
    )


def _unpack_analysis(row: Sequence[Any]) -> dict[str, Any]:
    kind, tags, fine_tags, spans, *columns = row
    unpacked = unpack_all([cells or "null" for cells in columns]) if any(columns) else ()
    return {
        "kind": Kind(kind),
        "tags": unpack_tags(tags),
        "fine_tags": unpack_tags(fine_tags) if fine_tags else None,
        "spans": unpack_spans(spans),
        **{name: tuple(cells) for name, cells in zip(UD_COLUMNS, unpacked, strict=False) if cells},
    }


def pack_marks(marks: Marks) -> str | None:
    return None if marks == NO_MARKS else pack(asdict(marks) | {"spans": pack_spans(marks.spans)})


def unpack_marks(packed: str | None) -> Marks:
    if packed is None:
        return NO_MARKS
    fields = json.loads(packed)
    for name in BY_WORD:
        fields[name] = {int(word): value for word, value in fields.get(name, {}).items()}
    fields["spans"] = unpack_spans(fields.get("spans", "[]"))
    fields["labels"] = tuple(fields.get("labels", ()))
    return Marks(**fields)
