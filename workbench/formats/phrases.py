"""The subject, head and kind that a phrase-structure tree with Penn labels implies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.treebank import is_question
from workbench.formats.context import Context, Tags

_CLAUSES = ("S", "SINV", "SQ", "SBARQ", "IP")
_WRAPPERS = ("", "ROOT", "TOP", "S1")
_PHRASES = (*_CLAUSES, *_WRAPPERS, "SBAR", "NP", "VP", "PP", "ADJP", "ADVP", "FRAG")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_ADJUNCTS = frozenset(("TMP", "ADV", "VOC", "LOC", "TPC"))


@dataclass(slots=True)
class Phrase:
    label: str
    start: int
    end: int = 0
    children: list["Phrase"] = field(default_factory=list)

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


def annotate(tree: Phrase, words: Sequence[str], tags: Tags, context: Context) -> Annotation:
    clause = _main_clause(tree)
    subject = _subject(clause)
    question = is_question(words)
    if subject is None:
        return context.annotation(Kind.QUESTION if question else Kind.NO_SUBJECT, tags)
    verbs = context.translator.members("verb")
    verb = next(
        (
            child
            for child in clause.children
            if child.category == "VP" or (not child.children and tags[child.start] in verbs)
        ),
        None,
    )
    if question:
        kind = Kind.QUESTION
    elif verb is None:
        kind = Kind.VERBLESS
    else:
        kind = Kind.INVERTED if verb.start < subject.start else Kind.DECLARATIVE
    head, *name_words = _head(subject, tags, context)
    solid = [i for i in range(subject.start, subject.end) if any(map(str.isalnum, words[i]))]
    span = min([head, *solid]), max([head, *solid]) + 1
    return context.annotation(kind, tags, span, head, name_words)


def _main_clause(phrase: Phrase) -> Phrase:
    """Of coordinated clauses, the first."""
    while not any(child.category == "VP" or "SBJ" in child.functions for child in phrase.children):
        inner = (c for c in phrase.children if c.is_phrasal and c.category in _CLAUSES + _WRAPPERS)
        clause = next((child for child in inner if _ADJUNCTS.isdisjoint(child.functions)), None)
        if clause is None:
            break
        phrase = clause
    return phrase


def _subject(clause: Phrase) -> Phrase | None:
    """The child marked -SBJ, else the noun phrase or the clause before the verb phrase."""
    children = clause.children
    if marked := next((child for child in children if "SBJ" in child.functions), None):
        return marked
    nouns = [c for c in children if c.category == "NP" and _ADJUNCTS.isdisjoint(c.functions)]
    if clause.category in ("SQ", "SINV") and nouns:
        return nouns[0]
    verb = next((child for child in children if child.category == "VP"), None)
    if verb is None:
        return None
    noun = next((noun for noun in reversed(nouns) if noun.end <= verb.start), None)
    return noun or _clausal_subject(clause, verb)


def _clausal_subject(clause: Phrase, verb: Phrase) -> Phrase | None:
    """Only before a finite verb: before an imperative, a clause is a condition or a purpose."""
    before = [c for c in clause.children if c.end <= verb.start and c.category != "ADVP"]
    while verb.children and verb.children[0].category == "VP":
        verb = verb.children[0]
    is_finite = any(child.category in _FINITE for child in verb.children)
    return before[-1] if is_finite and before and before[-1].label in ("S", "SBAR") else None


def _head(phrase: Phrase, tags: Tags, context: Context) -> list[int]:
    """The head as Universal Dependencies has it, then the other words of its name."""
    members = context.translator.members
    if phrase.category in (*_CLAUSES, "SBAR", "VP"):
        return [_verb(phrase, tags, context)]
    before_coordinator: list[Phrase] = []
    for child in phrase.children:
        is_noun = not child.children and tags[child.start] in members("nominal")
        if is_noun or child.category in ("NP", "NX"):
            before_coordinator.append(child)
        elif before_coordinator and (
            child.label == "," or tags[child.start] in members("coordinator")
        ):
            break
    nouns = [child.start for child in before_coordinator if not child.children]
    if nouns and all(tags[index] in members("name") for index in nouns):
        return nouns
    if nouns:
        return nouns[-1:]
    if before_coordinator:
        return _head(before_coordinator[0], tags, context)
    return [phrase.end - 1]


def _verb(clause: Phrase, tags: Tags, context: Context) -> int:
    """The main verb: that of the innermost verb phrase."""
    while inner := (
        [child for child in clause.children if child.category == "VP"]
        or [child for child in clause.children if clause.category != "VP" and child.category == "S"]
    ):
        clause = inner[0]
    verbs = context.translator.members("verb")
    return next((i for i in range(clause.start, clause.end) if tags[i] in verbs), clause.start)
