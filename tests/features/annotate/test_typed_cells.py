import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT
from workbench.features.annotate.typed_cells import completion, read_arc, read_cell


@pytest.mark.parametrize(
    ("text", "arc"),
    [
        ("4 obl", (3, "obl")),
        (" 4obl:agent ", (3, "obl:agent")),
        ("obl 4", (3, "obl")),
        ("k1", (None, "k1")),
        ("12", (11, None)),
        ("٤ נושא", (3, "נושא")),
        ("0", (ROOT, None)),
    ],
)
def test_an_arc_is_a_number_a_relation_or_both(text, arc):
    assert read_arc(text, 12) == arc


@pytest.mark.parametrize("text", ["", "13", "9" * 5000, "-1", "_", "a|b", "4 obl x", "4 root"])
def test_anything_else_is_no_arc(text):
    with pytest.raises(WorkbenchError):
        read_arc(text, 12)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        ("feats", "Number=Sing Case = Nom, Acc", "Case=Acc,Nom|Number=Sing"),
        (
            "feats",
            "NumType=Card|Number[psor]=Sing|Number=Plur",
            "Number=Plur|Number[psor]=Sing|NumType=Card",
        ),
        ("feats", "_", ""),
        ("feats", "", ""),
        ("upos", "propn", "PROPN"),
        ("lemmas", " New\tYork ", "New York"),
    ],
)
def test_a_cell_is_written_as_conllu_has_it(column, text, value):
    assert read_cell(column, text) == value


@pytest.mark.parametrize(
    ("column", "text"),
    [("feats", "Sing"), ("feats", "A=b|A=c"), ("feats", "A=,"), ("upos", "NN"), ("lemmas", " ")],
)
def test_a_cell_that_would_spoil_the_file_is_refused(column, text):
    with pytest.raises(WorkbenchError):
        read_cell(column, text)


def test_the_first_name_completes_a_text_unless_that_is_a_name_itself():
    names = ["obl:agent", "obj", "obl"]
    assert [completion(text, names) for text in ("4 o", "obl", "4", "x")] == [
        "bl:agent",
        "",
        "",
        "",
    ]
