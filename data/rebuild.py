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
from workbench.models.settings import Net, Settings, SpanChoice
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
        sources = [read_sentences(treebank), *(labelled(folder, teacher) if folder else ())]
        sentences, lexicon = dealt(sources), Lexicon.from_word_list(default_tagset())
        settings = Settings(Net.STRUCTURED, spans=SpanChoice.ALL)
        save_model(console.run(train(sentences, settings, lexicon, default_rules())), output)
    except (WorkbenchError, OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(str(error)) from error
    console.inform(f"Wrote {output} from {len(sentences):,} sentences.")


def labelled(folder: Path, teacher: str) -> list[list[Sentence]]:
    """Each source's sentences of which the teacher is sure. Its trees are kept in the folder."""
    samples = [texts.sample(source, folder) for source in texts.SOURCES.values()]
    wanted, kept = folder / "sentences.jsonl", folder / "trees.jsonl"
    records = ({"words": s.words, "spaces": texts.spaces(s)} for own in samples for s in own)
    wanted.write_text("\n".join(map(json.dumps, records)), "utf-8")
    subprocess.run([teacher, Path(__file__).with_name("teacher.py"), wanted, kept], check=True)
    found = map(json.loads, kept.read_text("utf-8").splitlines())
    trees = {tuple(record["words"]): record for record in found}
    return [_annotated([Tree(trees[sentence.words]) for sentence in own]) for own in samples]


def _annotated(trees: Sequence[Tree]) -> list[Sentence]:
    text = "".join(tree.converted() + "\n" for tree in trees if tree.is_sure)
    return list(map(_without_doubtful_head, read_text(text, format="conllu")))


def _without_doubtful_head(sentence: Sentence) -> Sentence:
    """The teacher gives names and clauses other heads than UD does, so those are left open."""
    gold = sentence.annotation
    if not (gold and gold.subject and gold.fine_tags and gold.head is not None):
        return sentence
    names, (first, _), head = default_tagset().fine_members("name"), gold.subject, gold.head
    is_name = head > first and names.issuperset(gold.fine_tags[head - 1 : head + 1])
    if is_name or gold.tags[head] in ("VERB", "AUX"):
        return replace(sentence, annotation=gold.with_subject(gold.subject, None))
    return sentence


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
