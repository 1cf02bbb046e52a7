"""How often the corrected interval covers the truth, with a treebank's trees as the checker."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import DEV_TREEBANKS, report, treebank
from workbench.core.steps import finish
from workbench.features.study.hits import search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.statistics.estimator import corrected_mean, sample_mean
from workbench.features.study.statistics.groups import SIZE, TOTAL, Observations
from workbench.models.model import Level
from workbench.store.model_file import shipped_model
from workbench.store.project import Project

WIDTHS = 100  # of the draws, in which the widths are compared
QUANTITIES = {
    "subjects": ("<subject/>", RATE),
    "objects": ("<object/>", RATE),
    "verbs": ("<verb/>", RATE),
    "adjective and noun": ('[tag="ADJ"] [tag="NOUN"]', RATE),
    "subjects with “of”": ('<subject/> containing "of"', RATE),
    "main subjects": ('<subject clause="main"/>', RATE),
    "pronouns in subjects": ('[tag="PRON"] within <subject/>', RATE),
    "subjects of 5+ words": ("<subject> []{5,} </subject>", RATE),
    "length of subjects": ("<subject/>", "words"),
    "length of objects": ("<object/>", "words"),
    "words after the head": ("<subject/>", "words_after_head"),
    "share with a clause": ("<subject/>", "clause_inside"),
    "share of pronoun heads": ("<subject/>", "pronoun_head"),
}


def indexed(name: str, path: Path) -> Index:
    """Every sentence is both checked and parsed."""
    sentences = treebank(name)
    with Project.create(path) as project:
        ids = finish(project.sentences.add(sentences))
        parses = shipped_model().parse(
            [sentence.words for sentence in sentences], until=Level.LABELS
        )
        finish(project.parses.add("English", {}, zip(ids, parses, strict=True)))
        return finish(Indexer(project).index())


def simulate(index: Index, query: str, measure: str, size: int, draws: int) -> tuple[float, ...]:
    """The parser's bias, the coverage, and the width beside the sample's own, all in percent."""
    true, parsed = (
        Observations(finish(search(each, query)), measure).sums
        for each in (index, index.as_parsed())
    )
    truth, guess = (sums[:, TOTAL].sum() / sums[:, SIZE].sum() for sums in (true, parsed))
    random, frame = np.random.default_rng(0), np.ones(len(true), np.bool_)
    covered, width, own_width = 0, 0.0, 0.0
    for draw in range(draws):
        sample = random.permutation(len(true)) < size
        read = np.where(sample[:, None], true, parsed)  # Only the sample's trees are seen.
        low, high = corrected_mean(read, parsed, frame, sample, measure != RATE).interval
        covered += low <= truth <= high
        if draw < WIDTHS:
            width += high - low
            own_width += np.ptp(sample_mean(read, frame, sample, measure != RATE).interval)
    return 100 * (guess / truth - 1), 100 * covered / draws, 100 * width / own_width


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, nargs="+", default=[200])
    parser.add_argument("--draws", type=int, default=2000)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        indexes = {name: indexed(name, Path(folder) / f"{name}.hypertag") for name in DEV_TREEBANKS}
    for size in asked.sample:
        print(f"\n{size} sentences checked. Bias, coverage and width beside the sample's own, in %")
        results = []
        for title, (query, measure) in QUANTITIES.items():
            row = [simulate(index, query, measure, size, asked.draws) for index in indexes.values()]
            print(f"{title:<24}" + "  |".join("{:+7.1f}{:6.1f}{:5.0f}".format(*r) for r in row))
            results += row
        _, coverage, width = np.array(results).T
        inside = (coverage >= 93) & (coverage <= 97)
        report(
            f"Mean coverage ({inside.sum()} of {len(inside)} from 93 to 97)", coverage.mean(), "%"
        )
        report("Lowest coverage", coverage.min(), "%", at_least=93)
        report("Highest coverage", coverage.max(), "%", at_most=97)
        report("Greatest width, beside that of the sample alone", width.max(), "%", at_most=100)


if __name__ == "__main__":
    main()
