"""Whatever is pressed, accepting checks what was worked on and loses nothing else."""

import contextlib
import random
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.features.annotate.subject_draft import SubjectDraft
from workbench.services.suggester import Suggester
from workbench.store.model_file import shipped_model

WORDS = ("When", "it", "stops", ",", "old", "pumps", "shut", "valves", "?")
TOPIC = LabelledSpan("topic", (4, 6))
SPANS = (
    LabelledSpan("subject", (1, 2), 1, 1),
    LabelledSpan("verb", (2, 3), 2, 1),
    LabelledSpan("subject", (4, 6), 5, 0),
    LabelledSpan("verb", (6, 7), 6, 0),
    LabelledSpan("object", (7, 8), 7, 0),
)
BLANK = Annotation(
    Kind.TAGS_ONLY, (None,) * 9, spans=(TOPIC,), checked=frozenset({"topic"}), lemmas=WORDS
)
EARLIER = (
    BLANK,
    replace(BLANK, kind=Kind.QUESTION, origin=Origin.IMPORTED),
    replace(BLANK, kind=Kind.NO_SUBJECT),
    replace(BLANK, kind=Kind.OUT_OF_SCOPE, spans=(TOPIC, SPANS[2])),
    replace(BLANK, kind=Kind.DECLARATIVE, spans=(TOPIC, SPANS[2])),
    replace(BLANK, kind=Kind.QUESTION, spans=(TOPIC, *SPANS), checked=BLANK.checked | {"verb"}),
)


def edited_at_random(draft, rng):
    word = rng.randrange(len(WORDS))
    edits = [
        lambda: draft.with_start(word),
        lambda: draft.with_last(word),
        lambda: draft.with_head(word),
        lambda: draft.without_marks_on(word),
        lambda: draft.marking(lambda marks: marks.with_tag(word, "NOUN")),
        lambda: draft.choosing(rng.randrange(len(draft.choices))) if draft.choices else draft,
    ]
    if draft.labels:
        label, span = rng.choice(draft.labels), (word, rng.randint(word + 1, len(WORDS)))
        edits += [lambda: draft.with_new_span(label, span), lambda: draft.at_span(1)]
        edits += [draft.without_current, draft.in_next_clause, draft.as_main_clause]
    else:
        edits.append(lambda: draft.marking(Marks.with_no_subject))
    with contextlib.suppress(WorkbenchError):
        return rng.choice(edits)()
    return draft


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("labels", [(), ("object",), ("subject",), CLAUSE_LABELS])
def test_the_answer_is_what_is_shown_with_all_that_was_checked_before(labels, with_model):
    rng, suggester = random.Random(0), Suggester(shipped_model(), shipped_model().lexicon)
    for earlier in EARLIER * 5:
        draft = (SpansDraft if labels else SubjectDraft)(Sentence(WORDS, earlier), labels=labels)
        for _ in range(6):
            draft = draft.advised(suggester) if with_model else draft
            if shown := draft.shown:
                answer = draft.answer()
                assert (answer.subject, answer.tags) == (shown.subject, shown.tags)
                worked_on = [span for span in answer.spans if span.label in labels]
                assert worked_on == list(draft.worked_on if labels else ())
                assert TOPIC in answer.spans and answer.lemmas == WORDS
                assert answer.checked == earlier.checked.union(labels)
                if labels == ("object",) and not answer.subject:
                    assert answer.main_subject_checked <= earlier.main_subject_checked
                elif answer is not earlier:
                    assert answer.main_subject_checked
                bare = draft.without_guesses()
                assert (bare.spans, bare.checked_parts) == (answer.spans, answer.checked_parts)
                assert {n: tag for n, tag in enumerate(bare.tags) if tag} == draft.marks.tags
                assert not any(bare.fine_tags or ())
                assert not draft.choices or draft.choices[draft.place]
            draft = edited_at_random(draft, rng)
