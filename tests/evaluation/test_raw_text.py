import io

import pytest
from udtools import udeval

from workbench.core.steps import finish
from workbench.evaluation.raw_text import score_raw_text
from workbench.features.parse.parsed_text import to_write
from workbench.formats import read_sentences
from workbench.formats.conllu import write_parses
from workbench.languages import get_language
from workbench.languages.splitting.sentence_ends import run_together
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Level
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.base_models import base_rules


def test_its_scores_are_those_of_the_official_scorer(shared, tmp_path):
    """A weak model of Hebrew gets many multiword tokens wrong."""
    hebrew, tagset = get_language("he"), get_language("he").tagset()
    blocks = (shared / "treebanks/languages/he-score.conllu").read_text("utf-8").split("\n\n")
    (path := tmp_path / "he.conllu").write_text("\n\n".join(blocks[:45]) + "\n\n", "utf-8")
    sentences = read_sentences(path, language=hebrew)
    lexicon, settings = Lexicon.from_word_list(tagset, hebrew), Settings(Net.STRUCTURED, trees=True)
    model = finish(train(sentences[25:], settings, lexicon, base_rules(tagset, hebrew)))
    text, splitter = (
        run_together([s.text for s in sentences[:25]])[0],
        model.lexicon.language.splitter,
    )
    own = [splitter.sentence(text[start:end]) for start, end in splitter.sentence_spans(text)]
    parses = model.parse_batch([sentence.words for sentence in own], Level.TREES)
    written = write_parses(to_write(0, own, parses, model, Level.TREES))
    files = "\n\n".join(blocks[:25]) + "\n\n", "".join(written)
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(each), "", {}) for each in files))
    ours = finish(score_raw_text(model, sentences[:25]))
    assert 30 < ours["raw_words"] < 95
    for measure in "Sentences", "Words", "LAS":
        assert ours[f"raw_{measure.lower()}"] == pytest.approx(100 * official[measure].f1)
