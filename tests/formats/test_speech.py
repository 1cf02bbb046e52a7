"""Fieldwork and speech: what was said is the text, and the rest is kept beside it."""

import pytest

from workbench.core.errors import WorkbenchError
from workbench.formats import read_text


def elan(*tiers):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in range(12))
    body = f"<TIME_ORDER>{slots}</TIME_ORDER>{''.join(tiers)}"
    return f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>"


def tier(name, values, parent="", participant="", kind="default-lt"):
    """`values` are by their start in seconds."""
    text = f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}" PARENT_REF="{parent}" '
    text += f'PARTICIPANT="{participant}">'
    for at, value in values.items():
        element = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
        times = f'TIME_SLOT_REF1="t{at}" TIME_SLOT_REF2="t{at + 1}"'
        place = f'ANNOTATION_REF="{parent}{at}"' if parent else times
        text += f'<ANNOTATION><{element} ANNOTATION_ID="{name}{at}" {place}>'
        text += f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{element}></ANNOTATION>"
    return text + "</TIER>"


def test_elan_with_two_speakers_under_reference_tiers(saved):
    read = saved(
        "a.eaf",
        elan(
            tier("ref@A", {10: "story.2", 1: "story.1"}),
            tier("tx@A", {10: "Bueno.", 1: "Ven aquí."}, "ref@A"),
            tier("ft@A", {1: "Come over here, will you."}, "tx@A"),
            tier("ge@A", {1: "come here"}, "tx@A"),
            tier("ref@B", {2: "story.3"}),
            tier("tx@B", {2: "Ya voy."}, "ref@B"),
            tier("ft@B", {2: "I am on my way."}, "ref@B"),
        ),
    )
    assert (read.texts, read.problems) == (["Ven aquí.", "Ya voy.", "Bueno."], [])
    assert read.field("speaker") == ["A", "B", "A"]
    assert read.field("translation") == ["Come over here, will you.", "I am on my way.", None]
    assert (read.field("gloss")[0], read.field("start")[2]) == ("come here", "10.000")


def test_elan_with_tiers_named_for_speakers(saved):
    text = elan(
        tier("Ann", {1: "Come here.", 5: ""}, participant="Ann"),
        tier("Ben", {3: "I am coming."}, participant="Ben"),
        tier("Notes", {1: "A door slams somewhere in the house."}),
        tier("Spanish", {1: "Ven aquí, por favor, ahora."}, "Ann", "Ann", "association"),
    )
    read = saved("a.eaf", text)
    assert (read.texts, read.field("speaker")) == (["Come here.", "I am coming."], ["Ann", "Ben"])
    assert "--text-in" in read.problems[0]
    assert read.field("Notes") == ["A door slams somewhere in the house.", None]
    assert saved("a.eaf", text, text_in="spanish").texts == ["Ven aquí, por favor, ahora."]
    with pytest.raises(WorkbenchError, match="no tier “tx”; it has “Ann”, “Ben”"):
        saved("a.eaf", text, text_in="tx")


@pytest.mark.parametrize(
    "text",
    [
        "\\ref 1\n\\tx Mi madre\n\\ge my mother\n\n\\tx vende pan.\n\\ge sells bread\n\n"
        "\\ft My mother\nsells bread.\n\\nt Said twice.\n\n\\ref 2\n\\tx Ven.\n",
        "\\t Mi madre\n\\g my mother\n\\t vende pan.\n\\g sells bread\n\\f My mother sells bread.\n"
        "\n\\t Ven.\n",
        "\\_sh v3.0 400 Text\n\\id a\n\\au Li\n\\no 1\n\\tx Mi madre\n  vende pan.\n"
        "\\gl my mother sells bread\n\\fte My mother sells bread.\n\\no 2\n\\tx Ven.\n",
    ],
)
def test_toolbox_records_that_wrap(saved, text):
    read = saved("a.txt", text)
    assert read.texts == ["Mi madre vende pan.", "Ven."]
    assert read.field("translation") == ["My mother sells bread.", None]
    assert read.field("gloss") == ["my mother sells bread", None]


def test_flex_with_two_writing_systems_and_a_phrase_without_words(saved):
    text = (
        '<document><interlinear-text><paragraphs><paragraph><phrases><phrase speaker="Li"><words>'
        '<word><item type="punct">¡</item></word><word><item type="txt" lang="es">Ven</item>'
        '<item type="txt" lang="ipa">ben</item></word><word><item type="punct">!»</item></word>'
        '</words><item type="gls">Come!</item></phrase><phrase><item type="txt" lang="es">Ya voy.'
        "</item><words/></phrase></phrases></paragraph></paragraphs></interlinear-text></document>"
    )
    read = saved("a.xml", text)
    assert [s.words for s in read.sentences] == [("¡", "Ven", "!", "»"), ("Ya", "voy", ".")]
    assert read.sentences[0].metadata == {"translation": "Come!", "speaker": "Li"}
    assert saved("a.flextext", text, text_in="ipa").sentences[0].words[1] == "ben"


def test_chat_codes(saved):
    read = saved(
        "a.cha",
        "@UTF8\n@Begin\n@Participants:\tCHI Target_Child\n"
        "@ID:\teng|x|CHI|2;06.00|male|||Target_Child|||\n"
        "*CHI:\t<I want> [/] I want &-um the doggie@c (be)cause\n\tit's mi:ne +... "
        "\x15100_2500\x15\n"
        "%com:\tpoints at\n\tthe dog\n@Comment:\ta break\n*CHI:\txxx .\n*CHI:\t0 [=! nods] .\n"
        "*CHI:\t+< he goed [: went] [*] home , Mum ?\n%mor:\tpro|he\n@End\n",
    )
    assert read.texts == ["I want the doggie because it's mine ...", "he went home , Mum ?"]
    assert read.sentences[0].words[5:7] == ("it", "'s")
    wanted = {"speaker": "CHI", "age": "2;06.00", "end": "2.500", "com": "points at the dog"}
    assert read.sentences[0].metadata.items() >= wanted.items()


def test_subrip_with_dialogue_sounds_and_a_number_for_text(saved):
    cues = [
        "{\\an8}- Who is it?\n- <font color='red'>Only me.</font>",
        "[door slams]\n♪ ♪",
        "ANN: I was born in...",
        "...the year\n1984",
        "in May.",
    ]
    text = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues, 1)
    )
    read = saved("a.srt", text)
    assert read.texts == ["Who is it?", "Only me.", "I was born in the year 1984 in May."]
    assert read.sentences[2].metadata == {"speaker": "ANN", "start": "3.000", "end": "5.900"}


def test_webvtt_with_names_styles_and_notes_between_cues(saved):
    read = saved(
        "a.vtt",
        "WEBVTT - Talk\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n"
        "00:01.000 --> 00:02.000\n<v.loud Ann Li>Salt &amp; <c.x>oil</c></v>\n\n"
        "NOTE\nA remark\nof two lines\n\n2\n1:00:02.000 --> 1:00:03.000\n"
        "<v Ben>Yes, <00:02.500>please.\n",
    )
    assert (read.texts, read.field("speaker")) == (
        ["Salt & oil", "Yes, please."],
        ["Ann Li", "Ben"],
    )


def test_automatic_captions_that_roll(saved):
    read = saved(
        "a.vtt",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nso<00:01.500><c> we left</c>\n\n"
        "00:02.000 --> 00:03.000\nso we left\nit<00:02.500><c> rained</c>\n",
    )
    assert read.texts == ["so we left", "it rained"]


@pytest.mark.parametrize(
    "turn", ["{}: ", "[00:01:02] {}:\t", "{} (00:12): ", "{}  0:03\n", "**{}:** ", "12 {}: "]
)
@pytest.mark.parametrize(
    "names", [("Interviewer", "Mrs Li"), ("Q", "A"), ("Speaker 1", "Speaker 2")]
)
def test_interviews(saved, turn, names):
    first, second = map(turn.format, names)
    read = saved(
        "a.txt",
        f"Date: 3 May\n\n{first}When did it open?\n\n{second}At 9:30 [laughs] on the day of the\n"
        f"fair: a Monday.\n\n{first}I (.) see.\n",
    )
    assert read.texts == [
        "When did it open?",
        "At 9:30 on the day of the fair: a Monday.",
        "I see.",
    ]
    assert (read.field("speaker"), read.field("date")[0]) == ([*names, names[0]], "3 May")


def test_labels_before_a_tab(saved):
    read = saved("a.txt", "INT\tWhere was it?\nP1\tIn town.\nINT\tI see.")
    assert (read.texts[1], read.field("speaker")) == ("In town.", ["INT", "P1", "INT"])


def test_elan_tiers_with_the_same_times_are_one_speech(saved):
    text = elan(tier("Spanish", {1: "Ven aquí."}), tier("English", {1: "Come over here, please."}))
    read = saved("a.eaf", text)
    assert (read.texts, read.field("English")) == (["Ven aquí."], ["Come over here, please."])
    assert "--text-in" in read.problems[0]


def test_a_manuals_warnings_are_no_speakers(saved):
    texts = ["Note: It is hot.", "Warning: It leaks.", "Note: It is loud."]
    assert saved("a.txt", "\n".join(texts)).texts == texts


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee: Did you sleep?\nBen: Not much.\n",
        "[Ann Lee] Did you sleep?\n[Ben] Not much.\n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn Lee: Did you sleep?\n\n"
        "00:02.000 --> 00:03.000\nBen: Not much. (yawns)\n",
    ],
)
def test_speakers_who_are_named_once(saved, text):
    read = saved("a.txt", text)
    assert read.texts == ["Did you sleep?", "Not much."]
    assert read.field("speaker") == ["Ann Lee", "Ben"]


def test_a_subtitle_without_a_name_is_not_given_to_the_last_speaker(saved):
    cues = enumerate(["JO: We left", "at six.", "Why?"])
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in cues)
    assert saved("a.srt", text).field("speaker") == ["JO", None]


def chat(*tiers):
    return "\n".join(["@UTF8", "@Begin", "@Participants:\tANN Adult", *tiers, "@End", ""])


@pytest.mark.parametrize(
    "morphology",
    [
        "pron|I-Prs-Nom-S1 aux|do-Fin-Ind-Pres-S1~part|not verb|want-Inf-S part|to verb|undo-Inf-S "
        "noun|dog~part|s noun|icecream-Plur cm|cm cconj|but verb|run-Part-Pres-S .",
        "pro:sub|I mod|do~neg|not v|want inf|to un#v|do n|dog~poss|s n|+n|ice+n|cream-PL "
        "conj|but 0aux|be part|run-PRESP^n|running .",
    ],
)
def test_chat_tags_and_lemmas_in_present_and_older_codes(saved, morphology):
    said = "*ANN:\tI don't want to undo dog's ice+creams , but running ."
    read = saved("a.cha", chat(said, f"%mor:\t{morphology}"))
    [sentence] = read.sentences
    tags = "PRON AUX ADV VERB TO VERB NOUN POSS NOUN COMMA CONJ ING STOP"
    assert (" ".join(sentence.annotation.tags), read.problems) == (tags, [])
    assert " ".join(filter(None, sentence.lemmas)) == "I do not want to undo dog s icecream but run"
    assert sentence.annotation.fine_tags[8] == "NOUN-PL"


def test_a_mor_tier_that_does_not_fit_is_reported(saved):
    read = saved("a.cha", chat("*ANN:\tit leaks .", "%mor:\tv|leak-3S ."))
    assert read.texts == ["it leaks ."] and "%mor" in read.problems[0]


@pytest.mark.parametrize(
    "said",
    [
        "°but the° ∆bus came∆↗",
        "↫b-b↫but the bu:s ca^me→",
        "+≈ ∙hh ⌈2 but the⌉2 ◉bus◉ ☺came☺ ≋",
        "Ἡbut=the .hh ▁bus▁ ⁇came⁇⇘",
    ],
)
def test_the_marks_of_conversation_analysis_are_no_part_of_words(saved, said):
    read = saved("a.cha", chat("*ANN:\t∙hh", "%com:\ta breath", f"*ANN:\t{said}", "%com:\tlate"))
    assert (read.texts, read.field("com")) == (["but the bus came"], ["late"])


@pytest.mark.parametrize(
    "row",
    [
        "{who}\t00:00:0{n}.000\t00:00:0{n}.500\t{text}",
        "{who}\t\t00:00:0{n}.000\t{n}.0\t00:00:0{n}.500\t{n}.5\t00:00:00.500\t0.5\t{text}",
        "tx@{who}\t{who}\t{n}000\t{n}500\t500\t{text}\tstory.eaf",
        "tx@{who}\t{n}.0\t{n}.5\t{text}\nft@{who}\t{n}.0\t{n}.5\tNot what was said at all.",
        '"{who}","",00:00:0{n}.000,00:00:0{n}.500,"{text}"',
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_elans_tab_delimited_export(saved, row, name):
    said = [("Ann", 1, "It stops."), ("Ann", 5, "I know, yes."), ("Bob", 3, "It leaks.")]
    rows = (row.format(who=who, n=n, text=text) for who, n, text in said)
    read = saved(name, "\n".join(['"#file:///a.wav -- offset: 0"', "", *rows]))
    assert read.texts == ["It stops.", "It leaks.", "I know, yes."]
    assert read.field("speaker") == ["Ann", "Bob", "Ann"]
    assert read.field("end") == ["1.500", "3.500", "5.500"]


def test_elans_export_with_a_column_for_each_tier_and_several_files(saved):
    read = saved(
        "a.txt",
        "Begin Time - ss.msec\tEnd Time - ss.msec\ttx@A\tft@A\ttx@B\tFile\n"
        "1.0\t2.0\tVen.\tCome here.\t\tone.eaf\n2.0\t3.0\t\t\tYa voy.\tone.eaf\n"
        "1.0\t2.0\tBueno.\tGood.\t\ttwo.eaf\n",
    )
    assert (read.texts, read.field("speaker")) == (["Ven.", "Ya voy.", "Bueno."], ["A", "B", "A"])
    assert read.field("translation") == ["Come here.", None, "Good."]
    assert [each.document for each in read.sentences] == ["one", "one", "two"]


@pytest.mark.parametrize("title", ["", "\\id story\n\n"])
@pytest.mark.parametrize(
    "rest", ["\\id 4 7\n\\ft I come.", "\n\\id 4 7\n\n\\ft I come.", "\\ft I come.\n\\id 4 7"]
)
def test_an_id_inside_a_toolbox_record_is_one_of_its_fields(saved, title, rest):
    record = f"\\ref 1\n\\tx mina tulen\n{rest}\n\n"
    read = saved("a.txt", f"\\_sh v3.0 400 Text\n{title}{record}{record}\\id next\n{record}")
    assert (read.field("translation"), read.field("id")) == (["I come."] * 3, ["4 7"] * 3)
    assert [each.document for each in read.sentences] == ["story" if title else "a"] * 2 + ["next"]


@pytest.mark.parametrize("delimiter", "\t;")
def test_a_column_added_to_elans_export_is_a_field(saved, delimiter):
    text = (
        "Ann;00:00:01.000;00:00:04.000;It stops.;loud\nBob;00:00:02.000;00:00:03.000;It leaks.;\n"
    )
    read = saved("a.txt", text.replace(";", delimiter))
    assert (read.texts, read.field("column_5")) == (["It stops.", "It leaks."], ["loud", None])


def test_elans_export_with_a_word_in_each_annotation(saved):
    text = "tx\tAnn Li\t00:00:01.000\tYes.\ntx\tAnn Li\t00:00:03.000\tNo."
    assert saved("a.txt", text).texts == ["Yes.", "No."]


def test_an_answer_keeps_the_number_that_it_begins_with():
    sentences = read_text("ANN: How old were you?\nBOB: 12. I was at school.\nANN: Really?")
    assert "12" in [word for each in sentences for word in each.words]
    assert not any("example" in each.metadata for each in sentences)
