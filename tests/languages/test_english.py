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
        "We left at 9 a.m.|Rain was falling.",
        "At 9 a.m. Ann left.|We meet at 5 p.m. Friday, or 6 p.m. (EST) on Monday.",
        "J. R. Ellis joined the (U.S.) Navy.|He sailed to the U.K.|Nobody wrote.",
        "It was fine...|I think so... or not.|Well…|Perhaps.",
        "He waited.|(It was late.)|She came (at last!) and left.",
        "Is it far? Ann asked.|Go on! said Tom.|Is it?|He asked for more.",
        "It closed in 1805. [6]|Nobody came. [7][8]|See above.|[9] is the source.",
        "It fell in the flood.12|Its owners left.”3|They went west.¹³|See Fig.3 Left.",
        "Setting up the pump|The pump stands on a base.",
        "She read The Tempest, and said You win.",
        "Best regards,|Ann Lee|03/04/2001 10:15 AM|Thanks, Tom.|See http://a.org/b|It helps.",
        "It works।|यह ठीक है।|أين هو؟|هنا.|Fine.",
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


@pytest.mark.parametrize(
    "marked",
    [
        "It came on Friday.|The box was wet!|I dried it.",
        "Open Example.Com and call os.Exit or Dr.Lee at once.",
        "今天下雨。|他说：“好！”|你来吗？",
    ],
)
@pytest.mark.parametrize("space", [" ", "  ", "\xa0"])
def test_a_stop_needs_no_space_after_it(marked, space):
    marked = marked.replace(" ", space)
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == marked.split("|")


@pytest.mark.parametrize(
    "words", ["किसान खेत में है", "Vie\u0323\u0302t a\u1dc4b", "น้ำ", "می\u200cروم"]
)
def test_a_combining_mark_stays_in_its_word(words):
    assert tokenise(words + ".") == (*words.split(), ".")


def test_most_treebank_sentences_get_exactly_their_words(treebank):
    sentences = treebank("ewt-ud-dev")
    assert sum(tokenise(each.text) == each.words for each in sentences) > 0.94 * len(sentences)
