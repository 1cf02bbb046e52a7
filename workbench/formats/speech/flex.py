"""FLEx interlinear texts. A phrase's words are the text, and its glosses and translation fields."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from workbench.corpus.sentence import Sentence
from workbench.formats.columns import word_rows
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, SPEAKER, TRANSLATION, seconds, tidy
from workbench.formats.interface import Format
from workbench.formats.markup import Element, parse_xml, text_of
from workbench.formats.records import NumberedLine
from workbench.formats.speech.word_classes import universal_tag

_FIELDS = {"gls": TRANSLATION, "lit": "literal_translation", "note": "note", "segnum": "segment"}
_TIMES = {"start": "begin-time-offset", "end": "end-time-offset"}


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    root = parse_xml(context.whole_text(lines), context.file)
    used = Counter(item.get("lang", "") for item in root.iterfind(".//item[@type='txt']"))
    systems = [name for name, _ in used.most_common()] or [""]
    system = (context.chosen("text_in", "writing system", systems) or systems)[0]
    context.guess("text_in", system, systems)
    texts = list(root.iter("interlinear-text"))
    titles = Counter(_item(text, "title") for text in texts)
    for text in texts:
        if len(texts) > 1:
            context.start_document(title if titles[title := _item(text, "title")] == 1 else "")
        context.describe_document({n: _item(text, n) for n in ("title", "source", "genre")})
        for phrase in text.iterfind(".//phrases/*"):
            with context.sentence_at(phrase.sourceline):
                yield from _phrase(phrase, system, context)


def _phrase(phrase: Element, system: str, context: Context) -> Iterator[Sentence]:
    words, text = phrase.findall("words/word"), _item(phrase, "txt", system)
    found = {name: _item(phrase, kind) for kind, name in _FIELDS.items()}
    times = {name: phrase.get(key, "")[:12] for name, key in _TIMES.items()}
    found |= {name: seconds(int(time)) for name, time in times.items() if time.isdecimal()}
    found[SPEAKER] = phrase.get("speaker", "")
    found[GLOSS] = " ".join(filter(None, (_morphs(w, "gls") or _item(w, "gls") for w in words)))
    found["morphemes"] = " ".join(filter(None, (_morphs(word, "txt") for word in words)))
    if rows := [row for word in words for row in _rows(word, system)]:
        yield word_rows.sentence(rows, context, tidy(found.items()), text)
    else:
        yield from context.sentences(phrase.sourceline, text, tidy(found.items()))


def _rows(word: Element, system: str) -> list[word_rows.WordRow]:
    if marks := _item(word, "punct"):
        return [{"FORM": m[0], "UPOS": "PUNCT"} for m in re.finditer(r"\w+|(\S)\1*", marks)]
    stems = (m for m in word.iter("morph") if m.get("type", "").endswith(("stem", "root")))
    row = {
        "FORM": _item(word, "txt", system),
        "LEMMA": next((_item(stem, "cf") for stem in stems), ""),
        "XPOS": universal_tag(_item(word, "pos")),
    }
    return [tidy(row.items())] if row["FORM"] else []


def _item(parent: Element, kind: str, system: str = "") -> str:
    """The first of its kind that has text, in this writing system if there is one."""
    items = sorted(parent.iterfind(f"item[@type='{kind}']"), key=lambda i: i.get("lang") != system)
    return next(filter(None, map(text_of, items)), "")


def _morphs(word: Element, kind: str) -> str:
    return "-".join(filter(None, (_item(morph, kind).strip("-") for morph in word.iter("morph"))))


FORMAT = Format(
    "FLEx", ".flextext", read, signature=re.compile(r"\A<[^\0]{0,999}<interlinear-text\b")
)
