from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.spans import LabelledSpan
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.proposals import OFFERED, adopt, propose
from workbench.grammar.rules import Rules
from workbench.models.model import Level
from workbench.services.mistake import Mistake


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
        (words, right, wrong), proposals = finish(propose(inspection, mistake))
        assert len(proposals) == OFFERED
        for each in proposals:
            alone = Rules((each.rule,))
            assert alone.violations(project.tagset, words, wrong.tags, wrong.spans)
            assert not alone.violations(project.tagset, words, right.tags, right.spans)
            assert each.effect.sentences == len(sentences) - 1
    adopt(project, proposals[0].rule, mistake, "why")
    (parse,) = model.using(project.rules).parse([words])
    assert proposals[0].mends_sentence and parse.subject == right.subject
    made = next(rule for rule in project.rules.listed if rule.reason == "why")
    assert inspection.effect(project.rules, [made]).sentences == len(sentences) - 1


def test_a_wrong_span_of_any_label_gets_rules_that_the_parser_obeys(inspection):
    words = ["She", "opened", "the", "valve", "."]
    (parse,) = inspection.model_in_use().parse([words], until=Level.LABELS)
    assert LabelledSpan("object", (2, 4), 3, 0) in parse.spans
    right = replace(parse, spans=tuple(s for s in parse.spans if s.label != "object"))
    _, proposals = finish(propose(inspection, Mistake(words, right, parse)))
    assert {each.rule.label for each in proposals} == {"object"}
    for each in proposals:
        bound = inspection.model_in_use().using(Rules((each.rule,)))
        assert not bound.violations(bound.parse([words], until=Level.LABELS)[0])


def test_a_right_parse_has_nothing_to_forbid(inspection):
    (parse,) = inspection.model_in_use().parse([["It", "runs"]])
    with pytest.raises(WorkbenchError, match="correct it first"):
        finish(propose(inspection, Mistake(parse.words, parse)))
