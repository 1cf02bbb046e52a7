import random

import pytest
from sklearn.metrics import cohen_kappa_score

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation
from workbench.evaluation.annotator_agreement import agreement, cohens_kappa, differences

TAGS = ("DET", "NOUN", "VERB")


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_scikit_learns(seed):
    rng = random.Random(seed)
    first = rng.choices("abcd", [8, 4, 2, 1], k=60)
    second = [label if rng.random() < 0.7 else rng.choice("abe") for label in first]
    expected = cohen_kappa_score(first, second)
    assert cohens_kappa(zip(first, second, strict=True)) == pytest.approx(expected)


def test_kappa_is_undefined_for_one_label():
    assert cohens_kappa([("a", "a")] * 3) is None


def test_what_one_leaves_unsaid_is_no_disagreement():
    full = Annotation(Kind.DECLARATIVE, TAGS, (0, 2), 1)
    shorter = Annotation(Kind.DECLARATIVE, TAGS, (1, 2), 1)
    headless = Annotation(Kind.DECLARATIVE, (None, "NOUN", None), (0, 2))
    tagged = Annotation(Kind.TAGS_ONLY, ("DET", "VERB", "VERB"))
    others = (shorter, headless, tagged)
    assert [differences(full, other) for other in others] == [["subject"], [], ["tags"]]
    found = agreement([(full, other) for other in others])
    assert (found.sentences, found.span, found.head) == (3, 50, 100)
