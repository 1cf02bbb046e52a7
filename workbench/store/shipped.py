"""What a language starts with: its lexicon and its rules, in a project's own tagset."""

from dataclasses import replace

from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import Tagset
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Rules
from workbench.languages import ENGLISH, Language
from workbench.lexicon.lexicon import Lexicon


def shipped_lexicon(tagset: Tagset, language: Language = ENGLISH) -> Lexicon:
    """Only English has counts, and only in a tagset that derives from the English one."""
    from workbench.store.model_file import shipped_model

    if not (language.is_english and (ours := from_english(tagset))):
        return Lexicon.from_word_list(tagset, language)
    lexicon = shipped_model().lexicon.retagged(tagset, ours)
    return lexicon if lexicon.language == language else replace(lexicon, language=language)


def shipped_rules(tagset: Tagset, language: Language) -> Rules:
    """The language's default rules, if it has any and this is their tagset."""
    has_rules = language.rules_file and tagset == language.tagset()
    return default_rules(language) if has_rules else Rules()
