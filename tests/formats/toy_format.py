"""A whole format in one module: a sentence a line, with bars between its words."""

from workbench.formats.interface import Format, Writer


def read(lines, context):
    return (context.sentence(line.split("|")) for _, line in lines)


def write(records):
    return ("|".join(sentence.words) + "\n" for sentence, *_ in records)


WRITER = Writer("Toy", write, "Words between bars")
PARSES = Writer("Toy", lambda batch: write(batch.one_by_one()))
FORMAT = Format("Toy", ".toy", read, corpus=WRITER, parses=PARSES)
