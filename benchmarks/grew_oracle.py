"""Random tree patterns, each with a brute-force matcher that shares no code with the product's.

A tree is a list of words, each a dictionary of its features, `head` and `deprel`. Word 0 is
Grew's anchor. The matcher tries every assignment of words to the names.
"""

import operator
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Tree = list[dict[str, Any]]
Assignment = dict[str, int]
_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">=": operator.ge}


def read_trees(text: str) -> list[Tree]:
    trees = []
    for sentence in text.strip().split("\n\n"):
        tree: Tree = [{"form": "__0__", "head": None, "deprel": None}]
        for cells in (line.split("\t") for line in sentence.splitlines()):
            if cells[0].isdigit():
                word = dict(zip(("lemma", "upos", "xpos"), cells[2:5], strict=True))
                word = {name: value for name, value in word.items() if value != "_"}
                for name, value in re.findall(r"([^|=]+)=([^|]+)", cells[5]):
                    word[name.replace("[", "__").replace("]", "")] = value
                tree.append(word | {"form": cells[1], "head": int(cells[6]), "deprel": cells[7]})
        trees.append(tree)
    return trees


class Statement(NamedTuple):
    text: str
    names: tuple[str, ...]
    holds: Callable[..., bool]  # of a tree and the word of each of `names`
    governor: str = ""  # the name that may be the anchor


class Request(NamedTuple):
    pattern: list[Statement]
    filters: list[tuple[str, list[Statement]]]

    @property
    def text(self) -> str:
        blocks = [("pattern", self.pattern), *self.filters]
        return "\n".join(f"{kind} {{ {'; '.join(s.text for s in own)} }}" for kind, own in blocks)

    def hits(self, trees: Sequence[Tree]) -> list[tuple[int, list[tuple[str, int]]]]:
        """Each hit's sentence, and its names with their words, counted from 1."""
        return sorted(
            (number, sorted(found.items()))
            for number, tree in enumerate(trees)
            for found in assignments(tree, self.pattern, {})
            if all(
                (next(assignments(tree, own, found), None) is not None) == (kind == "with")
                for kind, own in self.filters
            )
        )


def assignments(tree: Tree, block: list[Statement], given: Assignment) -> Iterator[Assignment]:
    for statement in block:
        is_decided = all(name in given for name in statement.names)
        if is_decided and not statement.holds(tree, *(given[name] for name in statement.names)):
            return
    name = next((n for statement in block for n in statement.names if n not in given), None)
    if name is None:
        yield given
        return
    taken = [] if "$" in name else [word for other, word in given.items() if "$" not in other]
    for word in range(0 if any(s.governor == name for s in block) else 1, len(tree)):
        if word not in taken:
            yield from assignments(tree, block, given | {name: word})


def _dominates(tree: Tree, upper: int, lower: int) -> bool:
    head = tree[lower]["head"]
    return head is not None and (head == upper or _dominates(tree, upper, head))


class Generator:
    def __init__(self, trees: Sequence[Tree], seed: int) -> None:
        self._words = [word for tree in trees for word in tree[1:]]
        self._random = random.Random(seed)

    def request(self) -> Request:
        draw = self._random
        names = draw.sample(["V", "X", "Y", "Z$"], draw.choice([1, 2, 2, 3]))
        pattern = [self._about_one(names[0])]
        for place, name in enumerate(names[1:], 1):
            pair = draw.sample([name, draw.choice(names[:place])], 2)
            pattern.append(self._arc(*pair) if draw.random() < 0.6 else self._about_two(*pair))
        pattern += self._statements(names, draw.randint(0, 1))
        draw.shuffle(pattern)
        filters = [
            (draw.choice(["with", "without"]), self._statements([*names, "A", "B$"], n))
            for n in draw.choices([1, 2], k=draw.choice([0, 0, 1, 2]))
        ]
        return Request(pattern, filters)

    def _statements(self, names: list[str], count: int) -> list[Statement]:
        draw, kinds = self._random, (self._arc, self._about_two)
        return [
            draw.choice(kinds)(*draw.sample(names, 2))
            if len(names) > 1 and draw.random() < 0.6
            else self._about_one(draw.choice(names))
            for _ in range(count)
        ]

    def _feature(self) -> tuple[str, str]:
        word = self._random.choice(self._words)
        name = self._random.choice([*sorted(word.keys() - {"head", "deprel"}), "upos", "upos"])
        return name, word[name]

    def _test(self) -> tuple[str, Callable[[dict[str, Any]], bool]]:
        name, value = self._feature()
        other = self._random.choice(self._words).get(name, value)
        one, two = (v.replace("\\", "\\\\").replace('"', '\\"') for v in (value, other))
        letter = value[0] if value[0].isascii() and value[0].isalpha() else "a"
        return self._random.choice(
            [
                (f'{name}="{one}"', lambda w: w.get(name) == value),
                (f'{name} = "{one}"|"{two}"', lambda w: w.get(name) in (value, other)),
                (f'{name}<>"{one}"|"{two}"', lambda w: w.get(name) not in (value, other, None)),
                (name, lambda w: name in w),
                (f"!{name}", lambda w: name not in w),
                (f'{name}=re"{letter}.*"', lambda w: w.get(name, "").startswith(letter)),
                (f"{name}=/.*{letter}/i", lambda w: w.get(name, "")[-1:].lower() == letter.lower()),
            ]
        )

    def _label(self) -> tuple[str, Callable[[str], bool]]:
        one, two = (self._random.choice(self._words)["deprel"] for _ in range(2))
        main = one.split(":")[0]
        return self._random.choice(
            [
                ("->", lambda label: True),
                (f"-[{one}]->", lambda label: label == one),
                (f"-[{one}|{two}]->", lambda label: label in (one, two)),
                (f"-[^{one}|{two}]->", lambda label: label not in (one, two)),
                (f"-[1={main}]->", lambda label: label.split(":")[0] == main),
                (f"-[1<>{main}, !2]->", lambda label: label != main and ":" not in label),
                (f'-[re".*{one[-1]}"]->', lambda label: label.endswith(one[-1])),
            ]
        )

    def _arc(self, upper: str, lower: str) -> Statement:
        arrow, fits = self._label()

        def holds(tree: Tree, x: int, y: int) -> bool:
            return tree[y]["head"] == x and fits(tree[y]["deprel"])

        return Statement(f"{upper} {arrow} {lower}", (upper, lower), holds, upper)

    def _about_one(self, name: str) -> Statement:
        (a, first), (b, second), (arrow, fits) = self._test(), self._test(), self._label()
        dotted = f"!{name}.{a[1:]}" if a.startswith("!") else f"{name}.{a}"
        text, holds = self._random.choice(
            [
                (f"{name} []", lambda t, x: True),
                (f"{name} [{a}]", lambda t, x: first(t[x])),
                (dotted, lambda t, x: first(t[x])),
                (f"{name} [{a}, {b}]", lambda t, x: first(t[x]) and second(t[x])),
                (f"{name} [{a}]|[{b}]", lambda t, x: first(t[x]) or second(t[x])),
                (f"* {arrow} {name}", lambda t, x: x > 0 and fits(t[x]["deprel"])),
                (
                    f"{name} {arrow} *",
                    lambda t, x: any(w["head"] == x and fits(w["deprel"]) for w in t),
                ),
            ]
        )
        return Statement(text, (name,), holds, name if text.endswith("> *") else "")

    def _about_two(self, one: str, two: str) -> Statement:
        sign, compare = self._random.choice([*_COMPARISONS.items()])
        amount, (name, _) = self._random.randint(-2, 4), self._feature()

        def agree(tree: Tree, x: int, y: int) -> bool | None:
            return tree[x][name] == tree[y][name] if name in tree[x] and name in tree[y] else None

        text, holds = self._random.choice(
            [
                (f"{one} < {two}", lambda t, x, y: x + 1 == y),
                (f"{one} > {two}", lambda t, x, y: x - 1 == y),
                (f"{one} << {two}", lambda t, x, y: x < y),
                (f"{one} ->> {two}", _dominates),
                (f"delta({one},{two}) {sign} {amount}", lambda t, x, y: compare(y - x, amount)),
                (
                    f"length({one}, {two}) {sign} {amount}",
                    lambda t, x, y: compare(abs(y - x), amount),
                ),
                (f"{one}.{name} = {two}.{name}", lambda t, x, y: agree(t, x, y) is True),
                (f"{one}.{name} <> {two}.{name}", lambda t, x, y: agree(t, x, y) is False),
            ]
        )
        return Statement(text, (one, two), holds)


def found_by(hits: Any) -> list[tuple[int, list[tuple[str, int]]]]:
    """The product's hits, in the form of `Request.hits`."""
    firsts = hits.index.starts[hits.sentences]
    words = {name: ((at - firsts + 1) * (at >= 0)).tolist() for name, at in hits.parts.items()}
    return sorted(
        (sentence, sorted((name, own[row]) for name, own in words.items()))
        for row, sentence in enumerate(hits.sentences.tolist())
    )
