"""The text that the teacher labels: a sample of each source's sentences."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.tagset import default_tagset
from workbench.formats import read_text

_SHORTEST, _LONGEST = 2, 50  # words
_PARAGRAPHS_A_SENTENCE = 2  # how many are split for each sentence that is wanted
_ATTACHED = re.compile(r"[.,;:!?)]+$|n't$|['’]\w")
_CLITIC = re.compile(r"(?<= )(['’]) (s|d|m|ll|re|ve)\b")
_EXPOSITORY = "non-fiction essays journal travel-guides"
_CODE = re.compile(r"[{}<>=|\\^~#@*_\ufffd]")


def _news(folder: Path) -> list[str]:
    return (folder / "news.txt").read_text("utf-8").splitlines()


def _manual(name: str, folder: Path) -> Iterator[str]:
    for path in (folder / name).glob("*.html"):
        page = path.read_text("utf-8", errors="replace")
        for paragraph in re.findall(r"<p>(.*?)(?=</p>|<p>|<pre|<[uo]l)", page, re.DOTALL):
            yield html.unescape(re.sub("<[^>]*>", "", paragraph))


def _masc(kinds: str, folder: Path) -> Iterator[str]:
    """The sentences of these kinds of text, without their tags."""
    folder /= "masc_tagged"
    for entry in (folder / "categories.txt").read_text("utf-8").splitlines():
        name, kind = entry.split()
        if kind in kinds.split() and (folder / name).is_file():
            for line in (folder / name).read_text("utf-8", errors="replace").splitlines():
                text = " ".join(token.rpartition("_")[0] for token in line.split())
                yield _CLITIC.sub(r"\1\2", re.sub(r"n (['’]) t\b", r" n\1t", text))


class Source(NamedTuple):
    paragraphs: Callable[[Path], Iterable[str]]  # from the folder of texts
    sentences: int
    format: str = "text"


SOURCES = {
    "news": Source(_news, 6_000),
    "postgresql": Source(partial(_manual, "postgresql-doc-15/html"), 1_000),
    "sqlite": Source(partial(_manual, "sqlite3"), 700),
    "fiction": Source(partial(_masc, "fiction ficlets"), 4_000, "tokenized"),
    "essays": Source(partial(_masc, _EXPOSITORY), 1_500, "tokenized"),
    "reports": Source(partial(_masc, "technical govt-docs"), 1_100, "tokenized"),
    "speech": Source(partial(_masc, "court-transcript debate-transcript"), 500, "tokenized"),
    "informal": Source(partial(_masc, "blog letters jokes"), 5_000, "tokenized"),
}


def sample(source: Source, folder: Path) -> list[Sentence]:
    """The source's sentences, chosen by a hash of their words so that every run has the same."""
    paragraphs = {" ".join(paragraph.split()) for paragraph in source.paragraphs(folder)} - {""}
    chosen = sorted(paragraphs, key=lambda paragraph: fingerprint([paragraph]))
    text = "\n\n".join(chosen[: _PARAGRAPHS_A_SENTENCE * source.sentences])
    found = {
        sentence.words: sentence
        for sentence in read_text(text, default_tagset(), format=source.format)
        if _SHORTEST <= len(sentence.words) <= _LONGEST and not _CODE.search(sentence.written)
    }
    return [found[words] for words in sorted(found, key=fingerprint)[: source.sentences]]


def spaces(sentence: Sentence) -> list[bool]:
    """Whether a space follows each word. Text that came in tokens has its marks closed up."""
    following = (*sentence.words[1:], "")
    return [
        sentence.written[end : end + 1].isspace() and word != "(" and not _ATTACHED.match(after)
        for word, after, (_, end) in zip(sentence.words, following, sentence.offsets, strict=True)
    ]
