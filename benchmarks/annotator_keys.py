"""A simulated annotator works in the real window, and its keys are counted.

It starts from nothing in six languages, and from the English model on EWT dev.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.common import LANGUAGES, language_path, report, treebank
from benchmarks.window import press, project_of, wait_until, window_on
from workbench.corpus.sentence import Annotation, Sentence
from workbench.formats import read_sentences
from workbench.languages import get_language
from workbench.ui import model_in_use
from workbench.ui.annotate.marking import Marking

FIRST_SENTENCES = 50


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


def keys_in_one_pass(marking: Marking, gold: Annotation) -> Iterator[str]:
    """It reads from left to right, mends what it passes, and goes back for what has changed since.

    It moves with the arrows, Home and End alone.
    """
    view, reached = marking.view.sentence, 0
    while True:
        assert marking.draft is not None
        offered = [choice.annotation.subject for choice in marking.draft.choices]
        if due := _due_keys(marking, gold, gold.subject in offered):
            reached, key = next((each for each in due if each[0] >= reached), due[0])
            if view.cursor_word == reached:
                yield key
            else:
                yield from _move(marking, reached, jumping=False)
        elif marking.draft.shown and view.shown.subject == gold.subject:
            yield "Return"
            return
        else:
            yield str(offered.index(gold.subject) + 1) if gold.subject else "0"


def _due_keys(marking: Marking, gold: Annotation, is_offered: bool) -> list[tuple[int, str]]:
    """The words that need a key, from left to right. A word's tag comes last: it moves on."""
    assert marking.draft is not None
    shown, marks, due = marking.view.sentence.shown, marking.draft.marks, list[tuple[int, str]]()
    if gold.subject and gold.head is not None:
        first, end = gold.subject
        is_headed = shown.head in (gold.head, *gold.name_words) or marks.head == gold.head
        if not is_offered and marks.start != first:
            due.append((first, "["))
        if not is_offered and marks.end != end:
            due.append((end - 1, "]"))
        if not is_headed and (
            shown.subject == gold.subject or (not is_offered and end - first > 1)
        ):
            due.append((gold.head, "H"))
    keys = {tag.name: tag.key.upper() for tag in marking.project.tagset.tags}
    due += [(word, keys[gold.tags[word] or ""]) for word in _wrong_tags(shown.tags, gold)]
    return sorted(due, key=lambda each: each[0])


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


def _move(marking: Marking, word: int, jumping: bool = True) -> list[str]:
    view = marking.view.sentence
    starts = (([], view.cursor_word), (["Home"], 0), (["End"], len(view.shown.words) - 1))
    stops, ways = marking.view.ambiguous_words() if jumping else [], []
    for keys, at in starts:
        step = 1 if word > at else -1
        arrow = "Right" if step == view.rightwards else "Left"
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


def annotate_from_nothing(gold: Sequence[Sentence], code: str) -> Counter[str]:
    """How often each key was pressed, with no model and no word list to begin with.

    As for a person, the model learns a sentence only while the next is already on screen.
    """
    model_in_use.LEARN_MILLISECONDS, keys, learned = 0, Counter[str](), list[bool]()
    with project_of((Sentence(s.words) for s in gold), code) as path, window_on(path) as window:
        marking = window.workspace("Annotate").annotator.marking
        wait_until(lambda: window.session.in_use.summary)
        window.session.in_use.summarised.connect(lambda: learned.append(True))
        for number, sentence in enumerate(gold, 1):
            wait_until()
            wanted = sentence.annotation
            assert wanted is not None and marking.number == number
            for key in keys_in_one_pass(marking, wanted):
                learned.clear()
                press(key)
                keys[key] += 1
            stored = window.session.project.sentences[number].annotation
            assert stored is not None and stored.main_subject_checked
            assert (stored.tags, stored.subject) == (wanted.tags, wanted.subject)
            assert stored.head in (wanted.head, *wanted.name_words)
            wait_until(lambda: learned)
    return keys


def _check(stored: Sentence, gold: Annotation, with_tags: bool) -> None:
    found = stored.annotation
    assert found is not None and found.kind.in_scope == gold.kind.in_scope
    if gold.kind.in_scope:
        assert found.subject == gold.subject and found.head in (gold.head, *gold.name_words)
        assert not (with_tags and _wrong_tags(found.tags, gold))


def from_nothing(codes: Sequence[str]) -> None:
    keys = words = tokens = 0
    for code in codes:
        language = get_language(code)
        gold = read_sentences(language_path(code, "train"), language=language)[:FIRST_SENTENCES]
        tags = [tag for s in gold if s.annotation for tag in s.annotation.tags]
        pressed, own_words = annotate_from_nothing(gold, code), len(tags) - tags.count("PUNCT")
        moves = sum(pressed[key] for key in ("Left", "Right", "Home", "End"))
        report(f"{code}: keys a word, from nothing", pressed.total() / own_words)
        report("  if punctuation marks count as words", pressed.total() / len(tags))
        report("  keys that only move", 100 * moves / pressed.total(), "%")
        keys, words, tokens = keys + pressed.total(), words + own_words, tokens + len(tags)
    report(f"Keys a word over the first {FIRST_SENTENCES} sentences", keys / words, at_most=1.2)
    report("  if punctuation marks count as words", keys / tokens)


def from_english() -> None:
    gold = treebank("ewt-ud-dev")
    for with_tags in (False, True):
        counts = annotate(gold, with_tags)
        declaratives = [n for n, s in zip(counts, gold, strict=True) if s.declarative]
        what, most = ("span, head and every tag", None) if with_tags else ("span and head", 1.5)
        report(f"Keys a sentence for {what}", sum(counts) / len(counts), at_most=most)
        report("  on declaratives alone", sum(declaratives) / len(declaratives), at_most=most)
        report("  sentences that took one key", 100 * Counter(counts)[1] / len(counts), "%")
        report("  at most four", 100 * sum(n <= 4 for n in counts) / len(counts), "%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", default=["en", *LANGUAGES], help="the languages")
    codes = parser.parse_args().codes
    if "en" in codes:
        from_english()
    if others := [code for code in codes if code != "en"]:
        from_nothing(others)


if __name__ == "__main__":
    main()
