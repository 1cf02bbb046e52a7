"""Files that people type: each reads as meant, or a warning names the doubt."""

import pytest

from workbench.core.errors import WorkbenchError
from workbench.formats import read_sentences
from workbench.formats.brackets import marked, to_line

PUMP = "[ The { pump } ] stops ."


@pytest.fixture
def read(tmp_path):
    def read_(text, suffix):
        path, problems = tmp_path / f"file{suffix}", []
        path.write_text(text + "\n", encoding="utf-8")
        [sentence] = read_sentences(path, warn=problems.append)
        return sentence, " ".join(map(str, problems))

    return read_


@pytest.mark.parametrize(
    ("sheet", "expected", "warning"),
    [
        ("Sentence,Subject NP,Head noun\nThe pump stops.,The pump,pump", PUMP, ""),
        ("Sentence,Text,Subject,Head\nS1,The pump stops.,the pump,Pump", PUMP, ""),
        ("sentence,kind,subject_start\nThe pump stops.,unannotated,", "The pump stops .", ""),
        ("sentence,subject,head\nIf it leaks It stops,It,", "If it leaks [ { It } ] stops", ""),
        ("sentence,subject\nI saw it it fell,it", "I saw it it fell", "put 2 or 3"),
        ("sentence,subject,subject_start\nI saw it it fell,it,3", "I saw it [ { it } ] fell", ""),
        ("sentence,subject,head\nday by day is,day by day,day", "[ day by day ] is", "head_index"),
        ("sentence,subject,head\nA fan stops,A fan,pump", "[ A fan ] stops", "not in the subject"),
        ("sentence,tags\nThe pump stops.,DET NOUN", "The pump stops .", "2 tags do not fit 4"),
    ],
)
def test_a_sheet(read, sheet, expected, warning):
    sentence, problems = read(sheet, ".csv")
    assert marked(sentence.words, sentence.annotation) == expected
    assert warning in problems and bool(warning) == bool(problems)


@pytest.mark.parametrize("sheet", ["word,tag\nThe,DT\npump,NN", "word,frequency\nthe,12\npump,3"])
def test_a_word_list_is_refused(read, sheet):
    with pytest.raises(WorkbenchError, match="no column holds sentences"):
        read(sheet, ".csv")


@pytest.mark.parametrize(
    "line",
    [
        "[The {pump}] stops/verb.",
        "(2) a. [The {pump}] stops/VERB.",
        "b) [The {pump}] stops/VERB. # is it a noun?",
    ],
)
def test_labels_remarks_and_case_in_brackets(read, line):
    sentence, problems = read(line, ".brackets")
    assert (marked(sentence.words, sentence.annotation), problems) == (PUMP, "")
    assert sentence.annotation.tags[2] == "VERB"


def test_a_mistyped_tag_is_named(read):
    assert "“VREB” is no tag" in read("[The {pump}] stops/VREB.", ".brackets")[1]


@pytest.mark.parametrize("words", [("a.", "Stop"), ("b)", "Stop"), ("Stop", ".", "#", "x")])
def test_words_like_labels_and_remarks_survive_an_export(read, words):
    assert read(to_line(words, None), ".brackets")[0].words == words


@pytest.mark.parametrize(
    "text",
    ["It/PRP has/VBZ stopped/VBN./.", "It\tPP\tit\nhas\tVHZ\thave\nstopped\tVVN\tstop\n.\tSENT\t."],
)
def test_a_stuck_stop_and_treetaggers_verbs(read, text):
    sentence, problems = read(text, ".pos")
    assert (sentence.annotation.tags, problems) == (("PRON", "AUX", "PASTP", "STOP"), "")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Here is [the {valve}].", "Here is the valve."),
        ("Here is/AUX [the {valve}].", "Here is the valve."),
        ("Here is [the {valve/NOUN}], and/or isn't.", "Here is the valve, and/or isn't."),
        ("If so/ADV, [it] leaks/VERB.", "If so, it leaks."),
        (r"[It] is in \[brackets\].", "It is in [brackets]."),
        ("[ It/PRON ] does/AUX n't/_ leak .", ""),
    ],
)
def test_a_line_of_brackets_keeps_its_spacing_with_or_without_tags(read, line, text):
    sentence, problems = read(line, ".brackets")
    assert (sentence.text, problems) == (text, "")
