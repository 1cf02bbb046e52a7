"""A simulated annotator works through EWT dev in the real window, and its keys are counted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.common import report, treebank
from benchmarks.window import press, project_of, wait_until, window_on
from workbench.corpus.sentence import Annotation, Sentence
from workbench.ui.annotate.marking import Marking


def keys_for(marking: Marking, gold: Annotation, with_tags: bool) -> Iterator[str]:
    """Each key is chosen from what the window shows after the last."""
    if not gold.kind.in_scope:
        yield "Q"
        return
    view = marking.view.sentence
    if view.shown.subject != gold.subject:
        yield from _place_subject(marking, gold)
    if gold.head is not None and view.shown.head not in (gold.head, *gold.name_words):
        yield from _move(marking, gold.head)
        yield "H"
    keys = {tag.name: tag.key.upper() for tag in marking.project.tagset.tags}
    while with_tags and (wrong := _wrong_tags(view.shown.tags, gold)):
        word = min(wrong, key=lambda index: abs(index - view.cursor_word))
        yield from _move(marking, word)
        yield keys[gold.tags[word] or ""]
    if view.shown.subject != gold.subject or view.shown.head not in (gold.head, *gold.name_words):
        yield from keys_for(marking, gold, with_tags)  # A tag has moved the subject.
        return
    assert marking.draft is not None
    yield "Return" if marking.draft.answer().kind.in_scope else "Shift+Return"


def _wrong_tags(shown: Sequence[str | None], gold: Annotation) -> list[int]:
    return [index for index, tag in enumerate(gold.tags) if tag and tag != shown[index]]


def _place_subject(marking: Marking, gold: Annotation) -> Iterator[str]:
    if gold.subject is None:
        yield "0"
        return
    for key, word in (("[", gold.subject[0]), ("]", gold.subject[1] - 1)):
        assert marking.draft is not None
        offered = [candidate.annotation.subject for candidate in marking.draft.choices]
        if gold.subject in offered:
            break
        yield from _move(marking, word)
        yield key
    assert marking.draft is not None
    if marking.view.sentence.shown.subject != gold.subject:
        offered = [candidate.annotation.subject for candidate in marking.draft.choices]
        yield str(offered.index(gold.subject) + 1)


def _move(marking: Marking, word: int) -> list[str]:
    view = marking.view.sentence
    starts = (([], view.cursor_word), (["Home"], 0), (["End"], len(view.shown.words) - 1))
    stops, ways = marking.view.ambiguous_words(), []
    for keys, at in starts:
        arrow, step = ("Right", 1) if word > at else ("Left", -1)
        passed = [stop for stop in range(at + step, word + step, step) if stop in stops]
        rest = abs(word - [at, *passed][-1])
        ways.append(keys + [f"Ctrl+{arrow}"] * len(passed) + [arrow] * rest)
    return min(ways, key=len)


def annotate(gold: Sequence[Sentence], with_tags: bool) -> list[int]:
    """The keys that each sentence took. What was stored is checked against the treebank."""
    counts = []
    with project_of(Sentence(s.words) for s in gold) as path, window_on(path) as window:
        marking = window.workspace("Annotate").annotator.marking
        for number, sentence in enumerate(gold, 1):
            assert sentence.annotation is not None and marking.number == number
            wait_until(lambda: marking.draft and marking.draft.shown)
            counts.append(
                len([press(k) for k in keys_for(marking, sentence.annotation, with_tags)])
            )
            _check(window.session.project.sentences[number], sentence.annotation, with_tags)
    return counts


def _check(stored: Sentence, gold: Annotation, with_tags: bool) -> None:
    found = stored.annotation
    assert found is not None and found.kind.in_scope == gold.kind.in_scope
    if gold.kind.in_scope:
        assert found.subject == gold.subject and found.head in (gold.head, *gold.name_words)
        assert not (with_tags and _wrong_tags(found.tags, gold))


def main() -> None:
    gold = treebank("ewt-ud-dev")
    for with_tags in (False, True):
        counts = annotate(gold, with_tags)
        declaratives = [n for n, s in zip(counts, gold, strict=True) if s.declarative]
        what, most = ("span, head and every tag", None) if with_tags else ("span and head", 1.5)
        report(f"Keys a sentence for {what}", sum(counts) / len(counts), at_most=most)
        report("  on declaratives alone", sum(declaratives) / len(declaratives), at_most=most)
        report("  sentences that took one key", 100 * Counter(counts)[1] / len(counts), "%")
        report("  at most four", 100 * sum(n <= 4 for n in counts) / len(counts), "%")


if __name__ == "__main__":
    main()
