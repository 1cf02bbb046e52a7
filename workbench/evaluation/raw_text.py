"""Scores from raw text, as in the CoNLL 2018 shared task: the model finds the words itself."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Analysis
from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.corpus.spans import Span
from workbench.evaluation.word_scores import universal_relation
from workbench.languages.splitting.sentence_ends import run_together
from workbench.languages.splitting.splitter import Splitter
from workbench.models.model import Level, Model

SENTENCES, WORDS, LAS = "raw_sentences", "raw_words", "raw_las"

_PASSAGE_WORDS = MAX_WORDS // 2
_ROOT = -1


class _Word(NamedTuple):
    span: Span  # in the passage's text
    form: str
    in_multiword_token: bool
    governor: int | None  # its place in the passage
    relation: str


def score_raw_text(model: Model, sentences: Sequence[Sentence]) -> Steps[dict[str, float]]:
    """F1 in percent of sentences, words and labelled arcs, when the sentences are run together."""
    right, counted = Counter[str](), Counter[str]()
    passages = list(_passages(sentences))
    for done, gold in enumerate(passages):
        yield Progress("Scoring from raw text", done, len(passages))
        text, spans = run_together([sentence.written for sentence in gold])
        own_spans, own = zip(*_split(model.lexicon.language.splitter, text), strict=True)
        parses = model.parse([sentence.words for sentence in own], until=Level.TREES)
        theirs = _words(gold, spans, [sentence.annotation for sentence in gold])
        ours = _words(own, own_spans, parses)
        pairs = dict(_aligned(ours, theirs))
        right[SENTENCES] += len(set(spans).intersection(own_spans))
        right[WORDS] += len(pairs)
        governors: dict[int | None, int] = {None: _ROOT - 1, _ROOT: _ROOT}
        governors.update(pairs.items())
        right[LAS] += sum(
            ours[a].relation == theirs[b].relation
            and governors.get(ours[a].governor, _ROOT - 1) == theirs[b].governor
            for a, b in pairs.items()
        )
        counted[SENTENCES] += len(gold) + len(own)
        counted.update(dict.fromkeys((WORDS, LAS), len(ours) + len(theirs)))
    return {measure: 200 * right[measure] / total for measure, total in counted.items()}


def _passages(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Runs of sentences that could still be parsed if the splitter found no end in them."""
    passage, words = list[Sentence](), 0
    for sentence in sentences:
        if passage and words + len(sentence.words) > _PASSAGE_WORDS:
            yield passage
            passage, words = [], 0
        passage.append(sentence)
        words += len(sentence.words)
    if passage:
        yield passage


def _split(splitter: Splitter, text: str) -> Iterator[tuple[Span, Sentence]]:
    """A sentence that is too long to parse is cut, so that its words still count."""
    for start, end in splitter.sentence_spans(text):
        written = text[start:end]
        words, offsets = splitter.split(written)
        for places in batched(range(len(words)), MAX_WORDS):
            some = slice(places[0], places[-1] + 1)
            given = offsets and offsets[some]
            yield (start, end), Sentence(words[some], text=written, given_offsets=given)


def _words(
    sentences: Sequence[Sentence], spans: Sequence[Span], analyses: Sequence[Analysis | None]
) -> list[_Word]:
    words: list[_Word] = []
    for sentence, (start, _), analysis in zip(sentences, spans, analyses, strict=True):
        first, arcs = len(words), {arc.word: arc for arc in (analysis.arcs if analysis else ())}
        inside = {word for token in sentence.multiword_tokens for word in range(*token.words)}
        for place, (form, (a, b)) in enumerate(zip(sentence.words, sentence.offsets, strict=True)):
            governor, relation = None, ""
            if arc := arcs.get(place):
                governor = _ROOT if arc.governor < 0 else first + arc.governor
                relation = universal_relation(arc.relation)
            span = start + a, start + b
            words.append(_Word(span, form.lower(), place in inside, governor, relation))
    return words


def _aligned(ours: Sequence[_Word], theirs: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """Words match by their characters or, where a multiword token is among them, by their forms."""
    for own, other in _overlapping(ours, theirs):
        words = [ours[place] for place in own], [theirs[place] for place in other]
        by_form = any(word.in_multiword_token for side in words for word in side)
        left, right = ([word.form if by_form else word.span for word in side] for side in words)
        for a, b, size in difflib.SequenceMatcher(None, left, right, False).get_matching_blocks():
            yield from zip(own[a : a + size], other[b : b + size], strict=True)


def _overlapping(*sides: Sequence[_Word]) -> Iterator[tuple[list[int], list[int]]]:
    """The places, on each side, of every group of words that share characters."""
    order = sorted(
        (word.span, side, place)
        for side, words in enumerate(sides)
        for place, word in enumerate(words)
    )
    group, reach = (list[int](), list[int]()), 0
    for (start, end), side, place in order:
        if start >= reach and any(group):
            yield group
            group = [], []
        group[side].append(place)
        reach = max(reach, end)
    yield group
