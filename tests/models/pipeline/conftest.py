import random

import pytest

from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.grammar.rules import Rules
from workbench.languages import get_language
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import shipped_model


@pytest.fixture(scope="session")
def english():
    return shipped_model()


def _clause(generator, order, rows, parent, relation):
    """Adds a clause's rows of word, UPOS, governor and relation. Only endings tell case."""

    def stem():
        return "".join(generator.choices("ptkmnls", k=2)) + "e"

    verb = [stem() + "ru", "VERB", parent, relation]
    for part in generator.sample("SVO", 3) if order == "free" else order:
        if part == "V":
            rows.append(verb)
        elif generator.random() < 0.8:
            ending, role = ("ga", "nsubj") if part == "S" else ("wo", "obj")
            noun = [stem() + ending, "NOUN", verb, role]
            rows += [[stem() + "ni", "ADJ", noun, "amod"]] * generator.randint(0, 1) + [noun]
    return verb


@pytest.fixture(scope="session")
def made_up():
    """Gives sentences of a made-up language in this word order, with their trees."""

    def sentences(order, count, seed=0):
        generator, blocks = random.Random(seed), []
        for _ in range(count):
            verb = _clause(generator, order, rows := [], None, "root")
            if generator.random() < 0.4:
                rows.append(marker := ["ke", "SCONJ", None, "mark"])
                marker[2] = _clause(generator, order, rows, verb, "advcl")
            places = {id(row): place for place, row in enumerate(rows, 1)}
            blocks += [
                f"{place}\t{word}\t_\t{upos}\t_\t_\t{places.get(id(up), 0)}\t{how}\t_\t_\n"
                for place, (word, upos, up, how) in enumerate(rows, 1)
            ] + ["\n"]
        language = get_language("qaa")
        return read_text("".join(blocks), language.tagset(), format="conllu", language=language)

    return sentences


@pytest.fixture(scope="session")
def trained():
    """Trains a model of that language from nothing."""

    def model(sentences, **settings):
        language = get_language("qaa")
        lexicon = Lexicon.from_word_list(language.tagset(), language)
        return finish(train(sentences, Settings(Net.STRUCTURED, **settings), lexicon, Rules()))

    return model
