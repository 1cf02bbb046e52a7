"""Documents give their text, and nothing that only lays it out."""

import pytest

from tests.formats import files
from workbench.core.errors import WorkbenchError

TWO = ["The pump leaks.", "Oil drips."]


@pytest.mark.parametrize(
    "page",
    [
        "<HTML><BODY><P>The pump leaks.<P>Oil drips.<!-- draft -->",
        "<html><body><header><h1>Site</h1></header><div id=menu>Home</div><div class='a text'>"
        "The <i>pu</i>mp\nleaks.<sup><a href='#n'>1</a></sup></div>Oil&nbsp;drips."
        "<footer>© Us</footer><p hidden>No.</p><p style='display: none'>No.</p></body></html>",
        '<?xml version="1.0" encoding="UTF-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><body>'
        "<p>Cookies!</p><main><ul><li>The pump leaks.</li></ul><aside>Buy</aside><table><tr><td>"
        "Oil drips.<button>Share</button></td></tr></table><noscript>Enable</noscript></main>",
        "<!doctype html><title>T</title><p>The pump leaks.<br>Oil drips.<script>a<b</script>",
    ],
)
@pytest.mark.parametrize("name", ["page.htm", "page.txt"])
def test_web_pages(saved, name, page):
    assert saved(name, page).texts == TWO


def test_a_page_is_read_in_the_encoding_that_it_declares(saved):
    page = '<html><meta charset="iso-8859-2"><p>Pták zpívá v městě každé ráno.'
    assert saved("a.html", page.encode("iso-8859-2")).texts == ["Pták zpívá v městě každé ráno."]


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: 'Notes'\n---\n\nThe _pump_ leaks.[^1]\n\n[^1]: Oil `drips`.\n",
        "```\ncode\n```\n\n1. The [pump][p]\n   leaks.\n2. ~~Gas~~ Oil drips.\n\n[p]: /pump\n",
        "# The pump leaks.\n\n![A pump](p.png)\n\n    code()\n\n***\n<!-- x -->\n- [x] Oil drips.",
        "| The pump leaks. |\n|---|\n| Oil <b>drips</b>\\. |\n",
    ],
)
def test_markdown(saved, text):
    read = saved("notes.md", text)
    assert read.texts == TWO
    assert read.field("title")[0] == ("Notes" if "title" in text else None)


def test_rich_text_without_its_hidden_parts(saved):
    text = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}{\info{\title T}}{\header Page}"
        "\n"
        r"The {\v secret }{\field{\*\fldinst{HYPERLINK "
        r'"http://example.org"}}{\fldrslt{pump}}} \v gone \v0 le'
        "\n"
        r"aks.\par \trowd Heading\cell \'ec\'e8\'f0 \u8220?x\u8221?\cell\row}"
    )
    assert saved("a.rtf", text).texts == ["The pump leaks.", "Heading", "мир “x”"]


def test_open_document_with_notes_comments_and_changes(saved):
    body = (
        "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes><text:h>Pumps</text:h>"
        "<text:p>The<text:tab/>pump<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>A note.</text:p></text:note-body></text:note><office:annotation>"
        '<text:p>Check.</text:p></office:annotation><text:span text:style-name="H"> now</text:span>'
        " leaks.</text:p><text:list><text:list-item><text:p>Oil drips.</text:p></text:list-item>"
        "</text:list>"
    )
    style = '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
    read = saved("a.odt", files.open_document("text", body, style))
    assert read.texts == ["Pumps", *TWO, "A note."]


def test_word_text_that_is_hidden_in_each_way(saved):
    def run(text, properties=""):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = (
        f"<w:r><w:pict><w:txbxContent><w:p>{run('Oil drips.')}</w:p></w:txbxContent></w:pict></w:r>"
    )
    runs = [
        run("The ", '<w:vanish w:val="0"/>'),
        run("old ", '<w:vanish w:val="true"/>'),
        run("red ", '<w:rStyle w:val="Secret"/>'),
        "<w:r><w:instrText>REF pump</w:instrText></w:r>",
        f"<w:hyperlink>{run('pu')}\n  {run('mp')}</w:hyperlink>",
        box,
        run(" leaks."),
    ]
    style = '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert saved("a.docx", files.word(f"<w:p>{''.join(runs)}</w:p>", style)).texts == TWO


def test_an_older_gutenberg_book(saved):
    book = (
        "The Project Gutenberg EBook of Pumps\n\nTitle: Pumps\n\n"
        "***START OF THIS PROJECT GUTENBERG EBOOK PUMPS AND\nVALVES***\n\n"
        "Produced by A. Volunteer and the\nProofreading Team\n\n[Illustration: A pump]\n\n"
        "The _pump_ leaks. Oil\ndrips.\n\nEnd of Project Gutenberg's Pumps\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK PUMPS ***\nThe licence follows.\n"
    )
    read = saved("book.txt", book * 2)
    assert (read.texts, read.field("title")) == (TWO * 2, ["Pumps"] * 4)
    assert len({each.document for each in read.sentences}) == 2


def test_a_pdf_with_a_heading_a_footnote_and_heads_that_alternate(saved):
    first = [
        (720, 16, "Draining the Fen"),
        (690, 11, "The first settlers came by boat and were met by"),
        (676, 11, "Dutch engineers, who had drawn up a plan for a"),
        (90, 8, "Few of these plans survive."),
        (40, 11, "Page 1 of 2"),
    ]
    second = [
        (40, 11, "Page 2 of 2"),
        (770, 9, "A. Writer"),
        (720, 11, "well-known system of drains. The work was slow."),
        (690, 11, "Later years"),
        (660, 11, "Steam pumps took over from the wind in 1820."),
    ]
    assert saved("a.pdf", files.pdf(first, second)).texts == [
        "Draining the Fen",
        "The first settlers came by boat and were met by Dutch engineers, who had drawn up a plan "
        "for a well-known system of drains.",
        "The work was slow.",
        "Later years",
        "Steam pumps took over from the wind in 1820.",
        "Few of these plans survive.",
    ]


def test_a_pdf_in_two_columns(saved):
    page = [(700, 10, "The pump that"), (688, 10, "feeds the boiler")]
    page += [(700, 10, "leaks a little. Oil", 320), (688, 10, "drips.", 320)]
    texts = ["The pump that feeds the boiler leaks a little.", "Oil drips."]
    assert saved("a.pdf", files.pdf(page)).texts == texts


@pytest.mark.parametrize(
    ("content", "cause"), [(files.pdf([], []), "no text.*scanned"), (b"%PDF-1.4\nx", "damaged")]
)
def test_a_pdf_without_text_says_so(saved, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        saved("a.pdf", content)


@pytest.mark.parametrize(
    "body",
    [
        "<p>The <hi>pu</hi>mp<note>Not text.</note> le-<lb break='no'/>aks.<pb/>Oil "
        "<choice><sic>drps</sic><corr>drips</corr></choice><del>!</del>.</p>",
        "<sp><speaker>Ann</speaker><stage>Aside</stage><l>The pump</l><l>leaks.</l></sp>"
        "<u who='#b'><s>Oil <vocal><desc>coughs</desc></vocal>drips.</s></u>",
        "<p><w>The</w> <name><w>pump</w></name> <w>leaks</w><pc>.</pc> <w>Oil</w> <w>drips</w>"
        "<pc>.</pc></p>",
        "<s>\n <mw><w>The</w>\n <w>pump</w></mw>\n <w>leaks</w>\n <pc>.</pc>\n</s>\n"
        "<s>\n<w>Oil</w>\n<gap/>\n<w>drips</w>\n<pc>.</pc>\n</s>",
    ],
)
def test_tei(saved, body):
    text = (
        '<?xml version="1.0"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Pumps'
        f"</title><p>Header.</p></teiHeader><text><body><div>{body}</div></body></text></TEI>"
    )
    read = saved("a.xml", text)
    words = [("The", "pump", "leaks", "."), ("Oil", "drips", ".")]
    assert ([each.words for each in read.sentences], read.field("title")) == (words, ["Pumps"] * 2)
    assert read.field("speaker") == (["Ann", "b"] if "who" in body else [None, None])


def test_a_tei_corpus_has_documents_tags_and_lemmas(saved):
    text = (
        '<TEI xml:id="{}"><text><s><w pos="NOUN" lemma="café">Caf&eacute;s</w><w pos="CCONJ">&</w>'
        "</s></text></TEI>"
    )
    read = saved("a.xml", f"<teiCorpus>{text.format('a')}{text.format('b')}</teiCorpus>")
    assert [each.document for each in read.sentences] == ["a", "b"]
    first = read.sentences[0]
    assert (first.words, first.lemmas) == (("Cafés", "&"), ("café", None))
    assert first.annotation.tags == ("NOUN", "CONJ")


def test_other_xml_has_one_element_of_text(saved):
    post = "<post id='7'><user>Ann Li</user><body>The <b>pump</b> leaks. Oil drips.</body></post>"
    read = saved("a.xml", f"<posts>{post}</posts>")
    assert (read.texts, read.sentences[0].metadata) == (TWO, {"id": "7", "user": "Ann Li"})
    assert saved("a.xml", post, text_in="user").texts == ["Ann Li"]


def test_a_pdf_whose_heads_do_not_recur_and_whose_last_lines_do(saved):
    lines = [
        "The first settlers came by boat and they were",
        "glad of the shelter of the reeds and",
    ]
    first = [(770, 11, "Fen Studies"), (720, 11, lines[0]), (706, 11, lines[1])]
    second = [(770, 11, "A. Writer"), (720, 11, "of the fish, and their sons were"), first[2]]
    [text] = saved("a.pdf", files.pdf(first, second)).texts
    assert text == " ".join([*lines, second[1][2], lines[1]])


@pytest.mark.parametrize(
    "text",
    [
        r'{\rtf1 See {\field{\*\fldinst{HYPERLINK "http://a.b"}}{\fldrslt the site}}.\par}',
        "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\n[Illustration: A fen.\n\nAt dusk.]\n\n"
        "   *       *       *       *\n\nSee the site.\n",
        '<html><p>See the site.<a class="footnote-back" href="#1">↩</a></p></html>',
        "<TEI><s><w>See</w> <w><choice><orig>ye</orig><reg>the</reg></choice></w> "
        "<w>si<lb break='no'/>\nte<note>sic</note></w><pc>.</pc></s></TEI>",
        ",text,lemma_,pos_,dep_\n0,See,see,VERB,ROOT\n1,the,the,DET,det\n2,site,site,NOUN,dobj\n"
        "3,.,.,PUNCT,punct\n",
    ],
)
def test_what_programs_add_is_no_word(saved, text):
    assert [each.words for each in saved("a.txt", text).sentences] == [("See", "the", "site", ".")]


@pytest.mark.parametrize("word", ["t word", "word form"])
def test_xml_words_may_be_attributes(saved, word):
    found = saved(
        "a.xml",
        "<corpus><head><meta><name>A small treebank</name></meta></head><body>\n"
        f'<s id="s1"><graph><terminals><{word}="Oil" pos="NN" lemma="oil"/>\n'
        f'<{word}="drips" pos="VBZ" lemma="drip"/><{word}="." pos="." lemma="--"/></terminals>'
        '<nonterminals><nt cat="S"><edge idref="1"/></nt></nonterminals></graph></s>\n'
        "<s><w/></s></body></corpus>",
    )
    (sentence,) = found.sentences
    assert (sentence.words, sentence.lemmas) == (("Oil", "drips", "."), ("oil", "drip", None))
    assert sentence.annotation.tags[0] == "NOUN" and not found.problems


@pytest.mark.parametrize(
    "aside",
    [
        r"{\super\chftn {\footnote \pard\plain {\super\chftn }{ A caf\'e9 \{sic\}.}}}",
        r"{\super \chftn{\*\footnote\ftnalt \chftn\pard\plain\tab A caf\u233? \{sic\}.\par}}",
        r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt A caf\'e9 \{sic\}.}}{\shprslt Twice.}}",
    ],
)
def test_rich_texts_notes_and_boxes_follow_the_body(saved, aside):
    text = rf"{{\rtf1\ansi{{\header{{\shptxt Logo}}}}The pump{aside} leaks.\par Oil drips}}"
    assert saved("a.rtf", text).texts == ["The pump leaks.", "Oil drips", "A café {sic}."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.html",
            "<p>The pump leaks.<sup class='reference'>1</sup><aside class=footnote>Oil drips.",
        ),
        ("a.html", "<p>The pump leaks.</p><footer role='doc-endnotes'>Oil drips.</footer>"),
        ("a.html", "<p>The <span class='reference'>pump</span> leaks.<p>Oil drips."),
        ("a.html", "<div class='page sidebar'><p>The pump leaks.<p>Oil drips.</div><nav>Home"),
        ("a.md", "[^1]: The pump leaks.\n\n    Oil drips.\n"),
        (
            "a.xml",
            "<TEI><teiHeader/><salute>The pump leaks.</salute><signed>Oil drips.</signed></TEI>",
        ),
    ],
)
def test_notes_and_other_parts_of_the_text_are_kept(saved, name, text):
    assert saved(name, text).texts == TWO
