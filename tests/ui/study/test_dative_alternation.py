"""A whole study, from raw text to the forest plot and the report, by keys and clicks alone."""

import math
import random

import pytest
from PySide6.QtWidgets import QApplication

from tests.hands import Hands
from workbench.features.study.studies import studies

LIKING_FOR_TO = {"gave": -1.8, "sent": 1.2, "showed": -0.8, "sold": 1.8, "offered": 0}
RECIPIENTS = ("the teacher", "the doctor", "the young teacher", "the very old farmer")
THEMES = ("a book", "a letter", "a small picture", "a very long story")


def raw_text(count=150):
    """A longer recipient takes “to” more often, and each verb has its own liking for it."""
    chance, sentences = random.Random(3), ["She sent a letter to Rome."]
    for _ in range(count):
        verb = chance.choice(list(LIKING_FOR_TO))
        recipient, theme = chance.choice(RECIPIENTS), chance.choice(THEMES)
        odds = math.exp(LIKING_FOR_TO[verb] + len(recipient.split()) - len(theme.split()))
        has_to = chance.random() < odds / (1 + odds)
        objects = f"{theme} to {recipient}" if has_to else f"{recipient} {theme}"
        sentences.append(f"{chance.choice(['She', 'He', 'They'])} {verb} {objects}.")
    return " ".join(sentences)


def test_the_dative_alternation_from_raw_text_to_the_forest_plot(
    make_window, pick_files, press, qtbot, screenshot, settle, tmp_path
):
    hands = Hands(window := make_window(), qtbot, press, settle)
    window.resize(1280, 720)
    (tmp_path / "datives.txt").write_text(raw_text())
    pick_files(tmp_path / "datives.txt")
    hands.keys("Ctrl+I")
    hands.click(QApplication.activeWindow().main_button)
    hands.keys("Ctrl+5")
    study = window.workspaces.current
    hands.button("Analyse the corpus")
    hands.button("Double object or “to”?")
    found = len(study.hits)
    assert found > 100 and "Rome" in study.lines.list.current_line.text
    hands.keys("Ctrl+F", "Down", "Del")
    assert len(study.hits) == found - 1

    hands.tab(study.tabs, "Regression")
    model, form = study.regression, study.regression.form
    screenshot(window, "study-regression-refused")
    assert model.content.empty  # No recipient or theme of this text is a pronoun.
    hands.button("Remove recipient_pronoun")
    hands.button("Remove theme_pronoun")
    effect, _ = model.plot.figure.series
    assert model.plot.figure.y.names == ["length_difference"] and model.plot.canvas.isVisible()
    assert 1 < effect.band[0][0] < math.e < effect.band[1][0]
    assert 0.75 < model.fit.deviations["verb"] < 3  # The five likings have 1.5.
    assert (
        "With each further unit of length_difference, the odds of to_dative = “yes”"
        in model.words.text()
    )

    odds = effect.x[0]
    hands.keys("Ctrl+F", "Down", "Tab", "Down")
    assert model.plot.figure.series[0].x[0] == pytest.approx(1 / odds, rel=0.01)
    hands.keys("Up")
    hands.pick(form.add_predictor, "The word T", "T.lemma")
    hands.keys("Ctrl+F", "Down", *["Tab"] * 7, "Down")  # past each predictor's two controls
    assert model.plot.figure.y.names[-1] == "length_difference × T.lemma: story"
    screenshot(window, "study-regression")
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 720
    hands.button("Remove T.lemma")
    assert model.plot.figure.y.names == ["length_difference"]

    hands.keys("Ctrl+S")
    hands.type("Datives")
    hands.keys("Return")
    assert studies(study.project)["Datives"].regression == model.settings
    pick_files(tmp_path / "report")
    hands.pick(study.studies, "Write report…")
    page = (tmp_path / "report" / "report.html").read_text(encoding="utf-8")
    assert f"1 was discarded, which left {found - 1}" in page and "Forest plot" in page
    assert "⟦" not in page and "The reference level" not in model.summary.text()
    assert "lme4::glmer" in (tmp_path / "report" / "model.R").read_text()

    hands.click(model.plot.canvas.viewport(), pos=model.plot.position_of(odds, 0))
    assert study.lines.isVisible() and study.lines.list.count == found - 1
    hands.keys("Ctrl+F")
    hands.type("teacher")
    hands.keys("Return", "Ctrl+S")
    assert QApplication.activeWindow().name.text() == ""
    hands.type("Datives")  # Given its name, the new query does take the study's place.
    hands.keys("Return")
    assert studies(study.project)["Datives"].query == "teacher"
    hands.tab(study.tabs, "Regression")
    assert model.content.empty  # The query has no word R, so there is no choice to offer.
    assert not form.predictors.lines["length_difference",].reading.isVisible()
