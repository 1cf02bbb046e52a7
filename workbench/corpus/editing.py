"""Changing the words of sentences, and keeping the marks that still apply."""

import difflib
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Cells, Kind
from workbench.corpus.combining import checked_only
from workbench.corpus.marks import Marks
from workbench.corpus.scripts import UNSPACED
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.span_editing import with_span
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, Spans
from workbench.corpus.tokens import Token, from_tokens, tokens_of
from workbench.corpus.ud_columns import carried_arcs, joined_columns

_RESPELLED = 0.65
_VOWELS = "aeiouy"  # An ending may take the place of a lemma's last ones, as in “studies”.


@dataclass(frozen=True)
class Revised:
    """A sentence after an edit, and the run of old words that each of its words came from."""

    sentence: Sentence
    origins: Sequence[Span]
    continues: bool = False  # it is the second part of a sentence that was split
    is_cut: bool = False  # it is the first part
    replaced: frozenset[int] = frozenset()  # words that took another's place, but not its tag
    former_spellings: Mapping[int, str] = field(default_factory=dict)  # of respelled words

    def annotation(self, old: Annotation | None) -> Annotation | None:
        if old is None:
            return None
        if self.continues or self.is_cut:  # A part may get a kind that vouches for more.
            old = checked_only(old)
        spans = self._spans(old.spans)
        # A part of such a span is left, and is now unmarked.
        cut = [s for s in old.spans if self._overlapping(s.span) and not self._span(s.span)]
        checked = set(old.checked) - {found.label for found in cut}
        kind, tags = old.kind, self.carried(old.tags)
        if not any(found.is_main_subject for found in spans) and (old.subject or self.continues):
            kind = kind if kind is Kind.OUT_OF_SCOPE else Kind.TAGS_ONLY
            checked.discard(SUBJECT)
        if not any(a < b for a, b in self.origins):
            checked.clear()
        names = () if kind is Kind.TAGS_ONLY else old.name_words
        governors, relations = carried_arcs(old, self.origins, self.continues or self.is_cut)
        new = replace(
            old,
            kind=kind,
            tags=tags,
            spans=spans,
            fine_tags=self.carried(old.fine_tags) or None,
            name_words=tuple(new for word in names for new in self._new_words(word)),
            checked=frozenset(checked),
            lemmas=self._lemmas(old.lemmas),
            upos=self.carried(old.upos),
            xpos=self.carried(old.xpos),
            feats=self.carried(old.feats),
            governors=governors,
            relations=relations,
        )
        return new if new.has_marks or new.ud_columns else None

    def marks(self, old: Marks) -> Marks:
        start = None if old.start is None else next(iter(self._new_words(old.start)), None)
        last = None if old.end is None else self._last_new_word(old.end - 1)
        numbers = {word: new for new, word in enumerate(self.sole_origins()) if word >= 0}
        end = None if last is None else last + 1
        no_subject = old.no_subject and not self.continues
        head = self._last_new_word(old.head)
        marks = Marks(start, end, head, no_subject, spans=self._spans(old.spans), labels=old.labels)
        return marks.with_words_of(old, numbers)

    def _spans(self, old: Spans) -> Spans:
        """Those that are still whole. Merged words can make two into one."""
        spans: Spans = ()
        for found in reversed(old):
            if span := self._span(found.span):
                new = found._replace(span=span, head=self._last_new_word(found.head))
                spans = with_span(spans, new)
        return spans

    def _new_words(self, word: int) -> list[int]:
        return [new for new, (first, end) in enumerate(self.origins) if first <= word < end]

    def _last_new_word(self, word: int | None) -> int | None:
        return None if word is None else max(self._new_words(word), default=None)

    def sole_origins(self) -> list[int]:
        """For each word, the one old word that it alone stands for, or -1."""
        shared = {a for a, b in itertools.pairwise(self.origins) if a == b}
        return [
            a if b - a == 1 and (a, b) not in shared and new not in self.replaced else -1
            for new, (a, b) in enumerate(self.origins)
        ]

    def carried(self, old: Cells | None) -> Cells:
        """A column's values, for the new words that still stand for the old ones."""
        return tuple(None if word < 0 else old[word] for word in self.sole_origins()) if old else ()

    def _lemmas(self, old: Cells | None) -> Cells:
        """A respelled word loses a lemma that it has moved away from, as “cats” to “cars” does."""
        lemmas = list(self.carried(old))
        for word, former in self.former_spellings.items() if old else ():
            lemma, form = lemmas[word] or "", self.sentence.words[word]
            is_further = _similarity(form, lemma) < _similarity(former, lemma)
            if is_further and not form.lower().startswith(lemma.lower().rstrip(_VOWELS)):
                lemmas[word] = None
        return tuple(lemmas)

    def _overlapping(self, old: Span) -> list[int]:
        return [new for new, (a, b) in enumerate(self.origins) if a < old[1] and b > old[0]]

    def _span(self, old: Span) -> Span | None:
        inside = self._overlapping(old)
        began_earlier = self.continues and old[0] < self.origins[0][0]
        ends_later = self.is_cut and old[1] > self.origins[-1][1]
        return (
            (inside[0], inside[-1] + 1) if inside and not began_earlier and not ends_later else None
        )


def rewrite(old: Sentence, typed: Sentence) -> list[Revised]:
    """The sentence as retyped. What stands unchanged between spaces keeps its words."""
    before, after = _chunks(old), _chunks(typed)
    known = dict(before)
    chunks = [known.get(text, own) for text, own in after]
    # One spelling may be split in two ways, as French “du” is, so each keeps that of its place.
    matcher = difflib.SequenceMatcher(None, [c[0] for c in before], [c[0] for c in after], False)
    for was, now, count in matcher.get_matching_blocks():
        chunks[now : now + count] = [own for _, own in before[was : was + count]]
    tokens = [token for chunk in chunks for token in chunk]
    sentence = from_tokens(tokens, typed.text, old.document)
    words = sentence.words
    origins: list[Span] = []
    for _, a, b, c, d in difflib.SequenceMatcher(None, old.words, words, False).get_opcodes():
        origins += _one_to_one(a, b) if b - a == d - c else [(a, b)] * (d - c)
    formers = enumerate("".join(old.words[first:end]) for first, end in origins)
    changed = {new: former for new, former in formers if former != words[new]}
    replaced = frozenset(n for n in changed if _similarity(words[n], changed[n]) < _RESPELLED)
    if len(words) - len(replaced) < min(len(words), len(old.words)) / 2:
        origins = [(0, 0)] * len(words)  # It is another sentence.
    return [Revised(sentence, origins, replaced=replaced, former_spellings=changed)]


def split_word(old: Sentence, index: int, pieces: Sequence[str]) -> list[Revised]:
    """With `+` between them, the pieces are the words of a multiword token, however spelled."""
    is_cut = "".join(pieces) == "".join(old.words[index].split())
    words = tuple(pieces if is_cut else " ".join(pieces).replace("+", " ").split())
    if len(words) < 2 or not (is_cut or "+" in "".join(pieces)):
        raise WorkbenchError(
            "put spaces where the word divides, and leave its letters as they are; "
            "or join the words that it stands for with +"
        )
    tokens = tokens_of(old)
    place, inside = _find(tokens, index)
    written, own = tokens[place]
    if is_cut and len(own) == 1:
        tokens[place : place + 1] = [Token(word, (word,)) for word in words]
    else:
        tokens[place] = Token(written, (*own[:inside], *words, *own[inside + 1 :]))
    return _replace_words(old, (index, index + 1), tokens, old.written)


def merge_words(old: Sentence, span: Span) -> list[Revised]:
    """All the words of a multiword token merge into the token as it is written."""
    first, end = span
    if end > len(old.words):
        raise WorkbenchError("no word follows this one")
    word, text, offsets = "".join(old.words[first:end]), old.written, old.offsets
    tokens = tokens_of(old)
    (place, inside), (last, _) = _find(tokens, first), _find(tokens, end - 1)
    if place == last:
        written, own = tokens[place]
        words = (*own[:inside], word, *own[inside + end - first :])
        tokens[place] = Token(written, words if len(words) > 1 else (written,))
    elif any(len(token.words) > 1 for token in tokens[place : last + 1]):
        raise WorkbenchError("merge the words of the multiword token first")
    else:
        tokens[place : last + 1] = [Token(word, (word,))]
        text = text[: offsets[first][0]] + word + text[offsets[end - 1][1] :]
    return _replace_words(old, span, tokens, text)


def split_sentence(old: Sentence, index: int) -> list[Revised]:
    """The second sentence begins at word `index`."""
    tokens = tokens_of(old)
    place, inside = _find(tokens, index)
    if inside or not index:
        raise WorkbenchError("move to the word that begins the second sentence, and split there")
    cut, text = old.offsets[index][0], old.written
    first = from_tokens(tokens[:place], text[:cut].strip(), old.document)
    second = from_tokens(tokens[place:], text[cut:].strip(), old.document)
    return [
        Revised(first, _one_to_one(0, index), is_cut=True),
        Revised(second, _one_to_one(index, len(old.words)), continues=True),
    ]


def merge_sentences(first: Sentence, second: Sentence) -> list[Revised]:
    space = "" if UNSPACED.match(second.written) and UNSPACED.search(first.written[-3:]) else " "
    text = first.written + space + second.written
    merged = from_tokens(tokens_of(first) + tokens_of(second), text, first.document)
    return [Revised(merged, _one_to_one(0, len(merged.words)))]


def join_annotations(
    parts: Sequence[Annotation | None], lengths: Sequence[int]
) -> Annotation | None:
    """Of sentences that follow each other. The first subject among them stands."""
    if len(parts) == 1 or not any(parts):
        return parts[0]
    filled = [
        checked_only(part or Annotation.blank(n)) for part, n in zip(parts, lengths, strict=True)
    ]
    tags = tuple(tag for part in filled for tag in part.tags)
    fine = tuple(tag for part in filled for tag in part.fine_tags or (None,) * len(part.tags))
    shifts = list(itertools.accumulate(lengths, initial=0))
    main = next((place for place, part in enumerate(filled) if part.subject), 0)
    spans: list[LabelledSpan] = [found.shifted(shifts[main]) for found in filled[main].spans]
    for place, part in enumerate(filled):
        if place != main:  # Its clauses are numbered on from those so far.
            clauses = 1 + max((found.clause or 0 for found in spans), default=0)
            spans += [found.shifted(shifts[place], clauses) for found in part.spans]
    alike = len({part.kind for part in filled}) == 1
    return replace(
        filled[main],
        kind=filled[main].kind if filled[main].subject or alike else Kind.TAGS_ONLY,
        tags=tags,
        spans=tuple(spans),
        fine_tags=fine,
        name_words=tuple(word + shifts[main] for word in filled[main].name_words),
        checked=frozenset.intersection(*(part.checked for part in filled)),
        **joined_columns(filled, main),
    )


def join_marks(parts: Sequence[Marks], lengths: Sequence[int]) -> Marks:
    """Edits of spans that are not yet accepted are dropped, since the clauses have changed."""
    shifted = list(zip(parts, itertools.accumulate(lengths, initial=0), strict=False))
    placed, shift = next((pair for pair in shifted if pair[0].places_subject), shifted[0])
    start, end, head = (
        None if n is None else n + shift for n in (placed.start, placed.end, placed.head)
    )
    joined = Marks(start, end, head, placed.no_subject)
    for (part, shift), length in zip(shifted, lengths, strict=True):
        joined = joined.with_words_of(part, {word: word + shift for word in range(length)})
    return joined


def _similarity(a: str, b: str) -> float:
    return difflib.SequenceMatcher(None, a.lower(), b.lower()).ratio()


def _one_to_one(first: int, end: int) -> list[Span]:
    return [(word, word + 1) for word in range(first, end)]


def _find(tokens: Sequence[Token], word: int) -> tuple[int, int]:
    """The place of the token that holds this word, and the word's place in it."""
    places = [(n, inside) for n, token in enumerate(tokens) for inside in range(len(token.words))]
    return places[word]


def _replace_words(old: Sentence, span: Span, tokens: Sequence[Token], text: str) -> list[Revised]:
    first, end = span
    sentence = from_tokens(tokens, text, old.document)
    added = len(sentence.words) - len(old.words) + end - first
    origins = _one_to_one(0, first) + [span] * added + _one_to_one(end, len(old.words))
    return [Revised(sentence, origins)]


def _chunks(sentence: Sentence) -> list[tuple[str, list[Token]]]:
    """Each stretch of text between spaces, with the tokens that begin in it."""
    tokens, offsets = tokens_of(sentence), sentence.offsets
    firsts = itertools.accumulate((len(token.words) for token in tokens), initial=0)
    starts = [(offsets[first][0], token) for token, first in zip(tokens, firsts, strict=False)]
    return [
        (chunk[0], [token for start, token in starts if chunk.start() <= start < chunk.end()])
        for chunk in re.finditer(r"\S+", sentence.written)
    ]
