"""What a weight stands for. The name that users read is made from this, and is never parsed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, TypeAlias

SYMBOL = "symbol"
"""The attribute of each member of one of the paper's tuples."""

Route: TypeAlias = tuple[str | int, ...]
"""The way to a word: a slot, then pointers and shifts, as in ("head", "parent", -1)."""


class Basis(IntEnum):
    """The kind of evidence that a feature reads. The more particular kinds come last."""

    TAGS = 0
    STRUCTURE = 1  # phrases, clauses and governors
    WORDS = 2


class Atom(NamedTuple):
    """One feature of an input, with its value: the word before the head is “the”."""

    places: tuple[Route, ...]  # (("head", -1),); a measure has two
    attribute: str  # "word"
    value: str  # "the"
    text: str  # "head’s previous word “the”"
    basis: Basis = Basis.TAGS
    landmarks: tuple[str, ...] | None = None  # of an outline, with the nearest first


class WeightOutput(NamedTuple):
    """What a weight speaks for."""

    decision: str = ""  # the layer that it belongs to, such as "tag" or "last"
    answer: str = ""  # the tag, role or label, such as "VERB-SG" or "object"
    title: str = ""  # both as users read them, such as "tag VERB-SG" or "object ends"

    def display(self, text: str) -> str:
        """The name that users read, for the weight that joins an input of this text to it."""
        return f"{self.title}: {text}" if self.title else text


NO_OUTPUT = WeightOutput()


class WeightName(NamedTuple):
    """A weight's output and its input, which is a template with a value for each feature."""

    output: WeightOutput
    atoms: tuple[Atom, ...]
    template: str  # empty if no template made it, as for a tuple or a bias
    text: str  # of the atoms, joined once for all the outputs that share them

    @classmethod
    def of(cls, output: WeightOutput, *atoms: Atom) -> "WeightName":
        """A weight that no template made."""
        return cls(output, atoms, "", " ".join([atom.text for atom in atoms]))

    @classmethod
    def of_tuple(cls, symbols: Iterable[str]) -> "WeightName":
        """A pair or triple of the paper's, such as `NOUN ] VERB`."""
        return cls.of(NO_OUTPUT, *(Atom((), SYMBOL, symbol, symbol) for symbol in symbols))

    @classmethod
    def of_term(cls, text: str, output: WeightOutput = NO_OUTPUT) -> "WeightName":
        """A term of a score that reads no feature, such as a bias or what rivals take away."""
        return cls.of(output, Atom((), "", "", text))

    def __str__(self) -> str:
        return self.output.display(self.text)

    @property
    def symbols(self) -> tuple[str, ...]:
        """The symbols, if it is one of the paper's tuples. Any other weight has none."""
        if self.template or any(atom.attribute != SYMBOL for atom in self.atoms):
            return ()
        return tuple(atom.value for atom in self.atoms)

    @property
    def words(self) -> Sequence[str]:
        """The words, and the parts of words, that it names."""
        return [atom.value for atom in self.atoms if atom.basis is Basis.WORDS]

    @property
    def basis(self) -> Basis:
        """The most particular kind of evidence that it reads."""
        return max(atom.basis for atom in self.atoms)


@dataclass(frozen=True)
class LayerNames:
    """The names of some of a layer's weights. They are made on demand, since they may be many."""

    describe_inputs: Callable[[], Iterable[tuple[tuple[Atom, ...], str, str]]]
    inputs: Sequence[int]  # by weight: the place of its input among those
    outputs: Sequence[WeightOutput]

    def __iter__(self) -> Iterator[WeightName]:
        described = list(self.describe_inputs())
        for output, number in zip(self.outputs, self.inputs, strict=True):
            yield WeightName(output, *described[number])

    def as_text(self) -> list[str]:
        texts = [text for _, _, text in self.describe_inputs()]
        return list(map(WeightOutput.display, self.outputs, map(texts.__getitem__, self.inputs)))
