"""One likely error in an annotation: what was found, why it is doubted, and its mend."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Analysis, Arc, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import combined
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tagset
from workbench.corpus.tree_agreement import with_spans_of_tree
from workbench.corpus.tree_editing import PartialTree
from workbench.grammar.rule import Rule
from workbench.models.parse import Parse
from workbench.services.shown import percent

_MODEL = "A model that never saw the sentence"
_WORDS_QUOTED = 8


@dataclass(frozen=True, eq=False)
class Suspect(ABC):
    sentence: Sentence  # as it was when it was checked
    word: int
    _: KW_ONLY
    log_odds: float = 0  # the model's, for what it suggests against what was found
    rules: tuple[Rule, ...] = ()  # those that the annotation breaks here

    @property
    @abstractmethod
    def part(self) -> str:
        """What is doubted, which says what `found` and `suggested` are."""

    @property
    @abstractmethod
    def found(self) -> str | int | None: ...

    @property
    @abstractmethod
    def suggested(self) -> str | int | None: ...

    @property
    def can_mend(self) -> bool:
        return True

    @property
    def is_arc(self) -> bool:
        return self.part in ("governor", "relation")

    @property
    def annotation(self) -> Annotation:
        assert self.sentence.annotation is not None
        return self.sentence.annotation

    @property
    def reason(self) -> str:
        if not self.rules:
            return f"{self._finding()}. {self._opinion()}"
        named = (f"{r} ({r.reason.rstrip('.')})" if r.reason else str(r) for r in self.rules)
        rules = f"the rule{'s' if len(self.rules) > 1 else ''} {' and '.join(named)}"
        return f"{self._finding()}, which breaks {rules}. {self._opinion()}".rstrip()

    def is_in(self, sentence: Sentence) -> bool:
        """Whether the sentence, as it is now, still has what was found."""
        given = sentence.annotation
        if given is None or sentence.words != self.sentence.words:
            return False
        return self._doubted(given) == self._doubted(self.annotation)

    def mended(self, annotation: Annotation, tagset: Tagset) -> Annotation:
        """The sentence's present annotation, with the suggestion in place of what was found."""
        mended = self._mended(annotation, tagset)
        marked = replace(mended, origin=Origin.MARKED)
        # Under that origin, an imported question that was left unmarked would have no subject.
        return marked if marked.checked_parts == mended.checked_parts else mended

    def record(self) -> dict[str, Any]:
        sentence = self.sentence
        return {
            "sentence": sentence.id,
            "document": sentence.document,
            "words": list(sentence.words),
            "word": self.word,
            "part": self.part,
            "found": self.found,
            "suggested": self.suggested,
            "reason": self.reason,
            "rules": list(map(str, self.rules)),
        }

    @abstractmethod
    def _doubted(self, annotation: Annotation) -> object:
        """That part of the annotation."""

    @abstractmethod
    def _finding(self) -> str: ...

    @abstractmethod
    def _opinion(self) -> str: ...

    @abstractmethod
    def _mended(self, annotation: Annotation, tagset: Tagset) -> Annotation: ...

    def _quoted(self, word: int) -> str:
        return f"“{self.sentence.words[word]}”"

    def _arc_text(self, arc: Arc) -> str:
        if arc.governor == ROOT:
            return "the root"
        return f"{arc.relation} of {self._quoted(arc.governor)}{self._which(arc.governor)}"

    def _which(self, word: int) -> str:
        """Its number, if the sentence has that word more than once."""
        words = self.sentence.words
        return f" (word {word + 1})" if words.count(words[word]) > 1 else ""

    def _named(self, word: int) -> str:
        return self._quoted(word) + self._which(word)


@dataclass(frozen=True, eq=False)
class ArcSuspect(Suspect):
    parse: Parse
    probability: float  # the model's, of the arc that was found

    @property
    def part(self) -> str:
        own, theirs = self._arc(self.annotation), self._arc(self.parse)
        return "governor" if own.relation == theirs.relation else "relation"

    @property
    def found(self) -> str | int:
        own = self._arc(self.annotation)
        return own.governor if self.part == "governor" else own.relation

    @property
    def suggested(self) -> str | int:
        theirs = self._arc(self.parse)
        return theirs.governor if self.part == "governor" else theirs.relation

    def new_arcs(self, annotation: Annotation) -> list[Arc]:
        """The model's arc, and as many others of its tree as keep out a cycle or a second root."""
        old, theirs = PartialTree.of(annotation), {arc.word: arc for arc in self.parse.arcs}
        new, waiting = dict[int, Arc](), [self.word]
        while waiting:
            new.update((word, theirs[word]) for word in waiting)
            kept = _tree_of(list(new.values())).over(old)
            waiting = [word for word in old.governors if word not in kept.governors]
            # The root has been given a governor, and no other word has taken its place.
            if ROOT in old.governors.values() and ROOT not in kept.governors.values():
                waiting += [word for word, arc in theirs.items() if arc.governor == ROOT]
        return list(new.values())

    def record(self) -> dict[str, Any]:
        arcs = [
            {"word": word, "governor": None if governor == ROOT else governor, "relation": relation}
            for word, governor, relation in self.new_arcs(self.annotation)
        ]
        return super().record() | {"arcs": arcs}

    def _arc(self, analysis: Analysis) -> Arc:
        return next(arc for arc in analysis.arcs if arc.word == self.word)

    def _doubted(self, annotation: Annotation) -> object:
        return [arc for arc in annotation.arcs if arc.word == self.word]

    def _finding(self) -> str:
        return f"{self._named(self.word)} is {self._arc_text(self._arc(self.annotation))}"

    def _opinion(self) -> str:
        first, *others = self.new_arcs(self.annotation)
        confidence = percent(self.parse.arc_confidences[self.word])
        also = "".join(f", and {self._named(a.word)} {self._arc_text(a)}" for a in others)
        doubt = "" if self.rules else f" gives that {_small_percent(self.probability)}, and"
        return f"{_MODEL}{doubt} makes it {self._arc_text(first)} ({confidence}){also}."

    def _mended(self, annotation: Annotation, tagset: Tagset) -> Annotation:
        tree = _tree_of(self.new_arcs(annotation)).over(PartialTree.of(annotation))
        words = self.sentence.words
        return with_spans_of_tree(words, replace(annotation, **tree.columns(len(words))), tagset)


@dataclass(frozen=True, eq=False)
class TagSuspect(Suspect):
    parse: Parse

    part = "tag"

    @property
    def found(self) -> str | None:
        return self.annotation.tags[self.word]

    @property
    def suggested(self) -> str:
        return self.parse.tags[self.word]

    def _doubted(self, annotation: Annotation) -> object:
        return annotation.tags[self.word]

    def _finding(self) -> str:
        return f"{self._named(self.word)} is tagged {self.found}"

    def _opinion(self) -> str:
        return f"{_MODEL} tags it {self.suggested}."

    def _mended(self, annotation: Annotation, tagset: Tagset) -> Annotation:
        tagset.require([self.suggested], [self.parse.fine_tags[self.word]])
        tags, fine = (
            list(annotation.tags),
            list(annotation.fine_tags or [None] * len(annotation.tags)),
        )
        tags[self.word], fine[self.word] = self.suggested, self.parse.fine_tags[self.word]
        return replace(annotation, tags=tuple(tags), fine_tags=tuple(fine))


@dataclass(frozen=True, eq=False)
class SubjectSuspect(Suspect):
    """The main subject or, if the model has the same one, its head."""

    parse: Parse

    @property
    def part(self) -> str:
        return "head" if self.parse.subject == self.annotation.subject else "subject"

    @property
    def found(self) -> str:
        return self._text(self.annotation)

    @property
    def suggested(self) -> str:
        return self._text(self.parse)

    def record(self) -> dict[str, Any]:
        subject = list(self.parse.subject) if self.parse.subject else None
        return super().record() | {"subject": subject, "head": self.parse.head}

    def _text(self, analysis: Analysis) -> str:
        if self.part == "head" and analysis.head is not None:
            return self.sentence.words[analysis.head]
        return " ".join(self.sentence.words[slice(*analysis.subject or (0, 0))])

    def _doubted(self, annotation: Annotation) -> object:
        return annotation.subject, annotation.head

    def _finding(self) -> str:
        if not self.found:
            return "The sentence is marked as having no main subject"
        what = "head of the main subject" if self.part == "head" else "main subject"
        return f"The {what} is {_shortened(self.found)}"

    def _opinion(self) -> str:
        choice = f"takes {_shortened(self.suggested)}" if self.suggested else "finds none"
        confidence = "" if self.part == "head" else f" ({percent(self.parse.confidence)})"
        return f"{_MODEL} {choice}{confidence}."

    def _mended(self, annotation: Annotation, tagset: Tagset) -> Annotation:
        parse, no_tags = self.parse, (None,) * len(annotation.tags)
        kind = annotation.kind if parse.subject and annotation.subject else _plain_kind(parse)
        placed = Annotation(kind, no_tags, parse.subject, parse.head, queue=annotation.queue)
        return combined(placed, annotation)


@dataclass(frozen=True, eq=False)
class Breach(Suspect):
    """A rule is broken, and no model says what should stand there."""

    arc: Arc | None = None
    others: tuple[int, ...] = ()  # the further words that break a rule about tags or spans

    can_mend = False
    suggested = None

    @property
    def part(self) -> str:
        return "relation" if self.arc else "tag"

    @property
    def found(self) -> str | None:
        return self.arc.relation if self.arc else self.annotation.tags[self.word]

    def _doubted(self, annotation: Annotation) -> object:
        if arc := self.arc:
            ends = arc.word, arc.word if arc.governor == ROOT else arc.governor
            sisters = [own for own in annotation.arcs if own.governor == arc.governor]
            return sisters, [annotation.tags[word] for word in ends]
        return [annotation.tags[word] for word in (self.word, *self.others)], annotation.spans

    def _finding(self) -> str:
        if self.arc:
            return f"{self._named(self.word)} is {self._arc_text(self.arc)}"
        words = " ".join(self.sentence.words[word] for word in (self.word, *self.others))
        return f"The tags or spans around {_shortened(words)} make a string"

    def _opinion(self) -> str:
        return ""

    def _mended(self, annotation: Annotation, tagset: Tagset) -> Annotation:
        raise WorkbenchError("no model has a suggestion here; correct it yourself, or leave it")


def _plain_kind(parse: Parse) -> Kind:
    return Kind.DECLARATIVE if parse.subject else Kind.NO_SUBJECT


def _tree_of(arcs: list[Arc]) -> PartialTree:
    return PartialTree({a.word: a.governor for a in arcs}, {a.word: a.relation for a in arcs})


def _small_percent(probability: float) -> str:
    return "less than 0.1%" if probability < 0.001 else f"{probability:.1%}"


def _shortened(text: str) -> str:
    words, half = text.split(" "), _WORDS_QUOTED // 2
    if len(words) > _WORDS_QUOTED:
        words = [*words[:half], "…", *words[-half:]]
    return f"“{' '.join(words)}”"
