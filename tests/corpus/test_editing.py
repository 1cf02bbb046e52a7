import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus import editing
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import NO_MARKS
from workbench.corpus.sentence import Annotation, Sentence

OLD = Sentence(
    ("Now", ",", "the", "oil", "pump", "leaks", "."),
    Annotation(
        Kind.DECLARATIVE, ("ADV", "COMMA", "DET", "NOUN", "NOUN", "VERB", "STOP"), (2, 5), 4
    ),
    "Now, the oil pump leaks.",
)


def outcome(parts):
    return [(part.sentence.written, part.annotation(OLD.annotation)) for part in parts]


def test_merged_words_lose_only_their_tags():
    [(text, found)] = outcome(editing.merge_words(OLD, (3, 5)))
    assert (text, found.subject, found.head) == ("Now, the oilpump leaks.", (2, 4), 3)
    assert found.tags == ("ADV", "COMMA", "DET", None, "VERB", "STOP")


def test_a_split_word_stays_inside_the_subject():
    [(text, found)] = outcome(editing.split_word(OLD, 4, ["pu", "mp"]))
    assert (text, found.subject, found.head) == (OLD.text, (2, 6), 5)
    with pytest.raises(WorkbenchError, match="leave its letters"):
        editing.split_word(OLD, 4, ["pu", "mps"])


def test_retyping_moves_the_marks_with_their_words():
    typed = Sentence(("the", "new", "oil", "pump", "hums", "."), text="the new oil pump hums.")
    [(_, found)] = outcome(editing.rewrite(OLD, typed))
    assert (found.subject, found.head, found.tags[:4]) == ((0, 4), 3, ("DET", None, "NOUN", "NOUN"))


@pytest.mark.parametrize(
    ("cut", "subjects"), [(2, [None, (0, 3)]), (3, [None, None]), (6, [(2, 5), None])]
)
def test_a_subject_survives_a_split_only_whole(cut, subjects):
    found = [annotation for _, annotation in outcome(editing.split_sentence(OLD, cut))]
    assert [each.subject for each in found] == subjects
    assert editing.join_annotations(found, [cut, 7 - cut]).tags == OLD.annotation.tags


@given(st.lists(st.sampled_from([*OLD.words, "new"]), min_size=1, max_size=9))
def test_any_retyping_leaves_an_annotation_that_fits(words):
    [part] = editing.rewrite(OLD, Sentence(tuple(words)))
    found = part.annotation(OLD.annotation)
    assert found is None or len(found.tags) == len(part.sentence.words) == len(words)


@given(
    st.lists(
        st.tuples(st.sampled_from(["with_start", "with_last", "with_head"]), st.integers(0, 5))
    )
)
def test_marks_never_contradict_each_other(moves):
    marks = NO_MARKS
    for method, word in moves:
        marks = getattr(marks, method)(word)
        last = None if marks.end is None else marks.end - 1
        places = [place for place in (marks.start, marks.head, last) if place is not None]
        assert places == sorted(places) and word in places


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Now , the oil pumps leak .", OLD.annotation.tags),
        ("Now , the oil valve leaks .", ("ADV", "COMMA", "DET", "NOUN", None, "VERB", "STOP")),
        ("Close it before you start again .", None),
    ],
)
def test_only_a_respelled_word_keeps_its_tag(text, tags):
    [(_, found)] = outcome(editing.rewrite(OLD, Sentence(tuple(text.split()))))
    assert (found and (found.tags, found.subject)) == (tags and (tags, (2, 5)))
