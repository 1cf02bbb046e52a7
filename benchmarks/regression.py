"""Regression beside R's lme4, on tables from the treebanks with crossed verbs and documents."""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import workbench
from benchmarks.common import report, treebank
from workbench.corpus.sentence import Sentence

GROUPS = "(1|verb) + (1|document)"
CASES = (
    ("ewt-ud-train", "ccomp", "that ~ log(length) + pronoun_subject"),
    ("ewt-ud-train", "dative", "double ~ log(length) + pronoun + log(theme_length)"),
    ("gum-ud-dev", "ccomp", "that ~ length + pronoun_subject"),
    ("ewt-ud-dev", "ccomp", "that ~ length * pronoun_subject"),
    ("gum-ud-dev", "obj", "pronoun ~ position * pronoun_subject"),
    ("ewt-ud-dev", "obj", "pronoun ~ position + pronoun_subject + genre"),
    ("ewt-ud-dev", "obj", "length ~ position + pronoun_subject + genre"),
    ("gum-ud-dev", "nsubj", "log(length) ~ genre + position"),
    ("ewt-ud-train", "obj", "log(length) ~ pronoun_subject * genre"),
)
# lme4's default optimiser stops short of the maximum on some of these, and says so.
LME4 = """
arguments <- commandArgs(TRUE)
cases <- read.csv(arguments[1], na.strings = "")
invisible(loadNamespace("lme4"))
took <- system.time(model <- if (arguments[3] == "linear") lme4::lmer(arguments[2], cases) else
  lme4::glmer(arguments[2], cases, binomial, lme4::glmerControl(optimizer = "bobyqa")))
cat(took[1], max(lme4::getME(model, "theta")), "\\n")
write.table(coef(summary(model))[, 1:2], quote = FALSE, col.names = FALSE)
"""


def rows(sentence: Sentence, relation: str) -> Iterator[dict[str, object]]:
    """One for each word with the relation or, for datives, each recipient beside an object."""
    tree = sentence.annotation
    assert tree is not None

    def dependants(word: int, *relations: str) -> list[int]:
        own = (n for n, governor in enumerate(tree.governors) if governor == word)
        return [n for n in own if not relations or tree.relations[n] in relations]

    def length(word: int) -> int:
        return 1 + sum(map(length, dependants(word)))

    def has(word: int, relation: str, lemma: str) -> bool:
        return any(tree.lemmas[n] == lemma for n in dependants(word, relation))

    for word, (verb, own) in enumerate(zip(tree.governors, tree.relations, strict=True)):
        is_recipient = own == "iobj" or (own == "obl" and has(word, "case", "to"))
        themes = dependants(verb, "obj") if is_recipient else []
        if own == relation or (relation == "dative" and themes):
            subjects = dependants(word if relation == "ccomp" else verb, "nsubj")
            yield {
                "that": int(has(word, "mark", "that")),
                "double": int(own == "iobj"),
                "pronoun": int(tree.upos[word] == "PRON"),
                "pronoun_subject": "yes" if any(tree.upos[n] == "PRON" for n in subjects) else "no",
                "length": length(word) - (own == "obl"),
                "theme_length": sum(map(length, themes)),
                "position": word,
                "verb": f"_{tree.lemmas[verb]}",  # so that no reader takes it for a number or NA
                "document": sentence.document,
                "genre": sentence.document.removeprefix("GUM_").replace("-", "_").split("_")[0],
            }


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not shutil.which("Rscript"):
        sys.exit("This benchmark needs R with lme4")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "lme4.R")
        script.write_text(LME4)
        for name, relation, fixed in CASES:
            cases = [row for sentence in treebank(name) for row in rows(sentence, relation)]
            if relation == "dative":  # Only verbs that allow both datives are kept.
                doubling = {row["verb"] for row in cases if row["double"]}
                cases = [row for row in cases if row["verb"] in doubling]
            with table.open("w", encoding="utf-8", newline="") as file:
                (writer := csv.DictWriter(file, cases[0])).writeheader()
                writer.writerows(cases)
            print(f"{name}, {len(cases):,} of {relation}: {fixed} + {GROUPS}")
            compare(table, f"{fixed} + {GROUPS}", script)


def compare(table: Path, formula: str, script: Path) -> None:
    family = "linear" if "length" in formula.partition("~")[0] else "logistic"
    command = ["Rscript", str(script), str(table), formula, family]
    head, *lines = subprocess.check_output(command, text=True).splitlines()
    their_time, deviation = map(float, head.split())
    start = time.process_time()
    try:
        ours = workbench.regress(table, formula)
    except workbench.WorkbenchError as error:
        print(f"  refused: {error}")
        report("  lme4's largest standard deviation of a random intercept", deviation)
        return
    took = time.process_time() - start
    theirs = {term: (float(b), float(se)) for term, b, se in map(str.split, lines)}
    pairs = [(own, *theirs.pop(own["term"])) for own in ours["fixed"]]
    assert not theirs, theirs
    estimates = max(abs(own["estimate"] - estimate) / se for own, estimate, se in pairs)
    errors = max(abs(own["se"] / se - 1) for own, _, se in pairs)
    report("  estimates' greatest distance from lme4's", estimates, "SE", at_most=0.05)
    report("  standard errors' greatest distance from lme4's", 100 * errors, "%", at_most=10)
    report("  CPU time, of lme4's", took / their_time, "×")


if __name__ == "__main__":
    main()
