"""Data augmentation: synthetic training sentences, put together from the phrases of real ones.

Most subjects in a treebank are a word or two long, and most verbs are common ones that cannot be
taken for nouns. In news and manuals it is not so, and these sentences make up the difference.
"""

import itertools
import random
import string
from collections import Counter
from collections.abc import Sequence

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.lexicon.lexicon import Lexicon
from workbench.models.pipeline.subject.phrases import (
    PhraseType,
    TaggedPhrase,
    TaggedWord,
    phrases_of,
    tokens_of,
)

_SUBJECTS = {
    PhraseType.PRONOUN: 15,
    PhraseType.NOUN_PHRASE: 33,
    PhraseType.LONG_NOUN_PHRASE: 25,
    PhraseType.NOUN_WITH_CLAUSE: 10,
    PhraseType.OPENING_PHRASE: 6,  # after a noun phrase
    PhraseType.PARTICIPLE: 6,  # after a noun phrase
    PhraseType.VERB_PHRASE: 7,  # in a relative clause, after a noun phrase
    PhraseType.GERUND: 3,
}
"""How often the subject is made of each type of phrase."""
_AFTER_A_NOUN = PhraseType.PARTICIPLE, PhraseType.VERB_PHRASE, PhraseType.OPENING_PHRASE
_NOUN_PHRASES = PhraseType.NOUN_PHRASE, PhraseType.LONG_NOUN_PHRASE
_FRAGMENTS = {
    PhraseType.NOUN_PHRASE: 25,
    PhraseType.LONG_NOUN_PHRASE: 30,
    PhraseType.NOUN_WITH_CLAUSE: 20,
    PhraseType.OPENING_CLAUSE: 10,
    PhraseType.OPENING_PHRASE: 8,
    PhraseType.PARTICIPLE: 4,
    PhraseType.GERUND: 3,
}
_HEADINGS, _IMPERATIVES, _REPORTS = 0.12, 0.06, 0.07
_TERSE = 0.04  # a word that is usually a noun and one in -s, as a verb and object or the reverse
_COMMANDS = 0.4  # of those
_STOPPED = 0.5  # of the fragments: they end with a full stop
_NEW_PREDICATES = 0.75  # The others are whole predicates, with whatever stood before their subject.
_PAST_TENSES = 0.42  # of the new predicates
_WITH_MODAL = 0.15  # of the new predicates
_MODALS = ("shall", "shall", "shall not", "must", "can", "may", "should")
_REFERENCES = 0.08  # of the subjects: they gain a number or an abbreviation
_SECOND_CLAUSES = 0.35  # after a new predicate
_OPENINGS = 0.25
_COMMAS = 0.7  # after an opening
_ASIDES = 0.25  # of what is put after a noun phrase: set off by a comma
_CLOSED = 0.9  # of the asides in subjects: by a second comma
_QUOTED, _INVERTED = 0.6, 0.5  # of the reports
_OPENED = 0.7  # of the quotations; the others began in an earlier sentence
_CONTINUED = 0.35  # of the reports: a phrase follows the reporting clause
_COMPLEX = 0.15  # of the subjects that are not plain: kept
_LONGEST_FRAME, _LONGEST_PLAIN_SUBJECT = 22, 18
_SHORTEST_NOUN = 5  # letters; a shorter head may be a pronoun
_LINKS = (", and", ", and", "and", ", but", ";", ", while", "because", "when", "if", "while")
_BASE, _PAST = 2, 3  # among a verb's forms, after the singular and the plural


def augment(
    sentences: Sequence[Sentence], lexicon: Lexicon, count: int, seed: int
) -> list[Sentence]:
    """`count` synthetic sentences, or none without dependency trees or a tagset with number."""
    phrases = phrases_of(sentences, lexicon)
    if not set(PhraseType) - {PhraseType.REPORTING_VERB} <= set(phrases):
        return []
    augmenter = _Augmenter(sentences, phrases, lexicon, random.Random(seed))
    return [augmenter.sentence() for _ in range(count)] if augmenter.is_ready else []


class _Augmenter:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        phrases: dict[PhraseType, list[TaggedPhrase]],
        lexicon: Lexicon,
        generator: random.Random,
    ) -> None:
        self._phrases, self._lexicon, self._random = phrases, lexicon, generator
        members = lexicon.tagset.fine_members
        self._verbs, self._finite = members("verb"), members("finite")
        self._numbers = members("singular"), members("plural")
        self._relative = min(members("relative"), default=None)
        self._frames: tuple[list[tuple[list[TaggedWord], list[TaggedWord]]], ...] = [], []
        for sentence in sentences:
            self._add_frame(sentence)
        lemmas = Counter(phrase.tokens[0][0] for phrase in phrases[PhraseType.VERB_PHRASE])
        self._forms = {lemma: forms for lemma in lemmas if (forms := self._inflected(lemma))}
        self._verb_phrases = [
            p.tokens for p in phrases[PhraseType.VERB_PHRASE] if p.tokens[0][0] in self._forms
        ]
        # Rare verbs get more than their share.
        self._shares = list(
            itertools.accumulate(lemmas[p[0][0]] ** -0.7 for p in self._verb_phrases)
        )
        nouns = members("nominal")
        self._usually_nouns = [v for v in self._forms if lexicon.likelihoods(v)[0][0] in nouns]
        complements = (p[2:] if p[1][0] == "the" else p[1:] for p in self._verb_phrases if p[2:])
        self._bare_plurals = [
            tokens
            for tokens in complements
            if tokens[0][1] in nouns & self._numbers[1] and tokens[0][0][:-1] in lexicon.listed
        ]
        self.is_ready = all((*self._frames, self._verb_phrases))

    def sentence(self) -> Sentence:
        draw, stop = self._random.random(), [self._token(".")]
        if draw > 1 - _TERSE and self._usually_nouns and self._bare_plurals:
            return self._terse()
        if draw < _HEADINGS:
            [phrase_type] = self._random.choices(list(_FRAGMENTS), list(_FRAGMENTS.values()))
            fragment = self._pick(phrase_type).tokens
            return self._finished([], None, fragment + stop * self._happens(_STOPPED))
        if draw < _HEADINGS + _IMPERATIVES:
            return self._finished(self._opening(), None, self._verb_phrase(_BASE) + stop)
        if (
            draw < _HEADINGS + _IMPERATIVES + _REPORTS
            and PhraseType.REPORTING_VERB in self._phrases
        ):
            return self._report()
        subject = self._subject()
        if self._happens(_NEW_PREDICATES):
            after = self._predicate(subject.plural) + self._second_clause() + stop
            return self._finished(self._opening(), subject, after)
        before, after = self._random.choice(self._frames[subject.plural])
        return self._finished(before or self._opening(), subject, after)

    def _terse(self) -> Sentence:
        """Without articles, “Pin notes to the wall” and “Frost bites at night” begin alike."""
        lemma, stop = self._random.choice(self._usually_nouns), [self._token(".")]
        if self._happens(_COMMANDS):
            verb = self._forms[lemma][_BASE]
            return self._finished([], None, [verb, *self._random.choice(self._bare_plurals), *stop])
        noun = self._pick(PhraseType.NOUN_PHRASE)
        subject = noun._replace(tokens=noun.tokens[noun.head :], head=0)
        return self._finished([], subject, self._verb_phrase(int(noun.plural)) + stop)

    def _report(self) -> Sentence:
        """Reported speech, followed by the speaker and the verb in either order."""
        subject = self._subject()
        _, after = self._random.choice(self._frames[subject.plural])
        said = subject.tokens + self._closers(subject, after) + after
        said = [*said[: -1 if len(said[-1][0]) == 1 else None], self._token(",")]
        if self._happens(_QUOTED):
            quote = [self._token('"')]
            said = quote * self._happens(_OPENED) + [_capitalised(said[0]), *said[1:], *quote]
        phrase_type = self._random.choice((PhraseType.PRONOUN, *_NOUN_PHRASES))
        speaker, verb = self._pick(phrase_type), self._pick(PhraseType.REPORTING_VERB).tokens
        if phrase_type is not PhraseType.PRONOUN and self._happens(_INVERTED):
            return self._finished(said + verb, speaker, [self._token(".")], Kind.INVERTED)
        more = self._pick(PhraseType.OPENING_PHRASE).tokens * self._happens(_CONTINUED)
        return self._finished(said, speaker, [*verb, *more, self._token(".")])

    def _subject(self) -> TaggedPhrase:
        """A random subject. Complex ones are rare, or the net would learn to overextend spans."""
        while True:
            phrase = self._any_subject()
            verbs = sum(tag in self._finite for _, tag in phrase.tokens)
            is_plain = verbs <= 1 and len(phrase.tokens) <= _LONGEST_PLAIN_SUBJECT
            if is_plain or self._happens(_COMPLEX):
                return self._with_reference(phrase) if self._happens(_REFERENCES) else phrase

    def _with_reference(self, phrase: TaggedPhrase) -> TaggedPhrase:
        """The phrase with “(ABC)”, “(4.2)” or “4.2” after its head, if that is a common noun."""
        head, tag = phrase.tokens[phrase.head]
        if not head.islower() or len(head) < _SHORTEST_NOUN or tag in self._verbs:
            return phrase
        letters = "".join(self._random.choices(string.ascii_uppercase, k=3))
        number = f"{self._random.randint(1, 20)}.{self._random.randint(1, 9)}"
        added = self._random.choice((["(", letters, ")"], ["(", number, ")"], [number]))
        before, after = phrase.tokens[: phrase.head + 1], phrase.tokens[phrase.head + 1 :]
        # A subject's last bracket lies outside it, and is added with the words that follow.
        added = added if after or len(added) == 1 else added[:-1]
        return phrase._replace(tokens=[*before, *map(self._token, added), *after])

    def _any_subject(self) -> TaggedPhrase:
        [phrase_type] = self._random.choices(list(_SUBJECTS), list(_SUBJECTS.values()))
        if phrase_type not in _AFTER_A_NOUN:
            return self._pick(phrase_type)
        noun, aside = self._pick(PhraseType.NOUN_PHRASE), self._happens(_ASIDES)
        if phrase_type is PhraseType.VERB_PHRASE:
            pronoun = self._random.choice(("which", "who", *("that",) * (2 - 2 * aside)))
            tail = [(pronoun, self._relative), *self._predicate(noun.plural)]
        elif phrase_type is PhraseType.OPENING_PHRASE and aside:  # an apposition
            tail = self._pick_from(*_NOUN_PHRASES).tokens
        else:
            tail = self._pick(phrase_type).tokens
        return noun._replace(tokens=noun.tokens + [self._token(",")] * aside + tail, aside=aside)

    def _predicate(self, plural: bool) -> list[TaggedWord]:
        if self._happens(_WITH_MODAL):
            modal = self._random.choice(_MODALS).split()
            return [*map(self._token, modal), *self._verb_phrase(_BASE)]
        if not self._happens(_PAST_TENSES):
            return self._verb_phrase(int(plural))
        return self._verb_phrase(_PAST) or self._pick(PhraseType.PAST_VERB_PHRASE).tokens

    def _second_clause(self) -> list[TaggedWord]:
        if not self._happens(_SECOND_CLAUSES):
            return []
        subject = self._pick_from(PhraseType.PRONOUN, PhraseType.NOUN_PHRASE)
        link = self._random.choice(_LINKS)
        return [*map(self._token, link.split()), *subject.tokens, *self._predicate(subject.plural)]

    def _opening(self) -> list[TaggedWord]:
        if not self._happens(_OPENINGS):
            return []
        phrase = self._pick_from(PhraseType.OPENING_CLAUSE, PhraseType.OPENING_PHRASE)
        return phrase.tokens + [self._token(",")] * (self._happens(_COMMAS))

    def _verb_phrase(self, form: int) -> list[TaggedWord]:
        [[(lemma, _), *rest]] = self._random.choices(self._verb_phrases, cum_weights=self._shares)
        return [self._forms[lemma][form], *rest] if form < len(self._forms[lemma]) else []

    def _inflected(self, lemma: str) -> tuple[TaggedWord, ...]:
        """The verb's forms, if the word list has them. Only a regular past is found."""
        listed, (singular, plural) = self._lexicon.listed, self._numbers
        with_s = lemma + "s", lemma + "es", lemma[:-1] + "ies"
        with_ed = lemma + "ed", lemma + "d", lemma[:-1] + "ied", lemma + lemma[-1:] + "ed"
        wanted = (
            (with_s, self._finite & singular),
            ([lemma], self._finite & plural),
            ([lemma], self._verbs - self._finite),
            (with_ed, self._finite - singular - plural),
        )
        forms = [
            [(word, tag) for word in words for tag in listed.get(word, ()) if tag in tags]
            for words, tags in wanted
        ]
        return (
            tuple(spellings[-1] for spellings in forms if spellings) if all(forms[:_PAST]) else ()
        )

    def _add_frame(self, sentence: Sentence) -> None:
        """Record the words before and after the subject, under each number that its verb allows."""
        gold = sentence.annotation
        if not (sentence.declarative and gold and gold.subject):
            return
        tokens, (first, end) = tokens_of(sentence, self._lexicon), gold.subject
        word, tag = next((token for token in tokens[end:] if token[1] in self._verbs), ("", None))
        needs_its_subject = not word.isalpha() or word == "am" or tokens[first][0] == "there"
        if not needs_its_subject and len(tokens) - (end - first) <= _LONGEST_FRAME:
            for frames, other in zip(self._frames, reversed(self._numbers), strict=True):
                if tag not in other:
                    frames.append((tokens[:first], tokens[end:]))

    def _happens(self, probability: float) -> bool:
        return self._random.random() < probability

    def _pick(self, phrase_type: PhraseType) -> TaggedPhrase:
        return self._random.choice(self._phrases[phrase_type])

    def _pick_from(self, *phrase_types: PhraseType) -> TaggedPhrase:
        return self._pick(self._random.choice(phrase_types))

    def _token(self, mark: str) -> TaggedWord:
        return mark, self._lexicon.likelihoods(mark)[0][0]

    def _closers(self, subject: TaggedPhrase, after: list[TaggedWord]) -> list[TaggedWord]:
        """The marks that end the phrase, which lie outside the subject."""
        words = [word for word, _ in subject.tokens]
        marks = ")" * (words.count("(") - words.count(")"))
        marks += "," * (subject.aside and after[0][0].isalpha() and self._happens(_CLOSED))
        return list(map(self._token, marks))

    def _finished(
        self,
        before: list[TaggedWord],
        subject: TaggedPhrase | None,
        after: list[TaggedWord],
        kind: Kind = Kind.DECLARATIVE,
    ) -> Sentence:
        middle = subject.tokens + self._closers(subject, after) if subject else []
        first, *rest = *before, *middle, *after
        words, fine = zip(_capitalised(first), *rest, strict=True)
        tags = tuple(map(self._lexicon.tagset.coarse.get, fine))
        if subject is None:
            return Sentence(words, Annotation(Kind.NO_SUBJECT, tags, fine_tags=fine))
        span = len(before), len(before) + len(subject.tokens)
        return Sentence(words, Annotation(kind, tags, span, span[0] + subject.head, fine))


def _capitalised(token: TaggedWord) -> TaggedWord:
    return token[0][0].upper() + token[0][1:], token[1]
