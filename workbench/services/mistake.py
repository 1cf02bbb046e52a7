"""A wrong parse beside the right analysis of its sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.corpus.analysis import Analysis, Arc
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import Span
from workbench.models.model import Model
from workbench.models.parse import Parse


class NamedModel(NamedTuple):
    name: str
    load: Callable[[], Model]  # It may take long, so call it on a worker.


class Mistake(NamedTuple):
    words: Sequence[str]
    right: Annotation | Parse
    wrong: Analysis | None = None  # `None` is whatever the model makes of it
    made_by: NamedModel | None = None  # `None` is the model in use
    word: int | None = None  # the one whose arc is selected, while trees are shown

    @property
    def labels(self) -> frozenset[str]:
        """The labels for which the right analysis has every span."""
        return self.right.labels if isinstance(self.right, Parse) else self.right.checked

    def wrong_spans(self, parse: Analysis) -> list[tuple[Span | None, str]]:
        """Its spans that are known to be wrong, with their labels; "" is the main subject."""
        right = {(each.span, each.label) for each in self.right.spans}
        others = (s for s in parse.spans if s.label in self.labels and not s.is_main_subject)
        main = [(parse.subject, "")] if parse.subject != self.right.subject else []
        return [*main, *((s.span, s.label) for s in others if (s.span, s.label) not in right)]

    def wrong_arcs(self, parse: Analysis) -> list[Arc]:
        """Its arcs that are known to be wrong."""
        right = {arc.word: arc for arc in self.right.arcs}
        return [arc for arc in parse.arcs if right.get(arc.word, arc) != arc]

    def made_in(self, wrong: Analysis) -> "Mistake":
        """The mistake in that parse. Its `word` is then that of a wrong arc, or else `None`.

        It is about an arc if one is selected, or if nothing but arcs is wrong.
        """
        words = [arc.word for arc in self.wrong_arcs(wrong)]
        if self.word is None and (self.wrong_spans(wrong) or self.has_wrong_tags(wrong)):
            words = []
        word = self.word if self.word in words else next(iter(words), None)
        return self._replace(wrong=wrong, word=word)

    def wrong_arc(self, parse: Analysis) -> Arc | None:
        """The parse's arc for `word`, if that is wrong."""
        return next((arc for arc in self.wrong_arcs(parse) if arc.word == self.word), None)

    def is_mended_in(self, parse: Analysis) -> bool:
        """Whether it has the right arc, or else spans or, if only tags were wrong, tags too."""
        if self.word is not None:
            return self.wrong_arc(parse) is None
        only_tags = self.wrong is not None and not self.wrong_spans(self.wrong)
        return not (self.wrong_spans(parse) or (only_tags and self.has_wrong_tags(parse)))

    def has_wrong_tags(self, parse: Analysis) -> bool:
        return any(a and a != b for a, b in zip(self.right.tags, parse.tags, strict=True))
