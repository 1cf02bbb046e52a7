"""TEI: the text's own date, one reading of several, and the words of contractions."""

import pytest

PUBLISHED = "<publicationStmt><date>2024</date></publicationStmt>"
PRINTED = "<sourceDesc><bibl><date>1901</date></bibl></sourceDesc>"


def tei(body, header=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("header", "date"),
    [
        ("<revisionDesc><change><date>2025</date></change></revisionDesc>", None),
        (PRINTED, "1901"),
        (PRINTED + "<creation><date when='1850-05'>May 1850</date></creation>", "1850-05"),
        (PRINTED + "<creation date='0000'/>", "1901"),
        (PRINTED + "<creation date='1850'/>", "1850"),
        (PRINTED + "<settingDesc><setting><date when='1850'/></setting></settingDesc>", "1850"),
        (
            PRINTED + "<correspAction type='received'><date>1851</date></correspAction>"
            "<correspAction type='sent'><date>1850</date></correspAction>",
            "1850",
        ),
        ("<origin><origDate notBefore='1390' notAfter='1410'/></origin>", "1390/1410"),
        (
            f"<sourceDesc><biblFull>{PUBLISHED.replace('2024', '1850')}</biblFull></sourceDesc>",
            "1850",
        ),
        (
            "<sourceDesc><bibl><date>1990</date></bibl>"
            "<bibl type='firstEdition'><date>1850</date></bibl></sourceDesc>",
            "1850",
        ),
        ("<particDesc><person><birth><date>1800</date></birth></person></particDesc>", None),
    ],
)
def test_the_date_is_the_texts_and_not_the_editions(saved, header, date):
    read = saved("a.xml", tei("<p>Oil drips.</p>", PUBLISHED + header))
    assert (read.field("date"), read.field("edition_date")) == ([date], ["2024"])


def test_every_author_and_speaker_is_named(saved):
    authors = "<author><forename>Ann</forename><surname>Li</surname></author><author>Bo</author>"
    body = "<u who='#a #b'><seg>It leaks</seg><seg>Oil drips.</seg></u>"
    read = saved("a.xml", tei(body, f"<titleStmt>{authors}</titleStmt>"))
    assert read.texts == ["It leaks", "Oil drips."]
    assert (read.field("author")[0], read.field("speaker")[0]) == ("Ann Li; Bo", "a b")


@pytest.mark.parametrize(
    "river",
    [
        "<app><rdg>river</rdg><rdg>brook</rdg></app>",
        "<app><rdg>brook</rdg><lem>river</lem><wit>A</wit><note>So A.</note></app>",
        "<app><rdgGrp><rdg>river</rdg><rdg>riuer</rdg></rdgGrp><rdg>brook</rdg></app>",
        "<app><rdg>brook</rdg><rdgGrp><lem>river</lem><rdg>riuer</rdg></rdgGrp></app>",
        "<app><rdg><app><rdg>river</rdg><rdg>rill</rdg></app></rdg><rdg>brook</rdg></app>",
        "<app><lem/><rdg>old</rdg></app> river",
        "<anchor xml:id='a'/>river<app from='#a'><lem>river</lem><rdg>brook</rdg></app>",
        "ri<app>\n <lem>v</lem>\n <rdg>u</rdg>\n</app>er",
        "ri<subst>\n <del>u</del>\n <add>v</add>\n</subst>er",
        "riv<choice><am>'</am><ex>er</ex></choice>",
        "<choice><abbr>r.</abbr><expan>r<am>.</am><ex>iver</ex></expan></choice>",
        "<choice><unclear>river</unclear><unclear>rover</unclear></choice>",
        "<restore><del>river</del></restore><metamark>stet</metamark>",
        "<sic>river</sic>",
    ],
)
def test_one_reading_is_the_text(saved, river):
    assert saved("a.xml", tei(f"<p>The {river} rose.</p>")).texts == ["The river rose."]


@pytest.mark.parametrize(
    "contraction",
    [
        "<w>del<w norm='de' lemma='de' msd='UPosTag=ADP'/><w norm='el' lemma='el' pos='DET'/></w>",
        "<tok>del<dtok form='de' lemma='de' upos='ADP'/>"
        "<dtok form='el' lemma='el' upos='DET'/></tok>",
    ],
)
@pytest.mark.parametrize("block", ["s", "p"])
def test_a_contraction_gives_its_words_and_stays_as_written(saved, contraction, block):
    body = f"<{block}><w>Sale</w>\n{contraction}\n<w join='right'>río</w>\n<pc>.</pc></{block}>"
    [sentence] = saved("a.xml", tei(body)).sentences
    assert (sentence.written, sentence.words) == ("Sale del río.", ("Sale", "de", "el", "río", "."))
    assert (sentence.lemmas[1:3], sentence.annotation.tags[1:3]) == (("de", "el"), ("PREP", "DET"))
    assert (sentence.multiword_tokens, sentence.metadata) == ((((1, 3), "del"),), {})


def test_words_inside_readings_keep_their_lemmas(saved):
    body = (
        "<s><app><rdg><w lemma='oil'>Oil</w></rdg><rdg><w>Gas</w></rdg></app> "
        "<choice><w lemma='drip'>drips</w><w>drops</w></choice></s>"
    )
    assert saved("a.xml", tei(body)).sentences[0].lemmas == ("oil", "drip")
