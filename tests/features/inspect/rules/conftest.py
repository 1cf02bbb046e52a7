import itertools

import pytest

from workbench.corpus.spans import main_subject
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.grammar.strings import string_of


@pytest.fixture(scope="session")
def corpus_strings(small_corpus, hodyne):
    return CorpusStrings(small_corpus, hodyne.lexicon)


@pytest.fixture(scope="session")
def short_strings(small_corpus, hodyne):
    """Of sentences whose strings can all be listed."""
    short = [sentence for sentence in small_corpus if len(sentence.words) <= 6]
    return CorpusStrings(short[:25], hodyne.lexicon)


@pytest.fixture(scope="session")
def every_string():
    """The oracle: a sentence's strings under some rules, found by trying them all."""

    def strings(sentence, lexicon, rules):
        options = [lexicon.candidates(word) for word in sentence.words]
        spans = list(itertools.combinations(range(len(options) + 1), 2))
        return {
            string_of(tags, span, rules.limits.past)
            for tags in itertools.product(*options)
            for span in spans
            if not rules.violations(lexicon.tagset, sentence.words, tags, main_subject(span), False)
        }

    return strings
