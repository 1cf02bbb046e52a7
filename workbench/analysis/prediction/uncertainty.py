"""How uncertain a model is, word by word and by the category that it has just read."""

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.figures import Axis, Figure, Note, Series
from workbench.analysis.prediction.passages import Locator
from workbench.prediction.categories import BOUNDARY
from workbench.prediction.experiment import Experiment
from workbench.prediction.predictor import entropies, guesses

STEPS_SHOWN = 20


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
    top = 1.2 * max(np.nan_to_num(bits).max(), 1)
    tones = ["good" if hit else "bad" for hit in hits]
    notes = [Note(names[place], place, top, tones[place], (0.5, 0)) for place in x.tolist()]
    caption = "After reading the word below. The category that really follows is written above."
    axes = Axis(names=read), Axis("bits", limits=(0, top))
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
