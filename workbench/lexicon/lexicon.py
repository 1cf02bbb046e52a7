"""Each word's candidate tags: from counts, a word list, the user's edits, or a guess."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from workbench.corpus.folding import composed
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.tagset import Tagset
from workbench.languages import ENGLISH, Language, language_from_dict
from workbench.lexicon.guesser import Guesser, Signature, signature_of
from workbench.lexicon.tallies import Counts, retallied
from workbench.lexicon.word_cache import make_room

FLOOR = 0.02
"""A tag less likely than this is no candidate."""

_OTHER_CASE = 0.3  # what an occurrence in another case is worth: "Bill" is not "bill"
_CACHED_WORDS = 30_000  # about 20 MB, in each process that parses
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--"})


def plain(word: str) -> str:
    """The word with typographic marks as a keyboard types them, and its accents composed."""
    return word if word.isascii() else composed(word).translate(_PLAIN_MARKS)


def tag_codes(tagset: Tagset) -> dict[str | None, str]:
    """One character for each fine tag, and one for no tag."""
    return {tag: chr(ord("#") + place) for place, tag in enumerate((None, *tagset.fine_names))}


@dataclass(frozen=True, eq=False)
class Lexicon:
    tagset: Tagset
    counts: Counts = field(default_factory=dict)  # word, fine tag
    listed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # folded word, fine tags
    edits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # lower case, all its tags
    # By the fingerprint of each sentence that was counted: the tags that were counted for it, as
    # `tag_codes` writes them. Model files of format 1 do not say, and have `None`.
    seen: Mapping[int, str | None] = field(default_factory=dict)
    # One with similar counts, whose sums save time. It is always the first of a line of lexicons,
    # since a chain through them all would keep every one in memory.
    like: "Lexicon | None" = field(default=None, repr=False)
    language: Language = ENGLISH

    @classmethod
    def from_word_list(cls, tagset: Tagset, language: Language = ENGLISH) -> "Lexicon":
        """A lexicon that has seen no sentence. It has the language's word list, if there is one
        and the tagset maps Penn tags."""
        penn = tagset.mappings.get("penn", {})
        fine = {ours: tagset.fine.get(ours, (ours,))[0] for ours in penn.values()}
        listed = {
            word: tuple(sorted({fine[penn[tag]] for tag in tags if tag in penn}))
            for word, tags in (language.word_list() if penn else {}).items()
        }
        listed = {word: tags for word, tags in listed.items() if tags}
        return cls(tagset, listed=listed, language=language)

    def folded(self, word: str) -> str:
        """The word as `any_case`, `listed` and `edited` have it."""
        return self.language.fold(plain(word))

    def candidates(self, word: str, floor: float = FLOOR) -> tuple[str, ...]:
        """The word's tags, the likeliest first. There is always one."""
        if (found := self._candidates.get((word, floor))) is None:
            if len(self._candidates) >= _CACHED_WORDS:
                self._candidates.clear()
            tags = map(self.tagset.coarse.__getitem__, self.fine_candidates(word, floor))
            found = self._candidates[word, floor] = tuple(dict.fromkeys(tags))
        return found

    def fine_candidates(self, word: str, floor: float = FLOOR) -> tuple[str, ...]:
        ranked = self.likelihoods(word)
        if self.folded(word) in self.edited:
            floor = 0.0
        return tuple(tag for rank, (tag, share) in enumerate(ranked) if share >= floor or not rank)

    def likelihoods(self, word: str) -> tuple[tuple[str, float], ...]:
        """The word's fine tags with their shares, the likeliest first."""
        found = self._looked_up.get(word)
        if found is None:
            if len(self._looked_up) >= _CACHED_WORDS:
                self._looked_up.clear()
            found = self._looked_up[word] = self._look_up(plain(word))
        return found

    def refine(self, word: str, tag: str) -> str:
        """The likeliest fine tag of `word` among those of `tag`."""
        options, lower = self.tagset.fine[tag], self.folded(word)
        if len(options) == 1:
            return options[0]
        # No ending or word list tells that "are" is plural, but the tagset may.
        if (lower, tag) in self._named and not self.any_case.get(lower, {}).keys() & options:
            return self._named[lower, tag]
        return next((fine for fine, _ in self.likelihoods(word) if fine in options), options[0])

    def fine_tags(self, sentence: Sentence) -> tuple[str | None, ...]:
        """The checked fine tags, refined from the tags where the annotation has none."""
        if (gold := sentence.annotation) is None or not gold.tags_checked:
            return (None,) * len(sentence.words)
        given = gold.fine_tags or (None,) * len(gold.tags)
        return tuple(
            fine or (tag and self.refine(word, tag))
            for word, tag, fine in zip(sentence.words, gold.tags, given, strict=True)
        )

    def knows(self, word: str) -> bool:
        lower = self.folded(word)
        return lower in self.any_case or lower in self.listed or lower in self.edited

    def has_seen(self, sentence: Sentence) -> bool:
        return fingerprint(sentence.words) in self.seen

    def including(self, sentences: Iterable[Sentence]) -> "Lexicon":
        """This lexicon with the tags of those annotated sentences that it has not counted yet."""
        # Copies of a sentence count once, so that taking one out leaves no trace of the others.
        wordings = {fingerprint(s.words): s for s in sentences if s.annotation is not None}
        new, codes = (
            {k: s for k, s in wordings.items() if k not in self.seen},
            tag_codes(self.tagset),
        )
        if not new:
            return self
        tags = {key: "".join(map(codes.__getitem__, self.fine_tags(s))) for key, s in new.items()}
        counts = self._recount(((s.words, tags[key]) for key, s in new.items()), +1)
        return replace(self, counts=counts, seen={**self.seen, **tags}, like=self.like or self)

    def without(self, sentences: Iterable[Sentence]) -> "Lexicon":
        """This lexicon as if it had never counted these sentences, whatever their tags are now.

        A sentence whose counted tags are not on record stays in, and is still called seen.
        """
        wordings = {fingerprint(sentence.words): sentence.words for sentence in sentences}
        old = {
            key: (words, tags) for key, words in wordings.items() if (tags := self.seen.get(key))
        }
        if not old:
            return self
        seen = {key: tags for key, tags in self.seen.items() if key not in old}
        counts = self._recount(old.values(), -1)
        return replace(self, counts=counts, seen=seen, like=self.like or self)

    def retagged(self, tagset: Tagset, fine_tags: Mapping[str, str]) -> "Lexicon":
        """Its counts and word list in another tagset, given the new name of each fine tag."""
        if (
            tagset.fine_names
            == self.tagset.fine_names
            == tuple(map(fine_tags.get, tagset.fine_names))
        ):
            return replace(self, tagset=tagset, edits={}, like=self.like or self)
        counts: dict[str, dict[str, int]] = {}
        for word, tags in self.counts.items():
            entry = counts[word] = {}
            for tag, times in tags.items():
                entry[fine_tags[tag]] = entry.get(fine_tags[tag], 0) + times
        sets = {
            tags: tuple(sorted({fine_tags[t] for t in tags})) for tags in {*self.listed.values()}
        }
        listed = {word: sets[tags] for word, tags in self.listed.items()}
        old, new = tag_codes(self.tagset), tag_codes(tagset)
        table = {ord(old[theirs]): new[ours] for theirs, ours in fine_tags.items()}
        seen = {key: codes and codes.translate(table) for key, codes in self.seen.items()}
        return replace(
            self, tagset=tagset, counts=counts, listed=listed, edits={}, seen=seen, like=None
        )

    def to_dict(self) -> dict[str, Any]:
        entries = {"counts": self.counts, "listed": self.listed, "edits": self.edits}
        seen = sorted(self.seen)
        counted = {"seen": seen, "seen_tags": [self.seen[key] for key in seen]}
        return entries | counted | self.language.to_dict()

    @classmethod
    def from_dict(cls, tagset: Tagset, data: Mapping[str, Any]) -> "Lexicon":
        shared = functools.cache(lambda *tags: tags)  # Most words have one of a few lists of tags.
        listed = {word: shared(*tags) for word, tags in data["listed"].items()}
        edits = {word: tuple(tags) for word, tags in data["edits"].items()}
        seen = dict(zip_longest(data["seen"], data.get("seen_tags", ())))
        return cls(tagset, data["counts"], listed, edits, seen, language=language_from_dict(data))

    def _recount(self, coded: Iterable[tuple[Sequence[str], str]], step: int) -> Counts:
        """The counts after adding `step` for each word of these sentences, with its tag's code."""
        occurrences = Counter(
            pair for words, codes in coded for pair in zip(words, codes, strict=False)
        )
        tag_of = {code: tag for tag, code in tag_codes(self.tagset).items()}
        counts = dict(self.counts)
        for (spelling, code), times in occurrences.items():
            if tag := tag_of.get(code):
                tags = dict(counts.pop(word := plain(spelling), {}))
                if (total := tags.pop(tag, 0) + step * times) > 0:
                    tags[tag] = total
                if tags:
                    counts[word] = tags
        return counts

    def _look_up(self, word: str) -> tuple[tuple[str, float], ...]:
        lower = self.language.fold(word)
        listed = self.listed.get(lower, ())
        if not (occurrences := self.any_case.get(lower)) and lower not in self.edited:
            signature = signature_of(word, listed)  # Many rare words share one.
            if (ranked := self._guessed.get(signature)) is None:
                make_room(self._guessed)
                ranked = self._guessed[signature] = self._ranked(self._guesser.guess(word, listed))
            return ranked
        weights = self._guesser.guess(word, listed)  # worth one occurrence
        if occurrences:
            own = self.counts.get(word, {})
            for tag, times in occurrences.items():
                same = own.get(tag, 0)
                weights[tag] = weights.get(tag, 0.0) + (same + _OTHER_CASE * (times - same))
        if lower in self.edited:
            weights = self._restricted(weights, self.edited[lower])
        return self._ranked(weights)

    def _ranked(self, weights: Mapping[str, float]) -> tuple[tuple[str, float], ...]:
        # In a tie the tagset's order decides, since it lists the likeliest fine tags first.
        ranked = sorted(weights, key=self._places.__getitem__)
        ranked.sort(key=weights.__getitem__, reverse=True)
        total = sum(map(weights.__getitem__, ranked))
        return tuple([(tag, weights[tag] / total) for tag in ranked])

    def _restricted(self, weights: dict[str, float], tags: tuple[str, ...]) -> dict[str, float]:
        least = max(weights.values()) / 10
        kept: dict[str, float] = {}
        for tag in tags:
            options = self.tagset.fine[tag]
            best = max(options, key=lambda fine: weights.get(fine, 0.0))
            kept |= {fine: weights[fine] for fine in options if weights.get(fine, 0.0) > least}
            kept[best] = max(weights.get(best, 0.0), least)
        return kept

    @functools.cached_property
    def _looked_up(self) -> dict[str, tuple[tuple[str, float], ...]]:
        return {}

    @functools.cached_property
    def _guessed(self) -> dict[Signature, tuple[tuple[str, float], ...]]:
        return {}

    @functools.cached_property
    def _candidates(self) -> dict[tuple[str, float], tuple[str, ...]]:
        return {}

    @functools.cached_property
    def any_case(self) -> Counts:
        """The counts by the folded word."""
        tally, old = (self.like.any_case, self.like.counts) if self.like else ({}, {})
        fold = self.language.fold
        return retallied(tally, old, self.counts, lambda word, tags: [(fold(word), tags)])

    @functools.cached_property
    def edited(self) -> Mapping[str, tuple[str, ...]]:
        """The edits by the folded word."""
        return {self.folded(word): tags for word, tags in self.edits.items()}

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        return {tag: place for place, tag in enumerate(self.tagset.fine_names)}

    @functools.cached_property
    def _named(self) -> dict[tuple[str, str], str]:
        """By word and tag: the fine tag of the first mapping that names the word itself."""
        coarse, fine = self.tagset.coarse, self.tagset.fine_names
        rows = [row for row in reversed(self.tagset.ud) if row.tag in fine]
        return {(word, coarse[row.tag]): row.tag for row in rows for word in row.words}

    @functools.cached_property
    def _guesser(self) -> Guesser:
        like = self.like._guesser if self.like and self.like.listed is self.listed else None
        # Another language starts with few counts, and a stop must not start out as a noun.
        marks = () if self.language.is_english else self.tagset.fine_members("punctuation")
        return Guesser(self.tagset, self.counts, self.listed, like, marks)
