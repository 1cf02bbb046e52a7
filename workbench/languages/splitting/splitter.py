"""What turns a language's text into sentences and words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span

Words: TypeAlias = tuple[tuple[str, ...], tuple[Span, ...] | None]
"""A sentence's words and, if it has a multiword token, their offsets."""


class Splitter(ABC):
    """Splits text into sentences and words. A splitter never changes, so threads may share it."""

    learns: ClassVar[bool] = False  # from checked sentences; otherwise it goes by rules alone

    @abstractmethod
    def sentence_spans(self, text: str) -> Iterator[Span]:
        """Each sentence's characters in a passage, without the spaces round it."""

    @abstractmethod
    def split(self, text: str) -> Words:
        """The words of one sentence."""

    def tokenise(self, text: str) -> tuple[str, ...]:
        return self.split(text)[0]

    def sentence(self, text: str) -> Sentence:
        words, offsets = self.split(text)
        return Sentence(words, text=text, given_offsets=offsets)

    def trained(self, sentences: Sequence[Sentence]) -> Steps["Splitter"]:
        """This splitter, having learned from these checked sentences too, if it `learns`."""
        yield from ()
        return self

    def to_dict(self) -> dict[str, Any]:
        """What it has learned."""
        return {}

    def restored(self, data: Mapping[str, Any]) -> "Splitter":
        """This splitter, having learned what `to_dict` gave."""
        return self
