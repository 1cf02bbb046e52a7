"""Lyon's findings, for docs/results.md.

`tables` repeats the paper's analyses on samples of EWT train's declaratives. `nets` trains on the
first 4,000 sentences of EWT train and scores EWT dev. `variants` does the same for the MLP,
conjugate gradients, and pairs or triples alone.
"""

import argparse
import functools
import statistics
from dataclasses import replace
from pathlib import Path

from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.features.train.paper.exhibits import describe_corpus, train_nets
from workbench.features.train.paper.replication import PAPER_SENTENCES, prepare_replication
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings, Tuples
from workbench.models.training import train
from workbench.reporting.figures import Table
from workbench.reporting.table_files import to_text
from workbench.services.runs.experiment import RunData
from workbench.store.base_models import base_lexicon

TRAINED_ON = 4_000
SEEDS = 3
LEAST_WITH_CANDIDATES = {Net.HODYNE: 82, Net.PERCEPTRON: 80, Net.LMS: 88}
LEAST_WITH_GIVEN_TAGS = 93
VARIANTS = {
    "LMS, conjugate gradients": Settings(Net.LMS, conjugate_gradients=True),
    "MLP, guided start": Settings(Net.MLP),
    "MLP, random start": Settings(Net.MLP, guided_start=False),
    "Hodyne, pairs": Settings(tuples=Tuples.PAIRS),
    "Hodyne, triples": Settings(tuples=Tuples.TRIPLES),
}


def tables(sizes: list[int], given_tags: bool, output: Path | None) -> None:
    lexicon = base_lexicon(default_tagset())
    data = RunData(treebank("ewt-ud-train"), lexicon, default_rules())
    for size in sizes:
        replication = finish(prepare_replication(data, Settings(given_tags=given_tags), size))
        exhibits = describe_corpus(replication) + finish(train_nets(replication))
        title = f"{size:,} declaratives of EWT train"
        print(f"# {title}\n")
        for table in (exhibit for exhibit in exhibits if isinstance(exhibit, Table)):
            print(table.title, to_text(table), table.caption, sep="\n", end="\n\n", flush=True)
        if output:
            from workbench.reporting.report_folder import ReportFolder
            from workbench.ui.runs.report import write_report
            from workbench.ui.shell.application import application

            application(offscreen=True)
            finish(write_report(ReportFolder(output / str(size)), title, {title: exhibits}))


def within_limits(sentence: Sentence) -> bool:
    subject = sentence.annotation.subject if sentence.annotation else None
    return subject is not None and not any(default_rules().limits.exceeded(subject))


def scored_sentences() -> list[Sentence]:
    return [s for s in treebank("ewt-ud-dev") if s.declarative and within_limits(s)]


def measure_lexicon(lexicon: Lexicon) -> None:
    tagged = [
        (tag, lexicon.candidates(word))
        for sentence in treebank("ewt-ud-dev")
        if sentence.annotation
        for word, tag in zip(sentence.words, sentence.annotation.tags, strict=True)
    ]
    recall = statistics.mean(tag in options for tag, options in tagged)
    ambiguous = statistics.mean(len(options) > 1 for _, options in tagged)
    report("Lexicon: words whose candidates hold the right tag", 100 * recall, "%")
    report("Lexicon: words with several candidates", 100 * ambiguous, "%")


def measure_net(name: str, settings: Settings, lexicon: Lexicon, least: int | None = None) -> None:
    taught, scored, runs = treebank("ewt-ud-train")[:TRAINED_ON], scored_sentences(), []
    for seed in range(SEEDS):
        model = finish(train(taught, replace(settings, seed=seed), lexicon, default_rules()))
        runs.append(finish(evaluate(model, scored, given_tags=settings.given_tags)).measures)
    for measure in ("correct_a", "correct_b", "correct_c", "correct_d", "always_no", "head"):
        report(f"{name}: {measure}", statistics.mean(run[measure] for run in runs), "%")
    worst = min(run["correct_a"] for run in runs)
    report(f"{name}: correct_a of the worst of {SEEDS} seeds", worst, "%", at_least=least)


@functools.cache
def taught_lexicon() -> Lexicon:
    return Lexicon.from_word_list(default_tagset()).including(treebank("ewt-ud-train")[:TRAINED_ON])


def nets() -> None:
    lexicon = taught_lexicon()
    declaratives = sum(sentence.declarative for sentence in treebank("ewt-ud-dev"))
    report(f"Of {declaratives} declaratives, within the limits", len(scored_sentences()))
    measure_lexicon(lexicon)
    for net, least in LEAST_WITH_CANDIDATES.items():
        measure_net(net.label, Settings(net), lexicon, least)
    for net in LEAST_WITH_CANDIDATES:
        given = Settings(net, given_tags=True)
        measure_net(f"{net.label}, tags given", given, lexicon, LEAST_WITH_GIVEN_TAGS)


def variants() -> None:
    for name, settings in VARIANTS.items():
        measure_net(name, settings, taught_lexicon())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("tables", "nets", "variants"))
    group = parser.add_argument_group("tables")
    group.add_argument("--sizes", nargs="+", type=int, default=[PAPER_SENTENCES, 2_000])
    group.add_argument("--given-tags", action="store_true")
    group.add_argument("-o", "--output", type=Path, help="a folder for every table and figure")
    given = parser.parse_args()
    parts = {
        "tables": functools.partial(tables, given.sizes, given.given_tags, given.output),
        "nets": nets,
        "variants": variants,
    }
    for part in [parts[given.only]] if given.only else parts.values():
        part()


if __name__ == "__main__":
    main()
