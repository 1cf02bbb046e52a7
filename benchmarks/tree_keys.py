"""A simulated annotator corrects trees of EWT dev in the real window, and its keys are counted.

It does so with the rest parsed again under each mark, and with the first parse left as it is.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unittest import mock

import numpy as np

from benchmarks.common import report, treebank
from benchmarks.window import press, project_of, wait_until, window_on
from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.tree_editing import PartialTree
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.services.learning import set_learning
from workbench.store.project import Project
from workbench.ui.annotate import draft_keeper
from workbench.ui.annotate.marking import Marking


@dataclass(frozen=True, kw_only=True)
class FirstParseDraft(TreeDraft):
    """The model is told of no marked arc, so its tree and its rivals stay as they first were."""

    @property
    def marks_for_model(self) -> Marks:
        return super().marks_for_model.with_tree(PartialTree())

    @property
    def arc(self) -> Arc | None:
        """A word that has lost its arc to a cycle is still offered the rivals."""
        return super().arc or (self.suggestions[0].arcs[self.word] if self.suggestions else None)


def keys_for(marking: Marking, gold: Sequence[Arc]) -> Iterator[tuple[str, bool]]:
    """Each key, chosen from what the window shows after the last, and whether it makes a mark."""
    while wrong := {arc.word for arc in set(gold) - set(_draft(marking).shown.arcs)}:
        yield from ((key, False) for key in _way_to_any(_draft(marking), wrong))
        draft = _draft(marking)
        right, offered = gold[draft.word], [choice.arc for choice in draft.choices]
        if right in offered:
            yield str(offered.index(right) + 1), True
        elif right.governor == ROOT:
            yield "0", True
        else:
            yield from ((key, key == "Return") for key in _typing(marking, right))
    yield "Return", False


def _draft(marking: Marking) -> TreeDraft:
    assert isinstance(marking.draft, TreeDraft)
    return marking.draft


def _way_to_any(draft: TreeDraft, wrong: set[int]) -> list[str]:
    """The fewest keys that reach a wrong arc: Tab alone, or arrows from here or from either end."""
    last = len(draft.sentence.words) - 1
    starts: list[tuple[list[str], int]] = [([], draft.word), (["Home"], 0), (["End"], last)]
    ways = [
        keys + ["Right" if word > at else "Left"] * abs(word - at)
        for keys, at in starts
        for word in sorted(wrong)
    ]
    shortest = min(ways, key=len)
    for tabs in range(1, len(shortest) + 1):
        if (draft := draft.at_next_unsure()).word in wrong:
            return ["Tab"] * tabs
    return shortest


def _typing(marking: Marking, right: Arc) -> Iterator[str]:
    """Only what is wrong is typed, and a relation only until the editor has completed it."""
    tree, editor = _draft(marking).tree, marking.trees.editor
    yield "Space"
    if tree.governors.get(right.word) != right.governor:
        yield from str(right.governor + 1)
    if tree.relations.get(right.word) != right.relation:
        for letter in right.relation:
            yield letter
            if editor.text().lstrip("0123456789") == right.relation:
                break
        else:
            yield "Del"  # The editor has gone on to a longer name.
    yield "Return"


def correct(gold: Sequence[Sentence], kind: type[TreeDraft]) -> tuple[list[int], list[int]]:
    """The keys and marks that each tree took. What was stored is checked against the treebank."""
    keys, marks = [], []
    with project_of(Sentence(s.words) for s in gold) as path:
        with Project(path) as project:
            project.labels.show_trees()
            set_learning(project, False)
        with mock.patch.object(draft_keeper, "TreeDraft", kind), window_on(path) as window:
            marking = window.workspace("Annotate").annotator.marking
            for number, sentence in enumerate(gold, 1):
                assert sentence.annotation is not None and marking.number == number
                wait_until(lambda: _draft(marking).suggestions)
                pressed = []
                for key, is_mark in keys_for(marking, sentence.annotation.arcs):
                    press(key)
                    pressed.append(is_mark)
                stored = window.session.project.sentences[number].annotation
                assert stored is not None and stored.arcs == sentence.annotation.arcs
                keys.append(len(pressed))
                marks.append(sum(pressed))
    return keys, marks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", default="ewt-ud-dev")
    parser.add_argument("--every", type=int, default=8, help="take one sentence in so many")
    arguments = parser.parse_args()
    gold = treebank(arguments.treebank)[:: arguments.every]
    report("Trees", len(gold))
    report("  words in each", float(np.mean([len(sentence.words) for sentence in gold])))
    counts = []
    for name, kind in ("parsing again", TreeDraft), ("the first parse", FirstParseDraft):
        keys, marks = correct(gold, kind)
        counts.append(np.array(keys))
        report(f"Keys a tree, with {name}", float(np.mean(keys)))
        report("  marks a tree", float(np.mean(marks)))
        report("  trees that took one key", 100 * keys.count(1) / len(keys), "%")
    saved = counts[1] - counts[0]
    report("Keys a tree that parsing again saves", float(saved.mean()), at_least=0)
    report("  its standard error", float(saved.std(ddof=1) / np.sqrt(len(saved))))


if __name__ == "__main__":
    main()
