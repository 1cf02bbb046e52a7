"""Repeating the split of one word throughout the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.corpus import editing
from workbench.corpus.folding import fold
from workbench.corpus.sentence import Sentence
from workbench.corpus.tokens import has_letter_or_digit
from workbench.features.annotate.revising import revise
from workbench.store.project import Project
from workbench.store.sentences import CORPUS


@dataclass(frozen=True)
class WordSplit:
    """A split that the user has made. Letter case and the kind of apostrophe are ignored.

    A piece that ends or begins with a sign at the cut, as *l'* and *-ci* do, is a clitic, and
    comes off any word. Any other split holds for the same word alone.
    """

    word: str
    pieces: tuple[str, ...]  # as they were typed for `editing.split_word`
    language: str

    @property
    def proclitic(self) -> str:
        is_clitic = self._is_cut and len(self.pieces) == 2 and _joins(self.pieces[0][::-1])
        return self.pieces[0] if is_clitic else ""

    @property
    def enclitic(self) -> str:
        is_clitic = self._is_cut and len(self.pieces) == 2 and _joins(self.pieces[1])
        return self.pieces[1] if is_clitic and not self.proclitic else ""

    def pieces_of(self, word: str) -> Sequence[str]:
        """How it splits another word; empty if it does not."""
        if clitic := self.proclitic:
            pieces = word[: len(clitic)], word[len(clitic) :]
            return (
                pieces if self._alike(pieces[0], clitic) and has_letter_or_digit(pieces[1]) else ()
            )
        if clitic := self.enclitic:
            pieces = word[: -len(clitic)], word[-len(clitic) :]
            return (
                pieces if self._alike(pieces[1], clitic) and has_letter_or_digit(pieces[0]) else ()
            )
        if len(word) != len(self.word) or not self._alike(word, self.word):
            return ()
        if self._is_cut:
            letters = iter("".join(word.split()))
            return ["".join(next(letters) for _ in piece) for piece in self.pieces]
        first, *rest = self.pieces
        if word[0].isupper() != self.word[0].isupper():
            first = first.capitalize() if word[0].isupper() else first.lower()
        return [first, *rest]

    def places_in(self, sentence: Sentence) -> list[int]:
        """The words that it splits. Those of a multiword token have been split already."""
        inside = {word for token in sentence.multiword_tokens for word in range(*token.words)}
        return [
            n for n, word in enumerate(sentence.words) if n not in inside and self.pieces_of(word)
        ]

    @property
    def _is_cut(self) -> bool:
        """Whether the pieces spell the word, as they do not in *de + le*."""
        return "".join(self.pieces) == "".join(self.word.split())

    def _alike(self, one: str, other: str) -> bool:
        return fold(one, self.language) == fold(other, self.language)


def sentences_to_split(project: Project, split: WordSplit) -> tuple[list[int], list[int]]:
    """The ids of the sentences that have such a word: those not annotated, and those annotated."""
    wordings = [(number, words) for number, words, *_ in project.sentences.wordings()]
    fitting = set(filter(split.pieces_of, {word for _, words in wordings for word in words}))
    ids = [number for number, words in wordings if not fitting.isdisjoint(words)]
    plain, annotated = list[int](), list[int]()
    for sentence in filter(split.places_in, project.sentences.each(ids)):
        (annotated if sentence.annotation else plain).append(sentence.id or 0)
    return plain, annotated


def split_everywhere(project: Project, split: WordSplit, ids: Sequence[int]) -> int:
    """Split every such word of these sentences, as one step of undo. Returns how many."""
    store, count, label = project.sentences, 0, "Split everywhere"
    with project.history.edit(label, *CORPUS, bulky=True):
        for sentence in store.each(ids):
            number = sentence.id or 0
            for place in reversed(split.places_in(sentence)):
                pieces = split.pieces_of(sentence.words[place])
                revise(project, [number], editing.split_word(store[number], place, pieces), label)
                count += 1
    return count


def _joins(piece: str) -> bool:
    """Whether it has letters, and begins with a sign that joins it to a word."""
    return piece[0] in "'’ʼ-‐‑=" and has_letter_or_digit(piece[1:])
