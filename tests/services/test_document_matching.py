"""Different files are different documents, and the same file is known again."""

import pytest

from tests.formats.files import zipped
from workbench.core.steps import finish
from workbench.formats.inputs import Input, find_inputs
from workbench.services.exporting import export_to
from workbench.services.importing import Import
from workbench.store.project import Project

ANNA, BOB = "Yes. I like it.", "Yes. We left."


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project.create(tmp_path / "test.hypertag") as created:
        yield created


@pytest.fixture
def write(tmp_path):
    def write_(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return write_


def add(project, *paths):
    work = Import(project, find_inputs(paths))
    finish(work.run())
    return work.report


def texts(project):
    documents = {}
    for each in project.sentences:
        documents.setdefault(each.document, []).append(each.written)
    return {name: " ".join(sentences) for name, sentences in documents.items()}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("given_as", ["{}/interview.txt", "{}", "{}.zip"])
@pytest.mark.parametrize("bob", [BOB, ANNA, "Yes.", f"{ANNA} So do I."])
def test_files_of_one_name_stay_apart(project, write, tmp_path, together, given_as, bob):
    for name, text in ("anna", ANNA), ("bob", bob):
        write(f"{name}/interview.txt", text)
        (tmp_path / f"{name}.zip").write_bytes(zipped({"interview.txt": text}))
    paths = [given_as.format(name) for name in ("anna", "bob")]
    for _ in range(2):
        for command in [paths] if together else zip(paths):
            add(project, *command)
        assert list(texts(project).values()) == [ANNA, bob]
    if together or "txt" not in given_as:
        assert [each.fields["folder"] for each in project.sentences][:3] == ["anna", "anna", "bob"]


def test_the_new_name_is_told(project, write):
    add(project, write("anna/interview.txt", ANNA))
    assert "“bob/interview”" in add(project, write("bob/interview.txt", BOB)).renaming
    assert [each.document_metadata for each in project.sentences] == [{}] * 4


def test_a_file_has_its_folders_whether_it_came_alone_or_with_them(project, write, tmp_path):
    add(project, write("corpus/news/first.txt", "It rained."))
    write("corpus/fiction/tale.txt", "She slept.")
    add(project, "corpus")
    add(project, write("corpus/news/late.txt", "Prices rose."))
    add(project, write("letters/note.txt", "Come soon."))
    finish(Import(project, [Input.pasted("No file holds this.")]).run())
    assert {each.document: each.document_metadata for each in project.sentences} == {
        "first": {"folder": "news", "folder_2": "corpus"},
        "tale": {"folder": "fiction", "folder_2": "corpus"},
        "late": {"folder": "news", "folder_2": "corpus"},
        "note": {"folder": "letters"},
        "Pasted text": {},
    }


def test_a_file_is_known_after_it_has_grown_or_been_moved(project, write, tmp_path):
    add(project, write("anna/interview.txt", ANNA).parent, write("bob/interview.txt", BOB).parent)
    longer = f"{BOB} Yes. It rained. We ran. I fell."
    add(project, write("bob/interview.txt", longer))
    (tmp_path / "bob").rename("robert")
    (tmp_path / "2020").mkdir()
    (tmp_path / "anna").rename("2020/anna")
    assert not add(project, write("robert/interview.txt", f"{longer} No.").parent, "2020").problems
    assert texts(project) == {"anna/interview": ANNA, "bob/interview": f"{longer} No."}
    assert {each.fields["folder"] for each in project.sentences} == {"anna", "bob"}


def test_two_speakers_who_read_one_text_each_have_their_document(project, write):
    text = " ".join(f"Pump {number} leaks." for number in range(9))
    for folder in "anna", "bob":
        add(project, write(f"{folder}/reading.txt", text))
    assert texts(project) == {"reading": text, "bob/reading": text}


@pytest.mark.parametrize(("second", "first_is_gone"), [("2020/talks", False), ("bob", True)])
def test_a_short_answer_is_not_taken_for_another_files(project, write, second, first_is_gone):
    add(project, first := write("2019/talks/a.txt", "Yes."))
    if first_is_gone:
        first.unlink()
    add(project, write(f"{second}/a.txt", "Yes. I am Bob."))
    assert list(texts(project).values()) == ["Yes.", "Yes. I am Bob."]


def test_a_deleted_document_gives_its_fields_to_no_other_file(project, write):
    add(project, write("anna/a.txt", ANNA))
    project.documents.update({"a": {"age": "71"}}, "Edit field")
    project.sentences.delete([1, 2])
    add(project, write("bob/a.txt", BOB))
    assert [each.document_metadata for each in project.sentences] == [{}, {}]


def test_another_text_at_the_same_path_or_on_the_clipboard_is_another_document(project, write):
    for text in "Yes. I do. It is.", "Yes. We left. So be it.":
        add(project, write("download.txt", text))
        finish(Import(project, [Input.pasted(text)]).run())
    assert [len(text) for text in texts(project).values()] == [17, 17, 23, 23]


@pytest.mark.parametrize("format", ["conllu", "csv", "jsonl"])
def test_tables_that_number_their_documents_alike_stay_apart(project, write, tmp_path, format):
    add(project, write("a.csv", f"doc_id,text\n1,{ANNA}"))
    add(project, write("b.csv", f"doc_id,text\n1,{BOB}"))
    finish(export_to(project, path := tmp_path / f"out.{format}", format))
    add(project, path, "a.csv", "b.csv")
    assert texts(project) == {"1": ANNA, "b/1": BOB}


def test_no_import_overwrites_a_field(project, write):
    table = "text,meta::genre\nIt leaks.,news\nIt stops.,blog\n"
    add(project, write("a.csv", table))
    assert [each.fields["genre"] for each in project.sentences] == ["news", "blog"]
    project.documents.update({"a": {"genre": "law"}}, "Edit field")
    [problem] = add(project, write("a.csv", f"{table}We left.,news")).problems
    assert "keeps its genre “law”" in problem.message
    assert [each.fields["genre"] for each in project.sentences] == ["law", "blog", "law"]
