"""What English has in place of the shared defaults."""

from collections.abc import Iterator

from workbench.corpus.spans import Span
from workbench.corpus.tagset import default_tagset
from workbench.languages.english.splitter import sentence_spans
from workbench.languages.english.tokeniser import tokenise
from workbench.languages.english.word_list import english_words
from workbench.languages.language import Language
from workbench.languages.splitting.splitter import Splitter, Words


class EnglishSplitter(Splitter):
    """Splits by rule, as the treebank behind the English model does."""

    def sentence_spans(self, text: str) -> Iterator[Span]:
        return sentence_spans(text)

    def split(self, text: str) -> Words:
        return tokenise(text), None


ENGLISH = Language(
    "en",
    EnglishSplitter(),
    tagset=default_tagset,
    rules_file="english.rules",
    word_list=english_words,
    checks_agreement=True,
)
