"""How many of `check`'s first suspects are relations that were changed at random."""

import argparse
import random
import tempfile
import time
from pathlib import Path

from benchmarks.common import language_path, report, treebank_path
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT_RELATION
from workbench.features.annotate.checking.finding import check_project
from workbench.formats import read_sentences
from workbench.languages import get_language
from workbench.store.project import Project

CHANGES, FIRST = 300, 100
_RELATION = 7  # its column


def with_changes(path: Path) -> tuple[str, set[tuple[int, int]]]:
    """The text of the changed file, and the sentence and index of each changed word.

    A new relation is that of another word drawn at random, so a common one is drawn more often.
    """
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    sentences = [[line.split("\t") for line in block.split("\n")] for block in blocks]
    words = [
        (place, row)
        for place, rows in enumerate(sentences)
        for row in rows
        if row[0].isdecimal() and row[_RELATION] != ROOT_RELATION
    ]
    generator, relations = random.Random(0), [row[_RELATION] for _, row in words]
    chosen = generator.sample(words, CHANGES)
    for _, row in chosen:
        row[_RELATION] = generator.choice([each for each in relations if each != row[_RELATION]])
    text = "".join("\n".join(map("\t".join, rows)) + "\n\n" for rows in sentences)
    return text, {(place, int(row[0]) - 1) for place, row in chosen}


def measure(code: str, path: Path) -> None:
    text, changed = with_changes(path)
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "changed.conllu")).write_text(text, encoding="utf-8")
        sentences = read_sentences(copy, language=get_language(code))
        with Project.create(Path(folder, "check.hypertag"), language=code) as project:
            finish(project.sentences.add(sentences))
            places, began = project.sentences.catalogue.places, time.process_time()
            suspects = finish(check_project(project))
            spent = time.process_time() - began
    hits = [(places.of(each.sentence.id or 0), each.word) in changed for each in suspects]
    report(
        f"{path.stem}: changed relations among the first {FIRST}", sum(hits[:FIRST]), at_least=80
    )
    report(f"  among the first {CHANGES}", sum(hits[:CHANGES]))
    report(f"  among all {len(suspects):,} suspects", sum(hits))
    report(f"  CPU time for {len(sentences):,} sentences", spent, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", default=["en", "sv", "tr"], help="the languages")
    for code in parser.parse_args().codes:
        measure(code, treebank_path("ewt-ud-dev") if code == "en" else language_path(code, "score"))


if __name__ == "__main__":
    main()
