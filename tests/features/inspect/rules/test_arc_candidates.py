"""Hodyne's candidates on arcs, and the evidence on a rule on arcs, against plain counting."""

import pytest

from tests.toy_english import plant, toy_rows, toy_sentences
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import fingerprint
from workbench.corpus.tagset import default_tagset
from workbench.features.inspect import curation
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.arc_candidates import MOST_RECOMMENDED
from workbench.features.inspect.rules.candidates import Advice, recommended
from workbench.features.inspect.rules.english_counts import EnglishCounts, count_rules
from workbench.features.inspect.rules.proposals import propose
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Rules
from workbench.models.model import Level
from workbench.services.mistake import Mistake
from workbench.store.project import Project


@pytest.fixture
def inspect(tmp_path):
    made = []

    def inspect_(rows, language="en"):
        made.append(project := Project.create(tmp_path / "arcs.hypertag", language=language))
        finish(project.sentences.add(toy_sentences(rows, language)))
        return Inspection(project)

    yield inspect_
    for project in made:
        project.close()


def breaks(rule, sentence, tagset):
    gold = sentence.annotation
    return bool(Rules((rule,)).arc_breaches(tagset, sentence.words, gold.tags, gold.arcs))


def test_no_candidate_occurs_in_the_trees_that_hodyne_learned(inspect):
    rows = toy_rows(160)
    tested = next(own for own in rows if not fingerprint([row[0] for row in own]) % 4)
    plant(tested, "punct", relation="det")
    inspection = inspect(rows, "sv")
    project, ranking = inspection.project, finish(inspection.arc_ranking())
    sentences, vocabulary = project.sentences.annotated(), curation.vocabulary(project)
    assert 0 < ranking.set_aside == len(sentences) - len(ranking.sources)
    for each in ranking.candidates:
        assert parse_rule(str(each.rule), vocabulary) == each.rule
        broken = [s for s in sentences if breaks(each.rule, s, project.tagset)]
        assert ranking.sources.isdisjoint(fingerprint(s.words) for s in broken)
        assert each.excludes == len(broken)
        assert (each.advice is Advice.CONTRADICTED) == bool(broken)
    by_rule = {str(each.rule): each for each in ranking.candidates}
    assert by_rule["* -[det]-> * after"].advice is Advice.CONTRADICTED
    assert str(by_rule["* -[^det]-> DET"].wording) == (
        "No word that is a determiner has any relation but det."
    )
    assert 5 < len(recommended(ranking.candidates)) <= MOST_RECOMMENDED


def test_a_few_trees_give_no_candidates(inspect):
    with pytest.raises(WorkbenchError, match="need 20 sentences with checked arcs"):
        finish(inspect(toy_rows(5), "sv").arc_ranking())


def test_what_is_common_in_english_is_not_recommended(inspect):
    ranking = finish(inspect(toy_rows(60)).arc_ranking())
    english = EnglishCounts(default_tagset(), "en")
    assert all(english.count(each.rule) <= 8 for each in recommended(ranking.candidates))
    # No toy sentence is inverted, but many English ones are.
    rule = parse_rule("* -[nsubj]-> * after", Rules().vocabulary(default_tagset()))
    assert english.count(rule) > 100


def test_the_counts_of_rules_are_those_of_the_sentences_that_break_them():
    rows = toy_rows(12)
    plant(rows[0], "nsubj", relation="obj")
    sentences, tagset = toy_sentences(rows), default_tagset()
    counts = {
        text: n for text, n in count_rules(sentences).items() if "->" in text or "at m" in text
    }
    assert counts["at most one obj"] == 1
    for text, count in counts.items():
        rule = parse_rule(text, Rules().vocabulary(tagset))
        assert count == sum(breaks(rule, sentence, tagset) for sentence in sentences), text


def test_the_effect_is_what_parsing_with_and_without_the_rule_gives(inspect):
    rows, text = toy_rows(40), "* -[amod]-> *"
    for own in rows[::2]:
        if any(row[3] == "amod" for row in own):
            plant(own, "amod", relation="compound")
    inspection = inspect(rows)
    project, model = inspection.project, inspection.model_in_use()
    rule, sentences = curation.read_rule(project, text), project.sentences.annotated()
    before, after = (
        model.using(rules).parse([s.words for s in sentences], until=Level.ARCS)
        for rules in (project.rules, adding(project.rules, [rule]))
    )
    assert [(p.tags, p.spans) for p in before] == [(p.tags, p.spans) for p in after]
    gains = {
        s.id: len({*s.annotation.arcs} & {*new.arcs}) - len({*s.annotation.arcs} & {*old.arcs})
        for s, old, new in zip(sentences, before, after, strict=True)
    }
    effect = finish(inspection.effect(None, project.rules, [rule]))
    assert [change.sentence.id for change in effect.mended] == [n for n in gains if gains[n] > 0]
    assert [change.sentence.id for change in effect.broken] == [n for n in gains if gains[n] < 0]
    assert any(gains.values())


def test_rules_that_are_made_from_a_wrong_arc_forbid_it_and_allow_the_right_tree(inspect):
    rows = toy_rows(3)
    word = plant(rows[0], "det", relation="nummod")
    inspection = inspect(rows[:1])
    project, sentence = inspection.project, inspection.project.sentences[1]
    offers = finish(propose(inspection, Mistake(sentence.words, sentence.annotation, word=word)))
    wrong = offers.mistake.wrong
    assert offers.mistake.word == word and offers.proposals
    for each in offers.proposals:
        breaches = Rules((each.rule,)).arc_breaches(
            project.tagset, sentence.words, wrong.tags, wrong.arcs
        )
        assert any(wrong.arcs[word] in arcs for _, arcs in breaches)
        assert not breaks(each.rule, sentence, project.tagset)
    assert offers.obstacle
