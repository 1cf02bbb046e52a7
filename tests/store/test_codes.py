import itertools
import random

import pytest

from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.anchors import Anchors, Place, letter_bounds, letters_of
from workbench.corpus.sentence import Sentence
from workbench.corpus.tokens import Token, from_tokens
from workbench.features.annotate.revising import revise
from workbench.store.changes import Topic
from workbench.store.codes import Code
from workbench.store.project import Project


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "codes.hypertag") as made:
        yield made


def add(project, *texts):
    return list(finish(project.sentences.add(Sentence(tuple(text.split())) for text in texts)))


def places(project):
    """The sentence and the place of each word."""
    edited, found = project.codes.anchors(), {}
    for sentence in project.sentences:
        bounds = letter_bounds(sentence.words)
        anchors = edited.get(sentence.id) or Anchors.unedited(sentence.id, bounds[-1])
        for word, letters in zip(sentence.words, itertools.pairwise(bounds), strict=True):
            found[word] = sentence.id, str(Place(anchors.addresses([letters])))
    return found


def retype(project, number, words):
    parts = editing.rewrite(project.sentences[number], Sentence(tuple(words), text=" ".join(words)))
    revise(project, [number], parts, "Edit")


def edit_elsewhere(project, draw, new_word):
    """Any edit that leaves the words in capitals whole."""
    sentences = list(project.sentences)
    place = draw.randrange(len(sentences))
    sentence, words = sentences[place], list(sentences[place].words)
    number, at = sentence.id, draw.randrange(len(words))
    is_free, kind = words[at].islower(), draw.randrange(7)
    if kind == 0:
        retype(project, number, [*words[:at], new_word, *words[at:]])
    elif kind == 1 and is_free and len(words) > 1:
        retype(project, number, words[:at] + words[at + 1 :])
    elif kind == 2 and is_free and len(words) > 2:
        retype(project, number, [*words[:at], words[at] + "z", *words[at + 1 :]])
    elif kind == 3 and is_free:
        pieces = draw.choice([["q" + new_word, "+", new_word], [words[at][:1], words[at][1:]]])
        if all(pieces):
            revise(project, [number], editing.split_word(sentence, at, pieces), "Edit")
    elif sentence.multiword_tokens:
        return
    elif kind == 4 and at and is_free and words[at - 1].islower():
        revise(project, [number], editing.merge_words(sentence, (at - 1, at + 1)), "Edit")
    elif kind == 5 and at:
        revise(project, [number], editing.split_sentence(sentence, at), "Edit")
    elif kind == 6 and place:
        first = sentences[place - 1]
        revise(project, [first.id, number], editing.merge_sentences(first, sentence), "Edit")


@pytest.mark.parametrize("seed", range(3))
def test_a_code_stays_on_its_word_through_any_edits_and_their_undo(project, seed):
    add(
        project, "she GAVE the old DOG some bones", "THEY sent us two long LETTERS", "it WORKS well"
    )
    before = {word: place for word, place in places(project).items() if word.isupper()}
    with project.history.edit("Code", Topic.CODES):
        project.codes.put([Code(*place, "kind", "", word) for word, place in before.items()])
    draw = random.Random(seed)
    for step in range(40):
        edit_elsewhere(project, draw, "".join(draw.choices("abcdefgh", k=2 + step % 5)))
        now = places(project)
        assert {c.value: c[:2] for c in project.codes.of(["kind"])} == {w: now[w] for w in before}
        assert all(now[word][1] == before[word][1] for word in before)
    while project.history.to_undo.label == "Edit":
        project.history.undo()
    assert {code.value: code[:2] for code in project.codes.of(["kind"])} == before
    assert not project.codes.anchors()


def test_a_respelled_word_keeps_its_place_and_another_word_does_not_inherit_it(project):
    [number] = add(project, "we recieved the big parcel today")
    before = places(project)
    retype(project, number, ["we", "receieved", "the", "big", "letter", "today"])
    after = places(project)
    assert after["receieved"] == before["recieved"]
    assert after["letter"] not in before.values()


def test_a_token_that_a_new_split_reads_otherwise_moves_no_other_word(project):
    [number] = add(project, "il parle du vin ancien")
    before, old = places(project), project.sentences[number]
    tokens = [Token(word, ("de", "le") if word == "du" else (word,)) for word in old.words]
    new = from_tokens(tokens, old.written)
    with project.history.edit("Split"):
        project.sentences.reword(number, new)
        project.codes.follow_split([old], {number: new})
    after = places(project)
    assert {word for word in after if after[word] in before.values()} == set(before) - {"du"}
    assert after["vin"] == before["vin"] and after["de"] != after["le"]


@pytest.mark.parametrize("text", ["s12w4n3", "s0w0n2s12w4n3w9n1t2"])
def test_a_place_is_read_as_it_is_written(text):
    assert str(Place.read(text)) == text


@pytest.mark.parametrize("text", ["", "w4n3", "s12", "s12w4n0", "s1w2n3t0", "s١w2n3"])
def test_other_texts_are_no_places(text):
    assert Place.read(text) is None


def test_spaces_are_no_letters():
    assert letters_of(["New York", "'s"]) == "NewYork's"
