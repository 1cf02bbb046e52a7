"""An arc's rivals, and the named weights behind it."""

import numpy as np

from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.marks import Marks
from workbench.models.linear.names import WeightName, WeightOutput
from workbench.models.linear.templates import NameLists
from workbench.models.linear.word_table import Questions, WordTable
from workbench.models.model import Aspect, Part, RivalArc, Weights
from workbench.models.pipeline.tree.candidates import Pairs, arc_of, pairs_of
from workbench.models.pipeline.tree.net import TreeNet
from workbench.models.pipeline.tree.passes import (
    GOVERNOR_PASSES,
    RELATION_PASSES,
    SHORTLIST,
    Trees,
)

_TITLES = {
    "shortlist": "possible governor",
    "pair": "governor",
    "context": "governor in context",
    "review": "governor on review",
    "relation": "relation {}",
    "relation_review": "relation {} on review",
}
_LEAST_RIVAL = 1e-4  # the probability below which an arc is not offered


def rivals(net: TreeNet, table: WordTable, trees: Trees, word: int, marks: Marks) -> list[RivalArc]:
    """The word's arcs in a table of one sentence, less those that the other marks rule out."""
    marked, found = marks.tree, []
    for option in range(*trees.candidates.bounds[word : word + 2]):
        governor = arc_of(
            table, int(table.rows[word]), int(trees.candidates.governors[option]), ""
        ).governor
        is_second_root = governor == ROOT and ROOT in marks.governors.values()
        if not (is_second_root or marked.is_below(governor, word)):
            found += [
                RivalArc(Arc(word, governor, relation), probability)
                for relation, probability in zip(
                    net.relations, trees.probabilities[option].tolist(), strict=True
                )
                if probability >= _LEAST_RIVAL
            ]
    return sorted(found, key=lambda rival: -rival.probability)


def weights_of_arc(
    net: TreeNet, name: str, table: WordTable, questions: Questions, arc: Arc, lists: NameLists
) -> list[Part]:
    """The weights that one pass adds to the arc's score. The arc is among its questions."""
    layer, is_of_relations = net.layers[name], name in RELATION_PASSES
    if name == SHORTLIST or (is_of_relations and arc.relation not in net.relations):
        return []
    option = int(np.argmax(Pairs(*questions.slots[:2]).keys == pairs_of(table, [[arc]]).keys))
    (rows,) = layer.inputs(layer.templates.read(table, questions), np.array([option]))
    values = layer.weights[rows, net.relations.index(arc.relation) if is_of_relations else 0]
    rows, values = rows[values != 0], values[values != 0]
    names = layer.names(rows, [_output(name, arc.relation)] * len(rows), lists)
    aspect = Aspect.RELATION if is_of_relations else Aspect.GOVERNOR
    places = layer.templates.places(table, questions, option)
    pairs = zip(names, values.tolist(), strict=True)
    return [Part(weight, value, aspect, arc.word, places) for weight, value in pairs]


def with_rest(net: TreeNet, trees: Trees, pair: Pairs, arc: Arc, parts: list[Part]) -> list[Part]:
    """The weights of all the passes, and what the governor's other relations take from them."""
    if arc.relation not in net.relations:
        return parts
    (option,) = trees.candidates.options_of(pair)
    rest = float(trees.scores[option, net.relations.index(arc.relation)])
    rest -= sum(part.value for part in parts)
    # It names no relation, so it cancels out between two arcs that have one governor.
    output = WeightOutput(RELATION_PASSES[0], title="relation")
    name = WeightName.of_term("what the other relations take away", output)
    return [*parts, Part(name, rest, Aspect.RELATION, arc.word)]


def weights(net: TreeNet, relation: str, lists: NameLists) -> Weights:
    """The weights for this relation or, if none is named, those that choose governors."""
    groups, values = [], []
    for name in RELATION_PASSES if relation else GOVERNOR_PASSES:
        column = net.layers[name].weights[:, net.relations.index(relation) if relation else 0]
        rows = np.flatnonzero(column)
        groups.append(net.layers[name].names(rows, [_output(name, relation)] * len(rows), lists))
        values.append(column[rows])
    return Weights.of(groups, np.concatenate(values, dtype=np.float64))


def _output(name: str, relation: str) -> WeightOutput:
    if name in RELATION_PASSES:
        return WeightOutput(name, relation, _TITLES[name].format(relation))
    return WeightOutput(name, "", _TITLES[name])
