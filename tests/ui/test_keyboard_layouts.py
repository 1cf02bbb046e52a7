import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from workbench.corpus.sentence import Sentence
from workbench.ui.widgets.keyboard import latin_text

NONE, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


def type_letter(letter, modifiers=NONE):
    """As Qt reports it under that layout: the key is the letter's capital."""
    key, text = Qt.Key(ord(letter.upper())), letter * (modifiers == NONE)
    QTest.sendKeyEvent(QTest.KeyAction.Click, QApplication.focusWidget(), key, text, modifiers)
    QApplication.processEvents()


def test_the_annotators_keys_work_under_other_layouts(make_window, settle):
    window = make_window([Sentence(("The", "pump", "runs", "."))])
    sentences = window.session.project.sentences
    [number] = sentences.catalogue.ids.tolist()
    for f_key, j_key, z_key in "аоя", "φξζ", "כחז", "بتئ":
        type_letter(f_key)
        assert sentences.notes(number).flagged
        type_letter(z_key, CTRL)
        settle()
        assert not sentences.notes(number).flagged
        type_letter(j_key)
        assert list(sentences.notes(number).marks.tags.values()) == ["ADJ"]
        type_letter(z_key, CTRL)
        settle()
        assert not sentences.notes(number).marks.tags


def test_a_field_still_takes_the_letters(make_window, press):
    make_window([Sentence(("The", "pump", "runs", "."))])
    press("Ctrl+T")
    for letter in "арφ":
        type_letter(letter)
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    assert QApplication.focusWidget().text() == "арφ"


@pytest.mark.skipif(sys.platform != "linux", reason="the codes are those of X11")
@pytest.mark.parametrize(("letter", "latin"), [("ჰ", "h"), ("้", "h"), ("d", "d"), ("é", "é")])
def test_the_place_of_a_key_counts_only_under_another_script(qapp, letter, latin):
    event = QKeyEvent(QEvent.Type.KeyPress, ord(letter), NONE, 43, 0, 0, letter)
    assert latin_text(event) == latin
