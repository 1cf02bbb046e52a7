"""From sentences, or from a file of bare categories, to a `Text`."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tagset
from workbench.formats.inputs import Input
from workbench.formats.reading import lines_of
from workbench.models.model import Model
from workbench.models.sequence.categories import Scheme
from workbench.models.sequence.settings import PredictionFilter
from workbench.models.sequence.text import CategorisedSentence, Text

MAX_STREAM = 300_000
"""The most categories in a text."""

SentenceOrReason: TypeAlias = CategorisedSentence | str
"""A sentence, or the reason why it cannot be used."""

Tagger: TypeAlias = Callable[[], Model]
"""Called only if some word lacks a tag, since a parser takes time to load."""

_BATCH = 200


def select(
    name: str, scheme: Scheme, sentences: Iterable[SentenceOrReason], selection: PredictionFilter
) -> Steps[Text]:
    lines, left_out, length = list[CategorisedSentence](), Counter[str](), 0
    for count, line in enumerate(sentences):
        if count % _BATCH == 0:
            yield Progress(f"Read {count:,} sentences")
        if isinstance(line, str):
            left_out[line] += 1
        elif len(line.words) < selection.shortest:
            left_out["too short"] += 1
        elif selection.longest is not None and len(line.words) > selection.longest:
            left_out["too long"] += 1
        else:
            lines.append(line)
            length += len(line.words) + 1
        if length > MAX_STREAM:
            raise WorkbenchError(
                f"{name}: a text may have {MAX_STREAM:,} categories; "
                f"keep only its first {len(lines) - 1:,} sentences, or fewer"
            )
        if len(lines) == selection.first:
            break
    text = Text(name, scheme, tuple(lines), dict(left_out))
    if not lines:
        raise WorkbenchError(f"{name}: no sentence to predict from. {text.omissions}".strip(". "))
    return text


def read_cats(source: Input, scheme: Scheme) -> Iterator[CategorisedSentence]:
    """A sentence a line. It may end in the boundary, and # begins a comment."""
    for number, line in lines_of(source):
        try:
            numbers = [scheme.number(name) for name in category_names(line, scheme)]
        except WorkbenchError as error:
            raise WorkbenchError(f"{source.name}, line {number}: {error}") from error
        for is_boundary, group in itertools.groupby(numbers, scheme.boundary.__eq__):
            if not is_boundary:
                categories = tuple(group)
                yield CategorisedSentence(
                    tuple(scheme.names[each] for each in categories), categories
                )


def category_names(line: str, scheme: Scheme) -> Iterator[str]:
    """The names in a line, parted by spaces or by a spreadsheet's separators and quotes."""
    for chunk in line.split():
        if chunk in scheme.names:
            yield chunk
        elif chunk.startswith("#"):
            return
        else:
            yield from re.findall(r'[^,;|"]+', chunk)


def categorise(
    sentences: Iterable[Sentence],
    tagset: Tagset,
    scheme: Scheme,
    tagger: Tagger,
    relative_clauses: bool = True,
) -> Iterator[SentenceOrReason]:
    """Each sentence's categories, from its annotated tags and, where it has none, the tagger's."""
    category = functools.cache(functools.partial(scheme.categorise, tagset))
    relatives = {*tagset.classes.get("relative", ()), *tagset.fine_members("relative")}
    for batch in batched(sentences, _BATCH):
        for sentence, tags in zip(batch, _tagged(batch, tagset, tagger), strict=True):
            if tags is None:
                yield "without tags, which the parser's tagset cannot supply"
                continue
            pairs = zip(sentence.words, tags, strict=True)
            kept = [(word, tag, c) for word, tag in pairs if (c := category(word, tag)) is not None]
            # As the first word, *who* or *what* opens a question, not a clause.
            if not relative_clauses and any(tag in relatives for _, tag, _ in kept[1:]):
                yield "with a relative clause"
            else:
                words, categories = (word for word, _, _ in kept), (c for _, _, c in kept)
                yield CategorisedSentence(tuple(words), tuple(categories), sentence.id)


def _tagged(
    sentences: Sequence[Sentence], tagset: Tagset, tagger: Tagger
) -> Iterator[Sequence[str] | None]:
    """Each word's fine tag where it is known, or else its tag."""
    golds = [
        s.annotation
        if s.annotation and s.annotation.tags_checked
        else Annotation.blank(len(s.words))
        for s in sentences
    ]
    given = [gold.tags for gold in golds]
    lacking = [place for place, tags in enumerate(given) if None in tags]
    parses = {}
    if lacking and (model := tagger()).tagset.fine == tagset.fine:
        words = [sentences[place].words for place in lacking]
        parsed = model.parse(words, [given[place] for place in lacking])
        parses = dict(zip(lacking, parsed, strict=True))
    for place, gold in enumerate(golds):
        source = parses.get(place, gold)
        if None in source.tags:
            yield None
        else:
            pairs = zip(source.fine_tags or source.tags, source.tags, strict=True)
            yield [str(fine or tag) for fine, tag in pairs]
