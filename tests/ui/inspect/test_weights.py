import math

from PySide6.QtCore import Qt

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.candidates import recommended
from workbench.features.inspect.weights.table import NO_LINK, ArcsOf, Links, SpansOf, WordsOf
from workbench.features.sample import create_sample
from workbench.models.model import Level
from workbench.models.settings import Stage
from workbench.services.in_use import project_model
from workbench.store.project import Project
from workbench.ui.widgets.controls import choose

LEFT = Qt.MouseButton.LeftButton


def test_a_searched_tuple_shows_its_strings_and_their_links(
    inspect, qtbot, press, settle, screenshot
):
    panel = inspect.weights
    panel.occurrences.reveal()
    qtbot.keyClicks(panel.search, "det noun ]")
    settle()
    assert panel.table.selected_keys == ["DET NOUN ]"]
    for view in (panel.occurrences.correct, panel.occurrences.wrong):
        shown = view.list.row(0).sentences[0]
        assert shown.lit == {shown.subject[1] - 2, shown.subject[1] - 1, "]"}
    screenshot(inspect.window(), "inspect-weights")

    qtbot.mouseClick(panel.occurrences.wrong.list.viewport(), LEFT)
    press("L")
    settle()
    assert panel.diagram.isVisible()
    assert "DET NOUN ]" in [note.text for note in panel.diagram.plot.figure.notes]


def test_filters_and_the_head_stage(inspect, settle):
    panel = inspect.weights
    choose(panel.links, Links.NO_ONLY)
    choose(panel.size_of, 2)
    panel.search.setText("[")
    settle()
    rows = panel.table.table.rows
    assert rows
    assert all(len(r[0].split()) == 2 and "[" in r[0] and r[2] == NO_LINK for r in rows)
    choose(panel.stage, Stage.HEAD)
    settle()
    panel.search.setText("{")
    panel.occurrences.reveal()
    settle()
    assert all("{" in name for name in panel.table.table.keys)
    assert panel.occurrences.wrong.list.count
    assert not panel.prohibit.isEnabled()


def test_a_cell_of_the_heat_map_opens_its_sentences(inspect, qtbot, settle, screenshot):
    pane, drawer = inspect.weights.heat_map, inspect.window().workspaces.drawer
    pane.reveal()
    settle()
    screenshot(inspect.window(), "inspect-heat-map")
    figure = pane.plot.figure
    weights = inspect.weights.reading.weights
    pairs = {n for n, t in zip(weights.names, weights.tuples, strict=True) if len(t) == 2}
    no_only = {n for n, yes in zip(weights.names, weights.yes, strict=True) if math.isnan(yes)}
    assert {figure.grid.keys[note.y, note.x] for note in figure.notes} == pairs & no_only
    cell = pane.plot.position_of(figure.x.names.index("NOUN"), figure.y.names.index("DET"))
    qtbot.mouseClick(pane.plot.canvas.viewport(), LEFT, pos=cell)
    settle()
    assert drawer.title.text().startswith("DET NOUN: ")
    rows = drawer.sentences
    assert (rows.row(0).tone, rows.row(rows.count - 1).tone) == ("good", "bad")


def test_a_tuple_goes_to_the_table_of_rules_by_keyboard(inspect, qtbot, press, settle):
    inspect.weights.search.setFocus()
    qtbot.keyClicks(inspect.weights.search, "DET NOUN")
    settle()
    press("Return", "P")
    settle()
    assert inspect.rules.preview.title.text() == "DET NOUN"
    assert "DET NOUN" not in map(str, inspect.project.rules.listed)


def test_one_key_prohibits_a_link_to_no_alone(inspect, press, settle):
    panel = inspect.weights
    panel.links.setCurrentText("Linked to “no” alone")
    panel.search.setText("AUX ]")
    settle()
    panel.table.setFocus()
    press("P")
    settle()
    assert str(inspect.project.rules.listed[-1]) == "AUX ] except questions"
    assert panel.isVisible()
    assert panel.table.grid.model().index(0, 0).data(Qt.ItemDataRole.DecorationRole)


def test_the_sample_opens_on_hodynes_links(open_window, tmp_path, settle, screenshot):
    workspace = open_window(create_sample(tmp_path / "sample.hypertag")).workspace("Inspect")
    settle()
    panel = workspace.weights
    assert workspace.context.choice.currentText() == "Hodyne" and panel.diagram.isVisible()
    headings = [note.text.partition(":")[0] for note in panel.diagram.plot.figure.notes[-3:]]
    assert headings == list(Links)
    screenshot(workspace.window(), "inspect-opening")
    panel.comparison.reveal()
    settle()
    assert panel.comparison.plot.figure.y.label == "LMS"


def test_the_samples_candidates_need_no_lattice(tmp_path, monkeypatch):
    monkeypatch.delattr(Inspection, "corpus_strings")
    with create_sample(tmp_path / "sample.hypertag") as project:
        inspection = Inspection(project)
        assert recommended(inspection.ranking(inspection.hodyne(None)).candidates)


def test_a_project_without_a_model_lists_no_weights(open_window, tmp_path, settle):
    project = Project.create(tmp_path / "german.hypertag", language="de")
    panel = open_window(project).workspace("Inspect").weights
    settle()
    assert panel.body.empty and not panel.table.table.rows
    assert panel.links.currentText() == "Any links"


def test_a_model_file_is_inspected_and_compared_with_a_run(
    inspect, hodyne_file, pick_files, tmp_path, settle
):
    box, panel, path = inspect.context.choice, inspect.weights, tmp_path / "mine.npz"

    def open_file(content):
        path.write_bytes(content)
        pick_files(path)
        box.setCurrentIndex(box.count() - 1)
        box.activated.emit(box.currentIndex())
        settle()

    open_file(hodyne_file)
    panel.comparison.reveal()
    settle()
    assert "Correlation 1.00" in panel.comparison.plot.figure.caption
    open_file(b"damaged")
    assert panel.body.empty
    inspect.session.inspect_run(inspect.project.runs.all("parser")[0].id)
    settle()
    assert (box.currentText(), panel.body.empty) == ("Starter", False)


def test_without_a_run_the_shipped_models_word_inputs_are_there(untrained, qtbot, settle):
    panel = untrained.workspace("Inspect").weights
    qtbot.keyClicks(panel.search, "because")
    settle()
    assert any("“because”" in name for name in panel.table.table.keys)


def test_the_weights_of_any_label_are_listed_with_their_sentences(
    inspect, qtbot, settle, screenshot
):
    panel, project = inspect.weights, inspect.project
    (parse,) = project_model(project, None).parse(
        [words := ("She", "opened", "the", "valve", ".")], until=Level.LABELS
    )
    finish(project.sentences.add([Sentence(words, parse.accepted())]))
    inspect.context.inspect(None)
    settle()
    choose(panel.stage, SpansOf("object"))
    span = next(span for span in parse.spans if span.label == "object")
    name = max(project_model(project, None).parts(parse, span), key=lambda part: part.value).name
    panel.search.setText(name)
    settle()
    assert panel.table.table.keys[0] == name
    assert panel.occurrences.correct.list.row(0).sentences[0].spans == (span,)
    screenshot(inspect.window(), "inspect-label-weights")


def test_the_weights_of_a_relation_are_listed_with_their_arcs(inspect, settle, screenshot):
    panel, model = inspect.weights, project_model(inspect.project, None)
    inspect.context.inspect(None)
    settle()
    choose(panel.stage, ArcsOf("det"))
    settle()
    assert all(name.startswith("relation det") for name in panel.table.table.keys)
    panel.search.setText("det: word “the”, word’s tag DET")
    settle()
    listed = panel.occurrences.correct.list
    assert listed.count > 10
    for place in range(10):
        (shown,) = listed.row(place).sentences
        (word,) = [word for word, relation in enumerate(shown.tree.relations) if relation]
        (parse,) = model.parse([shown.words], until=Level.ARCS)
        assert (shown.words[word].lower(), parse.relations[word]) == ("the", "det")
        assert shown.tree.governors[word] == parse.governors[word]
    screenshot(inspect.window(), "inspect-arc-weights")


def test_the_weights_of_features_and_lemmas_are_listed_with_their_words(
    inspect, settle, screenshot
):
    panel = inspect.weights
    inspect.context.inspect(None)
    settle()
    for column, title in ("feats", "Number=Plur: "), ("lemmas", "lemma: "):
        choose(panel.stage, WordsOf(column))
        settle()
        panel.search.setText(title + "token’s last letter “s”" * (column == "feats"))
        settle()
        assert panel.table.table.keys
        assert all(name.startswith(title) for name in panel.table.table.keys)
        screenshot(inspect.window(), f"inspect-{column}-weights")
