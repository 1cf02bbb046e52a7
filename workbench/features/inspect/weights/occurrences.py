"""The correct and wrong strings that hold one of a net's inputs."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Progress, Steps
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import MAX_WORDS, Annotation, Sentence
from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import CLOSE, OPEN, OPEN_HEAD
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import (
    Example,
    Listing,
    occurrences,
    strings_near,
)
from workbench.features.inspect.rules.tuple_index import Slots, TupleIndex
from workbench.features.inspect.weights.table import UNCOUNTED
from workbench.grammar.rules import Limits
from workbench.grammar.strings import Strings, string_of
from workbench.lexicon.lexicon import plain
from workbench.models.explanation import ranked_parses
from workbench.models.linear.names import WeightName
from workbench.models.model import Level, Model, Part, Weights
from workbench.models.paper.training_set import TrainingSet
from workbench.models.parse import Parse
from workbench.models.settings import Stage

CORRECT, WRONG = "In correct strings", "In wrong strings"

_Scored = tuple[bool, Parse, list[Part]]
"""Whether a parse is correct, the parse, and the parts of its score."""

_WHOLE = Limits(None, None, MAX_WORDS)
_WRONG_STRINGS_EACH = 5
_SEARCHED, _RIVALS = 150, 4


class Occurrences:
    """Finds one stage's tuples in the strings of the annotated sentences."""

    def __init__(self, model: Model, stage: Stage, corpus: CorpusStrings) -> None:
        self._lexicon, whole = corpus.lexicon, model.settings.net.whole_sentence
        self._of_heads = stage is Stage.HEAD and not whole
        rules = replace(model.rules, limits=_WHOLE) if whole else model.rules
        self._past, given = rules.limits.past, model.settings.given_tags
        if self._of_heads:
            self._training = TrainingSet.of_heads(corpus.sentences, corpus.lexicon)
        else:
            self._training = TrainingSet.of_subjects(corpus.sentences, corpus.lexicon, rules, given)
        # A whole string may have no subject. Those come last in the corpus, so places agree.
        self._sentences = corpus.sentences if whole else self._training.sentences
        self._correct = corpus.correct.tuples if whole else TupleIndex(self._training.correct)

    def counted(self, weights: Weights) -> Weights:
        """The weights with each tuple's counts, for a net that kept none."""
        training, counts = self._training, np.full((2, len(weights.names)), UNCOUNTED)
        wrong = TupleIndex(training.wrong(training.lattice.sample(_WRONG_STRINGS_EACH)))
        for number, symbols in enumerate(weights.tuples):
            if symbols:
                counts[:, number] = [len(i.holding_tuple(symbols)) for i in (self._correct, wrong)]
        return replace(weights, in_correct=counts[0], in_wrong=counts[1])

    def of_tuple(self, symbols: tuple[str, ...]) -> tuple[Listing, Listing] | None:
        """`None` if a symbol is not one of these strings'."""
        lattice, slots = self._training.lattice, [(symbol,) for symbol in symbols]
        if not {*symbols} <= {*lattice.grammar.symbols}:
            return None
        sought = np.zeros_like(lattice.grammar.constraints.banned)
        sought.T[tuple(map(lattice.grammar.symbols.index, reversed(symbols)))] = True
        correct = self._correct.holding(slots)
        wrong = self._counts - lattice.under(lattice.grammar.banning(sought)).counts()
        # Where just one string holds it, that is most often the correct one.
        wrong[correct[correct < len(wrong)]] -= 1

        def wrong_row(place: int) -> list[Example]:
            own, right = lattice.of_sentence(place), self._training.correct[place]
            for strings, at in strings_near(own, right, sought):
                if strings[at] != right and occurrences(strings[at], [slots]):
                    return [self._example(place, slots, strings, at)]
            return [Example(self._sentences[place].words, ())]

        def correct_row(place: int) -> list[Example]:
            return [self._example(place, slots)]

        note = "Each sentence's wrong string that holds it and is nearest to the correct one."
        return (
            Listing.of(CORRECT, self._sentences, correct.tolist(), correct_row),
            Listing.of(WRONG, self._sentences, np.flatnonzero(wrong > 0).tolist(), wrong_row, note),
        )

    @functools.cached_property
    def _counts(self) -> NDArray[np.float64]:
        return self._training.lattice.counts()

    def _example(
        self, place: int, slots: Slots, strings: Strings | None = None, at: int = 0
    ) -> Example:
        """The example of `strings[at]`, or without `strings` of the correct string."""
        sentence = self._sentences[place]
        assert sentence.annotation is not None
        example = Example.of(sentence.words, sentence.annotation)
        subject, head = example.subject, example.head
        if self._of_heads and subject and head is not None:
            (first, end), string = (
                subject,
                strings[at] if strings else self._training.correct[place],
            )
            head = first + string.index(OPEN_HEAD) - 1
            places = [OPEN, *range(first, head), *[head] * 3, *range(head + 1, end), CLOSE]
            lit = frozenset[int | str](places[each] for each in occurrences(string, [slots]))
            tags = self._lexicon.fine_tags(sentence)
            return replace(
                example, tags=tags, spans=main_subject(subject, head), lit=lit, string=string
            )
        if strings:
            return Example.of_string(sentence.words, strings, at).highlighting([slots])
        string = tuple(symbol or "?" for symbol in string_of(example.tags, subject, self._past))
        cut = subject and subject[1] + self._past
        return replace(example, cut=cut, string=string).highlighting([slots])


def search_for_input(
    model: Model, sentences: Sequence[Sentence], weight: WeightName, label: str = ""
) -> Steps[tuple[Listing, Listing]]:
    """The correct and wrong parses that read an input which is no tuple. The net is asked about
    each in turn, beginning with the sentences that hold the words which it names."""
    name, terms = str(weight), [word.lower() for word in weight.words]
    sentences = [
        s for s in sentences if not label or (s.annotation and label in s.annotation.checked)
    ]
    searched = _likeliest_to_hold(weight, sentences)
    correct: dict[int, list[Example]] = {}
    wrong: dict[int, list[Example]] = {}
    mentions: dict[int, list[Example]] = {}
    for place, sentence in enumerate(searched):
        yield Progress("Searching the parses", place, len(searched))
        words, gold = sentence.words, sentence.annotation
        assert gold is not None
        lit = frozenset[int | str](at for at, w in enumerate(words) if plain(w).lower() in terms)
        for is_right, parse, parts in (
            _span_parses(model, words, gold, label) if label else _parses(model, words, gold)
        ):
            if any(part.name == name for part in parts):
                example = replace(Example.of(words, parse), lit=lit, labels=(label,) * bool(label))
                (correct if is_right else wrong).setdefault(place, [example])
        if lit:
            mentions[place] = [replace(Example.of(words, gold), lit=lit)]

    def listing(title: str, rows: dict[int, list[Example]], note: str) -> Listing:
        return Listing.of(title, searched, list(rows), rows.__getitem__, note)

    note = f"Among the {len(searched):,} likeliest sentences."
    if mentions and not correct:
        instead = "The net reads it in no correct string of those searched."
        return listing("With its words", mentions, instead), listing(WRONG, wrong, note)
    return listing(CORRECT, correct, note), listing(WRONG, wrong, note)


def search_for_arcs(
    model: Model, sentences: Sequence[Sentence], weight: WeightName
) -> Steps[tuple[Listing, Listing]]:
    """The right and the wrong arcs that have this weight. Without a checked arc, the parse says."""
    searched = _likeliest_to_hold(weight, sentences)
    yield Progress("Searching the parses")
    parses = model.parse([sentence.words for sentence in searched], until=Level.ARCS)
    yield Progress("Searching the parses")
    sides: dict[bool, dict[int, list[Example]]] = {True: {}, False: {}}
    for place, arcs in enumerate(model.arcs_reading(parses, weight)):
        gold, parse = searched[place].annotation, parses[place]
        standing = {arc.word: arc for arc in (*parse.arcs, *(gold.arcs if gold else ()))}
        for arc in arcs:
            own = standing[arc.word]
            is_right = arc.governor == own.governor and arc.relation in ("", own.relation)
            drawn = [own if is_right else arc]
            example = Example(parse.words, parse.tags, arcs=drawn, arcs_drawn=[arc.word])
            sides[is_right].setdefault(place, [example])
    note = (
        f"Among the {len(searched):,} likeliest sentences. "
        "Where an arc is not checked, the parser’s own counts as right."
    )
    right, wrong = (
        Listing.of(title, searched, list(rows), rows.__getitem__, note)
        for title, rows in zip(("In right arcs", "In wrong arcs"), sides.values(), strict=True)
    )
    return right, wrong


def search_for_words(
    model: Model, sentences: Sequence[Sentence], weight: WeightName, column: str
) -> Steps[tuple[Listing, Listing]]:
    """The words that have this weight, by whether the model gets that column of theirs right."""
    searched = _likeliest_to_hold(weight, sentences)
    yield Progress("Searching the parses")
    readings = model.words_reading([sentence.words for sentence in searched], weight)
    sides: dict[bool, dict[int, list[Example]]] = {True: {}, False: {}}
    for place, (parse, words) in enumerate(readings):
        checked = getattr(searched[place].annotation, column, None)
        for word in words:
            guess = getattr(parse, column)[word]
            own = guess if checked is None or checked[word] is None else checked[word]
            caption = f"{guess or '_'}" + ("" if guess == own else f", and not {own or '_'}")
            example = Example(parse.words, parse.tags, lit=frozenset([word]), caption=caption)
            sides[guess == own].setdefault(place, [example])
    note = (
        f"Among the {len(searched):,} likeliest sentences. "
        "Where a word is not checked, the parser’s answer counts as right."
    )
    titles = "In words that it gets right", "In words that it gets wrong"
    right, wrong = (
        Listing.of(title, searched, list(rows), rows.__getitem__, note)
        for title, rows in zip(titles, sides.values(), strict=True)
    )
    return right, wrong


def _likeliest_to_hold(weight: WeightName, sentences: Sequence[Sentence]) -> list[Sentence]:
    terms = [word.lower() for word in weight.words]

    def closeness(sentence: Sentence) -> tuple[int, int]:
        text = f" {plain(' '.join(sentence.words)).lower()} "
        return sum(f" {term} " in text for term in terms), sum(term in text for term in terms)

    return sorted(sentences, key=closeness, reverse=True)[:_SEARCHED]


def _parses(model: Model, words: Sequence[str], gold: Annotation) -> Iterator[_Scored]:
    """The correct parse, and the model's best wrong ones."""
    label = model.settings.label
    first, end = gold.leading_span(label) or (None, None)
    tags = {at: tag for at, tag in enumerate(gold.tags) if tag}
    marks = Marks(first, end, gold.leading_head(label), first is None, tags)
    for parse in ranked_parses(model, words, marks, 1):
        yield True, parse, model.parts(parse)
    for parse in ranked_parses(model, words, count=_RIVALS):
        if parse.leading_span(label) != gold.leading_span(label):
            yield False, parse, model.parts(parse)


def _span_parses(
    model: Model, words: Sequence[str], gold: Annotation, label: str
) -> Iterator[_Scored]:
    """Each correct span of the label, and each wrong one that the model finds, by itself."""
    (parse,) = model.parse([words], until=Level.LABELS)
    right = {found.span: found for found in gold.spans if found.label == label}
    for span, found in ({s.span: s for s in parse.spans if s.label == label} | right).items():
        alone = replace(parse, spans=(found,), span_confidences=())
        yield span in right, alone, model.parts(parse, found)
