"""Tables and JSON: which column or key is the text, and what becomes of the others."""

import json

import pytest

from tests.formats import files
from workbench.core.errors import WorkbenchError

TWO = ["The pump leaks.", "Oil drips."]
POSTS = [
    {"id": "a1", "user": {"name": "Li"}, "body": text, "tags": ["x", "y", "z"]} for text in TWO
]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, POSTS)),
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        json.dumps(POSTS).replace(", ", ",\n "),
        json.dumps({"version": 2, "data": {"posts": POSTS}}, indent=1),
        json.dumps({"user": {"name": "Li"}, "lines": TWO}),
        json.dumps({"user.name": "Li", "subject": "Re: oil", "kind": "t3", "Text": "\n".join(TWO)}),
        json.dumps({"user.name": "Li", "text": "<p>The&nbsp;pump leaks.</p>Oil <b>drips</b>."}),
    ],
)
def test_json_of_other_programs(saved, text):
    read = saved("a.json", text)
    assert (read.texts, read.field("user.name"), read.problems) == (TWO, ["Li"] * 2, [])
    assert not any(each.annotation for each in read.sentences)


def test_two_keys_of_prose_are_named_and_can_be_chosen(saved):
    text = json.dumps({"premise": "The old pump leaks.", "hypothesis": "Oil drips."})
    read = saved("a.jsonl", text)
    assert (read.texts, read.field("hypothesis")) == (["The old pump leaks."], ["Oil drips."])
    assert "“hypothesis”" in read.problems[0] and "--text-in" in read.problems[0]
    read = saved("a.jsonl", text, text_in="hypothesis")
    assert (read.texts, read.problems) == (["Oil drips."], [])


def test_other_columns_are_fields(saved):
    text = "Item no,What they said,Translation,meta::genre\n"
    text += "1,The pump leaks.,La bomba pierde mucha agua.,talk\n2,Oil drips.,,talk\n"
    read = saved("a.csv", text)
    assert read.texts == TWO and "“What they said” is read" in read.problems[0]
    first = read.sentences[0]
    assert first.metadata == {"Item no": "1", "translation": "La bomba pierde mucha agua."}
    assert first.document_metadata == {"genre": "talk"}
    assert saved("a.csv", text, text_in="translation").texts == ["La bomba pierde mucha agua."]
    with pytest.raises(WorkbenchError, match="no column “Satz”; it has “Item no”"):
        saved("a.csv", text, text_in="Satz")


@pytest.mark.parametrize(
    "text", ["If a < b and c > d, stop.", "AT&T uses <name> tags.", "I <3 it."]
)
def test_a_cell_that_only_looks_like_html(saved, text):
    assert saved("a.csv", f'id,text\n1,"{text}"').texts == [text]


def test_a_workbook_of_several_sheets(saved):
    book = files.workbook(
        {
            "About": [["These were recorded in May."], ["Ask before you share them."]],
            "Day 1": [[], ["", "n", "Sentence"], ["", 1, "The pump\nleaks."]],
            "Day 2": [["text", "rating"], ['Oil drips. Say "no".', 2.5]],
        }
    )
    read = saved("a.xlsx", book)
    assert read.texts == [*TWO, 'Say "no".']
    assert [each.document for each in read.sentences] == ["a: Day 1", "a: Day 2", "a: Day 2"]
    assert (read.field("n")[0], read.field("rating")[1]) == ("1", "2.5")
    assert "not “About”" in read.problems[0] and "--sheet" in read.problems[0]
    assert saved("a.xlsx", book, sheet="about").texts[1] == "Ask before you share them."


def test_a_workbook_of_one_column_with_commas_and_quotes(saved):
    texts = ["If so, stop,", 'Say "no", then.']
    assert saved("a.xlsx", files.workbook({"A": [["sentence"], *zip(texts)]})).texts[1] == texts[1]


def spreadsheet(*rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = "".join(row.format(n, cell.format(t) if t else "<table:table-cell/>") for n, t in rows)
    return files.open_document("spreadsheet", f'<table:table table:name="A">{body}</table:table>')


def test_an_open_document_spreadsheet(saved):
    assert saved("a.ods", spreadsheet((1, "text"), (1, " ".join(TWO)), (10**6, ""))).texts == TWO


def test_a_far_cell_is_refused_before_room_is_made_for_it(saved):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    books = {"a.xlsx": files.workbook({"A": [["text"]]}, far), "a.ods": spreadsheet((10**9, "x"))}
    for name, book in books.items():
        with pytest.raises(WorkbenchError, match="rows times its columns is over the limit"):
            saved(name, book)


@pytest.mark.parametrize(
    ("data", "ids"),
    [
        ({"1": {"text": TWO[0]}, "2": {"text": TWO[1]}}, ["1", "2"]),
        ({"pump": {"text": TWO[0]}, "oil": {"text": TWO[1], "n": 2}}, ["pump", "oil"]),
        ({"version": 2, "posts": {"p1": {"body": TWO[0]}, "p2": {"body": TWO[1]}}}, ["p1", "p2"]),
        ({"1": TWO[0], "2": TWO[1]}, ["1", "2"]),
        ({"id": {"0": "a", "1": "b"}, "text": {"0": TWO[0], "1": TWO[1]}}, ["a", "b"]),
    ],
)
def test_an_object_keyed_by_id_gives_every_record(saved, data, ids):
    found = saved("a.json", json.dumps(data, indent=1))
    assert (found.texts, found.field("id"), found.problems) == (TWO, ids, [])


def test_an_object_of_unlike_parts_is_one_record(saved):
    found = saved("a.json", json.dumps({"user": {"name": "Li"}, "post": {"text": TWO[0]}}))
    assert (found.texts, found.field("user.name")) == (TWO[:1], ["Li"])


@pytest.mark.parametrize("title", ["doc_id", "Document ID", "filename", "text_id", "file"])
def test_a_usual_column_or_key_names_the_documents(saved, title):
    rows = list(zip(("t1", "t2"), TWO, strict=True))
    table = f"{title},text\n" + "".join(f"{name},{text}\n" for name, text in rows)
    records = json.dumps([{title: name, "text": text} for name, text in rows])
    for read in saved("a.csv", table), saved("a.json", records):
        assert [each.document for each in read.sentences] == read.field(title) == ["t1", "t2"]


def test_a_table_of_equally_long_sentences_is_not_taken_for_columns(saved):
    texts = [f"the {noun} saw the dog NOUN ." for noun in ("cat", "boy", "girl", "cow")]
    assert saved("a.csv", "\n".join(["sentence,n", *(f"{t},1" for t in texts)])).texts == texts


def test_a_merged_cell_holds_for_all_its_rows_but_a_sentence_is_read_once(saved):
    rows = [["speaker", "text", "n"], ["Li", TWO[0], 1], ["", TWO[1], 2], ["", "", 3]]
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        "<table:table-row>"
        + (
            cell.format('table:number-rows-spanned="2"' * (who == "Li"), who)
            if who
            else "<table:covered-table-cell/>"
        )
        + f"{cell.format('', text)}</table:table-row>"
        for who, text, _ in rows[:3]
    )
    books = {
        "a.xlsx": files.workbook({"A": rows}, merged=["A2:A4", "B3:B4"]),
        "a.ods": files.open_document(
            "spreadsheet", f'<table:table table:name="A">{body}</table:table>'
        ),
    }
    for name, book in books.items():
        read = saved(name, book)
        assert (read.texts, read.field("speaker")) == (TWO, ["Li", "Li"])
