"""How uncertain a model is, word by word and by the category that it has just read."""

import numpy as np
from numpy.typing import NDArray

from workbench.features.predict.experiment import Experiment
from workbench.features.predict.views.passages import Locator
from workbench.models.sequence.categories import BOUNDARY
from workbench.models.sequence.predictor import entropies, guesses
from workbench.reporting.figures import Axis, Figure, Note, Series

STEPS_SHOWN = 20
_ROW = 0.13  # the height of a row of names, as a share of the highest point's


def entropy_along_text(experiment: Experiment, first_line: int = 0) -> Figure:
    text, colour = experiment.text, experiment.settings.learner
    locator = Locator(text)
    start = int(np.searchsorted(locator.lines, min(first_line, len(text.lines) - 1)))
    steps = np.arange(start, min(start + STEPS_SHOWN, len(locator.stream)))
    outputs = experiment.model.outputs(locator.stream.inputs[: steps[-1] + 1])[start:]
    targets, bits = locator.stream.targets[steps], entropies(outputs)
    read = [
        text.lines[line].words[place - 1] if place else BOUNDARY
        for line, place in zip(locator.lines[steps], locator.places[steps], strict=True)
    ]
    x, hits, names = np.arange(len(steps)), guesses(outputs) == targets, text.spell(targets)

    def points(name: str, chosen: NDArray[np.bool_], tone: str) -> Series:
        labels = [f"{names[place]} follows" for place in x[chosen]]
        keys = [locator.passages(f"After “{read[place]}”", [steps[place]]) for place in x[chosen]]
        return Series(name, x[chosen], bits[chosen], "points", tone, labels=labels, keys=keys)

    line = Series("", x, bits, colour=colour)
    series = [points("predicted", hits, "good"), points("missed", ~hits, "bad"), line]
    rows = 1 if max(map(len, names)) <= 2 else 2  # Longer names would run into each other.
    highest = max(np.nan_to_num(bits).max(), 1)
    top = (1.05 + _ROW * rows) * highest
    notes = [
        Note(name, place, top - place % rows * _ROW * highest, "good" if hit else "bad", (0.5, 0))
        for place, (name, hit) in enumerate(zip(names, hits, strict=True))
    ]
    caption = "After reading the word below. The category that really follows is written above."
    axes = Axis(names=read, limits=(-1, len(read))), Axis("bits", limits=(0, top))
    return Figure("Entropy along the text", *axes, series, notes=notes, caption=caption)


def entropy_by_input(experiment: Experiment) -> Figure:
    text, locator = experiment.text, Locator(experiment.text)
    inputs = locator.stream.inputs
    bits = entropies(experiment.model.outputs(inputs))
    groups = {name: inputs == number for number, name in enumerate(text.scheme.names)}
    verbs = np.isin(inputs, [text.scheme.number(name) for name in text.scheme.verbs])
    first = np.zeros_like(verbs)
    first[np.flatnonzero(verbs)[np.unique(locator.lines[verbs], return_index=True)[1]]] = True
    groups |= {"verb 1": first, "verb 2+": verbs & ~first}
    groups = {
        name: steps for name, mask in groups.items() if (steps := mask & ~np.isnan(bits)).any()
    }
    means = np.array([bits[steps].mean() for steps in groups.values()])
    spread = np.array([bits[steps].std() for steps in groups.values()])
    bars = Series(
        "",
        np.arange(len(groups)),
        means,
        "bars",
        experiment.settings.learner,
        (np.maximum(means - spread, 0), means + spread),
        [f"{steps.sum():,} steps" for steps in groups.values()],
        [locator.passages(f"What follows {name}", steps) for name, steps in groups.items()],
    )
    caption = "Mean and standard deviation over the text. Verb 1 is a sentence's first verb."
    return Figure("Entropy by input", Axis(names=[*groups]), Axis("bits"), [bars], caption=caption)
