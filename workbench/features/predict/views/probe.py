"""What each model expects after the start of a sentence that a user types."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.reading import Tagger, categorise, category_names
from workbench.features.predict.views.passages import Locator, Passages
from workbench.languages.english.tokeniser import tokenise
from workbench.models.sequence.categories import BOUNDARY
from workbench.models.sequence.ngram import NGram
from workbench.models.sequence.predictor import Network, Predictor, distributions, entropies
from workbench.models.sequence.settings import MAX_ORDER, PredictorKind
from workbench.models.sequence.text import CategorisedSentence, Stream, Text
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table
from workbench.reporting.run_result import RunResult, shades

_LEAD_INS = 20
_COLUMNS = (Column("Model"), Column("Expects"), Column("%", 1), Column("Entropy", 2))


class Expectations(NamedTuple):
    reading: str
    figure: Figure
    table: Table


def expect(
    typed: str,
    runs: Sequence[tuple[RunResult, Experiment]],
    text: Text | None,
    tagset: Tagset,
    tagger: Tagger,
) -> Expectations:
    """Ask the runs with the newest run's categories, and add n-grams if they include none."""
    text = runs[-1][1].text if runs else text
    if text is None:
        raise WorkbenchError("there is no text and no finished run to ask yet")
    models = [(run, e.model) for run, e in runs if e.text.scheme.names == text.scheme.names]
    if added := not any(isinstance(model, NGram) for _, model in models):
        stream = runs[-1][1].train_stream if runs else text.stream()
        for order in (2, 3) if runs else range(2, MAX_ORDER + 1):
            models.append(
                (RunResult(f"{order}-gram", PredictorKind.NGRAM, {}), NGram(stream, order, True))
            )
    start = read_start(typed, text, tagset, tagger)
    pairs = zip(start.words, text.spell(start.categories), strict=True)
    read = "  ".join(name if word == name else f"{word}/{name}" for word, name in pairs)
    notes = [f"Read as  {read}" if read else "At the start of a sentence."]
    if added:
        notes.append("(The n-grams are smoothed, and counted from the same text.)")
    return Expectations("   ".join(notes), *_compare(models, text, start))


def read_start(typed: str, text: Text, tagset: Tagset, tagger: Tagger) -> CategorisedSentence:
    """The last sentence typed. Names of categories stand for themselves; the rest are words."""
    scheme, names = text.scheme, list(category_names(typed, text.scheme))
    if all(name in scheme.names for name in names) or _looks_like_categories(names, text):
        names = _after_last(names, BOUNDARY)
        return CategorisedSentence(tuple(names), tuple(map(scheme.number, names)))
    if not (words := _after_last(tokenise(typed.rpartition(BOUNDARY + " ")[2]), ".", "!", "?")):
        return CategorisedSentence((), ())
    [line] = categorise([Sentence(tuple(words))], tagset, scheme, tagger)
    if isinstance(line, str):
        raise WorkbenchError("the parser has another tagset than this text; type categories")
    # A parser is unsure of half a sentence, so a word that the text settles goes by the text.
    seen: dict[str, set[int]] = {word.lower(): set() for word in line.words}
    for known in text.lines:
        for word, category in zip(known.words, known.categories, strict=True):
            seen.get(word.lower(), set()).add(category)
    pairs = zip((seen[word.lower()] for word in line.words), line.categories, strict=True)
    return CategorisedSentence(
        line.words, tuple(min(own) if len(own) == 1 else tagged for own, tagged in pairs)
    )


def _after_last(items: Sequence[str], *ends: str) -> list[str]:
    return list(items[max((at + 1 for at, item in enumerate(items) if item in ends), default=0) :])


def _looks_like_categories(names: Sequence[str], text: Text) -> bool:
    """Whether all are in capitals and some are categories, so that the rest are mistyped ones."""
    return not {*names}.isdisjoint(text.scheme.names) and all(name.isupper() for name in names)


def next_distribution(model: Predictor, text: Text, start: Sequence[int]) -> Floats:
    """The next category's probabilities. A net's are the mean over several preceding sentences."""
    size, stride = len(text.scheme.names), max(len(text.lines) // _LEAD_INS, 1)
    leads: list[tuple[int, ...]] = [()]
    if isinstance(model, Network):
        leads = [(*line.categories, size - 1) for line in text.lines[::stride]]
    streams = (Stream.of([*lead, *start, size - 1], size) for lead in leads)
    outputs = np.array([model.outputs(stream.inputs)[-1] for stream in streams])
    mean: Floats = distributions(outputs).mean(axis=0)
    return mean


def _compare(
    models: Sequence[tuple[RunResult, Predictor]], text: Text, start: CategorisedSentence
) -> tuple[Figure, Table]:
    names, continuations = text.scheme.names, _continuations(text, start.categories)
    series, rows = [], list[tuple[Cell, ...]]()
    for (run, model), colour in zip(models, shades(r.colour for r, _ in models), strict=True):
        shares = next_distribution(model, text, start.categories)
        x = range(len(names))
        series.append(Series(run.name, x, 100 * shares, "bars", colour, keys=continuations))
        best, bits = int(shares.argmax()), float(entropies(shares[None])[0])
        guess = (names[best], 100 * shares[best], bits) if shares.any() else ("unseen", None, None)
        rows.append((run.name, *guess))
    title = "After " + " ".join([BOUNDARY, *text.spell(start.categories)][-12:])
    caption = "Click a category for the sentences that begin like this and go on with it."
    keys = [continuations[int(np.argmax(bars.y))] for bars in series]
    figure = Figure(title, Axis(names=names), Axis("%", limits=(0, 100)), series, caption=caption)
    return figure, Table("The next category", _COLUMNS, rows, keys=keys)


def _continuations(text: Text, start: tuple[int, ...]) -> list[Passages]:
    locator, spelt = Locator(text), text.spell(start)
    alike = np.array([line.categories[: len(start)] == start for line in text.lines])
    after = alike[locator.lines] & (locator.places == len(start))
    return [
        locator.passages(" ".join([*spelt, name]), after & (locator.stream.targets == number))
        for number, name in enumerate(text.scheme.names)
    ]
