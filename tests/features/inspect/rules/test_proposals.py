import re
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.proposals import OFFERED, adopt, propose
from workbench.features.sample import manuals
from workbench.grammar.rule_editing import adding
from workbench.grammar.rules import Rules
from workbench.models.model import Level
from workbench.services.mistake import Mistake, NamedModel


@pytest.fixture
def inspection(project, small_corpus):
    finish(project.sentences.add(small_corpus[::4]))
    return Inspection(project)


def test_each_proposal_forbids_the_wrong_parse_and_allows_the_right_one(inspection):
    project, model = inspection.project, inspection.model_in_use()
    sentences = inspection.corpus_strings().sentences
    parses = model.parse([sentence.words for sentence in sentences])
    mistakes = [
        Mistake(sentence.words, sentence.annotation)
        for sentence, parse in zip(sentences, parses, strict=True)
        if parse.subject != sentence.annotation.subject
    ]
    for mistake in mistakes[:3]:
        offers = finish(propose(inspection, mistake))
        (words, right, wrong, *_), proposals = offers.mistake, offers.proposals
        assert 0 < len(proposals) <= OFFERED
        for each in proposals:
            alone = Rules((each.rule,))
            assert alone.violations(project.tagset, words, wrong.tags, wrong.spans)
            assert not alone.violations(project.tagset, words, right.tags, right.spans)
            assert each.effect.sentences == len(sentences) - 1
    adopt(project, next(p.rule for p in proposals if p.mends_sentence), mistake, "why")
    (parse,) = model.using(project.rules).parse([words])
    assert parse.subject == right.subject
    made = next(rule for rule in project.rules.listed if rule.reason == "why")
    assert finish(inspection.effect(None, project.rules, [made])).sentences == len(sentences) - 1


def test_a_wrong_span_of_any_label_gets_rules_that_the_parser_obeys(inspection):
    words = ["She", "opened", "the", "valve", "."]
    (parse,) = inspection.model_in_use().parse([words], until=Level.LABELS)
    assert LabelledSpan("object", (2, 4), 3, 0) in parse.spans
    right = replace(parse, spans=tuple(s for s in parse.spans if s.label != "object"))
    proposals = finish(propose(inspection, Mistake(words, right, parse))).proposals
    assert {each.rule.label for each in proposals} == {"object"}
    for each in proposals:
        bound = inspection.model_in_use().using(Rules((each.rule,)))
        assert not bound.violations(bound.parse([words], until=Level.LABELS)[0])


def mistakes_of(model, sentences):
    parses = model.parse([sentence.words for sentence in sentences])
    return [
        Mistake(sentence.words, sentence.annotation, parse, NamedModel("Other", lambda: model))
        for sentence, parse in zip(sentences, parses, strict=True)
        if sentence.in_scope and parse.subject != sentence.annotation.subject
    ]


def test_offers_are_tried_on_the_model_that_erred_and_general_ones_lead(inspection, hodyne):
    table, advised = inspection.project.rules, 0
    for mistake in mistakes_of(hodyne.using(table), list(manuals()))[:16]:
        offers = finish(propose(inspection, mistake))
        assert offers.model_name == "Other"
        for each in offers.proposals:
            [parse] = hodyne.using(adding(table, [each.rule])).parse([mistake.words])
            assert each.mends_sentence == (parse.subject == mistake.right.subject)
        assert sum(bool(p.content_word) and not p.does_harm for p in offers.proposals) <= 1
        best, *others = offers.proposals
        assert offers.advises(best.rule) == (not offers.obstacle)
        assert offers.advises(best.rule) or not any(offers.advises(o.rule) for o in others)
        advised += offers.advises(best.rule)
    assert advised


@pytest.mark.parametrize(
    ("subject", "tags", "cause"),
    [
        (None, {}, "always finds a subject"),
        ((0, 4), {}, r"itself ruled out \(the prohibition STOP \]"),
        ((0, 2), {0: "NUM"}, "does not offer the tag NUM for “The”"),
    ],
)
def test_it_says_why_no_rule_can_mend_a_parse(inspection, hodyne, subject, tags, cause):
    words = ("The", "pump", "leaks", ".")
    [wrong] = hodyne.parse([words], [("DET", "NOUN", "VERB", "STOP")])
    wrong = replace(wrong, spans=main_subject((0, 2), 1))
    own_tags = tuple(tags.get(at, tag) for at, tag in enumerate(wrong.tags))
    right = replace(wrong, tags=own_tags, spans=main_subject(subject, 1) if subject else ())
    mistake = Mistake(words, right, wrong, NamedModel("Hodyne", lambda: hodyne))
    offers = finish(propose(inspection, mistake))
    assert re.search(cause, offers.obstacle)
    assert not any(offers.advises(each.rule) for each in offers.proposals)


def test_a_right_parse_has_nothing_to_forbid(inspection):
    (parse,) = inspection.model_in_use().parse([["It", "runs"]])
    with pytest.raises(WorkbenchError, match="correct it first"):
        finish(propose(inspection, Mistake(parse.words, parse)))
