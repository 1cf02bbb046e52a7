"""The records of a JSON or JSON Lines file, however it is spread over lines."""

import itertools
import json
import operator
import re
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.formats.context import Context
from workbench.formats.fields import word_count
from workbench.formats.limits import MAX_DOCUMENT_BYTES, check_size
from workbench.formats.records import NumberedLine

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_MANY_KEYS = 10
_DEEPEST = 6


def values(lines: Iterable[NumberedLine], context: Context) -> Iterator[tuple[int, Any]]:
    """Each value with its first line. For one that is not JSON, the error stands in its place."""
    for number, text in _texts(lines, context):
        try:
            yield number, load(text)
        except WorkbenchError as error:
            yield number, error


def _texts(lines: Iterable[NumberedLine], context: Context) -> Iterator[NumberedLine]:
    """An array that is spread over lines gives its items. A broken line costs only itself."""
    pending, first, depth, size, in_array = list[str](), 0, 0, 0, False
    for number, line in _whole_lines(lines, context):
        if pending and line[0] == "{" and pending[-1][-1] not in ",:[":
            yield first, "".join(pending)
            pending = []
        if not pending:
            if line[0] == "[" and not in_array and _opened(line) > 0:
                line, in_array = line[1:].lstrip(), True
            if line.strip("],") == "" or line.startswith(("#", "//")):
                continue
            first, depth, size = number, 0, 0
        pending.append(line)
        depth, size = depth + _opened(line), size + len(line)
        check_size(context.file, "one value", size, MAX_DOCUMENT_BYTES)
        if depth <= 0:
            text = "".join(pending).strip(",")
            yield first, text.removesuffix("]") if depth and in_array else text
            pending = []
    if pending:
        yield first, "".join(pending)


def _whole_lines(lines: Iterable[NumberedLine], context: Context) -> Iterator[NumberedLine]:
    for number, pieces in itertools.groupby(lines, key=operator.itemgetter(0)):
        if line := context.whole_text((1, text) for _, text in pieces).strip():
            yield number, line


def _opened(line: str) -> int:
    bare = _STRING.sub("", line)
    return bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")


def load(text: str) -> Any:
    try:
        value = json.loads(text, parse_float=_number)
        if "\\ud" in text.lower():  # Half a surrogate pair could be neither stored nor written.
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise WorkbenchError(f"not valid JSON at column {error.colno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise WorkbenchError("the JSON nests too deep, or has a broken value") from error
    return value


def _number(text: str) -> float:
    """Data frames write whole numbers as 2.0 if their column has gaps."""
    return int(number) if (number := float(text)).is_integer() else number


def records(
    value: Any, own_keys: frozenset[str], key: str = "text", depth: int = 0
) -> Iterator[Any]:
    """The objects that hold sentences, with the keys of objects inside them as `user.name`.

    One whose prose lies in a list gives that list's items, each with its other keys. The values of
    `own_keys` are left as they are.
    """
    value = _keyed_as_list(value)
    if isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            yield from records(each, own_keys, key, depth + 1)
    elif isinstance(value, dict):
        flat = dict(_flattened(value, own_keys))
        lists = [name for name in flat if isinstance(flat[name], list) and name not in own_keys]
        inner = max(lists, key=lambda name: _prose(flat[name]), default="")
        has_text = any(flat.get(name) for name in ("words", "tokens", "text", "sentence"))
        own = max((_prose(each) for each in flat.values() if isinstance(each, str)), default=0)
        if not inner or has_text or _prose(flat[inner]) <= own:
            yield flat
            return
        for each in records(flat.pop(inner), own_keys, inner, depth + 1):
            yield flat | each if isinstance(each, dict) else each
    else:
        yield {key: value} if isinstance(value, str) and depth else value


def _keyed_as_list(value: Any) -> Any:
    """An object of records or texts by their ids as a list, each with its `id`. Others as given."""
    kinds = set(map(type, value.values())) if isinstance(value, dict) else None
    if kinds == {str} and (all(map(str.isdecimal, value)) or _has_many_texts(value)):
        listed = [{"id": key, "text": text} for key, text in value.items()]
    elif kinds == {dict} and (rows := _rows_of_columns(value)):
        listed = rows
    elif kinds == {dict} and (_has_ids(value) or _has_many_texts(value)):
        listed = [{"id": key} | each for key, each in value.items()]
    else:
        return value
    return listed if any(map(_prose, listed)) else value


def _has_ids(objects: dict[str, dict[str, Any]]) -> bool:
    """Whether every key has a digit, or else each of several objects has a text."""
    if all(any(map(str.isdigit, key)) for key in objects):
        return True
    return len(objects) > 1 and all("text" in each for each in objects.values())


def _has_many_texts(value: dict[str, Any]) -> bool:
    """Whether too many of its values are prose for it to be one record."""
    return len(value) >= _MANY_KEYS and 2 * sum(map(bool, map(_prose, value.values()))) > len(value)


def _rows_of_columns(columns: dict[str, dict[str, Any]]) -> list[dict[str, Any]] | None:
    """The rows of a data frame as pandas saves it: each column's cells by their row's number."""
    rows = next(iter(columns.values())).keys()
    if not all(map(str.isdecimal, rows)) or any(c.keys() != rows for c in columns.values()):
        return None
    return [{name: cells[row] for name, cells in columns.items()} for row in rows]


def _flattened(
    value: dict[str, Any], own_keys: frozenset[str], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    for key, each in value.items():
        name = prefix + key.strip()
        name = name.lower() if name.lower() in own_keys else name
        each = each if name in own_keys else _keyed_as_list(each)
        if isinstance(each, dict) and name not in own_keys and name.count(".") < _DEEPEST:
            yield from _flattened(each, own_keys, f"{name}.")
        else:
            yield name, each


def _prose(value: Any, depth: int = 0) -> int:
    """How many words lie in its strings of four or more. A list of tokens counts as a string."""
    if isinstance(value, str):
        return count if (count := word_count(value)) > 3 or value.endswith((".", "?", "!")) else 0
    if depth > _DEEPEST or not isinstance(value, list | dict):
        return 0
    if isinstance(value, dict) and isinstance(
        words := value.get("words", value.get("tokens")), list
    ):
        return len(words)
    return sum(
        _prose(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value)
    )
