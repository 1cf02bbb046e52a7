from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tag, Tagset
from workbench.features.annotate import colleagues, tagset_edits
from workbench.features.annotate.revising import revise
from workbench.features.annotate.search import SentenceFilter
from workbench.features.annotate.subject_draft import SubjectDraft
from workbench.formats import read_text
from workbench.grammar.rules import Prohibition, Rules
from workbench.services.learning import learn
from workbench.services.suggester import suggester_in_use
from workbench.store.project import Project
from workbench.store.sentences import Notes

pytestmark = pytest.mark.usefixtures("ship_taught_model")
OTHER = "[ Belts/NOUN { slip/NOUN } ] ./STOP"


def bring_in(project, sentences, tagset=None):
    path = project.path.with_name("theirs.hypertag")
    with Project.create(path, tagset) as other:
        finish(other.sentences.add(sentences))
    return finish(colleagues.import_colleague(project, path, "Second"))


def test_what_was_stored_is_read_back(project, small_corpus):
    odd = Sentence(("'); DROP TABLE runs; --", "naïve 😀", "*"), document="a\nb")
    ids = finish(project.sentences.add([*small_corpus, odd]))
    project.close()
    with Project(project.path) as again:
        found = again.sentences.each(ids, sources=True)
        assert [replace(sentence, id=None) for sentence in found] == [*small_corpus, odd]


def test_an_edit_of_words_carries_every_annotators_marks(project):
    store = project.sentences
    bring_in(project, [store[1]])
    store.set_notes(1, Notes(Marks(head=5), note="ask"))
    revise(project, [1], editing.split_sentence(store[1], 4), "Split")
    assert list(store.catalogue.ids) == [1, 4, 2, 3]
    found = project.sentences.annotations_of(4)
    assert {name: each.subject for name, each in found.items()} == {"": (0, 2), "Second": (0, 2)}
    assert (store.notes(4).marks, store.notes(1).note) == (Marks(head=1), "ask")
    assert store[1].annotation.kind is Kind.TAGS_ONLY


def test_many_splits_at_one_place_keep_the_order(project):
    words = tuple(map(str, range(80)))
    store = project.sentences
    revise(project, [1], editing.rewrite(store[1], Sentence(words)), "Retype")
    for cut in range(79, 0, -1):
        revise(project, [1], editing.split_sentence(store[1], cut), "Split")
    assert [sentence.words[0] for sentence in store] == [*words, "The", "Belts"]


def test_a_colleagues_new_sentences_arrive_unannotated(project):
    store = project.sentences
    assert bring_in(project, [store[3], *read_text("[ { Fans/NOUN } ] spin/VERB")]) == 2
    assert (len(store), store[4].annotation) == (4, None)
    comparison = colleagues.compare(project, "Second")
    assert (comparison.agreement.span, [d.number for d in comparison.unsettled]) == (100, [4])
    colleagues.settle(project, "Second", comparison.unsettled, take_theirs=True)
    assert store[4].annotation.subject == (0, 1)
    project.history.undo()
    project.history.undo()
    assert (len(store), project.colleagues.names()) == (3, [])


def test_a_colleagues_foreign_tags_are_named(project):
    tagset = Tagset("Own", (Tag("thing"), Tag("deed")))
    with pytest.raises(WorkbenchError, match=r"tags that this project lacks \(deed, thing\)"):
        bring_in(project, read_text("[ { Fans/thing } ] spin/deed", tagset), tagset)


def test_merging_a_tag_reaches_annotations_marks_rules_and_lexicon(project):
    project.set_rules(Rules((Prohibition(("ADJ", "]")), Prohibition(("NOUN", "]")))))
    project.set_word_tags("old", ["ADJ", "NOUN"])
    project.sentences.set_notes(2, Notes(Marks(tags={1: "ADJ"})))
    before = project.stamp
    tagset_edits.merge_tag(project, "ADJ", "NOUN")
    assert project.sentences[2].annotation.tags[:3] == ("DET", "NOUN", "NOUN")
    assert project.sentences.notes(2).marks.tags == {1: "NOUN"}
    assert [rule.symbols for rule in project.rules.listed] == [("NOUN", "]")]
    assert project.lexicon_edits == {"old": ("NOUN",)}
    assert "NOUN" in project.lexicon().candidates("beautiful")
    assert "tagset" in project.stamp.changed_since(before)


def test_filters_combine_and_take_text_literally(project):
    project.sentences.set_notes(3, Notes(flagged=True, note="100% Straße"))
    filters = SentenceFilter(text="THE"), SentenceFilter(text="% strasse")
    filters += (SentenceFilter("Flagged", text="valve"),)
    assert [list(f.listed(project, f.scope(project))) for f in filters] == [[1, 2], [3], []]


def test_a_settled_difference_stays_so_when_the_colleague_is_imported_again(project):
    bring_in(project, [replace(project.sentences[3], annotation=read_text(OTHER)[0].annotation)])
    colleagues.settle(project, "Second", colleagues.compare(project, "Second").unsettled, False)
    finish(colleagues.import_colleague(project, project.path.with_stem("theirs"), "Second"))
    comparison = colleagues.compare(project, "Second")
    assert (comparison.agreement.span, comparison.unsettled) == (0, [])


@pytest.mark.parametrize(("old", "new"), [("NOUN", "N"), ("ADJ", "NOUN")])
def test_rules_and_tuning_reach_the_shipped_model_after_retagging(project, old, new):
    tagset_edits.merge_tag(project, old, new)
    words = ("The", "old", "valve", "is", "worn", ".")
    finish(learn(project))
    best = SubjectDraft(Sentence(words)).advised(suggester_in_use(project)).shown
    assert project.parsing_run and (best.subject, best.tags[2]) == ((0, 3), new)
    project.set_rules(Rules((Prohibition((new, "]")),)))
    first = SubjectDraft(Sentence(words)).advised(suggester_in_use(project)).shown
    assert first.subject is None or first.tags[first.subject[1] - 1] != new
