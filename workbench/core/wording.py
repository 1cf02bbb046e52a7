"""Numbers and users' texts, as messages and labels give them."""

from collections.abc import Sequence


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first few in quotes, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more


def listed(items: Sequence[str], last: str = "and") -> str:
    """As in “a, b and c”."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str = "sentence") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_article(noun: str) -> str:
    return f"{'an' if noun.lstrip('-')[:1].lower() in 'aeiou' else 'a'} {noun}"


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"
