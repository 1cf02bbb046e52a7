"""Rebuild english.npz: python data/rebuild.py EWT_TRAIN --texts DIR --teacher PYTHON"""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import texts
import typer
from to_ud import Tree

from workbench.cli import console
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats import read_sentences, read_text
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.linear.fitting import FOLDS
from workbench.models.model import Level, Model
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import SHIPPED_MODEL, save_model


def rebuild(
    treebank: Annotated[Path, typer.Argument(help="UD English EWT's training file.")],
    folder: Annotated[Path | None, typer.Option("--texts", help="The text to label.")] = None,
    teacher: Annotated[str, typer.Option(help="A Python with en_core_web_trf.")] = sys.executable,
    output: Annotated[Path, typer.Option("--output", "-o")] = SHIPPED_MODEL,
) -> None:
    """Train the English model from the treebank, the word list and the model-labelled text."""
    try:
        sentences = read_sentences(treebank)
        model = trained(sentences)
        if folder:
            # The treebank counts twice, or the teacher's conventions would outweigh its own.
            sentences = dealt([sentences, sentences, *labelled(folder, teacher, model)])
            model = trained(sentences)
        save_model(model, output)
    except (WorkbenchError, OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(str(error)) from error
    console.inform(f"Wrote {output} from {len(sentences):,} sentences.")


def trained(sentences: Sequence[Sentence]) -> Model:
    lexicon, settings = (
        Lexicon.from_word_list(default_tagset()),
        Settings(Net.STRUCTURED, trees=True),
    )
    return console.run(train(sentences, settings, lexicon, default_rules()))


def labelled(folder: Path, teacher: str, student: Model) -> list[list[Sentence]]:
    """Each source's sentences of which the teacher is sure. Its trees are kept in the folder."""
    samples = [texts.sample(source, folder) for source in texts.SOURCES.values()]
    wanted, kept = folder / "sentences.jsonl", folder / "trees.jsonl"
    records = ({"words": s.words, "spaces": texts.spaces(s)} for own in samples for s in own)
    wanted.write_text("\n".join(map(json.dumps, records)), "utf-8")
    subprocess.run([teacher, Path(__file__).with_name("teacher.py"), wanted, kept], check=True)
    found = map(json.loads, kept.read_text("utf-8").splitlines())
    trees = {tuple(record["words"]): record for record in found}
    by_source = ([Tree(trees[sentence.words]) for sentence in own] for own in samples)
    return [_completed([tree for tree in own if tree.is_sure], student) for own in by_source]


def _completed(trees: Sequence[Tree], student: Model) -> list[Sentence]:
    """The teacher's tags and arcs, with the student's answers where conventions differ."""
    words = [[word.form for word in tree.words] for tree in trees]
    for tree, parse in zip(trees, student.parse(words, until=Level.TREES), strict=True):
        tree.convert(parse)
    tags = [student.lexicon.fine_tags(sentence) for sentence in _read(trees)]
    for tree, parse in zip(trees, student.parse(words, tags), strict=True):
        whole = student.with_tree(replace(parse, spans=()), tree.marks)
        columns = whole.lemmas, whole.upos, whole.feats, whole.governors, whole.relations
        for word, *cells in zip(tree.words, *columns, strict=True):
            word.lemma, word.upos, word.feats, word.parent, word.relation = cells
    return _read(trees)


def _read(trees: Sequence[Tree]) -> list[Sentence]:
    return read_text("".join(tree.as_conllu() for tree in trees), format="conllu")


def dealt(sources: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    """The sentences in an order that gives each fold of the training a part of every source."""
    return [
        sentence
        for fold in range(FOLDS)
        for own in sources
        for sentence in own[fold * len(own) // FOLDS : (fold + 1) * len(own) // FOLDS]
    ]


if __name__ == "__main__":
    typer.run(rebuild)
