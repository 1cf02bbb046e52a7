"""Plain text: its encoding, its lines and its labels."""

import textwrap

import pytest

import workbench
from workbench.core.errors import WorkbenchError
from workbench.formats.decoding import BLOCK
from workbench.formats.inputs import Input
from workbench.formats.reading import lines_of
from workbench.languages import get_language

CAFE = "The café opens early, and the owner’s son serves."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_each_encoding_is_read_and_a_guess_is_named(saved, encoding):
    read = saved("a.txt", CAFE.encode(encoding))
    assert read.texts == [CAFE]
    assert len(read.problems) == (encoding == "cp1252")


@pytest.mark.parametrize("word", ["λx", "稽罚腊摈", "ʔaɬːi", "≠ ∅"])
def test_a_few_foreign_letters_stay_utf_8(saved, word):
    text = f"The linguist wrote the form {word} on the board and then left the room."
    assert saved("a.txt", text) == saved("a.txt", text, encoding="utf-8")


@pytest.mark.parametrize("count", [1, 50])
def test_one_bad_byte_is_never_silent(saved, count):
    data = f"{CAFE}\n".encode() * count + b"It \xff runs."
    try:
        [cause] = saved("a.txt", data).problems
    except WorkbenchError as error:
        cause = str(error)
    assert "--encoding" in cause
    read = saved("a.txt", data, encoding="utf-8")
    assert (read.texts[0], read.texts[-1]) == (CAFE, "It � runs.")
    assert "could not be decoded" in read.problems[0]


@pytest.mark.parametrize("name", ["klingon", "hex", "utf-16"])
def test_a_wrong_encoding_is_named(saved, name):
    with pytest.raises(WorkbenchError, match=name):
        saved("a.txt", CAFE, encoding=name)


def last_line(path, data, language="en"):
    path.write_bytes(data)
    return list(lines_of(Input("a", path, language=get_language(language))))[-1][1]


@pytest.mark.parametrize("lines_before", [0, 3_000, 60_000])
@pytest.mark.parametrize(
    ("language", "encodings", "text"),
    [
        ("en", "cp1252", CAFE),
        ("en", "cp1252", "It’s £5."),
        ("de", "cp1252", "Die Bäume blühen früh."),
        ("fi", "cp1252", "Tänään on kylmä päivä. Äiti jää kotiin."),
        ("fr", "cp1252 iso8859-15", "Ma sœur a mal au cœur."),
        ("pl", "cp1250 iso8859-2 cp852", "Dzieci poszły na łąkę. Mąż śpi."),
        ("ru", "cp1251 koi8-r cp866", "Собака спит во дворе."),
        ("zh", "gb18030", "我们今天去学校。"),
        ("ja", "cp932 euc_jp", "猫が庭で寝ている。"),
    ],
)
def test_a_languages_encodings_are_told_apart_however_late_the_first_accent_comes(
    tmp_path, language, encodings, text, lines_before
):
    for encoding in [*encodings.split(), "utf-8", "utf-16", "utf-32"]:
        data = ("It runs.\n" * lines_before + text + "\r\n").encode(encoding)
        assert last_line(tmp_path / "a", data, language) == text


def test_a_declared_encoding_holds_however_late_the_first_accent_comes(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?>' + "<p>It runs.</p>\n" * 20_000 + "Mąż"
    assert last_line(tmp_path / "a", text.encode("iso8859-2")) == "Mąż"


def test_text_in_another_languages_encoding_is_not_taken_for_utf_16(saved):
    for text, encoding in [
        ("猫が寝ている。", "cp932"),
        ("a\xa0b\n", "cp1252"),
        ("±2\r\n", "cp1252"),
    ]:
        try:
            read = saved("a.txt", text.encode(encoding))
        except WorkbenchError as error:
            assert "--encoding" in str(error)
        else:
            assert "cp1252" in read.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_block_may_end_inside_a_character(tmp_path, encoding, shift):
    line = "a long line " + "😀“" * 100
    data = ("x" * shift + f"\n{line}" * (BLOCK // 200)).encode(encoding)
    assert last_line(tmp_path / "a", data) == line


def test_invisible_marks_go_and_joiners_that_spell_stay(saved):
    text = "\u202bIt ru\u2060ns.\u202c\u200f\n\u200bIt\u200d stops.\u2069\n\nمی\u200cروم"
    assert saved("a.txt", text).texts == ["It runs.", "It stops.", "می\u200cروم"]


@pytest.mark.parametrize(
    "text",
    [
        "yeah\nI went to the\nso did you go there on monday?\nno we stayed in and\nright",
        "the dog chased the cat\nthe cat chased the dog\nthe dog bit the postman\nthe cat slept",
        "we left early\nit rained",
        "we walked all the way to the harbour that morning\n"
        "the boats had gone out before we got there\n"
        "my uncle was waiting by the old lighthouse steps\n"
        "nobody had told him that we would be late",
        "我们去公园\n天气很好\n你来吗",
    ],
)
def test_lines_without_stops_are_sentences(saved, text):
    assert saved("a.txt", text).texts == text.split("\n")


@pytest.mark.parametrize("stop", ".?")
def test_one_long_sentence_in_a_narrow_column_stays_whole(saved, stop):
    text = "Then " + "the pump and the valve and " * 14 + f"the tank{stop}"
    assert saved("a.txt", textwrap.fill(text, 36)).texts == [text]


def test_the_user_may_say_what_lines_are(saved):
    assert saved("a.txt", "we left\nearly", lines="wrapped").texts == ["we left early"]
    texts = ["Stop. Look at the", "road, and go."]
    assert saved("a.txt", "\n".join(texts), lines="sentences").texts == texts


def test_wrapped_chinese_is_joined_without_spaces(saved):
    lines = ["今天天气很好我们大家一起去公园散步然后", "在湖边吃午饭。"]
    assert saved("a.txt", "\n".join(lines)).texts == ["".join(lines)]


@pytest.mark.parametrize(
    ("labels", "examples"),
    [
        (("1. ", "2. "), ["1", "2"]),
        (("(12a) ", "(12b)\t"), ["12a", "12b"]),
        (("(3)\ta.\t*", "\tb.\t??"), ["3a", "3b"]),
        (("4) (i) ", "(ii) "), ["4i", "4ii"]),
        (("[105] ", "(105') "), ["105", "105'"]),
    ],
)
@pytest.mark.parametrize("stop", [".", ""])
def test_labels_of_examples_are_fields(saved, labels, examples, stop):
    texts = [f"the pump was fixed by{stop}", f"it leaks{stop}"]
    read = saved("a.txt", "\n".join(map(str.__add__, labels, texts)))
    assert (read.texts, read.field("example")) == (texts, examples)
    assert read.field("judgement") == (["*", "??"] if "*" in labels[0] else [None, None])


@pytest.mark.parametrize(
    "text", ["A. Smith wrote it.", "3.5 litres leak.", "1984. It rained.", "v. 3 is out."]
)
def test_what_only_looks_like_a_label_stays(saved, text):
    assert " ".join(saved("a.txt", text).texts) == text


def test_a_citation_that_wrapping_brings_to_the_margin_stays(saved):
    text = "The pump was built for the mine and ran until the war.\n[12] It was then sold."
    assert " ".join(saved("a.txt", text).texts) == text.replace("\n", " ")


def test_a_glossed_example(saved):
    read = saved(
        "a.txt", "(1) Perro-s duerm-en.\n    dog-PL  sleep-3PL\n    ‘Dogs sleep.’\n(2) Ven."
    )
    assert read.texts == ["Perro-s duerm-en.", "Ven."]
    fields = {"example": "1", "gloss": "dog-PL sleep-3PL", "translation": "Dogs sleep."}
    assert read.sentences[0].metadata == fields


def test_utf_8_is_never_taken_for_another_encoding(saved):
    text = "Här läser man om äktenskapslagstiftningen."
    read = saved("a.txt", text)
    assert (read.texts, read.problems) == ([text], [])


def test_the_place_of_a_stray_byte_is_quoted(saved):
    assert (
        "It’s fine" in saved("a.txt", "The café opens.\n".encode() + b"It\x92s fine.").problems[0]
    )


@pytest.mark.parametrize("words", ["twenty-|five", "follow-|up", "peut-|être", "Nord-| und Ostsee"])
def test_a_hyphen_that_spells_stays_at_a_lines_end(saved, words):
    wrapped = words.replace("| ", "|").replace("|", "\n")
    assert saved("a.txt", f"It says {wrapped}.").texts == [f"It says {words.replace('|', '')}."]


def test_a_clitic_is_split_after_a_combining_accent(saved):
    assert len(saved("a.txt", "Zoe\u0308’s son").sentences[0].words) == 3


def test_a_stray_byte_does_not_garble_the_rest_of_a_utf_8_file(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(
        "The café was naïve.\n".encode() * 9 + b"It cost \xa35."
    )
    with pytest.raises(WorkbenchError, match=r"stray byte at “.*cost £5"):
        workbench.read(path)
    with pytest.warns(UserWarning, match="line 10: a character could not be decoded"):
        assert workbench.read(path, encoding="utf-8")[0].words[1] == "café"
