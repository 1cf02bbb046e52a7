"""Parsing a project's sentences into the rows that are stored, on every core."""

import contextlib
import functools
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from workbench.core.batches import batched
from workbench.core.processes import PARSER_BYTES, in_processes
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Level
from workbench.models.parse_columns import ParseColumns
from workbench.services.suggester import Suggester
from workbench.store.model_file import model_from_bytes, model_to_bytes
from workbench.store.parses import ParseRow, parse_rows
from workbench.store.project import Project

_BATCH = 1_000

_Wordings: TypeAlias = Sequence[tuple[int, list[str]]]


def parsed_rows(
    project: Project, suggester: Suggester, until: Level, jobs: int
) -> Generator[ParseRow, None, None]:
    wordings = ((number, words) for number, words, _, _ in project.sentences.wordings())
    work = _Analyser(suggester, until)
    results = in_processes(work, batched(wordings, _BATCH), jobs, PARSER_BYTES)
    with contextlib.closing(results):
        for rows in results:
            yield from rows


@dataclass(frozen=True)
class _Analyser:
    suggester: Suggester
    until: Level

    def __call__(self, wordings: _Wordings) -> list[ParseRow]:
        numbers, sentences = zip(*wordings, strict=True)
        parses = self.suggester.model.parse_batch(sentences, self.until)
        if not self.suggester.shares_tagset:
            parses = ParseColumns.of(list(map(self.suggester.retagged, parses)))
        return parse_rows(numbers, parses)

    def __reduce__(self) -> tuple[Callable[..., "_Analyser"], tuple[object, ...]]:
        """The model travels as a file, since other threads may be filling its caches."""
        lexicon = replace(self.suggester.lexicon, like=None)
        return _received, (self._model_file, lexicon, self.until)

    @functools.cached_property
    def _model_file(self) -> bytes:
        return model_to_bytes(self.suggester.model)


def _received(model_file: bytes, lexicon: Lexicon, until: Level) -> _Analyser:
    return _Analyser(Suggester(model_from_bytes(model_file), lexicon), until)
