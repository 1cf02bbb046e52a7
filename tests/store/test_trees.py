"""Lemmas, UPOS, features and trees are columns of the annotation, from import to export.

The two projects were written by releases 1.0.0 and 2.0.0, and are never made again. Each imported
`trees.conllu` and one sentence with nothing but a lemma, and then lost its fourth annotation.
"""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import conllu
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.analysis import ROOT, UD_COLUMNS, Kind
from workbench.corpus.checked import TREE, Origin
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tokens import Token, from_tokens
from workbench.features.annotate.revising import revise
from workbench.formats import read_sentences, read_text
from workbench.formats.inputs import find_inputs
from workbench.languages import ENGLISH
from workbench.services.exporting import exported
from workbench.services.importing import Import
from workbench.store.project import Project
from workbench.store.sentences import Notes

FIXTURES = Path(__file__).parents[1] / "fixtures"
TREES = FIXTURES / "trees.conllu"
GOLD = conllu.parse(TREES.read_text(encoding="utf-8"))


@pytest.fixture
def trees(tmp_path):
    with Project.create(tmp_path / "trees.hypertag") as project:
        finish(project.sentences.add(read_sentences(TREES)))
        yield project


def export(project, format="conllu"):
    return "".join(exported(project, format)[1])


def rows(project, place):
    """The exported sentence as an independent reader has it, without our marks."""
    sentence = conllu.parse(export(project))[place]
    for word in sentence:
        misc = {key: value for key, value in (word["misc"] or {}).items() if key[:2] != "Ht"}
        word["misc"] = misc or None
    return sentence


def words(sentence, column):
    return [word[column] for word in sentence if isinstance(word["id"], int)]


def retype(project, number, text):
    typed = Sentence(ENGLISH.splitter.tokenise(text), text=text)
    revise(project, [number], editing.rewrite(project.sentences[number], typed), "Retype")


def assert_has_the_files_columns(project):
    for sentence, gold in zip(project.sentences, GOLD, strict=False):
        given = sentence.annotation
        assert [given.lemmas, given.upos, given.xpos, given.relations] == [
            tuple(words(gold, column)) for column in ("lemma", "upos", "xpos", "deprel")
        ]
        assert given.governors == tuple(head - 1 for head in words(gold, "head"))
        features = [conllu.parser.parse_dict_value(cell) for cell in given.feats]
        assert features == words(gold, "feats")
        assert "VerbForm=Fin\t0" not in sentence.source.lines


def test_an_import_fills_the_columns_and_an_export_gives_the_file_back(trees):
    assert_has_the_files_columns(trees)
    assert [rows(trees, place) for place in range(len(GOLD))] == GOLD


@pytest.mark.parametrize("writable", [True, False])
@pytest.mark.parametrize("release", [1, 2])
def test_an_older_project_gets_its_trees_from_its_stored_lines(tmp_path, release, writable):
    path = shutil.copy(FIXTURES / f"format-{release}-trees.hypertag", tmp_path)
    with Project(path, writable) as project:
        assert_has_the_files_columns(project)
        assert [sentence.id for sentence in project.sentences.annotated()] == [1, 2, 3]
        assert [sentence.id for sentence in project.sentences.latest_annotated(1)] == [3]
        assert [rows(project, place) for place in range(len(GOLD))] == GOLD


def test_a_project_of_release_2_is_exported_as_that_release_exported_it(tmp_path):
    with Project(shutil.copy(FIXTURES / "format-2-trees.hypertag", tmp_path)) as project:
        assert project.sentences[5].lemmas == ("saw", None)
        assert export(project) == (FIXTURES / "format-2-trees.conllu").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("place", "text", "word", "form"),
    [
        (2, "The vice was received; it works.", 3, "received"),
        (1, "Belts drive drills and chains sawss.", 6, "sawss"),  # It has an empty node.
        (0, "The olde lathe doesn't turn.", 1, "olde"),  # It has a multiword token.
    ],
)
def test_correcting_a_typo_changes_that_word_and_nothing_else(trees, place, text, word, form):
    retype(trees, place + 1, text)
    expected = conllu.parse(GOLD[place].serialize())[0]
    expected[word]["form"] = form
    expected.metadata["text"] = text
    assert rows(trees, place) == expected


def test_another_word_keeps_its_arc_but_not_its_lemma(trees):
    retype(trees, 2, "Belts driving drills and chains saws.")
    assert trees.sentences[2].lemmas[1] == "drive"
    retype(trees, 4, "Fires wear.")
    assert trees.sentences[4].lemmas == (None, "wear", ".")
    retype(trees, 4, "Hammers wear.")
    given = trees.sentences[4].annotation
    assert (given.upos, given.governors) == ((None, "VERB", "PUNCT"), (1, ROOT, 1))


def test_words_that_come_and_go_leave_the_other_arcs_on_their_words(trees):
    retype(trees, 1, "The lathe doesn't really turn.")
    found = rows(trees, 0)
    assert words(found, "head") == [2, 6, 6, 6, None, 0, 6]
    assert (found[1]["misc"], found[2]["id"]) == ({"Entity": "machine"}, (3, "-", 4))
    assert words(found, "deps") == [None] * 7
    for format in "conllu", "jsonl":
        again = read_text(export(trees, format))[0].annotation
        assert (again.governors, again.relations[4]) == ((1, 5, 5, 5, None, ROOT, 5), None)


def test_a_split_sentence_has_two_trees_and_a_merged_one_a_single_root(trees):
    store = trees.sentences
    revise(trees, [3], editing.split_sentence(store[3], 4), "Split")
    assert store[3].annotation.governors == (1, 3, 3, ROOT)
    assert store[5].annotation.governors == (2, 2, None, None)  # Either could be its root.
    revise(trees, [3, 5], editing.merge_sentences(store[3], store[5]), "Merge")
    assert store[3].annotation.governors == (1, 3, 3, ROOT, 6, 6, None, None)
    revise(trees, [3, 4], editing.merge_sentences(store[3], store[4]), "Merge")
    assert store[3].annotation.governors[8:] == (9, None, 9)
    revise(trees, [3], editing.split_sentence(store[3], 8), "Split")
    assert store[6].annotation.relations == ("nsubj", "root", "punct")


def test_merged_words_take_the_arc_that_leaves_them(trees):
    revise(trees, [1], editing.merge_words(trees.sentences[1], (1, 3)), "Merge")
    given = trees.sentences[1].annotation
    assert (given.governors, given.relations[1]) == ((1, 4, 4, 4, ROOT, 4), "nsubj")


def test_no_run_of_edits_invents_an_arc_or_spoils_the_export(trees):
    def arcs():
        return {
            (s.words[governor] if governor != ROOT else "", relation, word)
            for s in trees.sentences
            if s.annotation and s.annotation.governors
            for word, governor, relation in zip(
                s.words, s.annotation.governors, s.annotation.relations, strict=True
            )
            if governor not in (None, ROOT)
        }

    rng, store, original = random.Random(0), trees.sentences, arcs()
    for _ in range(60):
        sentences = list(store)
        place = rng.randrange(len(sentences))
        old, cut = sentences[place], rng.randrange(len(sentences[place].words))
        if cut and rng.random() < 0.5:
            revise(trees, [old.id], editing.split_sentence(old, cut), "Split")
        elif place:
            before = sentences[place - 1]
            revise(trees, [before.id, old.id], editing.merge_sentences(before, old), "Merge")
        assert arcs() <= original
        assert all((s.annotation.governors or ()).count(ROOT) <= 1 for s in store)
        again = read_text(export(trees))
        assert [s.annotation.ud_columns for s in again] == [s.annotation.ud_columns for s in store]
        if len(arcs()) < 8:
            while trees.history.undo() and len(arcs()) < len(original):
                pass


def test_marking_a_sentence_keeps_its_tree_and_a_new_tag_brings_its_upos(trees):
    tags = ("NOUN", "NOUN", "STOP")
    trees.sentences.annotate(4, Annotation(Kind.DECLARATIVE, tags, (0, 1), 0))
    given = trees.sentences[4].annotation
    assert (given.upos, given.xpos) == (("NOUN", "NOUN", "PUNCT"), ("NNS", None, "."))
    trees.sentences.annotate(4, replace(given, tags=("ADJ", "NOUN", "STOP")))
    trees.sentences.annotate(4, None)
    given = trees.sentences[4].annotation
    assert (given.upos[0], given.feats, given.governors) == ("ADJ", (None, None, ""), (1, ROOT, 1))
    assert trees.sentences.catalogue.done([TREE]).all()
    assert not given.has_marks and 4 not in trees.sentences.catalogue.annotated()


def test_a_new_subject_changes_the_stored_tree_which_is_then_to_do_again(trees):
    old = trees.sentences[2].annotation  # Belts drive drills and chains saws.
    spans = tuple(span for span in old.spans if span.label == "verb")
    trees.sentences.annotate(2, replace(old, spans=spans, kind=Kind.NO_SUBJECT))
    assert trees.sentences[2].annotation.governors[:3] == (None, ROOT, None)
    assert trees.sentences.catalogue.done([TREE]).tolist() == [True, False, True, True]
    assert [s.annotation.tree_checked for s in trees.sentences] == [True, False, True, True]
    trees.history.undo()
    assert trees.sentences[2].annotation == old and trees.sentences.catalogue.done([TREE]).all()


def test_enhanced_dependencies_that_repeat_a_corrected_arc_follow_it(trees):
    old = trees.sentences[2].annotation  # Belts drive drills and chains saws.
    for governors in (1, ROOT, None, 4, 1, 4, 1), (1, ROOT, 0, 2, 1, 4, 1):
        trees.sentences.annotate(2, replace(old, governors=governors))
    expected = words(GOLD[1], "deps")
    expected[2] = [("obj", 1)]
    assert words(rows(trees, 1), "deps") == expected
    for _ in range(2):
        trees.history.undo()
    assert rows(trees, 1) == GOLD[1]


def test_marks_of_arcs_and_lemmas_are_kept_and_follow_their_words(trees):
    marks = Marks(governors={0: 2, 1: ROOT}, relations={0: "dep"}, lemmas={2: "."})
    trees.sentences.set_notes(4, Notes(marks))
    assert trees.sentences.notes(4).marks == marks
    retype(trees, 4, "Old Files wear.")
    moved = Marks(governors={1: 3, 2: ROOT}, relations={1: "dep"}, lemmas={3: "."})
    assert trees.sentences.notes(4).marks == moved
    retype(trees, 4, "Old Files wear")
    assert trees.sentences.notes(4).marks == Marks(governors={2: ROOT})


def test_universal_tags_that_were_typed_are_exported_as_upos(tmp_path):
    with Project.create(tmp_path / "de.hypertag", language="de") as project:
        [number] = finish(project.sentences.add([Sentence(("Sägen", "rosten", "."))]))
        annotation = Annotation(Kind.DECLARATIVE, ("NOUN", "VERB", None), (0, 1), 0)
        project.sentences.annotate(number, annotation)
        assert words(rows(project, 0), "upos") == ["NOUN", "VERB", "_"]


@pytest.mark.parametrize("governors", [(1, 0), (0, ROOT), (2, ROOT), (-2, ROOT), (ROOT,)])
def test_governors_that_are_no_tree_are_refused(governors):
    with pytest.raises(WorkbenchError):
        Annotation(Kind.TAGS_ONLY, (None, None), governors=governors)


def test_importing_a_treebank_gives_its_trees_to_the_projects_copies(tmp_path):
    with Project.create(tmp_path / "bare.hypertag") as project:
        bare = dict.fromkeys(UD_COLUMNS)
        sentences = [
            replace(s, annotation=replace(s.annotation, **bare)) for s in read_sentences(TREES)
        ]
        finish(project.sentences.add(sentences))
        finish(Import(project, find_inputs([TREES])).run())
        assert len(project.sentences) == len(GOLD)
        assert_has_the_files_columns(project)


def test_a_spelling_that_is_split_in_two_ways_keeps_both():
    tokens = [Token("du", ("de", "le")), Token("pain", ("pain",)), Token("du", ("du",))]
    old = from_tokens(tokens, "du pain du")
    [revised] = editing.rewrite(old, Sentence(("du", "pains", "du"), text="du pains du"))
    assert revised.sentence.words == ("de", "le", "pains", "du")


def test_splitting_and_merging_make_no_suggestion_checked(trees):
    store, tags = trees.sentences, ("NOUN", "VERB", "STOP")
    set_aside = Annotation(Kind.OUT_OF_SCOPE, tags, (0, 1), origin=Origin.ACCEPTED)
    first, second = finish(store.add([Sentence(("Oil", "drips", "."), set_aside)] * 2))
    assert words(rows(trees, 4), "upos") == ["_"] * 3
    revise(trees, [second], editing.split_sentence(store[second], 1), "Split")
    assert [any(each.annotation.tags) for each in list(store)[-2:]] == [False, False]
    revise(trees, [4, first], editing.merge_sentences(store[4], store[first]), "Merge")
    assert store[4].annotation.tags == (*tags, None, None, None)
    assert store[4].annotation.main_subject_checked


def test_a_tag_given_after_clearing_replaces_a_upos_that_it_cannot_have(trees):
    trees.sentences.annotate(4, None)
    trees.sentences.annotate(4, Annotation(Kind.NO_SUBJECT, ("NOUN", "NOUN", "STOP")))
    given = trees.sentences[4].annotation
    assert (given.upos, given.feats[:2]) == (("NOUN", "NOUN", "PUNCT"), ("Number=Plur", None))
