"""What a language starts with: its base model, and the lexicon and rules that come from it.

The English base model ships. Those of other languages are added by the user, and each is one
model file in the user's folder, with a card inside that says where it came from.
"""

import functools
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError
from workbench.core.paths import user_folder
from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import Tagset
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Rules
from workbench.languages import ENGLISH, Language, get_language
from workbench.lexicon.lexicon import Lexicon

if TYPE_CHECKING:
    from workbench.models.model import Model

_SUFFIX = ".npz"


@dataclass(frozen=True)
class ModelCard:
    """What a base model learned from, and how well it does."""

    treebank: str
    credit: str
    licence: str
    words: int  # that it was trained on
    test: str = ""  # what it was scored on
    scores: Mapping[str, float] = field(default_factory=dict)  # in percent, by measure
    remarks: tuple[str, ...] = ()


_ENGLISH_CARD = ModelCard(
    "UD English EWT",
    "UD English EWT, by Silveira, Dozat, Schuster, Connor, de Marneffe, Schneider, Chi, Bowman, "
    "Manning, Zhu, Galbraith and Bauer",
    "CC BY-SA 4.0",
    204_577,
)


@dataclass(frozen=True)
class BaseModel:
    """The model that serves every project of a language, until a project has a better one."""

    code: str
    path: Path | None = None  # `None` for the one that ships
    version: str = ""  # It changes when the file is replaced, and is empty for the one that ships.

    @property
    def name(self) -> str:
        return f"{get_language(self.code).name} model"

    def card(self) -> ModelCard:
        from workbench.store.model_file import read_card

        if self.path is None:
            return _ENGLISH_CARD
        try:
            stored = read_card(self.path)
            return replace(ModelCard(**stored), remarks=tuple(stored["remarks"]))
        except (WorkbenchError, TypeError, KeyError) as error:
            raise self._unreadable("it is damaged") from error

    def load(self, trees: bool = True) -> "Model":
        """Without `trees` it is quicker, and the model may lack the stages that only they need."""
        from workbench.store import model_file

        if self.path is None:
            if trees:
                return model_file.shipped_model()
            return model_file.load_model(model_file.SHIPPED_MODEL, trees)
        try:
            return _load(self.path, self.version, trees)
        except WorkbenchError as error:
            raise self._unreadable(str(error).removeprefix(f"{self.path}: ")) from error

    def _unreadable(self, cause: str) -> WorkbenchError:
        return WorkbenchError(
            f"the {self.name} cannot be read: {cause}; add the language again, or remove it"
        )


_SHIPPED = BaseModel(ENGLISH.code)


def base_model(code: str) -> BaseModel | None:
    """The language's model. A variety such as `de-AT` that has none gets that of `de`."""
    subtags = get_language(code).code.split("-")
    for length in range(len(subtags), 0, -1):
        if added := _added("-".join(subtags[:length])):
            return added
    return _SHIPPED if subtags[0] == _SHIPPED.code else None


def require_base_model(code: str = ENGLISH.code) -> BaseModel:
    if base := base_model(code):
        return base
    language = get_language(code)
    raise WorkbenchError(
        f"there is no model of {language.name}; add one with “hypertag languages add "
        f"{language.code}”, or in the window under File › Languages"
    )


def base_models() -> list[BaseModel]:
    """All that there are, in the order of their codes."""
    found = {_SHIPPED.code: _SHIPPED}
    for path in _folder().glob(f"*{_SUFFIX}"):
        if _is_code(path.stem) and (added := _added(path.stem)):
            found[added.code] = added
    return [found[code] for code in sorted(found)]


def chosen_model(file: Path | None, code: str | None, trees: bool = True) -> "Model":
    """The model in the `file`, which must be of any language named, or else a base model."""
    from workbench.store.model_file import load_model

    if file is None:
        return require_base_model(ENGLISH.code if code is None else code).load(trees)
    model = load_model(file, trees)
    theirs, named = model.lexicon.language, None if code is None else get_language(code)
    if named and named.code.partition("-")[0] != theirs.code.partition("-")[0]:
        raise WorkbenchError(f"{file}: it is a model of {theirs.name}, and not of {named.name}")
    return model


def named_model(name: str | PathLike[str]) -> "Model":
    """The model in that file or, for a language's name or code, that language's base model."""
    is_language = name == "english" or (
        isinstance(name, str) and not Path(name).exists() and _names_a_language(name)
    )
    if is_language:
        return require_base_model(str(name)).load()
    return chosen_model(Path(name), None)


def require_writable_folder() -> None:
    """Raise now, and not after minutes of training, if no model could be kept."""
    nearest = next(each for each in (_folder(), *_folder().absolute().parents) if each.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise _unwritable(error) from error


def keep_base_model(model: "Model", card: ModelCard) -> BaseModel:
    """Store it as its language's base model. An earlier one stays until this is whole."""
    from workbench.store.model_file import save_model

    code = model.lexicon.language.code
    try:
        _folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(error) from error
    save_model(model, _path(code), asdict(card))
    return require_base_model(code)


def remove_base_model(code: str) -> BaseModel:
    """Delete the model of just this code. Models that projects have learned from it stay."""
    language = get_language(code)
    if (added := _added(language.code)) is None:
        if (serving := base_model(code)) is None:
            raise WorkbenchError(f"{language.name} has not been added")
        if serving.path is None:
            raise WorkbenchError(f"the {serving.name} comes with the program, and stays")
        raise WorkbenchError(
            f"{language.name} has no model of its own; it uses that of {serving.code}"
        )
    try:
        _path(added.code).unlink()
    except OSError as error:
        raise WorkbenchError(f"{added.path}: cannot remove it: {error.strerror}") from error
    _load.cache_clear()
    return added


def base_language(language: Language) -> Language:
    """The language, splitting text as its base model does if it has one."""
    base = base_model(language.code)
    if base is None or not language.splitter.learns:
        return language
    return replace(base.load().lexicon.language, code=language.code)


def base_tags(tagset: Tagset, language: Language) -> Mapping[str, str]:
    """The tagset's fine tag for each of the language's own; empty unless all have one."""
    from workbench.models.tag_sources import new_names

    if language.is_english:  # Its tagsets record what has become of each tag.
        return from_english(tagset)
    try:
        return new_names(language.tagset(), tagset)
    except WorkbenchError:
        return {}


def base_lexicon(tagset: Tagset, language: Language = ENGLISH) -> Lexicon:
    """It has the base model's counts, if the tagset derives from that model's."""
    base = base_model(language.code)
    if base is None or not (ours := base_tags(tagset, language)):
        return Lexicon.from_word_list(tagset, base_language(language))
    lexicon, language = base.load().lexicon.retagged(tagset, ours), base_language(language)
    return lexicon if lexicon.language == language else replace(lexicon, language=language)


def base_rules(tagset: Tagset, language: Language) -> Rules:
    """The language's default rules, if it has any and this is their tagset."""
    has_rules = language.rules_file and tagset == language.tagset()
    return default_rules(language) if has_rules else Rules()


def _folder() -> Path:
    return user_folder() / "languages"


def _path(code: str) -> Path:
    return _folder() / f"{code}{_SUFFIX}"


def _added(code: str) -> BaseModel | None:
    try:
        status = (path := _path(code)).stat()
    except OSError:
        return None
    return BaseModel(code, path, f"{code} {status.st_size} {status.st_mtime_ns}")


@functools.lru_cache(2)
def _load(path: Path, version: str, trees: bool) -> "Model":
    """Its `version` is part of the key, so that a model that was replaced is read again."""
    from workbench.store.model_file import load_model

    return load_model(path, trees)


def _is_code(text: str) -> bool:
    return _names_a_language(text) and get_language(text).code == text


def _names_a_language(text: str) -> bool:
    try:
        get_language(text)
    except WorkbenchError:
        return False
    return True


def _unwritable(error: OSError) -> WorkbenchError:
    return WorkbenchError(f"{_folder()}: cannot keep a model there: {error.strerror or error}")
