"""What the English model gains or loses by fine-tuning: main subjects, trees and new labels."""

import random
import statistics
from collections.abc import Sequence

from benchmarks.common import report, run_parts, treebank
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.treebank import TreeWord, phrase_span, tree_of
from workbench.evaluation.testing import score
from workbench.evaluation.word_scores import LAS
from workbench.formats import read_sentences
from workbench.models.model import Model
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import fine_tune, train
from workbench.store.model_file import shipped_model

_FEW = (5, 25, 100)
_MOST_LOST = 0.5
_DRAWS = 3
_MOST_LAS_LOST = 0.3


def trained(sentences: Sequence[Sentence], start: Model | None) -> Model:
    english = shipped_model()
    settings = Settings(Net.STRUCTURED)
    return finish(train(sentences, settings, english.lexicon, english.rules, start=start))


def right(model: Model, sentences: Sequence[Sentence]) -> int:
    parses = model.parse([sentence.words for sentence in sentences])
    return sum(p.subject == s.annotation.subject for p, s in zip(parses, sentences, strict=True))


def in_scope(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.in_scope]


def adapt_subjects(name: str, sentences: list[Sentence], fewer_errors: float | None = None) -> None:
    english, ewt = shipped_model(), in_scope(treebank("ewt-ud-dev"))
    odd = set(sorted({sentence.document for sentence in sentences})[::2])
    halves = [[s for s in sentences if (s.document in odd) == side] for side in (True, False)]

    def accuracy(models: Sequence[Model]) -> float:
        return 100 * sum(map(right, models, halves[::-1])) / len(sentences)

    shipped, alone = accuracy([english] * 2), accuracy([trained(half, None) for half in halves])
    adapted = accuracy([trained(half, english) for half in halves])
    label = f"{name}: adapted (shipped {shipped:.1f}, that half alone {alone:.1f})"
    report(label, adapted, "%", at_least=round(max(shipped, alone) + 0.01, 2))
    removed = 100 * (adapted - shipped) / (100 - shipped)
    report(f"{name}: errors removed", removed, "%", at_least=fewer_errors)
    for count in _FEW:
        models = [trained(random.Random(0).sample(half, count), english) for half in halves]
        on_ewt = 100 * (min(right(model, ewt) for model in models) - right(english, ewt)) / len(ewt)
        for where, gain in ("its own text", accuracy(models) - shipped), ("EWT dev", on_ewt):
            report(f"{name}, {count} sentences: gain on {where}", gain, "pts", at_least=-_MOST_LOST)


def main_subjects() -> None:
    """Each corpus is halved by document. Each half is learned in turn and the other is scored."""
    for name in "gum-ud-dev", "lines-ud-dev":
        adapt_subjects(name, in_scope(treebank(name)))
    adapt_subjects(
        "starter manuals", in_scope(read_sentences(DATA / "starter-manuals.brackets")), 33.3
    )


def las(model: Model, sentences: Sequence[Sentence]) -> float:
    return finish(score(model, sentences, [TREE])).measures[LAS]


def adapt_trees(name: str, draws: Sequence[tuple[Sequence[Sentence], Sequence[Sentence]]]) -> None:
    """Each draw has the trees to learn from, and the rest. A single one is mostly noise."""
    english, settings = shipped_model(), Settings(Net.STRUCTURED, trees=True)
    ewt = treebank("ewt-ud-dev")
    before, on_ewt = [las(english, rest) for _, rest in draws], las(english, ewt)
    for count in (25, 100):
        gains: dict[str, list[float]] = {"the rest": [], "EWT dev": []}
        for (pool, rest), base in zip(draws, before, strict=True):
            tuning = fine_tune(english, pool[:count], english.lexicon, english.rules, settings)
            gains["the rest"].append(las(model := finish(tuning), rest) - base)
            gains["EWT dev"].append(las(model, ewt) - on_ewt)
        for where, own in gains.items():
            title = f"{name}, {count} trees: on {where} ({min(own):+.2f} to {max(own):+.2f})"
            least = -_MOST_LAS_LOST if count == 25 else 0.01 if where == "the rest" else None
            report(title, statistics.mean(own), "pts", at_least=least)


def trees() -> None:
    def shuffled(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
        return [random.Random(seed).sample(sentences, len(sentences)) for seed in range(_DRAWS)]

    lines = treebank("lines-ud-dev")
    talk = [s for s in treebank("gum-ud-dev") if "_conversation_" in s.document]
    for name, sentences in {"LinES": lines, "GUM's conversations": talk}.items():
        adapt_trees(name, [(own[:100], own[100:]) for own in shuffled(sentences)])
    odd = sorted({sentence.document for sentence in lines})[::2]
    pool, rest = ([s for s in lines if (s.document in odd) == side] for side in (True, False))
    adapt_trees("LinES, other documents", [(own, rest) for own in shuffled(pool)])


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
    """Labels that no code knows of are learned from GUM and LinES, and scored on EWT."""
    training = list(map(relabelled, [*treebank("gum-ud-dev"), *treebank("lines-ud-dev")]))
    scored = list(map(relabelled, treebank("ewt-ud-dev")))
    random.Random(0).shuffle(training)
    for count in (50, 200, 2_000):
        model = continued(training[:count])
        scores = finish(score(model, scored, LABELS)).tallies
        for label in LABELS:
            marked = sum(s.label == label for own in training[:count] for s in own.annotation.spans)
            report(
                f"{count:,} sentences: F1 of {label}, from {marked:,} spans", scores[label].f1, "%"
            )


if __name__ == "__main__":
    run_parts(__doc__, main_subjects, trees, own_labels)
