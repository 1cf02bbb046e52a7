from functools import partial

import pytest
from PySide6.QtCore import Qt

from tests.services.test_model_in_use import THINGS
from workbench.formats import read_text
from workbench.services import held_out
from workbench.ui.theme import theme

pytestmark = pytest.mark.usefixtures("ship_taught_model")
LEFT = Qt.MouseButton.LeftButton
RETAG = ("End", "Left", "O", "Return")


@pytest.fixture
def window(learning, make_window):
    aloud = " ".join(f"The {thing} hums aloud." for thing in THINGS[:9])
    return make_window(read_text(f"{aloud} The old valve is worn."))


def status_says(window, text):
    return text in window.model_status.summary.text()


def test_corrections_show_what_they_changed_and_the_starting_model_falls_behind(
    window, press, qtbot, settle, screenshot
):
    annotator = window.workspace("Annotate").annotator
    payoff, view = annotator.worklist.payoff, annotator.marking.view.sentence
    assert not payoff.own.bars.isVisible()
    while view.shown.tags[3] != "OTHER":
        learned = f"+ {annotator.marking.number} checked"
        press(*RETAG)
        qtbot.waitUntil(partial(status_says, window, learned), timeout=120_000)
        settle()
        press("PgUp", "PgDown")
    corrected = annotator.marking.number - 1
    waiting = list(range(corrected + 1, 11))
    assert "Your last correction changed" in payoff.news.text()
    assert f"of the other {len(waiting)} suggestions" in payoff.news.text()
    with qtbot.waitSignal(window.session.evidence_wanted) as shown:
        qtbot.mouseClick(payoff.show_changed, LEFT)
    evidence = shown.args[0]
    assert waiting[0] in evidence.ids and set(evidence.ids) <= set(waiting[:-1])
    assert f"changed {len(evidence.ids)} of" in payoff.news.text()
    before, after = evidence.row(evidence.ids.index(waiting[0])).sentences
    assert (before.tags[3], after.tags[3]) == ("ADV", "OTHER")

    view.setFocus()
    press("Return")
    settle()
    assert payoff.own.share.text() == f"1 of {corrected + 1}"
    assert payoff.start.share.text() == f"0 of {corrected + 1}"
    assert "too few" not in window.model_status.summary.text()
    for name, zoom in ("dark", 1.5), ("light", 1.0):
        theme().apply(name, zoom)
        payoff.refresh()
        settle()
        assert payoff.start.name.text() == "English model"
        screenshot(window, f"annotate-payoff-{name}")
    with qtbot.waitSignal(window.session.evidence_wanted) as shown:
        qtbot.mouseClick(payoff.own.bars, LEFT)
    assert shown.args[0].ids == list(range(1, corrected + 1))


def test_a_correction_that_is_held_out_says_so(window, press, qtbot, monkeypatch):
    monkeypatch.setattr(held_out, "NEVER_HELD_OUT", 0)
    monkeypatch.setattr(held_out, "is_drawn", lambda sentence: True)
    press(*RETAG)
    news = window.workspace("Annotate").annotator.worklist.payoff.news
    qtbot.waitUntil(lambda: "held out" in news.text(), timeout=120_000)


def test_the_share_is_compared_with_the_sentences_before(make_window, press, settle, monkeypatch):
    monkeypatch.setattr("workbench.features.annotate.payoff.RECENT", 2)
    window = make_window(read_text(" ".join(f"The {thing} hums." for thing in THINGS[:6])))
    press("0", "Return", "Return", "Q", "Return", "Return")
    settle()
    payoff = window.workspace("Annotate").annotator.worklist.payoff
    assert payoff.heading.text() == "Accepted unchanged, up from 1 of 2"
    assert payoff.own.share.text() == "2 of 2" and not payoff.start.bars.isVisible()
