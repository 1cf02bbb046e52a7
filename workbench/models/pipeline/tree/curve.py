"""The training curve of the trees: the test scores after each layer that gives a whole tree."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.steps import Epoch
from workbench.corpus.sentence import Sentence
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable
from workbench.models.pipeline.spans.gold import gold_parents, gold_relations
from workbench.models.pipeline.tree.constraints import Constraints
from workbench.models.pipeline.tree.net import TreeNet
from workbench.models.pipeline.tree.passes import REVIEW

MOST_SENTENCES = 400
"""A curve is scored on no more of the test sentences."""


def epochs(
    net: TreeNet,
    table: WordTable,
    constraints: Constraints,
    test: Sequence[Sentence],
    seconds: float,
) -> Iterator[Epoch]:
    """For the first attachment, which has no full relations, the pass in context and the review.

    `table` has the earlier stages' answers to the `test` sentences.
    """
    trees: list[tuple[Indices, Indices | None]] = [(table["parent"].copy(), None)]

    def keep_tree(name: str, questions: Questions | None = None) -> None:
        if name == REVIEW:
            trees.append((table["parent"].copy(), table["deprel"] - 1))

    net.trees(table, constraints, keep_tree)
    keep_tree(REVIEW)
    numbers: dict[str, int] = {}

    def universal(relation: str) -> int:
        return numbers.setdefault(relation.partition(":")[0], len(numbers))

    parents, relations = gold_parents(table, test), gold_relations(table, test, universal)
    of_model = np.array(list(map(universal, net.relations)))
    attached = parents != NOWHERE
    labelled = attached & (relations >= 0)
    for number, (governors, labels) in enumerate(trees, 1):
        measures = {"test uas": 100 * float((governors == parents)[attached].mean())}
        if labels is not None and labelled.any():
            right = (governors == parents) & (of_model[labels] == relations)
            measures["test las"] = 100 * float(right[labelled].mean())
        yield Epoch(number, seconds, measures, len(trees), "tree")
