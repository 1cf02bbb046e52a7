"""The steps of docs/tutorial-study.md, and what it says that the reader will see."""

import numpy as np
import pytest

from tests.hands import Hands
from workbench.features.sample import create_sample

OBLIGATION = 'V -[aux]-> M; M [lemma="must"|"should"]'


def test_the_tutorial_goes_from_a_question_to_a_regression(
    open_window, pick_files, press, qtbot, screenshot, settle, tmp_path
):
    window = open_window(create_sample(tmp_path / "Sample.hypertag"))
    window.resize(1280, 720)
    hands = Hands(window, qtbot, press, settle)
    assert len(window.session.project.sentences) == 679

    # 1. Search
    hands.keys("Ctrl+5")
    study = window.workspaces.current
    hands.button("Constructions")
    hands.button("Active or passive?")
    lines, found = study.lines.list, len(study.hits)
    assert found == pytest.approx(500, abs=25) and list(study.hits.parts) == ["V", "P"]
    assert list(study.lines.columns.values) == ["passive"]

    # 2. Read the lines
    hands.keys("Ctrl+F", "Down")
    for _ in range(15):
        if lines.current_line.place != "to try:11":
            press("Down")
    assert lines.current_line.parts()[1] == "saw tilts"
    hands.keys("Del")
    assert len(study.hits) == found - 1 and "1 discarded" in study.summary.text()

    # 3. Add a variable
    hands.pick(study.variables, "New variable…")
    hands.type("Whether")
    hands.keys("Tab")
    hands.type(OBLIGATION)
    hands.keys("Tab")
    hands.type("obligation")
    hands.keys("Return")
    assert list(study.lines.columns.values) == ["passive", "obligation"]
    hands.keys("Ctrl+F", "Down", "Up", "Up")
    screenshot(window, "study")

    # 4. Compare
    hands.tab(study.tabs, "Compare")
    compare = study.compare
    shares = {row[0]: row[3] for row in compare.view.table.rows}
    genres = [shares[genre] for genre in ("manual", "news", "story")]
    assert genres == pytest.approx([40, 25, 5], abs=4)
    qtbot.waitUntil(lambda: compare.plot.canvas.figure is compare.plot.figure)
    screenshot(window, "tutorial-study-compare")
    hands.click(compare.plot.canvas.viewport(), pos=compare.plot.position_of(shares["story"], 2))
    assert lines.isVisible() and study.lines.narrowed.text().startswith("genre: story")
    assert study.lines.columns.values["passive"].texts().count("yes") in (2, 3)

    # 5. Fit a regression
    hands.tab(study.tabs, "Regression")
    model = study.regression
    assert len(model.settings.predictors) == 2 and model.settings.groups == ("verb",)
    hands.pick(model.form.add_predictor, "obligation")
    hands.pick(model.form.add_predictor, "Fields", "genre")
    names = [each.title for each in model.fit.design.coefficients]
    odds = dict(zip(names, np.exp(model.fit.estimates), strict=True))
    intervals = dict(zip(names, np.exp(model.fit.intervals), strict=True))
    assert odds["obligation: yes"] == pytest.approx(9, abs=1) and not model.caution.text()
    assert intervals["genre: story"][1] < 0.5
    assert intervals["genre: news"][0] < 1 < intervals["genre: news"][1]
    qtbot.waitUntil(lambda: model.plot.canvas.figure is model.plot.figure)
    screenshot(window, "tutorial-study-regression")

    # 6. Keep the study
    hands.keys("Ctrl+S")
    hands.type("Passives")
    hands.keys("Return")
    pick_files(report := tmp_path / "report")
    hands.pick(study.studies, "Write report…")
    page = (report / "report.html").read_text(encoding="utf-8")
    assert all(heading in page for heading in ("Passives", "Method", "Forest plot"))
    assert "obligation" in (report / "model.R").read_text() and (report / "hits.csv").exists()
