import subprocess
import sys

import pytest

import workbench
from workbench.core.steps import finish
from workbench.store.project import Project


def test_the_public_names_are_these():
    names = "Annotation Kind LabelledSpan Parse Parser Sentence WorkbenchError "
    names += "add_language check coding list_languages list_treebanks load read "
    names += "regress remove_language search split_again train"
    assert [getattr(workbench, name).__name__ for name in workbench.__all__] == names.split()


def test_importing_it_loads_neither_qt_nor_the_compiler():
    code = "import sys, workbench; print(sorted({'PySide6', 'numba'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_text_is_parsed_and_explained():
    parser = workbench.load()
    first, second = parser.parse("The seals on the lid are worn. Replace them [soon].")
    assert (first.subject, first.head, second.kind) == ((0, 5), 1, workbench.Kind.NO_SUBJECT)
    assert parser.parse_words([first.words]) == [first]
    best, rival, *_ = parser.alternatives(first.words)
    assert sum(parser.explain(best, rival).values()) == pytest.approx(
        best.gamma - rival.gamma, abs=1e-3
    )
    assert parser.parse(" \n") == []


def test_a_span_has_rivals_with_probabilities():
    parser = workbench.load()
    (parse,) = parser.parse("She opened the valve on the left.", spans="all")
    (span,) = (each for each in parse.spans if each.label == "object")
    rivals = parser.span_alternatives(parse, span)
    assert {(2, 4), (2, 7)} <= {rival.span for rival, _ in rivals if rival}
    assert 0.9 < sum(probability for _, probability in rivals) <= 1 + 1e-6


def test_a_project_is_read_trained_on_and_its_model_kept(tmp_path, small_corpus):
    with Project.create(tmp_path / "own.hypertag") as project:
        finish(project.sentences.add(small_corpus[:150]))
    assert [s.words for s in workbench.read(project.path)] == [s.words for s in small_corpus[:150]]
    trained = workbench.train(project.path, net="lms", seed=3)
    trained.save(tmp_path / "own.npz")
    scores = workbench.load(tmp_path / "own.npz").evaluate(small_corpus[150:200], given_tags=True)
    assert scores == trained.evaluate(small_corpus[150:200], given_tags=True)
    assert scores["sentences"] == 50 and scores["correct_a"] > 60


def test_a_sentence_may_be_made_of_lists_and_sets():
    kind, words, tags = workbench.Kind.DECLARATIVE, ["It", "hums", "."], ["PRON", "VERB", "STOP"]
    annotation = workbench.Annotation(kind, tags, [0, 1], 0, checked={"subject"})
    assert workbench.load().evaluate([workbench.Sentence(words, annotation)])["correct_a"] == 100


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: workbench.load("absent.npz"), "absent.npz"),
        (lambda: workbench.read("absent.hypertag"), "no such project"),
        (lambda: workbench.train([], net="oracle"), "oracle"),
        (lambda: workbench.train([]), "no sentence has a marked subject"),
        (lambda: workbench.load().parse_words(["It works."]), "a list of words"),
        (lambda: workbench.load().alternatives([]), "no words"),
    ],
)
def test_a_mistake_is_a_workbench_error(call, cause):
    with pytest.raises(workbench.WorkbenchError, match=cause):
        call()
