"""The files of a parser's run: what it was trained on, and its answers to its test sentences."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tagset import Tagset
from workbench.evaluation.scores import Answer
from workbench.evaluation.word_scores import WORD_MEASURES
from workbench.grammar.rules import Rules
from workbench.languages import get_language
from workbench.models.parse import Parse
from workbench.services.runs.experiment import RunData, TestedModel
from workbench.services.runs.plan import Plan
from workbench.store.base_models import base_lexicon
from workbench.store.project import Project
from workbench.store.rows import pack_annotation, unpack_annotation
from workbench.store.runs import MODEL_FILE, Run

_CORPUS, _TEST_FILE, _GRAMMAR = "corpus", "test file", "grammar"
ANSWERS, SHIPPED_ANSWERS = "answers", "shipped answers"


def run_files(data: RunData, tested: TestedModel, shipped: Sequence[Answer]) -> dict[str, bytes]:
    from workbench.store.model_file import model_to_bytes

    lexicon = data.lexicon
    contents: dict[str, Iterable[object]] = {
        _CORPUS: map(_row, data.corpus),
        _TEST_FILE: map(_row, data.test_file),
        _GRAMMAR: [lexicon.tagset.to_dict(), lexicon.edits, data.rules.to_dict()],
        ANSWERS: map(_answer_row, tested.scores.answers),
        SHIPPED_ANSWERS: map(_answer_row, shipped),
    }
    # A line at a time, since one large call would hold the GIL and stall the window.
    texts = {name: "\n".join(map(json.dumps, rows)) for name, rows in contents.items()}
    files = {name: zlib.compress(text.encode(), 1) for name, text in texts.items()}
    return files | {MODEL_FILE: model_to_bytes(tested.model)}


def stored_answers(project: Project, run: Run, name: str = ANSWERS) -> list[Answer]:
    """Each sentence is annotated as it was then, with the written form and metadata of today."""
    with project.database.decoding():
        label = _label_of(run)
        answers = [
            Answer(_sentence(row, label), _analysis(packed, label), verdict, label=label)
            for row, packed, verdict in _read(project, run, name)
        ]
    now = {s.id: s for s in project.sentences.each([a.sentence.id or 0 for a in answers])}
    return [
        replace(answer, sentence=replace(current, annotation=answer.gold))
        if (current := now.get(answer.sentence.id)) and current.words == answer.sentence.words
        else answer
        for answer in answers
    ]


def stored_training_data(project: Project, run: Run) -> RunData:
    with project.database.decoding():
        tagset, edits, rules = _read(project, run, _GRAMMAR)
        label = _label_of(run)
        corpus, test = (
            [_sentence(row, label) for row in _read(project, run, name)]
            for name in (_CORPUS, _TEST_FILE)
        )
        edits = {word: tuple(tags) for word, tags in edits.items()}
        language = get_language(project.language)
        lexicon = replace(base_lexicon(Tagset.from_dict(tagset), language), edits=edits)
        return RunData(corpus, lexicon, Rules.from_dict(rules), test_file=test)


def _read(project: Project, run: Run, name: str) -> Iterator[Any]:
    try:
        lines = zlib.decompress(project.runs.file(run.id, name)).splitlines()
    except zlib.error as error:
        raise project.database.damaged() from error
    return (json.loads(line) for line in lines)


def _answer_row(answer: Answer) -> tuple[object, ...]:
    analysis = answer.analysis
    if isinstance(analysis, Parse):
        is_scored = not answer.verdict.keys().isdisjoint(WORD_MEASURES)
        analysis = replace(analysis.accepted(), **(analysis.ud_columns if is_scored else {}))
    return _row(answer.sentence), pack_annotation(analysis), answer.verdict


def _row(sentence: Sentence) -> tuple[object, ...]:
    annotation = pack_annotation(sentence.annotation)
    return sentence.id, sentence.document, sentence.words, annotation, sentence.fields


def _label_of(run: Run) -> str:
    return Plan.from_dict(run.record["settings"]).label


def _sentence(row: Sequence[Any], label: str) -> Sentence:
    """A run of one label reads that label alone. Release 2.0.0 stored its span as a subject too."""
    number, document, words, packed, fields = row
    gold = unpack_annotation(packed)
    if gold and label:
        gold = _marking_only(gold, label, [span for span in gold.spans if span.label == label])
    return Sentence(tuple(words), gold, "", document, None, number, fields)


def _analysis(packed: Any, label: str) -> Annotation | None:
    """Release 2.0.0 stored the answers of a run of one label as subjects."""
    analysis = unpack_annotation(packed)
    if not (analysis and label):
        return analysis
    spans = [LabelledSpan(label, each.span, each.head) for each in analysis.spans[:1]]
    return _marking_only(analysis, label, spans)


def _marking_only(stored: Annotation, label: str, spans: Sequence[LabelledSpan]) -> Annotation:
    return replace(stored, kind=Kind.TAGS_ONLY, spans=tuple(spans), checked=frozenset([label]))
