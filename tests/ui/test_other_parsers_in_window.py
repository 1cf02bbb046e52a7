import re
from dataclasses import replace

from PySide6.QtCore import Qt

from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT
from workbench.corpus.labels import TreeWork
from workbench.formats import read_text
from workbench.formats.inputs import Choices, find_inputs
from workbench.formats.writing import write_sentences
from workbench.services.importing import Import
from workbench.store.project import Project
from workbench.ui.importing.dialog import ImportDialog

ODD = """\
1\tThe\tthe\tDET\t_\t_\t3\tadvmod\t_\t_
2\tpump\tpump\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tleaks\tleak\tVERB\t_\t_\t0\troot\t_\t_
4\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_
"""


def pick(qtbot, box, text):
    box.setFocus()
    qtbot.keyClicks(box, text)
    assert box.currentText().startswith(text)


def test_parses_are_imported_chosen_queued_and_suggested(
    make_window, tmp_path, qtbot, press, settle, pick_files, screenshot
):
    window = make_window(read_text("It hums. The pump leaks."))
    project = window.session.project
    (file := tmp_path / "odd.conllu").write_text(ODD)
    pick_files(file)
    press("Ctrl+I")
    settle()
    dialog = window.findChild(ImportDialog)
    assert dialog.main_button.text() == "Import 1 sentence"
    qtbot.keyClick(dialog.maker.is_parsed, Qt.Key.Key_Down)
    settle()
    dialog.maker.name.selectAll()
    qtbot.keyClicks(dialog.maker.name, "Odd")
    assert dialog.main_button.text() == "Import parses for 1 sentence"
    screenshot(dialog, "import-parsed")
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    settle()
    assert [s.annotation for s in project.sentences] == [None, None]

    parse = window.workspace("Parse")
    parse.corpus.reveal()
    settle()
    assert project.parses.chosen().model == "Odd"
    qtbot.keyClick(parse.corpus.parser, Qt.Key.Key_Up)
    settle()
    assert project.parses.chosen() is None
    qtbot.keyClick(parse.corpus.parser, Qt.Key.Key_Down)
    settle()
    screenshot(window, "corpus-other-parser")
    assert project.parses.chosen().model == "Odd"

    window.activateWindow()
    annotator = window.workspace("Annotate").annotator
    settle()
    pick(qtbot, annotator.worklist.queue, "Parsers")
    settle()
    assert annotator.worklist.ids.tolist() == [2]
    theirs, ours, *_ = annotator.marking.draft.choices
    assert (theirs.parser, theirs.annotation.subject) == ("Odd", (1, 2))
    assert (ours.parser, ours.annotation.subject) == ("", (0, 2))
    screenshot(window, "annotate-other-parser")

    project.labels.show_trees(TreeWork.ARCS)
    settle()
    draft = annotator.marking.draft
    assert draft.shown.governors == (2, 2, ROOT, 2) and 0 in draft.unsure
    annotator.marking.setFocus()
    assert draft.word == 0 and draft.choices[0].arc == (0, 1, "det")
    press("1")
    press("Return")
    settle()
    assert project.sentences[2].annotation.relations == ("det", "nsubj", "root", "punct")


def test_the_preview_warns_of_parses_that_fit_no_sentence(
    make_window, tmp_path, press, settle, pick_files
):
    window = make_window(read_text("It hums; the pump leaks. The pump leaks."))
    hums = "1\tIt\tit\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\thums\thum\tVERB\t_\t_\t0\troot\t_\t_\n"
    (file := tmp_path / "odd.conllu").write_text(f"# generator = Odd\n{hums}\n{ODD}")
    pick_files(file)
    press("Ctrl+I")
    settle()
    dialog = window.findChild(ImportDialog)
    assert dialog.notice.text.startswith("1 parse will be left out")
    assert dialog.main_button.text() == "Import parses for 1 sentence"


def import_parses(project, path, parser, text):
    path.write_text(text, "utf-8")
    finish(Import(project, find_inputs([path], choices=Choices(made_by=parser))).run())


def test_the_queue_shows_what_a_parser_says_though_it_is_not_the_one_in_use(
    make_window, tmp_path, qtbot, press, settle
):
    window = make_window(read_text("The pump leaks."))
    project, annotator = window.session.project, window.workspace("Annotate").annotator
    import_parses(project, tmp_path / "odd.conllu", "Odd", ODD)
    project.parses.use(None)
    pick(qtbot, annotator.worklist.queue, "Parsers")
    settle()
    view = annotator.marking.view
    assert view.dispute.text() == "Odd: subject “pump” (2)\nOwn parser: subject “The pump” (1)"
    assert view.sentence.shown.doubted == {0}

    project.labels.show(["subject"])
    settle()
    digit = re.match(r"Odd: subject “pump” \((\d)\)", view.dispute.text())[1]
    annotator.marking.setFocus()
    press(digit)
    assert annotator.marking.draft.shown.subject == (1, 2)

    press("Esc")
    project.labels.show_trees(TreeWork.ARCS)
    settle()
    press(re.match(r"Odd: advmod of “leaks” \((\d)\)", view.dispute.text())[1])
    assert annotator.marking.draft.arc == (0, 2, "advmod")
    pick(qtbot, annotator.worklist.queue, "Corpus")
    settle()
    assert not view.dispute.isVisible() and not view.sentence.shown.doubted


def test_two_parsers_are_compared_without_a_model_and_again_when_the_work_changes(
    open_window, tmp_path, qtbot, press, settle
):
    project = Project.create(tmp_path / "p.hypertag", language="qaa")
    rings = ODD.replace("leaks", "rings")
    import_parses(project, tmp_path / "one.conllu", "One", f"{rings}\n{ODD}")
    other = (f"{rings}\n" + ODD.replace("3\tpunct", "2\tpunct")).replace("root", "ROOT")
    import_parses(project, tmp_path / "two.conllu", "Two", other)
    annotator = open_window(project).workspace("Annotate").annotator
    pick(qtbot, annotator.worklist.queue, "Parsers")
    settle()
    assert annotator.worklist.ids.tolist() == []
    project.labels.show_trees(TreeWork.ARCS)
    settle()
    assert annotator.worklist.ids.tolist() == [2]  # The root's name is no disagreement.
    annotator.open(2)
    view = annotator.marking.view
    assert view.verdict.text().strip() == "Suggested by One"
    assert view.dispute.text() == "Two: punct of “pump” (1)   ·   One: punct of “leaks” (2)"
    press("1", "Return")
    settle()
    assert project.sentences[2].annotation.governors == (2, 2, ROOT, 1)


def test_which_is_better_sets_another_parser_beside_the_nets(
    window, tmp_path, press, settle, screenshot
):
    project = window.session.project
    right = [replace(each, document="") for each in project.sentences.annotated()]
    (file := tmp_path / "right.jsonl").write_text("".join(write_sentences("jsonl", right)))
    finish(Import(project, find_inputs([file], choices=Choices(made_by="Oracle"))).run())
    train = window.workspace("Train")
    press("F5")
    settle()
    train.comparison.reveal()
    settle()
    screenshot(window, "which-is-better-other-parser")
    table = train.comparison.table.table
    assert train.comparison.baseline.currentText() == "Oracle" and len(table.rows) == 3
