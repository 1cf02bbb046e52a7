"""A batch in columns behaves as the list of its parses."""

import numpy as np
import pytest

from workbench.corpus.spans import in_order
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.store.model_file import shipped_model
from workbench.store.parses import parse_row, parse_rows

ODD = ("Pumps leaks oil .", "Der Hund läuft nicht über die Straße .", "Hello", "Does it leak ?")


@pytest.fixture(scope="module", params=[Level.MAIN_SUBJECT, Level.CLAUSES, Level.TREES])
def parses(request, small_corpus):
    sentences = [*(text.split() for text in ODD), *(each.words for each in small_corpus[:30])]
    return shipped_model().parse(sentences, until=request.param)


def test_parses_come_back_as_they_went_in(parses):
    assert parses[0].disagreement and parses[1].foreign and not parses[2].spans
    columns = ParseColumns.of(parses)
    assert list(columns) == parses
    assert [parse.proposal for parse in columns] == [parse.proposal for parse in parses]
    assert columns.subjects_and_heads() == ([p.subject for p in parses], [p.head for p in parses])
    assert list(ParseColumns.of([])) == []


@pytest.mark.parametrize("seed", range(4))
def test_choosing_merging_and_replacing(parses, seed):
    random, columns = np.random.default_rng(seed), ParseColumns.of(parses)
    chosen = random.integers(len(parses), size=seed * 9)
    assert list(columns.only(chosen)) == [parses[place] for place in chosen]
    parts = np.split(random.permutation(len(parses)), [seed, 20])
    assert list(ParseColumns.merged([(own, columns.only(own)) for own in parts])) == parses
    changed = {place: parses[-place] for place in chosen.tolist()}
    wanted = [changed.get(place, parse) for place, parse in enumerate(parses)]
    assert list(columns.replacing(changed)) == wanted


def test_spans_are_sorted_as_one_sentences_are(parses):
    columns = ParseColumns.of(parses)
    shuffled = np.random.default_rng(0).permutation(len(columns.spans.labels))
    columns.spans = columns.spans.only(shuffled).in_order()
    assert columns.values("spans") == [in_order(parse.spans) for parse in parses]


def test_a_batch_is_stored_as_its_parses_are(parses):
    numbers = range(len(parses))
    assert parse_rows(numbers, ParseColumns.of(parses)) == list(map(parse_row, numbers, parses))


def test_a_plain_sentence_is_parsed_and_packed_without_making_its_parse(monkeypatch):
    model = shipped_model()
    monkeypatch.setattr(Parse, "__init__", None)
    columns = model.parse_batch([("We", "opened", "the", "valve", ".")], Level.TREES)
    assert columns.values("governors") == [(1, -1, 3, 1, 1)]
    assert "[1,-1,3,1,1]" in parse_rows([1], columns)[0]
