from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.features.study.field_edits import set_document_field, set_sentence_field
from workbench.features.study.table_join import join_table
from workbench.services.fields import Fields
from workbench.services.subcorpora import Subcorpus, find_subcorpus, save_subcorpus


def values(project, name):
    column = Fields(project).column(name)
    return [column.values[code] for code in column.codes]


def test_a_sentence_s_own_value_comes_before_its_document_s_and_edits_undo(corpus):
    project = corpus.project
    set_sentence_field(project, [2, 4], " genre ", "quoted")
    set_document_field(project, ["letter"], "genre", "")
    assert values(project, "genre") == ["technical", "quoted", "technical", "quoted", ""]
    assert corpus.found('<s genre="quoted"> []') == ["The", "We"]
    project.history.undo()
    project.history.undo()
    assert values(project, "genre") == ["technical"] * 3 + ["personal"] * 2
    assert corpus.found('<s genre="quoted"> []') == []
    with pytest.raises(WorkbenchError, match="document's name"):
        set_document_field(project, ["letter"], "document", "x")


def test_a_subcorpus_needs_a_listed_value_in_each_of_its_fields(corpus):
    project = corpus.project
    set_sentence_field(project, [1, 4], "speaker", "Ann, Jr.")
    saved = Subcorpus("Ann", {"genre": ("personal", "other"), "speaker": ("Ann, Jr.",)})
    save_subcorpus(project, saved)
    assert find_subcorpus(project, "Ann").ids(project).tolist() == [4]
    assert corpus.found("<subject/>", saved) == ["We", "they"]
    assert find_subcorpus(project, "speaker=Ann, Jr.").ids(project).tolist() == [1, 4]
    assert len(find_subcorpus(project, "genre=personal, technical").ids(project)) == 5
    mistakes = {"Anne": "one of Ann", "genre=news": "personal, technical", "a=b": "no field"}
    for name, advice in mistakes.items():
        with pytest.raises(WorkbenchError, match=advice):
            find_subcorpus(project, name)


@pytest.fixture
def three(make_corpus):
    names = ("news/Café", "tale.txt", "ch.1")
    return make_corpus(*(Sentence(("x",), document=name) for name in names)).project


TABLES = {
    "utf-8": 'file,year,place\nnews/Café,1990,"Ur, Iraq"\ntale.txt,2001,\nlost,1,2\n',
    "cp1252": "year;File;place\r\n1990;café.txt;Ur, Iraq\r\n\r\n2001 ;TALE\r\n1;lost;2\r\n",
    "utf-16": "\tname\tyear\tplace\n1\tnews\\Café.txt\t1990\tUr, Iraq\n2\ttale\t2001\t\n3\tlost\n",
}


@pytest.mark.parametrize("encoding", TABLES)
def test_a_table_is_joined_on_the_documents_names_as_people_write_them(three, tmp_path, encoding):
    (path := tmp_path / "about.csv").write_bytes(TABLES[encoding].encode(encoding))
    joined = join_table(three, path)
    assert values(three, "year") == ["1990", "2001", ""]
    assert values(three, "place") == ["Ur, Iraq", "", ""]
    assert (joined.unknown, joined.without_row) == (["lost"], ["ch.1"])
    assert "2 documents got year, place" in str(joined)
    three.history.undo()
    assert Fields(three).names == ["document"]


def test_a_workbook_is_joined_from_under_its_title(make_corpus):
    project = make_corpus(Sentence(("x",), document="2")).project
    assert join_table(project, Path(__file__).parents[2] / "inputs" / "workbook.xlsx").key == "id"
    assert (values(project, "speaker"), values(project, "rating")) == (["S1"], ["4"])


def test_a_table_that_cannot_be_joined_changes_nothing_and_says_why(three, tmp_path):
    causes = {
        "file,year\nother,1": "no column holds the documents' names",
        "tale,1\nch.1,2": "first row must name the fields",
        "file,year\ntale,1\ntale.txt,2": "two rows",
        "file,a,a\ntale,1,2": "two columns",
        "file,year\ntale,1,2": "more cells",
        'file,year\ntale,"1': "cannot be read",
        "file\ntale": "no headed column",
        "file,year": "a row for each",
    }
    for content, cause in causes.items():
        (path := tmp_path / "about.csv").write_text(content)
        with pytest.raises(WorkbenchError, match=cause):
            join_table(three, path)
    assert Fields(three).names == ["document"]
