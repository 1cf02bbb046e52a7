"""A later stage never changes an earlier one's answer, whoever asks."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from workbench.core.paths import DATA
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import NO_MARKS
from workbench.features.parse.alternatives import explain
from workbench.features.parse.parsed_text import warnings_of
from workbench.formats import read_sentences
from workbench.grammar.rule_file import read_rules
from workbench.models.explanation import contest, ranked_parses
from workbench.models.model import Level
from workbench.models.pipeline.model import PipelineStage
from workbench.services.suggester import Suggester
from workbench.store.model_file import load_model, model_from_bytes, model_to_bytes, shipped_model

FIXTURES = Path(__file__).parents[2] / "fixtures"
QUESTION = ("Does", "the", "pump", "leak", "?")


@pytest.fixture(scope="module")
def sentences(small_corpus):
    """The starter corpora, and some of their sentences reordered so that the nets disagree."""
    plain = [s.words for s in (*small_corpus, *read_sentences(DATA / "starter-prose.brackets"))]
    return [*plain, *(w[3:] + w[:3] for w in plain[::4]), *((*w[:-1], "?") for w in plain[::9])]


@pytest.fixture(scope="module", params=["", '[ DET\n"is" in predicate\nPRON in subject'])
def model(request):
    english = shipped_model()
    return english.using(read_rules(request.param, english.tagset)) if request.param else english


def first_answer(parse):
    return parse.fine_tags, parse.subject, parse.head, parse.kind, parse.rules_relaxed


def scores(parse):
    return parse.gamma, parse.confidence


def test_every_level_has_the_same_tags_main_subject_and_head(model, sentences):
    first, last = model.parse(sentences), model.parse(sentences, until=max(Level))
    assert list(map(first_answer, first)) == list(map(first_answer, last))
    assert list(map(scores, first)) == list(map(scores, last))
    assert all(len(parse.spans) <= 1 for parse in first)
    for parse in last:
        assert not parse.leading or parse.confidence_of(parse.leading) == parse.confidence
        for one, other in itertools.combinations((span.span for span in parse.spans), 2):
            assert one[1] <= other[0] or other[1] <= one[1]


def test_suggestions_and_explanations_begin_with_that_answer(model, sentences):
    parses = model.parse(sentences)
    overruled = [p for p in parses if p.proposal and p.proposal.kind.in_scope]
    assert len(overruled) > 5
    for parse in (*overruled[:12], *parses[::40]):
        ranked = Suggester(model, model.lexicon).suggest(parse.words, NO_MARKS)
        explained = explain(model, parse.words, ["subject"]).chosen.parse
        assert first_answer(ranked[0]) == first_answer(explained) == first_answer(parse)
        confidences = [each.confidence for each in ranked]
        assert confidences == sorted(confidences, reverse=True) and sum(confidences) < 1 + 1e-6
        for rival in ranked[1:3]:
            margin = sum(value for _, value in contest(model, ranked[0], rival).differences)
            assert margin == pytest.approx(parse.gamma - rival.gamma, abs=1e-3)


def test_a_second_opinion_breaks_no_rule_without_saying_so(model, sentences):
    for parse in model.parse(sentences, until=Level.CLAUSES):
        assert parse.rules_relaxed or not model.violations(parse)


def test_a_sentence_gets_the_same_parse_in_any_batch(model, sentences, monkeypatch):
    some = sentences[::12]
    alone = [model.parse([words], until=Level.TREES)[0] for words in some]
    monkeypatch.setattr("workbench.models.pipeline.model._BATCH", 7)
    assert list(model.parse_batch(some, Level.TREES)) == alone


def test_a_question_is_outside_the_scope_of_the_papers_nets_alone(hodyne):
    for net, is_warned in ((shipped_model(), False), (hodyne, True)):
        (parse,) = net.parse([QUESTION])
        assert parse.kind is Kind.QUESTION
        assert any("scope" in warning for warning in warnings_of(parse, net)) == is_warned


def test_an_older_file_is_a_shorter_pipeline():
    old = load_model(FIXTURES / "format-1-structured.npz")
    assert [stage.gives for stage in old.stages] == [Level.MAIN_SUBJECT]
    assert [stage.gives for stage in shipped_model().stages] == [
        level for level in Level if level is not Level.LABELS
    ]
    assert old.parse([QUESTION], until=max(Level)) == ranked_parses(old, QUESTION, count=1)


@dataclass(frozen=True, eq=False)
class Stemmer(PipelineStage):
    needs, gives = (Level.CLAUSES,), Level.LABELS

    letters: int

    @classmethod
    def trained(cls, earlier, start, training):
        yield from ()
        return start

    @classmethod
    def from_arrays(cls, earlier, arrays):
        return cls(earlier, int(arrays["letters"][0])) if "letters" in arrays else None

    def to_arrays(self):
        return {"letters": np.array([self.letters])}

    def run(self, batch):
        batch.parses["lemmas"] = [word[: self.letters] for word in batch.parses.all_words()]


def test_a_new_stage_needs_only_its_class_and_its_level(monkeypatch):
    registered = Level.stage_class.fget
    stage_class = property(lambda level: Stemmer if level is Level.LABELS else registered(level))
    monkeypatch.setattr(Level, "stage_class", stage_class)

    def with_stemmer(model):
        longer = replace(model, stages=(*model.stages, Stemmer(model, 2)))
        return model_from_bytes(model_to_bytes(longer)).using()

    model = with_stemmer(shipped_model())
    assert model.parse([QUESTION], until=Level.CLAUSES)[0].lemmas is None
    assert model.parse([QUESTION], until=Level.LABELS)[0].lemmas == ("Do", "th", "pu", "le", "?")
    without_clauses = with_stemmer(load_model(FIXTURES / "format-1-structured.npz"))
    assert len(without_clauses.stages) == 1
