"""The phrases of a treebank's sentences that new sentences can be made of."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from workbench.corpus.sentence import Sentence
from workbench.corpus.treebank import TreeWord, tree_of
from workbench.lexicon.lexicon import Lexicon

TaggedWord = tuple[str, str | None]
"""A word and its fine tag."""

_LONGEST = 24
_ARGUMENTS = frozenset(("nsubj", "obj", "obl", "nmod", "appos"))
_LINKS = frozenset(("case", "cc", "mark", "punct"))
_CLAUSAL = frozenset(("cop", "nsubj", "csubj", "expl", "aux", "parataxis", "list", "goeswith"))


class PhraseType(Enum):
    NOUN_PHRASE = auto()  # one that ends with its head
    LONG_NOUN_PHRASE = auto()
    NOUN_WITH_CLAUSE = auto()
    PRONOUN = auto()
    GERUND = auto()
    PARTICIPLE = auto()  # a passive one, and what follows it
    VERB_PHRASE = auto()  # an active verb in its base form, and what follows it
    PAST_VERB_PHRASE = auto()
    REPORTING_VERB = auto()
    OPENING_CLAUSE = auto()
    OPENING_PHRASE = auto()


class TaggedPhrase(NamedTuple):
    tokens: list[TaggedWord]
    head: int
    plural: bool
    aside: bool = False  # it ends with words that a comma sets off


def phrases_of(
    sentences: Iterable[Sentence], lexicon: Lexicon
) -> dict[PhraseType, list[TaggedPhrase]]:
    """The phrases of those sentences that have a dependency tree, by type."""
    by_type = defaultdict[PhraseType, list[TaggedPhrase]](list)
    for sentence in sentences:
        if tree := _tree(sentence):
            for phrase_type, phrase in _PhraseExtractor(
                tokens_of(sentence, lexicon), tree
            ).phrases():
                if len(phrase.tokens) <= _LONGEST and _is_whole(phrase_type, phrase):
                    by_type[phrase_type].append(phrase)
    return dict(by_type)


def _is_whole(phrase_type: PhraseType, phrase: TaggedPhrase) -> bool:
    """Whether its brackets and quotes pair up. Like a subject, a noun phrase may lack a `)`."""
    words = [word for word, _ in phrase.tokens]
    unclosed = words.count("(") - words.count(")")
    may_lack = phrase_type in (PhraseType.LONG_NOUN_PHRASE, PhraseType.NOUN_WITH_CLAUSE)
    return 0 <= unclosed <= may_lack and words.count('"') % 2 == 0


def tokens_of(sentence: Sentence, lexicon: Lexicon) -> list[TaggedWord]:
    """The words with their fine tags. The first loses a capital that only begins the sentence."""
    tokens = list(zip(sentence.words, lexicon.fine_tags(sentence), strict=True))
    word, tag = tokens[0]
    if word != "I" and word.istitle() and tag not in lexicon.tagset.fine_members("name"):
        tokens[0] = word.lower(), tag
    return tokens


def _tree(sentence: Sentence) -> list[TreeWord]:
    """The “both” of “both A and B” counts as a determiner."""
    return [
        word._replace(relation="det") if word.subtype == "preconj" else word
        for word in tree_of(sentence)
    ]


class _PhraseExtractor:
    def __init__(self, tokens: list[TaggedWord], tree: list[TreeWord]) -> None:
        self._tokens, self._tree = tokens, tree
        self._children = defaultdict[int, list[int]](list)
        for index, word in enumerate(tree):
            self._children[word.parent].append(index)
        # Only words that hang from the root are cut out, so a faulty tree does no harm.
        self._order = list(self._children[-1])
        for index in self._order:
            self._order += self._children[index]
        self._first, self._last = list(range(len(tree))), list(range(len(tree)))
        for index in reversed(self._order):
            if (parent := tree[index].parent) >= 0 and tree[index].relation != "punct":
                self._first[parent] = min(self._first[parent], self._first[index])
                self._last[parent] = max(self._last[parent], self._last[index])

    def phrases(self) -> Iterable[tuple[PhraseType, TaggedPhrase]]:
        for index in self._order:
            word = self._tree[index]
            if word.upos in ("NOUN", "PROPN", "PRON", "NUM") and word.relation in _ARGUMENTS:
                yield from self._of_noun(index)
            elif word.upos == "VERB" and word.relation not in ("amod", "case", "compound"):
                yield from self._of_verb(index)

    def _of_noun(self, index: int) -> Iterable[tuple[PhraseType, TaggedPhrase]]:
        word, below = self._tree[index], self._relations(index)
        if word.relation == "obl" and self._tree[self._first[index]].upos == "ADP":
            yield PhraseType.OPENING_PHRASE, self._cut(self._first[index], index)
        links = [c for c in self._children[index] if self._tree[c].relation in _LINKS]
        first = max([self._first[index], *(self._last[c] + 1 for c in links if c < index)])
        if first > index:
            return  # Arcs cross, so that its preposition's phrase ends after it.
        if first > self._first[index] and self._tree[first - 1].upos == "PUNCT":
            return  # It would lose the words before a comma or a hyphen.
        if below & _CLAUSAL or self._tree[self._last[index]].upos == "PART":
            return
        starts = (self._first[child] for child in self._children[index] if child > index)
        after_comma = any(
            self._tokens[start - 1][0] == "," for start in starts if start <= self._last[index]
        )
        plural = "Number=Plur" in word.feats or "conj" in below or word.upos == "NUM"
        phrase = self._cut(first, index)._replace(
            plural=plural, aside=after_comma and "conj" not in below
        )
        if "acl" in below:
            yield PhraseType.NOUN_WITH_CLAUSE, phrase
        elif self._last[index] > index:
            yield PhraseType.LONG_NOUN_PHRASE, phrase
        elif word.upos in ("NOUN", "PROPN"):
            yield PhraseType.NOUN_PHRASE, phrase
        elif word.relation == "nsubj" and "PronType=Prs" in word.feats:
            yield (
                PhraseType.PRONOUN,
                phrase._replace(plural="Number=Sing|Person=3" not in word.feats),
            )

    def _of_verb(self, index: int) -> Iterable[tuple[PhraseType, TaggedPhrase]]:
        word, below = self._tree[index], self._relations(index)
        opener = self._tokens[self._first[index]][0].lower()
        if word.relation == "advcl" and ("mark" in below or opener in ("when", "where")):
            yield PhraseType.OPENING_CLAUSE, self._cut(self._first[index], index)
        quotes = (c for c in self._children[index] if self._tree[c].relation == "ccomp")
        if "VerbForm=Fin" in word.feats and any(q < index or self._reports(index) for q in quotes):
            yield PhraseType.REPORTING_VERB, TaggedPhrase([self._tokens[index]], 0, False)
        if below & {"conj", "parataxis"} or any(
            self._tree[c].relation == "nsubj" and c > index for c in self._children[index]
        ):
            return
        phrase = self._cut(index, index)
        if "Voice=Pass" in word.feats:
            if "obl" in below:
                yield PhraseType.PARTICIPLE, phrase
        elif word.lemma != "be":
            if self._tokens[index][0].endswith("ing") and "obj" in below:
                yield PhraseType.GERUND, phrase
            if "Tense=Past|VerbForm=Fin" in word.feats:
                yield PhraseType.PAST_VERB_PHRASE, phrase
            yield (
                PhraseType.VERB_PHRASE,
                phrase._replace(tokens=[(word.lemma, None), *phrase.tokens[1:]]),
            )

    def _reports(self, index: int) -> bool:
        """Whether a verb before its clause could follow it too, as in “traders say”."""
        below = [self._tree[child] for child in self._children[index]]
        has_speaker = any(w.relation == "nsubj" and w.upos in ("NOUN", "PROPN") for w in below)
        is_plain = self._relations(index).isdisjoint(("obj", "iobj", "xcomp", "expl"))
        return has_speaker and is_plain and self._tree[index].lemma not in ("be", "mean")

    def _relations(self, index: int) -> set[str]:
        return {self._tree[child].relation for child in self._children[index]}

    def _cut(self, first: int, head: int) -> TaggedPhrase:
        return TaggedPhrase(self._tokens[first : self._last[head] + 1], head - first, False)
