import pytest

import workbench
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.editing import merge_words
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.annotate.revising import revise
from workbench.features.languages.resplitting import split_again
from workbench.features.study.coding.columns import CodedColumn, save_column
from workbench.features.study.coding.edits import set_code
from workbench.features.study.coding.places import hit_ids, hit_places
from workbench.features.study.coding.sheets import places_of_ids
from workbench.features.study.running import run_study
from workbench.features.study.studies import Study
from workbench.features.study.variables.finding import find_variable
from workbench.formats import read_text
from workbench.languages import get_language
from workbench.store.backups import backups_of
from workbench.store.project import Project
from workbench.store.sentences import Notes

GERMAN = get_language("de")
TEXT = "Das Fest\n\nWir kommen am 5. August. Es endet am 9. August. Kommt; Es lohnt sich."
SPLIT = ["Das Fest", "Wir kommen am 5. August.", "Es endet am 9. August.", "Kommt;"]


def checked(text):
    words = tuple(text.replace("August.", "August .").replace(";", " ;").split())
    return Sentence(words, Annotation(Kind.TAGS_ONLY, ("X",) * len(words)), text, "checked")


@pytest.fixture
def fest(tmp_path):
    """Its text was split before the checked sentences showed how."""
    lessons = [text for day in range(1, 21) for text in (f"Es war am {day}. August.", "Geht;")]
    with Project.create(tmp_path / "fest.hypertag", language="de") as project:
        finish(project.sentences.add(read_text(TEXT, format="text", language=GERMAN)))
        finish(project.sentences.add(map(checked, lessons)))
        yield project


def texts(project):
    return [sentence.text for sentence in project.sentences if not sentence.annotation]


def test_sentences_are_joined_and_cut_but_a_heading_stays_and_undo_restores_all(fest):
    before = list(fest.sentences)
    outcome = finish(split_again(fest))
    assert texts(fest) == [*SPLIT, "Es lohnt sich."]
    assert (outcome.before, outcome.after, outcome.kept) == (5, 4, 40)
    assert list(fest.sentences)[1].words == ("Wir", "kommen", "am", "5.", "August", ".")
    assert list(fest.sentences)[5:] == before[6:]
    assert finish(split_again(fest)).before == 0
    fest.history.undo()
    assert list(fest.sentences) == before


def test_codes_and_ids_stay_on_their_words(fest):
    def found():
        hits = finish(run_study(fest, Study("Fest|August|endet|Kommt|lohnt"))).kept
        unchecked = hits[hits.index.fields.documents.codes[hits.sentences] == 0]
        return unchecked, find_variable(hits, "kind").of(unchecked).texts(), hit_ids(unchecked)

    save_column(fest, CodedColumn.of("kind", [(value, "") for value in "abcdef"]))
    hits, _, ids = found()
    for place, value in zip(hit_places(hits), "abcdef", strict=True):
        set_code(fest, [place], "kind", value)
    assert finish(split_again(fest)).before == 5
    assert found()[1:] == (list("abcdef"), ids)
    set_code(fest, places_of_ids(fest, ids[-1:]), "kind", "a")
    assert found()[1] == list("abcdea")


@pytest.mark.parametrize("work", ["note", "colleague", "field"])
def test_a_sentence_is_not_joined_if_that_would_lose_something(work, fest):
    sentence = list(fest.sentences)[2]
    if work == "note":
        fest.sentences.set_notes(sentence.id, Notes(note="odd"))
    elif work == "colleague":
        with fest.history.edit("Add"):
            theirs = checked(sentence.text).annotation
            fest.sentences.store_annotations("other", [(sentence.id, theirs)])
    else:
        fest.sentences.update_metadata([sentence.id], {"speaker": "B"}, "Set")
    finish(split_again(fest))
    assert texts(fest)[1:4] == ["Wir kommen am 5.", "August.", SPLIT[2]]


@pytest.mark.parametrize(
    ("format", "given"),
    [
        ("jsonl", '{"text": "Es war am 3. August.", "words": ["Es war", "am", "3.", "August."]}'),
        ("csv", "sentence,words\nEs war am 3. August.,Eswar am 3. August.\n"),
    ],
)
def test_words_that_a_file_gave_stay(format, given, fest):
    [number] = finish(fest.sentences.add(read_text(given, format=format, language=GERMAN)))
    words = fest.sentences[number].words
    assert len(words) == 4 and finish(split_again(fest)).kept == 41
    assert fest.sentences[number].words == words


def test_words_that_the_user_merged_stay(fest):
    revise(fest, [1], merge_words(fest.sentences[1], (0, 2)), "Merge")
    merged = fest.sentences[1].words
    finish(split_again(fest))
    assert len(merged) == 1 and fest.sentences[1].words == merged


def test_a_script_gets_a_backup_in_place_of_undo(fest):
    before = texts(fest)
    fest.close()
    assert workbench.split_again(fest.path) == 5
    with Project(backups_of(fest.path)[0].path, writable=False) as backup:
        assert texts(backup) == before
