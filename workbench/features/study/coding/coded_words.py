"""The words at a place, read from the project, whether or not a query finds them."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.corpus.anchors import Place, anchors_of, letter_bounds, letters_of, overlap
from workbench.corpus.sentence import Sentence
from workbench.features.study.coding.places import hit_id, hit_places, letters_at
from workbench.features.study.hits import Hits
from workbench.store.project import Project

_LEAD = 24  # characters


@dataclass(frozen=True)
class CodedWords:
    id: str  # of the hit that they are
    sentence: Sentence
    words: tuple[int, ...]  # those that are still in the sentence

    @property
    def text(self) -> str:
        return " ".join(self.sentence.words[word] for word in self.words)

    @property
    def in_context(self) -> str:
        """The sentence, with the words in ⟦brackets⟧."""
        pieces, offsets = list(self.sentence.written), self.sentence.offsets
        for first, end in {offsets[word] for word in self.words}:
            if first < end:
                pieces[first] = "⟦" + pieces[first]
                pieces[end - 1] += "⟧"
        return " ".join("".join(pieces).split()).replace("⟧ ⟦", " ").replace("⟧⟦", "")

    @property
    def excerpt(self) -> str:
        """`in_context`, from a few words before the first bracket."""
        before, bracket, rest = self.in_context.partition("⟦")
        if not bracket or len(before) <= _LEAD:
            return before + bracket + rest
        return f"…{before[-_LEAD:].split(' ', 1)[-1]}{bracket}{rest}"


def coded_words(project: Project, homes: Mapping[Place, int]) -> dict[Place, CodedWords]:
    """`homes` gives the id of each place's sentence. A sentence that is gone is left out."""
    ids = list({*homes.values()})
    with project.database.lock:
        edited = project.codes.anchors(ids)
        sentences = {sentence.id: sentence for sentence in project.sentences.each(ids)}
    found = {}
    for place, number in homes.items():
        if sentence := sentences.get(number):
            runs = anchors_of(edited, number, sentence.words).letters(place.runs)
            extents = enumerate(itertools.pairwise(letter_bounds(sentence.words)))
            words = tuple(word for word, extent in extents if overlap([extent], runs))
            letters = letters_at(letters_of(sentence.words), runs)
            found[place] = CodedWords(hit_id(place, letters), sentence, words)
    return found


def place_in_corpus(project: Project, words: CodedWords) -> tuple[int, int]:
    """For sorting: its sentence's place in the corpus, and its first word."""
    return project.sentences.catalogue.place(words.sentence.id or 0) or 0, min(words.words or [0])


def whereabouts(project: Project, words: CodedWords) -> str:
    """Its document, and its sentence's number there, as the concordance gives them."""
    documents = project.sentences.catalogue.document_numbers
    place, _ = place_in_corpus(project, words)
    number = np.count_nonzero(documents[: place + 1] == documents[place])
    return f"{words.sentence.document}:{number}".removeprefix(":")


def words_of_hits(project: Project, hits: Hits, sentence: int) -> list[int]:
    """The words of the hits in the sentence with this id, however it has been edited since."""
    places = hit_places(hits[hits.index.ids[hits.sentences] == sentence])
    found = coded_words(project, dict.fromkeys(places, sentence))
    return sorted({word for each in found.values() for word in each.words})
