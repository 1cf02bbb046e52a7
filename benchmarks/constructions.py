"""The shelf's constructions in GUM dev: against an independent script, and from its raw text."""

import argparse
import contextlib
import difflib
import itertools
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import report, treebank, treebank_path
from benchmarks.construction_oracle import scripted_hits, trees
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.constructions import MEASURED, Construction, shelf_for
from workbench.features.study.example import corpus_example
from workbench.features.study.example_pattern import Arrangement, Picks, criteria
from workbench.features.study.hits import search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.variables.finding import find_variable
from workbench.formats import read_text
from workbench.services.parsed_layer import analyse
from workbench.store.project import Project

TEXT = "the raw text of GUM dev, 28,000 words of speech and writing in many genres"
TARGETS = {"Passive clauses": 90}


@contextlib.contextmanager
def project_of(sentences: list[Sentence]) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "a") as project:
        finish(project.sentences.add(sentences))
        yield project


def raw_text(path: Path) -> str:
    """The treebank's text in its paragraphs, with no sign of where a sentence ends."""
    pieces = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        begins_paragraph = re.search(r"^# new(par|doc)\b", block, re.MULTILINE)
        pieces += "\n\n" if begins_paragraph else " ", re.findall(r"(?m)^# text = (.*)", block)[0]
    return "".join(pieces).strip()


def found_hits(index: Index, construction: Construction) -> list[tuple]:
    """In the form of `scripted_hits`."""
    hits = finish(search(index, construction.query))
    choices = [None] * len(hits)
    if construction.outcome:
        outcome = find_variable(hits, construction.variables[construction.outcome])
        choices = (outcome.of(hits).numbers == 1).tolist()
    names = sorted(hits.parts)
    places = np.column_stack([hits.parts[name] - index.starts[hits.sentences] for name in names])
    return [
        (sentence, tuple(zip(names, own, strict=True)), choice)
        for sentence, own, choice in zip(
            hits.sentences.tolist(), places.tolist(), choices, strict=True
        )
    ]


def running_words(index: Index) -> tuple[list[str], list[int]]:
    """The corpus's words, and the number of each sentence's first."""
    words = [index.vocabulary.forms[word] for word in index.words[index.words > 0].tolist()]
    return words, [0, *itertools.accumulate(index.lengths.tolist())]


def accuracies(gold: Index, parsed: Index, shelf: list[Construction]) -> dict[str, dict]:
    """A hit is right if every named word is the treebank's, and so is an alternation's choice."""
    (theirs, their_firsts), (ours, our_firsts) = running_words(gold), running_words(parsed)
    blocks = difflib.SequenceMatcher(None, theirs, ours).get_matching_blocks()
    aligned = {our + n: their + n for their, our, size in blocks for n in range(size)}
    figures = {}
    for construction in shelf:
        wanted = Counter(
            (*((name, their_firsts[sentence] + place) for name, place in words), choice)
            for sentence, words, choice in found_hits(gold, construction)
        )
        found = Counter(
            (*((name, aligned.get(our_firsts[sentence] + place)) for name, place in words), choice)
            for sentence, words, choice in found_hits(parsed, construction)
        )
        right = (wanted & found).total()
        own = {
            "precision": round(100 * right / (found.total() or 1), 1),
            "recall": round(100 * right / (wanted.total() or 1), 1),
        }
        for name, value in own.items():
            title = f"{construction.title} ({wanted.total():,}): {name}"
            report(title, value, "%", at_least=TARGETS.get(construction.title))
        figures[construction.title] = own | {
            "cases": wanted.total(),
            "checksum": construction.checksum,
        }
    return figures


def compare_with_script(name: str, gold: Index, shelf: list[Construction]) -> None:
    sentences = list(trees(treebank_path(name)))
    for construction in shelf:
        expected = Counter(scripted_hits(sentences, construction.title))
        found = Counter(found_hits(gold, construction))
        wrong = (found - expected).total() + (expected - found).total()
        report(f"{construction.title}: of {expected.total():,} hits, differing", wrong, at_most=0)


def examples_lost(index: Index, count: int, seed: int = 0) -> list[str]:
    """Of so many patterns written from random picks, those that do not find just those words."""
    random, lost = np.random.default_rng(seed), []
    for place in random.integers(len(index.ids), size=count).tolist():
        example = corpus_example(index, place)
        arrangement = list(Arrangement)[random.integers(len(Arrangement))]
        picks = replace(Picks.none_of(example), arrangement=arrangement)
        for word in random.integers(len(example.words), size=random.integers(1, 5)).tolist():
            picks = picks.picking(word, str(random.choice(list(criteria(example, word)))))
        hits = finish(search(index, picks.pattern))
        own = [hits.parts[name] == index.starts[place] + word for word, name in picks.names.items()]
        if np.all(own, axis=0).sum() != 1:
            lost.append(picks.pattern)
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ewt", action="store_true", help="use EWT dev, on which to design")
    parser.add_argument("--examples", type=int, default=500)
    options = parser.parse_args()
    name = "ewt-ud-dev" if options.ewt else "gum-ud-dev"
    with project_of(treebank(name)) as project:
        gold = finish(Indexer(project).index())
        shelf = [each for each in shelf_for(project, gold).constructions if each.reads_trees]
        compare_with_script(name, gold, shelf)
        lost = examples_lost(gold, options.examples)
        report(f"Of {options.examples} patterns by example, missing it", len(lost), at_most=0)
        for pattern in lost:
            print("misses:", pattern)
        sentences = read_text(raw_text(treebank_path(name)), project.tagset, format="text")
    with project_of(sentences) as project:
        finish(analyse(project))
        figures = accuracies(gold, finish(Indexer(project).index()), shelf)
    if not options.ewt:
        measured = {"text": TEXT, "constructions": figures}
        MEASURED.write_text(json.dumps(measured, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
