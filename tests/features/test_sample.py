"""The shipped sample still fits the program. If not, run: python data/rebuild_sample.py"""

import io
import json
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.inspect.hodyne_runs import hodyne_runs
from workbench.features.inspect.inspection import Inspection
from workbench.features.sample import SHIPPED_SAMPLE, create_sample, starter_sentences
from workbench.services.parsed_layer import analyse, out_of_date
from workbench.services.runs.lab import stored_epochs
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.run_files import stored_answers
from workbench.store import model_file
from workbench.store.backups import backups_of
from workbench.store.project import Project
from workbench.store.runs import MODEL_FILE

REBUILD = "run: python data/rebuild_sample.py"


@pytest.fixture
def sample(tmp_path):
    with create_sample(tmp_path / "new folder" / "Sample.hypertag") as project:
        yield project


def test_it_is_a_new_project_of_the_starter_texts(sample, tmp_path):
    with Project.create(tmp_path / "fresh.hypertag") as fresh:
        finish(fresh.sentences.add(starter_sentences()))
        assert list(sample.sentences) == list(fresh.sentences), REBUILD
        assert (sample.tagset, sample.rules) == (fresh.tagset, fresh.rules), REBUILD
    assert not backups_of(sample.path), f"it had to be migrated; {REBUILD}"


def test_its_parses_are_all_that_the_english_model_gives(sample):
    [stored] = sample.parses.layers()
    assert not out_of_date(sample, stored), REBUILD
    present, sentences = finish(analyse(sample)), list(sample.sentences)
    no_scores = {"gamma": 0, "confidence": 0, "arc_confidences": ()}
    old, new = (
        [replace(each, **no_scores) for each in sample.parses.of(layer, sentences)]
        for layer in (stored, present)
    )
    # Another processor may round differently, and so break a near tie the other way.
    assert sum(before != now for before, now in zip(old, new, strict=True)) <= 2, REBUILD


def test_its_three_runs_are_up_to_date_and_whole(sample):
    runs = sample.runs.all(ParserLab.name)
    assert [run.name for run in runs] == ["Perceptron", "Hodyne", "LMS"]
    for run in runs:
        assert run.stamp == sample.stamp, REBUILD
        assert len(stored_epochs(sample, run)) > 10 and len(stored_answers(sample, run)) > 100
        arrays = np.load(io.BytesIO(sample.runs.file(run.id, MODEL_FILE)))
        assert json.loads(arrays["metadata"].tobytes())["version"] == model_file.VERSION, REBUILD
    counted = sample.runs.model(runs[0].id).lexicon.without(sample.sentences.annotated()).counts
    is_present_lexicon = counted == model_file.shipped_model().lexicon.counts
    assert is_present_lexicon, REBUILD


def test_its_candidates_are_stored_so_that_they_need_no_kernel(sample, monkeypatch):
    monkeypatch.setattr(Inspection, "corpus_strings", lambda _: pytest.fail(REBUILD))
    assert Inspection(sample).ranking(hodyne_runs(sample)[0].id).candidates


def test_the_three_models_share_one_lexicon_in_the_archive():
    assert SHIPPED_SAMPLE.stat().st_size < 1_500_000


def test_it_never_replaces_a_file(sample):
    with pytest.raises(WorkbenchError, match="exists already"):
        create_sample(sample.path)
