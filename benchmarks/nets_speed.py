"""How fast the paper's nets train, beside scikit-learn's Perceptron, and how fast they parse."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import normalize

from benchmarks.common import ROOT, report, seconds, treebank, treebank_path
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Limits, Rules
from workbench.grammar.strings import Strings
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.nets.learner import new_learner
from workbench.models.paper.training_set import TrainingSet
from workbench.models.paper.tuples import Examples, TupleSpace
from workbench.models.settings import Net, Settings
from workbench.models.training import train

NETS = (Net.PERCEPTRON, Net.HODYNE, Net.LMS)
SPACE = TupleSpace(default_tagset().symbols)
PAPER_SENTENCES, PAPER_WRONG_STRINGS_EACH = 351, 2
EPOCHS = 10
AMBIGUOUS = ("that", "back", "like", "round", "set", "down", "well", "left")
LONG_SENTENCE = 200


def hard_strings(sentences: list[Sentence], lexicon: Lexicon) -> Examples:
    """The paper's rules leave only near misses, so these wrong strings are a trained net's best."""
    model = finish(train(sentences, Settings(), lexicon, default_rules()))
    lesson = TrainingSet.of_subjects(sentences, lexicon, default_rules())
    wrong = lesson.wrong(model.subject_selector.rank(lesson.lattice).strings)
    nearest = wrong.take(wrong.ranks() < PAPER_WRONG_STRINGS_EACH)
    return lesson.examples(SPACE, Strings.joined([lesson.correct, nearest]))


def fit(net: Net, examples: Examples) -> None:
    finish(new_learner(Settings(net), SPACE.size).fit(examples))


def at_the_papers_scale(sentences: list[Sentence], lexicon: Lexicon) -> None:
    examples = hard_strings(sentences, lexicon)
    scale = f"{len(sentences)} sentences"
    for net in NETS:
        fitting = seconds(partial(fit, net, examples), repeats=5)
        report(f"{net.label}: {scale}, {len(examples):,} strings", fitting, "s", at_most=0.1)
    for net in NETS:
        whole = seconds(
            lambda net=net: finish(train(sentences, Settings(net), lexicon, default_rules())), 3
        )
        report(f"{net.label}: {scale}, a whole parser with both stages", whole, "s")


def epochs_beside_scikit_learn(examples: Examples) -> None:
    """Both start from nothing and shuffle each epoch; neither is scored between epochs."""
    numbers, offsets = (array.astype(np.int32) for array in examples.vectors)
    matrix = normalize(csr_matrix((np.ones(len(numbers)), numbers, offsets)))
    peer = Perceptron(max_iter=EPOCHS, tol=None, eta0=0.1)

    def run(net: Net) -> None:
        learner = new_learner(Settings(net), SPACE.size)
        learner.add_links(examples)
        for _ in range(EPOCHS):
            list(learner.epoch(examples))

    theirs = seconds(lambda: peer.fit(matrix, examples.correct), repeats=5)
    report(f"scikit-learn: an epoch of {len(examples):,} strings", 1000 * theirs / EPOCHS, "ms")
    for net in NETS:
        ours = seconds(partial(run, net), repeats=5)
        report(f"{net.label}: an epoch, over scikit-learn's", ours / theirs, "×", at_most=1)


def long_sentence(sentences: list[Sentence], lexicon: Lexicon) -> None:
    model = finish(train(sentences, Settings(), lexicon, default_rules()))
    words = list(itertools.islice(itertools.cycle(AMBIGUOUS), LONG_SENTENCE))
    tags = np.mean([len(model.lexicon.candidates(word)) for word in words])
    report(f"A sentence of {len(words)} words: candidate tags a word", tags)
    unlimited = Rules(model.rules.listed, Limits(None, None))
    for name, parser in (("within the limits", model), ("with no limits", model.using(unlimited))):
        parsing = seconds(partial(parser.parse, [words]), repeats=10)
        report(f"Parsing it {name}", 1000 * parsing, "ms", at_most=10)


def hypertag(*arguments: object) -> tuple[float, float]:
    """The command's seconds and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, ROOT / "main.py", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        said = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(said.decode())
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, megabytes


def on_all_of_ewt(folder: Path) -> None:
    project = folder / "ewt.hypertag"
    hypertag("import", project, treebank_path("ewt-ud-train"))
    small = folder / "small.hypertag"
    hypertag("import", small, DATA / "little-reader.brackets")
    for net in NETS:
        hypertag("train", small, "--net", net, "-o", folder / "model.npz")  # so that it is compiled
        took, peak = hypertag("train", project, "--net", net, "-o", folder / "model.npz")
        report(f"{net.label}: the train command on all of EWT train", took, "s", at_most=30)
        report(f"{net.label}: its peak memory", peak, "MB", at_most=1000)


def main() -> None:
    # First, since a child's peak memory starts at its parent's.
    with tempfile.TemporaryDirectory() as scratch:
        on_all_of_ewt(Path(scratch))
    corpus = treebank("ewt-ud-train")
    lexicon = Lexicon.from_word_list(default_tagset()).including(corpus)
    few = [sentence for sentence in corpus if sentence.declarative][:PAPER_SENTENCES]
    at_the_papers_scale(few, lexicon)
    lesson = TrainingSet.of_subjects(corpus, lexicon, default_rules())
    epochs_beside_scikit_learn(lesson.examples(SPACE, lesson.sample()))
    long_sentence(few, lexicon)


if __name__ == "__main__":
    main()
