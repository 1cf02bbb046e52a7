"""Arcs above the words: where they run, how they are dragged, and the files that they make."""

import itertools
import random
import shutil
import subprocess
from dataclasses import replace

import pypdfium2
import pytest
from lxml import etree
from PySide6.QtCore import QPointF, Qt

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Arc
from workbench.ui.theme import theme
from workbench.ui.widgets.arc_rows import arc_row
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.sentence_drawing import SentenceDrawing
from workbench.ui.widgets.sentence_view import SentenceView
from workbench.ui.widgets.tree_files import save_tree

LEFT = Qt.MouseButton.LeftButton
AWKWARD = ("R&D", "\\input{x}", "50%", "[a]", "$_#^~", "<b>", "--", '"')


def drawn(words, seed=0):
    """With a random tree, whose arcs cross, and of which one arc is not known."""
    rng, order = random.Random(seed), list(range(len(words)))
    rng.shuffle(order)
    governors = {word: rng.choice(order[:place] or [ROOT]) for place, word in enumerate(order)}
    del governors[order[-1]]
    relations = [rng.choice(["det", "nmod:poss", "a&b_c"]) for _ in words]
    tree = MarkedTree(tuple(map(governors.get, range(len(words)))), tuple(relations))
    return MarkedSentence(words, ["NOUN"] * len(words), tree=tree)


@pytest.mark.parametrize("word", ["pump", "משאבה"])
@pytest.mark.parametrize("seed", range(4))
def test_every_arc_joins_its_two_words_and_nothing_overlaps(qapp, word, seed):
    shown = drawn([word[: 1 + n % 5] for n in range(40)], seed)
    drawing = SentenceDrawing(shown, 700)
    boxes = [*drawing.cells, *map(drawing.relation_box, range(40))]
    inner = [box.adjusted(0.1, 0.1, -0.1, -0.1) for box in boxes]
    assert not any(a.intersects(b) for a, b in itertools.combinations(inner, 2))
    assert drawing.cells[0].top() < drawing.cells[-1].top()
    for dependant, governor in enumerate(shown.tree.governors):
        routes = drawing.arcs.routes(dependant)
        assert bool(routes) == (governor is not None)
        for end, point in [(dependant, routes[-1][-1]), (governor, routes[0][0])] if routes else ():
            assert end == ROOT or drawing.relation_box(end).contains(point + QPointF(0, 1))
        for start, end in (pair for route in routes for pair in itertools.pairwise(route)):
            assert 0 <= start.x() <= 700 and 0 <= start.y() <= drawing.height
            assert not any(box.contains((start + end) / 2) for box in inner)


@pytest.fixture
def view(qtbot, deliver_events):
    qtbot.addWidget(view := SentenceView(interactive=True))
    tree = MarkedTree((2, 2, 3, ROOT), ("det", "amod", "nsubj", "root"))
    view.show_sentence(MarkedSentence(("The", "old", "pump", "leaks"), tree=tree))
    view.resize(500, 200)
    view.show()
    deliver_events()
    return view


def test_a_word_is_dragged_onto_its_governor_or_up_to_the_root(qtbot, view):
    dropped = []
    view.arc_dragged.connect(lambda *arc: dropped.append(arc))
    start = view.word_centre(1)
    above = view.drawing.with_arcs(1).topLeft().toPoint() + QPointF(9, 1).toPoint()
    for end in view.word_centre(3), above, start + QPointF(7, 0).toPoint():
        qtbot.mousePress(view.canvas, LEFT, pos=start)
        qtbot.mouseMove(view.canvas, end)
        view.grab()
        qtbot.mouseRelease(view.canvas, LEFT, pos=end)
    assert dropped == [(1, 3), (1, ROOT)]


def test_a_click_on_an_arc_selects_its_dependant(qtbot, view):
    view.move_cursor(3)
    [[_, corner, other_corner, _]] = view.drawing.arcs.routes(0)
    qtbot.mouseClick(view.canvas, LEFT, pos=((corner + other_corner) / 2).toPoint())
    assert view.cursor_word == 0
    assert "old: amod of pump" in view.accessibleDescription()


def test_unsure_and_marked_arcs_look_different_from_others(view):
    pictures = []
    for state in {}, {"unsure": {1}}, {"marked": {1}}, {"guessed": {1}}:
        view.show_sentence(replace(view.shown, tree=MarkedTree(*_columns(view), **state)))
        pictures.append(view.grab().toImage())
    assert all(a != b for a, b in itertools.combinations(pictures, 2))


def _columns(view):
    return view.shown.tree.governors, view.shown.tree.relations


def text_of(path):
    with pypdfium2.PdfDocument(path) as document:
        [page] = document
        return page.get_textpage().get_text_range()


def test_drawings_keep_the_words_as_text_in_dark_ink_whatever_the_theme(qapp, tmp_path):
    theme().apply("dark", 1.5)
    for name in "tree.pdf", "tree.svg":
        save_tree(drawn(AWKWARD), tmp_path / name)
    assert all(word in text_of(tmp_path / "tree.pdf") for word in AWKWARD)
    texts = etree.parse(tmp_path / "tree.svg").findall(".//{*}text")
    assert {text.text for text in texts} >= set(AWKWARD)
    assert {text.get("fill") for text in texts if text.text in AWKWARD} == {"#1b2330"}


def test_latex_counts_words_from_the_left_in_either_direction(qapp, tmp_path):
    tree = MarkedTree((1, ROOT, None), ("nsubj", "root", None))
    for words, edge in (("a", "b", "c"), "{2}{1}{nsubj}"), (("א", "ב", "ג"), "{2}{3}{nsubj}"):
        save_tree(MarkedSentence(words, tree=tree), path := tmp_path / "tree.tex")
        latex = path.read_text(encoding="utf-8")
        assert edge in latex and latex.count(r"\depedge") == latex.count(r"\deproot") == 1


def test_latex_compiles_and_prints_awkward_words_as_they_are(qapp, tmp_path):
    needed = ["kpsewhich", "tikz-dependency.sty", "standalone.cls"]
    if not shutil.which("pdflatex") or subprocess.run(needed, capture_output=True).returncode:
        pytest.skip("there is no pdflatex with tikz-dependency")
    save_tree(drawn(AWKWARD), tmp_path / "tree.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tree.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    printed = text_of(tmp_path / "tree.pdf").replace(" ", "")
    assert [word for word in AWKWARD if word not in printed] == []


def test_a_sentence_without_a_tree_and_an_unknown_suffix_are_refused(qapp, tmp_path):
    with pytest.raises(WorkbenchError, match="no tree"):
        save_tree(MarkedSentence(AWKWARD), tmp_path / "tree.pdf")
    with pytest.raises(WorkbenchError, match="saved as"):
        save_tree(drawn(AWKWARD), tmp_path / "tree.doc")


def test_a_rival_governor_has_its_neighbours_only_if_another_word_is_spelled_alike():
    words = ("a", "pump", "feeds", "a", "pump", ".")
    rows = [arc_row(words, Arc(5, governor, "punct"), 0, 0.5, "") for governor in (2, 4)]
    assert [row.sentences[1].words for row in rows] == [("feeds",), ("a", "pump", ".")]
