import pytest

from workbench.corpus.tagset import default_tagset
from workbench.formats.foreign_tags import Translator

PAIRS = (
    "If SUB pumps NOUN have AUX not ADV stopped PASTP , COMMA it PRON has VERB to TO go VERB "
    "to PREP Ann NOUN . STOP"
)
WORDS, OURS = PAIRS.split()[::2], PAIRS.split()[1::2]


def coarse(words, tags):
    tagset = default_tagset()
    return [tagset.coarse.get(tag) for tag in Translator(tagset).translate(words, tags)]


@pytest.mark.parametrize(
    "tags",
    [
        "IN NNS VBP RB VBN , PRP VBZ TO VB TO NNP .",
        "cs nns hv * vbn , pps hvz to vb in np-tl .",
        "CJS NN2-VVZ VHB XX0 VVN PUN PNP VHZ TO0 VVI PRP NP0 PUN",
        "CS21 NN2 VH0 XX VVN@ , PPH1 VHZ TO VVI II NP1 .",
        " ".join(OURS).lower(),
    ],
    ids=["penn", "brown", "c5", "c7", "ours"],
)
def test_each_scheme_gives_the_same_tags(tags):
    assert coarse(WORDS, tags.split()) == OURS


def test_a_tag_that_two_schemes_share_goes_by_its_company():
    assert coarse(["of", "them"], ["PRP", "PNP"]) == ["PREP", "PRON"]
    assert coarse(["it", "ran"], ["PRP", "VBD"]) == ["PRON", "VERB"]


def test_unknown_and_absent_tags_give_none():
    assert coarse(["a", "b", "c"], ["DT", "QQQ", None]) == ["DET", None, None]


def test_penn_tags_alone_mostly_agree_with_the_universal_ones(treebank):
    right = total = 0
    for sentence in treebank("ewt-ud-dev"):
        found = coarse(sentence.words, sentence.annotation.xpos)
        assert None not in found
        right += sum(a == b for a, b in zip(found, sentence.annotation.tags, strict=True))
        total += len(found)
    assert right > 0.96 * total
