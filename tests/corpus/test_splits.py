import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.splits import Method, Split


def sentence(word, document="", kind=Kind.DECLARATIVE):
    subject = (0, 1) if kind is Kind.DECLARATIVE else None
    return Sentence((str(word), "works"), Annotation(kind, (None, None), subject), "", document)


def wordings(sentences):
    return {sentence.words for sentence in sentences}


CORPUS = [sentence(number, f"document {number // 10}") for number in range(100)]


@given(
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from("abcde"), st.booleans()), max_size=60),
    st.sampled_from([Method.HELD_OUT, Method.FOLDS, Method.DOCUMENTS]),
    st.integers(1, 99),
    st.integers(0, 5),
)
def test_no_wording_is_on_both_sides_and_each_side_has_a_subject(rows, method, share, seed):
    kinds = Kind.NO_SUBJECT, Kind.DECLARATIVE
    corpus = [sentence(word, document, kinds[marked]) for word, document, marked in rows]
    corpus += [sentence(f"own {document}", document) for document in "abc"]
    for fold in Split(method, share, 3, seed=seed).divide(corpus):
        assert not wordings(fold.train) & wordings(fold.test)
        assert wordings(fold.train) | wordings(fold.test) == wordings(corpus)
        assert all(any(s.declarative for s in side) for side in fold)


def test_a_share_is_held_out_by_its_seed():
    [fold] = Split(share=20).divide(CORPUS)
    assert (len(fold.train), len(fold.test)) == (80, 20)
    assert Split(share=20).divide(CORPUS) == [fold] != Split(share=20, seed=1).divide(CORPUS)


def test_folds_test_each_sentence_once():
    folds = Split(Method.FOLDS, folds=7).divide(CORPUS)
    assert sorted(s.words for fold in folds for s in fold.test) == sorted(wordings(CORPUS))
    assert {len(fold.test) for fold in folds} == {14, 15}


@pytest.mark.parametrize("method", [Method.HELD_OUT, Method.FOLDS])
def test_one_sentence_more_or_less_hardly_changes_a_split(method):
    before = Split(method).divide(CORPUS)
    for corpus in CORPUS[1:], [sentence("new"), *CORPUS]:
        for old, new in zip(before, Split(method).divide(corpus), strict=True):
            assert len(wordings(old.test) ^ wordings(new.test)) <= 2


def test_documents_stay_whole():
    [fold] = Split(Method.DOCUMENTS, share=25).divide(CORPUS)
    assert len(fold.test) == 30
    assert not {s.document for s in fold.train} & {s.document for s in fold.test}


def test_a_test_file_takes_its_sentences_out_of_training():
    from_file = [sentence(3), sentence("new"), sentence("why", kind=Kind.QUESTION)]
    [fold] = Split(Method.FILE, file="t.conllu").divide(CORPUS, from_file)
    assert fold.test == from_file[:2]
    assert wordings(CORPUS) - wordings(fold.train) == {("3", "works")}


@pytest.mark.parametrize(
    ("split", "corpus", "from_file", "cause"),
    [
        (Split(), [Sentence(("raw",))], [], "no sentence has a marked subject"),
        (Split(), [sentence(1)] * 9, [], "needs 2 different sentences"),
        (Split(Method.FOLDS), CORPUS[:4], [], "needs 5 different sentences"),
        (Split(Method.DOCUMENTS), CORPUS[:10], [], "needs 2 documents"),
        (Split(Method.FILE, file="t.txt"), CORPUS, [Sentence(("raw",))], "t.txt: no sentence"),
        (Split(Method.FILE, file="t.txt"), CORPUS, CORPUS, "a test sentence too"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(split, corpus, from_file, cause):
    with pytest.raises(WorkbenchError, match=cause):
        split.divide(corpus, from_file)
