"""Sentences and parses as JSON Lines."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.corpus.analysis import ROOT
from workbench.corpus.sentence import Annotation
from workbench.formats import multiword_fields, span_fields
from workbench.formats.interface import Writer
from workbench.formats.records import ParsedBatch, Record

METADATA = ("metadata", "document_metadata")
_SPAN = '{"label": %s, "span": %s, "head": %s, "clause": %s}'
_DIGITS = 4  # of a parse's scores

encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON escapes every control character, so one between the items tells where they part.
_encode_parted = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=("\n", ": ")
).encode


def write_corpus(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation in records:
        data: dict[str, object] = {
            "words": sentence.words,
            "tags": annotation and annotation.tags,
            "subject": annotation and annotation.subject,
            "head": annotation and annotation.head,
            "kind": annotation and annotation.kind,
        }
        if annotation and span_fields.has_spans(annotation):
            data["spans"] = span_fields.spans_to_json(annotation.spans)
            data["checked"] = sorted(annotation.checked)
        data["fine_tags"] = annotation and annotation.fine_tags
        data["name_words"] = annotation and annotation.name_words
        data["document"] = sentence.document
        data |= _columns_to_write(sentence.annotation) if sentence.annotation else {}
        data |= {key: found for key in METADATA if (found := getattr(sentence, key))}
        if multiword := multiword_fields.to_json(sentence):
            data[multiword_fields.KEY] = multiword
        data["text"] = sentence.written
        yield _with_one_line_end(encode(data) + "\n")


def _columns_to_write(annotation: Annotation) -> dict[str, object]:
    if not annotation.governors:
        return annotation.ud_columns
    columns = annotation.ud_columns | {"governors": _null_for_root(annotation.governors)}
    if annotation.tree_checked:
        return columns
    unattached = [word for word, own in enumerate(annotation.governors) if own is None]
    return columns | {"unattached": unattached}


def write_parses(batch: ParsedBatch) -> Iterator[str]:
    """Each key's values are encoded for the whole batch, and then joined sentence by sentence."""
    if not (sentences := batch.sentences):
        return
    columns = {
        "words": _lists([sentence.words for sentence in sentences]),
        "tags": _lists(batch.tags),
        "subject": [f"[{span[0]}, {span[1]}]" if span else "null" for span in batch.subjects],
        "head": _values(batch.heads),
        "kind": _values(batch.kinds),
    }
    if any(batch.labels):
        columns["spans"] = _spans(batch.spans)
    columns["gamma"] = _values([round(gamma, _DIGITS) for gamma in batch.gammas])
    columns["confidence"] = _values([round(own, _DIGITS) for own in batch.confidences])
    columns["warnings"] = _lists(batch.warnings)
    columns["rules_relaxed"] = _values(batch.rules_relaxed)
    if governors := batch.ud_columns.get("governors"):
        columns |= {name: ["null"] * len(sentences) for name in ("lemmas", "upos", "feats")}
        tree = {**batch.ud_columns, "governors": list(map(_null_for_root, governors))}
        columns |= {name: _lists(cells) for name, cells in tree.items()}
    multiword = (
        f'"{multiword_fields.KEY}": {encode(tokens)}, ' if tokens else ""
        for tokens in map(multiword_fields.to_json, sentences)
    )
    line = "{" + "".join(f'"{key}": %s, ' for key in columns) + '%s"text": %s}\n'
    texts = _values([sentence.written for sentence in sentences])
    rows = zip(*columns.values(), multiword, texts, strict=True)
    yield _with_one_line_end("".join(map(line.__mod__, rows)))


def _values(values: Sequence[object]) -> list[str]:
    """The JSON of each of these texts, numbers or nulls."""
    return _encode_parted(values)[1:-1].split("\n")


def _lists(lists: Sequence[Sequence[object]]) -> list[str]:
    """The JSON of each of these lists of plain values."""
    parted = _encode_parted(lists)[1:-1].replace("]\n[", "]\0[")
    return parted.replace("\n", ", ").split("\0")


def _spans(spans: Sequence[Sequence[tuple[Any, ...]]]) -> list[str]:
    """The JSON of each sentence's spans, as `spans_to_json` has them."""
    flat = list(itertools.chain.from_iterable(spans))
    labels, edges, heads, clauses = zip(*flat, strict=True) if flat else ((),) * 4
    cells = zip(_values(labels), _lists(edges), _values(heads), _values(clauses), strict=True)
    encoded = map(_SPAN.__mod__, cells)
    return [f"[{', '.join(itertools.islice(encoded, len(own)))}]" for own in spans]


def _null_for_root(governors: Iterable[int | None]) -> list[int | None]:
    return [None if word == ROOT else word for word in governors]


def _with_one_line_end(text: str) -> str:
    """Some programs take these characters for line ends too, and JSON leaves them as they are."""
    text = text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028")
    return text.replace("\u2029", r"\u2029")


_ABOUT = "For scripts: words, tags, spans and fields"
CORPUS = Writer("JSON Lines", write_corpus, _ABOUT)
PARSES = Writer("JSON Lines", write_parses, _ABOUT)
