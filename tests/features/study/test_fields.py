import json
from pathlib import Path

import pytest

from tests.formats import files
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.field_edits import set_document_field, set_sentence_field
from workbench.features.study.table_join import join_table
from workbench.formats import read_text
from workbench.formats.inputs import Choices, find_inputs
from workbench.services.fields import Fields
from workbench.services.importing import Import
from workbench.services.subcorpora import Subcorpus, find_subcorpus, save_subcorpus
from workbench.store.project import Project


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
    assert (joined.key.unknown, joined.without_row) == (["lost"], ["ch.1"])
    assert str(joined).startswith("The fields “year” and “place” were set for 2 documents. Rows")
    three.history.undo()
    assert Fields(three).names == ["document"]


def test_a_workbook_is_joined_from_under_its_title(make_corpus):
    project = make_corpus(Sentence(("x",), document="2")).project
    assert (
        join_table(project, Path(__file__).parents[2] / "inputs" / "workbook.xlsx").key.heading
        == "id"
    )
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


@pytest.fixture
def join(tmp_path):
    def join_(project, content, suffix=".csv", key="", **choices):
        path = tmp_path / f"table{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return join_table(project, path, Choices(**choices), key)

    return join_


@pytest.fixture
def numbered(make_corpus):
    return make_corpus(*(Sentence(("x",), document=name) for name in ("001", "002", "003"))).project


@pytest.mark.parametrize(
    "table",
    [
        '"","file","genre"\n"1","3.txt","c"\n"2","1.txt","a"\n"3","2.txt","b"',
        "file\tgenre\n1\t3\tc\n2\t1\ta\n3\t2\tb",
        ",essay,genre\n0,3,c\n1,1,a\n2,2,b",
        "id,name,genre\n1,003.txt,c\n2,001.txt,a\n3,002.txt,b",
        "```csv\nfile,genre\n3,c\0\n1,a\n2,b\n```",
        "Exported:,2021\n\nfile,genre\n3.0,c\n1.0,a\n2.0,b",
    ],
)
def test_row_numbers_are_not_the_key_and_leading_zeros_may_be_lost(numbered, join, table):
    for _ in range(2):  # The second time, the table's other columns hold values of fields.
        joined = join(numbered, table)
        assert joined.is_complete and not joined.replaced
        assert values(numbered, "genre") == ["a", "b", "c"]


def test_a_key_that_is_not_clear_must_be_named(numbered, join):
    table = "id,essay,genre\n1,3,c\n2,1,a\n3,9,b"
    with pytest.raises(WorkbenchError, match="--key 'id=document' or --key 'essay=document'"):
        join(numbered, table)
    with pytest.raises(WorkbenchError, match="--key 'column_1=document'"):
        join(numbered, ",name,genre\n1,x,c\n2,y,a")
    join(numbered, table, key="Essay")
    assert values(numbered, "genre") == ["a", "", "c"]
    assert join(numbered, table.title(), key="id=document").replaced == ["genre"]


@pytest.mark.parametrize("title", ["speaker", "Participant"])
def test_a_table_joins_on_any_field(make_corpus, join, title):
    said = [("t1", "ann"), ("t1", "bo"), ("t2", "ann"), ("t2", "cy")]
    sentences = (Sentence(("x",), document=d, metadata={"speaker": s}) for d, s in said)
    project = make_corpus(*sentences).project
    joined = join(project, f"{title},age\nANN,71\nbo,24")
    assert (values(project, "age"), joined.without_row) == (["71", "24", "71", ""], ["cy"])
    project.history.undo()
    assert "age" not in Fields(project).names
    set_document_field(project, ["t2"], "town", "Ur")
    join(project, "town,land\nUr,Iraq")
    assert project.documents.metadata(["t1", "t2"]) == {"t2": {"town": "Ur", "land": "Iraq"}}


def test_a_table_in_the_language_s_code_page_names_files_by_their_folders(tmp_path, join):
    with Project.create(tmp_path / "cs.hypertag", language="cs") as project:
        for name in "petr", "eva":
            (tmp_path / name).mkdir()
            (path := tmp_path / name / "a.txt").write_text(f"Jsem {name}.")
            finish(Import(project, find_inputs([path])).run())
        table = "soubor;autor\neva/a.txt;Eva Černá\npetr/a.txt;Petr Kovář\njan/a.txt;Jan Dvořák"
        assert "1250" in str(join(project, table.encode("cp1250")))
        assert values(project, "autor") == ["Petr Kovář", "Eva Černá"]


def test_a_later_sheet_with_merged_cells(numbered, join):
    rows = [["Texts"], ["file", "genre"], [1, "news"], [2], [3, "blog"]]
    sheets = {"About": [["Made in May"], ["by Li"]], "Texts": rows, "More": [["file", "n"], [1, 7]]}
    book = files.workbook(sheets, merged=["A1:B1", "B3:B4"])
    assert "“More”" in str(join(numbered, book, ".xlsx"))
    assert values(numbered, "genre") == ["news", "news", "blog"]
    assert join(numbered, book, ".xlsx", sheet="more").fields == ["n"]


def test_composed_and_decomposed_letters_are_the_same(make_corpus, join):
    forms = {"r\u00f4le": "Ren\u00e9e"}, {"ro\u0302le": "Rene\u0301e"}
    records = (json.dumps({"words": ["x"], "metadata": each}) for each in forms)
    project = make_corpus(*read_text("\n".join(records))).project
    assert values(project, "ro\u0302le") == ["Ren\u00e9e"] * 2
    assert len(find_subcorpus(project, "ro\u0302le=Rene\u0301e").ids(project)) == 2
    join(project, "r\u00f4le,town\nRene\u0301e,Se\u0300te")
    set_sentence_field(project, [1, 2], "r\u00f4le", "")
    assert [each.metadata for each in project.sentences] == [{"town": "S\u00e8te"}] * 2
