"""A parsed text of any length, to sort, filter and page through."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import UD_COLUMNS, Kind
from workbench.corpus.checked import TREE
from workbench.corpus.folding import fold
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span
from workbench.features.parse.alternatives import Alternatives, explain, explain_difference
from workbench.features.parse.explained_tree import ExplainedTree
from workbench.formats import writing
from workbench.formats.inputs import Input, in_language
from workbench.formats.reading import sentences_of
from workbench.formats.records import ParsedBatch, Problem
from workbench.formats.registry import format_for
from workbench.models.checks import FOREIGN_WARNING, foreign_summary
from workbench.models.model import Level, Model
from workbench.models.one_label import as_subject
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.services.shown import least_confidence, shown_spans

DOUBTFUL = 0.8
"""A parse less confident than this is worth a look."""

_BATCH = 200
_WORD_BREAK = "\0"
_SUMMARY = np.dtype(
    [
        ("confidence", np.float32),
        ("gamma", np.float32),
        ("pre_subject", np.int16),
        ("subject", np.int16),
        ("disagrees", np.bool_),
        ("is_question_or_inverted", np.bool_),
        ("foreign", np.bool_),
        ("differs", np.bool_),
    ]
)


class ParseFilter(Enum):
    ALL = "All sentences"
    DOUBTFUL = f"Confidence under {DOUBTFUL:.0%}"
    DISAGREEING = "Agreement warnings"
    WITH_SUBJECT = "With a subject"
    WITH_PRE_SUBJECT = "With a pre-subject"
    NO_SUBJECT = "No subject"
    QUESTIONS = "Questions and inversions"


class ParseOrder(Enum):
    TEXT = "In text order"
    CONFIDENCE = "Least confident first"
    GAMMA = "Lowest Γ first"
    WARNINGS = "Warnings first"
    SUBJECT = "Longest subject first"
    PRE_SUBJECT = "Longest pre-subject first"
    HEAD = "By head"


class _KeptSentence(NamedTuple):
    words: str  # joined, which takes less room
    text: str
    document: str
    head: str
    offsets: tuple[Span, ...] | None


@dataclass(frozen=True, eq=False)
class ParsedText:
    """It keeps each sentence's words and a summary of its parse.

    The parse itself is large and quick to make, so it is made again whenever it is wanted.
    """

    models: Sequence[Model]  # one, or two that are compared
    lines: Sequence[_KeptSentence]
    summaries: NDArray[Any]
    problems: Sequence[Problem]
    labels: Sequence[str] = ()  # to find, or `TREE`; none means the main subject alone

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def warning(self) -> str:
        """The first problem in reading it, or that it seems to be in another language."""
        if not self.problems:
            return foreign_summary(int(self.summaries["foreign"].sum()), len(self))
        more = len(self.problems) - 1
        return f"{self.problems[0]}" + (f" (and {more:,} more problems)" if more else "")

    def sentence(self, index: int) -> Sentence:
        words, text, document, _, offsets = self.lines[index]
        return Sentence(
            tuple(words.split(_WORD_BREAK)), None, text, document, given_offsets=offsets
        )

    def parses(self, index: int) -> list[Parse]:
        """The sentence's parse by each model."""
        return [_parsed(model, [self.sentence(index)], self.labels)[0] for model in self.models]

    def explain(self, index: int, side: int = 0) -> Alternatives | ExplainedTree:
        """The parse by the first model or, with `side` 1, by the second."""
        model, words = self.models[side], self.sentence(index).words
        if TREE in self.labels and model.relations:
            parses = self.parses(index)
            return ExplainedTree.of(model, parses[side], parses[side - 1])
        if len(self.models) == 1:
            return explain(model, words, self.labels)
        return explain_difference(model, words, self.parses(index)[1 - side], self.labels)

    def each_parsed(self, indices: Iterable[int]) -> Iterator[tuple[Sentence, Parse]]:
        for batch in batched(map(self.sentence, indices), _BATCH):
            yield from zip(batch, _parsed(self.models[0], batch, self.labels), strict=True)

    def select(
        self, wanted: ParseFilter, order: ParseOrder, containing: str = ""
    ) -> NDArray[np.intp]:
        """Where two models are compared, only the sentences on which they differ are chosen."""
        summaries = self.summaries
        keep = {
            ParseFilter.ALL: np.ones(len(summaries), dtype=np.bool_),
            ParseFilter.DOUBTFUL: summaries["confidence"] < DOUBTFUL,
            ParseFilter.DISAGREEING: summaries["disagrees"],
            ParseFilter.WITH_SUBJECT: summaries["subject"] > 0,
            ParseFilter.WITH_PRE_SUBJECT: summaries["pre_subject"] > 0,
            ParseFilter.NO_SUBJECT: summaries["subject"] == 0,
            ParseFilter.QUESTIONS: summaries["is_question_or_inverted"],
        }[wanted]
        indices = np.flatnonzero(keep & (summaries["differs"] | (len(self.models) == 1)))
        language = self.models[0].lexicon.language.code
        if sought := fold(containing.strip(), language):
            matches = [
                sought in fold(self.lines[index].text, language) for index in indices.tolist()
            ]
            indices = indices[np.array(matches, dtype=np.bool_)]
        return indices[np.argsort(self._sort_keys(order, indices), kind="stable")]

    def _sort_keys(self, order: ParseOrder, indices: NDArray[np.intp]) -> NDArray[Any]:
        if order is ParseOrder.HEAD:
            heads = [self.lines[index].head for index in indices.tolist()]
            ranks = {head: rank for rank, head in enumerate(sorted(set(heads) - {""}))}
            return np.array([ranks.get(head, len(ranks)) for head in heads])
        summaries = self.summaries[indices]
        return {
            ParseOrder.TEXT: indices,
            ParseOrder.CONFIDENCE: summaries["confidence"],
            ParseOrder.GAMMA: summaries["gamma"],
            ParseOrder.WARNINGS: ~summaries["disagrees"],
            ParseOrder.SUBJECT: -summaries["subject"],
            ParseOrder.PRE_SUBJECT: -summaries["pre_subject"],
        }[order]


def parse_inputs(
    inputs: Sequence[Input], models: Sequence[Model], labels: Sequence[str] = ()
) -> Steps[ParsedText]:
    problems: list[Problem] = []
    lines: list[_KeptSentence] = []
    summaries = [np.empty(0, _SUMMARY)]
    inputs = in_language(inputs, language := models[0].lexicon.language)
    for batch in batched(sentences_of(inputs, models[0].tagset, problems.append), _BATCH):
        by_model = [_parsed(model, batch, labels) for model in models]
        summaries.append(
            np.array(list(map(partial(_summary, labels), by_model[0], by_model[-1])), _SUMMARY)
        )
        for sentence, parse in zip(batch, by_model[0], strict=True):
            head = "" if parse.head is None else fold(parse.words[parse.head], language.code)
            words = _WORD_BREAK.join(word.replace(_WORD_BREAK, "�") for word in sentence.words)
            offsets = sentence.given_offsets
            lines.append(_KeptSentence(words, sentence.written, sentence.document, head, offsets))
        yield Progress(f"Parsed {len(lines):,} sentences", len(lines))
    return ParsedText(models, lines, np.concatenate(summaries), problems, labels)


def export(text: ParsedText, indices: NDArray[np.intp], path: Path) -> Steps[None]:
    """Write the parses in the format that the suffix names, or else as bracketed text."""
    format = format_for(path.suffix, "parses")

    def texts() -> Iterator[str]:
        yield writing.parse_header(format, spans=bool(text.labels))
        model, until = text.models[0], Level.needed_for(text.labels)
        for number, (sentence, parse) in enumerate(text.each_parsed(indices)):
            batch = to_write(number, [sentence], ParseColumns.of([parse]), model, until)
            yield writing.write_parses(format, batch)

    return writing.save(path, texts(), len(indices))


def to_write(
    number: int, sentences: Sequence[Sentence], parses: ParseColumns, model: Model, until: Level
) -> ParsedBatch:
    """Unless every label is written, a model of one label has its span in the subject's place."""
    is_flagged = parses["foreign"] | parses["rules_relaxed"] | model.has_limits
    is_flagged |= parses["disagreement"].astype(bool) | parses["other_disagreements"].astype(bool)
    warnings: list[Sequence[str]] = [()] * len(parses)
    flagged = np.flatnonzero(is_flagged)
    for place, parse in zip(flagged.tolist(), parses.only(flagged), strict=True):
        warnings[place] = warnings_of(parse, model)
    if until < Level.LABELS and parses["only_label"].any():
        parses = ParseColumns.of(list(map(as_subject, parses)))
    ud_columns = [name for name in UD_COLUMNS if name in parses.columns and until is Level.TREES]
    subjects, heads = parses.subjects_and_heads()
    return ParsedBatch(
        number,
        sentences,
        kinds=parses.values("kind"),
        tags=parses.values("tags"),
        fine_tags=parses.values("fine_tags"),
        subjects=subjects,
        heads=heads,
        spans=parses.values("spans"),
        labels=parses.values("labels"),
        ud_columns={name: parses.values(name) for name in ud_columns},
        gammas=parses.values("gamma"),
        confidences=parses.values("confidence"),
        warnings=warnings,
        rules_relaxed=parses.values("rules_relaxed"),
    )


def constituents(parse: Parse) -> dict[str, str]:
    """The words of the pre-subject, subject, head and predicate, where it has them."""
    if parse.subject is None:
        return {}
    (first, end), words = parse.subject, parse.words
    head = () if parse.head is None else words[parse.head : parse.head + 1]
    parts = {
        "Pre-subject": words[:first],
        "Subject": words[first:end],
        "Head": head,
        "Predicate": words[end:],
    }
    return {name: " ".join(part) for name, part in parts.items() if part}


def warnings_of(parse: Parse, model: Model) -> list[str]:
    warnings = [clash.message for clash in parse.disagreements]
    if parse.foreign:
        warnings.append(FOREIGN_WARNING)
    if parse.rules_relaxed:
        warnings.append("the rules left no string, so it was parsed without them")
    return warnings + model.limit_notes(parse)


def _parsed(model: Model, sentences: Sequence[Sentence], labels: Sequence[str]) -> list[Parse]:
    return model.parse([sentence.words for sentence in sentences], until=Level.needed_for(labels))


def _summary(labels: Sequence[str], parse: Parse, other: Parse) -> tuple[object, ...]:
    first, end = parse.leading_span(parse.only_label) or (0, 0)
    differs = parse is not other and shown_spans(parse, labels) != shown_spans(other, labels)
    is_question_or_inverted = parse.kind in (Kind.QUESTION, Kind.INVERTED)
    flags = bool(parse.disagreements), is_question_or_inverted, parse.foreign, differs
    return least_confidence(parse, labels), parse.gamma, first, end - first, *flags
