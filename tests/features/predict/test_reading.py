import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.features.predict import reading as sources
from workbench.features.predict.reading import categorise, read_cats, select
from workbench.formats import read_text
from workbench.formats.inputs import Input
from workbench.models.sequence.categories import find_scheme
from workbench.models.sequence.settings import TAGSET, TEN, PredictionFilter
from workbench.store.model_file import shipped_model

pytestmark = pytest.mark.usefixtures("ship_taught_model")
ENGLISH = default_tagset()


def tagged(line):
    words, tags = zip(*(token.rsplit("/", 1) for token in line.split()), strict=True)
    return Sentence(words, Annotation(Kind.TAGS_ONLY, tuple(tag or None for tag in tags)))


def no_tagger():
    raise AssertionError("the parser was loaded for tagged sentences")


def text_of(sentences, choice=TEN, tagset=ENGLISH, tagger=no_tagger, **filters):
    scheme, selection = find_scheme(choice, tagset), PredictionFilter(**filters)
    found = categorise(sentences, tagset, scheme, tagger, selection.relative_clauses)
    return finish(select("test", scheme, found, selection))


def spelt(text):
    return [" ".join(text.spell(line.categories)) for line in text.lines]


GOAT = tagged("Oh/OTHER ,/COMMA my/DET goat/NOUN '/POSS is/AUX the/DET \"/OTHER best/ADJ !/STOP")


def test_punctuation_is_dropped_and_the_rest_falls_into_the_scheme():
    assert spelt(text_of([GOAT])) == ["RB PR NN PS VB AR JJ"]
    assert spelt(text_of([GOAT], TAGSET)) == ["OTHER DET NOUN POSS AUX DET ADJ"]


def test_the_ten_categories_cover_the_whole_tagset():
    scheme = find_scheme(TEN, ENGLISH)
    tags = {*ENGLISH.names, *ENGLISH.fine_names} - {"COMMA", "STOP"}
    assert {scheme.categorise(ENGLISH, "word", tag) for tag in tags} == set(range(9))
    assert len(scheme.names) == 10


def test_filters_count_words_without_punctuation_and_say_what_they_left_out():
    sentences = [
        tagged("Run/VERB ,/COMMA Tom/NOUN !/STOP"),
        tagged("Who/REL has/VERB it/PRON ?/STOP"),
        tagged("Hens/NOUN that/REL lay/VERB sing/VERB"),
        tagged("hens/NOUN " * 8 + "./STOP"),
        tagged("hens/NOUN " * 9),
    ]
    text = text_of(sentences)
    assert [len(line.words) for line in text.lines] == [3, 8]
    assert text.left_out == {"too short": 1, "with a relative clause": 1, "too long": 1}
    assert len(text_of(sentences, shortest=1, longest=None, relative_clauses=True).lines) == 5
    assert spelt(text_of(sentences, first=1)) == ["PR VB PR"]
    with pytest.raises(WorkbenchError, match=r"no sentence.*1 too short"):
        text_of(sentences[:1])


def test_the_parser_tags_only_what_nobody_has():
    sentences = [*read_text("The dog has a bone."), tagged("The/ dog/ADJ has/ a/ bone/ ./")]
    assert spelt(text_of(sentences, tagger=shipped_model)) == ["AR NN VB AR NN", "AR JJ VB AR NN"]


def test_a_tag_outside_the_scheme_is_named():
    other = Tagset("Other", (Tag("N"),))
    with pytest.raises(WorkbenchError, match="tag N of “a” falls into no category"):
        text_of([tagged("a/N b/N c/N")], tagset=other)
    assert spelt(text_of([tagged("a/N b/N c/N ./N")], TAGSET, other)) == ["N N N"]


def test_a_user_writes_a_scheme_with_classes(tmp_path):
    path = tmp_path / "two.toml"
    path.write_text(
        'name = "Two"\nrows = [{category = "V", tags = ["@verb"]}, '
        '{category = "N", tags = ["@nominal"]}]\n[categories]\nN = ""\nV = ""\n'
    )
    assert spelt(text_of([tagged("We/PRON can/AUX go/VERB")], str(path))) == ["N V V"]


@pytest.mark.parametrize(
    "content",
    [
        "name = ",
        'name = "x"',
        'name = "x"\nrows = 3\n[categories]\nN = ""',
        'name = "x"\nverbs = ["V"]\n[categories]\nN = ""',
        'name = "x"\nverbs = [[]]\n[categories]\nN = ""',
        'name = "x"\n[categories]\n"/S" = ""',
    ],
)
def test_a_bad_scheme_names_its_file(tmp_path, content):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(WorkbenchError, match=r"bad\.toml: not a scheme"):
        find_scheme(str(tmp_path / "bad.toml"), ENGLISH)


def test_a_cats_file_may_have_comments_blank_lines_and_boundaries():
    content = "# a comment\r\nAR NN VB /S\r\n\r\nPR\tVB /S NN VB\r\n"
    lines = read_cats(Input.pasted(content), find_scheme(TEN, ENGLISH))
    assert [" ".join(line.words) for line in lines] == ["AR NN VB", "PR VB", "NN VB"]


@pytest.mark.parametrize(
    "line", ["ar nn vb /s", "AR,NN,VB,,", '"AR"; "NN"; "VB"', "AR\tNN VB # one"]
)
def test_a_cats_file_as_people_type_and_save_it(line):
    scheme = find_scheme(TEN, ENGLISH)
    assert [each.words for each in read_cats(Input.pasted(line), scheme)] == [("AR", "NN", "VB")]


def test_a_text_past_the_limit_is_refused_with_the_way_out(monkeypatch):
    monkeypatch.setattr(sources, "MAX_STREAM", 20)
    with pytest.raises(WorkbenchError, match="first 2 sentences"):
        text_of([GOAT] * 3)
