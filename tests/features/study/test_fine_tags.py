"""A word that was checked only with a coarse tag is still found by its fine tag."""

from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tag, Tagset
from workbench.features.annotate.tagset_edits import replace_tagset
from workbench.features.study.hits import search
from workbench.features.study.summary import provenance, unanalysed
from workbench.features.study.variables.finding import find_variable
from workbench.languages.universal import universal_tagset
from workbench.lexicon.lexicon import Lexicon
from workbench.models.parse import Parse


def checked(text, **columns):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(words, Annotation(Kind.TAGS_ONLY, tags, **columns))


def parse(corpus, *fine_tags):
    """Store a parse of each of the first sentences."""
    project, parses = corpus.project, []
    for sentence, written in zip(project.sentences, fine_tags, strict=False):
        fine = tuple(written.split())
        tags = tuple(project.tagset.coarse[tag] for tag in fine)
        parses.append((sentence.id, Parse(Kind.NO_SUBJECT, tags, fine, (), sentence.words, 0, 0.5)))
    finish(project.parses.add("toy", {}, parses))


@pytest.fixture
def sheep(make_corpus):
    """The parse knows that these sheep are several, and takes “leaks” for a verb."""
    corpus = make_corpus(checked("Sheep/NOUN find/VERB leaks/NOUN"))
    parse(corpus, "NOUN-PL VERB-PL VERB-SG")
    return corpus


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ('[tag="NOUN-PL"]', ["Sheep", "leaks"]),
        ('[tag!="NOUN-PL"]', ["find"]),
        ('[tag="@finite"]', ["find"]),
        ('pattern { N [tag="NOUN-PL"] }', ["Sheep", "leaks"]),
        ('pattern { N [tag<>"NOUN-PL"] }', ["find"]),
    ],
)
def test_the_parse_refines_a_tag_that_it_agrees_with_and_the_lexicon_another(sheep, query, wanted):
    assert sheep.found(query) == wanted


def test_a_tagset_with_the_same_names_divided_otherwise_is_read_afresh(make_corpus):
    corpus = make_corpus(checked("Sheep/NOUN"))
    for fine, wanted in (("NOUN", "NOUN-PL"), []), (("NOUN-PL",), ["Sheep"]):
        replace_tagset(corpus.project, Tagset("Nouns", (Tag("NOUN", fine=fine),)))
        assert corpus.found('[tag="NOUN-PL"]') == wanted


def test_a_variable_reads_the_same_fine_tags(sheep):
    hits = sheep.search('pattern { N [tag="NOUN"] }')
    values = find_variable(hits, 'whether { N [tag="NOUN-PL"] }').of(hits)
    assert [values.values[code] for code in values.codes] == ["yes", "yes"]


def test_only_a_search_for_a_fine_tag_is_said_to_rest_on_the_parse(sheep):
    assert provenance(sheep.search('[tag="NOUN-PL"]')) == "2 partly checked (model: toy)"
    assert provenance(sheep.search('[tag="NOUN|NOUN-PL"]')) == "2 checked"


def test_a_checked_fine_tag_stands_and_an_unparsed_coarse_one_is_left_out(make_corpus):
    corpus = make_corpus(checked("sheep/NOUN", fine_tags=("NOUN-SG",)), checked("pumps/NOUN"))
    parse(corpus, "NOUN-PL")
    hits = corpus.search('[tag="NOUN-SG"]')
    assert (corpus.texts(hits), hits.tokens_searched.sum()) == (["sheep"], 1)
    assert unanalysed(hits) == (
        "1 of 2 sentences is left out of the hits and the tokens, with no analysis of fine tags"
    )
    assert corpus.found('[tag="NOUN"]') == ["sheep", "pumps"]


def test_a_tag_with_one_fine_tag_needs_no_parse(make_corpus):
    tagset = Tagset("Own", (Tag("N", fine=("COMMON",)), Tag("V")))
    corpus = make_corpus(checked("oil/N drips/V"), tagset=tagset)
    assert corpus.found('[tag="COMMON"]') == ["oil"]


def test_a_universal_tag_is_refined_unless_the_checked_features_say_no_more(make_corpus):
    bare = checked("lunes/NOUN", fine_tags=("NOUN",), feats=("",))
    corpus = make_corpus(
        checked("casas/NOUN"), checked("cocinas/NOUN"), bare, tagset=universal_tagset()
    )
    parse(corpus, "NOUN-PL", "VERB-SG", "NOUN-PL")
    lexicon = Lexicon(universal_tagset(), {word: {"NOUN-PL": 3} for word in ("cocinas", "lunes")})
    hits = finish(search(replace(corpus.index, lexicon=lambda: lexicon), '[tag="NOUN-PL"]'))
    assert corpus.texts(hits) == ["casas", "cocinas"]
