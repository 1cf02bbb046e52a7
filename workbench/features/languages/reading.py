"""Reading a treebank as sentences to learn from, and others to score on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import counted, some_of
from workbench.corpus.alignment import multiword_offsets
from workbench.corpus.sentence import Sentence
from workbench.features.languages.sampling import Passage, PassageSample, parser_of, sentences_of
from workbench.features.languages.treebank_files import DEV, TEST, TRAIN, TreebankFile
from workbench.formats.conllu_comments import text_of
from workbench.formats.context import Context
from workbench.formats.inputs import Input
from workbench.formats.records import Problem
from workbench.languages import Language
from workbench.languages.catalogue import MOST_WORDS, treebank_of_files

MOST_TEST_WORDS = 50_000
FEWEST_SENTENCES = 10

_HELD_OUT_SHARE, _MOST_HELD_OUT_WORDS, _HELD_OUT_RUN = 10, 10_000, 5
# A few treebanks have a token train file of some twenty sentences, beside a real test file.
_TOKEN_TRAIN_WORDS, _TOKEN_TRAIN_SHARE = 1_000, 5


@dataclass
class TreebankData:
    """No sentence to learn from has the words of one to score on."""

    sources: list[str]  # the treebanks that its files are named after, such as `de_gsd`
    training: list[Sentence] = field(default_factory=list)
    test: list[Sentence] = field(default_factory=list)
    test_name: str = ""
    remarks: list[str] = field(default_factory=list)


def count_words(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def read_treebank(
    name: str, files: Iterable[TreebankFile], language: Language
) -> Steps[TreebankData]:
    """It learns from the train and dev files, and is scored on the test file.

    Without a test file the dev file is scored on, and without either a part is held out.
    """
    read: list[tuple[TreebankFile, PassageSample]] = []
    by_name = defaultdict[tuple[str, bool, str], PassageSample](lambda: PassageSample(MOST_WORDS))
    for file in files:
        context = Context(Input(file.name, language=language), language.tagset())
        read.append((file, sample := by_name[file.treebank, file.chosen, file.part]))
        for number, passage in enumerate(sample.read(file, context)):
            if not number:
                _require_checked(file, passage)
            yield Progress(f"Reading {PurePath(file.name).name}: {sample.offered:,} words")
    own = _own_treebank(name, {file.treebank for file, _ in read if not file.chosen}, language)
    used = {sample: file for file, sample in read if file.chosen or file.treebank == own}
    data = TreebankData(sorted({file.treebank for file in used.values()}))
    if others := [PurePath(file.name).name for file, sample in read if sample not in used]:
        data.remarks.append(f"Left out, as no part of this treebank: {some_of(others)}.")
    samples = {
        part: PassageSample.pooled(alike, MOST_WORDS)
        for part in (TRAIN, DEV, TEST)
        if (alike := [each for each, file in used.items() if file.part == part and each.offered])
    }
    scored = _scored_part(samples)
    learned = PassageSample.pooled([s for p, s in samples.items() if p != scored], MOST_WORDS)
    problems: list[Problem] = []
    data.training = yield from _sentences(learned, problems)
    if scored:
        test = PassageSample.pooled([samples[scored]], MOST_TEST_WORDS)
        data.test = yield from _sentences(test, problems)
        data.test_name = f"its {scored} file" if test.is_whole else f"a sample of its {scored} file"
    _require_usable(name, data.training, problems)
    if not any(sentence.has_checked_arcs for sentence in data.test):
        if scored:
            data.remarks.append(f"Its {scored} file has no trees to score on.")
        data.test, data.test_name = _held_out(data.training), "a part that was held out"
    wordings = {sentence.words for sentence in data.test}
    data.training = [sentence for sentence in data.training if sentence.words not in wordings]
    if not any(sentence.has_checked_arcs for sentence in data.training):
        raise WorkbenchError(f"{name}: every tree to learn from is also among those to score on")
    if not learned.is_whole:
        data.remarks.append(f"Its {learned.offered:,} words to learn from were sampled at random.")
    if lost := [problem for problem in problems if problem.lost]:
        data.remarks.append(f"{counted(len(lost))} could not be read. The first: {lost[0]}.")
    return data


def _require_checked(file: TreebankFile, first: Passage) -> None:
    """A published treebank is checked, though it may still name the parser that drafted it."""
    if not treebank_of_files(file.treebank) and (parser := parser_of(first)):
        raise WorkbenchError(
            f"{file.name}: its analyses are by {parser}, and only checked ones are learned; "
            "if they have been checked, import the file as checked, and give the project's export"
        )


def _own_treebank(name: str, treebanks: Iterable[str], language: Language) -> str:
    """Of several treebanks in one place, the one whose files are named after the language."""
    named = sorted(filter(None, treebanks)) or [""]  # Then unnamed files are no part of it.
    code = language.code.partition("-")[0]
    own = [each for each in named if each.replace("-", "_").partition("_")[0] == code]
    if len(candidates := own or named) > 1:
        raise WorkbenchError(
            f"{name}: it holds several treebanks, {some_of(candidates)}; choose the files of one"
        )
    return candidates[0]


def _scored_part(samples: dict[str, PassageSample]) -> str:
    """The part that is kept for the scores; empty if that would leave too little to learn from."""
    scored = next((part for part in (TEST, DEV) if part in samples), "")
    rest = sum(samples[part].offered for part in (TRAIN, DEV) if part != scored and part in samples)
    if scored and rest < min(_TOKEN_TRAIN_WORDS, samples[scored].offered / _TOKEN_TRAIN_SHARE):
        return ""
    return scored


def _sentences(sample: PassageSample, problems: list[Problem]) -> Steps[list[Sentence]]:
    sentences, passages = list[Sentence](), sample.passages
    for done, passage in enumerate(passages):
        yield Progress("Reading the trees", done, len(passages))
        sentences += map(_with_text, sentences_of(passage, problems.append))
    return [sentence for sentence in sentences if sentence.checked_parts]


def _with_text(sentence: Sentence) -> Sentence:
    """The sentence without its file's lines. If those give no text, `SpaceAfter=No` spells it."""
    lines = sentence.source.lines.split("\n") if sentence.source else []
    if text_of(lines) or not any("SpaceAfter=No" in line for line in lines):
        return replace(sentence, source=None)
    text, tokens, last = "", list[tuple[int, int, str]](), 0
    for number, form, *_, misc in (line.split("\t") for line in lines if line[:1].isdigit()):
        first, _, end = number.partition("-")
        if first.isdecimal() and int(first) > last:  # It is neither empty, nor inside a token.
            last = int(end or first)
            tokens += [(int(first) - 1, last, form)] if end else []
            text += form if "SpaceAfter=No" in misc.split("|") else f"{form} "
    offsets = multiword_offsets(text, sentence.words, tokens) if tokens else None
    return replace(sentence, text=text.rstrip(), given_offsets=offsets, source=None)


def _require_usable(name: str, sentences: Sequence[Sentence], problems: Sequence[Problem]) -> None:
    if not sentences:
        cause = next((f" ({problem})" for problem in problems if problem.lost), "")
        raise WorkbenchError(f"{name}: it has no annotated sentence in CoNLL-U{cause}")
    if 2 * sum(sentence.words.count("_") for sentence in sentences) > count_words(sentences):
        raise WorkbenchError(f"{name}: it is published without its words, which a model needs")
    if (trees := sum(sentence.has_checked_arcs for sentence in sentences)) < FEWEST_SENTENCES:
        raise WorkbenchError(
            f"{name}: it has {counted(trees, 'tree')}, and a language needs {FEWEST_SENTENCES}"
        )


def _held_out(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A tenth of the trees, or less of a large treebank, in short runs from all over it."""
    trees = [sentence for sentence in sentences if sentence.has_checked_arcs]
    share = max(_HELD_OUT_SHARE, count_words(trees) // _MOST_HELD_OUT_WORDS)
    run = min(_HELD_OUT_RUN, max(len(trees) // share, 1))
    return [tree for place, tree in enumerate(trees) if place // run % share == share // 2]
