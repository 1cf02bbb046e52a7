"""What a weight stands for. The name that users read is made from this, and is never parsed."""

from collections.abc import Iterable, Sequence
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


class Output(NamedTuple):
    """What a weight speaks for."""

    decision: str = ""  # the layer that it belongs to, such as "tag" or "last"
    answer: str = ""  # the tag, role or label, such as "VERB-SG" or "object"
    title: str = ""  # both as users read them, such as "tag VERB-SG" or "object ends"


_NO_OUTPUT = Output()


class WeightName(NamedTuple):
    """A weight's output and its input, which is a template with a value for each feature."""

    output: Output
    atoms: tuple[Atom, ...]
    template: str = ""  # empty if no template made it, as for a tuple or a bias
    separator: str = ", "

    @classmethod
    def of_tuple(cls, symbols: Iterable[str]) -> "WeightName":
        """A pair or triple of the paper's, such as `NOUN ] VERB`."""
        atoms = tuple([Atom((), SYMBOL, symbol, symbol) for symbol in symbols])
        return cls(_NO_OUTPUT, atoms, separator=" ")

    @classmethod
    def of_term(cls, text: str, output: Output = _NO_OUTPUT) -> "WeightName":
        """A term of a score that reads no feature, such as a bias or what rivals take away."""
        return cls(output, (Atom((), "", "", text),))

    def __str__(self) -> str:
        text = self.separator.join([atom.text for atom in self.atoms])
        return f"{self.output.title}: {text}" if self.output.title else text

    @property
    def symbols(self) -> tuple[str, ...]:
        """The symbols, if it is one of the paper's tuples. Any other weight has none."""
        if self.template or any(atom.attribute != SYMBOL for atom in self.atoms):
            return ()
        return tuple([atom.value for atom in self.atoms])

    @property
    def words(self) -> Sequence[str]:
        """The words, and the parts of words, that it names."""
        return [atom.value for atom in self.atoms if atom.basis is Basis.WORDS]

    @property
    def basis(self) -> Basis:
        """The most particular kind of evidence that it reads."""
        return max(atom.basis for atom in self.atoms)
