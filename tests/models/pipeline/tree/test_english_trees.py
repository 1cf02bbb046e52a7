import math
import random
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Arc, check_governors
from workbench.corpus.marks import Marks
from workbench.corpus.spans import VERB
from workbench.corpus.tree_editing import PartialTree
from workbench.corpus.treebank import tree_spans, tree_words
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.models.model import Level


@pytest.fixture(scope="module")
def parses(english, small_corpus):
    return english.parse([sentence.words for sentence in small_corpus], until=Level.TREES)


def assert_is_a_tree(parse):
    check_governors(parse.governors)
    roots = [word for word, governor in enumerate(parse.governors) if governor == ROOT]
    assert len(roots) == 1
    assert roots == [word for word, relation in enumerate(parse.relations) if relation == "root"]


def ruled(model, *texts):
    vocabulary = model.rules.vocabulary(model.tagset)
    return model.using(adding(model.rules, [parse_rule(text, vocabulary) for text in texts]))


def test_the_tree_changes_no_earlier_answer(english, parses):
    earlier = english.parse([parse.words for parse in parses], until=Level.LABELS)
    assert [(p.tags, p.spans, p.confidence) for p in parses] == [
        (p.tags, p.spans, p.confidence) for p in earlier
    ]
    assert {parse.governors for parse in earlier} == {None}


def test_cutting_the_tree_gives_the_sentences_subjects_and_objects(parses):
    def phrases(spans):
        return {(s.label, s.span, s.head, s.is_main_subject) for s in spans if s.label != VERB}

    agreeing = sum(phrases(tree_spans(tree_words(p.words, p))) == phrases(p.spans) for p in parses)
    assert agreeing >= 0.98 * len(parses)


def test_a_parse_without_objects_leaves_the_tree_free_to_have_them(english, parses):
    transitive = [parse for parse in parses if "obj" in parse.relations][:10]
    bare = english.parse([parse.words for parse in transitive])
    assert sum("obj" in english.with_tree(parse).relations for parse in bare) >= 9


def test_any_words_get_one_tree(english, parses):
    generator, words = random.Random(0), [word for parse in parses for word in parse.words]
    lengths = [*range(1, 40), 2_000]
    sentences = [generator.choices(words, k=length) for length in lengths] + [["?"] * 70, [","]]
    for parse in english.parse(sentences, until=Level.TREES):
        assert_is_a_tree(parse)
        assert all(0 <= confidence <= 1.0001 for confidence in parse.arc_confidences)


def test_a_sentence_has_the_same_tree_alone_and_when_asked_again(english, parses):
    for parse in parses[::15]:
        (spans_only,) = english.parse([parse.words], until=Level.CLAUSES)
        assert english.with_tree(spans_only) == parse
        assert spans_only.governors is None


def test_any_marks_are_kept_in_one_tree(english, parses):
    generator = random.Random(0)
    for parse in generator.sample(parses, 40):
        marked, count = PartialTree(), len(parse.words)
        for _ in range(generator.randint(1, count)):
            word, governor = generator.sample(range(count), 2)
            marked = marked.attached(word, generator.choice([governor] * 5 + [ROOT]))
        others = [word for word, governor in marked.governors.items() if governor != ROOT]
        relations = {word: generator.choice(["obj", "det", "made:up"]) for word in others[::2]}
        again = english.with_tree(parse, Marks(governors=marked.governors, relations=relations))
        assert_is_a_tree(again)
        assert marked.governors.items() <= dict(enumerate(again.governors)).items()
        assert relations.items() <= dict(enumerate(again.relations)).items()


def test_a_relation_that_is_marked_alone_is_never_the_roots(english, parses):
    for parse in parses[:10]:
        for relation in ("obj", "made:up"):
            marks = Marks(relations={parse.governors.index(ROOT): relation})
            assert_is_a_tree(english.with_tree(parse, marks))


@pytest.mark.parametrize(
    "rule",
    [
        '* -[det]-> "the"',
        "VERB -[nsubj|obj]-> *",
        "NOUN -[*]-> ADJ",
        "at most one punct",
        "at most one det|amod|compound",
    ],
)
def test_a_rule_on_arcs_binds_the_tree_and_nothing_else(english, parses, rule):
    def broken(parse):
        return model.rules.arc_breaches(model.tagset, parse.words, parse.tags, parse.arcs)

    model = ruled(english, rule)
    assert any(map(broken, parses))
    again = model.parse([parse.words for parse in parses], until=Level.TREES)
    assert not any(map(broken, again))
    assert [(p.tags, p.spans) for p in again] == [(p.tags, p.spans) for p in parses]
    for parse in again:
        assert_is_a_tree(parse)


def test_a_mark_outranks_a_rule(english, parses):
    parse = next(parse for parse in parses if "det" in parse.relations)
    word, governor, _ = arc = next(arc for arc in parse.arcs if arc.relation == "det")
    model = ruled(english, "* -[det]-> *")
    assert arc not in [rival.arc for rival in model.rival_arcs(parse, word)]
    marks = Marks(governors={word: governor}, relations={word: "det"})
    assert [own for own in model.with_tree(parse, marks).arcs if own.relation == "det"] == [arc]


def test_the_named_weights_of_two_arcs_differ_by_their_log_odds(english, parses):
    compared = 0
    for parse in parses[:12]:
        word = min(range(len(parse.words)), key=parse.arc_confidences.__getitem__)
        rivals = english.rival_arcs(parse, word)
        assert sum(rival.probability for rival in rivals) <= 1.0001
        assert dict(rivals)[parse.arcs[word]] == pytest.approx(parse.arc_confidences[word])
        totals = [sum(p.value for p in english.arc_parts(parse, arc)) for arc, _ in rivals[:3]]
        for total, (_, probability) in zip(totals[1:], rivals[1:], strict=False):
            odds = rivals[0].probability / probability
            assert totals[0] - total == pytest.approx(math.log(odds), abs=0.01)
            compared += 1
    assert compared > 10


def test_an_arcs_weights_are_among_those_that_the_model_lists(english, parses):
    parse = next(parse for parse in parses if parse.relations[-1] == "punct")
    *parts, rest = english.arc_parts(parse, parse.arcs[-1])
    listed = english.arc_weights("punct")
    values = set(zip(listed.names, listed.values.tolist(), strict=True))
    of_relation = {(part.name, part.value) for part in parts if part.name.startswith("relation")}
    assert of_relation
    assert of_relation <= values
    assert rest.name == "relation: what the other relations take away"
    with pytest.raises(WorkbenchError, match="has not learned the relation"):
        english.arc_weights("made:up")


def test_any_arc_has_a_probability(english, parses):
    parse = parses[0]
    last = len(parse.words) - 1
    odd = [Arc(0, last, "nsubj"), Arc(1, 0, "made:up")]
    own, of_odd = english.arc_probabilities([parse, replace(parse)], [parse.arcs, odd])
    assert own == pytest.approx(parse.arc_confidences, abs=1e-4)
    assert max(of_odd) < 0.01


def test_rivals_make_no_cycle_with_the_marks(english, parses):
    parse = parses[0]
    word, governor, _ = next(arc for arc in parse.arcs if arc.governor != ROOT)
    rivals = english.rival_arcs(parse, word, Marks(governors={governor: word}))
    assert rivals
    assert governor not in [rival.arc.governor for rival in rivals]
