"""Whether an English subject and its verb agree in number. Where in doubt, it says nothing."""

from collections.abc import Sequence

from workbench.corpus.analysis import Kind
from workbench.corpus.spans import Span
from workbench.corpus.tagset import Tagset
from workbench.languages.english.word_list import word_set
from workbench.models.parse import Disagreement

_SINGULAR, _PLURAL = "singular", "plural"

# English words whose tag does not settle the number of their verb.
_PARTS = word_set("all half lot lots most plenty rest some")
_QUANTITIES = _PARTS | word_set(
    "any bunch couple dozen handful host majority minority more none number pair part percent "
    "portion proportion quarter range remainder series set third total variety %"
)
_EITHER_NUMBER = _QUANTITIES | word_set(
    "aircraft audience committee council crew data economics family fish following government "
    "headquarters means media news police politics public sheep species staff statistics team "
    "what which who"
)
_NUMBERS = dict.fromkeys(word_set("another each either much one that this"), _SINGULAR)
_NUMBERS |= dict.fromkeys(word_set("both few many several these those"), _PLURAL)
_MEASURES = word_set(
    "seconds minutes hours days weeks months years dollars pounds euros miles metres meters "
    "kilometres kilometers feet inches litres liters degrees volts"
)
_LIST_REACH = 6  # words from a list's first noun to its coordinator
_NOT_WITH_I = word_set("are were 're ’re")
_NOT_BASE_FORMS = word_set("be been being having")


class AgreementCheck:
    """The check for one tagset. It needs the classes `singular`, `plural` and `finite`."""

    def __init__(self, tagset: Tagset) -> None:
        members, coarse = tagset.fine_members, tagset.coarse
        self._numbers = {tag: number for number in (_SINGULAR, _PLURAL) for tag in members(number)}
        self._verbs, self._nominals = members("verb"), members("nominal")
        self._finite, self._names = members("finite"), members("name")
        self._coordinators, self._existentials = members("coordinator"), members("existential")
        self._adverbs, tensed = members("adverb"), {coarse[tag] for tag in self._finite}
        self._base_forms = {tag for tag in self._verbs - self._finite if coarse[tag] in tensed}
        self._attachments = self._verbs | members("preposition") | members("clause-opener")
        self._breaks = members("preposition") | members("clause-opener") | members("punctuation")

    def applies(self, kind: Kind, confidence: float) -> bool:
        return kind is Kind.DECLARATIVE

    def check(
        self, words: Sequence[str], tags: Sequence[str], subject: Span, head: int
    ) -> Disagreement | None:
        verb, wanted = self._verb_after(words, tags, end := subject[1])
        if wanted is None:  # Modals and past tenses have no number.
            return None
        if words[head] in ("I", "i") and head == end - 1:
            form = words[verb].lower()
            fits = form == "was" or (wanted == _PLURAL and form not in _NOT_WITH_I)
            return None if fits else Disagreement(head, verb, f"“I” does not take “{words[verb]}”")
        if tags[head] in self._existentials:
            head = self._noun_after(tags, verb)
            # “There is a pump and a valve” and “there are a pump and a valve” are both used.
            joined = wanted == _PLURAL and not self._coordinators.isdisjoint(
                tags[head : head + _LIST_REACH]
            )
            if head == verb or joined:
                return None
            end = head + 1
        number, what = self._number_of(words, tags, head, end)
        if number in (None, wanted):
            return None
        return Disagreement(head, verb, f"{what} {number}, but “{words[verb]}” is {wanted}")

    def _verb_after(
        self, words: Sequence[str], tags: Sequence[str], end: int
    ) -> tuple[int, str | None]:
        """The first finite verb, and its number."""
        follows_subject = True
        for word in range(end, len(tags)):
            if tags[word] in self._finite:
                return word, self._numbers.get(tags[word])
            # A plural verb that does not agree is easily taken for its base form.
            if follows_subject and tags[word] in self._base_forms:
                is_plain = words[word].isalpha() and words[word].islower()
                return word, _PLURAL if is_plain and words[word] not in _NOT_BASE_FORMS else None
            follows_subject &= tags[word] in self._adverbs
        return end, None

    def _number_of(
        self, words: Sequence[str], tags: Sequence[str], head: int, end: int
    ) -> tuple[str | None, str]:
        """The number of the phrase that ends at `end`, and the words that lead up to saying so."""
        own = self._number_of_word(words, tags, head)
        if self._coordinators.isdisjoint(tags[head:end]):
            return own, f"“{words[head]}” is"
        link = next(word for word in range(head, end) if tags[word] in self._coordinators)
        if not self._attachments.isdisjoint(tags[head:link]):
            # The coordinator may belong to a modifier, and leave the head's number as it is.
            return own if own == _PLURAL else None, f"“{words[head]}” is"
        if words[link].lower() == "and":
            is_one_thing = words[head - 1].lower() in ("each", "every") or words[head] == "Each"
            return None if is_one_thing else _PLURAL, "a subject joined by “and” is"
        nearest = self._noun_after(tags[:end], link)
        if words[link].lower() in ("or", "nor") and nearest == end - 1:
            return self._number_of_word(words, tags, nearest), f"the nearer “{words[nearest]}” is"
        return None, ""

    def _number_of_word(self, words: Sequence[str], tags: Sequence[str], head: int) -> str | None:
        word, tag = words[head].lower(), tags[head]
        if word == "number" and head and words[head - 1].lower() == "the":
            return _SINGULAR
        if word in _PARTS and tuple(words[head + 1 : head + 2]) == ("of",):  # Most of it is.
            whole = self._noun_after(tags, head + 1)
            return (
                None if words[whole].lower() in _EITHER_NUMBER else self._numbers.get(tags[whole])
            )
        if word in _EITHER_NUMBER or word in _MEASURES:  # Ten minutes is enough.
            return None
        if tag in self._verbs:  # The subject is a clause.
            return _SINGULAR
        number = _NUMBERS.get(word) or self._numbers.get(tag)
        return None if number == _PLURAL and tag in self._names else number  # the United States

    def _noun_after(self, tags: Sequence[str], start: int) -> int:
        """The last nominal of the phrase that follows `start`, or else `start`."""
        noun = start
        for word in range(start + 1, len(tags)):
            if tags[word] in self._nominals:
                noun = word
            elif tags[word] in self._breaks or (noun != start and tags[noun] in self._numbers):
                break
        return noun
