"""What the workspace shows before the first search: queries to try."""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from workbench.features.study.variables.whole_hit import pronoun_tags
from workbench.store.project import Project
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import GAP, STRETCH, action, boxed, button, column, label, row

_EXAMPLES = {
    "Every subject": "<subject/>",
    "The main clause's subject": '<subject clause="main"/>',
    "Subjects of five words or more": "<subject> []{5,} </subject>",
    "Subjects with a pronoun as head": '<subject head_tag="PRONOUNS"/>',
    "Adjectives before a noun": '[tag="ADJ"]+ [tag="NOUN"]',
    "Whole runs of nouns": '(?longest) [tag="NOUN"]{2,}',
}
_ENGLISH_EXAMPLES = {
    "A phrase, with any word in the middle": "the * of",
    "Subjects that hold “of”": '<subject/> containing "of"',
    "Either of two phrases": "kind of|sort of",
    "Two words with a gap": '"not"%c []{0,5} "but"%c',
    "Any form of a word": '[lemma="be"]',
}


class ExampleQueries(QWidget):
    chosen = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        english = project.language.partition("-")[0] == "en"
        pronouns = "|".join(map(re.escape, sorted(pronoun_tags(project.tagset))))
        grid = QGridLayout()
        grid.setHorizontalSpacing(2 * GAP)
        for place, (title, query) in enumerate(
            (_EXAMPLES | (_ENGLISH_EXAMPLES if english else {})).items()
        ):
            query = query.replace("PRONOUNS", pronouns)
            grid.addWidget(button(action(self, title, partial(self.chosen.emit, query))), place, 0)
            grid.addWidget(label(query, "muted"), place, 1)
        hint = "Type a word or a phrase above, build a query in a form, or try one of these."
        body = column(
            STRETCH, label("Search the corpus", "heading"), label(hint, "muted"), grid, STRETCH
        )
        scroller = QScrollArea(widgetResizable=True)  # so that the list never stretches the window
        scroller.setWidget(boxed(row(STRETCH, body, STRETCH)))
        self.setLayout(column(Card("", scroller)))
