"""A model's answers to test sentences, and the scores that follow from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.models.scoring import judge, percentages
from workbench.models.span_scoring import span_scores
from workbench.reporting.measures import F1, LEAD
from workbench.services.runs.cases import Answer
from workbench.services.runs.significance import wilson_interval

_BATCH = 200


def answers_of(
    model: Model, sentences: Sequence[Sentence], all_spans: bool, score_tags: bool = True
) -> Steps[list[Answer]]:
    """With `all_spans`, a verdict for each label says whether all its spans are right."""
    answers, level = list[Answer](), Level.needed_for(all_spans)
    for batch in batched(sentences, _BATCH):
        yield Progress("Scoring", len(answers), len(sentences))
        golds = [Answer(sentence).gold for sentence in batch]
        tags = [gold.tags for gold in golds] if model.settings.given_tags else None
        parses = model.parse([sentence.words for sentence in batch], tags, until=level)
        for sentence, gold, parse in zip(batch, golds, map(Parse.as_subject, parses), strict=True):
            verdict = judge(gold, parse) if sentence.in_scope else {}
            for measure in () if score_tags else ("correct_b", "correct_c"):
                verdict.pop(measure, None)
            for label, score in span_scores([gold], [parse], model.labels * all_spans).items():
                verdict[F1 + label] = score.right == score.found == score.marked
            answers.append(Answer(sentence, parse.accepted(), verdict))
    return answers


def measures_of(answers: Sequence[Answer]) -> dict[str, float]:
    """In percent: the share that is right by each measure of sentences, and each label's F1."""
    measures = percentages(answer.verdict for answer in answers)
    labels = [name.removeprefix(F1) for name in measures if name.startswith(F1)]
    golds, found = [a.gold for a in answers], [a.found or a.gold for a in answers]
    scores = span_scores(golds, found, labels)
    shares = {name: share for name, share in measures.items() if not name.startswith(F1)}
    return shares | {F1 + label: score.f1 for label, score in scores.items() if score.marked}


def scores_of(measures: Mapping[str, float | None], answers: Sequence[Answer]) -> dict[str, Any]:
    """The measures with their intervals and counts, as a run's record holds them.

    A sentence is one observation, however many seeds, strings and spans it is scored by.
    """
    distinct = {answer.key: answer for answer in answers}.values()
    counts = Counter(name for answer in distinct for name in answer.verdict)
    counts["correct_d"] = counts[LEAD]
    # An F1 rests only on the sentences that have such a span.
    having = Counter(F1 + name for a in distinct for name in {s.label for s in a.gold.spans})
    scored = {name: score for name in counts if (score := measures.get(name)) is not None}
    sizes = {name: min(counts[name], having.get(name, counts[name])) for name in scored}
    return {
        "measures": dict(measures),
        "intervals": {name: wilson_interval(score, sizes[name]) for name, score in scored.items()},
        "counts": {name: counts[name] for name in scored},
    }
