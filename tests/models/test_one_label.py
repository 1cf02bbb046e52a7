"""A net that marks another label in the subject's place."""

import pytest

from workbench.api import Parser
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.features.parse.alternatives import explain
from workbench.features.parse.parsed_text import to_write, warnings_of
from workbench.grammar.rules import Rules
from workbench.models.explanation import ranked_parses
from workbench.models.model import Level
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import model_from_bytes, model_to_bytes, shipped_model

WORDS = ("The", "pump", "fills", "the", "tanks", ".")


@pytest.fixture(scope="module", params=[Net.HODYNE, Net.STRUCTURED])
def model(request, small_corpus):
    english = shipped_model()
    parses = english.parse([sentence.words for sentence in small_corpus], until=Level.CLAUSES)
    sentences = [Sentence(parse.words, parse.accepted()) for parse in parses[:250]]
    settings = Settings(request.param, label="object")
    trained = finish(train(sentences, settings, english.lexicon, Rules()))
    return model_from_bytes(model_to_bytes(trained))


def test_its_parses_carry_the_real_label(model):
    assert model.labels == ("object",)
    parses = [model.parse([WORDS], until=level)[0] for level in Level]
    for parse in (*parses, *ranked_parses(model, WORDS)):
        assert parse.subject is None and {span.label for span in parse.spans} <= {"object"}
        assert parse.accepted().checked == {"object"} and not warnings_of(parse, model)
    assert parses[0].spans and parses[0].confidence_of(parses[0].spans[0]) == parses[0].confidence


@pytest.mark.parametrize("labels", [(), ("object",)])
def test_its_span_is_explained_under_that_label(model, labels):
    explained = explain(model, WORDS, labels).asking(LabelledSpan("object", (0, 2)))
    winner, rival = explained.ranked[0].parse, explained.chosen.parse
    assert rival.leading[:2] == ("object", (0, 2)) and explained.reasons
    margin = sum(value for _, value in explained.differences)
    assert margin == pytest.approx(winner.gamma - rival.gamma, abs=1e-3)
    assert not any("subject" in reason.text for reason in explained.reasons)


def test_scripts_and_files_of_main_subjects_get_it_in_the_subjects_place(model):
    parser, (parse,) = Parser(model), model.parse([WORDS])
    best, rival, *_ = parser.alternatives(WORDS)
    assert parser.parse_words([WORDS])[0].subject == best.subject == parse.leading.span
    assert parser.parse_words([WORDS], spans="all")[0].spans == parse.spans
    assert sum(parser.explain(best, rival).values()) == pytest.approx(best.gamma - rival.gamma)
    parses = model.parse_batch([WORDS], Level.MAIN_SUBJECT)
    written = to_write(0, [Sentence(WORDS)], parses, model, Level.MAIN_SUBJECT)
    assert written.subjects == [best.subject]
