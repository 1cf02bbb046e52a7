"""A wrong parse beside the right analysis of its sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.corpus.analysis import Analysis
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

    def is_mended_in(self, parse: Analysis) -> bool:
        """Whether the parse has the right spans or, if only tags were wrong, the right tags too."""
        only_tags = self.wrong is not None and not self.wrong_spans(self.wrong)
        return not (self.wrong_spans(parse) or (only_tags and self.has_wrong_tags(parse)))

    def has_wrong_tags(self, parse: Analysis) -> bool:
        return any(a and a != b for a, b in zip(self.right.tags, parse.tags, strict=True))
