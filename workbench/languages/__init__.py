"""What each language brings. A language without a package of its own has the shared defaults."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.languages import catalogue, codes
from workbench.languages.english.package import ENGLISH
from workbench.languages.language import Language
from workbench.languages.splitting.icu import IcuSplitter

__all__ = ["ENGLISH", "Language", "get_language", "language_from_dict"]

_PACKAGES = {
    "en": ENGLISH,
}


@functools.cache
def get_language(code: str) -> Language:
    """The language with this BCP 47 code, or this name in English. Any well-formed code will do."""
    if code in _PACKAGES:
        return _PACKAGES[code]
    try:
        code = codes.standard_code(code)
    except WorkbenchError:  # The catalogue has names, such as Cantonese, that ISO 639 lacks.
        if not (code := catalogue.code_named(code.strip())):
            raise
    if package := _PACKAGES.get(code.partition("-")[0]):
        return replace(package, code=code)
    return Language(code, IcuSplitter(code))


def language_from_dict(data: Mapping[str, Any]) -> Language:
    """The inverse of `Language.to_dict`. Model files of format 1 are English, and say nothing."""
    language = get_language(data.get("language", "en"))
    if "splitter" not in data:
        return language
    splitter = language.splitter.restored(data["splitter"])
    return replace(language, splitter=splitter, checks_agreement=bool(data["checks_agreement"]))
