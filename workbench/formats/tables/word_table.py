"""Tables with a word a row, as data frames and taggers give them."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.formats.columns import word_rows
from workbench.formats.columns.word_rows import DOCUMENT, LINE, SENTENCE, WordRow
from workbench.formats.context import Context
from workbench.formats.fields import tidy
from workbench.formats.records import NumberedLine
from workbench.formats.tables.cells import unprotected

Rows = Iterable[tuple[NumberedLine, Sequence[str]]]


def sentences(rows: Rows, names: Sequence[str], context: Context) -> Iterator[Sentence]:
    for run in _runs(rows, names):
        context.enter_document(run[0].get(DOCUMENT, ""))
        for each in [run] if SENTENCE in names else word_rows.split_at_stops(run):
            with context.sentence_at(int(each[0][LINE])):
                text = each[0].get(SENTENCE, "")  # Its column may hold the sentence itself.
                if text.replace(" ", "") == "".join(row["FORM"] for row in each):
                    each = [{**row, SENTENCE: ""} for row in each]
                    yield word_rows.sentence(each, context, {}, text)
                else:
                    yield word_rows.sentence(each, context, {})


def _runs(rows: Rows, names: Sequence[str]) -> Iterator[list[WordRow]]:
    """The rows between two empty ones, or of one sentence, which only its first need name."""
    run: list[WordRow] = []
    above: WordRow = {}
    for (number, _), cells in rows:
        given = tidy(zip(names, map(unprotected, cells), strict=False))
        row = {**{key: above[key] for key in (SENTENCE, DOCUMENT) if key in above}, **given}
        differs = any(row.get(key) != above.get(key) for key in (SENTENCE, DOCUMENT))
        is_long = len(run) > 10 * MAX_WORDS
        if run and (differs or is_long or (not given and SENTENCE not in names)):
            yield run
            run = []
        above = row
        # CoNLL-U's tables have a row such as 2-3 for words that are written as one.
        if "FORM" in row and not ("HEAD" in names and "-" in row.get("ID", "")):
            run.append(row | {LINE: str(number)})
    if run:
        yield run
