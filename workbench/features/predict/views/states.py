"""A dendrogram of a net's hidden states."""

from collections import Counter

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.views.passages import Locator
from workbench.models.sequence.predictor import Network
from workbench.reporting.figures import Axis, Figure, Series

MOST_LEAVES = 20


def dendrogram(experiment: Experiment, depth: int = 2) -> Figure:
    """A leaf is the mean state after a context: the last `depth` categories that were read.

    The leaves are joined by average linkage.
    """
    from scipy.cluster import hierarchy  # too slow to import on the GUI thread

    net, locator = experiment.model, Locator(experiment.text)
    if not isinstance(net, Network) or not net.hidden:
        raise WorkbenchError("this model has no hidden units; choose a run of a net")
    read = experiment.text.spell(locator.stream.inputs)
    contexts = np.array([" ".join(read[max(s + 1 - depth, 0) : s + 1]) for s in range(len(read))])
    counts = Counter(contexts[depth - 1 :].tolist())
    names = [name for name, _ in counts.most_common(MOST_LEAVES)]
    if len(names) < 2:
        raise WorkbenchError(f"the text has too few contexts of {depth} categories to cluster")
    states = net.states(locator.stream.inputs)
    means = np.array([states[contexts == name].mean(axis=0) for name in names])
    tree = hierarchy.dendrogram(hierarchy.linkage(means, "average"), no_plot=True)
    leaves, colour = [names[leaf] for leaf in tree["leaves"]], experiment.settings.learner
    # scipy gives the four corners of each fork, and sets its leaves at 5, 15, 25 and so on.
    x, y = (np.array(tree[side])[:, [0, 1, 1, 2, 2, 3]].ravel() for side in ("dcoord", "icoord"))
    tips = Series(
        "",
        np.zeros(len(leaves)),
        np.arange(len(leaves)),
        "points",
        colour,
        labels=[f"{counts[name]:,} steps" for name in leaves],
        keys=[locator.passages(f"What follows {name}", contexts == name) for name in leaves],
    )
    series = [tips, Series("", x, (y - 5) / 10, "segments", colour)]
    caption = (
        f"The {len(names)} commonest of {len(counts):,} contexts. The further left two of them "
        "join, the more alike the net treats them."
    )
    return Figure("Hidden states", Axis("distance"), Axis(names=leaves), series, caption=caption)
