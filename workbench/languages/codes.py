"""Languages' codes, names and older encodings. The libraries take a while to load."""

import contextlib
import functools
import re

from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import unaccented

_LONGEST_CODE = 64
# The Windows code page stands first. The Western ones of DOS and the Mac are left out, because
# they win over it on short files: £5 is then read as ú5, and sœur as súur.
_BY_SCRIPT = {
    "Arab": ("cp1256", "iso8859-6"),
    "Cyrl": ("cp1251", "koi8-u", "cp866", "iso8859-5"),
    "Grek": ("cp1253", "iso8859-7"),
    "Hans": ("gb18030",),
    "Hant": ("cp950",),
    "Hebr": ("cp1255",),
    "Jpan": ("cp932", "euc_jp"),
    "Kore": ("cp949",),
    "Latn": ("cp1252",),
    "Thai": ("cp874",),
}
_LATIN_BY_LANGUAGE = {
    code: encodings
    for encodings, languages in {
        ("cp1250", "iso8859-2", "cp852"): "bs cs dsb hr hsb hu pl ro sh sk sl sq sr tk",
        ("cp1254", "cp857"): "az crh gag ku tr uz",
        ("cp1257", "iso8859-13", "iso8859-4"): "lt lv",
        ("cp1257", "cp1252", "iso8859-15"): "et",
        ("cp1252", "iso8859-15"): "fi fr",
        ("cp1258",): "vi",
        ("iso8859-3", "cp1252"): "eo mt",
    }.items()
    for code in languages.split()
}
_REMARK = re.compile(r" \((?:macrolanguage|\d+-)\)")


def standard_code(typed: str) -> str:
    """The usual form of a code, or the code of a name: `DE_at` is `de-AT`, and `German` is `de`."""
    import langcodes

    typed = typed.strip()
    language = re.split("[-_]", typed)[0]
    if len(language) > 3 or " " in typed:
        for name, code in codes_by_name().items():
            if name.casefold() == typed.casefold():
                return code
    elif language.isalpha() and len(typed) <= _LONGEST_CODE:
        try:  # Left to itself, the library would turn Tagalog (tl) into Filipino.
            return str(langcodes.Language.get(typed, normalize=len(language) == 3).to_tag())
        except ValueError:
            pass
    raise WorkbenchError(
        f"“{typed[:_LONGEST_CODE]}” is no language's code or name; give a BCP 47 code such as "
        "de or pt-BR, or qaa for a language that has none"
    )


@functools.cache
def codes_by_name() -> dict[str, str]:
    """Every language of ISO 639-3, by each of its names in English."""
    import iso639

    found: dict[str, str] = {}
    # Those with a two-letter code come first, and so keep a name that they share.
    for language in sorted(iso639.iter_langs(), key=lambda each: not each.pt1):
        if code := language.pt1 or language.pt3:
            for name in (language.name, *language.other_names()):
                if ", " not in name:  # as in "Greek, Modern"
                    found.setdefault(_REMARK.sub("", name), code)
    return found | {"Greek": "el"}


@functools.cache
def name_of(code: str) -> str:
    import iso639

    language, _, variety = code.partition("-")
    if not iso639.is_language(language, ("pt1", "pt3")):
        return code
    name = _REMARK.sub("", iso639.Lang(language).name)
    return f"{name} ({variety})" if variety else name


@functools.cache
def older_encodings(code: str) -> tuple[str, ...]:
    """Python's names for the code pages of the language's script; none if it had none."""
    import langcodes

    script = langcodes.Language.get(code).maximize().script
    own = _LATIN_BY_LANGUAGE.get(code.partition("-")[0]) if script == "Latn" else None
    return own or _BY_SCRIPT.get(script or "", ())


def search(typed: str, most: int = 200) -> list[tuple[str, str]]:
    """The names and codes of the languages that `typed` may mean, the likeliest first."""
    sought = unaccented(typed.strip().casefold())
    if not sought:
        return []

    def rank(entry: tuple[str, str]) -> tuple[bool, bool, bool, str]:
        name = unaccented(entry[0].casefold())
        return name != sought, len(entry[1]) > 2, not name.startswith(sought), name

    begins_a_word = re.compile(rf"(?<!\w){re.escape(sought)}").search
    named = codes_by_name().items()
    found = sorted(
        (entry for entry in named if begins_a_word(unaccented(entry[0].casefold()))), key=rank
    )
    with contextlib.suppress(WorkbenchError):
        code = standard_code(typed)
        if code not in (own for _, own in found[:1]):
            # Three letters are more often the start of a well-known name than a code.
            is_start = len(sought) == 3 and bool(found) and rank(found[0])[1:3] == (False, False)
            found.insert(is_start, (name_of(code), code))
    first_names: dict[str, str] = {}
    for name, code in found:
        first_names.setdefault(code, name)
    return [(name, code) for code, name in first_names.items()][:most]
