"""Agreement in number between subject and verb, in a language of which nothing else is known."""

from collections import Counter
from collections.abc import Iterable, Sequence

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span
from workbench.lexicon.lexicon import Lexicon
from workbench.models.parse import Disagreement

_NUMBERS = ("singular", "plural")
_ENOUGH, _ENOUGH_OF_EACH = 20, 4  # sentences that agree
_EXCEPTIONS = 0.03
_CONFIDENT = 0.7


class NumberAgreement:
    """It checks only simple sentences, and only words whose number the lexicon is sure of."""

    def __init__(self, lexicon: Lexicon) -> None:
        members, self._lexicon = lexicon.tagset.fine_members, lexicon
        self._numbers = {tag: number for number in _NUMBERS for tag in members(number)}
        self._finite, self._coordinators = members("finite"), members("coordinator")

    def applies(self, kind: Kind, confidence: float) -> bool:
        return confidence >= _CONFIDENT

    def check(
        self, words: Sequence[str], tags: Sequence[str], subject: Span, head: int
    ) -> Disagreement | None:
        if (verb := self._verb(tags, subject)) is None:
            return None
        of_head, of_verb = self._number(words[head]), self._number(words[verb])
        if not (of_head and of_verb) or of_head == of_verb:
            return None
        return Disagreement(
            head, verb, f"“{words[head]}” is {of_head}, but “{words[verb]}” is {of_verb}"
        )

    def is_borne_out(self, sentences: Iterable[Sentence]) -> bool:
        """Whether the checked sentences agree in both numbers, and next to none fails to."""
        pairs = Counter[tuple[str | None, str | None]]()
        for sentence in sentences:
            if (gold := sentence.annotation) and gold.subject and gold.head is not None:
                tags = self._lexicon.fine_tags(sentence)
                if (verb := self._verb(tags, gold.subject)) is not None:
                    words = sentence.words
                    pairs[self._number(words[gold.head]), self._number(words[verb])] += 1
        agreeing = [pairs[number, number] for number in _NUMBERS]
        failing = pairs["singular", "plural"] + pairs["plural", "singular"]
        is_attested = sum(agreeing) >= _ENOUGH and min(agreeing) >= _ENOUGH_OF_EACH
        return is_attested and failing <= _EXCEPTIONS * sum(agreeing)

    def _verb(self, tags: Sequence[str | None], subject: Span) -> int | None:
        """The only finite verb outside a subject that is not coordinated."""
        first, end = subject
        verbs = [n for n, tag in enumerate(tags) if tag in self._finite and not first <= n < end]
        is_simple = len(verbs) == 1 and self._coordinators.isdisjoint(tags[first : end + 1])
        return verbs[0] if is_simple else None

    def _number(self, word: str) -> str | None:
        """The number that the word had whenever it was counted."""
        tags = self._lexicon.any_case.get(self._lexicon.folded(word), ())
        numbers = set(map(self._numbers.get, tags))
        return numbers.pop() if len(numbers) == 1 else None
