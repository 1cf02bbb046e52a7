"""The programs that test_kills starts. Each kills itself at a chosen moment of its work.

A kill can change what is on disk only between two commits or two steps with a file, so those are
the moments. Each work takes a folder that holds `work.hypertag`.
"""

import multiprocessing
import os
import signal
import sqlite3
import sys
import tempfile
from dataclasses import replace
from unittest import mock

import workbench
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.editing import split_sentence
from workbench.corpus.spans import main_subject
from workbench.features.annotate.revising import remove_tree, revise
from workbench.features.languages import adding
from workbench.features.study.coding.edits import set_code, set_discarded
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sheets import import_codes
from workbench.features.study.running import run_study
from workbench.features.study.studies import Study
from workbench.formats.inputs import Choices, find_inputs
from workbench.languages.catalogue import treebank_named
from workbench.models.parse import Parse
from workbench.services import analyser
from workbench.services.importing import Import
from workbench.services.parsed_layer import analyse
from workbench.store import backups, mending
from workbench.store.model_file import load_model, save_model
from workbench.store.project import Project

# So that each program starts at once. The first test to start one decides what is loaded.
PRELOADED = [
    __name__,
    "pooch",
    "requests",
    "psutil",
    "workbench.models.pipeline.model",
    "workbench.models.paper.model",
]
PROJECT = "work.hypertag"
STUDY = Study("the")
_FILE_EVENTS = ("os.rename", "os.remove", "os.rmdir", "shutil.rmtree")


def run(work, folder, environment, fatal, pipe):
    """Sends the ids of the workers that it has had at each moment, as it ends or is killed."""
    os.environ.update(environment)
    tempfile.tempdir = environment["TMPDIR"]
    multiprocessing.set_start_method("fork", force=True)
    moments, own, connect = [], os.getpid(), sqlite3.connect

    def moment(is_one=True):
        if is_one and os.getpid() == own:
            moments.append([child.pid for child in multiprocessing.active_children()])
            if len(moments) - 1 == fatal:
                pipe.send(moments)
                os.kill(own, signal.SIGKILL)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA cache_size = 1")  # Half an edit then reaches the file.
        connection.set_trace_callback(lambda statement: moment(statement == "COMMIT"))
        return connection

    sys.addaudithook(lambda event, _: moment(event in _FILE_EVENTS))
    with mock.patch("sqlite3.connect", watched):
        work(folder)
    moment()
    pipe.send(moments)


def edit_a_tree(folder):
    with Project(folder / PROJECT) as project:
        given = project.sentences[2].annotation
        project.sentences.annotate(2, replace(given, relations=("obj", *given.relations[1:])))


def remove_a_tree(folder):
    with Project(folder / PROJECT) as project:
        remove_tree(project, 2)


def cut_a_coded_sentence(folder):
    with Project(folder / PROJECT) as project:
        revise(project, [2], split_sentence(project.sentences[2], 2), "Split")


def code(folder):
    with Project(folder / PROJECT) as project:
        set_code(project, hit_places(finish(run_study(project, STUDY)).kept), "animate", "no")


def discard(folder):
    with Project(folder / PROJECT) as project:
        places = hit_places(finish(run_study(project, STUDY)).kept)
        set_discarded(project, places[::2], STUDY.discard_lists)


def import_a_sheet(folder):
    with Project(folder / PROJECT) as project:
        import_codes(project, folder / "sheet.csv", "second coder")


def import_a_layer(folder):
    with Project(folder / PROJECT) as project:
        inputs = find_inputs([folder / "trees.conllu"], "", Choices(made_by="another parser"))
        finish(Import(project, inputs).run())


def import_in_processes(folder):
    with (
        Project(folder / PROJECT) as project,
        mock.patch("workbench.formats.conllu_chunks._SENTENCES", 5),
        mock.patch("workbench.services.import_reading._TASK_CHARACTERS", 1),
        mock.patch("workbench.store.appending._BATCH", 20),
    ):
        finish(Import(project, find_inputs([folder / "long.conllu"]), jobs=2).run())


def analyse_in_processes(folder):
    with (
        Project(folder / PROJECT) as project,
        mock.patch.object(analyser, "_BATCH", 2),
        mock.patch("workbench.store.parses._BATCH", 12),
        mock.patch("workbench.models.paper.model.PaperModel.parse", _parse_without_kernels),
    ):
        finish(analyse(project, folder / "model.npz", jobs=2))


def _parse_without_kernels(model, sentences, until):
    """Loading them would take most of each program's time."""
    tags = [("NOUN",) * len(words) for words in sentences]
    return [
        Parse(Kind.DECLARATIVE, own, own, main_subject((0, 1), 0), tuple(words), 0.0, 1.0)
        for own, words in zip(tags, sentences, strict=True)
    ]


def split_again(folder):
    workbench.split_again(folder / PROJECT)


def search(folder):
    workbench.search(folder / PROJECT, STUDY.query)


def open_as_the_window_does(folder):
    with Project(folder / PROJECT) as project:
        for _ in "the backup is made", "it is there already":
            assert finish(backups.back_up(project.database, always_check=True)) == ""


def mend_the_file(folder):
    mending.mend(folder / PROJECT)


def save_a_model(folder):
    save_model(load_model(folder / "model.npz"), folder / "saved.npz", {"credit": "new"})


def download_a_language(folder):
    """Learning writes nothing, so the model that it would give is taken from a file."""

    def learned(*_):
        yield from ()
        return load_model(folder / "toy.npz")

    def scores(*_):
        yield from ()
        return {}

    with mock.patch.multiple(adding, _learn=learned, _scores=scores):
        finish(adding.add_language("de", treebank_named("de", "")))
