"""Likely errors: who judges each sentence, what is found, and what a mend leaves."""

import random
from dataclasses import replace

import pytest

from tests.toy_english import plant, toy_rows, toy_sentences
from tests.toy_treebank import LANGUAGE, toy_conllu
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import default_tagset
from workbench.features.annotate.checking import finding
from workbench.features.annotate.checking.finding import check_project
from workbench.features.annotate.checking.judges import judges
from workbench.features.annotate.checking.suspect import ArcSuspect, TagSuspect
from workbench.features.inspect import curation
from workbench.formats import read_text
from workbench.models.parse import Parse
from workbench.services.training import TrainingData
from workbench.store.model_file import shipped_model
from workbench.store.project import Project

pytestmark = pytest.mark.usefixtures("ship_taught_model")


@pytest.fixture
def make_project(tmp_path):
    made = []

    def make(sentences, language="en", rules=()):
        made.append(project := Project.create(tmp_path / "check.hypertag", language=language))
        finish(project.sentences.add(sentences))
        if rules:
            curation.add_rules(project, [curation.read_rule(project, text) for text in rules])
        return project

    yield make
    for project in made:
        project.close()


def mend(project, suspect):
    number = suspect.sentence.id
    mended = suspect.mended(project.sentences[number].annotation, project.tagset)
    project.sentences.annotate(number, mended)
    assert not suspect.is_in(project.sentences[number])
    return project.sentences[number].annotation


@pytest.mark.parametrize("forgets", [True, False])
def test_no_judge_has_seen_its_sentences_or_a_copy(small_corpus, forgets):
    english, corpus = shipped_model(), small_corpus[30:100] * 2
    lexicon = english.lexicon
    assert 0 < sum(map(lexicon.has_seen, corpus)) < len(corpus)
    if not forgets:  # as in a model file of format 1
        lexicon = replace(lexicon, seen=dict.fromkeys(lexicon.seen))
    panel = judges(TrainingData(corpus, lexicon, english.rules, english))
    assert sorted(s.words for judge in panel for s in judge.judged) == sorted(
        sentence.words for sentence in corpus
    )
    for judge in panel:
        assert {s.words for s in judge.judged}.isdisjoint(s.words for s in judge.data.corpus)
        assert not any(map(judge.data.lexicon.has_seen, judge.judged))
        assert {english.lexicon.has_seen(s) for s in judge.judged} == {judge.data.start is None}


def test_a_wrong_tag_is_found_and_mended_with_its_upos(make_project):
    rows = toy_rows(40)
    word = plant(rows[7], "det", upos="ADP")
    project = make_project(toy_sentences(rows))
    (first, *_) = (each for each in finish(check_project(project)) if each.part == "tag")
    assert (first.sentence.id, first.word, first.found, first.suggested) == (8, word, "PREP", "DET")
    assert first.reason.endswith("PREP. A model that never saw the sentence tags it DET.")
    mended = mend(project, first)
    assert (mended.tags[word], mended.upos[word]) == ("DET", "DET")


def test_a_guess_at_a_new_word_counts_for_less_than_a_known_words_tag(make_project, monkeypatch):
    rows = toy_rows(12)
    plant(rows[3], "det", upos="ADP")
    rows[7][plant(rows[7], "nsubj", upos="ADP")][0] = "zorbiton"
    project = make_project(toy_sentences(rows))
    monkeypatch.setattr(finding, "LEAST_ODDS", 1e-9)

    def log_odds():
        suspects = (each for each in finish(check_project(project)) if each.part == "tag")
        return {each.sentence.id: each.log_odds for each in suspects if each.found == "PREP"}

    discounted = log_odds()
    monkeypatch.setattr(finding, "GUESS_DISCOUNT", 1)
    plain = log_odds()
    assert discounted[4] == plain[4] and discounted[8] < plain[8]


def test_a_wrong_subject_is_found_and_mended(make_project, small_corpus):
    right = next(s for s in small_corpus if s.declarative and s.annotation.subject == (0, 3))
    wrong = replace(right, annotation=replace(right.annotation, subject=(4, 5), head=4))
    project = make_project([wrong, *(s for s in small_corpus[:50] if s is not right)])
    suspects = finish(check_project(project))
    (found,) = (each for each in suspects if (each.sentence.id, each.part) == (1, "subject"))
    assert (found.found, found.suggested) == (right.words[4], " ".join(right.words[:3]))
    mended = mend(project, found)
    assert (mended.subject, mended.tags) == ((0, 3), right.annotation.tags)


def test_without_a_model_the_broken_rules_are_listed(make_project):
    rows = toy_rows(5)
    plant(rows[3], "nsubj", relation="obj")
    project = make_project(toy_sentences(rows, "sv"), "sv", ["at most one obj", "* -[obj]-> DET"])
    (breach,) = finish(check_project(project))
    assert (breach.sentence.id, breach.found, breach.suggested) == (4, "obj", None)
    assert breach.reason.endswith("which breaks the rule at most one obj.")
    with pytest.raises(WorkbenchError, match="no model has a suggestion"):
        breach.mended(breach.annotation, project.tagset)
    project.sentences.delete([4])
    with pytest.raises(WorkbenchError, match="at least 20 sentences"):
        finish(check_project(project))


def random_columns(rng, length):
    order, governors = rng.sample(range(length), length), [ROOT] * length
    for place in range(1, length):
        governors[order[place]] = rng.choice(order[:place])
    relations = ["root" if g == ROOT else rng.choice(["obj", "det"]) for g in governors]
    return {"governors": tuple(governors), "relations": tuple(relations)}


def is_tree(governors):
    above = list(range(len(governors)))
    for _ in governors:
        above = [word if word == ROOT else governors[word] for word in above]
    return governors.count(ROOT) == 1 and set(above) == {ROOT}


def test_a_mend_leaves_a_tree_and_moves_other_arcs_only_if_it_must():
    rng, words, tags = random.Random(0), tuple("abcdef"), ("NOUN",) * 6
    for _ in range(500):
        old = Annotation(Kind.TAGS_ONLY, tags, **random_columns(rng, 6))
        parse = Parse(Kind.NO_SUBJECT, tags, tags, (), words, 0, 1, **random_columns(rng, 6))
        word = rng.randrange(6)
        new = ArcSuspect(Sentence(words, old), word, parse, 0).mended(old, default_tagset())
        assert is_tree(new.governors) and new.arcs[word] == parse.arcs[word]
        assert set(new.arcs) <= {*old.arcs, *parse.arcs}
        alone = [*old.arcs[:word], parse.arcs[word], *old.arcs[word + 1 :]]
        assert new.arcs == alone or not is_tree([arc.governor for arc in alone])


def test_wrong_arcs_come_first_and_are_mended_with_their_spans(make_project):
    language = "sv"
    rows, right = toy_rows(60), toy_sentences(toy_rows(60), language)
    planted = {
        (5, plant(rows[4], "nsubj", relation="amod"), "relation"),
        (12, plant(rows[11], "punct", governor=0), "governor"),
        (31, plant(rows[30], "det", relation="obl"), "relation"),
    }
    project = make_project(toy_sentences(rows, language), language, ["* -[obl]-> DET"])
    suspects = finish(check_project(project))[:3]
    assert {(each.sentence.id, each.word, each.part) for each in suspects} == planted
    first = suspects[0].record()
    assert (first["found"], first["suggested"], first["rules"]) == (
        "obl",
        "det",
        ["* -[obl]-> DET"],
    )
    for suspect in suspects:
        assert mend(project, suspect) == right[suspect.sentence.id - 1].annotation


def test_a_mend_does_not_vouch_that_an_unmarked_question_has_no_subject():
    words, tags = ("Is", "it", "?"), ("VERB", "PRON", "STOP")
    given = Annotation(Kind.QUESTION, ("NOUN", *tags[1:]), origin=Origin.IMPORTED)
    parse = Parse(Kind.QUESTION, tags, (None,) * 3, (), words, 0, 1)
    mended = TagSuspect(Sentence(words, given), 0, parse).mended(given, default_tagset())
    assert mended.tags == tags and not mended.main_subject_checked


def test_a_treebank_of_another_scheme_is_judged_and_its_roots_are_not_doubted(make_project):
    text = toy_conllu(80).replace("\troot\t", "\tROOT\t").replace("\tnsubj\t", "\tk1\t")
    text = text.replace("\tdet\t", "\tobj\t", 1)
    sentences = read_text(text, LANGUAGE.tagset(), "conllu", language=LANGUAGE)
    suspects = finish(check_project(make_project(sentences, LANGUAGE.code)))
    arcs = [each for each in suspects if isinstance(each, ArcSuspect)]
    assert (arcs[0].found, arcs[0].suggested) == ("obj", "det")
    assert "ROOT" not in [each.found for each in arcs]
