import json
import warnings

import pytest

import workbench
from workbench.languages.universal import universal_tagset
from workbench.store.project import Project

NOUNS = ["chat", "chien", "voisin", "marchand", "soldat", "docteur", "berger", "garçon"]
VERBS = ["parle", "rêve", "doute", "vit"]


def french(noun, verb, plural=False, verb_plural=None):
    """Le chat parle du pont de l'île."""
    verb_plural = plural if verb_plural is None else verb_plural
    number, verb_number = ("Number=" + ("Plur" if p else "Sing") for p in (plural, verb_plural))
    article, noun, verb = "Le" + "s" * plural, noun + "s" * plural, verb + "nt" * verb_plural
    rows = [
        ("1", article, "DET", "_", 2, "det"),
        ("2", noun, "NOUN", number, 3, "nsubj"),
        ("3", verb, "VERB", f"{verb_number}|VerbForm=Fin", 0, "root"),
        ("4-5", "du", "_", "_", "_", "_"),
        ("4", "de", "ADP", "_", 6, "case"),
        ("5", "le", "DET", "_", 6, "det"),
        ("6", "pont", "NOUN", "Number=Sing", 3, "obl"),
        ("7", "de", "ADP", "_", 9, "case"),
        ("8", "l'", "DET", "_", 9, "det"),
        ("9", "île", "NOUN", "Number=Sing", 6, "nmod"),
        ("10", ".", "PUNCT", "_", 3, "punct"),
    ]
    lines = ("{}\t{}\t_\t{}\t_\t{}\t{}\t{}\t_\t_".format(*row) for row in rows)
    return "\n".join([f"# text = {article} {noun} {verb} du pont de l'île.", *lines, "\n"])


def treebank(path, agrees=True):
    cases = [(noun, verb, plural) for noun in NOUNS for verb in VERBS for plural in (False, True)]
    path.write_text("".join(french(*case, case[2] and agrees) for case in cases), "utf-8")
    return path


@pytest.fixture
def run(hypertag):
    """Gives the program's exit status, its output and its warnings."""

    def run_(*arguments):
        done = hypertag(*arguments)
        return done.returncode, done.stdout, done.stderr

    return run_


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    return workbench.train(treebank(tmp_path_factory.mktemp("fr") / "fr.conllu"), language="fr")


def test_another_language_starts_with_nothing_english(run, tmp_path):
    assert run("import", "p.hypertag", treebank(tmp_path / "fr.conllu"), "--language", "FR")[0] == 0
    with Project(tmp_path / "p.hypertag") as project:
        lexicon, [first, *_] = project.lexicon(), project.sentences
        assert (project.language, project.tagset) == ("fr", universal_tagset())
        assert not (lexicon.counts or lexicon.listed or project.rules.listed)
    assert first.annotation.fine_tags[1:3] == ("NOUN-SG", "VERB-SG")
    assert [first.text[slice(*span)] for span in first.offsets[3:6]] == ["du", "du", "pont"]


def test_raw_text_is_split_as_the_checked_sentences_are_and_imported_once(run, tmp_path):
    (tmp_path / "early.txt").write_text("L'eau vient du puits.", "utf-8")
    (tmp_path / "late.txt").write_bytes("L'été du pont.".encode("cp1252"))
    run("import", "p.hypertag", "early.txt", treebank(tmp_path / "t.conllu"), "--language", "fr")
    assert "Imported 1 sentence" in run("import", "p.hypertag", "early.txt", "late.txt")[1]
    late = workbench.read(tmp_path / "p.hypertag")[-1]
    assert late.words == ("L'", "été", "de", "le", "pont", ".")
    assert len(workbench.search(tmp_path / "p.hypertag", "l'été du pont")) == 1


def test_a_project_keeps_its_language(run, tmp_path):
    (tmp_path / "a.txt").write_text("Bir gün.", "utf-8")
    status, _, error = run("import", "p.hypertag", "a.txt", "--language", "Turkisch")
    assert status == 1 and "BCP 47" in error and not (tmp_path / "p.hypertag").exists()
    run("import", "p.hypertag", "a.txt", "--language", "tr")
    status, _, error = run("import", "p.hypertag", "a.txt", "--language", "de")
    assert status == 1 and "its language is Turkish" in error


@pytest.mark.parametrize(
    ("code", "encoding", "text"),
    [
        ("ru", "cp1251", "Собака спит во дворе."),
        ("tr", "cp1254", "Işık ağacın altında söndü."),
        ("he", "cp1255", "הילד קורא ספר."),
        ("zh", "gb18030", "我们在公园散步。"),
        ("el", "cp1253", "Το παιδί κοιμάται."),
        ("pl", "cp1250", "Żółw śpi pod łóżkiem."),
        ("ar", "cp1256", "الولد يقرأ كتابا."),
        ("ja", "cp932", "猫が庭で寝ている。"),
        ("ko", "cp949", "아이가 책을 읽는다."),
    ],
)
def test_the_languages_older_code_page_is_read(tmp_path, code, encoding, text):
    for each in encoding, "utf-8", "utf-16":
        (tmp_path / "a.txt").write_bytes(text.encode(each))
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", UserWarning)
            assert [s.text for s in workbench.read(tmp_path / "a.txt", language=code)] == [text]
        assert any("not UTF-8" in str(note.message) for note in warned) == (each == encoding)


def test_a_model_records_its_language_and_splits_as_it_does(run, parser, tmp_path):
    parser.save(tmp_path / "fr.npz")
    assert workbench.load(tmp_path / "fr.npz").language == "fr"
    (tmp_path / "a.txt").write_text("Le berger vit du lait de l'ânesse.", "utf-8")
    _, output, error = run("parse", "a.txt", "--model", "fr.npz", "--format", "conllu")
    rows = [line.split("\t")[:2] for line in output.splitlines() if line[:1].isdigit()]
    assert " ".join(form for _, form in rows) == "Le berger vit du de le lait de l' ânesse ."
    assert rows[3][0] == "4-5" and "English" not in error
    (tmp_path / "b.conllu").write_text(output, "utf-8")
    [again] = workbench.read(tmp_path / "b.conllu", language="fr")
    assert again.multiword_tokens == (((3, 5), "du"),) and again.annotation.subject == (0, 2)


def test_a_model_cannot_go_on_in_another_language(tmp_path):
    with pytest.raises(workbench.WorkbenchError, match=r"for English.*French"):
        workbench.train(treebank(tmp_path / "t.conllu"), start="english", language="fr")


def test_agreement_is_checked_only_where_the_annotation_bears_it_out(parser, tmp_path):
    text = "Les chats parle du pont. Les chats parlent du pont."
    wrong, right = parser.parse(text)
    assert (wrong.disagreement.head, wrong.disagreement.verb, right.disagreement) == (1, 2, None)
    other = workbench.train(treebank(tmp_path / "t.conllu", agrees=False), language="fr")
    assert not any(parse.disagreement for parse in other.parse(text))


def test_the_english_model_says_when_text_is_not_english(run, tmp_path):
    text = "Die Kinder haben gestern im Garten gespielt. Дети играли в саду."
    with pytest.warns(UserWarning, match="2 of 2 sentences do not look like English"):
        parses = workbench.load().parse(text)
    assert all(p.foreign and p.confidence < 0.3 and not p.disagreement for p in parses)
    (tmp_path / "a.txt").write_text(text, "utf-8")
    _, output, error = run("parse", "a.txt", "--format", "jsonl")
    assert "not look like English" in error
    assert all("English" in str(json.loads(line)["warnings"]) for line in output.splitlines())


def test_unusual_english_is_still_english():
    text = (
        "Acetylsalicylate irreversibly acetylates cyclooxygenase. The word λόγος means speech. "
        "François Lefèvre met Ayşe Yılmaz. Thou hast spoken sooth, quoth he. "
        "Serve gnocchi, bruschetta and tiramisu. Run kubectl and then restart nginx. Yuck!"
    )
    with warnings.catch_warnings(action="error"):
        assert not any(parse.foreign for parse in workbench.load().parse(text))


@pytest.mark.parametrize(
    "content",
    [
        "Işık\tN\ngel\tV\nyüz\tN\nyüz\tV\n",
        'gloss,word,POS\r\nlight,ışık,N\r\ncome,gel,V\r\nface,yüz,"N, V"\r\n',
        "sözcük;sözcük türü\nIŞIK;N\ngel;V\nyüz;N/V\nsu;\n",
        "Notlar 2021,,\n,,\nword,tag,gloss\nışık,N,\ngel,V,\nyüz,N/V,\n",
        "Notlar\nsözcük;sözcük türü\nışık;N\ngel;V\nyüz;N/V\n",
        "ışık N\n\ngel V\nyüz N V\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1254"])
def test_a_word_list_becomes_the_lexicon_and_the_tagset(run, tmp_path, content, encoding):
    (tmp_path / "words.csv").write_bytes(content.encode(encoding))
    output = run("import", "p.hypertag", "words.csv", "--word-list", "--language", "tr")[1]
    assert output.startswith("Imported 3 words")
    with Project(tmp_path / "p.hypertag") as project:
        assert project.tagset.names == ("N", "V", "PUNCT")
        assert project.lexicon_edits == {"ışık": ("N",), "gel": ("V",), "yüz": ("N", "V")}
        assert project.lexicon().candidates("IŞIK") == ("N",)


def test_a_word_list_adds_to_a_tagset_that_it_mostly_shares(run, tmp_path):
    (tmp_path / "a.tsv").write_text("Straße\tnoun\ngeht\tVERB\nzack\tIDEO\n", "utf-8")
    assert (
        "New tags: IDEO"
        in run("import", "p.hypertag", "a.tsv", "--word-list", "--language", "de")[1]
    )
    for content in "eins\nzwei\n", "tag,gloss\nN,one\n":
        (tmp_path / "b.txt").write_text(content, "utf-8")
        status, _, error = run("import", "p.hypertag", "b.txt", "--word-list")
        assert status == 1 and "no line has a word and then its tag" in error
    with Project(tmp_path / "p.hypertag") as project:
        assert project.tagset.names == (*universal_tagset().names, "IDEO")
        assert project.lexicon().candidates("STRASSE") == ("NOUN",)


def test_an_added_language_is_listed_parses_and_is_removed(hypertag, add_toy_language):
    failed = hypertag("languages", "add", "de")  # The suite's address refuses every download.
    assert failed.returncode == 1 and "--treebank FILE" in failed.stderr.splitlines()[-1]
    add_toy_language()
    assert "toy.conllu" in hypertag("languages", "list").stdout
    parsed = hypertag("parse", "-", "--language", "de-CH", stdin="se bafoa gevibed .")
    assert parsed.stdout == "[ se { bafoa } ] gevibed .\n"
    assert hypertag("languages", "remove", "German").stdout == "Removed the German model.\n"
    assert "GSD (recommended)" in hypertag("languages", "list", "de").stdout
