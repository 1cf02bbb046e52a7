from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices

from workbench.core.paths import DOCS
from workbench.features.manual import WORKSPACE_PAGES
from workbench.ui.shell.help import Sheet
from workbench.ui.shell.manual import ManualWindow
from workbench.ui.shell.workspaces import WORKSPACES
from workbench.ui.theme import colour, theme


def opened(window, press, qtbot):
    press("Shift+F1")
    manual = window.findChild(ManualWindow)
    qtbot.waitUntil(manual.isActiveWindow)
    return manual


def click_link(qtbot, browser, text):
    assert browser.find(text)
    cursor = browser.textCursor()
    cursor.setPosition(cursor.position() - 2)
    place = browser.cursorRect(cursor).center()
    qtbot.mouseClick(browser.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_it_opens_at_the_workspaces_page_and_its_links_lead_on_and_back(
    window, press, qtbot, screenshot, monkeypatch
):
    assert list(WORKSPACE_PAGES) == list(WORKSPACES)
    press("Ctrl+4")
    manual = opened(window, press, qtbot)
    assert manual.pages.currentItem().text() == "Parsing"
    assert manual.browser.toPlainText().startswith("Parsing")
    screenshot(manual, "manual")
    first = manual.pages.visualItemRect(manual.pages.item(0)).center()
    qtbot.mouseClick(manual.pages.viewport(), Qt.MouseButton.LeftButton, pos=first)
    screenshot(manual, "manual-overview")
    assert manual.browser.horizontalScrollBar().maximum() == 0  # It has three pictures abreast.
    click_link(qtbot, manual.browser, "The changelog")
    assert manual.browser.toPlainText().startswith("Changelog")
    press("Alt+Left")
    assert manual.pages.currentItem().text() == "Overview"

    outside = []
    monkeypatch.setattr(QDesktopServices, "openUrl", outside.append)
    manual.browser.anchorClicked.emit(QUrl("docs/projects.md#format-versions"))
    assert manual.browser.path == DOCS / "projects.md"
    assert manual.browser.verticalScrollBar().value() > 0
    manual.browser.anchorClicked.emit(QUrl("https://example.org"))
    assert outside == [QUrl("https://example.org")]


def test_pictures_follow_its_width_and_colours_the_theme(window, press, qtbot, screenshot):
    manual = opened(window, press, qtbot)
    manual.open_at(DOCS / "tutorial-language.md")
    browser = manual.browser
    for name, width in ("light", 1200), ("dark", 700):
        theme().apply(name)
        manual.resize(width, 600)
        screenshot(manual, f"manual-pictures-{name}")
        assert browser.horizontalScrollBar().maximum() == 0
        picture = browser.document().find("\ufffc").block().layout().lineAt(0)
        assert picture.naturalTextWidth() > 0.75 * browser.viewport().width()
        assert colour("accent").name() in browser.toHtml()


def test_the_sheet_of_keys_names_each_key_once_and_follows_the_theme(window, press):
    press("Return", "F1")
    theme().apply("dark")
    page = window.findChild(Sheet).page
    lines = page.toPlainText().split("\n")
    assert {"Enter", "Ctrl+F", "Undo"} <= set(lines)
    assert not any("Return" in line or "Glossary" in line for line in lines)  # That has no key.
    assert colour("accent").name() in page.toHtml()


def test_finding_lists_the_pages_that_have_the_text_and_goes_to_it(window, press, qtbot):
    manual = opened(window, press, qtbot)
    press("Ctrl+F")
    qtbot.keyClicks(manual.finder, "pyinstaller")
    listed = [n for n in range(manual.pages.count()) if not manual.pages.isRowHidden(n)]
    assert [manual.pages.item(n).text() for n in listed] == ["Installing"]
    press("Return")
    assert manual.browser.path == DOCS / "installing.md"
    assert manual.browser.textCursor().selectedText() == "pyinstaller"
