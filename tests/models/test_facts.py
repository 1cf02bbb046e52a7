import numpy as np
import pytest

from workbench.corpus.analysis import Kind
from workbench.corpus.tagset import default_tagset
from workbench.models.explanation import Contender, Contest
from workbench.models.facts import fact_of
from workbench.models.linear.layer import Layer
from workbench.models.linear.names import NO_OUTPUT, WeightName
from workbench.models.linear.word_table import Questions, TableTemplates
from workbench.models.model import Aspect, Part
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.spans.columns import SCHEMA
from workbench.models.pipeline.spans.table import Encoder
from workbench.models.reasons import reasons

TAGSET = default_tagset()
WORDS = ("Here", "is", "a", "list", "of", "parts", ".")
FINE = ("ADV", "AUX-SG", "DET", "NOUN-SG", "PREP", "NOUN-PL", "STOP")
PARSE = Parse(Kind.DECLARATIVE, tuple(map(TAGSET.coarse.get, FINE)), FINE, (), WORDS, 0.0, 1.0)


def part_of(template, word, governor):
    """The weight that a template reads for an arc in the second of two sentences."""
    encoder = Encoder.of(TAGSET).including([WORDS] * 2)
    table = encoder.table(ParseColumns.of([PARSE, PARSE]))
    first = table.firsts[1]
    table["marker"][first + 5] = first + 4
    templates = TableTemplates([template], SCHEMA, ("word", "governor"))
    slots = np.array([[first + word], [first + governor]], np.int32)
    questions = Questions(slots, np.array([0, 1]), np.zeros((1, 1), np.float32))
    layer = Layer.blank(templates, ["yes"]).grown(
        templates.read(table, questions), np.array([0]), 1
    )
    [name] = layer.names(np.array([1]), [NO_OUTPUT], encoder.name_lists)
    return Part(name, 1.0, word=word, places=templates.places(table, questions, 0))


@pytest.mark.parametrize(
    ("template", "word", "governor", "text"),
    [
        ("word-1.tag", 2, 3, "“a” comes just after the verb “is”"),
        ("word.fine", 5, 3, "“parts” is a plural noun"),
        (
            "word-1.word word.tag word+1.tag",
            3,
            1,
            "the noun “list” comes between “a” and the preposition “of”",
        ),
        ("word-1.word", 0, 1, "“Here” begins the sentence"),
        ("word+1.word", 5, 3, "“parts” is the last word of the sentence"),
        ("word.marker.word", 5, 3, "“parts” is introduced by “of”"),
        ("distance(word,governor) governor.tag", 3, 1, "“list” comes 2 words after the verb “is”"),
        ("phrases(word,governor)/2", 5, 1, "“a list of” stands between “is” and “parts”"),
        ("nominals(word,governor)", 5, 1, "there is a noun or pronoun between “is” and “parts”"),
        ("phrases(word,word.stop)/2", 3, 1, "“list” has a preposition and a noun phrase after it"),
        ("word.suffix1", 5, 3, "“parts” ends in “-s”"),
    ],
)
def test_an_input_is_told_in_the_words_of_the_sentence(template, word, governor, text):
    assert fact_of(part_of(template, word, governor), PARSE, TAGSET).text == text


def test_the_models_bookkeeping_is_no_fact():
    assert fact_of(part_of("word.confidence", 3, 1), PARSE, TAGSET) is None
    assert fact_of(Part(WeightName.of_term("bias"), 1.0), PARSE, TAGSET) is None


def test_a_tuple_is_found_in_the_string():
    part = Part(WeightName.of_tuple(["AUX", "[", "DET"]), 1.0, Aspect.START, 2)
    fact = fact_of(part, PARSE, TAGSET, (2, 6))
    assert (fact.text, fact.words) == ("the determiner “a” comes just after the verb “is”", {1, 2})


def test_analyses_that_are_no_spans_get_reasons_by_their_names():
    near = part_of("distance(word,governor) governor.tag", 5, 3)
    winner = Contender(PARSE, None, [near], "“list” as its governor")
    rival = Contender(PARSE, None, [], "“is” as its governor")
    [reason] = reasons(Contest(winner, rival, (), TAGSET))
    fact = "“parts” comes 2 words after the noun “list”"
    assert reason == (f"{fact}, which speaks for “list” as its governor", 1.0, (3, 5))
