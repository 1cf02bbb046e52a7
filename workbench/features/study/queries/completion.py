"""The names and values that may complete what is being typed in CQL or a tree pattern."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from workbench.corpus.tagset import CLASS_PREFIX
from workbench.features.study.index import Index, labels_among
from workbench.features.study.queries.cql import is_cql
from workbench.features.study.queries.features import feature_names, features_in
from workbench.features.study.queries.grew_text import is_tree_pattern, syntax_alone
from workbench.features.study.queries.patterns import escaped
from workbench.features.study.queries.query import MAX_CHARACTERS, SENTENCE
from workbench.features.study.queries.terms import COLUMNS, SPAN_ATTRIBUTES, WORD_ATTRIBUTES
from workbench.features.study.queries.tree_terms import WORD_FEATURES

MOST = 12
_LOOKED_BACK = 300  # characters before the cursor
_BARE = re.compile(r"\w+(?:[:@]\w+)*")
_CLOSED = r'"(?:\\.|[^"\\])*"'
_TYPED = r'(?P<quote>")?(?P<typed>(?(quote)[^"\n]*|[\w:@]*))\Z'
_EARLIER = rf"(?:(?:{_CLOSED}|[\w:@]+)\s*\|\s*)*"
_TREE_LABEL = re.compile(rf"-\[\s*\^?\s*{_EARLIER}{_TYPED}")
_TREE_VALUE = re.compile(rf"(?P<meta>\bmeta\.)?\b(?P<name>\w+)\s*(?:=|<>)\s*{_EARLIER}{_TYPED}")
_TREE_FEATURE = re.compile(r"(?:(?P<meta>\bmeta\.)|\w\$?\.|(?:(?<!-)\[|,)\s*!?)(?P<typed>\w*)\Z")
_CQL_VALUE = re.compile(r'\b(?P<name>\w+)\s*!?==?\s*(?:"(?:[^"]*\|)?(?P<typed>[^"|]*))?\Z')
_CQL_TAG = re.compile(r"<(?P<label>[^\s<>/]+)\s[^<>]*\Z")


class Completion(NamedTuple):
    start: int  # Each option replaces the text from here up to the cursor.
    options: list[str]


class Completer:
    """It keeps the values of one index in the order of their frequency, so use a worker."""

    def __init__(self, index: Index) -> None:
        self._index, self._ranked = index, dict[str, list[str]]()

    def complete(self, before: str) -> Completion:
        """What may follow the text `before` the cursor. A plain query has no completion."""
        if len(before) <= MAX_CHARACTERS and is_tree_pattern(before):
            typed, options = self._in_tree_pattern(before)
        elif len(before) <= MAX_CHARACTERS and (is_cql(before) or before.strip() in ("[", "<")):
            typed, options = self._in_cql(before[-_LOOKED_BACK:], syntax_alone(before))
        else:
            typed, options = "", []
        return Completion(len(before) - len(typed), [] if options == [typed] else options)

    def _in_tree_pattern(self, before: str) -> tuple[str, list[str]]:
        syntax, line = syntax_alone(before), before[-_LOOKED_BACK:].rpartition("\n")[2]
        if syntax.count("{") <= syntax.count("}"):
            typed = re.split(r"[\s}]", line)[-1]
            return typed, _fitting(typed, ("with { ", "without { ", "pattern { ")) if typed else []
        if found := _TREE_LABEL.search(line) or _TREE_VALUE.search(line):
            name, typed = found.groupdict().get("name", "label"), found["typed"]
            values = self._field(name) if found.groupdict().get("meta") else self._values(name)
            written = (_spelled(value, bool(found["quote"])) for value in _fitting(typed, values))
            return (found["quote"] or "") + typed, list(written)
        is_in_call = syntax.rfind("(") > syntax.rfind(")")
        if '"' not in syntax and not is_in_call and (found := _TREE_FEATURE.search(line)):
            names = self._field_names if found["meta"] else self._names(WORD_FEATURES)
            return found["typed"], _fitting(found["typed"], names)
        return "", []

    def _in_cql(self, before: str, syntax: str) -> tuple[str, list[str]]:
        is_in_word = syntax.rfind("[") > syntax.rfind("]")
        tag = None if is_in_word else _CQL_TAG.search(syntax)
        of_sentence = tag is not None and tag["label"] == SENTENCE
        if (found := _CQL_VALUE.search(before)) and (found["typed"] is None) != ('"' in syntax):
            values = self._field(found["name"]) if of_sentence else self._values(found["name"])
            opening, typed = '"' if found["typed"] is None else "", found["typed"] or ""
            return typed, [f'{opening}{escaped(value)}"' for value in _fitting(typed, values)]
        typed = re.split(r"\W", before)[-1]
        last_sign = syntax.removesuffix(typed).rstrip()[-1:]
        if '"' in syntax:
            return "", []
        if is_in_word and last_sign in "[&|!(":
            return typed, _fitting(typed, self._names(WORD_ATTRIBUTES))
        if tag is not None and typed:
            return typed, _fitting(typed, self._field_names if of_sentence else SPAN_ATTRIBUTES)
        if syntax.removesuffix(typed).endswith(("<", "</")):
            return typed, _fitting(typed, [*self._values("<label>"), SENTENCE])
        return "", []

    @property
    def _field_names(self) -> list[str]:
        return [name.replace(" ", "_") for name in self._index.fields.names]

    def _names(self, own: Iterable[str]) -> list[str]:
        return [*own, *feature_names(self._index)]

    def _field(self, typed: str) -> list[str]:
        fields = self._index.fields
        name = dict(zip(self._field_names, fields.names, strict=True)).get(typed)
        return fields.column(name).values if name else []

    def _values(self, name: str) -> list[str]:
        name = name.removeprefix("head_")
        if name not in self._ranked:
            self._ranked[name] = self._read(name)
        return self._ranked[name]

    def _read(self, name: str) -> list[str]:
        index = self._index
        match name:
            case "tag" | "pos":
                return [*index.tagset.coarse, *(CLASS_PREFIX + c for c in index.tagset.classes)]
            case "clause":
                return ["main", "other"]
            case "<label>" | "head" | "main_head":
                return [label.replace(" ", "_") for label in labels_among(index.labels)]
            case "word" | "form" | "lemma":
                column = index.lemmas if name == "lemma" else index.forms
                order = np.argsort(-(counts := column.counts()), kind="stable")
                return [column.values[code] for code in order[counts[order] > 0].tolist()]
            case "label":
                return index.values_of("relations")
            case "1" | "2":
                pieces = (f"{label}:".split(":") for label in index.values_of("relations"))
                return list(dict.fromkeys(own[int(name) - 1] for own in pieces))
            case _ if name in COLUMNS:
                return index.values_of(COLUMNS[name])
        cells = index.values_of("feats")
        return [
            value for value, _ in Counter(features_in(c).get(name, "") for c in cells).most_common()
        ]


def _fitting(typed: str, options: Iterable[str]) -> list[str]:
    start = typed.casefold()
    fitting = (option for option in options if option and option.casefold().startswith(start))
    return list(itertools.islice(fitting, MOST))


def _spelled(value: str, quoted: bool) -> str:
    if not quoted and _BARE.fullmatch(value):
        return value
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))
