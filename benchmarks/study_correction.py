"""How often the corrected interval covers the truth, with a treebank's trees as the checker.

Each width is set beside that of release 2.0.0, from a simple random sample of the same size.
"""

import argparse
import runpy
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import DEV_TREEBANKS, ROOT, report, treebank
from workbench.core.arrays import Floats
from workbench.core.steps import finish
from workbench.features.study.hits import search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.statistics.correction import sample_weights
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.statistics.estimator import (
    Corrected,
    Tally,
    corrected_difference,
    corrected_mean,
    priority_draw,
)
from workbench.features.study.statistics.groups import NO_GROUPS, CompareSettings, compare
from workbench.features.study.statistics.observations import (
    SIZE,
    SQUARES,
    TOTAL,
    WHOLE,
    Observations,
)
from workbench.models.model import Level
from workbench.store.model_file import shipped_model
from workbench.store.project import Project

RELEASE_2 = "df8317f:workbench/features/study/statistics/estimator.py"
WIDTHS = 300  # of the draws, in which the release's width is measured
PASSIVE = "pattern { V -[aux:pass]-> A }"
OBJECT = "pattern { V -[obj]-> O }"
SUBJECT = "pattern { V -[nsubj]-> S }"
ADVERB = "pattern { V [upos=VERB]; V -[advmod]-> A }"
CLAUSE = "pattern { V -[ccomp]-> C }"
OF_RELEASE_2 = {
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
OF_PATTERNS = {
    "passives": (PASSIVE, RATE),
    "relative clauses": ("pattern { N -[acl:relcl]-> V }", RATE),
    "double objects": ("pattern { V -[iobj]-> I; V -[obj]-> O }", RATE),
    "complement clauses": (CLAUSE, RATE),
    "share of pronoun objects": (OBJECT, "O.pronoun"),
    "share of adverbs first": (ADVERB, "order(V, A)"),
    "appositions": ("pattern { N -[appos]-> A }", RATE),
    "distance between conjuncts": ("pattern { A -[conj]-> B }", "distance(A, B)"),
    "distance to the subject": (SUBJECT, "distance(V, S)"),
}
OF_GROUPS = {
    "subjects by part": ("<subject/>", RATE, "part"),
    "passives by part": (PASSIVE, RATE, "part"),
    "subjects' length by part": ("<subject/>", "words", "part"),
    "pronoun objects by part": (OBJECT, "O.pronoun", "part"),
    "adverbs by order": (ADVERB, RATE, "order(V, A)"),
    "distance by pronoun": (SUBJECT, "distance(V, S)", "S.pronoun"),
}

HELD_OUT = {
    "clauses on a noun": ("pattern { V -[acl]-> C }", RATE),
    "compounds": ("pattern { N -[compound]-> M }", RATE),
    "copulas": ("pattern { P -[cop]-> C }", RATE),
    "parataxis": ("pattern { V -[parataxis]-> C }", RATE),
    "expletives": ("pattern { V -[expl]-> E }", RATE),
    "possessives by part": ("pattern { N -[nmod:poss]-> P }", RATE, "part"),
    "length of relative clauses": ("pattern { N -[acl:relcl]-> V }", "V.length"),
    "length of conjuncts by part": ("pattern { A -[conj]-> B }", "B.length", "part"),
    "distance to an oblique": ("pattern { V -[obl]-> O }", "distance(V, O)"),
    "share of pronoun obliques": ("pattern { V -[obl]-> O }", "O.pronoun"),
    "pronoun subjects by part": (SUBJECT, "S.pronoun", "part"),
}
"""No constant of the method was chosen on these."""


@dataclass(frozen=True)
class Outcome:
    """All in percent."""

    bias: float  # of the parser
    coverage: float
    width: float  # beside that of release 2.0.0, which gave no difference


def parsed_project(name: str, path: Path, confident: bool) -> Project:
    """Every sentence is both checked and parsed. The first fifth are the part “small”."""
    if path.exists():
        return Project(path)
    sentences = [
        replace(s, metadata={"part": "small" if 5 * n < len(treebank(name)) else "large"})
        for n, s in enumerate(treebank(name))
    ]
    parses = shipped_model().parse([sentence.words for sentence in sentences], until=max(Level))
    if not confident:
        parses = [replace(parse, confidence=0.5, arc_confidences=()) for parse in parses]
    project = Project.create(path)
    ids = finish(project.sentences.add(sentences))
    finish(project.parses.add("English", {}, zip(ids, parses, strict=True)))
    return project


def estimator_of_release_2(folder: Path) -> Callable[..., Any]:
    source = folder / "release_2.py"
    code = subprocess.check_output(["git", "show", RELEASE_2], cwd=ROOT, encoding="utf-8")
    source.write_text(code.replace("features.study.arrays", "core.arrays"), "utf-8")
    estimator: Callable[..., Any] = runpy.run_path(str(source))["corrected_mean"]
    return estimator


@dataclass(frozen=True)
class Simulation:
    project: Project
    index: Index
    earlier: Callable[..., Any]
    size: int
    draws: int
    seed: int

    def run(self, query: str, measure: str, by: str = NO_GROUPS) -> Iterator[tuple[str, Outcome]]:
        """Of all the hits or, if they are grouped, of two groups and of their difference."""
        guessed = finish(search(self.index.as_parsed(), query))
        comparison = finish(compare(guessed, CompareSettings(by, measure)))
        parsed, pair = comparison.observations, comparison.contrast
        true = Observations.of(
            finish(search(self.index, query)), parsed.measure, comparison.grouping
        )
        weights = finish(sample_weights(self.project, comparison, guessed))
        lots = np.random.default_rng(self.seed).random((self.draws, len(weights)))
        orders, frame = np.argsort(lots / weights), np.ones(len(weights), np.bool_)
        draws = [
            priority_draw(frame, weights, *own, self.size) for own in zip(lots, orders, strict=True)
        ]
        values = None if parsed.measure.is_rate else parsed.numbers[parsed.measured]
        results = []
        for level in [pair.first.level, pair.second.level] if pair else [WHOLE]:
            right, guess = (each.sums(level)[:, :SQUARES] for each in (true, parsed))
            tally = Tally(guess, parsed.tokens_in(level), values, parsed.measure.is_share)
            # Only the trees of the sample's sentences are seen.
            estimates = [corrected_mean(tally, draw, right[draw.checked]) for draw in draws]
            results.append((estimates, _mean(right), _mean(guess)))
            width = self._earlier_width(right, guess, tally)
            yield level.name if pair else "", _outcome(*results[-1], width)
        if pair:
            (ones, *first), (others, *second) = results
            apart = [
                a and b and corrected_difference(a, b) for a, b in zip(ones, others, strict=True)
            ]
            yield "difference", _outcome(apart, *np.subtract(first, second), np.nan)

    def _earlier_width(self, true: Floats, parsed: Floats, tally: Tally) -> float:
        lots, own = np.random.default_rng(self.seed).random((WIDTHS, len(true))), tally.tokens > 0
        true, parsed, frame = true[own], parsed[own], own[own]
        of_hits = tally.values is not None
        estimates = (
            self.earlier(np.where(sample[:, None], true, parsed), parsed, frame, sample, of_hits)
            for sample in (np.argsort(lots) < self.size)[:, own]
        )
        return float(np.mean([np.ptp(each.interval) for each in estimates if each] or [np.nan]))


def _mean(sums: Floats) -> float:
    return float(sums[:, TOTAL].sum() / sums[:, SIZE].sum())


def _outcome(
    estimates: list[Corrected | None], truth: float, guess: float, width: float
) -> Outcome:
    """A draw that gives no interval has not covered the truth."""
    low, high = np.array([each.interval if each else (np.nan, np.nan) for each in estimates]).T
    covered = np.mean((low <= truth) & (truth <= high))
    return Outcome(100 * (guess / truth - 1), 100 * covered, 100 * np.nanmean(high - low) / width)


def _tabulate(simulations: list[Simulation], cases: dict[str, Any]) -> list[Outcome]:
    outcomes = []
    for title, case in cases.items():
        for row in zip(*(simulation.run(*case) for simulation in simulations), strict=True):
            cells = (f"{own.bias:+7.1f}{own.coverage:6.1f}{own.width:5.0f}" for _, own in row)
            name = f"{title}: {row[0][0]}".removesuffix(": ")
            print(f"{name:<38}" + "  |".join(cells), flush=True)
            outcomes += [own for _, own in row]
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, nargs="+", default=[200])
    parser.add_argument("--draws", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which the parses are kept for reuse")
    parser.add_argument(
        "--no-confidence", action="store_true", help="as for a parser that gives no probabilities"
    )
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, earlier = asked.keep or Path(scratch), estimator_of_release_2(Path(scratch))
        suffix = "-plain.hypertag" if asked.no_confidence else ".hypertag"
        projects = [
            parsed_project(name, folder / (name + suffix), not asked.no_confidence)
            for name in DEV_TREEBANKS
        ]
        indexes = {project: finish(Indexer(project).index()) for project in projects}
        for size in asked.sample:
            print(f"\n{size} sentences checked. Bias, coverage and width beside 2.0.0's, in %")
            runs = [
                Simulation(*own, earlier, size, asked.draws, asked.seed) for own in indexes.items()
            ]
            old = _tabulate(runs, OF_RELEASE_2)
            every = [*old, *_tabulate(runs, OF_PATTERNS | OF_GROUPS | HELD_OUT)]
            coverage = [own.coverage for own in every]
            report(f"Lowest coverage of {len(every)} cases", min(coverage), "%", at_least=93)
            report("Median coverage", float(np.median(coverage)), "%")
            for name, outcomes in ("the cases of release 2.0.0", old), ("all cases", every):
                width = float(np.nanmedian([own.width for own in outcomes]))
                report(f"Median width beside 2.0.0's, in {name}", width, "%", at_most=75)
        for project in projects:
            project.close()


if __name__ == "__main__":
    main()
