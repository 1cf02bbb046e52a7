"""A project that release 2.0.0 wrote opens whole. The fixture is never made again."""

import shutil
from pathlib import Path

import pytest

from workbench.corpus.checked import Origin
from workbench.features.inspect.curation import find_rule
from workbench.features.study.studies import find_study
from workbench.services.in_use import model_in_use
from workbench.services.runs.run_files import stored_answers
from workbench.services.subcorpora import find_subcorpus
from workbench.store.checking import find_damage
from workbench.store.project import Project

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-2.hypertag"


@pytest.fixture
def old(tmp_path):
    with Project(shutil.copy(FIXTURE, tmp_path)) as project:
        yield project


def test_its_spans_labels_fields_and_marks(old):
    first, second = old.sentences.each([1, 2])
    found = first.annotation
    assert (old.language, len(old.sentences), find_damage(old.path)) == ("en", 22, "")
    assert found.spans[1::4] == (("subject", (1, 2), 1, 1), ("time", (5, 6), None, None))
    assert (len(found.checked), found.origin, found.queue) == (4, Origin.MARKED, "random")
    assert (first.fields["speaker"], first.fields["genre"]) == ("A", "speech")
    assert (first.lemmas[0], second.multiword_tokens) == ("valve", (((2, 4), "gonna"),))
    assert (old.labels.shown, old.labels.own[0].key) == (("object", "time"), "t")
    assert old.sentences.notes(2).marks.spans == (("time", (2, 4), None, None),)


def test_its_rules_subcorpus_and_study(old):
    assert find_rule(old, "$modals in subject") and find_rule(old, '"of" ]:object')
    study = find_study(old, "Objects")
    assert study.query == "<object/>"
    assert find_subcorpus(old, study.subcorpus).ids(old).tolist() == [1, 2]


def test_its_model_in_use_gives_the_stored_parses(old):
    sentences, [layer], [run] = list(old.sentences), old.parses.layers(), old.runs.all("parser")
    parses = model_in_use(old).parse([sentence.words for sentence in sentences])
    assert [p.spans for p in old.parses.of(layer, sentences)] == [p.spans for p in parses]
    assert old.parsing_run == run.id and stored_answers(old, run)
