"""Trees that a model suggests: corrected in Annotate, and explained in Parse.

The model is learned here from a toy treebank, and no test states which parse it gives.
"""

import math
import random

import pytest
from PySide6.QtCore import Qt

from tests.toy_english import toy_rows, toy_sentences
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT
from workbench.corpus.labels import TreeWork
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import default_tagset
from workbench.features.annotate.queues import Queue
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.formats import read_sentences
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Level
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.services.suggester import Suggester
from workbench.store import model_file
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose

LEFT = Qt.MouseButton.LeftButton
TEXT = "the old pump feeds a tank in the pipe on a motor ."
WORDS = tuple(TEXT.split())


@pytest.fixture(scope="module", autouse=True)
def model(tmp_path_factory):
    lexicon, settings = (
        Lexicon.from_word_list(default_tagset()),
        Settings(Net.STRUCTURED, trees=True),
    )
    model = finish(train(toy_sentences(toy_rows(80)), settings, lexicon, default_rules()))
    model_file.save_model(model, path := tmp_path_factory.mktemp("trees") / "trees.npz")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_file, "SHIPPED_MODEL", path)
        model_file.shipped_model.cache_clear()
        yield model
    model_file.shipped_model.cache_clear()


@pytest.fixture
def window(make_window, settle):
    window = make_window(
        [Sentence(WORDS), Sentence(WORDS[:6]), Sentence(WORDS[:9] * 4 + WORDS[9:])]
    )
    window.session.project.labels.show_trees()
    settle()
    return window


@pytest.fixture
def annotator(window, settle):
    annotator = window.workspace("Annotate").annotator
    annotator.open(1)
    settle()
    return annotator


@pytest.fixture
def marking(annotator):
    return annotator.marking


@pytest.fixture
def parse(window, settle):
    window.workspace("Parse").text.editor.setPlainText(TEXT)
    settle()
    text = window.workspaces.current.text
    text.explainer.setFocus()
    return text


def stored(window, number=1):
    return window.session.project.sentences[number].annotation


def is_tree(governors):
    def reaches_root(word, steps):
        return word == ROOT or (steps > 0 and reaches_root(governors[word], steps - 1))

    count = len(governors)
    return governors.count(ROOT) == 1 and all(reaches_root(n, count) for n in range(count))


def test_tab_goes_through_the_arcs_from_the_least_sure_and_shift_tab_back(marking, press):
    view, confidences, visited = marking.view.sentence, marking.draft.confidences, []
    for _ in WORDS:
        visited.append(view.cursor_word)
        press("Tab")
    assert visited == sorted(range(len(WORDS)), key=confidences.get)
    press("Tab", "Shift+Tab")
    assert view.cursor_word == visited[0] and marking.draft.untouched


def test_a_digit_takes_the_rival_that_is_listed_with_its_probability(
    window, marking, press, settle
):
    view, rivals = marking.view, marking.draft.rivals
    word, second = view.sentence.cursor_word, rivals.ranked[1]
    assert view.candidates.row(1).trail.endswith("%") and view.why.isVisible()
    assert second.arc.relation in view.candidates.row(1).sentences[0].words
    press("2")
    assert marking.draft.shown.arcs[word] == second.arc and view.candidates.current == 1
    assert marking.draft.rivals.ranked == rivals.ranked
    settle()
    assert rivals.name(1) in view.why.verdict.text()
    press("Return")
    assert stored(window).arcs[word] == second.arc and is_tree(stored(window).governors)


def test_whatever_is_dragged_the_latest_mark_holds_and_the_rest_is_a_tree(qtbot, marking, press):
    rng, view = random.Random(0), marking.view.sentence
    for _ in range(25):
        word, governor = rng.sample(range(len(WORDS)), 2)
        qtbot.mousePress(view.canvas, LEFT, pos=view.word_centre(word))
        qtbot.mouseMove(view.canvas, view.word_centre(governor))
        qtbot.mouseRelease(view.canvas, LEFT, pos=view.word_centre(governor))
        governors = view.shown.tree.governors
        assert governors[word] == governor and is_tree(governors)
        assert all(governors[n] == marked for n, marked in marking.draft.marks.governors.items())
        assert len(marking.draft.shown.arcs) == len(WORDS)
    press("Esc")
    assert not view.shown.tree.marked


def test_a_relation_that_the_model_lacks_is_typed_and_kept(qtbot, window, marking, press, settle):
    press("Home", "Space")
    qtbot.keyClicks(marking.trees.editor, "4 k7t")
    press("Return")
    settle()
    assert "not learned k7t" in marking.view.why.verdict.text()
    press("Return")
    assert stored(window).arcs[0] == (0, 3, "k7t")


@pytest.mark.parametrize(
    ("labels", "trees", "columns"),
    [
        ((), TreeWork.NONE, set()),
        (CLAUSE_LABELS, TreeWork.NONE, set()),
        ((), TreeWork.ARCS, {"governors", "relations", "upos"}),
        ((), TreeWork.MORPHOLOGY, {"governors", "relations", "upos", "lemmas", "feats"}),
    ],
)
def test_accepting_and_sending_store_only_what_is_on_screen(
    window, marking, press, settle, labels, trees, columns
):
    chooser = window.session.project.labels
    chooser.show_trees(trees) if trees else chooser.show(labels)
    settle()
    drawn = marking.view.sentence.shown.tree
    press("Return")
    assert set(stored(window).ud_columns) == columns
    assert columns == ({"governors", "relations", *drawn.columns} & columns if drawn else set())
    window.workspace("Parse").text.editor.setPlainText("a fan cools the motor .")
    settle()
    window.workspaces.current.text.explainer.setFocus()
    press("C")
    assert set(stored(window, 4).ud_columns) == columns


def test_a_partial_tree_keeps_only_the_marks_and_is_still_to_do(window, annotator, marking, press):
    arc = marking.draft.choices[0].arc
    press("1", "Ctrl+Return")
    assert stored(window).arcs == [arc] and set(stored(window).ud_columns) == {
        "governors",
        "relations",
    }
    assert not any(stored(window).tags) and not stored(window).main_subject_checked
    assert annotator.worklist.progress.text() == "0 of 3 annotated"
    annotator.open(1)
    assert arc.word not in marking.view.sentence.shown.tree.guessed
    assert marking.view.verdict.text().startswith("1 of 13 arcs")


def test_a_treebanks_trees_are_shown_as_they_are_stored(model, treebank):
    suggester = Suggester(model, model.lexicon)
    for sentence in treebank("ewt-ud-dev")[:30]:
        draft = TreeDraft(sentence, labels=CLAUSE_LABELS, tagset=model.tagset).advised(suggester)
        assert draft.answer() is sentence.annotation and not draft.unsure


def test_a_subject_that_is_marked_binds_the_suggested_tree(window, marking, press):
    press("Home", "Right", "Shift+Right", "Shift+S", "Return")
    assert stored(window).subject == (1, 3) and stored(window).governors[0] not in (1, 2)


def test_the_queue_ranks_sentences_by_their_least_sure_arc(window, annotator, model, settle):
    choose(annotator.worklist.queue, Queue.LEAST_CONFIDENT)
    settle()
    sentences = [window.session.project.sentences[n] for n in annotator.worklist.ids]
    parses = model.parse([each.words for each in sentences], until=Level.TREES)
    least = [min(each.arc_confidences) for each in parses]
    assert least == sorted(least)
    assert annotator.worklist.list.row(0).trail == f"{least[0]:.0%}"


def test_the_cursors_word_stays_in_sight_in_a_long_tree(window, annotator, press, screenshot):
    annotator.open(3)
    view = annotator.marking.view.sentence
    for name, key in ("light", "End"), ("dark", "Home"):
        theme().apply(name)
        press(key)
        screenshot(window, f"annotate-long-tree-{name}")
        cell = view.drawing.cells[view.cursor_word].toRect()
        assert view.viewport().rect().contains(cell.translated(view.canvas.pos()))
        assert annotator.marking.view.candidates.viewport().height() >= 75


def test_parse_explains_an_arc_by_weights_that_add_up_to_its_odds(
    window, parse, press, settle, screenshot
):
    explainer = parse.explainer
    least_sure = explainer.sentence.cursor_word
    assert explainer.tree.parse.arc_confidences[least_sure] == min(
        explainer.tree.parse.arc_confidences
    )
    press(*"NNNN2")  # The least sure arcs are so near a tie that they have no reason to tell.
    settle()
    first, second, *_ = explainer.tree.rivals.ranked
    assert explainer.sentence.cursor_word == second.arc.word != least_sure
    assert explainer.sentence.shown.tree.governors[second.arc.word] == second.arc.governor
    margin = sum(row[1] for row in explainer.why.weights.table.rows)
    assert margin == pytest.approx(math.log(first.probability / second.probability), abs=0.05)
    assert explainer.why.reasons.count() and explainer.make_rule.isEnabled()
    screenshot(window, "parse-tree")
    press("1")
    assert not explainer.make_rule.isEnabled()


def test_parse_replaces_a_checked_tree_only_when_asked(window, marking, press, settle):
    press("2", "Return")
    checked = stored(window)
    window.workspace("Parse").text.editor.setPlainText(TEXT)
    settle()
    explainer = window.workspaces.current.text.explainer
    explainer.setFocus()
    press("C")
    assert stored(window) == checked
    explainer.notice.remedy.click()
    assert stored(window).arcs == explainer.tree.parse.arcs


def test_parse_exports_its_trees(parse, press, pick_files, tmp_path, settle):
    pick_files(path := tmp_path / "parses.conllu")
    press("Ctrl+S")
    settle()
    assert read_sentences(path)[0].annotation.arcs == parse.explainer.tree.parse.arcs
