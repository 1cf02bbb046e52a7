"""Testing a model: it parses annotated sentences, and its answers are scored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.evaluation.scorer import ANY_KIND, LEAD, TAGS_PAST_SUBJECT
from workbench.evaluation.scores import Answer, ParserScores
from workbench.evaluation.word_scores import FEATS, LAS, LEMMAS, UAS, UPOS
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Level, Model
from workbench.models.one_label import checked_for
from workbench.models.parse import Parse

_PAPERS_MEASURES = (LEAD, "correct_b", "correct_c", "correct_d", "always_no", "head", "no_subject")
_SEEN_BY_CHANCE = 0.1  # Any two texts share some sentences, such as "Thanks."
_BATCH = 200


def score(
    model: Model,
    sentences: Iterable[Sentence],
    labels: Sequence[str] = (),
    given_tags: bool = False,
) -> Steps[ParserScores]:
    """Score the annotated sentences, by the model's leading span and by these labels' spans.

    With `TREE` among the labels, it also scores each word's arc, UPOS, features and lemma.
    """
    annotated = [s for s in checked_for(sentences, model.settings.label) if s.annotation]
    parses: list[Parse] = []
    for batch in batched(annotated, _BATCH):
        yield Progress("Scoring", len(parses), len(annotated))
        tags = [s.annotation.tags for s in batch if s.annotation] if given_tags else None
        parses += model.parse([s.words for s in batch], tags, until=Level.needed_for(labels))
    return ParserScores.of(annotated, parses, labels)


def evaluate(
    model: Model,
    sentences: Iterable[Sentence],
    labels: Sequence[str] = (),
    given_tags: bool = False,
) -> Steps[ParserScores]:
    """Like `score`, with the paper's measures of strings, and why right ones were out of reach."""
    answers = (yield from score(model, sentences, labels, given_tags)).answers
    parts = [ParserScores(())]
    for number, batch in enumerate(batched([a for a in answers if a.in_scope], _BATCH)):
        yield Progress("Scoring strings", number * _BATCH, len(answers))
        signs = model.signs([a.sentence for a in batch if a.right_span], given_tags)
        wrong = (a for a in batch if not a.verdict.get("correct_c", a.verdict.get(LEAD, True)))
        causes = Counter(cause for a in wrong for cause in _exclusions(model, a, given_tags))
        parts.append(ParserScores(batch, signs, causes))
    return replace(ParserScores.pooled(parts), answers=answers)


def scored_parts(model: Model, trees: bool) -> tuple[str, ...]:
    """The model's labels, and `TREE` if it has trees and they are wanted."""
    return (*model.labels, TREE) if trees and model.relations else model.labels


class ScoreSheet(NamedTuple):
    """What `hypertag evaluate` and `Parser.evaluate` report."""

    in_scope: Sequence[Sentence]  # those that the paper's measures apply to
    declaratives: int  # how many of them have a span to find
    measures: dict[str, float | None]  # by their names in the manual
    excluded: Counter[str]


def score_sheet(
    model: Model, sentences: Iterable[Sentence], given_tags: bool = False
) -> Steps[ScoreSheet]:
    """The paper's measures, and those of sentences of every kind, of each label and of trees."""
    sentences = list(sentences)
    has_columns = any(s.annotation and s.annotation.ud_columns for s in sentences)
    scores = yield from evaluate(model, sentences, scored_parts(model, has_columns), given_tags)
    if not scores.counts:
        raise WorkbenchError("no sentence is annotated with a subject or as having none")
    measures = {name: scores.measures.get(name) for name in _PAPERS_MEASURES}
    if ANY_KIND in scores.measures:
        measures[ANY_KIND] = scores.measures[ANY_KIND]
    tallies = scores.tallies
    measures |= {f"{label}_f1": tallies[label].f1 for label in model.labels if label in tallies}
    of_words = (UAS, LAS, UPOS, FEATS, LEMMAS)
    measures |= {name: scores.measures[name] for name in of_words if name in scores.measures}
    in_scope = [answer for answer in scores.answers if answer.in_scope]
    declaratives = sum(answer.right_span is not None for answer in in_scope)
    return ScoreSheet([a.sentence for a in in_scope], declaratives, measures, scores.excluded)


def share_seen(lexicon: Lexicon, sentences: Sequence[Sentence]) -> float:
    """The share of the sentences that the lexicon has counted, or 0 if chance explains it."""
    share = sum(map(lexicon.has_seen, sentences)) / max(len(sentences), 1)
    return share if share > _SEEN_BY_CHANCE else 0.0


def _exclusions(model: Model, answer: Answer, given_tags: bool) -> set[str]:
    """What kept the right string out of the model's reach."""
    gold, span, label, words = answer.gold, answer.right_span, answer.label, answer.sentence.words
    assert span is not None and isinstance(answer.analysis, Parse)
    if not {None, *model.tagset.names}.issuperset(gold.tags):
        return {"a tag that the model's tagset lacks"}
    tags = tuple(tag or guess for tag, guess in zip(gold.tags, answer.analysis.tags, strict=True))
    fine = tuple(map(model.lexicon.refine, words, tags))
    head = gold.leading_head(label)
    spans = (LabelledSpan(label, span, head),) if label else main_subject(span, head)
    correct = Parse(Kind.DECLARATIVE, tags, fine, spans, words, 0.0, 1.0, only_label=label)
    causes = {
        "the length limits" if broken.rule is model.rules.limits else broken.message
        for broken in model.violations(correct)
    }
    read = zip(words, gold.tags[: span[1] + TAGS_PAST_SUBJECT], strict=False)
    if not given_tags and any(t and t not in model.lexicon.candidates(word) for word, t in read):
        causes.add("a tag that the lexicon lacks")
    return causes
