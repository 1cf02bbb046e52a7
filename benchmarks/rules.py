"""What Hodyne's candidate prohibitions cost and gain on text that they did not come from."""

import itertools
import operator
import statistics
import time
from collections import defaultdict

import numpy as np

from benchmarks.common import DEV_TREEBANKS, SHARED, report, run_parts, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.corpus.treebank import is_question
from workbench.features.inspect.rules.candidates import Candidate, recommended
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.ranking import Ranking
from workbench.formats import read_sentences
from workbench.grammar.lattice import CompiledRules
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import default_rules, read_rules
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.paper.training_set import TrainingSet
from workbench.models.settings import Net, Settings, Stage
from workbench.models.training import train
from workbench.store.model_file import shipped_model

LARGE, BEST = 4_000, 50
SMALL, STARTS = 200, (0, 700)
WORD_RULES = '"of" ]\n"shall" in subject\n"the" ['


def trained(net: Net, sentences: list[Sentence], lexicon: Lexicon, rules: Rules) -> Model:
    return finish(train(sentences, Settings(net, stage=Stage.SUBJECT), lexicon, rules))


def candidates(hodyne: Model, sentences: list[Sentence]) -> list[Candidate]:
    corpus = CorpusStrings(sentences, hodyne.lexicon)
    return list(Ranking(hodyne, corpus, EnglishCounts(hodyne.tagset, "en")).candidates())


def short_list(hodyne: Model, sentences: list[Sentence]) -> list[Rule]:
    return [each.accepted("Hodyne") for each in recommended(candidates(hodyne, sentences))]


def correct_a(model: Model, sentences: list[Sentence]) -> float:
    parses = model.parse([sentence.words for sentence in sentences])
    golds = [sentence.annotation for sentence in sentences if sentence.annotation]
    return 100 * statistics.mean(p.subject == g.subject for p, g in zip(parses, golds, strict=True))


def labelled_news() -> list[Sentence]:
    """Edited news with the English model's tags and subjects, since no treebank here has much."""
    sentences = read_sentences(SHARED / "texts" / "news.txt")
    parses = shipped_model().parse([sentence.words for sentence in sentences])
    return [Sentence(parse.words, parse.accepted()) for parse in parses]


def best_of_a_large_corpus() -> None:
    sentences, rules = treebank("ewt-ud-train")[:LARGE], default_rules()
    hodyne = trained(Net.HODYNE, sentences, Lexicon.from_word_list(default_tagset()), rules)
    best = [candidate.rule for candidate in candidates(hodyne, sentences)[:BEST]]
    tests = [(name, treebank(name), 0.5) for name in DEV_TREEBANKS]
    for name, test, most in [*tests, ("model-labelled news", labelled_news(), 1.5)]:
        unseen = TrainingSet.of_subjects(test, hodyne.lexicon, rules)
        correct = CorpusStrings(unseen.sentences, hodyne.lexicon).correct
        lost = 100 * len(correct.breaking(rules.only(best))) / len(unseen)
        pruned = unseen.lattice.under(CompiledRules.of(hodyne.tagset, adding(rules, best)))
        left = np.median(pruned.counts()) / np.median(unseen.lattice.counts())
        report(f"{name}: correct strings that the {BEST} best exclude", lost, "%", at_most=most)
        report(
            f"{name}: fall in the median strings per sentence", 100 * (1 - left), "%", at_least=75
        )


def recommended_in_a_small_project() -> None:
    """Each net is trained on 200 sentences, and the treebank's other declaratives are scored.

    Accepted candidates do not change what a net learns, so it is not trained again under them.
    """
    gains, counts, shipped = defaultdict[str, list[float]](list), [], shipped_model()
    for name in DEV_TREEBANKS:
        in_scope = [sentence for sentence in treebank(name) if sentence.in_scope]
        for start in STARTS:
            own = in_scope[start : start + SMALL]
            wordings = {sentence.words for sentence in own}
            unseen = [s for s in in_scope if s.declarative and s.words not in wordings]
            before = {net: trained(net, own, shipped.lexicon, default_rules()) for net in Net}
            adopted = short_list(before[Net.HODYNE], own)
            rules = adding(default_rules(), adopted)
            for net, model in before.items():
                gain = correct_a(model.using(rules), unseen) - correct_a(model, unseen)
                gains[net.label].append(gain)
            counts.append(len(adopted))
    report(f"Recommended candidates from {SMALL} sentences", max(counts), at_most=60)
    for label, each in gains.items():
        title = f"{label}: gain, {min(each):+.1f} to {max(each):+.1f}"
        report(title, statistics.mean(each), at_least=1.5 if label == Net.HODYNE.label else 0)


def recommended_on_other_treebanks() -> None:
    """The English model under all the rules from one treebank, on every sentence of the others."""
    shipped = shipped_model()
    before = {name: correct_a(shipped, treebank(name)) for name in DEV_TREEBANKS}
    questions = [s.words for name in DEV_TREEBANKS for s in treebank(name) if is_question(s.words)]
    answers, changed = shipped.parse(questions), 0
    for source, size in itertools.product(DEV_TREEBANKS, (None, SMALL)):
        own = treebank(source)[:size]
        adopted = short_list(trained(Net.HODYNE, own, shipped.lexicon, default_rules()), own)
        bound = shipped.using(adding(shipped.rules, adopted))
        for name in (name for name in DEV_TREEBANKS if name != source):
            title = f"{len(adopted)} rules from {len(own):,} of {source}: cost on {name}"
            report(title, before[name] - correct_a(bound, treebank(name)), at_most=0.3)
        changed += sum(map(operator.ne, answers, bound.parse(questions)))
    report(f"Parses of {len(questions)} questions that those lists change", changed, at_most=0)


def speed_under_word_rules() -> None:
    shipped, words = shipped_model(), [sentence.words for sentence in treebank("gum-ud-dev")]
    bound = shipped.using(adding(shipped.rules, read_rules(WORD_RULES, shipped.tagset).listed))
    times: dict[Model, list[float]] = {shipped: [], bound: []}
    for model in [shipped, bound] * 5:
        start = time.process_time()
        model.parse(words)
        times[model].append(time.process_time() - start)
    report(
        "CPU time of parsing under three word rules", min(times[bound]) / min(times[shipped]), "×"
    )


if __name__ == "__main__":
    run_parts(
        __doc__,
        speed_under_word_rules,
        best_of_a_large_corpus,
        recommended_on_other_treebanks,
        recommended_in_a_small_project,
    )
