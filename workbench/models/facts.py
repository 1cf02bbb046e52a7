"""The input of one weight, as a fact about the sentence: “list” comes just after the verb “is”.

It reads only the weight's atoms and the words that their routes led to, so it serves every layer.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.core.wording import with_article
from workbench.corpus.spans import Span
from workbench.corpus.tagset import CLOSE, OPEN, START, Tagset
from workbench.corpus.tokens import has_letter_or_digit
from workbench.corpus.word_classes import word_class
from workbench.grammar.strings import string_of
from workbench.models import phrasing
from workbench.models.linear.names import Atom, Basis, Route
from workbench.models.model import Part
from workbench.models.parse import Parse

_TAG_ATTRIBUTES = ("tag", "fine", "guess", "opening_tag")
_WORD_ATTRIBUTES = ("word", "prefix4", "landmark", "gloss", "number", "closing_word")
_NO_WORD = -1
_SENTENCE = "the sentence"
_QUOTED_WORDS = 7
_ROUGH, _VAGUE = 0.7, 0.4
"""The clarity of a clause that names no other word, and of one about letters or what is absent."""


class Fact(NamedTuple):
    text: str  # a clause, without a capital letter
    words: frozenset[int]  # the positions of the words that it names
    subject: int  # the word that every clause is about, or -1
    clarity: float  # from 0 to 1: how much of the input it tells, and how plainly
    is_bare: bool = False  # The input is the word itself, and the text only quotes it.

    @property
    def predicate(self) -> str:
        """What follows the first word that it quotes."""
        return self.text.partition("”")[2]

    @property
    def gist(self) -> object:
        """Equal for two facts that read alike, as those do that relate the same words."""
        return self.words if len(self.words) > 1 else (self.words, self.predicate)


class _Clause(NamedTuple):
    subject: int | str  # a word's position, or else text, which is empty in “there is a comma”
    predicate: str
    words: tuple[int, ...] = ()
    clarity: float = 1.0


def fact_of(
    part: Part,
    parse: Parse,
    tagset: Tagset,
    span: Span | None = None,
    about: int = _NO_WORD,
    tag_in_question: bool = False,
) -> Fact | None:
    """What the part's input says of the parse, or `None` if it has no everyday words.

    `span` is the one that the part scores. The fact is told of the word `about` where it can be.
    If that word's tag is in question, the fact does not assume it.
    """
    return _FactBuilder(part, parse, tagset, span, about, tag_in_question).fact()


def quoted(words: Sequence[str], first: int, end: int) -> str:
    """The words in quotation marks. Of a long stretch, only the words at each end are given."""
    shown = words[first:end]
    if len(shown) > _QUOTED_WORDS:
        shown = [*shown[:3], "…", *shown[-2:]]
    return f"“{' '.join(shown)}”"


class _FactBuilder:
    def __init__(
        self,
        part: Part,
        parse: Parse,
        tagset: Tagset,
        span: Span | None,
        about: int,
        tag_in_question: bool,
    ) -> None:
        self._part, self._words, self._tagset, self._span = part, parse.words, tagset, span
        self._atoms = part.weight.atoms
        self._classes: dict[int, str] = {}  # the words that are read; "" if not their tags
        is_tuple = not part.weight.template and not any(atom.places for atom in self._atoms)
        if is_tuple:
            self._read_tuple(parse)
        for atom in self._atoms:
            self._read_word(atom)
        inside = [at for at in self._classes if self._is_word(at)]
        anchors = about, part.word, *(at for at in inside if at == part.places.get(("head",)))
        self._anchor = next(filter(self._is_word, (*anchors, *inside)), _NO_WORD)
        if tag_in_question and self._anchor in self._classes:
            self._classes[self._anchor] = ""

    def fact(self) -> Fact | None:
        clauses, untold = [], 0
        for atom in self._atoms:
            own = [*self._of_routes(atom), *self._of_value(atom)]
            is_read = atom.attribute in (*_TAG_ATTRIBUTES, *_WORD_ATTRIBUTES, "side", "label")
            untold += bool(atom.places) and not (own or is_read)
            clauses += own
        told = {word for clause in clauses if clause.clarity >= _ROUGH for word in clause.words}
        clauses = list(dict.fromkeys([*self._of_positions(told), *clauses]))
        # Of clauses that are equally clear, a question mark tells most.
        clauses.sort(key=lambda clause: (-clause.clarity, clause.subject != _SENTENCE))
        share = 1 - untold / len(self._atoms)
        if self._is_full_stop(self._anchor):
            share *= _VAGUE
        if clauses:
            return self._joined(clauses, share)
        if (word := self._anchor) not in self._classes:
            return None
        named, bare = frozenset([word]), self._quoted(word)
        if kind := self._classes[word]:
            return Fact(f"{bare} is {with_article(kind)}", named, word, share * _VAGUE)
        if any(atom.attribute == "word" for atom in self._atoms):
            return Fact(bare, named, word, share * _ROUGH, is_bare=True)
        return None

    def _joined(self, clauses: list[_Clause], share: float) -> Fact:
        """The first clause, and one more about the same thing if there is one that is as clear."""
        (subject, predicate, words, clarity), *others = clauses
        alike = (c for c in others if (c.subject, c.clarity) == (subject, clarity))
        if subject != "" and (second := next(alike, None)):
            verb = predicate.split()[0]
            predicate += f" and {second.predicate.removeprefix(f'{verb} ')}"
            words += second.words
        if isinstance(subject, str):
            text, subject = f"{subject} {predicate}".strip(), _NO_WORD
        else:
            text = f"{self._named(subject)} {predicate}"
        named = frozenset(filter(self._is_word, (subject, *words)))
        return Fact(text, named, subject, share * clarity)

    def _read_tuple(self, parse: Parse) -> None:
        """A tuple has no routes, so its tags are looked for in the string, near the part's word."""
        symbols = [atom.value for atom in self._atoms if atom.value in self._tagset.symbols]
        wanted = tuple(symbol for symbol in symbols if symbol != START)
        string = string_of(parse.tags, self._span)[1:]
        places = string_of(range(len(parse.tags)), self._span)[1:]
        starts = [at for at in range(len(string)) if string[at : at + len(wanted)] == wanted]
        if not (wanted and starts):
            return
        start = 0 if START in symbols else min(starts, key=lambda at: abs(at - self._part.word))
        if START in symbols:
            self._classes[-1] = ""
        for tag, word in zip(wanted, places[start:], strict=False):
            if tag not in (OPEN, CLOSE) and isinstance(word, int):
                self._classes[word] = word_class(self._tagset, tag, self._words[word])

    def _read_word(self, atom: Atom) -> None:
        ends = {"opening_tag": 0, "closing_word": len(self._words) - 1}
        word = ends.get(atom.attribute, self._word_of(atom))
        if word is not None and atom.attribute in _TAG_ATTRIBUTES and self._is_word(word):
            self._classes[word] = word_class(self._tagset, atom.value, self._words[word])
        elif word is not None and atom.attribute in (*_TAG_ATTRIBUTES, *_WORD_ATTRIBUTES):
            self._classes.setdefault(word, "")
        elif atom.attribute == "side" and all(len(route) == 1 for route in atom.places):
            for slot in map(self._at, atom.places):
                if slot is not None and ("edge",) not in atom.places:
                    self._classes.setdefault(slot, "")

    def _of_positions(self, told: set[int]) -> Iterator[_Clause]:
        """Where the anchor stands among the other words that are read."""
        if (anchor := self._anchor) == _NO_WORD:
            return
        others = {word for word in self._classes if word != anchor and word not in told}
        before = self._run(others, anchor, -1)[::-1]
        after = self._run(others, anchor, 1)
        if anchor == 0 and -1 in others:
            yield _Clause(anchor, "begins the sentence")
        if after and self._is_full_stop(after[0]):
            yield _Clause(anchor, "is the last word of the sentence", clarity=_ROUGH)
            others, after = others.difference(after), []
        if before and after:
            between = f"{self._listed(before)} and {self._listed(after)}"
            yield _Clause(anchor, f"comes between {between}", (*before, *after))
        elif run := before or after:
            side = "after" if before else "before"
            yield _Clause(anchor, f"comes just {side} {self._listed(run)}", tuple(run))
        if anchor == len(self._words) - 1 and anchor + 1 in others:
            yield _Clause(anchor, "ends the sentence")
        for word in sorted(filter(self._is_word, others.difference(before, after))):
            if word == len(self._words) - 1 and not self._words[word].isalnum():
                ending = f"ends with {self._quoted(word)}"
                yield _Clause(
                    "the sentence", ending, (word,), _VAGUE if self._is_full_stop(word) else 1
                )
            elif word == 0 and self._part.places.get(("verb",)) != 0:
                yield _Clause(_SENTENCE, f"begins with {self._named(0)}", (0,), _ROUGH)
            else:
                side = "after" if word < anchor else "before"
                yield _Clause(anchor, f"comes {side} {self._named(word)}", (word,), _ROUGH)

    def _run(self, others: set[int], anchor: int, step: int) -> list[int]:
        """The words that are read on one side of the anchor, as far as the first gap."""
        run, word = list[int](), anchor + step
        while word in others and self._is_word(word):
            run, word = [*run, word], word + step
        return run

    def _of_routes(self, atom: Atom) -> Iterator[_Clause]:
        """How the word that the atom reads is reached: by a pointer, or as an edge of the span."""
        if (word := self._word_of(atom)) not in self._classes or not self._is_word(word):
            return
        assert word is not None
        *before, last = atom.places[0]
        if last in phrasing.POINTERS and (source := self._at(tuple(before))) is not None:
            if source != word and self._is_word(source):
                yield _Clause(source, phrasing.POINTERS[last].format(self._named(word)), (word,))
        elif not before and last in phrasing.EDGES_OF_SPAN and self._span and word != self._anchor:
            edge = phrasing.EDGES_OF_SPAN[last].format(self._named(word))
            yield _Clause(quoted(self._words, *self._span), edge, (word,))

    def _of_value(self, atom: Atom) -> Iterator[_Clause]:
        if len(atom.places) == 2:
            here, there = map(self._at, atom.places)
            if here is not None and there is not None and here != there:
                yield from self._of_pair(atom, here, there)
        elif atom.places and (atom.landmarks is not None or atom.attribute in phrasing.COUNTED):
            if atom.places[0][0] in phrasing.STRETCHES:
                yield from self._of_stretch(atom)
            elif (word := self._word_of(atom)) is not None and self._is_word(word):
                yield self._of_surroundings(atom, word, atom.attribute.endswith("_ahead"))
        elif (word := self._word_of(atom)) is not None and self._is_word(word):
            yield from self._of_attribute(atom, word)

    def _of_attribute(self, atom: Atom, word: int) -> Iterator[_Clause]:
        name, value, is_spelled = atom.attribute, atom.value, atom.basis is Basis.WORDS
        if predicate := phrasing.VALUES.get((name, value)):
            is_telling = name in ("relation", "inside", "enclosure") or name.startswith("free")
            if name != "shape" or word > 0:  # Any first word has a capital letter.
                yield _Clause(word, predicate, clarity=_ROUGH if is_telling else _VAGUE)
        elif name in phrasing.SPELLINGS and is_spelled and len(value) < len(self._words[word]):
            yield _Clause(word, phrasing.SPELLINGS[name].format(value), clarity=_VAGUE)
        elif name in phrasing.NEAREST_VERBS and is_spelled:
            yield _Clause(word, phrasing.NEAREST_VERBS[name].format(value))

    def _of_pair(self, atom: Atom, here: int, there: int) -> Iterator[_Clause]:
        """A measure of two words. Either may be an edge of the sentence."""
        if not self._is_word(here):
            here, there = there, here
        if not self._is_word(here):
            return
        if not self._is_word(there):
            if atom.landmarks is not None or atom.attribute in phrasing.COUNTED:
                yield self._of_surroundings(atom, here, there > here)
            return
        low, high = sorted((here, there))
        subject, other = (there, here) if there == self._anchor else (here, there)
        side, is_next = "before" if subject < other else "after", high - low == 1
        between = f"between {self._named(low)} and {self._named(high)}"
        if atom.attribute == "kinship" and atom.value in phrasing.KINSHIPS:
            yield _Clause(here, phrasing.KINSHIPS[atom.value].format(self._named(there)), (there,))
        elif atom.landmarks:
            words = quoted(self._words, low + 1, high)
            yield _Clause(words, f"stands {between}", (low, high), 0.9)
        elif atom.attribute in phrasing.COUNTED and atom.value != "0":
            what = phrasing.count_in_words(atom.value, phrasing.COUNTED[atom.attribute])
            yield _Clause("", f"{what} {between}", (low, high))
        elif is_next and atom.attribute in ("distance", "phrases"):
            yield _Clause(subject, f"comes just {side} {self._named(other)}", (other,))
        elif atom.attribute == "distance":
            distance = f"comes {high - low} words {side} {self._named(other)}"
            yield _Clause(subject, distance, (other,))
        elif atom.attribute == "phrases":
            yield _Clause("", f"there is no noun or verb {between}", (low, high), _VAGUE)

    def _of_surroundings(self, atom: Atom, word: int, ahead: bool) -> _Clause:
        """What lies between the word and one end of the sentence."""
        side, is_of_clauses = "after" if ahead else "before", atom.attribute.startswith("clauses")
        if atom.landmarks is None:
            what = phrasing.count_in_words(atom.value, phrasing.COUNTED[atom.attribute])
            clarity = _VAGUE if atom.value == "0" else 1
            return _Clause("", f"{what} {side} {self._named(word)}", (word,), clarity)
        if word == (len(self._words) - 1 if ahead else 0):
            return _Clause(word, f"{'ends' if ahead else 'begins'} the sentence")
        if not (nearest := [each for each in atom.landmarks[:2] if each != "stop"]):
            absent = "finite verb" if is_of_clauses else "noun or verb"
            return _Clause(word, f"has no {absent} {side} it", clarity=_VAGUE)
        what = phrasing.landmarks_in_words(nearest if ahead else nearest[::-1])
        return _Clause(word, f"has {what} {side} it", clarity=_ROUGH)

    def _of_stretch(self, atom: Atom) -> Iterator[_Clause]:
        """What one stretch of a whole parse holds."""
        stretch = str(atom.places[0][0])
        if self._span is None and stretch != "rest":
            return
        span = quoted(self._words, *self._span or (0, 0))
        head = self._quoted(self._part.places.get(("head",), 0))
        where = phrasing.STRETCHES[stretch].format(span=span, head=head)
        if (verb := self._part.places.get(("verb",))) is not None:
            where = where.replace("the verb", f"the verb {self._quoted(verb)}", 1)
        if atom.landmarks and stretch == "gap" and self._span and verb:
            between = tuple(range(self._span[1], verb))
            yield _Clause(quoted(self._words, self._span[1], verb), f"stands {where}", between)
        elif atom.landmarks:
            in_order = atom.landmarks[::-1] if atom.attribute == "ending" else atom.landmarks
            if telling := [each for each in in_order if each != "stop"]:
                is_plain = stretch == "subject" and telling == ["nominal"]
                what = phrasing.landmarks_in_words(telling[:3])
                yield _Clause("", f"there is {what} {where}", clarity=0.1 if is_plain else _ROUGH)
        elif atom.landmarks is None and atom.value != "0":
            thing = "main verb" if atom.attribute == "verbs" else phrasing.COUNTED[atom.attribute]
            yield _Clause("", f"{phrasing.count_in_words(atom.value, thing)} {where}")
        elif stretch == "gap" and self._span and verb == self._span[1]:
            follows = f"comes just before the verb {self._quoted(self._span[1])}"
            yield _Clause(quoted(self._words, *self._span), follows, (self._span[1],))

    def _at(self, route: Route) -> int | None:
        if route in self._part.places or not route or not isinstance(route[-1], int):
            return self._part.places.get(route)
        source = self._at(route[:-1])
        return None if source is None else source + route[-1]

    def _word_of(self, atom: Atom) -> int | None:
        return self._at(atom.places[0]) if len(atom.places) == 1 else None

    def _is_word(self, position: int | None) -> bool:
        return position is not None and 0 <= position < len(self._words)

    def _is_full_stop(self, word: int) -> bool:
        return word == len(self._words) - 1 and self._words[word] == "."

    def _quoted(self, word: int) -> str:
        return quoted(self._words, word, word + 1)

    def _named(self, word: int) -> str:
        """The word in quotation marks, after its class if the input reads that."""
        kind = self._classes.get(word) if has_letter_or_digit(self._words[word]) else ""
        if not kind and word != self._anchor and word == self._part.places.get(("verb",)):
            kind = "verb"
        return f"the {kind} {self._quoted(word)}" if kind else self._quoted(word)

    def _listed(self, run: list[int]) -> str:
        return self._named(run[0]) if len(run) == 1 else quoted(self._words, run[0], run[-1] + 1)
