import pytest

from workbench.corpus.marks import Marks
from workbench.features.parse.alternatives import explain
from workbench.models.explanation import contest, ranked_parses
from workbench.models.reasons import reasons
from workbench.store.model_file import shipped_model

SHORT = "The seals on the lid hold the oil ."
LONG = "The pressure in the long narrow pipes under the floor of the old engine room falls ."


@pytest.fixture(params=["english", "hodyne"])
def model(request):
    return shipped_model() if request.param == "english" else request.getfixturevalue("hodyne")


def test_the_alternatives_are_probabilities_in_order(model, small_corpus):
    for sentence in small_corpus[::12]:
        chances = [parse.confidence for parse in ranked_parses(model, sentence.words)]
        assert chances == sorted(chances, reverse=True)
        assert chances[-1] >= 0 and sum(chances) <= 1 + 1e-9


def test_reasons_share_out_the_margin_and_quote_their_words(model, small_corpus):
    for sentence in small_corpus[::25]:
        winner, *rivals = ranked_parses(model, sentence.words, count=4)
        for rival in rivals:
            found, margin = reasons(contest(model, winner, rival), 99), winner.gamma - rival.gamma
            slack = 0.1 * abs(found[0].value)  # The slightest are left out.
            assert sum(reason.value for reason in found) == pytest.approx(margin, abs=slack)
            assert reasons(contest(model, winner, rival)) == found[:4]
            for text, _, words in found:
                assert "no subject" in text or sentence.words[words[0]] in text


@pytest.mark.parametrize("labels", [(), ("subject",), ("object",)])
def test_parses_that_differ_in_one_thing_still_get_three_reasons(labels):
    found = explain(shipped_model(), SHORT.split(), labels)
    assert len({reason.text for reason in found.reasons}) in (3, 4)


def test_a_word_with_two_readings_gets_a_reason_of_its_own():
    model, words = shipped_model(), ["The", "oil", "leaks", "stopped", "yesterday", "."]
    [winner], [rival] = (
        ranked_parses(model, words, Marks(0, end, tags={2: tag}), 1)
        for end, tag in ((3, "NOUN"), (2, "VERB"))
    )
    reason = next(
        each
        for each in reasons(contest(model, winner, rival), 99)
        if "likelier to be " in each.text
    )
    assert reason.words == (2,)
    tags = "NOUN than VERB" if reason.value > 0 else "VERB than NOUN"
    assert reason.text.startswith(f"“leaks” after “oil” is likelier to be {tags}")


def test_a_length_limit_is_named_where_it_may_have_cut_the_subject(hodyne):
    long, short = hodyne.parse([LONG.split(), ["The", "pump", "leaks", "."]])
    assert "12" in hodyne.limit_notes(long)[0] and not hodyne.limit_notes(short)
    assert not shipped_model().limit_notes(long)
