"""Putting texts in the order of a language's alphabet."""

from collections.abc import Callable

from workbench.corpus.folding import fold, unaccented


def alphabetical(code: str) -> Callable[[str], bytes]:
    """A key to sort by. Case only breaks ties, and numbers go by their value: 2 before 10.

    A language that ICU lacks, or no code, has Unicode's default order.
    """
    try:
        import icu
    except ModuleNotFoundError:  # It has no wheel for this Python, so accents are merely ignored.
        return lambda text: f"{unaccented(fold(text, code))}\0{text}".encode()

    collator = icu.Collator.createInstance(icu.Locale.forLanguageTag(code or "und"))
    collator.setAttribute(icu.UCollAttribute.NUMERIC_COLLATION, icu.UCollAttributeValue.ON)
    key: Callable[[str], bytes] = collator.getSortKey
    return key
