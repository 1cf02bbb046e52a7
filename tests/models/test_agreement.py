import statistics

import pytest

from tests.flipped_verbs import flipped
from workbench.corpus.analysis import Kind
from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.lexicon.lexicon import Lexicon
from workbench.models.checks import Checks
from workbench.models.parse import Parse
from workbench.store.model_file import shipped_model

# Each has a verb that agrees, and then one that does not.
PAIRS = [
    "The pump is|are old .",
    "The pumps are|is old .",
    "The pressure in the pipes falls|fall quickly .",
    "The valves on the tank have|has failed .",
    "The man who fitted the valves was|were late .",
    "She often checks|check the oil .",
    "They do|does not work .",
    "I am|is late .",
    "I was|were late .",
    "You are|is late .",
    "The pump and the valve are|is old .",
    "John and Mary have|has arrived .",
    "The pump or the valves are|is faulty .",
    "The valves or the pump is|are faulty .",
    "There is|are a leak in the pipes .",
    "There are|is two leaks in the pipe .",
    "There have|has been many problems .",
    "One of the pumps is|are old .",
    "Most of the pumps are|is old .",
    "Most of the water is|are clean .",
    "The number of faults is|are small .",
    "Replacing the filters is|are easy .",
]
EITHER = [
    "The pump can fail .",
    "The pumps will have failed .",
    "The pump should be working .",
    "The pumps failed .",
    "A number of pumps are old .",
    "The committee have agreed .",
    "The United States is large .",
    "Ten minutes is enough .",
    "There is a pump and a valve .",
    "There are a pump and a valve .",
    "The price of oil and gas is high .",
    "Every pump and valve is tested .",
    "Is the pumps old ?",
    "Check the pumps .",
]


def disagreement(text):
    return shipped_model().parse([text.split()])[0].disagreement


@pytest.mark.parametrize("pair", PAIRS)
def test_only_the_wrong_form_is_warned_of(pair):
    words = pair.split()
    verb = next(index for index, word in enumerate(words) if "|" in word)
    right, wrong = (pair.replace(words[verb], form) for form in words[verb].split("|"))
    assert disagreement(right) is None
    assert disagreement(wrong).verb == verb


@pytest.mark.parametrize("text", EITHER)
def test_where_number_is_open_it_says_nothing(text):
    assert disagreement(text) is None


def test_the_message_names_both_words():
    found = disagreement("The valves on the tank has failed .")
    assert (found.head, found.message) == (1, "“valves” is plural, but “has” is singular")


def test_it_needs_a_head_and_a_tagset_that_tells_number():
    def check(tagset, head):
        fine = "NOUN-PL", "AUX-SG"
        parse = Parse(
            Kind.DECLARATIVE, fine, fine, main_subject((0, 1), head), ("Pumps", "is"), 0.0, 1.0
        )
        Checks(Lexicon(tagset)).apply(parse)
        return parse.disagreement

    assert check(default_tagset(), 0) and not check(default_tagset(), None)
    assert not check(Tagset("Bare", (Tag("NOUN-PL"), Tag("AUX-SG"))), 0)


@pytest.mark.parametrize("name", ["ewt-ud-dev", "gum-ud-dev", "lines-ud-dev"])
def test_real_text_seldom_alarms_it_and_a_flipped_verb_mostly_does(treebank, name):
    def warned(sentences):
        return statistics.mean(bool(p.disagreement) for p in shipped_model().parse(sentences))

    assert warned([sentence.words for sentence in treebank(name)]) < 0.02
    assert warned([words for words, _ in flipped(treebank(name))]) > 0.75
