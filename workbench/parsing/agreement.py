"""Whether a subject's head and its verb agree in number. Where in doubt, it says nothing."""

from collections.abc import Sequence

from workbench.corpus.tagset import Tagset
from workbench.parsing.parse import Disagreement, Parse

_SINGULAR, _PLURAL = "singular", "plural"
# English words whose tag does not settle the number of their verb.
_EITHER_NUMBER = frozenset(
    ["all", "any", "bunch", "couple", "dozen", "few", "half", "lot", "lots", "majority", "many", "minority", "more", "most", "none", "number", "part", "percent", "plenty", "portion", "quarter", "remainder", "rest", "series", "several", "some", "species", "third", "total", "variety", "%", "data", "media", "means", "news", "police", "people", "staff", "family", "team", "crew", "committee", "government", "public", "what"]
)


class Agreement:
    """The check for one tagset. It needs the classes `singular`, `plural` and `finite`."""

    def __init__(self, tagset: Tagset) -> None:
        members = tagset.fine_members
        self._numbers = {tag: number for number in (_SINGULAR, _PLURAL) for tag in members(number)}
        self._verbs, self._nominals = members("verb"), members("nominal")
        self._finite, self._names = members("finite"), members("name")
        self._coordinators, self._existentials = members("coordinator"), members("existential")
        self._phrase_ends = self._verbs.union(
            *map(members, ("preposition", "clause-opener", "punctuation", "coordinator"))
        )

    def check(self, parse: Parse) -> Disagreement | None:
        if parse.subject is None or parse.head is None or not parse.kind.in_scope:
            return None
        tags, head, verb = parse.fine_tags, parse.head, parse.subject[1]
        while verb < len(tags) and tags[verb] not in self._verbs:
            verb += 1
        # Modals, past tenses and participles have no number.
        wanted = self._numbers.get(tags[verb]) if verb < len(tags) else None
        if wanted is None:
            return None
        end, there = parse.subject[1], tags[head] in self._existentials
        if there:
            head, end = self._noun_after(tags, verb), len(tags)
        number = self._numbers.get(tags[head])
        if number in (None, wanted) or head == verb or parse.words[head].lower() in _EITHER_NUMBER:
            return None
        what = f"“{parse.words[head]}” is {number}"
        if self._coordinators.intersection(tags[head:end]):
            if number == _SINGULAR:
                return None
        elif number == _PLURAL and tags[head] in self._names:  # the United States is
            return None
        return Disagreement(head, verb, f"{what}, but “{parse.words[verb]}” is {wanted}")

    def _noun_after(self, tags: Sequence[str], verb: int) -> int:
        """The last nominal of the phrase that follows “there is”, or else the verb."""
        noun = verb
        for word in range(verb + 1, len(tags)):
            if tags[word] in self._nominals:
                noun = word
            elif noun != verb or tags[word] in self._phrase_ends - self._verbs:
                break
        return noun
