"""From a treebank to a language's base model. Nothing is stored until the model is whole."""

import contextlib
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Progress, Steps, relay
from workbench.core.wording import counted
from workbench.evaluation import raw_text
from workbench.evaluation.testing import score, scored_parts
from workbench.evaluation.word_scores import LAS
from workbench.features.languages.download import DownloadError, download
from workbench.features.languages.reading import TreebankData, count_words, read_treebank
from workbench.features.languages.report import MEASURES
from workbench.features.languages.treebank_files import files_at, files_in
from workbench.formats.archives import ZIP
from workbench.formats.inputs import encodable
from workbench.languages import Language, get_language
from workbench.languages.catalogue import (
    ENOUGH_WORDS,
    RELEASE,
    Treebank,
    treebank_named,
    treebank_of_files,
)
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.base_models import (
    BaseModel,
    ModelCard,
    base_model,
    base_rules,
    keep_base_model,
    require_writable_folder,
)

# The percentage of the training time that has usually passed when each step begins.
_PASSED = {
    "Learning how text is split": 2,
    "Learning tags": 12,
    "Learning subjects": 16,
    "Learning whole spans": 24,
    "Learning phrases": 28,
    "Learning verbs": 53,
    "Learning main clauses": 57,
    "Learning governors": 80,
    "Learning relations": 87,
    "Learning features": 94,
    "Learning lemmas": 99,
}


def source_for(code: str, paths: Sequence[Path], name: str = "") -> Treebank | Sequence[Path]:
    """The user's own files, or else the treebank of that `name`, or else the recommended one."""
    language = get_language(code)
    if paths and name:
        raise WorkbenchError("give either a treebank's files or the name of one to download")
    if paths:
        return paths
    if not name and (base := base_model(code)) and base.path is None:
        raise WorkbenchError(
            f"the {base.name} comes with the program; to use another, name its treebank"
        )
    return treebank_named(language.code, name)


def add_language(code: str, source: Treebank | Sequence[Path]) -> Steps[BaseModel]:
    """Learn the language from a treebank that is to be downloaded, or from files or a folder.

    Its model takes the place of any that was added for the same code.
    """
    language = get_language(code)
    require_writable_folder()
    if isinstance(source, Treebank):
        data = yield from _downloaded(source, language)
        card = _card_of([source], f", release {RELEASE}")
    else:
        name = ", ".join(map(str, source))
        with contextlib.closing(files_at(source)) as files:
            data = yield from read_treebank(name, files, language)
        card = _card_of_files(source, data, language)
    model = yield from _learn(data, language)
    scores = yield from _scores(model, data)
    words = count_words(data.training)
    card = replace(
        card,
        words=words,
        test=f"{data.test_name} ({counted(count_words(data.test), 'word')})",
        scores=scores,
        remarks=(*card.remarks, *data.remarks, *_shortcomings(data, words)),
    )
    yield Progress("Storing the model")
    return keep_base_model(model, card)


def _downloaded(treebank: Treebank, language: Language) -> Steps[TreebankData]:
    # The file has no name, so not even a program that is killed leaves it behind.
    with tempfile.TemporaryFile() as archive:
        yield from download(treebank, archive)
        archive.seek(0)
        if not archive.read(4).startswith(ZIP):
            raise DownloadError(treebank, "the answer is not a zip archive")
        name = "the answer"
        try:
            with contextlib.closing(files_in(name, archive)) as files:
                own = (file for file in files if file.treebank == treebank.files)
                return (yield from read_treebank(name, own, language))
        except WorkbenchError as error:
            cause = str(error).removeprefix(f"{name}: ")
            raise DownloadError(treebank, f"the answer is not that treebank: {cause}") from error


def _card_of(treebanks: Sequence[Treebank], release: str = "") -> ModelCard:
    credits = (f"{t.title}{release}, by the contributors named at {t.page}" for t in treebanks)
    titles, licences = [t.title for t in treebanks], sorted({t.licence for t in treebanks})
    return ModelCard(" and ".join(titles), "; ".join(credits), " and ".join(licences), 0)


def _card_of_files(paths: Sequence[Path], data: TreebankData, language: Language) -> ModelCard:
    """Files that are named as those of Universal Dependencies get that treebank's credit."""
    known = list(filter(None, map(treebank_of_files, data.sources)))
    if len(known) < len(data.sources):
        name = ", ".join(encodable(path.resolve().name) for path in paths)
        return ModelCard(name, f"the annotators of {name}", "that of the treebank", 0)
    remarks = tuple(
        f"{treebank.title} is not a treebank of {language.name}."
        for treebank in known
        if not treebank.is_of(language.code)
    )
    return replace(_card_of(known), remarks=remarks)


def _learn(data: TreebankData, language: Language) -> Steps[Model]:
    """From nothing, so that an earlier model of the language leaves no trace."""
    passed, label = 0, "Learning"

    def overall(record: Progress | Epoch) -> Progress:
        nonlocal passed, label
        if isinstance(record, Progress) and record.label.startswith("Learning"):
            label, passed = record.label, max(passed, _PASSED.get(record.label, 0))
        return Progress(label, passed, 100)

    tagset = language.tagset()
    lexicon, rules = Lexicon.from_word_list(tagset, language), base_rules(tagset, language)
    training = train(data.training, Settings(Net.STRUCTURED, trees=True), lexicon, rules)
    return (yield from relay(training, overall))


def _scores(model: Model, data: TreebankData) -> Steps[dict[str, float]]:
    given = yield from score(model, data.test, scored_parts(model, trees=True))
    scores = dict(given.measures)
    scores |= {f"{label}_f1": tally.f1 for label, tally in given.tallies.items()}
    if _has_text(data):  # Words with spaces between them would flatter the splitter.
        scores |= yield from raw_text.score_raw_text(model, data.test)
    if LAS not in given.measures:  # The treebank has governors, but no relations.
        scores.pop(raw_text.LAS, None)
    return {name: round(scores[name], 2) for name in MEASURES if scores.get(name) is not None}


def _has_text(data: TreebankData) -> bool:
    return 2 * sum(bool(sentence.text) for sentence in data.test) > len(data.test)


def _shortcomings(data: TreebankData, words: int) -> list[str]:
    remarks = []
    if words < ENOUGH_WORDS:
        remarks.append("The treebank is small, so the model will make many mistakes at first.")
    if not any(sentence.lemmas for sentence in data.training):
        remarks.append("The treebank has no lemmas to learn.")
    if not _has_text(data):
        remarks.append("The treebank has no text as it was written, so splitting is not scored.")
    return remarks
