"""Labels that no code knows of, and the three that it does, learned by going on from English.

The model has seen neither the sentences that it goes on with nor those that are scored.
"""

import random
import time
from collections.abc import Sequence

from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.treebank import TreeWord, phrase_span, tree_of
from workbench.evaluation.testing import score
from workbench.models.model import Model
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import fine_tune
from workbench.store.model_file import shipped_model


def is_verbs_phrase(tree: Sequence[TreeWord], head: int) -> bool:
    has_preposition = any(word.parent == head and word.relation == "case" for word in tree)
    return (
        tree[head].relation == "obl" and tree[tree[head].parent].upos == "VERB" and has_preposition
    )


LABELS = {
    "verb's PP": is_verbs_phrase,
    "relative clause": lambda tree, head: (
        tree[head].subtype == "relcl" and tree[head].relation == "acl"
    ),
}


def relabelled(sentence: Sentence) -> Sentence:
    """Only its words, and the outermost spans of `LABELS`, without heads."""
    tree, spans = tree_of(sentence), []
    for label, heads_one in LABELS.items():
        found = [phrase_span(tree, head) for head in range(len(tree)) if heads_one(tree, head)]
        reached = 0
        for first, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if first >= reached:
                spans.append(LabelledSpan(label, (first, reached := end)))
    untagged = (None,) * len(tree)
    gold = Annotation(Kind.TAGS_ONLY, untagged, spans=tuple(spans), checked=frozenset(LABELS))
    return Sentence(sentence.words, gold)


def continued(sentences: Sequence[Sentence]) -> Model:
    model, settings = shipped_model(), Settings(Net.STRUCTURED, spans=SpanChoice.ALL)
    return finish(fine_tune(model, sentences, model.lexicon, model.rules, settings))


def own_labels() -> None:
    training = list(map(relabelled, [*treebank("gum-ud-dev"), *treebank("lines-ud-dev")]))
    scored = list(map(relabelled, treebank("ewt-ud-dev")))
    random.Random(0).shuffle(training)
    for count in (50, 200, 2_000):
        began = time.process_time()
        model = continued(training[:count])
        report(f"{count:,} sentences: training, CPU time", time.process_time() - began, "s")
        scores = finish(score(model, scored, LABELS)).tallies
        for label in LABELS:
            marked = sum(s.label == label for own in training[:count] for s in own.annotation.spans)
            report(f"– F1 of {label}, from {marked:,} spans", scores[label].f1, "%")


def clause_labels() -> None:
    """The first half of LinES dev is drawn from, and the second is scored."""
    sentences = treebank("lines-ud-dev")
    training, scored = sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]
    random.Random(0).shuffle(training)
    for count in (0, 25, 100, len(training)):
        model = continued(training[:count])
        for name, test in (("LinES", scored), ("EWT dev", treebank("ewt-ud-dev"))):
            measures = finish(score(model, test, model.labels)).measures
            scores = (f"{measure} {percent:.1f}" for measure, percent in measures.items())
            print(f"going on with {count} sentences, on {name}: {', '.join(scores)}", flush=True)


if __name__ == "__main__":
    own_labels()
    clause_labels()
