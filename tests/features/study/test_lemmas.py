"""Where Study's lemmas come from: the checked column, the parse, or the dictionary and the tag."""

from dataclasses import replace

import workbench
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.models.parse import Parse
from workbench.store.project import Project

WORDS = ("He", "left", "the", "left", "singing")
FINE = ("PRON-SG", "VERB-PAST", "DET", "NOUN-SG", "ING")
TAGS = ("PRON", "VERB", "DET", "NOUN", "ING")


def lemmas(path, sentence, parsed=None):
    with Project.create(path) as project:
        [number] = finish(project.sentences.add([sentence]))
        if parsed:
            parse = Parse(Kind.NO_SUBJECT, TAGS, FINE, (), WORDS, 0.0, 1.0, lemmas=parsed)
            finish(project.parses.add("a model", {}, [(number, parse)]))
    [record] = workbench.search(path, '"He" [] [] [] []', count_by="lemma")
    return record["value"].split()


def test_the_dictionary_is_read_with_the_tag(tmp_path):
    tagged = Sentence(WORDS, Annotation(Kind.TAGS_ONLY, TAGS, fine_tags=FINE))
    assert lemmas(tmp_path / "a.hypertag", tagged) == ["he", "leave", "the", "left", "sing"]


def test_a_checked_lemma_outranks_a_parsed_one_which_outranks_the_dictionary(tmp_path):
    gold = replace(Annotation.blank(5), lemmas=(None, "checked", None, None, None))
    assert lemmas(tmp_path / "a.hypertag", Sentence(WORDS, gold), tuple("abcde")) == [
        "a",
        "checked",
        "c",
        "d",
        "e",
    ]
