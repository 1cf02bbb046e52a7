from workbench.ui.theme import theme


def test_every_tab_is_whole_at_large_text(inspect, press, qtbot, settle, screenshot, cut_texts):
    def look(name):
        settle()
        screenshot(inspect.window(), f"large-{name}")
        assert not cut_texts(inspect), name
        assert inspect.window().size().toTuple() == (1280, 720)

    theme().apply("dark", 1.5)
    look("weights")
    assert not inspect.weights.table.grid.horizontalScrollBar().maximum()
    assert inspect.weights.diagram.plot.height() <= inspect.weights.diagram.body.height()
    press("Alt+2")
    look("candidates")
    assert not inspect.candidates.table.grid.horizontalScrollBar().maximum()
    press("Alt+3")
    look("rules")
    qtbot.keyClicks(inspect.rules.editor.text, "NOUN ]")
    look("rule")
    press("Alt+4")
    look("trace")
