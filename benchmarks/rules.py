"""What the best candidate prohibitions cost and gain on new text, and how soon a preview comes."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.common import DEV_TREEBANKS, report, seconds, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.candidates import find_candidates
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.preview import Preview
from workbench.grammar.lattice import CompiledRules
from workbench.grammar.rule_editing import Rule, adding
from workbench.grammar.rule_file import default_rules, parse_rule
from workbench.grammar.rules import Prohibition, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.paper.training_set import TrainingSet
from workbench.models.settings import Settings, Stage
from workbench.models.training import train
from workbench.store.model_file import save_model
from workbench.store.project import Project

TRAINED_ON = 4_000
ADOPTED = 50
PREVIEWED = 10
TYPED = ("VERB VERB", "[ @verb", "after PREP need @nominal", "DET NOUN")  # the last is very wrong


def hodyne(sentences: list[Sentence]) -> Model:
    lexicon = Lexicon.from_word_list(default_tagset())
    return finish(train(sentences, Settings(stage=Stage.SUBJECT), lexicon, default_rules()))


def cost_and_gain(model: Model, bans: list[Prohibition], name: str) -> tuple[float, float]:
    """In percent: the declaratives' correct strings that are lost, and the fall in the median."""
    lesson, tagset = (
        TrainingSet.of_subjects(treebank(name), model.lexicon, model.rules),
        model.tagset,
    )
    golds = [sentence.annotation for sentence in lesson.sentences if sentence.annotation]
    alone = Rules().only(bans)
    lost = statistics.mean(bool(alone.violations(tagset, g.tags, g.subject)) for g in golds)
    pruned = lesson.lattice.under(CompiledRules.of(tagset, adding(model.rules, bans)))
    return 100 * lost, 100 * (1 - np.median(pruned.counts()) / np.median(lesson.lattice.counts()))


def candidates_on_new_text() -> None:
    sentences = treebank("ewt-ud-train")[:TRAINED_ON]
    model = hodyne(sentences)
    best = find_candidates(model, CorpusStrings(sentences, model.lexicon))[:ADOPTED]
    bans = [Prohibition(candidate.symbols) for candidate in best]
    costs, gains = zip(*(cost_and_gain(model, bans, name) for name in DEV_TREEBANKS), strict=True)
    for name, cost, gain in zip(DEV_TREEBANKS, costs, gains, strict=True):
        report(f"{name}: correct strings that the {ADOPTED} best exclude", cost, "%")
        report(f"{name}: fall in the median strings per sentence", gain, "%", at_least=75)
    report("Mean of the correct strings excluded", statistics.mean(costs), "%", at_most=2)


def preview_seconds(
    inspection: Inspection, source: Path, rules: Rules, rule: Rule
) -> tuple[float, float]:
    """Until the strings and exclusions are there, and until the changed parses are too."""
    start = time.perf_counter()
    preview = Preview(inspection.corpus_strings(), rules, [rule])
    counted = time.perf_counter() - start
    finish(preview.parses(inspection.reparser(source)))
    return counted, time.perf_counter() - start


def previews(folder: Path) -> None:
    """Each candidate is accepted after its preview, so that the next meets a changed table."""
    sentences, source = treebank("ewt-ud-train"), folder / "hodyne.npz"
    save_model(hodyne(sentences), source)
    with Project.create(folder / "ewt.hypertag") as project, ThreadPoolExecutor(1) as worker:
        finish(project.sentences.add(sentences))
        inspection, rules, times = Inspection(project), project.rules, []
        # As in the window, the first parse of every sentence begins together with the ranking.
        worker.submit(lambda: finish(inspection.reparser(source).under(project.rules)))
        ranking = seconds(lambda: inspection.ranking(source))
        for candidate in inspection.ranking(source).candidates[: 1 + PREVIEWED]:
            rule = Prohibition(candidate.symbols)
            times.append(preview_seconds(inspection, source, rules, rule))
            rules = adding(rules, [candidate.accepted("Hodyne")])
        typed = {
            text: preview_seconds(
                inspection, source, rules, parse_rule(text, Rules().vocabulary(project.tagset))
            )[1]
            for text in TYPED
        }
    (first_counted, first_parsed), later = times[0], [whole for _, whole in times[1:]]
    report("All of EWT train: reading it and ranking the candidates", ranking, "s")
    report("First preview: strings and exclusions", first_counted, "s", at_most=1)
    report("First preview: parses too", first_parsed, "s", at_most=1)
    report(f"The next {PREVIEWED} whole previews: median", statistics.median(later), "s")
    report("The slowest of them", max(later), "s", at_most=1)
    for text, whole in typed.items():
        report(f"Whole preview of the typed rule {text}", whole, "s", at_most=1)


if __name__ == "__main__":
    candidates_on_new_text()
    with tempfile.TemporaryDirectory() as scratch:
        previews(Path(scratch))
