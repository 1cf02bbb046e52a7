import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.corpus.sentence import Sentence
from workbench.formats.text_layout import passages
from workbench.languages.english.splitter import sentence_spans
from workbench.languages.english.tokeniser import tokenise

TEXTS = st.text("aAsnt 19.,'’\"-/:!?()@\n", max_size=40) | st.text(max_size=40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It won't, and I cannot.", "It wo n't , and I can not ."),
        ("Ann’s pumps' seals", "Ann ’s pumps ' seals"),
        ("A well-known non-return valve", "A well - known non-return valve"),
        ("It costs $1,200.50 (5%).", "It costs $ 1,200.50 ( 5 % ) ."),
        ("Use 10mm bolts at 9:30pm...", "Use 10 mm bolts at 9:30 pm ..."),
        ("Dr. Li of the U.S. sells oil, etc.", "Dr. Li of the U.S. sells oil , etc ."),
        ("See Fig. 3 or a fig.", "See Fig. 3 or a fig ."),
        (
            "Ask al@example.org (http://example.org/a?b=1).",
            "Ask al@example.org ( http://example.org/a?b=1 ) .",
        ),
        ("Really?! The 1990's were--well--odd :)", "Really ?! The 1990's were -- well -- odd :)"),
    ],
)
def test_words_are_those_of_ewt(text, words):
    assert tokenise(text) == tuple(words.split())


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. J. Smith left.|He is in the U.S. Army.",
        "It came from the U.S.|The seal did not.",
        "Add oil, grease, etc.|Wipe the rest off.",
        "Heat it to 30 °C.|Open valve B.|Wait.",
        '"Stop!" she said.|"Why?"|Nobody knew.',
        "It was old (very old.)|Nobody cared.[3]|Then it broke.",
        "Steps: 1. Open it.|2. Close it.",
        "You need: 1. A seal, 2. A clip.",
        "Use pins 3 and 4.|Leave the rest.",
        "it works.|i like it... a lot",
        "See e.g. The Manual, vol. 2, p. 14.",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in sentence_spans(text)] == marked.split("|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cooling System\nFans turn slowly.", ["Cooling System", "Fans turn slowly."]),
        (
            "Checking the oil level in the engine\nRemove the cap.",
            ["Checking the oil level in the engine", "Remove the cap."],
        ),
        (
            "The parts were sent by ship from\nOslo last week.",
            ["The parts were sent by ship from Oslo last week."],
        ),
        (
            "The parts left the port of New\nYork last week.",
            ["The parts left the port of New York last week."],
        ),
        (
            "You need:\n- a seal\n- a clip that fits\n  the pipe",
            ["You need:", "a seal", "a clip that fits the pipe"],
        ),
        ("1. Open it\n2. Close it", ["Open it", "Close it"]),
        ("Title\n=====\nIt works.", ["Title", "It works."]),
        (
            "It runs with-\nout a two-\nstroke carbu-\nrettor.",
            ["It runs without a two-stroke carburettor."],
        ),
        ("Pre-\nand post-\nWar main\xad\ntenance", ["Pre- and post-War maintenance"]),
        (
            "NEVER RUN THE PUMP WHILE THE\nINLET VALVE IS SHUT.",
            ["NEVER RUN THE PUMP WHILE THE INLET VALVE IS SHUT."],
        ),
    ],
)
def test_lines_are_joined_only_inside_sentences(text, expected):
    assert [passage.text for passage in passages(text.split("\n"))] == expected


@given(TEXTS)
def test_every_character_lies_in_one_word_at_its_offset(text):
    found = []
    for start, end in sentence_spans(text):
        sentence = Sentence(tokenise(text[start:end]), text=text[start:end])
        found += [text[start + first : start + last] for first, last in sentence.offsets]
    assert all(found)
    assert "".join(found) == "".join(text.split())


def test_most_treebank_sentences_get_exactly_their_words(treebank):
    sentences = treebank("ewt-ud-dev")
    assert sum(tokenise(each.text) == each.words for each in sentences) > 0.94 * len(sentences)
