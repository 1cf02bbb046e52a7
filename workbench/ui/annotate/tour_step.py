"""The tour's first step: mark a subject, and see the string that it makes."""

from workbench.corpus.sentence import Sentence
from workbench.grammar.strings import string_of
from workbench.models.parse import Parse
from workbench.services.changed_parse import subject_words
from workbench.store.changes import Change, Topic
from workbench.ui.annotate.workspace import AnnotateWorkspace
from workbench.ui.tour_step import TourStep

_KEYS = (
    "With the arrow keys, go to its first word and press  [  and then to its last and press  ]  "
    "to mark it. Accept with Enter."
)
_MOST_SEARCHED = 100


class AnnotateStep(TourStep[AnnotateWorkspace]):
    title = "Mark a string"

    def begin(self) -> None:
        self.session.changed.connect(self._follow)
        ids = self.project.sentences.catalogue.ids[:_MOST_SEARCHED].tolist()
        for sentence in self.project.sentences.each(ids):
            parse = None if sentence.annotation else self._stored_parse(sentence)
            if sentence.id and parse and parse.subject:
                self.workspace.annotator.open(sentence.id)
                self.say(f"The subject of this sentence is {subject_words(parse)}. {_KEYS}")
                return
        self.say(f"Choose a sentence, and find its subject. {_KEYS}")

    def _stored_parse(self, sentence: Sentence) -> Parse | None:
        """It is at hand while the parser still compiles, when there is no suggestion."""
        layers = self.project.parses.layers()
        return self.project.parses.of(layers[0], [sentence])[0] if layers else None

    def _follow(self, change: Change) -> None:
        if Topic.ANNOTATIONS not in change.topics or change.sentence is None:
            return
        sentence = self.session.sentence(change.sentence)
        if (gold := sentence.annotation) and gold.subject:
            parse = self._stored_parse(sentence)
            tags = [tag or (parse.tags[at] if parse else "?") for at, tag in enumerate(gold.tags)]
            string = string_of(tags, gold.subject, self.project.rules.limits.past)
            self.say(
                f"A net reads that sentence as a string of tags:   {' '.join(map(str, string))}\n"
                "The brackets are hypertags. Any other place for them makes a wrong string.",
                done=True,
            )
