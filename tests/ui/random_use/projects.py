"""The projects that the random user begins with, and the files that they may choose."""

import shutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from tests import five_trees
from tests.toy_datives import datives
from tests.toy_treebank import toy_conllu
from workbench.core.steps import finish
from workbench.corpus.labels import TreeWork
from workbench.features.sample import create_sample, sample_path
from workbench.features.study.coding.columns import add_values
from workbench.formats import read_text
from workbench.formats.inputs import Choices, find_inputs
from workbench.services.importing import Import
from workbench.services.parsed_layer import analyse
from workbench.store.project import Project

TESTS = Path(__file__).parents[2]
RAW = "The old pump leaks oil. We gave the cook a map, and she said that it was wrong. Stop! " * 2


def treebank(folder):
    """Checked trees, a few of them wrong, with raw text, two parsers' layers and a column."""
    project = Project.create(folder / "treebank.hypertag")
    sentences = [dative.sentence for dative in datives(60)]
    for place in range(1, 60, 12):
        given = sentences[place].annotation
        wrong = replace(given, relations=("obj", *given.relations[1:]))
        sentences[place] = replace(sentences[place], annotation=wrong)
    finish(project.sentences.add([*read_text(RAW), *sentences]))
    (other := folder / "other.conllu").write_text(five_trees.conllu(), "utf-8")
    finish(Import(project, find_inputs([other], "", Choices(made_by="another parser"))).run())
    finish(analyse(project))
    add_values(project, "animate", [("yes", "y"), ("no", "n")], "")
    project.labels.show_trees(max(TreeWork))
    return project


def sample(folder):
    return create_sample(sample_path())


def another_language(folder):
    project = Project.create(folder / "toy.hypertag", language="de")
    (trees := folder / "toy.conllu").write_text(toy_conllu(30, seed=2), "utf-8")
    (text := folder / "toy.txt").write_text("Se bafa gemiped se sovane. Se pumali vizet.", "utf-8")
    finish(Import(project, find_inputs([text, trees])).run())
    project.labels.show_trees()
    return project


def released(folder):
    return Project(shutil.copy(TESTS / "fixtures" / "format-2.hypertag", folder))


def empty(folder):
    return Project.create(folder / "empty.hypertag")


BEGINNINGS = [treebank, sample, another_language, treebank, released, sample, empty]


class ScratchFiles:
    """Answers every file dialog with a path in `folder`, or cancels it."""

    def __init__(self, folder, rng):
        self.folder, self.rng = folder, rng
        (folder / "texts").mkdir(parents=True)
        for name in "manual.docx", "workbook.xlsx", "short-row.conllu", "chat.cha", "utf-16.txt":
            shutil.copy(TESTS / "inputs" / name, folder / "texts")
        for name in "format-1.hypertag", "format-2-studies.hypertag", "format-2-spans.npz":
            shutil.copy(TESTS / "fixtures" / name, folder)
        (folder / "trees.conllu").write_text(five_trees.conllu(), "utf-8")
        (folder / "toy.conllu").write_text(toy_conllu(20), "utf-8")
        (folder / "fields.csv").write_text("document,year\nnews,1990\ntalk,2020\n", "utf-8")
        (folder / "empty.txt").touch()

    def answer(self, dialog):
        rng, kind = self.rng, dialog.selectedNameFilter()
        dialog.deleteLater()
        if rng.random() < 0.15:
            return []
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            (made := self.folder / f"folder {rng.randrange(3)}").mkdir(exist_ok=True)
            return [rng.choice([made, self.folder / "texts"])]
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.selectNameFilter(rng.choice(dialog.nameFilters()))
            return [self.folder / f"saved {rng.randrange(20)}"]
        files = sorted(p for p in [*self.folder.glob("*"), *self.folder.glob("texts/*")])
        files = [path for path in files if path.is_file() and not path.name.startswith(".")]
        fitting = [path for path in files if f"*{path.suffix}" in kind]
        return [rng.choice(fitting if fitting and rng.random() < 0.8 else files)]
