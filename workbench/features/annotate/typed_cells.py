"""What an annotator types for one word of a tree: its arc, lemma, UPOS or features."""

import re
from collections.abc import Iterable

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, ROOT_RELATION
from workbench.corpus.tagset import UNIVERSAL_TAGS
from workbench.corpus.treebank import UNIVERSAL_RELATIONS
from workbench.models.model import Model
from workbench.store.project import Project

_RELATION = r"[^\W\d_][^\s|]*"
_ARCS = (
    re.compile(rf"(?P<number>\d+)?\s*(?P<relation>{_RELATION})?"),
    re.compile(rf"(?P<relation>{_RELATION})\s+(?P<number>\d+)"),
)
_FEATURE = re.compile(r"[^\s=|]+=[^\s=|,][^\s=|]*")


def read_arc(text: str, length: int) -> tuple[int | None, str | None]:
    """The governor and the relation in a text such as “4 obl”. Either may be left out."""
    typed = next(filter(None, (pattern.fullmatch(text.strip()) for pattern in _ARCS)), None)
    if not typed or not typed[0]:
        raise WorkbenchError("type the governor's number, a relation, or both, as in “4 obl”")
    number, relation = typed["number"], typed["relation"]
    if number and (len(number) > 4 or int(number) > length):
        raise WorkbenchError(f"the words are numbered from 1 to {length}, and 0 makes the root")
    governor = int(number) - 1 if number else None
    if relation == ROOT_RELATION and governor not in (None, ROOT):
        raise WorkbenchError("the root has no governor; type “0” or “root” alone")
    return governor, relation


def read_cell(column: str, text: str) -> str:
    """The value of one of `WORD_COLUMNS`, written as CoNLL-U has it."""
    text = " ".join(text.split())
    if column == "feats":
        return _read_features(text)
    if column == "upos" and text.upper() not in UNIVERSAL_TAGS:
        raise WorkbenchError(f"a UPOS is one of {', '.join(sorted(UNIVERSAL_TAGS))}")
    if not text:
        raise WorkbenchError("a lemma cannot be empty")
    return text.upper() if column == "upos" else text


def _read_features(text: str) -> str:
    """They may be parted by bars or by spaces, and are put in the order that UD asks for."""
    tidy = re.sub(r" ?([=,]) ?", r"\1", "" if text == "_" else text)
    features: dict[str, str] = {}
    for feature in tidy.replace("|", " ").split():
        if not _FEATURE.fullmatch(feature):
            raise WorkbenchError(f"“{feature}” is no feature; write each as in Number=Sing")
        name, values = feature.split("=")
        if name in features:
            raise WorkbenchError(f"{name} is given twice; part two values with a comma")
        features[name] = ",".join(sorted(filter(None, values.split(",")), key=str.lower))
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))


def known_relations(project: Project, model: Model | None, shown: Iterable[str]) -> list[str]:
    """The model's, the commonest first, then those on screen, the project's, and lastly UD's."""
    own, universal = sorted(project.sentences.relations()), sorted(UNIVERSAL_RELATIONS)
    return list(dict.fromkeys((*(model.relations if model else ()), *shown, *own, *universal)))


def completion(text: str, names: Iterable[str]) -> str:
    """The rest of the first name that the text ends by beginning. A whole name gets nothing."""
    typed = re.sub(r"^\s*\d*\s*", "", text).lower()
    fitting = [name for name in names if typed and name.lower().startswith(typed)]
    is_whole = any(len(name) == len(typed) for name in fitting)
    return fitting[0][len(typed) :] if fitting and not is_whole else ""
