import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus.concordance import Concordance, Entry, Order
from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import default_tagset

WORDS, TAGS = ("pump", "Pumps", "the", "?"), ("NOUN", "VERB", "AUX")
MEANINGS = {
    "NOUN": lambda word, tag: tag == "NOUN",
    "VERB|AUX": lambda word, tag: tag in ("VERB", "AUX"),
    "*": lambda word, tag: True,
    "PUMP": lambda word, tag: word == "pump",
    "pump*": lambda word, tag: word in ("pump", "Pumps"),
    "pump?/VERB": lambda word, tag: (word, tag) == ("Pumps", "VERB"),
    "?": lambda word, tag: word == "?",
}


@st.composite
def corpora(draw):
    entries = []
    for number in range(draw(st.integers(0, 5))):
        words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))
        tags = draw(st.none() | st.tuples(*[st.sampled_from(TAGS)] * len(words)))
        first, head, last = sorted(draw(st.tuples(*[st.integers(0, len(words) - 1)] * 3)))
        placed = main_subject((first, last + 1), head) if draw(st.booleans()) else ()
        entries.append(Entry(number, words, tags, placed))
    return entries


def fits(entry, place, terms):
    [(_, (first, end), head, _)] = entry.spans or [(None, (None, None), None, None)]
    gaps = {"<": 0, "[": first, "]": end, "{": head}
    for term in terms:
        if term in gaps:
            if gaps[term] != place:
                return False
        elif place < len(entry.words) and MEANINGS[term](
            entry.words[place], entry.tags and entry.tags[place]
        ):
            place += 1
        else:
            return False
    return True


@given(corpora(), st.lists(st.sampled_from([*MEANINGS, *"<[]{"]), min_size=1, max_size=3))
def test_search_finds_what_trying_every_place_finds(entries, terms):
    index = Concordance(default_tagset(), entries)
    hits = index.search(" ".join(terms))
    found = [index.line(hits, n)[:2] for n in range(len(hits.starts))]
    places = [(entry, place) for entry in entries for place in range(len(entry.words) + 1)]
    assert found == [(entry.number, place) for entry, place in places if fits(entry, place, terms)]


@pytest.mark.parametrize(
    ("order", "numbers"), [(Order.LEFT, [2, 3, 1]), (Order.RIGHT, [3, 1, 2])], ids=str
)
def test_contexts_sort_outwards_from_the_hit(order, numbers):
    texts = ("a Zinc pump hums", "pump leaks", "the big pump")
    entries = [Entry(n, text.split(), None, ()) for n, text in enumerate(texts, 1)]
    index = Concordance(default_tagset(), entries)
    hits = index.search("pump", order)
    assert [index.line(hits, n).number for n in range(3)] == numbers


def test_an_unknown_class_is_named():
    index = Concordance(default_tagset(), [Entry(1, ["a"], None, ())])
    with pytest.raises(WorkbenchError, match="@nothing is no tag"):
        index.search("@nothing")
