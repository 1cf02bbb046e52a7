"""The evidence on a rule covers every checked sentence that the rule binds, and no other."""

import random

import pytest

from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tagset import default_tagset
from workbench.features.inspect.rules.candidates import Advice
from workbench.features.inspect.rules.conflicts import conflicts
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import UnseenParses
from workbench.features.inspect.rules.english_counts import COMMON, EnglishCounts, count_rules
from workbench.features.inspect.rules.ranking import Ranking
from workbench.grammar.rule_file import default_rules, parse_rule
from workbench.grammar.rules import Rules
from workbench.grammar.simple_rules import simple_rules
from workbench.models.parse import Parse
from workbench.store.model_file import shipped_model

ENGLISH = EnglishCounts(default_tagset(), "en")


def rule(text):
    return parse_rule(text, Rules().vocabulary(default_tagset(), ["subject", "topic"]))


def question(kind=Kind.QUESTION, subject=(1, 2), **more):
    tags = "AUX", "PRON", "VERB", "PRON", "STOP"
    return Sentence(("Can", "you", "help", "me", "?"), Annotation(kind, tags, subject, **more))


def contradictions(text, sentence, lexicon):
    return len(conflicts(CorpusStrings([sentence], lexicon), Rules((rule(text),))).ids)


@pytest.mark.parametrize("kind", [Kind.QUESTION, Kind.INVERTED, Kind.VERBLESS])
def test_a_checked_sentence_of_any_kind_is_evidence(kind, hodyne):
    assert contradictions("AUX [", question(kind), hodyne.lexicon) == 1
    assert count_rules([question(kind)])["AUX ["] == 1
    effect = UnseenParses(shipped_model(), [question(kind)]).effect(Rules(), [rule("AUX [")])
    assert str(effect) == "breaks 1"


@pytest.mark.parametrize(
    "sentence",
    [
        question(Kind.OUT_OF_SCOPE),
        question(subject=None, origin=Origin.IMPORTED),
        question(Kind.TAGS_ONLY, None),
    ],
)
def test_a_subject_that_nobody_checked_is_no_evidence(sentence, hodyne):
    for text in "AUX [", "AUX PRON", "AUX in no-subject", "PRON in subject":
        assert contradictions(text, sentence, hodyne.lexicon) == 0
    assert count_rules([sentence]) == {}
    effect = UnseenParses(shipped_model(), [sentence]).effect(Rules(), [rule("AUX [")])
    assert str(effect) == "untested"


def test_a_sentence_checked_for_one_label_is_evidence_on_that_label_alone(hodyne):
    topic = LabelledSpan("topic", (3, 4))
    sentence = question(Kind.TAGS_ONLY, None, spans=(topic,), checked=frozenset(["topic"]))
    expected = {"VERB [:topic": 1, '"me" in topic': 1, "AUX PRON": 0, "AUX in no-subject": 0}
    assert {text: contradictions(text, sentence, hodyne.lexicon) for text in expected} == expected


def test_conflicts_are_the_analyses_that_the_parser_would_refuse(treebank):
    model, rng = shipped_model(), random.Random(0)
    by_kind = {}
    for sentence in treebank("gum-ud-dev"):
        by_kind.setdefault(sentence.annotation.kind, []).append(sentence)
    sample = [sentence for some in by_kind.values() for sentence in some[:20]]
    corpus = CorpusStrings(sample, model.lexicon)
    assert len(corpus.sentences) == len(sample)
    pool = [
        simple
        for sentence, gold in zip(corpus.sentences, corpus.gold, strict=True)
        for span in [(gold.subject, ""), *((each.span, each.label) for each in gold.spans)]
        for simple in simple_rules(sentence.words, gold.tags, *span)
    ]
    parses = [
        Parse(gold.kind, gold.tags, gold.fine_tags, gold.spans, sentence.words, 0.0, 0.0)
        for sentence, gold in zip(corpus.sentences, corpus.gold, strict=True)
    ]
    for each in *rng.sample(pool, 60), *default_rules().listed, rule("after REL need @verb"):
        bound = model.using(rules := Rules((each,)))
        refused = [place for place, parse in enumerate(parses) if bound.violations(parse)]
        assert corpus.correct.breaking(rules).tolist() == refused, str(each)


def test_a_tuple_of_questions_is_not_recommended_from_statements(hodyne, corpus_strings):
    assert ENGLISH.count(rule("AUX [")) > 10 * COMMON
    candidates = Ranking(hodyne, corpus_strings, ENGLISH).candidates()
    rules = Rules(tuple(c.rule for c in candidates if c.advice is Advice.RECOMMENDED))
    assert rules.listed
    assert not conflicts(CorpusStrings([question()], hodyne.lexicon), rules).ids
