"""The spans and the kind that a phrase-structure tree with Penn labels implies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, OBJECT, SUBJECT, VERB, LabelledSpan
from workbench.corpus.tokens import has_letter_or_digit
from workbench.corpus.treebank import is_question
from workbench.formats.context import Context, WordTags

_CLAUSES = ("S", "SINV", "SQ", "SBARQ", "IP")
_WRAPPERS = ("", "ROOT", "TOP", "S1", "VROOT")
_PHRASES = (*_CLAUSES, *_WRAPPERS, "SBAR", "CP", "NP", "VP", "PP", "ADJP", "ADVP", "FRAG")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_ADJUNCTS = frozenset(("TMP", "ADV", "VOC", "LOC", "TPC"))
_OBJECT_FUNCTIONS = frozenset(("OB1", "OBJ", "ACC"))
_COPULAS = frozenset(("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"))


@dataclass(slots=True, eq=False)
class Phrase:
    label: str
    start: int
    end: int = 0
    children: list["Phrase"] = field(default_factory=list)
    gaps: list["Phrase"] = field(default_factory=list)  # its children that have no words
    trace: str = ""  # of a gap, the index of the phrase that has moved from it

    @property
    def category(self) -> str:
        return self._parts[0]

    @property
    def functions(self) -> list[str]:
        return self._parts[1:]

    @property
    def is_phrasal(self) -> bool:
        return self.category in _PHRASES and not self.label.startswith("-")

    @property
    def _parts(self) -> list[str]:
        return self.label.replace("=", "-").split("-")

    def below(self, *categories: str) -> list["Phrase"]:
        return [child for child in self.children if child.category in categories]

    def walk(self) -> Iterator["Phrase"]:
        yield self
        for child in self.children:
            yield from child.walk()


def annotate(tree: Phrase, words: Sequence[str], tags: WordTags, context: Context) -> Annotation:
    return _Analysis(tree, words, tags, context).annotation()


class _Analysis:
    def __init__(
        self, tree: Phrase, words: Sequence[str], tags: WordTags, context: Context
    ) -> None:
        self._tree, self._words, self._tags, self._context = tree, words, tags, context
        self._phrases = list(tree.walk())
        self._parents = {child: each for each in self._phrases for child in each.children}
        self._moved = {
            each.functions[-1]: each
            for each in self._phrases
            if each.category in ("WHNP", "WNP") and each.functions
        }

    def annotation(self) -> Annotation:
        main = _main_clause(self._tree)
        spans, number = list[LabelledSpan](), MAIN_CLAUSE
        for clause in self._phrases:
            if clause is not main and clause.category not in _CLAUSES:
                continue
            for place, roles in enumerate(self._clauses(clause)):
                is_main = clause is main and not place
                number += bool(roles) and not is_main
                its = MAIN_CLAUSE if is_main else number
                spans += (self._span(label, phrase, its) for label, phrase in roles.items())
        subject = self._subject(main)
        names = self._head(subject)[1:] if subject else ()
        kind, checked = self._kind(main, subject), frozenset(CLAUSE_LABELS)
        return self._context.annotation(kind, self._tags, None, None, names, tuple(spans), checked)

    def _kind(self, clause: Phrase, subject: Phrase | None) -> Kind:
        if is_question(self._words):
            return Kind.QUESTION
        if subject is None:
            return Kind.NO_SUBJECT
        verb = next((c for c in clause.children if c.category == "VP" or self._is(c, "verb")), None)
        if verb is None:
            return Kind.VERBLESS
        return Kind.INVERTED if verb.start < subject.start else Kind.DECLARATIVE

    def _is(self, phrase: Phrase, word_class: str) -> bool:
        members = self._context.translator.members(word_class)
        return not phrase.children and self._tags[phrase.start] in members

    def _clauses(self, clause: Phrase) -> Iterator[dict[str, Phrase]]:
        """The subject, verb and object of each conjunct. As in UD, the first has the subject."""
        subject = self._subject(clause)
        for place, predicate in enumerate(_predicates(clause)):
            verbs = [child for child in predicate.children if self._is(child, "verb")]
            # Where there is no VP, as in the historical corpora, auxiliaries stand beside the verb.
            lexical = [each for each in verbs if each.label[:1] == "V"]
            verb = (lexical or verbs)[0 if predicate.category == "VP" else -1] if verbs else None
            roles = {SUBJECT: None if place else subject, VERB: verb}
            if verb and self._words[verb.start].lower() not in _COPULAS and verb.label[:2] != "BE":
                roles[OBJECT] = self._object(predicate, subject)
            yield {label: phrase for label, phrase in roles.items() if phrase}

    def _subject(self, clause: Phrase) -> Phrase | None:
        """The child marked -SBJ, else the noun phrase or the clause before the verb phrase."""
        children = clause.children
        if marked := next((child for child in children if _is_subject(child)), None):
            return marked
        if gap := next(filter(_is_subject, clause.gaps), None):
            return self._moved.get(gap.trace)
        nouns = [c for c in clause.below("NP") if _ADJUNCTS.isdisjoint(c.functions)]
        if clause.category in ("SQ", "SINV") and nouns:
            return nouns[0]
        if not (verbs := clause.below("VP")):
            return None
        noun = next((noun for noun in reversed(nouns) if noun.end <= verbs[0].start), None)
        return noun or _clausal_subject(clause, verbs[0]) or self._relative(clause, verbs[0])

    def _relative(self, clause: Phrase, verb: Phrase) -> Phrase | None:
        """In a tree without traces, the wh-phrase before a finite clause that has no subject."""
        parent = self._parents.get(clause)
        return next(iter(parent.below("WHNP")), None) if parent and _is_finite(verb) else None

    def _object(self, predicate: Phrase, subject: Phrase | None) -> Phrase | None:
        """A verb phrase's first bare NP, or the NP that is marked as the object."""
        for child in sorted(predicate.children + predicate.gaps, key=lambda c: (c.start, c.end)):
            functions = {function for function in child.functions if not function.isdecimal()}
            is_bare = not functions and predicate.category == "VP" and child is not subject
            if child.category == "NP" and (is_bare or functions & _OBJECT_FUNCTIONS):
                return child if child.end > child.start else self._moved.get(child.trace)
        return None

    def _span(self, label: str, phrase: Phrase, clause: int) -> LabelledSpan:
        head, places = self._head(phrase)[0], range(phrase.start, phrase.end)
        solid = [head, *(index for index in places if has_letter_or_digit(self._words[index]))]
        return LabelledSpan(label, (min(solid), max(solid) + 1), head, clause)

    def _head(self, phrase: Phrase) -> list[int]:
        """The head as Universal Dependencies has it, then the other words of its name."""
        if phrase.category in (*_CLAUSES, "SBAR", "CP", "VP"):
            return [self._main_verb(phrase)]
        first_conjunct: list[Phrase] = []
        for child in phrase.children:
            if self._is(child, "nominal") or child.category in ("NP", "NX"):
                first_conjunct.append(child)
            elif first_conjunct and (child.label == "," or self._is(child, "coordinator")):
                break
        nouns = [child for child in first_conjunct if not child.children]
        if nouns and all(self._is(noun, "name") for noun in nouns):
            return [noun.start for noun in nouns]
        if nouns:
            return [nouns[-1].start]
        return self._head(first_conjunct[0]) if first_conjunct else [phrase.end - 1]

    def _main_verb(self, clause: Phrase) -> int:
        """That of the innermost verb phrase."""
        while inner := clause.below("VP") or (clause.category != "VP" and clause.below("S", "IP")):
            clause = inner[0]
        verbs, places = self._context.translator.members("verb"), range(clause.start, clause.end)
        return next((index for index in places if self._tags[index] in verbs), clause.start)


def _main_clause(phrase: Phrase) -> Phrase:
    """The main clause, which is the first if several are coordinated."""
    while not phrase.below("VP") and not any(map(_is_subject, phrase.children + phrase.gaps)):
        inner = [c for c in phrase.below(*_CLAUSES, *_WRAPPERS) if c.is_phrasal]
        if phrase.category == "IP":  # Its own verb is no VP, and its complements may be clauses.
            inner = [child for child in inner if child.functions[:1] == phrase.functions[:1]]
        elif phrase.category in _WRAPPERS:
            inner += phrase.below("CP")
        clause = next((child for child in inner if _ADJUNCTS.isdisjoint(child.functions)), None)
        if clause is None:
            break
        phrase = clause
    return phrase


def _is_subject(phrase: Phrase) -> bool:
    """The Old English corpus marks the nominative instead."""
    functions = phrase.functions
    return "SBJ" in functions or (phrase.label == "NP-NOM" and "PRD" not in functions)


def _predicates(phrase: Phrase) -> Iterator[Phrase]:
    """The innermost verb phrases, or the phrase itself if it has none."""
    if not (inner := phrase.below("VP")):
        yield phrase
    for each in inner:
        yield from _predicates(each)


def _is_finite(verb: Phrase) -> bool:
    while verb.children and verb.children[0].category == "VP":
        verb = verb.children[0]
    return bool(verb.below(*_FINITE))


def _clausal_subject(clause: Phrase, verb: Phrase) -> Phrase | None:
    """Only before a finite verb: before an imperative, a clause is a condition or a purpose."""
    before = [c for c in clause.children if c.end <= verb.start and c.category != "ADVP"]
    return before[-1] if _is_finite(verb) and before and before[-1].label in ("S", "SBAR") else None
