"""The tour's first step: mark a subject, and see the string that it makes."""

from workbench.grammar.strings import string_of
from workbench.services.changed_subject import subject_words
from workbench.store.changes import Change, Topic
from workbench.ui.annotate.workspace import AnnotateWorkspace
from workbench.ui.tour_step import TourStep

_KEYS = (
    "Go to its first word with the arrow keys, and press  [  there. "
    "Press  ]  on its last word, and accept with Enter."
)
_MOST_SEARCHED = 100


class AnnotateStep(TourStep[AnnotateWorkspace]):
    title = "Mark a string"

    def begin(self) -> None:
        self.session.changed.connect(self._follow)
        self.say(f"Choose a sentence, and find its subject. {_KEYS}")
        ids = self.project.sentences.catalogue.ids[:_MOST_SEARCHED].tolist()
        unmarked = [each for each in self.project.sentences.each(ids) if each.annotation is None]
        # The stored parses are at hand while the parser still compiles.
        for layer in self.project.parses.layers()[:1]:
            parses = self.project.parses.of(layer, unmarked)
            for sentence, parse in zip(unmarked, parses, strict=True):
                if sentence.id and parse and parse.subject:
                    self.workspace.annotator.open(sentence.id)
                    self.say(f"The subject of this sentence is {subject_words(parse)}. {_KEYS}")
                    return

    def _follow(self, change: Change) -> None:
        number = change.sentence
        if Topic.ANNOTATIONS not in change.topics or number is None:
            return
        gold = self.session.sentence(number).annotation
        if gold and gold.subject:
            symbols = string_of(gold.tags, gold.subject, self.project.rules.limits.past)
            string = " ".join(symbol or "?" for symbol in symbols)
            self.say(
                f"A net reads that sentence as a string of tags:   {string}\n"
                "The brackets are hypertags. Any other place for them makes a wrong string.",
                done=True,
            )
