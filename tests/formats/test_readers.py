import csv
import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.formats import read_sentences, read_text
from workbench.formats.brackets import marked


@pytest.fixture
def read(tmp_path):
    """The sentences of a file, in brackets, and the lines of its problems."""

    def read_(text, suffix=".txt"):
        path, problems = tmp_path / f"file{suffix}", []
        path.write_text(text, encoding="utf-8")
        sentences = read_sentences(path, warn=problems.append)
        return [marked(s.words, s.annotation) for s in sentences], [p.line for p in problems]

    return read_


@pytest.mark.parametrize(
    ("tree", "expected", "kind"),
    [
        (
            "(S (NP-TMP (NN Today)) (NP-SBJ-1 (NP (DT the) (NN oil) (NN pump))"
            " (PP (IN in) (NP (PRP it)))) (VP (VBZ runs)))",
            "Today [ the oil { pump } in it ] runs",
            "declarative",
        ),
        (
            "(ROOT (S (NP (NN Today)) (NP (NN oil) (CC and) (NN gas)) (VP (VBP leak))))",
            "Today [ { oil } and gas ] leak",
            "declarative",
        ),
        (
            "(S (S (NP (PRP It)) (VP (VBD ran))) (CC and) (S (NP (PRP we)) (VP (VBD left))))",
            "[ { It } ] ran and we left",
            "declarative",
        ),
        (
            "(S (NP-SBJ (NP (NNP Ann) (POS 's)) (NN cat) (, ,)) (VP (VBD ran)))",
            "[ Ann 's { cat } ] , ran",
            "declarative",
        ),
        (
            "(S (S-NOM-SBJ (NP-SBJ (-NONE- *)) (VP (VBG Oiling) (NP (PRP it)))) (VP (VBZ helps)))",
            "[ { Oiling } it ] helps",
            "declarative",
        ),
        (
            "(S (SBAR (IN If) (S (NP-SBJ (PRP it)) (VP (VBZ leaks))))"
            " (NP-SBJ (-NONE- *)) (VP (VB stop)))",
            "If it leaks stop",
            "no subject",
        ),
        (
            "(SBARQ (WHADVP (WRB Why)) (SQ (VBZ is) (NP-SBJ (PRP it)) (ADJP (JJ hot))) (. ?))",
            "Why is [ { it } ] hot ?",
            "question",
        ),
        (
            "(SINV (ADVP (RB Here)) (VP (VBZ is)) (NP-SBJ (NNP Ann) (NNP Li)))",
            "Here is [ { Ann } Li ]",
            "inverted",
        ),
        ("(NP (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-))", "( 1/2 )", "no subject"),
        ("(S (S (VP (VBG Oiling))) (VP (VBZ helps)))", "[ { Oiling } ] helps", "declarative"),
        ("(S (S (VP (TO To) (VP (VB end)))) (VP (VB press)))", "To end press", "no subject"),
        ("(S (NP-SBJ *) (VP Go))", "Go", "no subject"),
        ("(S (NP The pump) (VP leaks))", "[ The { pump } ] leaks", "declarative"),
    ],
)
def test_penn_subjects(tree, expected, kind, tmp_path):
    (tmp_path / "a.mrg").write_text(tree)
    [sentence] = read_sentences(tmp_path / "a.mrg")
    assert (marked(sentence.words, sentence.annotation), sentence.annotation.kind) == (
        expected,
        kind,
    )


@pytest.mark.parametrize("opening, closing", [("( ", ")"), ("", "")])
def test_an_unclosed_tree_costs_only_itself(read, opening, closing):
    good = f"{opening}(S (NP (NN Oil)) (VP (VBZ drips))){closing}\n"
    assert read(good + good[:-2] + "\n" + good, ".mrg") == (["[ { Oil } ] drips"] * 2, [2])


@pytest.mark.parametrize(
    "row",
    [
        "{id}\t{word}\t_\t{tag}\t{tag}\t_\t{head}\t{relation}\t_\t_",
        "{id}\t{word}\t_\t{tag[0]}\t{tag}\t_\t{head}\t{relation}",
    ],
)
@pytest.mark.parametrize("subject", ["SBJ", "nsubjpass"])
def test_conll_x(row, subject):
    words = [("The", "DT", 2, "NMOD"), ("oil", "NN", 3, subject), ("ran", "VBD", 0, "ROOT")]
    lines = [
        row.format(id=n, word=w, tag=t, head=h, relation=r)
        for n, (w, t, h, r) in enumerate(words, 1)
    ]
    [said] = [sentence.annotation for sentence in read_text("\n".join(lines))]
    assert (said.kind, said.tags, said.subject) == ("declarative", ("DET", "NOUN", "VERB"), (0, 2))


@pytest.mark.parametrize(("heads", "line"), [("2 1", 3), ("0 7", 4), ("0 x", 4)])
def test_a_broken_dependency_tree_is_named(read, heads, line):
    rows = [f"{n}\tGo\t_\tVERB\t_\t_\t{h}\tdep\t_\t_\n" for n, h in enumerate(heads.split(), 1)]
    assert read("1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n" + "".join(rows), ".conllu") == (
        ["Go"],
        [line],
    )


def test_a_comment_among_the_rows_does_not_cut_the_sentence(read):
    text = (
        "1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n# check this\n2\t!\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n"
    )
    assert read(text, ".conllu") == (["Go !"], [])


@pytest.mark.parametrize(
    "text",
    [
        "\tThe/at oil/nn drips/vbz ./.\n\nIt/pps stops/vbz ./.\n",
        "The_AT0 oil_NN1 drips_VVZ ._PUN It_PNP stops_VVZ ._PUN",
        "<s>\nThe_AT oil_NN1\ndrips_VVZ ._.\n</s>\n<s>\nIt_PPH1 stops_VVZ ._.\n</s>",
        "=======\n\n[ The/DT oil/NN ]\n\ndrips/VBZ ./.\n\n[ It/PRP ]\nstops/VBZ ./.\n",
        "The/DT\noil/NN\ndrips/VBZ\n./.\n\nIt/PRP\nstops/VBZ\n./.\n",
        "The\tDT\tthe\noil\tNN\toil\ndrips\tVBZ\tdrip\n.\tSENT\t.\nIt\tPP\tit\nstops\tVBZ\n.\tSENT\n",
        "-DOCSTART- -X- O\n\nThe DT B-NP\noil NN I-NP\ndrips VBZ O\n. . O\n\n"
        "It PRP O\nstops VBZ O\n. . O",
        '<s n="1">The_AT0 oil_NN1 drips_VVZ ._PUN -----_PUN\n<s n="2">It_PNP stops_VVZ ._PUN</s>',
        "A01 0010 The|DT oil|NN drips|VBZ .|.\nA01 0020 It|PRP stops|VBZ .|.\n",
        "The/DT oil/NN drips/VBZ.\nIt/PRP stops/VBZ.\n",
        "The/DT oil/NN drips/VBZ ./.\nIt_PRP stops_VBZ ._.\n",
    ],
)
def test_layouts_of_tagged_text(text):
    first, second = read_text(text)
    assert (first.words, second.words) == (("The", "oil", "drips", "."), ("It", "stops", "."))
    assert first.annotation.tags == ("DET", "NOUN", "VERB", "STOP")
    assert first.annotation.kind is Kind.TAGS_ONLY


def test_typed_brackets(read):
    text = "If so, [Dr. Li's {pump/NOUN}] stops and/or leaks.\n"
    text += "Stop it!\n[It] works.\n[A] [b] c\n[a {b c}] d"
    sentences = [
        "If so , [ Dr. Li 's { pump } ] stops and / or leaks .",
        "Stop it !",
        "[ { It } ] works .",
    ]
    assert read(text) == (sentences, [4, 5])
    assert read_text(text, warn=id)[1].annotation.kind is Kind.NO_SUBJECT


@pytest.mark.parametrize(
    "text",
    [
        "The pump [sic] leaks.",
        "[1998] Smith wrote it.",
        "(It leaks (a lot).)",
        "Use and/or.",
        "He left in 1805 . [ 19 ]",
        "Stop .\nGo .\nRun .",
        "Log in.\nSign in.\nGo to bed.",
        "Text, however, matters.\nSo, I think, does form.",
        "1 cup of flour and about 2 eggs",
        "input/output and/or read/write",
    ],
)
def test_prose_is_not_taken_for_another_format(text):
    sentences = read_text(text)
    assert " ".join(sentence.text for sentence in sentences) == " ".join(text.split())
    assert not any(sentence.annotation for sentence in sentences)


@pytest.mark.parametrize(
    "text",
    [
        'id,sentence\n1,"If so, stop."\n2,Oil drips.\n',
        "sep=;\nNo; SENTENCE ;Note\n1;If so, stop.;x\n;;\n2; Oil drips. ;\n",
        "Sentences\n\nSentence ID\tSentence text\n1\tIf so, stop.\n2\tOil drips.\n",
        'Sentence list,,\nid,Text,note\n1,"If so,\nstop." ,x\n2,Oil drips.,y\n',
        "sentence\nIf so, stop.\nOil drips.\n",
        '"If so, stop."\nOil drips.\n',
        "nr|Satz\n1|If so, stop.\n2|Oil drips.\n",
        "id,sentence\n1,If so, stop.\n2,Oil drips.\n",
        'sentence,\n"If so, stop.",\nOil drips.,\n',
        'id,sentence,text\n1,1,"If so, stop."\nid,sentence,text\n2,2,Oil drips.\n',
        "| id | full sentence text |\n|---|---|\n| 1 | If so, stop. |\n| 2 | Oil drips. |\n",
        "```csv\nsentence\nIf so, stop.\nOil drips.\n```\n",
        'id,sentence\n0,"Never closed\n1,"If so, stop."\n2,Oil drips.\n',
    ],
)
def test_spreadsheets(read, text):
    assert read(text, ".csv")[0] == ["If so , stop .", "Oil drips ."]


def test_quotes_of_speech_in_a_spreadsheet(read):
    speech = 'id\tsentence\n1\t"Go on\n2\tand stop."\n'
    assert read(speech, ".tsv") == (['" Go on', 'and stop . "'], [])
    protected = 'id,sentence\n1,"Say \\"no\\", then."\n'
    assert read(protected, ".csv") == (['Say " no " , then .'], [])


def test_numbers_before_sentences_are_no_words(read):
    assert read("1\tIt runs.\n2\tIt stops.\n")[0] == ["It runs .", "It stops ."]
    assert read("(1) [It] runs.\n2. [It] stops.\n")[0] == [
        "[ { It } ] runs .",
        "[ { It } ] stops .",
    ]


def test_a_sheet_of_numbers_is_refused(read):
    with pytest.raises(WorkbenchError, match="no column holds sentences"):
        read("a,b\n1,2\n3,4\n", ".csv")


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_conllu_that_went_through_a_spreadsheet(delimiter, quoting):
    rows = [
        ['# text = Go, "now"', *[""] * 9],
        ["1", "Go", "go", "VERB", "_", "_", "0", "root", "_", "_"],
        ["2", ",", ",", "PUNCT", "_", "_", "1", "punct", "", ""],
        ["3", '"', '"', "PUNCT", "_", "_", "1", "punct", "_", "_"],
        [""] * 10,
    ]
    csv.writer(saved := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows * 2)
    sentences = read_text(saved.getvalue())
    assert [(s.words, s.text) for s in sentences] == [(("Go", ",", '"'), 'Go, "now"')] * 2


def test_what_lies_between_trees_is_reported(read):
    text = "(draft copy)\n(S (NP (PRP It)) (VP (VBZ runs))))\n(NP (-LRB- () (NN x) (-RRB- )))\n"
    assert read(text, ".mrg") == (["[ { It } ] runs", "( x )"], [1, 2])


@pytest.mark.parametrize(
    "tags", [("DET CENTRAL ART", "N NOM SG", "V PRES"), ("det", "n sg", "vblex")]
)
def test_the_tags_of_english_constraint_grammars(tags):
    pairs = zip(("The", "oil", "drips"), tags, strict=True)
    [sentence] = read_text("".join(f'"<{word}>"\n\t"{word}" <x> {tag}\n' for word, tag in pairs))
    assert sentence.annotation.tags == ("DET", "NOUN", "VERB")


def test_the_file_of_another_program_is_named(tmp_path):
    with pytest.raises(WorkbenchError, match=r"an older Word file; save it as \.docx"):
        read_sentences(tmp_path / "a.DOC")


def test_a_spreadsheet_may_name_subjects(read):
    text = "sentence\tsubject\thead\nThe old pump leaks.\tthe old pump\tpump\nIt runs.\tP07\t\n"
    assert read(text, ".tsv") == (["[ The old { pump } ] leaks .", "It runs ."], [3])


def test_json_lines(read):
    lines = [
        '{"words": ["It", "runs"], "tags": null, "subject": [0, 1], "head": 0.0}',
        '{"words": ["It"], "subject": [0, 5]}',
        '{"words": "It"}',
        "{",
        '  "text": "Oil drips."',
        "}",
        '{"words": ["\\ud800"]}',
    ]
    assert read("\n".join(lines), ".jsonl") == (["[ { It } ] runs", "Oil drips ."], [2, 3, 7])


def test_word_file_with_merged_cells_tracked_changes_and_a_note(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The pump ")._p
    for change in (
        "<w:del {}><w:r><w:delText>ran</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>runs.</w:t></w:r></w:ins>",
    ):
        paragraph.append(parse_xml(change.format(nsdecls("w"))))
    table = document.add_table(1, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Once only."
    document.add_paragraph("Heading\nThe end.")
    document.save(tmp_path / "misnamed.txt")
    with zipfile.ZipFile(tmp_path / "misnamed.txt", "a") as archive:
        note = "<w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote>"
        archive.writestr("word/footnotes.xml", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    texts = [sentence.text for sentence in read_sentences(tmp_path / "misnamed.txt")]
    assert texts == ["The pump runs.", "Once only.", "Heading", "The end.", "A note."]


def test_a_folder_is_read_in_order_past_files_that_cannot_be(tmp_path):
    (tmp_path / "sub").mkdir()
    files = {
        "b.txt": "Two.",
        "a.txt": "One.",
        "sub/c": "Three.",
        ".x": "No.",
        "d.docx": "",
        "e.png": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    problems = []
    sentences = read_sentences(tmp_path, warn=problems.append)
    assert [(s.document, s.text) for s in sentences] == [
        ("a", "One."),
        ("b", "Two."),
        ("c", "Three."),
    ]
    assert [problem.file[-5:] for problem in problems] == [".docx", "e.png"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot read"),
        (b" \n", "no sentences"),
        (b"\x81\x8d\x81", "not text"),
        (bytes(range(128)), "not text"),
    ],
)
def test_an_unreadable_file_gets_one_clear_error(tmp_path, data, cause):
    if data:
        (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(WorkbenchError, match=rf"a\.txt: .*{cause}"):
        read_sentences(tmp_path / "a.txt")
